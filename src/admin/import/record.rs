//! The keys of one partition, node or QOS, or of the cluster. A value that cannot be read is an error at its line.

use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::policy::Limits;
use crate::engine::text::code;
use crate::engine::units::{Duration, Memory};
use std::collections::BTreeMap;
use std::rc::Rc;

pub type Result<T> = std::result::Result<T, Failure>;

/// Slurm's words for "not set".
const UNSET: &[&str] = &["", "(null)", "n/a", "none"];
pub const NO_LIMIT: &[&str] = &["unlimited", "infinite", "-1"];
const YES: &[&str] = &["yes", "up", "true", "1"];
pub const NO: &[&str] = &["no", "down", "false", "0"];

pub fn is_one_of(value: &str, words: &[&str]) -> bool {
    words.iter().any(|word| value.eq_ignore_ascii_case(word))
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub file: Rc<str>,
    pub line: usize,
}

impl Origin {
    pub fn error(&self, why: impl ToString) -> Failure {
        let diagnostic = Diagnostic::error("import", &self.file, why);
        diagnostic.on_line(self.line).into()
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// As it was written.
    pub key: String,
    pub value: String,
    pub origin: Origin,
}

impl Entry {
    /// Slurm's words for "not set" count as no value.
    pub fn text(&self) -> Option<&str> {
        (!is_one_of(&self.value, UNSET)).then_some(&self.value)
    }

    pub fn items(&self) -> impl Iterator<Item = &str> {
        let items = self.text().unwrap_or_default().split(',').map(str::trim);
        items.filter(|item| !is_one_of(item, UNSET))
    }

    fn unreadable(&self, expected: &str) -> Failure {
        let (value, key) = (code(&self.value), code(&self.key));
        let why = format!("Slurm does not take {value} for {key}; write {expected}");
        self.origin.error(why)
    }
}

/// Keys are found in any letter case.
#[derive(Clone, Debug, Default)]
pub struct Record(BTreeMap<String, Entry>);

impl Extend<Entry> for Record {
    fn extend<I: IntoIterator<Item = Entry>>(&mut self, entries: I) {
        for entry in entries {
            self.0.insert(entry.key.to_ascii_lowercase(), entry);
        }
    }
}

impl FromIterator<Entry> for Record {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut record = Self::default();
        record.extend(entries);
        record
    }
}

impl Record {
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.0.values()
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.0.get(&key.to_ascii_lowercase())
    }

    /// Whether the key is there, set or not.
    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    /// The first of these names for one thing that is there, or else the last.
    pub fn which<'k>(&self, keys: &[&'k str]) -> &'k str {
        let found = keys.iter().find(|key| self.has(key));
        found.or(keys.last()).copied().unwrap_or_default()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.entry(key)?.text()
    }

    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.entry(key).into_iter().flat_map(Entry::items)
    }

    /// Whether the value, or an item of it, is this word.
    pub fn is(&self, key: &str, word: &str) -> bool {
        self.is_any(key, &[word])
    }

    pub fn is_any(&self, key: &str, words: &[&str]) -> bool {
        self.list(key).any(|item| is_one_of(item, words))
    }

    /// `None` if the key is not set. `expected` follows "write" in the error.
    pub fn parsed<T>(
        &self,
        key: &str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(entry) = self.entry(key).filter(|entry| entry.text().is_some()) else {
            return Ok(None);
        };
        match parse(&entry.value) {
            Some(value) => Ok(Some(value)),
            None => Err(entry.unreadable(expected)),
        }
    }

    pub fn switch(&self, key: &str) -> Result<Option<bool>> {
        let parse = |text: &str| {
            let is_yes = is_one_of(text, YES);
            (is_yes || is_one_of(text, NO)).then_some(is_yes)
        };
        self.parsed(key, "YES or NO", parse)
    }

    pub fn is_on(&self, key: &str) -> Result<bool> {
        Ok(self.switch(key)? == Some(true))
    }

    /// No limit is `None` too.
    pub fn number(&self, key: &str) -> Result<Option<u64>> {
        self.limit(key, "a whole number", whole_number)
    }

    /// No limit is `None` too.
    pub fn memory(&self, key: &str) -> Result<Option<Memory>> {
        self.limit(key, "a number of megabytes", Memory::parse)
    }

    fn limit<T>(
        &self,
        key: &str,
        expected: &str,
        parse: fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        if self.is_any(key, NO_LIMIT) {
            return Ok(None);
        }
        self.parsed(key, expected, parse)
    }

    pub fn time(&self, key: &str) -> Result<Option<Duration>> {
        self.parsed(key, "a time such as `2-12:00:00`", Duration::from_slurm)
    }

    pub fn factor(&self, key: &str) -> Result<Option<f64>> {
        let parse = |text: &str| text.parse().ok().filter(|factor: &f64| factor.is_finite());
        self.parsed(key, "a number", parse)
    }

    pub fn resources(&self, key: &str) -> Result<Limits> {
        let parse = |text: &str| Limits::from_tres(text).ok();
        let limits = self.parsed(key, "a list such as `cpu=4,mem=8G`", parse)?;
        Ok(limits.unwrap_or_default())
    }

    /// The items of a value such as `DefCpuPerGPU=4,DefMemPerGPU=8000`, as keys of their own.
    pub fn inner(&self, key: &str) -> Self {
        let Some(outer) = self.entry(key) else {
            return Self::default();
        };
        let entry = |item: &str| {
            let (key, value) = item.split_once('=').unwrap_or((item, ""));
            Entry {
                key: key.into(),
                value: value.into(),
                origin: outer.origin.clone(),
            }
        };
        outer.items().map(entry).collect()
    }
}

/// Also `30 sec`, as scontrol prints it, and `2k`.
fn whole_number(text: &str) -> Option<u64> {
    let text = text.strip_suffix(" sec").unwrap_or(text);
    let (digits, scale) = match text.strip_suffix(['k', 'K']) {
        Some(digits) => (digits, 1024),
        None => (text, 1),
    };
    Some(u64::from(digits.parse::<u32>().ok()?.checked_mul(scale)?))
}
