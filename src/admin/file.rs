//! Reads a policy file, and says where it is wrong.

use super::format::{FORMAT, PolicyFile};
use super::migration::{self, FORMER_FORMAT, Former, Moved};
use super::reach;
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::limits;
use crate::engine::policy::{Flaw, Policy};
use crate::engine::text::{Span, closest};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::path::Path;
use toml_edit::{Document, DocumentMut};

const MOST_FLAWS: usize = 50;
const NO_BREAK_SPACE: char = '\u{a0}';

#[derive(Clone, Debug)]
pub struct Loaded {
    /// The path, as messages show it.
    pub name: String,
    /// As it was saved.
    pub text: String,
    pub file: PolicyFile,
    pub policy: Policy,
}

pub fn load(path: &Path) -> Result<Loaded, Failure> {
    parse(path, &read_text(path, limits::CONFIG_BYTES)?)
}

pub fn parse(path: &Path, as_saved: &str) -> Result<Loaded, Failure> {
    let name = path.display().to_string();
    let source = Source {
        name: &name,
        // TOML keeps a carriage return inside a long string, where it would turn an example into a
        // Windows script.
        text: &as_saved.replace("\r\n", "\n"),
    };
    // The format comes first, since a newer one may have keys that this release does not know.
    let written: Value = source.read()?;
    source.check_format(&written)?;
    let (mut file, former) = source.read_parts(&written)?;
    let moved = former.rules();
    file.rule
        .extend(moved.iter().map(|moved| moved.rule.clone()));
    let id = path.file_stem().unwrap_or_default().to_string_lossy();
    let policy = file.public(&id, &written);
    let mut flaws = former.flaws();
    flaws.extend(
        policy
            .flaws()
            .into_iter()
            .map(|flaw| as_written(flaw, &moved)),
    );
    if !flaws.is_empty() {
        return Err(Failure(source.errors("policy", &flaws)));
    }
    Ok(Loaded {
        name,
        text: as_saved.into(),
        file,
        policy,
    })
}

/// A flaw of a migrated rule lies in the key that the rule comes from.
fn as_written(flaw: Flaw, moved: &[Moved]) -> Flaw {
    let origin = || {
        let index = flaw.key.strip_prefix("rule.")?.split('.').next()?;
        Some(moved.get(index.parse::<usize>().ok()?)?.from.clone())
    };
    Flaw {
        key: origin().unwrap_or(flaw.key),
        message: flaw.message,
    }
}

impl Loaded {
    pub fn is_outdated(&self) -> bool {
        self.file.format == FORMER_FORMAT
    }

    /// Its text in today's format, with Unix line ends.
    pub fn migrated(&self) -> Result<String, Failure> {
        let text = self.text.replace("\r\n", "\n");
        if !self.is_outdated() {
            return Ok(text);
        }
        let source = Source {
            name: &self.name,
            text: &text,
        };
        let former: Former = source.read()?;
        migration::rewrite(&text, &former.rules()).map_err(|error| source.failure(error.into()))
    }

    /// Of a format 1 file, none: it has no rules to point at.
    pub fn dead_rules(&self) -> Vec<Diagnostic> {
        if self.is_outdated() {
            return Vec::new();
        }
        let source = Source {
            name: &self.name,
            text: &self.text,
        };
        source.errors("dead-rule", &reach::dead_rules(&self.policy))
    }
}

struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

impl Source<'_> {
    fn read<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        toml_edit::de::from_str(self.text).map_err(|error| self.failure(error))
    }

    /// What format 2 has, and what only format 1 had.
    fn read_parts(&self, written: &Value) -> Result<(PolicyFile, Former), Failure> {
        // Unlike a document that is made for editing, this keeps each value's place for messages.
        let document = Document::parse(self.text).map_err(|error| self.failure(error.into()))?;
        let mut root = document.into_table();
        let former = match migration::remove_former_keys(&mut root) {
            None => Former::default(),
            Some(_) if written["format"] == FORMER_FORMAT => self.read()?,
            Some(key) => {
                let why = "only format 1 has this key; write a [[rule]] in its place";
                return Err(self.error(why, locate(self.text, &key)).into());
            }
        };
        let file = toml_edit::de::from_document(DocumentMut::from(root));
        Ok((file.map_err(|error| self.failure(error))?, former))
    }

    fn failure(&self, error: toml_edit::de::Error) -> Failure {
        let range = error.span().unwrap_or_default();
        let mut message = with_suggestion(error.message());
        let onward = self.text.get(range.start..).unwrap_or_default();
        let rest_of_line = onward.lines().next().unwrap_or_default();
        if rest_of_line.contains(NO_BREAK_SPACE) {
            message += " (this line holds a no-break space)";
        }
        let span = Span::new(range.start, range.end);
        self.error(&message, span).into()
    }

    fn check_format(&self, written: &Value) -> Result<(), Failure> {
        let rules = written["rule"].as_array().map(Vec::len);
        let (key, why) = match written["format"].as_i64() {
            Some(FORMAT) if rules > Some(limits::RULES_OF_A_SITE) => (
                "rule",
                format!("a policy may have {} rules", limits::RULES_OF_A_SITE),
            ),
            Some(FORMER_FORMAT) if rules.is_some() => (
                "rule.0",
                "[[rule]] needs `format = 2`; take it out, run `clusterdocs policy migrate --write` on this file, and put it back".into(),
            ),
            Some(FORMAT | FORMER_FORMAT) => return Ok(()),
            Some(0..) => (
                "format",
                "this release reads formats 1 and 2; a newer format needs a newer clusterdocs".into(),
            ),
            _ => (
                "format",
                "a policy must start with `format = 2`, a number without quotes".into(),
            ),
        };
        Err(self.error(&why, locate(self.text, key)).into())
    }

    fn errors(&self, code: &'static str, flaws: &[Flaw]) -> Vec<Diagnostic> {
        let error = |flaw: &Flaw| {
            let error = Diagnostic::error(code, self.name, &flaw.message);
            error.at(self.text, locate(self.text, &flaw.key))
        };
        flaws.iter().take(MOST_FLAWS).map(error).collect()
    }

    fn error(&self, message: &str, span: Span) -> Diagnostic {
        Diagnostic::error("policy", self.name, message).at(self.text, span)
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
    message.replace("unknown field", "unknown key")
}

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
