//! Reads a policy file of any format.

use super::format::{FORMAT, PolicyFile};
use super::migration::{self, FORMER_FORMAT, Former, Moved};
use super::reach;
use super::source::Source;
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::limits;
use crate::engine::policy::{Flaw, Policy};
use serde_json::Value;
use std::path::Path;
use toml_edit::{Document, DocumentMut};

/// Ends the name of a private table, which only export reads.
pub const PRIVATE_ENDING: &str = ".private.toml";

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
        self.source(&self.text).failure(flaws)
    }

    pub fn is_outdated(&self) -> bool {
        self.file.format == FORMER_FORMAT
    }

    /// Its text in today's format, with Unix line ends.
    pub fn migrated(&self) -> Result<String, Failure> {
        let text = self.text.replace("\r\n", "\n");
        if !self.is_outdated() {
            return Ok(text);
        }
        let source = self.source(&text);
        let former: Former = source.read()?;
        migration::rewrite(&text, &former.rules()).map_err(|error| source.unreadable(error))
    }

    /// Of a format 1 file, none: it has no rules to point at.
    pub fn dead_rules(&self) -> Vec<Diagnostic> {
        if self.is_outdated() {
            return Vec::new();
        }
        let flaws = reach::dead_rules(&self.policy);
        self.source(&self.text).errors("dead-rule", &flaws)
    }

    fn source<'a>(&'a self, text: &'a str) -> Source<'a> {
        Source {
            name: &self.name,
            text,
        }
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
    check_format(&source, &written)?;
    let (mut file, former) = read_parts(&source, &written)?;
    let moved = former.rules();
    file.rule
        .extend(moved.iter().map(|moved| moved.rule.clone()));
    let policy = file.public(&id_of(path), &written);
    let mut flaws = former.flaws();
    flaws.extend(
        policy
            .flaws()
            .into_iter()
            .map(|flaw| as_written(flaw, &moved)),
    );
    if !flaws.is_empty() {
        return Err(source.failure(&flaws));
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

fn check_format(source: &Source, written: &Value) -> Result<(), Failure> {
    let rules = written["rule"].as_array().map(Vec::len);
    Err(match written["format"].as_i64() {
        Some(FORMAT) if rules > Some(limits::RULES_OF_A_SITE) => {
            let why = format!("a policy may have at most {} rules", limits::RULES_OF_A_SITE);
            source.failure_at("rule", why)
        }
        Some(FORMER_FORMAT) if rules.is_some() => source.failure_at(
            "rule.0",
            "[[rule]] needs `format = 2`; take it out, run `clusterdocs policy migrate --write` on this file, and put it back",
        ),
        Some(FORMAT | FORMER_FORMAT) => return Ok(()),
        Some(0..) => source.failure_at(
            "format",
            "this release reads formats 1 and 2; a newer format needs a newer clusterdocs",
        ),
        _ => source.failure_at(
            "format",
            "a policy must start with `format = 2`, a number without quotes",
        ),
    })
}

/// What format 2 has, and what only format 1 had.
fn read_parts(source: &Source, written: &Value) -> Result<(PolicyFile, Former), Failure> {
    // Unlike a document that is made for editing, this keeps each value's place for messages.
    let document = Document::parse(source.text).map_err(|error| source.unreadable(error))?;
    let mut root = document.into_table();
    let former = match migration::remove_former_keys(&mut root) {
        None => Former::default(),
        Some(_) if written["format"] == FORMER_FORMAT => source.read()?,
        Some(key) => {
            let why = "only format 1 has this key; write a [[rule]] in its place";
            return Err(source.failure_at(&key, why));
        }
    };
    let file = toml_edit::de::from_document(DocumentMut::from(root));
    Ok((file.map_err(|error| source.unreadable(error))?, former))
}

/// The name by which pages and links know a policy.
pub fn id_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}
