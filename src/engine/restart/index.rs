//! Finds the events on a path, above it and inside it, at any distance in the script.

use super::budget::{Budget, ITEM};
use super::paths;
use std::collections::BTreeMap;
use std::ops::{Bound, Range};

/// Numbers of events, in order, by the pattern of their path.
#[derive(Debug, Default)]
pub struct PathIndex {
    plain: BTreeMap<String, Vec<usize>>,
    wild: BTreeMap<String, Vec<usize>>,
}

impl PathIndex {
    pub fn add(&mut self, pattern: &str, event: usize) {
        let lists = if paths::is_wild(pattern) {
            &mut self.wild
        } else {
            &mut self.plain
        };
        lists.entry(pattern.into()).or_default().push(event);
    }

    pub fn last_on(&self, pattern: &str) -> Option<usize> {
        self.plain
            .get(pattern)
            .or(self.wild.get(pattern))?
            .last()
            .copied()
    }

    /// The answer is whole even if it uses up the budget, so that no finding rests on half of one.
    pub fn overlapping(&self, pattern: &str, range: Range<usize>, budget: &Budget) -> Vec<usize> {
        let mut found = Vec::new();
        for events in self.lists_overlapping(pattern, budget) {
            let first = events.partition_point(|&event| event < range.start);
            let end = events.partition_point(|&event| event < range.end);
            found.extend_from_slice(events.get(first..end).unwrap_or_default());
        }
        budget.spend(found.len() * ITEM / 2);
        found.sort_unstable();
        found.dedup();
        found
    }

    fn lists_overlapping(&self, pattern: &str, budget: &Budget) -> Vec<&Vec<usize>> {
        let start = paths::fixed_start(pattern);
        let mut lists = Vec::new();
        for ancestor in paths::ancestors(start).skip(usize::from(paths::is_wild(pattern))) {
            budget.spend(ancestor.len());
            lists.extend(self.plain.get(ancestor));
        }
        let inside = if paths::is_wild(pattern) {
            start.into()
        } else {
            format!("{pattern}/")
        };
        let below = self
            .plain
            .range::<str, _>((Bound::Included(inside.as_str()), Bound::Unbounded))
            .take_while(|(other, _)| other.starts_with(&inside));
        for (other, events) in below.chain(&self.wild) {
            budget.spend(ITEM + (pattern.len() + other.len()) / 4);
            if paths::may_hold(pattern, other) || paths::may_hold(other, pattern) {
                lists.push(events);
            }
        }
        lists
    }
}
