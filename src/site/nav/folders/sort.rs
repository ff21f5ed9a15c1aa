//! The order of what one pattern has matched.

use super::rules::{Sections, Sort, SortKey};
use crate::site::nav::tree::{Entry, Target};
use crate::site::urls;
use std::cmp::Ordering;

pub struct Matched {
    /// A page's source, or a folder.
    pub path: String,
    pub entry: Entry,
}

impl Sort {
    pub fn apply(&self, matches: &mut [Matched]) {
        matches.sort_by(|one, other| {
            let order = self.compare(self.key(one), self.key(other));
            let order = order.then_with(|| one.path.cmp(&other.path));
            match self.is_descending {
                true => order.reverse(),
                false => order,
            }
        });
        let is_section = |it: &Matched| matches!(it.entry.target, Target::Section { .. });
        match self.sections {
            Sections::First => matches.sort_by_key(|it| !is_section(it)),
            Sections::Last => matches.sort_by_key(is_section),
            Sections::Mixed => {}
        }
    }

    fn key<'m>(&self, matched: &'m Matched) -> &'m str {
        let path = matched.path.trim_end_matches('/');
        let key = match self.by {
            SortKey::Path => path,
            SortKey::FileName => &path[urls::folder_of(path).len()..],
            SortKey::Title => return &matched.entry.title,
        };
        // A natural order goes by the name first, and only then by its ending.
        let stem = urls::markdown_stem(key).filter(|_| self.is_natural);
        stem.unwrap_or(key)
    }

    /// Each letter in lower case, and then as it is: a capital comes just before its small letter.
    fn folded(&self, text: &str) -> String {
        let mut folded = String::new();
        for c in text.chars() {
            folded.extend(c.to_lowercase());
            if c.is_alphabetic() && !self.ignores_case {
                folded.push(c);
            }
        }
        folded
    }

    fn compare(&self, one: &str, other: &str) -> Ordering {
        if self.is_natural {
            natord::compare(&self.folded(one), &self.folded(other))
        } else if self.ignores_case {
            one.to_lowercase().cmp(&other.to_lowercase())
        } else {
            one.cmp(other)
        }
    }
}
