//! Paths with symbols for what is not known.
//!
//! `${NAME}` is the same on every run, `${~1}` is new on every run, `${@name}` is a loop's current item, and `${<1}`
//! is the content of the file that event 1 read.

use crate::engine::text::{code, glob_matches, is_in, is_letter};

/// The folder in which the job starts.
pub const START: &str = "${PWD}";
pub const FRESH: &str = "${~";

pub fn resolve(folder: &str, path: &str) -> String {
    let path = path
        .strip_prefix('~')
        .map_or_else(|| path.to_owned(), |rest| format!("${{HOME}}{rest}"));
    let first = path.split('/').next().unwrap_or_default();
    let variable = first
        .strip_prefix("${")
        .and_then(|rest| rest.strip_suffix('}'))
        .is_some_and(|name| {
            name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && !name.ends_with("ID")
        });
    let mut parts: Vec<&str> = if path.starts_with('/') {
        vec![""]
    } else if variable {
        vec![]
    } else {
        folder.split('/').collect()
    };
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.len() > 1 && parts.last() != Some(&"..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

pub fn name(path: &str) -> &str {
    path.trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or(path)
}

pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| {
        path.rsplit_once('/').map(|(parent, _)| parent)
    })
}

pub fn within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Rewrites each symbol.
fn map_symbols(path: &str, replace: impl Fn(&str) -> String) -> String {
    let mut pieces = path.split("${");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| match piece.split_once('}') {
        Some((symbol, rest)) => done + &replace(symbol) + rest,
        None => done + piece,
    })
}

/// Stands for a loop's item in a pattern. It matches anything but a name built from another item.
const ITEM: char = '\u{1}';

/// The path with a wildcard for each loop item.
pub fn pattern(path: &str) -> String {
    map_symbols(path, |symbol| {
        if symbol.starts_with('@') {
            ITEM.into()
        } else {
            format!("${{{symbol}}}")
        }
    })
}

/// The part of a pattern before its first wildcard.
pub fn fixed_start(pattern: &str) -> &str {
    pattern.split(['*', ITEM]).next().unwrap_or_default()
}

pub fn is_wild(pattern: &str) -> bool {
    pattern
        .bytes()
        .any(|byte| byte == b'*' || byte == ITEM as u8)
}

fn names_may_equal(one: &str, other: &str) -> bool {
    let fits = |pattern: &str, name: &str| {
        is_wild(pattern) && glob_matches(&pattern.replace(ITEM, "*"), name)
    };
    let both_items = one.contains(ITEM) && other.contains(ITEM);
    one == other || (!both_items && (fits(one, other) || fits(other, one)))
}

/// Whether two patterns can name the same file.
pub fn may_equal(one: &str, other: &str) -> bool {
    one.split('/').count() == other.split('/').count() && may_hold(one, other)
}

/// Whether `folder` can be `path` or hold it.
pub fn may_hold(folder: &str, path: &str) -> bool {
    if !is_wild(folder) && !is_wild(path) {
        return within(path, folder);
    }
    let mut names = path.split('/');
    folder.split('/').all(|wanted| {
        names
            .next()
            .is_some_and(|name| names_may_equal(wanted, name))
    })
}

/// The outermost part of the path that has a new name on every run.
pub fn fresh_root(path: &str) -> Option<&str> {
    let at = path.find(FRESH)?;
    let length = path
        .get(at..)?
        .find('/')
        .map_or(path.len(), |rest| at + rest);
    path.get(..length)
}

/// For messages: close to what the script says.
pub fn shown(path: &str) -> String {
    let path = path
        .strip_prefix(START)
        .and_then(|rest| rest.strip_prefix('/'))
        .unwrap_or(path);
    code(&map_symbols(path, |symbol| match symbol.chars().next() {
        Some('~' | '<' | '(') => "…".into(),
        Some('@') => "*".into(),
        _ => format!("${symbol}"),
    }))
}

fn has_word(text: &str, words: &[&str]) -> bool {
    text.to_ascii_lowercase()
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| is_in(word, words))
}

pub fn is_log(path: &str) -> bool {
    let in_log_folder = path
        .rsplit('/')
        .nth(1)
        .is_some_and(|folder| is_in(folder, &["log", "logs"]));
    let named = name(path).to_ascii_lowercase();
    let ending = named.rsplit('.').next().unwrap_or_default();
    (path.starts_with("/dev/") && !path.starts_with("/dev/shm"))
        || in_log_folder
        || is_in(ending, &["log", "out", "err", "stdout", "stderr"])
        || (has_word(&named, &["log", "logfile"]) && (ending == "txt" || !named.contains('.')))
}

pub fn is_temporary(path: &str) -> bool {
    path.split('/').skip(1).any(|part| {
        has_word(
            part,
            &[
                "tmp",
                "temp",
                "part",
                "partial",
                "incomplete",
                "staging",
                "stage",
                "work",
                "workdir",
            ],
        )
    })
}

pub fn is_marker(path: &str) -> bool {
    has_word(
        name(path),
        &[
            "done",
            "ok",
            "flag",
            "complete",
            "completed",
            "finished",
            "success",
            "stamp",
            "marker",
            "status",
            "stop",
            "ready",
        ],
    )
}

pub fn is_lock(path: &str) -> bool {
    has_word(
        name(path),
        &[
            "lock",
            "lck",
            "lockdir",
            "pid",
            "running",
            "claim",
            "claimed",
            "busy",
            "inprogress",
        ],
    )
}

pub fn is_checkpoint(path: &str) -> bool {
    path.rsplit('/').take(2).any(|part| {
        has_word(
            part,
            &[
                "ckpt",
                "ckpts",
                "checkpoint",
                "checkpoints",
                "cpt",
                "chk",
                "restart",
                "rst",
                "snapshot",
            ],
        )
    })
}

/// Whether a program's argument names a file.
pub fn looks_like_path(word: &str) -> bool {
    let has_extension = word.rsplit_once('.').is_some_and(|(_, ending)| {
        (1..=8).contains(&ending.len()) && ending.starts_with(is_letter)
    });
    !word.contains("://")
        && !word.contains([' ', '\n'])
        && (word.contains('/')
            || has_extension
            || (word.starts_with("${") && word.ends_with("DIR}")))
}
