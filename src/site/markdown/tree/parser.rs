//! Reads the rows once, from the top, and tells which kind of block each one starts.

use super::html::{self, OpenTags};
use super::lists::{ListKind, Marker};
use super::rows::{Row, Rows};
use super::{Block, Code, Spacing, fences};
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::site::config::Extension;
use crate::site::markdown::document::{Document, Line};
use std::mem;

/// The columns by which Python-Markdown indents a block's content, and code.
pub(super) const STEP: usize = 4;
const LONGEST_FORMULA: usize = 200;

pub(super) struct Parser<'p, 'a, 't> {
    pub document: &'p mut Document<'a>,
    pub rows: Rows<'t>,
    pub tags: OpenTags,
    pub unclosed_fences: usize,
}

/// The container that is being read.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'t> {
    /// The column at which its content starts.
    pub margin: usize,
    /// A paragraph runs on to the left of a list item's margin, but not to the left of this.
    pub firm_margin: usize,
    /// If it is a list item, its marker.
    pub item: Option<Marker>,
    /// The line of slashes that ends it.
    pub slashes: Option<&'t str>,
    pub depth: usize,
}

impl Scope<'_> {
    pub fn holds(&self, row: &Row) -> bool {
        if self.slashes == Some(row.text.trim_end()) {
            return false;
        }
        row.indent >= self.margin || self.item.is_some_and(|item| item.adopts(row))
    }

    /// That of a block whose content starts at this column.
    pub fn inner(&self, margin: usize) -> Self {
        Self {
            margin,
            firm_margin: margin,
            item: None,
            slashes: self.slashes,
            depth: self.depth + 1,
        }
    }

    /// The column from which a row is code.
    pub fn code_margin(&self) -> usize {
        let below_item = self.item.map_or(0, |item| item.indent + 2 * STEP);
        below_item.max(self.margin + STEP)
    }
}

/// A container's content.
pub(super) struct Body<'t> {
    pub blocks: Vec<Block<'t>>,
    /// Loose if a blank line parts two of its blocks.
    pub spacing: Spacing,
}

pub fn parse<'t>(document: &mut Document, lines: &'t [Line]) -> Vec<Block<'t>> {
    let rows = lines.iter().map(|line| Row::new(&line.text, line.origin));
    let mut parser = Parser {
        document,
        rows: Rows::new(rows.collect()),
        tags: OpenTags::default(),
        unclosed_fences: 0,
    };
    parser.body(Scope::default()).blocks
}

impl<'t> Parser<'_, '_, 't> {
    pub fn has(&self, extension: Extension) -> bool {
        self.document.has(extension)
    }

    /// Reads up to the first row that is outside the scope.
    pub fn body(&mut self, scope: Scope<'t>) -> Body<'t> {
        let mut body = Body {
            blocks: Vec::new(),
            spacing: Spacing::Tight,
        };
        while let Some(row) = self.next_within(scope).or_else(|| self.lazy_fence(scope)) {
            if scope.depth > limits::NESTING {
                self.give_up(&row);
                break;
            }
            if !body.blocks.is_empty() && self.rows.follows_blank() {
                body.spacing = Spacing::Loose;
            }
            if self.take_definition(&row) {
                continue;
            }
            let block = self.block(row, scope, &mut body.blocks);
            body.blocks.push(block);
        }
        body
    }

    /// The next row that is not blank, if the scope holds it.
    pub fn next_within(&mut self, scope: Scope) -> Option<Row<'t>> {
        self.rows.skip_blanks().filter(|row| scope.holds(row))
    }

