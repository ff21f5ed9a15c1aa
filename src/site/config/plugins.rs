//! The plugins whose work the build does, and their options.

use crate::site::yaml;
use serde_json::Value;
use std::collections::BTreeMap;

/// Each plugin with the options that are followed, or that change nothing for a reader.
pub(super) const SUPPORTED: &[(&str, &[&str])] = &[
    ("autorefs", &[]),
    ("awesome-nav", &["filename", "logs"]),
    ("awesome-pages", &["filename", "strict"]),
    ("exclude", &["glob", "regex"]),
    (
        "git-revision-date-localized",
        &["enable_creation_date", "fallback_to_build_date", "type"],
    ),
    ("include-markdown", &[]),
    (
        "macros",
        &["include_dir", "include_yaml", "module_name", "verbose"],
    ),
    ("redirects", &["map_file", "redirect_maps"]),
    ("search", &[]),
    ("section-index", &[]),
    ("tags", &["tags", "tags_file"]),
];

#[derive(Default)]
pub struct Plugins {
    pub autorefs: bool,
    pub include_markdown: bool,
    pub section_index: bool,
    pub folder_nav: Option<FolderNav>,
    pub git_dates: Option<GitDates>,
    pub macros: Option<Macros>,
    pub redirects: Redirects,
    pub tags: Option<Tags>,
    /// As written, since an exclusion that cannot be read must stop the build.
    pub exclude: Option<Value>,
    /// Of all that the site lists, supported or not.
    pub names: Vec<String>,
}

/// The navigation comes from a file in each folder.
pub struct FolderNav {
    pub plugin: NavPlugin,
    pub file_name: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NavPlugin {
    AwesomeNav,
    AwesomePages,
}

#[derive(Clone, Copy)]
pub struct GitDates {
    pub shows_creation: bool,
    pub style: DateStyle,
}

#[derive(Clone, Copy)]
pub enum DateStyle {
    Words,
    Iso,
}

pub struct Macros {
    /// From the site's folder.
    pub include_folder: Option<String>,
    pub data_files: Vec<DataFile>,
    /// The Python module in which the site may define more.
    pub module: String,
}

pub struct DataFile {
    /// The variable that holds its content. Without one, each of its keys is a variable.
    pub name: Option<String>,
    pub path: String,
}

#[derive(Default)]
pub struct Redirects {
    /// From each old path to the new.
    pub listed: Value,
    /// A file with more of them, from the site's folder.
    pub file: Option<String>,
}

pub struct Tags {
    /// The page that lists them, if no marker in a page does.
    pub file: Option<String>,
}

impl Plugins {
    pub(super) fn read(named: &BTreeMap<String, Value>) -> Self {
        let enabled = |name: &str| named.get(name).filter(|it| it["enabled"] != false);
        let folder_nav = |name, plugin, usual_file: &str| {
            let file_name = yaml::text(&enabled(name)?["filename"]);
            Some(FolderNav {
                plugin,
                file_name: file_name.unwrap_or(usual_file.into()),
            })
        };
        Self {
            autorefs: enabled("autorefs").is_some(),
            include_markdown: enabled("include-markdown").is_some(),
            section_index: enabled("section-index").is_some(),
            folder_nav: folder_nav("awesome-nav", NavPlugin::AwesomeNav, ".nav.yml")
                .or_else(|| folder_nav("awesome-pages", NavPlugin::AwesomePages, ".pages")),
            git_dates: enabled("git-revision-date-localized").map(GitDates::read),
            // A template can hide text, so it is run even where the plugin is switched off.
            macros: named.get("macros").map(Macros::read),
            redirects: enabled("redirects")
                .map(Redirects::read)
                .unwrap_or_default(),
            tags: enabled("tags").map(|options| Tags {
                file: yaml::text(&options["tags_file"]),
            }),
            exclude: named.get("exclude").cloned(),
            names: named.keys().cloned().collect(),
        }
    }
}

impl GitDates {
    fn read(options: &Value) -> Self {
        Self {
            shows_creation: options["enable_creation_date"] == true,
            style: match options["type"].as_str() {
                Some("iso_date" | "iso_datetime") => DateStyle::Iso,
                _ => DateStyle::Words,
            },
        }
    }
}

impl Macros {
    fn read(options: &Value) -> Self {
        let data_file = |entry: &Value| match yaml::entries(entry).next() {
            Some((name, path)) => DataFile {
                name: Some(name.into()),
                path: yaml::text_of(path),
            },
            None => DataFile {
                name: None,
                path: yaml::text_of(entry),
            },
        };
        let data_files = yaml::items(&options["include_yaml"]);
        Self {
            include_folder: yaml::text(&options["include_dir"]),
            data_files: data_files.iter().map(data_file).collect(),
            module: yaml::text(&options["module_name"]).unwrap_or("main".into()),
        }
    }
}

impl Redirects {
    fn read(options: &Value) -> Self {
        Self {
            listed: options["redirect_maps"].clone(),
            file: yaml::text(&options["map_file"]),
        }
    }
}
