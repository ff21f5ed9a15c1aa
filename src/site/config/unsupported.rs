//! What of MkDocs's configuration is followed, and the notes on all the rest.

use crate::site::yaml;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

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
    "name", "language", "logo", "favicon", "palette", "primary", "accent", "features",
];
const THEME_FEATURES: &[&str] = &[
    "content.code.copy",
    "content.action.edit",
    "navigation.sections",
    "navigation.indexes",
    "navigation.footer",
    "navigation.prune",
];
const PLUGINS: &[&str] = &[
    "search",
    "redirects",
    "autorefs",
    "macros",
    "section-index",
    "exclude",
];
const MACROS_OPTIONS: &[&str] = &["include_yaml", "include_dir"];
const EXTENSIONS: &[&str] = &[
    "abbr",
    "admonition",
    "attr_list",
    "codehilite",
    "def_list",
    "extra",
    "fenced_code",
    "footnotes",
    "md_in_html",
    "meta",
    "nl2br",
    "sane_lists",
    "mdx_truly_sane_lists",
    "smarty",
    "tables",
    "toc",
    "arithmatex",
    "betterem",
    "blocks.admonition",
    "blocks.caption",
    "blocks.details",
    "blocks.tab",
    "caret",
    "details",
    "emoji",
    "highlight",
    "inlinehilite",
    "keys",
    "magiclink",
    "mark",
    "snippets",
    "superfences",
    "tabbed",
    "tasklist",
    "tilde",
];
/// Keys of `extra` that mean something to Material. Any other is the site's own variable.
const IGNORED_EXTRAS: &[&str] = &["analytics", "social", "consent", "version", "alternate"];

pub struct Ignored {
    /// What the line in the config holds.
    pub word: String,
    pub message: String,
}

pub fn find(
    folder: &Path,
    settings: &Value,
    plugins: &BTreeMap<String, Value>,
    extensions: &BTreeMap<String, Value>,
) -> Vec<Ignored> {
    let theme = &settings["theme"];
    let mut found = unknown("the setting", yaml::keys(settings), KEYS);
    found.extend(unknown("the theme setting", yaml::keys(theme), THEME_KEYS));
    found.extend(unknown("the plugin", plugins.keys(), PLUGINS));
    found.extend(unknown(
        "the Markdown extension",
        extensions.keys(),
        EXTENSIONS,
    ));
    found.extend(unknown_features(theme));
    for key in yaml::keys(&settings["extra"]) {
        if IGNORED_EXTRAS.contains(&key) {
            found.push(ignored("the `extra` setting", key));
        }
    }
    if let Some(macros) = plugins.get("macros") {
        let options = yaml::keys(macros);
        found.extend(unknown("the `macros` option", options, MACROS_OPTIONS));
        if folder.join("main.py").exists() {
            found.push(ignored("the Python module", "main.py"));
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

fn unknown(kind: &str, names: impl Iterator<Item: AsRef<str>>, known: &[&str]) -> Vec<Ignored> {
    names
        .filter(|name| !known.contains(&name.as_ref()))
        .map(|name| ignored(kind, name.as_ref()))
        .collect()
}

/// Sites list dozens of features, so these share one note.
fn unknown_features(theme: &Value) -> Option<Ignored> {
    let names: Vec<String> = yaml::items(&theme["features"])
        .iter()
        .map(yaml::text_of)
        .filter(|name| !THEME_FEATURES.contains(&name.as_str()))
        .collect();
    if names.is_empty() {
        return None;
    }
    Some(Ignored {
        word: "features".into(),
        message: format!("these theme features are ignored: {}", names.join(", ")),
    })
}
