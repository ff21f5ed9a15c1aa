//! Lists of items, and of definitions.

use super::parser::{Parser, STEP, Scope};
use super::prose::is_rule;
use super::rows::Row;
use super::{Block, Definition, Item, List, Spacing, Task};
use crate::site::config::Extension;

const MOST_DIGITS: usize = 9;
/// Authors nest by two columns even below a wider marker.
const LEAST_NESTING: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListKind {
    Bullets,
    Numbers,
    Definitions,
}

/// What starts an item: `-`, `1.` or `:`, and a space.
#[derive(Clone, Copy)]
pub(super) struct Marker {
    pub kind: ListKind,
    pub number: u64,
    pub indent: usize,
    bytes: usize,
    /// The column at which the item's text starts.
    content: usize,
}

impl Marker {
    pub fn of(row: &Row) -> Option<Self> {
        let digits = row.text.bytes().take_while(u8::is_ascii_digit).count();
        let kind = match (digits, row.text.as_bytes().get(digits)?) {
            (1..=MOST_DIGITS, b'.' | b')') => ListKind::Numbers,
            (0, b'-' | b'*' | b'+') if !is_rule(row.text) => ListKind::Bullets,
            (0, b':') => ListKind::Definitions,
            _ => return None,
        };
        let bytes = digits + 1;
        let after = Row::new(&row.text[bytes..], row.origin);
        let gap = match after.indent {
            0 => return None,
            _ if after.is_blank() => 1,
            gap @ ..=STEP => gap,
            _ => 1,
        };
        Some(Self {
            kind,
            number: row.text[..digits].parse().unwrap_or(0),
            indent: row.indent,
            bytes,
            content: row.indent + bytes + gap,
        })
    }

    /// Whether a row to the left of the item's text belongs to it all the same.
    pub fn adopts(&self, row: &Row) -> bool {
        match Self::of(row) {
            Some(other) if other.kind == self.kind => row.indent >= self.indent + STEP,
            Some(_) => row.indent >= self.indent + LEAST_NESTING,
            None => {
                let next_step = (self.indent + 1).next_multiple_of(STEP);
                row.indent >= next_step.min(self.indent + LEAST_NESTING)
            }
        }
    }
}

impl<'t> Parser<'_, '_, 't> {
    pub fn list(&mut self, first: Marker, scope: Scope<'t>) -> Block<'t> {
        let mut list = List {
            number: (first.kind == ListKind::Numbers).then_some(first.number),
            spacing: Spacing::Tight,
            items: Vec::new(),
        };
        while let Some((row, marker)) = self.next_item(first.kind, scope) {
            let is_apart = !list.items.is_empty() && self.rows.follows_blank();
            let mut text = row.rest(marker.bytes, marker.content);
            let task = self.task(text.text);
            if task.is_some() {
                text = text.rest("[ ]".len(), marker.content);
            }
            self.rows.keep(text);
            let body = self.body(of_item(marker, scope));
            if is_apart || body.spacing == Spacing::Loose {
                list.spacing = Spacing::Loose;
            }
            list.items.push(Item {
                task,
                body: body.blocks,
            });
        }
        Block::List(list)
    }

    /// A paragraph above holds the terms, one a line.
    pub fn definitions(
        &mut self,
        scope: Scope<'t>,
        above: &mut Vec<Block<'t>>,
    ) -> Option<Block<'t>> {
        if !self.has(Extension::Definitions) {
            return None;
        }
        let holds_terms =
            |block: &mut Block| matches!(block, Block::Prose(it) if it.is_paragraph());
        let mut terms = match above.pop_if(holds_terms) {
            Some(Block::Prose(paragraph)) => paragraph.into_lines(),
            _ => Vec::new(),
        };
        let mut list = match above.pop_if(|block| matches!(block, Block::Definitions(_))) {
            Some(Block::Definitions(earlier)) => earlier,
            _ => Vec::new(),
        };
        while let Some((row, marker)) = self.next_item(ListKind::Definitions, scope) {
            let is_apart = self.rows.follows_blank();
            self.rows.keep(row.rest(marker.bytes, marker.content));
            let body = self.body(of_item(marker, scope));
            list.push(Definition {
                terms: std::mem::take(&mut terms),
                spacing: if is_apart {
                    Spacing::Loose
                } else {
                    body.spacing
                },
                body: body.blocks,
            });
        }
        Some(Block::Definitions(list))
    }

    fn next_item(&mut self, kind: ListKind, scope: Scope) -> Option<(Row<'t>, Marker)> {
        let row = self.next_within(scope)?;
        let marker = Marker::of(&row).filter(|marker| marker.kind == kind)?;
        Some((row, marker))
    }

    fn task(&self, text: &str) -> Option<Task> {
        match text.get(..4).filter(|_| self.has(Extension::TaskLists))? {
            "[ ] " => Some(Task::Open),
            "[x] " | "[X] " => Some(Task::Done),
            _ => None,
        }
    }
}

fn of_item(marker: Marker, outer: Scope) -> Scope {
    Scope {
        firm_margin: outer.firm_margin,
        item: Some(marker),
        ..outer.inner(marker.content)
    }
}
