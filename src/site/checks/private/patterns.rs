//! Finds the `[private]` patterns in plain text, and in the hosts that a host list stands for.

use super::expression::{self, folded, single_spaced};
use crate::admin::file::Loaded;
use crate::admin::hosts::expand_hosts;
use crate::engine::registry;
use crate::engine::request::hosts;
use crate::engine::text::{LineIndex, glob_matches};
use crate::site::output::locked;
use crate::site::pattern::pattern;
use regex::{Match, Regex};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Mutex;

/// Hosts that may be tried one by one, for a whole site.
const MOST_HOSTS: u64 = 500_000;

// Slurm's `gpu[01-04]`, or the shell's `gpu{01..04}`.
pattern!(
    HOST_LIST = concat!(
        r"[a-z0-9_.-]*[a-z.][a-z0-9_.-]*",
        r"(?:(?:\[[0-9][0-9,-]*\]|\{[0-9][0-9,.]*\})[a-z0-9_.-]*)+",
    )
);

pub struct Patterns {
    regex: Regex,
    except: BTreeSet<String>,
    /// Each pattern with a wildcard for its numbers. A host list that fits none has no private
    /// host.
    outlines: BTreeSet<String>,
    tried: Mutex<TriedLists>,
}

#[derive(Default)]
struct TriedLists {
    is_private: BTreeMap<String, bool>,
    hosts: u64,
}

/// Each private text, in its folded form, with the first line that has it.
pub type Matches = BTreeMap<String, usize>;

struct Hit {
    offset: usize,
    text: String,
}

/// A host list is too long to rule out.
pub struct TooManyHostsError {
    list: String,
}

impl fmt::Display for TooManyHostsError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "`{}` is past the limit of hosts that are searched for private names; \
             shorten it, or list it under `except` in [private]",
            self.list
        )
    }
}

impl Patterns {
    /// `None` if no policy has any.
    pub fn new(policies: &[Loaded]) -> Result<Option<Self>, regex::Error> {
        let mut patterns = Vec::new();
        let mut except: BTreeSet<String> = registry::all().map(|rule| rule.code.into()).collect();
        for loaded in policies {
            let private = &loaded.file.private;
            patterns.extend(normalised(&private.patterns));
            for allowed in normalised(&private.except) {
                if allowed.contains('[') && !allowed.contains(' ') {
                    except.extend(expand_hosts(&allowed).unwrap_or_default());
                }
                except.insert(allowed);
            }
        }
        if patterns.is_empty() {
            return Ok(None);
        }
        let as_glob = |pattern: &String| {
            let outline = expression::outline(pattern).replace(' ', "*");
            format!("*{outline}*")
        };
        Ok(Some(Self {
            regex: expression::compile(&patterns)?,
            except,
            outlines: patterns.iter().map(as_glob).collect(),
            tried: Mutex::default(),
        }))
    }

    pub fn find(&self, text: &str) -> Result<Matches, TooManyHostsError> {
        let text = folded(text);
        let mut hits = self.in_folded(&text);
        for list in HOST_LIST.find_iter(&text) {
            if self.has_private_host(&in_slurms_form(list.as_str()))? {
                hits.push(Hit {
                    offset: list.start(),
                    text: list.as_str().into(),
                });
            }
        }
        let mut matches = Matches::new();
        if !hits.is_empty() {
            let lines = LineIndex::new(&text);
            for Hit { offset, text } in hits {
                matches.entry(text).or_insert_with(|| lines.line(offset));
            }
        }
        Ok(matches)
    }

    fn has_private_host(&self, list: &str) -> Result<bool, TooManyHostsError> {
        let fits = |outline: &String| glob_matches(outline, list);
        if self.except.contains(list) || !self.outlines.iter().any(fits) {
            return Ok(false);
        }
        let mut tried = locked(&self.tried);
        if let Some(&is_private) = tried.is_private.get(list) {
            return Ok(is_private);
        }
        tried.hosts += hosts::count(list).unwrap_or(0);
        if tried.hosts > MOST_HOSTS {
            return Err(TooManyHostsError { list: list.into() });
        }
        let hosts = expand_hosts(list).unwrap_or_default();
        let is_private = hosts.iter().any(|host| !self.in_folded(host).is_empty());
        tried.is_private.insert(list.into(), is_private);
        Ok(is_private)
    }

    fn in_folded(&self, text: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        let mut from = 0;
        while let Some(word) = self.next_word(text, from) {
            // What ended this word can also start the next.
            from = word.end();
            let spelled = single_spaced(word.as_str());
            if !self.except.contains(&spelled) {
                hits.push(Hit {
                    offset: word.start(),
                    text: spelled,
                });
            }
        }
        hits
    }

    /// The match without its edges.
    fn next_word<'t>(&self, text: &'t str, from: usize) -> Option<Match<'t>> {
        let groups = self.regex.captures_at(text, from)?;
        groups.iter().skip(1).flatten().next()
    }
}

fn normalised(written: &[String]) -> impl Iterator<Item = String> {
    written
        .iter()
        .map(|text| single_spaced(&folded(text)))
        .filter(|text| !text.is_empty())
}

fn in_slurms_form(list: &str) -> String {
    list.replace('{', "[").replace('}', "]").replace("..", "-")
}