    /// A fence right below an item's text belongs to the item, however it is indented.
    fn lazy_fence(&self, scope: Scope) -> Option<Row<'t>> {
        let row = self.rows.current()?;
        let is_attached = scope.item.is_some() && !self.rows.follows_blank();
        (is_attached && row.indent >= scope.firm_margin && fences::opens(row.text)).then_some(row)
    }

    fn give_up(&mut self, row: &Row) {
        let limit = limits::NESTING;
        let message = format!("blocks nest deeper than the limit of {limit} levels");
        self.document
            .report(Severity::Error, "limit", row.origin, message);
        self.rows.skip(self.rows.unread().len());
    }

    /// Takes at least a part of the row. A definition list takes its terms from the blocks above.
    fn block(&mut self, row: Row<'t>, scope: Scope<'t>, above: &mut Vec<Block<'t>>) -> Block<'t> {
        if let Some(block) = self.fenced_code(row) {
            return block;
        }
        if row.indent >= scope.code_margin() && !self.tags.excuses_indent(row.text) {
            return self.indented_code(scope);
        }
        let special = match Marker::of(&row) {
            Some(marker) if marker.kind == ListKind::Definitions => self.definitions(scope, above),
            Some(marker) => Some(self.list(marker, scope)),
            None if row.text.starts_with('>') => Some(self.quote(row, scope)),
            None if row.text.starts_with('<') => self.html(row, scope),
            None if row.text.starts_with(['$', '\\']) => self.formula(row),
            None => self.container(row, scope),
        };
        special.unwrap_or_else(|| Block::Prose(self.prose(scope)))
    }

    /// Whether a row ends the paragraph above it.
    pub fn interrupts(&self, row: &Row, scope: Scope) -> bool {
        if let Some(marker) = Marker::of(row) {
            return match marker.kind {
                ListKind::Bullets => true,
                // A sentence may end in a number at the start of a line.
                ListKind::Numbers => marker.number == 1 || scope.item.is_some(),
                ListKind::Definitions => self.has(Extension::Definitions),
            };
        }
        row.text.starts_with('>')
            || scope.slashes == Some(row.text.trim_end())
            || fences::opens(row.text)
            || html::opens_block(row.text)
            || self.opens_container(row)
            || self.is_definition(row)
    }

    fn indented_code(&mut self, scope: Scope) -> Block<'t> {
        let margin = scope.code_margin();
        let unread = self.rows.unread();
        let is_inside =
            |row: &&Row| row.is_blank() || (row.indent >= margin && !fences::opens(row.text));
        let inside = &unread[..unread.iter().skip(1).take_while(is_inside).count() + 1];
        let blanks = inside.iter().rev().take_while(|row| row.is_blank()).count();
        let rows = &inside[..inside.len() - blanks];
        let mut code = Code::new("", unread[0].origin);
        code.marks = self.marks_above();
        for row in rows {
            code.push(&row.dedented(margin), row.origin);
        }
        self.rows.skip(rows.len());
        Block::Code(code)
    }

    fn quote(&mut self, first: Row<'t>, scope: Scope<'t>) -> Block<'t> {
        let mut quoted: Vec<Row> = Vec::new();
        while let Some(row) = self.rows.current() {
            let follows_text = quoted.last().is_some_and(|above| !above.is_blank());
            if let Some(text) = row.text.strip_prefix('>')
                && row.indent.abs_diff(first.indent) < STEP
                && scope.holds(&row)
            {
                quoted.push(Row::new(text.strip_prefix(' ').unwrap_or(text), row.origin));
            } else if follows_text && self.continues_paragraph(&row, scope) {
                quoted.push(row.rest(0, 0));
            } else {
                break;
            }
            self.rows.skip(1);
        }
        let outer = mem::replace(&mut self.rows, Rows::new(quoted));
        let body = self.body(Scope {
            depth: scope.depth + 1,
            ..Scope::default()
        });
        self.rows = outer;
        Block::Quote(body.blocks)
    }

    fn formula(&mut self, first: Row) -> Option<Block<'t>> {
        if !self.has(Extension::Maths) {
            return None;
        }
        let rows = self.rows.unread().iter().take(LONGEST_FORMULA);
        let rows = rows.take_while(|row| !row.is_blank());
        let lines: Vec<&str> = rows.map(|row| row.text.trim_end()).collect();
        let whole = lines.join(" ");
        let between = |opening, closing| whole.strip_prefix(opening)?.strip_suffix(closing);
        let is_environment = first.text.starts_with("\\begin{") && whole.contains("\\end{");
        let formula = between("$$", "$$")
            .or(between("\\[", "\\]"))
            .or(is_environment.then_some(whole.as_str()))?;
        self.rows.skip(lines.len());
        Some(Block::Formula(formula.into()))
    }
}
