//! Turns the `[private]` patterns into one regular expression, over text in one spelling.

use crate::admin::hosts::expand_hosts;
use crate::engine::request::typography;
use crate::site::pattern::pattern;
use regex::{Regex, RegexBuilder};
use std::collections::BTreeMap;
use unicode_normalization::UnicodeNormalization;

/// Letters and digits of the scripts that put spaces between words, in lower case.
const LETTERS: &str = r"0-9a-z\u{df}-\u{24f}\u{3b1}-\u{52f}";
const LAST_LETTER: char = '\u{52f}';
const SOFT_HYPHEN: char = '\u{ad}';
const MOST_COMPILED_BYTES: usize = 128 << 20;

pattern!(RANGES = r"\[[0-9][0-9,-]*\]");
pattern!(NUMBERS = r"(?:\[[0-9][0-9,-]*\]|[0-9*])+");

/// One form for all the ways to write the same text. Line feeds stay.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain = |c: char| match c {
        SOFT_HYPHEN => None,
        '‘' | '’' => Some('\''),
        _ if typography::is_dash(c) => Some('-'),
        _ if typography::is_odd_space(c) && !c.is_whitespace() => None,
        _ => Some(c),
    };
    text.nfkc()
        .filter_map(plain)
        .flat_map(char::to_lowercase)
        .collect::<String>()
        .replace('ß', "ss")
}

pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The pattern with `*` for each number and range.
pub fn outline(pattern: &str) -> String {
    NUMBERS.replace_all(pattern, "*").into_owned()
}

/// What must stand on either side of a match, so that it is a whole word.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edges {
    before: String,
    after: String,
}

/// Of the result's groups, the one that takes part in a match is the private text.
pub fn compile(patterns: &[String]) -> Result<Regex, regex::Error> {
    let mut by_edges: BTreeMap<Edges, Vec<String>> = BTreeMap::new();
    for pattern in patterns {
        let outline = outline(pattern);
        let edges = Edges {
            before: edge(outline.chars().next(), '^'),
            after: edge(outline.chars().last(), '$'),
        };
        by_edges.entry(edges).or_default().push(expression(pattern));
    }
    let groups: Vec<String> = by_edges
        .iter()
        .map(|(Edges { before, after }, all)| format!("{before}({}){after}", all.join("|")))
        .collect();
    RegexBuilder::new(&groups.join("|"))
        .size_limit(MOST_COMPILED_BYTES)
        .build()
}

/// Nothing, unless a word would go on if a letter stood beside this end of a pattern.
fn edge(end: Option<char>, end_of_text: char) -> String {
    match end {
        Some(c) if c == '*' || (c.is_alphanumeric() && c <= LAST_LETTER) => {
            format!("(?:{end_of_text}|[^{LETTERS}])")
        }
        _ => String::new(),
    }
}

/// A range such as `[01-04]` matches each of its numbers, and itself.
fn expression(pattern: &str) -> String {
    let mut expression = String::new();
    let mut done = 0;
    for range in RANGES.find_iter(pattern) {
        let mut choices = expand_hosts(range.as_str()).unwrap_or_default();
        choices.push(regex::escape(range.as_str()));
        expression += &without_ranges(&pattern[done..range.start()]);
        expression += &format!("(?:{})", choices.join("|"));
        done = range.end();
    }
    expression + &without_ranges(&pattern[done..])
}

fn without_ranges(piece: &str) -> String {
    let one = |c: char| match c {
        '*' => format!("[{LETTERS}_.-]*[{LETTERS}_]"),
        // File names and anchors write a space like this.
        ' ' => r"[\s_-]+".into(),
        _ if c.is_ascii() => regex::escape(&c.to_string()),
        // In a file that is not UTF-8, we cannot tell which letter stands there.
        _ => format!("[{c}{}]", char::REPLACEMENT_CHARACTER),
    };
    piece.chars().map(one).collect()
}
