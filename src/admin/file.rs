//! Reads a policy file, and says where it is wrong.

use super::format::{FORMAT, PolicyFile};
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::limits;
use crate::engine::policy::{Flaw, Policy};
use crate::engine::text::{Span, closest};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::path::Path;
use toml_edit::Document;

/// Ends the name of a private table, which only export reads.
pub const PRIVATE_ENDING: &str = ".private.toml";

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

impl Loaded {
    /// Points at each flaw in the file.
    pub fn failure(&self, flaws: &[Flaw]) -> Failure {
        let source = Source {
            name: &self.name,
            text: &self.text.replace("\r\n", "\n"),
        };
        source.failure(flaws)
    }
}

/// In any letter case, and also an editor's copy such as `NAME.private.toml~`.
pub fn is_private_table(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.to_ascii_lowercase().contains(PRIVATE_ENDING)
}

pub fn load(path: &Path) -> Result<Loaded, Failure> {
    if is_private_table(path) {
        let message =
            "this is a private table, which only `policy export` reads; name the policy itself";
        return Err(Diagnostic::error("policy", path.display(), message).into());
    }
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
    source.check_format(&written["format"])?;
    let file: PolicyFile = source.read()?;
    let id = path.file_stem().unwrap_or_default().to_string_lossy();
    let policy = file.public(&id, &written);
    source.check_flaws(&policy)?;
    Ok(Loaded {
        name,
        text: as_saved.into(),
        file,
        policy,
    })
}

pub(super) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Source<'_> {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        toml_edit::de::from_str(self.text).map_err(|error| {
            let range = error.span().unwrap_or_default();
            let mut message = with_suggestion(error.message());
            let onward = self.text.get(range.start..).unwrap_or_default();
            let rest_of_line = onward.lines().next().unwrap_or_default();
            if rest_of_line.contains(NO_BREAK_SPACE) {
                message += " (this line holds a no-break space)";
            }
            let span = Span::new(range.start, range.end);
            self.error(&message, span).into()
        })
    }

    fn check_format(&self, format: &Value) -> Result<(), Failure> {
        if *format == FORMAT {
            return Ok(());
        }
        let why = if format.is_u64() {
            "this release reads `format = 1`; a newer format needs a newer clusterdocs"
        } else {
            "a policy must start with `format = 1`, a number without quotes"
        };
        Err(self.error(why, locate(self.text, "format")).into())
    }

    fn check_flaws(&self, policy: &Policy) -> Result<(), Failure> {
        let flaws = policy.flaws();
        if flaws.is_empty() {
            return Ok(());
        }
        Err(self.failure(&flaws))
    }

    pub fn failure(&self, flaws: &[Flaw]) -> Failure {
        let messages = flaws
            .iter()
            .take(MOST_FLAWS)
            .map(|flaw| self.error(&flaw.message, locate(self.text, &flaw.key)));
        Failure(messages.collect())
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
