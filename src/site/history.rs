//! What git knows of when the pages were written.

use super::config::{Config, GitDates};
use super::sources::Sources;
use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use jiff::civil::{Date, DateTime};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

/// Git adds to this file with each commit.
pub const COMMIT_LOG: &str = ".git/logs/HEAD";
/// No file's name starts with it.
const COMMIT_MARK: char = '\u{1}';

pub struct Commit {
    pub hash: String,
    pub short_hash: String,
    pub time: DateTime,
}

#[derive(Clone, Copy)]
pub struct Dates {
    pub changed: Date,
    pub created: Option<Date>,
}

/// By the page's index.
pub type History = BTreeMap<usize, Dates>;

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder);
    command.args([
        "-c",
        "core.quotePath=false",
        "-c",
        "log.showSignature=false",
    ]);
    command.stdin(Stdio::null()).stderr(Stdio::null());
    command
}

fn answer(folder: &Path, arguments: &[&str]) -> Option<String> {
    let output = git(folder).args(arguments).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    output.status.success().then(|| text.trim().into())
}

pub fn last_commit(folder: &Path) -> Option<Commit> {
    let line = answer(
        folder,
        &["log", "-1", "--date=format:%FT%T", "--format=%H %h %cd"],
    )?;
    let mut words = line.split(' ');
    Some(Commit {
        hash: words.next()?.into(),
        short_hash: words.next()?.into(),
        time: words.next()?.parse().ok()?,
    })
}

/// Empty unless the site asks for dates.
pub fn of_pages(config: &Config, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) -> History {
    let Some(options) = config.plugins.git_dates else {
        return History::new();
    };
    let mut note =
        |message| diagnostics.push(config.complaint(Severity::Note, "git-revision", message));
    let depth = match answer(&config.docs_dir, &["rev-parse", "--is-shallow-repository"]).as_deref()
    {
        None => {
            note("the pages show no dates: git is missing, or knows no repository here");
            return History::new();
        }
        Some("true") => {
            note("this clone lacks the older history, so some pages show no date; fetch all of it");
            Depth::Shallow
        }
        Some(_) => Depth::Whole,
    };
    read_log(&config.docs_dir, sources, options, depth).unwrap_or_default()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Whole,
    /// Its first commit seems to have added every file.
    Shallow,
}

/// One run of `git log` serves all pages. It is ended once each has its date.
fn read_log(folder: &Path, sources: &Sources, options: GitDates, depth: Depth) -> Option<History> {
    let mut log = git(folder)
        .args(["log", "--name-only", "--relative", "--no-renames"])
        .args(["--format=%x01%as %p", "--", "."])
        .stdout(Stdio::piped())
        .spawn()
        .ok()?;
    let wants_creation = options.shows_creation && depth == Depth::Whole;
    let own_pages = sources.pages.iter().filter(|page| !page.generated).count();
    let mut history = History::new();
    let mut date = None;
    for line in BufReader::new(log.stdout.take()?)
        .split(b'\n')
        .map_while(Result::ok)
    {
        let line = String::from_utf8_lossy(&line);
        if let Some(commit) = line.strip_prefix(COMMIT_MARK) {
            date = date_of(commit, depth);
        } else if let Some((page, date)) = sources.with_source(&line).zip(date) {
            let dates = history.entry(page).or_insert(Dates {
                changed: date,
                created: None,
            });
            dates.created = wants_creation.then_some(date);
        }
        if history.len() == own_pages && !wants_creation {
            break;
        }
    }
    _ = log.kill();
    _ = log.wait();
    Some(history)
}

/// From the date and the parents of a commit.
fn date_of(commit: &str, depth: Depth) -> Option<Date> {
    let (date, parents) = commit.split_once(' ')?;
    let is_cut_off = depth == Depth::Shallow && parents.is_empty();
    date.parse().ok().filter(|_| !is_cut_off)
}
