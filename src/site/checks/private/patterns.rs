//! The `[private]` patterns, and how they match plain text.

use crate::admin::file::Loaded;
use crate::admin::hosts::expand_hosts;
use crate::engine::registry;
use crate::engine::request::hosts;
use crate::engine::request::typography;
use crate::engine::text::{LineIndex, glob_matches};
use crate::site::output::locked;
use regex::{Regex, RegexBuilder};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, Mutex};
use unicode_normalization::UnicodeNormalization;

/// Letters and digits of the scripts that put spaces between words, in lower case.
const LETTERS: &str = r"0-9a-z\u{df}-\u{24f}\u{3b1}-\u{52f}";
/// Hosts that may be tried one by one, for a whole site.
const MOST_HOSTS: u64 = 500_000;

static HOST_LIST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"[a-z0-9_.-]*[a-z.][a-z0-9_.-]*(?:(?:\[[0-9][0-9,-]*\]|\{[0-9][0-9,.]*\})[a-z0-9_.-]*)+",
    )
    .expect("a valid pattern")
});

static RANGES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[[0-9][0-9,-]*\]").expect("a valid pattern"));
static NUMBERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\[[0-9][0-9,-]*\]|[0-9*])+").expect("a valid pattern"));

#[derive(Default)]
struct TriedLists {
    is_private: BTreeMap<String, bool>,
    hosts: u64,
}

pub struct Patterns {
    /// Its one group that takes part is the private text.
    regex: Regex,
    except: BTreeSet<String>,
    /// Each pattern with a wildcard for its numbers. A host list that fits none has no private host.
    outlines: BTreeSet<String>,
    tried: Mutex<TriedLists>,
}

/// Each private text, in its folded form, with the first line that has it.
pub type Matches = BTreeMap<String, usize>;

/// A host list that is too long to rule out.
pub struct TooManyHosts(pub String);

/// One form for all the ways to write the same text. Line feeds stay.
fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain = |c: char| match c {
        '\u{ad}' => None,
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

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The text, and each host if it is a list of them.
fn spellings(written: &str) -> Vec<String> {
    let pattern = single_spaced(&folded(written));
    let hosts = (pattern.contains('[') && !pattern.contains(' '))
        .then(|| expand_hosts(&pattern).ok())
        .flatten();
    hosts
        .into_iter()
        .flatten()
        .chain([pattern])
        .filter(|pattern| !pattern.is_empty())
        .collect()
}

fn expression(pattern: &str) -> String {
    let mut expression = String::new();
    let mut ranges = RANGES.find_iter(pattern);
    for piece in RANGES.split(pattern) {
        expression += &literally(piece);
        if let Some(range) = ranges.next() {
            let numbers = expand_hosts(range.as_str()).unwrap_or_default();
            let choices: Vec<String> = numbers
                .into_iter()
                .chain([regex::escape(range.as_str())])
                .collect();
            expression += &format!("(?:{})", choices.join("|"));
        }
    }
    expression
}

fn literally(pattern: &str) -> String {
    let one = |c: char| match c {
        '*' => format!("[{LETTERS}_.-]*[{LETTERS}_]"),
        // File names and anchors write a space like this.
        ' ' => r"[\s_-]+".into(),
        _ if c.is_ascii() => regex::escape(&c.to_string()),
        // In a file that is not UTF-8, we cannot tell which letter stands there.
        _ => format!("[{c}\u{fffd}]"),
    };
    pattern.chars().map(one).collect()
}

/// Whether a word would go on if a letter stood beside this end of a pattern.
fn needs_edge(end: Option<char>) -> bool {
    end.is_some_and(|c| c == '*' || (c.is_alphanumeric() && c <= '\u{52f}'))
}

impl Patterns {
    /// `None` if no policy has any.
    pub fn new(policies: &[Loaded]) -> Result<Option<Self>, regex::Error> {
        let lists = policies.iter().map(|loaded| &loaded.file.private);
        let mut by_edges: BTreeMap<(String, String), Vec<String>> = BTreeMap::new();
        let mut outlines = BTreeSet::new();
        let patterns = lists
            .clone()
            .flat_map(|private| &private.patterns)
            .map(|written| single_spaced(&folded(written)));
        for pattern in patterns.filter(|pattern| !pattern.is_empty()) {
            let outline = NUMBERS.replace_all(&pattern, "*");
            outlines.insert(format!("*{}*", outline.replace(' ', "*")));
            let edge = |end, anchor| {
                if needs_edge(end) {
                    format!("(?:{anchor}|[^{LETTERS}])")
                } else {
                    String::new()
                }
            };
            let edges = (
                edge(outline.chars().next(), '^'),
                edge(outline.chars().last(), '$'),
            );
            by_edges
                .entry(edges)
                .or_default()
                .push(expression(&pattern));
        }
        if by_edges.is_empty() {
            return Ok(None);
        }
        let groups = by_edges
            .iter()
            .map(|((before, after), all)| format!("{before}({}){after}", all.join("|")));
        let regex = RegexBuilder::new(&groups.collect::<Vec<_>>().join("|"))
            .size_limit(1 << 27)
            .build()?;
        let allowed = lists
            .flat_map(|private| &private.except)
            .flat_map(|written| spellings(written));
        let except = allowed
            .chain(registry::all().map(|rule| rule.code.into()))
            .collect();
        Ok(Some(Self {
            regex,
            except,
            outlines,
            tried: Mutex::default(),
        }))
    }

    pub fn find(&self, text: &str) -> Result<Matches, TooManyHosts> {
        let text = folded(text);
        let mut found = self.in_folded(&text);
        for list in HOST_LIST.find_iter(&text) {
            if self.has_private_host(
                &list
                    .as_str()
                    .replace('{', "[")
                    .replace('}', "]")
                    .replace("..", "-"),
            )? {
                found.push((list.start(), list.as_str().into()));
            }
        }
        if found.is_empty() {
            return Ok(Matches::new());
        }
        let lines = LineIndex::new(&text);
        Ok(found
            .into_iter()
            .rev()
            .map(|(at, word)| (word, lines.line(at)))
            .collect())
    }

    fn has_private_host(&self, list: &str) -> Result<bool, TooManyHosts> {
        if self.except.contains(list)
            || !self
                .outlines
                .iter()
                .any(|outline| glob_matches(outline, list))
        {
            return Ok(false);
        }
        let mut tried = locked(&self.tried);
        if let Some(&is_private) = tried.is_private.get(list) {
            return Ok(is_private);
        }
        tried.hosts += hosts::count(list).unwrap_or(0);
        if tried.hosts > MOST_HOSTS {
            return Err(TooManyHosts(list.into()));
        }
        let is_private = expand_hosts(list)
            .unwrap_or_default()
            .iter()
            .any(|host| !self.in_folded(host).is_empty());
        tried.is_private.insert(list.into(), is_private);
        Ok(is_private)
    }

    /// Each match with its offset.
    fn in_folded(&self, text: &str) -> Vec<(usize, String)> {
        let (mut found, mut from) = (Vec::new(), 0);
        while let Some(word) = self
            .regex
            .captures_at(text, from)
            .and_then(|groups| groups.iter().flatten().nth(1))
        {
            from = word.end();
            let spelled = single_spaced(word.as_str());
            if !self.except.contains(&spelled) {
                found.push((word.start(), spelled));
            }
        }
        found
    }
}
