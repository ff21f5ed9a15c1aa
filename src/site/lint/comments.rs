//! The lines of a page that hold no example.

use crate::site::pattern::pattern;
use regex::Regex;
use std::collections::BTreeSet;

pattern!(TEMPLATE_OPENING = r"^\s*(?:\{/\*|\{%-?\s*comment\s*-?%\})");
pattern!(TEMPLATE_CLOSING = r"\*/\}|\{%-?\s*endcomment\s*-?%\}");
pattern!(HTML_OPENING = r"<!--|<clusterdocs-[a-z]");
pattern!(HTML_CLOSING = r"-->|</clusterdocs-");

/// The comments of MDX and Liquid, which the Markdown parser does not know.
pub fn of_templates(page: &str) -> BTreeSet<usize> {
    lines_between(page, &TEMPLATE_OPENING, &TEMPLATE_CLOSING)
}

/// HTML's comments, and the text of our own elements.
pub fn of_html(page: &str) -> BTreeSet<usize> {
    lines_between(page, &HTML_OPENING, &HTML_CLOSING)
}

/// What is never closed hides nothing.
fn lines_between(page: &str, opening: &Regex, closing: &Regex) -> BTreeSet<usize> {
    let mut hidden = BTreeSet::new();
    let mut opened = None;
    for (line, text) in (1..).zip(page.lines()) {
        if opening.is_match(text) {
            opened = Some(line);
        }
        if let Some(first) = opened.take_if(|_| closing.is_match(text)) {
            hidden.extend(first..=line);
        }
    }
    hidden
}
