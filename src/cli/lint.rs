//! `clusterdocs lint`.

use super::policy_choice::PoliciesOfDocs;
use super::terminal::Listing;
use super::{Answer, Outcome, complain};
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::Severity;
use crate::engine::policy::Policy;
use crate::engine::text::counted;
use crate::site::lint::{self, Syntax};
use anyhow::{Result, bail};
use ignore::WalkBuilder;
use std::path::{Path, PathBuf};

/// What package managers and generators write, in case git does not ignore it.
const FOREIGN_FOLDERS: &[&str] = &["node_modules", "site-packages", "_build"];

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, and folders in which to look for .md, .markdown, .mdx and .rst
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    policies: PoliciesOfDocs,
    #[arg(long, value_enum, default_value = "text")]
    format: Listing,
    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let found = arguments.policies.load()?;
    let policies: Vec<Policy> = found.policies.into_iter().map(|it| it.policy).collect();
    if policies.is_empty() {
        complain(
            "note: there is no policy, so only the reading of each job is checked; name one with --policy",
        );
    }
    let mut files = Vec::new();
    for path in &arguments.paths {
        files.extend(pages_at(path)?);
    }
    files.sort();
    files.dedup();
    let linted = lint::files(&files, policies, found.has_default);
    for diagnostic in &linted.diagnostics {
        arguments.format.print(diagnostic);
    }
    let count = |severity| {
        let is_one = |it: &&Diagnostic| it.severity == severity;
        linted.diagnostics.iter().filter(is_one).count() as u64
    };
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    if errors > 0 {
        complain(
            "note: if an example is wrong on purpose, put `clusterdocs: check=wrong` in a comment above it",
        );
    }
    let unchecked = match linted.unchecked {
        0 => String::new(),
        count => format!("; {count} not checked"),
    };
    complain(format!(
        "Checked {} in {}: {}, {}{unchecked}",
        counted(linted.examples as u64, "example"),
        counted((files.len() - linted.unreadable.len()) as u64, "file"),
        counted(errors, "error"),
        counted(warnings, "warning")
    ));
    if !linted.unreadable.is_empty() {
        return Err(Failure(linted.unreadable).into());
    }
    Ok(match errors > 0 || (arguments.strict && warnings > 0) {
        true => Answer::No,
        false => Answer::Yes,
    })
}

/// In a folder, hidden files and those that git ignores are passed over.
fn pages_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.exists() {
        bail!("there is no file or folder `{}`", path.display());
    }
    let is_own =
        |entry: &ignore::DirEntry| !FOREIGN_FOLDERS.iter().any(|it| entry.file_name() == *it);
    let mut pages = Vec::new();
    for entry in WalkBuilder::new(path).filter_entry(is_own).build() {
        let path = entry?.into_path();
        if Syntax::of(&path).is_some() && path.is_file() {
            pages.push(path);
        }
    }
    if pages.is_empty() {
        bail!(
            "`{}` is no Markdown, MDX or reStructuredText, and holds none; for a script, use `clusterdocs check`",
            path.display()
        );
    }
    Ok(pages)
}
