//! A table's first line: how to tell it, and where it puts each column.

use super::Column;
use crate::engine::shell::after_prompt;

#[derive(Debug)]
pub struct Header {
    /// As printed, with those that are no `Column`.
    pub titles: Vec<String>,
    /// One for each of `Column::ALL`.
    positions: Vec<Option<usize>>,
}

impl Header {
    pub(super) fn new(titles: &[&str]) -> Self {
        let position = |column: &Column| titles.iter().position(|title| column.has_title(title));
        Self {
            titles: titles.iter().map(|&title| title.into()).collect(),
            positions: Column::ALL.iter().map(position).collect(),
        }
    }

    pub fn position(&self, column: Column) -> Option<usize> {
        *self.positions.get(column as usize)?
    }

    pub fn has(&self, column: Column) -> bool {
        self.position(column).is_some()
    }

    pub fn has_any(&self, columns: &[Column]) -> bool {
        self.first_of(columns).is_some()
    }

    /// The first of these columns that it has.
    pub fn first_of(&self, columns: &[Column]) -> Option<Column> {
        columns.iter().copied().find(|&column| self.has(column))
    }

    /// All of these columns that it has.
    pub fn all_of(&self, columns: &[Column]) -> Vec<Column> {
        let columns = columns.iter().copied();
        columns.filter(|&column| self.has(column)).collect()
    }
}

/// Whether a line is a header that has at least two of these columns.
pub(super) fn is_header(line: &str, columns: &[Column]) -> bool {
    if is_command_or_comment(line) {
        return false;
    }
    let is_title = |word: &str| columns.iter().any(|column| column.has_title(word));
    let words = words(line);
    let starts_with_title = words.clone().next().is_some_and(is_title);
    if !starts_with_title && could_be_prose(line) {
        return false;
    }
    words.filter(|word| is_title(word)).nth(1).is_some()
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// A command line names the same columns as the header that it asks for.
fn is_command_or_comment(line: &str) -> bool {
    after_prompt(line).is_some()
        || line.trim_start().starts_with('#')
        || line.contains(" -")
        || line.contains('=')
}

fn could_be_prose(line: &str) -> bool {
    let is_in_columns = line.contains('|') || line.contains("  ");
    !is_in_columns && line.bytes().any(|byte| byte.is_ascii_lowercase())
}
