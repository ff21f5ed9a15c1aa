//! Which files below `docs_dir` stay off the site. An exclusion that cannot be read stops the build.

use super::config::Config;
use super::yaml::text_of;
use crate::diagnostic::Failure;
use crate::engine::finding::Severity;
use crate::engine::text::closest;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::Regex;
use serde_json::Value;

const KEYS: [&str; 2] = ["exclude_docs", "draft_docs"];
/// What MkDocs leaves out unasked.
const ALWAYS: [&str; 2] = [".*", "/templates/"];
/// Parts of the names of plugins that keep pages from readers, in ways that we do not follow.
const HIDING_PLUGINS: [&str; 5] = [
    "exclude-",
    "-exclude",
    "file-filter",
    "encryptcontent",
    "draft",
];

pub struct Exclusions<'a> {
    config: &'a Config,
    /// One for each key, so that a `!` under one does not undo the other.
    lists: Vec<Gitignore>,
    of_plugin: Vec<Regex>,
    /// What the lines may have been meant to say, each with the line as written.
    guesses: Gitignore,
}

fn error(config: &Config, near: &str, message: String) -> Failure {
    config.complaint(Severity::Error, near, message).into()
}

/// The entries of a string or a list of strings.
fn entries<'v>(config: &Config, key: &str, value: &'v Value) -> Result<Vec<&'v str>, Failure> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let entry = |item: &'v Value| {
        item.as_str().ok_or_else(|| {
            let message = format!(
                "`{key}` takes patterns, one a line, but has `{}`; put it in quotes",
                text_of(item)
            );
            error(config, key, message)
        })
    };
    items
        .iter()
        .filter(|item| !item.is_null())
        .map(entry)
        .collect()
}

/// The line, and the same without the comment at its end. Git would take that comment for a part of the name.
fn readings(line: &str) -> Vec<&str> {
    let comment = line
        .match_indices('#')
        .map(|(at, _)| at)
        .find(|&at| line[..at].ends_with(char::is_whitespace));
    [line]
        .into_iter()
        .chain(comment.map(|at| line[..at].trim_end()))
        .collect()
}

/// Other things that a line can be taken for: several patterns, or one in another tool's syntax.
fn guesses(line: &str, docs_dir: &str) -> Vec<String> {
    let line = readings(line)
        .pop()
        .filter(|line| !line.starts_with(['#', '!']))
        .unwrap_or_default()
        .replace('\\', "/");
    let tidy = |piece: &str| {
        let piece = piece
            .trim_start_matches("- ")
            .trim_matches(['"', '\'', '[', ']', ' ']);
        let piece = piece.strip_prefix("./").unwrap_or(piece);
        piece
            .strip_prefix(docs_dir)
            .filter(|rest| rest.starts_with('/'))
            .unwrap_or(piece)
            .to_owned()
    };
    let pieces = line
        .split([',', ';', ' ', '\t', '#'])
        .chain([line.as_str()]);
    let pieces = pieces
        .map(tidy)
        .filter(|piece| !piece.is_empty() && !piece.starts_with('!'));
    // A page's address has no ending.
    let as_page =
        |piece: &str| (!piece.contains('*')).then(|| format!("{}.md", piece.trim_end_matches('/')));
    pieces
        .flat_map(|piece| [as_page(&piece), Some(piece)])
        .flatten()
        .collect()
}

fn holds_key(value: &Value, key: &str) -> bool {
    match value {
        Value::Object(map) => map
            .iter()
            .any(|(name, inner)| name == key || holds_key(inner, key)),
        Value::Array(items) => items.iter().any(|item| holds_key(item, key)),
        _ => false,
    }
}

/// Finds the ways to write the key after which YAML gives us less than was written.
fn check_key(config: &Config, key: &str) -> Result<(), Failure> {
    let written: Vec<&str> = config
        .lines()
        .filter_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))
        .collect();
    let tag = written
        .first()
        .and_then(|value| value.split_whitespace().next())
        .filter(|word| word.starts_with('!'));
    let fault = if written.len() > 1 {
        "is given twice, and only the last would count; join them"
    } else if config
        .value
        .as_object()
        .into_iter()
        .flatten()
        .any(|(_, setting)| holds_key(setting, key))
    {
        "stands inside another setting, where it does nothing; start it at the beginning of its line"
    } else if tag == Some("!ENV") && config.value[key].is_null() {
        "comes from a variable that is not set; set it, or give a default such as `!ENV [NAME, \"\"]`"
    } else if tag.is_some_and(|tag| tag != "!ENV") {
        "starts with a `!` that YAML takes for a tag; write the patterns below `|`"
    } else {
        return Ok(());
    };
    Err(error(config, key, format!("`{key}` {fault}")))
}

fn check_names(config: &Config) -> Result<(), Failure> {
    for key in config
        .value
        .as_object()
        .into_iter()
        .flat_map(|settings| settings.keys())
    {
        let meant =
            closest(key, KEYS).or(key.to_lowercase().starts_with("exclude").then_some(KEYS[0]));
        if let Some(meant) = meant.filter(|meant| meant != key) {
            let message = format!(
                "`{key}` is not a setting, so its files would be published; did you mean `{meant}`?"
            );
            return Err(error(config, key, message));
        }
    }
    // That one keeps pages only out of the search.
    let hides = |name: &&str| {
        *name != "exclude-search" && HIDING_PLUGINS.iter().any(|part| name.contains(part))
    };
    match config.plugin_names().find(hides) {
        Some(name) => Err(error(
            config,
            name,
            format!(
                "the plugin `{name}` is not supported, so what it hides would be published; list those files under `exclude_docs`, and take the plugin out"
            ),
        )),
        None => Ok(()),
    }
}

