//! The comments of MDX and Liquid, which the Markdown parser does not know.

use crate::site::pattern::pattern;
use std::collections::BTreeSet;

pattern!(OPENING = r"^\s*(?:\{/\*|\{%-?\s*comment\s*-?%\})");
pattern!(CLOSING = r"\*/\}|\{%-?\s*endcomment\s*-?%\}");

/// One that is never closed hides nothing.
pub fn lines(page: &str) -> BTreeSet<usize> {
    let mut hidden = BTreeSet::new();
    let mut opened = None;
    for (line, text) in (1..).zip(page.lines()) {
        if OPENING.is_match(text) {
            opened = Some(line);
        }
        if let Some(first) = opened.take_if(|_| CLOSING.is_match(text)) {
            hidden.extend(first..=line);
        }
    }
    hidden
}
