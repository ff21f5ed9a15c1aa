//! A page's lines, with their indentation measured.

use crate::site::markdown::document::Origin;
use std::borrow::Cow;

const TAB_STOP: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Row<'t> {
    /// In columns.
    pub indent: usize,
    /// What follows the indentation.
    pub text: &'t str,
    pub origin: Origin,
    line: &'t str,
}

impl<'t> Row<'t> {
    pub fn new(line: &'t str, origin: Origin) -> Self {
        let text = line.trim_start_matches([' ', '\t']);
        let mut indent = 0;
        for byte in line[..line.len() - text.len()].bytes() {
            indent += match byte {
                b'\t' => TAB_STOP - indent % TAB_STOP,
                _ => 1,
            };
        }
        Self {
            indent,
            text,
            origin,
            line,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// What follows the text's first bytes, as a row of its own at this indentation.
    pub fn rest(&self, bytes: usize, indent: usize) -> Self {
        let text = self.text[bytes..].trim_start_matches([' ', '\t']);
        Self {
            indent,
            text,
            origin: self.origin,
            line: text,
        }
    }

    /// Only the first bytes of the text.
    pub fn up_to(&self, bytes: usize) -> Self {
        let margin = self.line.len() - self.text.len();
        Self {
            text: &self.text[..bytes],
            line: &self.line[..margin + bytes],
            ..*self
        }
    }

    /// The line without its first columns. Tabs beyond them stay, as a Makefile needs.
    pub fn dedented(&self, columns: usize) -> Cow<'t, str> {
        match self.line.split_at_checked(columns) {
            Some((margin, rest)) if margin.bytes().all(|byte| byte == b' ') => rest.into(),
            _ => (" ".repeat(self.indent.saturating_sub(columns)) + self.text).into(),
        }
    }
}

/// Rows, and how far they have been read.
pub(super) struct Rows<'t> {
    all: Vec<Row<'t>>,
    next: usize,
}

impl<'t> Rows<'t> {
    pub fn new(all: Vec<Row<'t>>) -> Self {
        Self { all, next: 0 }
    }

    pub fn current(&self) -> Option<Row<'t>> {
        self.all.get(self.next).copied()
    }

    /// From the current row on.
    pub fn unread(&self) -> &[Row<'t>] {
        self.all.get(self.next..).unwrap_or_default()
    }

    pub fn below(&self) -> &[Row<'t>] {
        self.all.get(self.next + 1..).unwrap_or_default()
    }

    pub fn skip(&mut self, count: usize) {
        self.next += count;
    }

    /// Returns the first row that is not blank, which is then the current one.
    pub fn skip_blanks(&mut self) -> Option<Row<'t>> {
        while self.current()?.is_blank() {
            self.next += 1;
        }
        self.current()
    }

    /// The nearest row above that is not blank.
    pub fn last_written(&self) -> Option<Row<'t>> {
        let above = self.all.get(..self.next)?;
        above.iter().rfind(|row| !row.is_blank()).copied()
    }

    pub fn follows_blank(&self) -> bool {
        let above = self.next.checked_sub(1).and_then(|at| self.all.get(at));
        above.is_some_and(Row::is_blank)
    }

    /// Leaves only this much of the current row to be read.
    pub fn keep(&mut self, rest: Row<'t>) {
        match self.all.get_mut(self.next) {
            Some(current) if !rest.is_blank() => *current = rest,
            _ => self.next += 1,
        }
    }
}
