//! The lines of an exclusion, and the patterns that each can stand for.

use crate::diagnostic::Failure;
use crate::site::config::Config;
use crate::site::yaml;
use serde_json::Value;

pub const EXCLUDE_DOCS: &str = "exclude_docs";
/// The settings that hold such lines.
pub const KEYS: [&str; 2] = [EXCLUDE_DOCS, "draft_docs"];

/// The entries of a string or a list of strings.
pub fn entries<'v>(config: &Config, key: &str, value: &'v Value) -> Result<Vec<&'v str>, Failure> {
    let mut entries = Vec::new();
    for item in yaml::one_or_many(value) {
        match item {
            Value::Null => {}
            Value::String(text) => entries.push(text.as_str()),
            other => {
                let message = format!(
                    "`{key}` takes patterns, one a line, but has `{other}`; put it in quotes"
                );
                return Err(config.failure(key, message));
            }
        }
    }
    Ok(entries)
}

/// The line, and the same without the comment at its end. Git would take that comment for a part
/// of the name.
pub fn readings(line: &str) -> Vec<&str> {
    match before_comment(line) {
        Some(pattern) => vec![line, pattern],
        None => vec![line],
    }
}

fn before_comment(line: &str) -> Option<&str> {
    line.match_indices('#')
        .map(|(at, _)| &line[..at])
        .find(|before| before.ends_with(char::is_whitespace))
        .map(str::trim_end)
}

/// Other things that a line can be taken for: several patterns, or one in another tool's syntax.
pub fn guesses(line: &str, docs_dir: &str) -> Vec<String> {
    let line = before_comment(line).unwrap_or(line).replace('\\', "/");
    if line.starts_with(['#', '!']) {
        return Vec::new();
    }
    let pieces = line.split([',', ';', ' ', '\t', '#']);
    let mut guesses = Vec::new();
    for piece in pieces.chain([line.as_str()]) {
        let pattern = tidied(piece, docs_dir);
        if pattern.is_empty() || pattern.starts_with('!') {
            continue;
        }
        // It may be a page's address, which has no ending.
        if !pattern.contains('*') {
            guesses.push(format!("{}.md", pattern.trim_end_matches('/')));
        }
        guesses.push(pattern.to_owned());
    }
    guesses
}

/// Without the marks of a YAML list, and without the way to the folder of pages.
fn tidied<'p>(piece: &'p str, docs_dir: &str) -> &'p str {
    let piece = piece
        .trim_start_matches("- ")
        .trim_matches(['"', '\'', '[', ']', ' ']);
    let piece = piece.strip_prefix("./").unwrap_or(piece);
    match piece.strip_prefix(docs_dir.trim_end_matches('/')) {
        Some(inside) if inside.starts_with('/') => inside,
        _ => piece,
    }
}
