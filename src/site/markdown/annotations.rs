//! Material's code annotations: `# (1)!` in code, explained by the numbered list below it.

use super::code::options_of;
use super::document::Document;
use super::tree::{Code, List};
use crate::site::config::Feature;
use crate::site::html::{Html, html};
use crate::site::pattern::pattern;
use std::collections::BTreeMap;

// A comment that holds nothing but the marker, or else the marker at the end of a longer comment.
pattern!(
    MARKER = concat!(
        r"^(?<code>.*?)\s*(?:#+|//|--|[;%!]|/\*|<!--)\s*\((?<alone>\d+)\)!?\s*(?:\*/|-->)?\s*$",
        r"|^(?<commented>.*(?:#|//|[;%!] ).*?)\s+\((?<last>\d+)\)!?\s*$",
    )
);

pub(super) struct Annotations {
    /// The code without its markers, so that it runs when it is copied.
    pub code: String,
    /// The note of each line that has one. Both count from 1.
    notes: BTreeMap<usize, usize>,
    /// Which of the page's annotated blocks this is.
    block: usize,
}

impl Annotations {
    pub fn find(document: &Document, source: &Code, list: &List, block: usize) -> Option<Self> {
        let is_on = document
            .site
            .config
            .appearance
            .has(Feature::CodeAnnotations)
            || (options_of(source).classes.iter()).any(|class| class == "annotate");
        if !is_on || list.number.is_none() {
            return None;
        }
        let mut found = Self {
            code: String::new(),
            notes: BTreeMap::new(),
            block,
        };
        for (number, line) in (1..).zip(source.text.lines()) {
            match marked(line).filter(|(_, note)| (1..=list.items.len()).contains(note)) {
                Some((code, note)) => {
                    found.notes.insert(number, note);
                    found.code += code;
                }
                None => found.code += line,
            }
            found.code.push('\n');
        }
        (!found.notes.is_empty()).then_some(found)
    }

    pub fn anchor(&self, note: usize) -> String {
        format!("__annotation_{}_{note}", self.block)
    }

    /// The style sheet shows its number, which therefore is never copied.
    pub fn link_on(&self, line: usize) -> Option<Html> {
        let &note = self.notes.get(&line)?;
        Some(html!(
            "<a class=\"annotation\" href=\"#{}\" data-note=\"{}\" aria-label=\"Note {}\"></a>",
            self.anchor(note),
            note,
            note
        ))
    }
}

/// The line without its marker, and the marker's number.
fn marked(line: &str) -> Option<(&str, usize)> {
    let found = line.contains('(').then(|| MARKER.captures(line))??;
    let code = found.name("code").or(found.name("commented"))?;
    let number = found.name("alone").or(found.name("last"))?;
    Some((code.as_str(), number.as_str().parse().ok()?))
}