/// The `exclude` plugin matches whole paths, and its `*` crosses folders.
fn of_plugin(config: &Config) -> Result<Vec<Regex>, Failure> {
    let Some(options) = config.plugin("exclude") else {
        return Ok(Vec::new());
    };
    let unreadable = |why: String| {
        error(
            config,
            "exclude",
            format!("the `exclude` plugin's options cannot be read: {why}"),
        )
    };
    let options = options
        .as_object()
        .filter(|options| !options.is_empty())
        .ok_or_else(|| unreadable("`glob` or `regex` must be indented below it".into()))?;
    let from_glob = |c: char| match c {
        '*' => ".*".into(),
        '?' => ".".into(),
        '[' | ']' | '-' | '!' => c.to_string(),
        _ => regex::escape(&c.to_string()),
    };
    let mut expressions = Vec::new();
    for (key, value) in options {
        for entry in entries(config, key, value)? {
            expressions.push(match key.as_str() {
                // A folder stands for all that is in it.
                "glob" => format!(
                    "^{}(?:/|$)",
                    entry
                        .trim_end_matches('/')
                        .chars()
                        .map(from_glob)
                        .collect::<String>()
                        .replace("[!", "[^")
                ),
                "regex" => format!("^(?:{entry})"),
                _ => return Err(unreadable(format!("`{key}` is neither `glob` nor `regex`"))),
            });
        }
    }
    expressions
        .iter()
        .map(|expression| Regex::new(expression).map_err(|why| unreadable(why.to_string())))
        .collect()
}

impl<'a> Exclusions<'a> {
    pub fn new(config: &'a Config) -> Result<Self, Failure> {
        check_names(config)?;
        let (mut lists, mut guessed) = (Vec::new(), GitignoreBuilder::new(""));
        let invalid = |key: &str, why: ignore::Error| {
            error(config, key, format!("`{key}` cannot be read: {why}"))
        };
        guessed
            .case_insensitive(true)
            .map_err(|why| invalid(KEYS[0], why))?;
        for key in KEYS {
            check_key(config, key)?;
            let written = entries(config, key, &config.value[key])?;
            let lines = written
                .iter()
                .flat_map(|entry| entry.lines())
                .map(str::trim);
            let mut list = GitignoreBuilder::new("");
            list.allow_unclosed_class(false);
            for line in ALWAYS
                .into_iter()
                .filter(|_| key == KEYS[0])
                .chain(lines.clone().flat_map(readings))
            {
                list.add_line(None, line).map_err(|why| invalid(key, why))?;
            }
            lists.push(list.build().map_err(|why| invalid(key, why))?);
            for line in lines {
                for guess in guesses(
                    line,
                    config
                        .text("docs_dir")
                        .unwrap_or("docs")
                        .trim_end_matches('/'),
                ) {
                    // A guess that is no pattern is just a bad guess.
                    _ = guessed.add_line(Some(line.into()), &guess);
                }
            }
        }
        let guesses = guessed.build().map_err(|why| invalid(KEYS[0], why))?;
        Ok(Self {
            config,
            lists,
            of_plugin: of_plugin(config)?,
            guesses,
        })
    }

    pub fn excludes(&self, name: &str) -> bool {
        self.lists
            .iter()
            .any(|list| list.matched_path_or_any_parents(name, false).is_ignore())
            || self.of_plugin.iter().any(|pattern| pattern.is_match(name))
    }

    /// Fails for a line that matches no file as it is written, and seems meant for one that would be published.
    pub fn check_intent(&self, names: &[&str]) -> Result<(), Failure> {
        let matches_as_written = |line: &str| {
            let mut alone = GitignoreBuilder::new("");
            let added = readings(line)
                .into_iter()
                .all(|reading| alone.add_line(None, reading).is_ok());
            let alone = alone.build().ok().filter(|_| added);
            alone.is_some_and(|alone| {
                names
                    .iter()
                    .any(|name| alone.matched_path_or_any_parents(name, false).is_ignore())
            })
        };
        let is_published_unasked = |name: &&&str| {
            !self.excludes(name)
                && self
                    .lists
                    .iter()
                    .all(|list| list.matched_path_or_any_parents(name, false).is_none())
        };
        let mut tried = std::collections::BTreeSet::new();
        for name in names.iter().filter(is_published_unasked) {
            let matched = self.guesses.matched_path_or_any_parents(name, false);
            let Some(guess) = matched.inner() else {
                continue;
            };
            let line = guess
                .from()
                .map(|line| line.to_string_lossy())
                .unwrap_or_default();
            if tried.insert(line.clone()) && !matches_as_written(&line) {
                let message = format!(
                    "the exclusion `{line}` matches no file, so `{name}` would be published; write one pattern a line, with the file's own letter case and ending, from inside the folder of pages"
                );
                return Err(error(self.config, &line, message));
            }
        }
        Ok(())
    }
}
