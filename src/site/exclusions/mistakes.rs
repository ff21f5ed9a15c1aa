//! Ways to write a config that seem to keep files off the site, and do not.

use super::lines::{EXCLUDE_DOCS, KEYS};
use crate::diagnostic::Failure;
use crate::engine::text::closest;
use crate::site::config::Config;
use crate::site::yaml;
use serde_json::Value;

/// Parts of the names of plugins that keep pages from readers, in ways that we do not follow.
const HIDING_PLUGINS: &[&str] = &[
    "exclude-",
    "-exclude",
    "file-filter",
    "encryptcontent",
    "draft",
];
/// This one keeps pages only out of the search.
const HARMLESS_PLUGIN: &str = "exclude-search";

pub fn check_setting_names(config: &Config) -> Result<(), Failure> {
    for key in yaml::keys(&config.written) {
        let meant = match closest(key, KEYS) {
            Some(near) => near,
            None if key.to_lowercase().starts_with("exclude") => EXCLUDE_DOCS,
            None => continue,
        };
        if meant != key {
            let message = format!(
                "`{key}` is not a setting, so its files would be published; did you mean `{meant}`?"
            );
            return Err(config.failure(key, message));
        }
    }
    Ok(())
}

pub fn check_plugins(config: &Config) -> Result<(), Failure> {
    for name in &config.plugins.names {
        if name != HARMLESS_PLUGIN && HIDING_PLUGINS.iter().any(|part| name.contains(part)) {
            let message = format!(
                "the plugin `{name}` is not supported, so what it hides would be published; \
                 list those files under `exclude_docs`, and take the plugin out"
            );
            return Err(config.failure(name, message));
        }
    }
    Ok(())
}

/// Finds the ways to write the key after which YAML gives us less than was written.
pub fn check_key(config: &Config, key: &str) -> Result<(), Failure> {
    let written_values: Vec<&str> = config
        .lines()
        .filter_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))
        .collect();
    let tag = written_values
        .first()
        .and_then(|value| value.split_whitespace().next())
        .filter(|word| word.starts_with('!'));
    let fault = if written_values.len() > 1 {
        "is given twice, and only the last would count; join them"
    } else if yaml::entries(&config.written).any(|(_, setting)| holds_key(setting, key)) {
        "stands inside another setting, where it does nothing; \
         start it at the beginning of its line"
    } else if tag == Some("!ENV") && config.written[key].is_null() {
        "comes from a variable that is not set; \
         set it, or give a default such as `!ENV [NAME, \"\"]`"
    } else if tag.is_some_and(|tag| tag != "!ENV") {
        "starts with a `!` that YAML takes for a tag; write the patterns below `|`"
    } else {
        return Ok(());
    };
    Err(config.failure(key, format!("`{key}` {fault}")))
}

fn holds_key(value: &Value, key: &str) -> bool {
    match value {
        Value::Object(map) => {
            map.contains_key(key) || map.values().any(|inner| holds_key(inner, key))
        }
        Value::Array(items) => items.iter().any(|item| holds_key(item, key)),
        _ => false,
    }
}
