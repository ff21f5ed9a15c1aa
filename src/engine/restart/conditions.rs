//! What a command's success or failure tells about files.

use super::budget::ITEM;
use super::interpret::Shell;
use super::paths;
use super::programs::Field;
use super::trace::Test;
use crate::engine::text::{Span, is_in};

type Facts = Vec<(Test, Span)>;

#[derive(Clone, Debug, Default)]
pub struct Condition {
    pub when_true: Facts,
    pub when_false: Facts,
}

/// The symbols for `$?` and for what the queue says.
pub const STATUS: &str = "${?}";
pub const QUEUE: &str = "${(queue}";

impl Condition {
    pub fn new(when_true: Option<Test>, when_false: Test, span: Span) -> Self {
        Self {
            when_true: when_true.map(|test| (test, span)).into_iter().collect(),
            when_false: vec![(when_false, span)],
        }
    }

    pub fn both(test: Test, span: Span) -> Self {
        Self::new(Some(test.clone()), test, span)
    }

    pub fn on_values(values: &str, span: Span) -> Self {
        let test = if values.contains(STATUS) {
            Test::Status
        } else if values.contains(QUEUE) {
            Test::Queue
        } else if values.contains("${<") {
            Test::Checked
        } else {
            Test::Other
        };
        Self::both(test, span)
    }

    pub fn negated(self) -> Self {
        Self {
            when_true: self.when_false,
            when_false: self.when_true,
        }
    }

    /// What a copy costs.
    pub fn size(&self) -> usize {
        self.when_true
            .iter()
            .chain(&self.when_false)
            .map(|(test, _)| ITEM + test.path().len())
            .sum()
    }

    pub fn asks_queue(&self) -> bool {
        self.when_false.iter().any(|(test, _)| *test == Test::Queue)
    }

    /// What holds where the next command runs, and where it does not.
    pub fn sides(&self, on_success: bool) -> (Facts, Facts) {
        let Self {
            when_true,
            when_false,
        } = if on_success {
            self.clone()
        } else {
            self.clone().negated()
        };
        (when_true, when_false)
    }

    pub fn joined(self, and: bool, next: Self) -> Self {
        if !and {
            return self.negated().joined(true, next.negated()).negated();
        }
        // Work that is skipped only if several things hold is as safe as the most trustworthy of them.
        let trust = |facts: &Facts| {
            let each = facts.iter().map(|(test, _)| match test {
                Test::Checked | Test::Queue | Test::Lacks(_) => 4,
                Test::Absent(path) if paths::is_marker(path) => 3,
                Test::Absent(_) | Test::Claimed(_) => 2,
                _ => 1,
            });
            each.max()
        };
        let when_false = if trust(&next.when_false) >= trust(&self.when_false) {
            next.when_false
        } else {
            self.when_false
        };
        Self {
            when_true: self.when_true.into_iter().chain(next.when_true).collect(),
            when_false,
        }
    }
}

impl Shell<'_> {
    /// The arguments of `test`, `[` or `[[`.
    pub fn test(&self, fields: &[Field], span: Span) -> Condition {
        let words: Vec<&str> = fields
            .iter()
            .map(|field| field.text.as_str())
            .filter(|word| !is_in(word, &["]", "]]", "(", ")"]))
            .collect();
        // Joining each term looks at all the earlier ones.
        let terms = 1 + words
            .iter()
            .filter(|word| is_in(word, &["&&", "-a", "||", "-o"]))
            .count();
        let size: usize = words
            .iter()
            .map(|word| self.settings.folder.len() + word.len())
            .sum();
        if !self.spend(size.saturating_mul(terms)) {
            return Condition::default();
        }
        let all = |terms: &[&str]| {
            terms
                .split(|word| is_in(word, &["&&", "-a"]))
                .map(|term| self.term(term, span))
                .reduce(|one, other| one.joined(true, other))
                .unwrap_or_default()
        };
        words
            .split(|word| is_in(word, &["||", "-o"]))
            .map(all)
            .reduce(|one, other| one.joined(false, other))
            .unwrap_or_default()
    }

    fn term(&self, words: &[&str], span: Span) -> Condition {
        let negations = words.iter().take_while(|word| **word == "!").count();
        let condition = match words.get(negations..).unwrap_or_default() {
            [operator, path]
                if is_in(operator, &["-e", "-f", "-s", "-d", "-r", "-L", "-h", "-x"]) =>
            {
                self.exists(path, span)
            }
            [path, "-nt", _] => self.exists(path, span),
            [path, "-ot", _] => self.exists(path, span).negated(),
            values => Condition::on_values(&values.join(" "), span),
        };
        if negations % 2 == 1 {
            condition.negated()
        } else {
            condition
        }
    }

    pub fn exists(&self, path: &str, span: Span) -> Condition {
        let path = paths::resolve(&self.settings.folder, path);
        Condition::new(Some(Test::Present(path.clone())), Test::Absent(path), span)
    }
}
