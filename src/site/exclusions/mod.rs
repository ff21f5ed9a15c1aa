//! Which files below `docs_dir` stay off the site. An exclusion that cannot be read stops the
//! build.

mod lines;
mod mistakes;
mod plugin;

use super::config::Config;
use crate::diagnostic::Failure;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder, Glob};
use lines::{EXCLUDE_DOCS, KEYS};
use regex::Regex;
use std::collections::BTreeSet;

/// What MkDocs leaves out unasked.
const ALWAYS: &[&str] = &[".*", "/templates/"];

pub struct Exclusions<'a> {
    config: &'a Config,
    /// One for each key, so that a `!` under one does not undo the other.
    lists: Vec<Gitignore>,
    of_plugin: Vec<Regex>,
    /// What the lines may have been meant to say, each with the line as written.
    guesses: Gitignore,
}

impl<'a> Exclusions<'a> {
    pub fn new(config: &'a Config) -> Result<Self, Failure> {
        mistakes::check_setting_names(config)?;
        mistakes::check_plugins(config)?;
        let mut lists = Vec::new();
        let mut all_lines = Vec::new();
        for key in KEYS {
            mistakes::check_key(config, key)?;
            let lines: Vec<&str> = lines::entries(config, key, &config.written[key])?
                .into_iter()
                .flat_map(str::lines)
                .map(str::trim)
                .collect();
            lists.push(as_written(key, &lines).map_err(|why| unreadable(config, key, why))?);
            all_lines.extend(lines);
        }
        let guesses = as_guessed(&all_lines, config.docs_dir_as_written())
            .map_err(|why| unreadable(config, EXCLUDE_DOCS, why))?;
        Ok(Self {
            config,
            lists,
            of_plugin: plugin::patterns(config)?,
            guesses,
        })
    }

    pub fn excludes(&self, name: &str) -> bool {
        let by_list = |list| matched(list, name).is_ignore();
        let by_plugin = |pattern: &Regex| pattern.is_match(name);
        self.lists.iter().any(by_list) || self.of_plugin.iter().any(by_plugin)
    }

    /// Fails for a line that matches no file as it is written, and seems meant for one that would
    /// be published.
    pub fn check_intent(&self, names: &[&str]) -> Result<(), Failure> {
        let mut tried = BTreeSet::new();
        for name in names.iter().filter(|name| self.is_unmentioned(name)) {
            let Some(line) = self.line_that_may_mean(name) else {
                continue;
            };
            if tried.insert(line.clone()) && !matches_any(&line, names) {
                let message = format!(
                    "the exclusion `{line}` matches no file, so `{name}` would be published; \
                     write one pattern a line, with the file's own letter case and ending, \
                     from inside the folder of pages"
                );
                return Err(self.config.failure(&line, message));
            }
        }
        Ok(())
    }

    /// Whether no pattern excludes the file, and no `!` asks for it.
    fn is_unmentioned(&self, name: &str) -> bool {
        !self.excludes(name) && self.lists.iter().all(|list| matched(list, name).is_none())
    }

    fn line_that_may_mean(&self, name: &str) -> Option<String> {
        let line = matched(&self.guesses, name).inner()?.from()?;
        Some(line.to_string_lossy().into_owned())
    }
}

fn unreadable(config: &Config, key: &str, why: ignore::Error) -> Failure {
    config.failure(key, format!("`{key}` cannot be read: {why}"))
}

fn matched<'l>(list: &'l Gitignore, name: &str) -> Match<&'l Glob> {
    let is_folder = false;
    list.matched_path_or_any_parents(name, is_folder)
}

fn as_written(key: &str, lines: &[&str]) -> Result<Gitignore, ignore::Error> {
    let mut list = GitignoreBuilder::new("");
    list.allow_unclosed_class(false);
    if key == EXCLUDE_DOCS {
        for pattern in ALWAYS {
            list.add_line(None, pattern)?;
        }
    }
    for pattern in lines.iter().flat_map(|line| lines::readings(line)) {
        list.add_line(None, pattern)?;
    }
    list.build()
}

fn as_guessed(lines: &[&str], docs_dir: &str) -> Result<Gitignore, ignore::Error> {
    let mut list = GitignoreBuilder::new("");
    list.case_insensitive(true)?;
    for line in lines {
        for guess in lines::guesses(line, docs_dir) {
            // The line takes the place of the file that a pattern came from.
            // A guess that is no pattern is just a bad guess.
            _ = list.add_line(Some(line.into()), &guess);
        }
    }
    list.build()
}

/// Whether this line alone, as it is written, excludes any of the files.
fn matches_any(line: &str, names: &[&str]) -> bool {
    let mut alone = GitignoreBuilder::new("");
    for pattern in lines::readings(line) {
        if alone.add_line(None, pattern).is_err() {
            return false;
        }
    }
    let Ok(alone) = alone.build() else {
        return false;
    };
    names.iter().any(|name| matched(&alone, name).is_ignore())
}
