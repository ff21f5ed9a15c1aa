//! What of MkDocs's configuration is followed, and the notes on all the rest.

use super::appearance::FEATURES;
use super::extensions::Extensions;
use super::plugins;
use crate::site::yaml;
use serde_json::Value;
use std::collections::BTreeMap;

const KEYS: &[&str] = &[
    "INHERIT",
    "site_name",
    "site_url",
    "site_description",
    "site_author",
    "site_dir",
    "docs_dir",
    "copyright",
    "repo_url",
    "repo_name",
    "edit_uri",
    "nav",
    "theme",
    "markdown_extensions",
    "plugins",
    "extra",
    "extra_css",
    "extra_javascript",
    "use_directory_urls",
    "exclude_docs",
    "draft_docs",
    "not_in_nav",
];
const THEME_KEYS: &[&str] = &[
    "name",
    "custom_dir",
    "language",
    "logo",
    "favicon",
    "icon",
    "palette",
    "primary",
    "features",
];
/// The theme does these unasked.
const BUILT_IN_FEATURES: &[&str] = &[
    "content.action.edit",
    "content.code.copy",
    "navigation.footer",
    "navigation.prune",
    "navigation.sections",
];
/// Keys of `extra` that mean something to Material. Any other is the site's own variable.
const IGNORED_EXTRAS: &[&str] = &["analytics", "consent", "version", "alternate"];

pub struct Ignored {
    /// What the line in the config holds.
    pub word: String,
    pub message: String,
}

pub fn find(
    settings: &Value,
    plugins: &BTreeMap<String, Value>,
    extensions: &BTreeMap<String, Value>,
) -> Vec<Ignored> {
    let theme = &settings["theme"];
    let mut found = unknown("the setting", yaml::keys(settings), KEYS);
    found.extend(unknown("the theme setting", yaml::keys(theme), THEME_KEYS));
    let icons = yaml::keys(&theme["icon"]);
    found.extend(unknown("the theme's icon", icons, &["logo"]));
    found.extend(unknown_features(theme));
    for (name, options) in plugins {
        found.extend(in_plugin(name, options));
    }
    for name in extensions.keys() {
        if !Extensions::is_supported(name) {
            found.push(ignored("the Markdown extension", name));
        }
    }
    for key in yaml::keys(&settings["extra"]) {
        if IGNORED_EXTRAS.contains(&key) {
            found.push(ignored("the `extra` setting", key));
        }
    }
    found
}

fn ignored(kind: &str, name: &str) -> Ignored {
    Ignored {
        word: name.into(),
        message: format!("{kind} `{name}` is not supported, and is ignored"),
    }
}

fn in_plugin(name: &str, options: &Value) -> Vec<Ignored> {
    match plugins::SUPPORTED.iter().find(|(known, _)| *known == name) {
        Some((_, followed)) => {
            let given = yaml::keys(options).filter(|&option| option != "enabled");
            unknown(&format!("the `{name}` option"), given, followed)
        }
        None => vec![ignored("the plugin", name)],
    }
}

fn unknown<'n>(kind: &str, names: impl Iterator<Item = &'n str>, known: &[&str]) -> Vec<Ignored> {
    names
        .filter(|name| !known.contains(name))
        .map(|name| ignored(kind, name))
        .collect()
}

/// Sites list dozens of features, so these share one note.
fn unknown_features(theme: &Value) -> Option<Ignored> {
    let mut names = yaml::texts(&theme["features"]);
    names.retain(|name| !BUILT_IN_FEATURES.contains(&name.as_str()));
    names.retain(|name| FEATURES.iter().all(|(known, _)| known != name));
    if names.is_empty() {
        return None;
    }
    Some(Ignored {
        word: "features".into(),
        message: format!("these theme features are ignored: {}", names.join(", ")),
    })
}
