//! The indices of a job array.

use super::values::whole;
use crate::engine::text::before;
use std::cell::OnceCell;
use std::fmt;

/// Slurm's own ceiling for `MaxArraySize`.
const MOST_TASKS: u64 = 4_000_001;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Indices {
    first: u64,
    last: u64,
    step: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// Sorted, each once, and never empty.
    ranges: Vec<Indices>,
    /// How many tasks may run at once.
    throttle: Option<u64>,
    /// Counting can be slow, and an option that a later one replaces is never counted.
    tasks: OnceCell<u64>,
}

impl Indices {
    fn parse(item: &str) -> Option<Self> {
        let item = before(item, '%')
            .trim_start_matches('[')
            .trim_end_matches(']');
        let (range, step) = item
            .split_once(':')
            .filter(|(range, _)| range.contains('-'))
            .unwrap_or((item, "1"));
        let (first, last) = if range.is_empty() {
            ("0", "0")
        } else {
            range.split_once('-').unwrap_or((range, range))
        };
        let indices = Self {
            first: whole(first)?,
            last: whole(last)?,
            step: whole(step)?,
        };
        (indices.first <= indices.last && indices.step > 0).then_some(indices)
    }

    fn count(self) -> u64 {
        (self.last - self.first).min(MOST_TASKS) / self.step + 1
    }
}

impl Array {
    pub fn parse(text: &str) -> Option<Self> {
        let items = text.split(',').filter(|item| !item.is_empty());
        let mut written: Vec<Indices> = items.map(Indices::parse).collect::<Option<_>>()?;
        written.sort_unstable();
        written.dedup();
        let mut ranges: Vec<Indices> = Vec::new();
        for next in written {
            match ranges.last_mut() {
                Some(open) if open.step == 1 && next.last <= open.last => {}
                Some(open) if open.step == 1 && next.step == 1 && next.first <= open.last => {
                    open.last = next.last
                }
                _ => ranges.push(next),
            }
        }
        let throttle = text.rsplit_once('%').and_then(|(_, most)| whole(most));
        (!ranges.is_empty()).then_some(Self {
            ranges,
            throttle,
            tasks: OnceCell::new(),
        })
    }

    pub fn highest(&self) -> u64 {
        self.ranges
            .iter()
            .map(|range| range.last)
            .max()
            .unwrap_or(0)
    }

    pub fn tasks(&self) -> u64 {
        *self.tasks.get_or_init(|| self.count())
    }

    fn count(&self) -> u64 {
        let with_repeats: u64 = self.ranges.iter().map(|range| range.count()).sum();
        let apart = self
            .ranges
            .iter()
            .zip(self.ranges.iter().skip(1))
            .all(|(one, next)| one.last < next.first);
        let highest = self.highest();
        if apart || highest >= MOST_TASKS || with_repeats > 2 * MOST_TASKS {
            return with_repeats.min(highest.saturating_add(1));
        }
        self.count_one_by_one(highest)
    }

    fn count_one_by_one(&self, highest: u64) -> u64 {
        let mut used = vec![false; highest as usize + 1];
        for range in &self.ranges {
            let indices = used
                .get_mut(range.first as usize..=range.last as usize)
                .unwrap_or_default();
            let step = range.step.min(MOST_TASKS) as usize;
            for index in indices.iter_mut().step_by(step) {
                *index = true;
            }
        }
        used.iter().filter(|&&used| used).count() as u64
    }
}

/// As `--array` takes it.
impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, Indices { first, last, step }) in self.ranges.iter().enumerate() {
            if position > 0 {
                f.write_str(",")?;
            }
            write!(f, "{first}")?;
            if first < last {
                write!(f, "-{last}")?;
            }
            if first < last && *step > 1 {
                write!(f, ":{step}")?;
            }
        }
        if let Some(most) = self.throttle {
            write!(f, "%{most}")?;
        }
        Ok(())
    }
}
