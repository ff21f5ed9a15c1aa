//! Code between fences. Its lines may stand to the left of the container that holds it.

use super::parser::{Parser, STEP};
use super::rows::Row;
use super::{Block, Code};
use crate::engine::finding::Severity;
use crate::site::checks::marks;
use crate::site::markdown::document::Origin;
use crate::site::pattern::pattern;

// Options in braces, a directive of MyST's, quoted text, or a title.
pattern!(MAY_NAME_A_FILE = r#"^\s*\{.*|"[^"]*"?|\s(?:title|file|filename)=(?:'[^']*'|[^\s"]+)"#);

/// Each search for an end runs to the foot of the page, so only a few may fail.
const MOST_UNCLOSED: usize = 20;
/// How many rows are searched for a second closing fence.
const LOOK_AHEAD: usize = 2000;

struct Fence<'t> {
    marker: &'t str,
    info: &'t str,
    indent: usize,
}

/// Rows are counted from the one below the opening fence.
struct End {
    last: usize,
    /// A row of code that ends in a fence.
    crowded: Option<usize>,
}

pub(super) fn opens(text: &str) -> bool {
    Fence::opening(text, 0).is_some()
}

impl<'t> Code<'t> {
    pub(super) fn new(info: &'t str, origin: Origin) -> Self {
        Self {
            info,
            marks: "",
            is_fenced: false,
            text: String::new(),
            origin,
            origins: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, line: &str, origin: Origin) {
        self.text.extend([line, "\n"]);
        self.origins.push(origin);
    }
}

impl<'t> Parser<'_, '_, 't> {
    pub fn fenced_code(&mut self, row: Row<'t>) -> Option<Block<'t>> {
        let fence = Fence::opening(row.text, row.indent)?;
        let may_search = self.unclosed_fences < MOST_UNCLOSED;
        let Some(end) = may_search.then(|| fence.end(self.rows.below())).flatten() else {
            self.unclosed_fences += 1;
            let message = "this code fence is never closed, so it is shown as text";
            self.warn_of_fence(row.origin, message);
            return None;
        };
        let rows = &self.rows.below()[..=end.last];
        let code = Code {
            marks: self.marks_above(),
            is_fenced: true,
            ..fence.code(row.origin, rows)
        };
        let crowded = match end.crowded {
            _ if fence.starts_with_code() => Some(row.origin),
            position => position.map(|position| rows[position].origin),
        };
        self.rows.skip(1 + rows.len());
        if let Some(origin) = crowded {
            let message = "a code fence shares a line with code; give it a line of its own";
            self.warn_of_fence(origin, message);
        }
        Some(Block::Code(code))
    }

    pub fn marks_above(&self) -> &'t str {
        let above = self.rows.last_written();
        above
            .and_then(|row| marks::in_comment(row.text))
            .unwrap_or_default()
    }

    fn warn_of_fence(&mut self, origin: Origin, message: &str) {
        self.document
            .report(Severity::Warning, "fence", origin, message);
    }
}

impl<'t> Fence<'t> {
    fn opening(text: &'t str, indent: usize) -> Option<Self> {
        let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let info = text.trim_start_matches(mark);
        let marker = &text[..text.len() - info.len()];
        if marker.len() < 3 {
            return None;
        }
        let has_code_span = mark == '`' && info.contains('`') && !info.contains("=\"");
        (!has_code_span && !info.contains(marker)).then(|| Self {
            marker,
            info: info.trim(),
            indent,
        })
    }

    fn mark(&self) -> &str {
        &self.marker[..1]
    }

    /// Whether the text after the marker is code, not a language and options.
    fn starts_with_code(&self) -> bool {
        let rest = MAY_NAME_A_FILE.replace_all(self.info, "");
        rest.contains(['@', '$', '/'])
    }

    /// `rows` end with the closing fence.
    fn code(&self, origin: Origin, rows: &[Row]) -> Code<'t> {
        let mut code = Code::new(self.info, origin);
        if self.starts_with_code() {
            code.info = "";
            code.push(self.info, origin);
        }
        let Some((closing, inside)) = rows.split_last() else {
            return code;
        };
        for row in inside {
            code.push(&row.dedented(self.indent), row.origin);
        }
        let last_line = closing.dedented(self.indent);
        let before_fence = last_line.trim_end().trim_end_matches(self.mark());
        if !before_fence.trim().is_empty() {
            code.push(before_fence, closing.origin);
        }
        code
    }

    fn end(&self, below: &[Row]) -> Option<End> {
        for (position, row) in below.iter().enumerate() {
            let text = row.text.trim_end();
            if !text.ends_with(self.marker) {
                continue;
            }
            let before = text.trim_end_matches(self.mark());
            if before.is_empty() && row.indent < self.indent + STEP {
                return Some(End {
                    last: position,
                    crowded: None,
                });
            }
            if !before.is_empty() && self.marker == "```" && !before.contains('`') {
                let further = self.closes_again(&below[position + 1..]);
                return Some(End {
                    last: further.map_or(position, |further| position + 1 + further),
                    crowded: Some(position),
                });
            }
        }
        None
    }

    /// An odd number of fences below means that the author closed the block a second time.
    fn closes_again(&self, below: &[Row]) -> Option<usize> {
        let rows = below.iter().take(LOOK_AHEAD).enumerate();
        let mut fences = rows.filter(|(_, row)| row.text.starts_with(self.marker));
        let (position, next) = fences.next()?;
        let is_spare = next.text.trim_end() == self.marker && fences.count().is_multiple_of(2);
        is_spare.then_some(position)
    }
}
