//! The `exclude` plugin, which matches whole paths.

use super::lines::entries;
use crate::diagnostic::Failure;
use crate::site::config::Config;
use crate::site::yaml;
use regex::Regex;
use std::fmt::Display;

pub fn patterns(config: &Config) -> Result<Vec<Regex>, Failure> {
    let Some(options) = &config.plugins.exclude else {
        return Ok(Vec::new());
    };
    if yaml::keys(options).next().is_none() {
        let why = "`glob` or `regex` must be indented below it";
        return Err(unreadable(config, why));
    }
    let mut expressions = Vec::new();
    for (key, value) in yaml::entries(options) {
        for entry in entries(config, key, value)? {
            expressions.push(match key {
                "glob" => from_glob(entry),
                "regex" => format!("^(?:{entry})"),
                _ => {
                    let why = format!("`{key}` is neither `glob` nor `regex`");
                    return Err(unreadable(config, why));
                }
            });
        }
    }
    expressions
        .iter()
        .map(|expression| Regex::new(expression).map_err(|why| unreadable(config, why)))
        .collect()
}

fn unreadable(config: &Config, why: impl Display) -> Failure {
    let message = format!("the `exclude` plugin's options cannot be read: {why}");
    config.failure("exclude", message)
}

/// A `*` crosses folders, and a folder stands for all that is in it.
fn from_glob(glob: &str) -> String {
    let mut expression = String::new();
    for c in glob.trim_end_matches('/').chars() {
        match c {
            '*' => expression += ".*",
            '?' => expression += ".",
            '[' | ']' | '-' | '!' => expression.push(c),
            _ => expression += &regex::escape(&c.to_string()),
        }
    }
    format!("^{}(?:/|$)", expression.replace("[!", "[^"))
}
