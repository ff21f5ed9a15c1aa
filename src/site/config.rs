//! `mkdocs.yml`.

use super::yaml::{self, text_of};
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::engine::text::among;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

const KEYS: &str = "INHERIT site_name site_url site_description site_author site_dir docs_dir copyright repo_url repo_name edit_uri \
    nav theme markdown_extensions plugins extra extra_css extra_javascript use_directory_urls exclude_docs draft_docs not_in_nav";
const THEME_KEYS: &str = "name language logo favicon palette primary accent features";
const PLUGINS: &str = "search redirects autorefs macros section-index exclude";
const EXTENSIONS: &str = "abbr admonition attr_list codehilite def_list extra fenced_code footnotes md_in_html meta nl2br sane_lists \
    mdx_truly_sane_lists smarty tables toc arithmatex betterem blocks.admonition blocks.caption blocks.details blocks.tab caret details \
    emoji highlight inlinehilite keys magiclink mark snippets superfences tabbed tasklist tilde";

pub struct Config {
    pub folder: PathBuf,
    pub docs_dir: PathBuf,
    pub site_dir: PathBuf,
    pub value: Value,
    /// For `macros`.
    pub variables: Value,
    pub notes: Vec<Diagnostic>,
    pub file: PathBuf,
    text: String,
    extensions: BTreeMap<String, Value>,
    plugins: BTreeMap<String, Value>,
}

pub fn config_file(folder: &Path) -> Option<PathBuf> {
    ["mkdocs.yml", "mkdocs.yaml"]
        .into_iter()
        .map(|name| folder.join(name))
        .find(|path| path.exists())
}

/// Names with their options, from a list or a map.
fn named(value: &Value) -> BTreeMap<String, Value> {
    let entries = |item: &Value| {
        item.as_object().map_or_else(
            || vec![(text_of(item), Value::Null)],
            |map| map.clone().into_iter().collect(),
        )
    };
    let mut all = BTreeMap::new();
    for (name, options) in value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .flat_map(entries)
        .filter(|(name, _)| !name.is_empty())
    {
        let name = ["markdown.extensions.", "pymdownx.", "material/"]
            .iter()
            .fold(name.as_str(), |name, prefix| {
                name.trim_start_matches(prefix)
            });
        yaml::merge(
            all.entry(name.to_owned()).or_insert(Map::new().into()),
            if options.is_null() {
                Map::new().into()
            } else {
                options
            },
        );
    }
    all
}

impl Config {
    pub fn load(folder: &Path) -> Result<Self, Failure> {
        let file = config_file(folder).unwrap_or_else(|| folder.join("mkdocs.yml"));
        let (extensions, plugins, docs_dir, site_dir, notes) = Default::default();
        let text = read_text(&file, limits::CONFIG_BYTES)?;
        let mut config = Self {
            folder: folder.into(),
            file,
            text,
            value: Value::Null,
            variables: Value::Null,
            docs_dir,
            site_dir,
            notes,
            extensions,
            plugins,
        };
        config.value = config.read_yaml(&config.file, 0)?;
        for (key, fits, kind) in [
            (
                "site_name",
                !text_of(&config.value["site_name"]).is_empty(),
                "given",
            ),
            (
                "nav",
                config.value["nav"].is_array() || config.value["nav"].is_null(),
                "a list",
            ),
        ] {
            if !fits {
                return Err(config
                    .complaint(Severity::Error, key, format!("`{key}` must be {kind}"))
                    .into());
            }
        }
        (config.extensions, config.plugins) = (
            named(&config.value["markdown_extensions"]),
            named(&config.value["plugins"]),
        );
        config.docs_dir = folder.join(config.text("docs_dir").unwrap_or("docs"));
        config.confined(&config.docs_dir).map_err(|why| {
            config.complaint(
                Severity::Error,
                "docs_dir",
                format!("the folder of pages, {}: {why}", config.docs_dir.display()),
            )
        })?;
        let site_dir = Path::new(config.text("site_dir").unwrap_or("site")).to_owned();
        let inside = site_dir
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        config.site_dir = folder.join(if inside { &site_dir } else { Path::new("site") });
        config.notes = config.unsupported();
        config.notes.extend((!inside).then(|| {
            config.complaint(
                Severity::Note,
                "site_dir",
                "a `site_dir` outside the site's folder is not used; name it with --out".into(),
            )
        }));
        config.variables = config.read_variables()?;
        Ok(config)
    }

    /// The real path, unless `..` or a link leads out of the site's folder.
    pub fn confined(&self, path: &Path) -> Result<PathBuf, String> {
        let real = path.canonicalize().map_err(|why| why.to_string())?;
        if self
            .folder
            .canonicalize()
            .is_ok_and(|folder| real.starts_with(folder))
        {
            Ok(real)
        } else {
            Err("it is outside the site's folder".into())
        }
    }

    fn read_yaml(&self, path: &Path, depth: usize) -> Result<Value, Failure> {
        let fail = |why: String| Diagnostic::error("config", path.display(), why);
        self.confined(path)
            .map_err(|why| fail(format!("cannot read this file: {why}")))?;
        let value = yaml::parse(&read_text(path, limits::CONFIG_BYTES)?)
            .map_err(|(line, why)| fail(why).on_line(line))?;
        let Some(parent) = value["INHERIT"].as_str() else {
            return Ok(value);
        };
        if depth >= limits::INCLUDE_DEPTH {
            return Err(fail(format!(
                "`INHERIT` goes deeper than the limit of {} files",
                limits::INCLUDE_DEPTH
            ))
            .into());
        }
        let mut base = self.read_yaml(&path.with_file_name("").join(parent), depth + 1)?;
        yaml::merge(&mut base, value);
        Ok(base)
    }

