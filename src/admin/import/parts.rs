//! Cuts a saved terminal session, or files that were joined, into the output of each command.

use crate::engine::shell::after_prompt;
use crate::engine::table::{Column, Table};
use regex::Regex;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content<'a> {
    Table { header: &'a str },
    Settings,
}

pub struct Part<'a> {
    /// The line ends before it in the file.
    lines_before: usize,
    line_end: char,
    text: &'a str,
}

impl Part<'_> {
    /// With blank lines in place of the earlier parts, so that messages give the file's line numbers.
    pub fn in_place(&self) -> String {
        self.line_end.to_string().repeat(self.lines_before) + self.text
    }
}

pub fn parts(text: &str) -> Vec<Part<'_>> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let mut parts = Vec::new();
    let mut rest = Part {
        lines_before: 0,
        line_end,
        text,
    };
    let mut length = 0;
    let mut current = None;
    let mut follows_prompt = false;
    for (index, line) in text.split_inclusive(line_end).enumerate() {
        follows_prompt |= after_prompt(line).is_some();
        if let Some(content) = content(line) {
            // Two commands may print settings in different dialects.
            let is_new_command = follows_prompt && content == Content::Settings;
            if current.is_some_and(|current| current != content || is_new_command) {
                let (done, text) = rest.text.split_at(length);
                parts.push(Part { text: done, ..rest });
                rest = Part {
                    lines_before: index,
                    line_end,
                    text,
                };
                length = 0;
            }
            current = Some(content);
            follows_prompt = false;
        }
        length += line.len();
    }
    parts.push(rest);
    parts
}

/// What a line shows its part to hold, if it does.
fn content(line: &str) -> Option<Content<'_>> {
    // A row of a table can start with `cpu=4`, so few keys count in lower case.
    static SETTING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"^\s*(([A-Z][\w\[\]]*|(?i:(cluster|partition|node)name))\s*=|(?i:include)\s+\S+\s*$)",
        )
        .expect("a valid pattern")
    });
    if SETTING.is_match(line) {
        return Some(Content::Settings);
    }
    let tables = [
        (Column::ASSOCIATIONS, Column::Account),
        (Column::QOS, Column::Name),
        (Column::SINFO, Column::Partition),
    ];
    let is_header = tables.into_iter().any(|(marks, needed)| {
        let table = Table::find(line, marks).ok().flatten();
        table.is_some_and(|table| table.header.has(needed))
    });
    is_header.then(|| Content::Table {
        header: line.trim_end(),
    })
}
