//! The text of a TOML file, and messages that point into it.

use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::policy::Flaw;
use crate::engine::text::{Span, closest};
use serde::de::DeserializeOwned;
use toml_edit::Document;

const MOST_FLAWS: usize = 50;
const NO_BREAK_SPACE: char = '\u{a0}';

pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Source<'_> {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        toml_edit::de::from_str(self.text).map_err(|error| self.unreadable(error))
    }

    pub fn unreadable(&self, error: impl Into<toml_edit::de::Error>) -> Failure {
        let error = error.into();
        let range = error.span().unwrap_or_default();
        let mut message = with_suggestion(error.message());
        let onward = self.text.get(range.start..).unwrap_or_default();
        let rest_of_line = onward.lines().next().unwrap_or_default();
        if rest_of_line.contains(NO_BREAK_SPACE) {
            message += " (this line holds a no-break space)";
        }
        let error = Diagnostic::error("policy", self.name, message);
        error
            .at(self.text, Span::new(range.start, range.end))
            .into()
    }

    pub fn failure(&self, flaws: &[Flaw]) -> Failure {
        Failure(self.errors("policy", flaws))
    }

    pub fn failure_at(&self, key: &str, message: impl Into<String>) -> Failure {
        self.failure(&[Flaw {
            key: key.into(),
            message: message.into(),
        }])
    }

    pub fn errors(&self, code: &'static str, flaws: &[Flaw]) -> Vec<Diagnostic> {
        let error = |flaw: &Flaw| {
            let error = Diagnostic::error(code, self.name, &flaw.message);
            error.at(self.text, locate(self.text, &flaw.key))
        };
        flaws.iter().take(MOST_FLAWS).map(error).collect()
    }
}

/// Turns serde's list of all the keys or values into the one that was probably meant.
///
/// serde hands these on only as a sentence: "unknown field `a`, expected one of `b`, `c`". Any
/// other sentence is shown as it is.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown ")
        && let Some(typed) = quoted.next()
        && let Some(meant) = closest(typed, quoted)
    {
        let is_key = message.starts_with("unknown field");
        let kind = if is_key { "key" } else { "value" };
        return format!("unknown {kind} `{typed}`; did you mean `{meant}`?");
    }
    let plain = |message: String, (jargon, words): &(&str, &str)| message.replace(jargon, words);
    PLAIN_WORDS.iter().fold(message.into(), plain)
}

/// What serde and the TOML parser say, and what an admin would.
const PLAIN_WORDS: &[(&str, &str)] = &[
    ("unknown field", "unknown key"),
    ("unknown variant", "unknown value"),
    ("expected u64", "expected a whole number"),
    ("expected f64", "expected a number"),
    ("expected a string", "expected a value in quotes"),
    ("expected a boolean", "expected `true` or `false`"),
    (
        "map, expected a sequence",
        "a single table, where a list or `[[double brackets]]` belong",
    ),
    (
        "invalid type: unit variant, expected newtype variant",
        "this action needs its options, as in `{ set = { qos = \"long\" } }`",
    ),
    (
        "wanted exactly 1 element, more than 1 element",
        "a rule has one action; write a rule for each",
    ),
];

/// The place of a key such as `partition.2.access`, or of the nearest table above it.
pub(super) fn locate(text: &str, key: &str) -> Span {
    let Ok(document) = Document::parse(text) else {
        return Span::at(0);
    };
    let mut item = document.as_item();
    let mut range = 0..0;
    for step in key.split('.') {
        let inner = match step.parse::<usize>() {
            Ok(index) => item.get(index),
            Err(_) => item.get(step),
        };
        let Some(inner) = inner else { break };
        item = inner;
        range = inner.span().unwrap_or(range);
    }
    Span::new(range.start, range.end)
}
