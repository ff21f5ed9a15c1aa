//! From a field's text to its value, or to what is wrong with it.

use super::form::{Form, Key};
use super::planned::{self, Planned};
use crate::engine::policy::{FairShare, Figure, Policy};
use crate::engine::text::{code, decimal, number};
use crate::engine::units::Duration;
use std::ops::RangeInclusive;

pub const LARGEST: f64 = 1e9;
const SECONDS: std::ops::Range<u64> = 1..1 << 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub key: Key,
    pub message: String,
}

pub fn members(site: &FairShare) -> Figure<u64> {
    site.members.unwrap_or(Figure::illustrative(20))
}

pub fn cores(site: &FairShare) -> Figure<u64> {
    site.cores.unwrap_or(Figure::illustrative(2000))
}

/// What a plain field holds until the reader changes it.
pub fn preset(key: Key, site: &FairShare) -> f64 {
    match key {
        Key::Groups => members(site).value as f64,
        Key::Cores => cores(site).value as f64,
        Key::Busy => 90.0,
        Key::Ran => (cores(site).value as f64 * 0.3).round(),
        Key::Days => 7.0,
        _ => 0.0,
    }
}

/// As `1.000` is in much of Europe.
fn may_be_thousands(text: &str) -> bool {
    text.split_once('.').is_some_and(|(first, last)| {
        (1..=3).contains(&first.len()) && !first.starts_with('0') && last.len() == 3
    })
}

/// Each of its methods gives `None` for a field that is empty or at fault.
pub struct Reader<'a> {
    form: &'a Form,
    pub faults: Vec<Fault>,
}

impl<'a> Reader<'a> {
    pub fn new(form: &'a Form) -> Self {
        Self {
            form,
            faults: Vec::new(),
        }
    }

    fn given(&self, key: Key) -> Option<&'a str> {
        let text = self.form.typed(key)?.trim();
        (!text.is_empty()).then_some(text)
    }

    fn refuse<T>(&mut self, key: Key, message: String) -> Option<T> {
        self.faults.push(Fault { key, message });
        None
    }

    pub fn number(&mut self, key: Key, range: RangeInclusive<f64>) -> Option<f64> {
        let text = self.given(key)?;
        let text = match key {
            Key::Busy => text.trim_end_matches('%'),
            _ => text,
        };
        let is_whole = matches!(key, Key::Groups | Key::Cores);
        let is_of_cluster = matches!(key, Key::Ran | Key::Rate) && *range.end() < LARGEST;
        let message = match number(text) {
            Some(value) if key.is_count() && may_be_thousands(text) => format!(
                "This can be read in two ways. Write {} without the point, or {} for the small number.",
                text.replace('.', ""),
                decimal(value, 2)
            ),
            Some(value) if is_whole && value.fract() != 0.0 => "Type a whole number.".into(),
            Some(value) if range.contains(&value) => return Some(value),
            Some(value) if key == Key::Groups && value < *range.start() => {
                "The least is 2. With nobody else, there is nothing to share.".into()
            }
            Some(value) if value < *range.start() => {
                format!("The least is {}.", decimal(*range.start(), 2))
            }
            Some(_) if is_of_cluster => format!(
                "The most is {}. The cluster has no more cores than that.",
                decimal(*range.end(), 2)
            ),
            Some(_) => format!("The most is {}.", decimal(*range.end(), 2)),
            None if text.contains(',') => {
                "Leave out the comma: write 1500, or 1.5 for a fraction.".into()
            }
            None if text.starts_with('-') => "This cannot be below zero.".into(),
            None => format!("Type a number such as 12 or 0.5, not {}.", code(text)),
        };
        self.refuse(key, message)
    }

    /// A plain field, which must not be left empty.
    pub fn plain(&mut self, key: Key, site: &FairShare, range: RangeInclusive<f64>) -> Option<f64> {
        match self.form.typed(key) {
            None => Some(preset(key, site).min(*range.end())),
            Some(text) if text.trim().is_empty() => self.refuse(key, "Type a number.".into()),
            Some(_) => self.number(key, range),
        }
    }

    pub fn whole_number(&mut self, key: Key) -> Option<i16> {
        let text = self.given(key)?;
        let message = || format!("Type a whole number such as 3 or -2, not {}.", code(text));
        text.replace('−', "-")
            .parse()
            .ok()
            .or_else(|| self.refuse(key, message()))
    }

    /// A bare number counts in `unit`.
    pub fn time(&mut self, key: Key, unit: Duration) -> Option<Duration> {
        let text = self.given(key)?;
        let counted = number(text).map(|count| Duration((count * unit.seconds()) as u64));
        let message = match counted.or_else(|| Duration::parse(text)) {
            Some(time) if SECONDS.contains(&time.0) => return Some(time),
            Some(Duration(0)) => "Type a time above zero.".into(),
            Some(_) => "That is too long a time.".into(),
            None => format!("Type a time such as `7 days`, not {}.", code(text)),
        };
        self.refuse(key, message)
    }

    pub fn job(&mut self, policy: &Policy) -> Option<Planned> {
        match planned::read(self.given(Key::Job)?, policy) {
            Ok(job) => Some(job),
            Err(message) => self.refuse(Key::Job, message),
        }
    }
}