    fn read_variables(&self) -> Result<Value, Failure> {
        let Some(macros) = self.plugin("macros") else {
            return Ok(Value::Null);
        };
        if let Some(option) = macros.as_object().and_then(|options| {
            options
                .keys()
                .find(|key| key.starts_with("j2_") && key.ends_with("_string"))
        }) {
            let message = format!(
                "`{option}` is not supported, so the pages' templates would be published as text; use Jinja's usual marks"
            );
            return Err(self.complaint(Severity::Error, option, message).into());
        }
        let mut variables =
            serde_json::json!({ "config": self.value, "extra": self.value["extra"] });
        yaml::merge(
            &mut variables,
            self.value["extra"]
                .as_object()
                .cloned()
                .unwrap_or_default()
                .into(),
        );
        for entry in macros["include_yaml"].as_array().into_iter().flatten() {
            let (key, path) = entry
                .as_object()
                .and_then(|map| map.iter().next())
                .map_or((None, entry), |(key, path)| (Some(key), path));
            let value = self.read_yaml(&self.folder.join(text_of(path)), 0)?;
            yaml::merge(
                &mut variables,
                key.map_or_else(
                    || value.as_object().cloned().unwrap_or_default(),
                    |key| Map::from_iter([(key.clone(), value.clone())]),
                )
                .into(),
            );
        }
        Ok(variables)
    }

    fn unsupported(&self) -> Vec<Diagnostic> {
        let keys = |value: &Value| {
            value
                .as_object()
                .map(|map| map.keys().cloned().collect::<Vec<_>>())
                .unwrap_or_default()
        };
        let lists = [
            ("the setting", keys(&self.value), KEYS),
            ("the theme setting", keys(&self.value["theme"]), THEME_KEYS),
            (
                "the plugin",
                self.plugins.keys().cloned().collect(),
                PLUGINS,
            ),
            (
                "the Markdown extension",
                self.extensions.keys().cloned().collect(),
                EXTENSIONS,
            ),
            (
                "the `macros` option",
                self.plugin("macros").map(keys).unwrap_or_default(),
                "include_yaml include_dir",
            ),
            (
                "the `extra` setting",
                keys(&self.value["extra"])
                    .into_iter()
                    .filter(|key| among(key, "analytics social consent version alternate"))
                    .collect(),
                "",
            ),
        ];
        let note = |kind: &str, name: &str| {
            self.complaint(
                Severity::Note,
                name,
                format!("{kind} `{name}` is not supported, and is ignored"),
            )
        };
        let mut notes: Vec<Diagnostic> = lists
            .iter()
            .flat_map(|(kind, names, known)| {
                names
                    .iter()
                    .filter(|name| !among(name, known))
                    .map(|name| note(kind, name))
            })
            .collect();
        let features = self.value["theme"]["features"]
            .as_array()
            .into_iter()
            .flatten()
            .map(text_of);
        let ignored: Vec<String> = features.filter(|name| !among(name, "content.code.copy content.action.edit navigation.sections navigation.indexes navigation.footer navigation.prune")).collect();
        notes.extend((!ignored.is_empty()).then(|| {
            self.complaint(
                Severity::Note,
                "features",
                format!("these theme features are ignored: {}", ignored.join(", ")),
            )
        }));
        notes.extend(
            (self.plugin("macros").is_some() && self.folder.join("main.py").exists())
                .then(|| note("the Python module", "main.py")),
        );
        notes
    }

    /// A message at the first line that has `word`.
    pub fn complaint(&self, severity: Severity, word: &str, message: String) -> Diagnostic {
        let diagnostic = Diagnostic::new(severity, "config", self.file.display(), message);
        let mut lines = self.text.lines().take(20_000);
        lines
            .position(|line| {
                line.split('#')
                    .next()
                    .is_some_and(|line| line.contains(word))
            })
            .into_iter()
            .fold(diagnostic, |diagnostic, index| {
                diagnostic.on_line(index + 1)
            })
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.value[key].as_str().filter(|text| !text.is_empty())
    }

    pub fn directory_urls(&self) -> bool {
        self.value["use_directory_urls"] != false
    }

    /// The path of `site_url`, with a slash at both ends.
    pub fn base_path(&self) -> String {
        let path = self
            .text("site_url")
            .and_then(|url| url.splitn(4, '/').nth(3))
            .unwrap_or_default()
            .trim_matches('/');
        if path.is_empty() {
            "/".into()
        } else {
            format!("/{path}/")
        }
    }

    /// An extension's options, if it is on.
    pub fn extension(&self, name: &str) -> Option<&Value> {
        self.extensions.get(name).or_else(|| {
            self.extensions
                .get("extra")
                .filter(|_| among(name, "abbr attr_list def_list footnotes md_in_html"))
        })
    }

    pub fn has(&self, extension: &str) -> bool {
        self.extension(extension).is_some()
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines()
    }

    pub fn plugin_names(&self) -> impl Iterator<Item = &str> {
        self.plugins.keys().map(String::as_str)
    }

    pub fn plugin(&self, name: &str) -> Option<&Value> {
        self.plugins.get(name)
    }
}
