//! `mkdocs.yml`.

mod unsupported;

use super::urls::UrlStyle;
use super::yaml;
use crate::admin::file::is_private_table;
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::finding::Severity;
use crate::engine::limits;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fmt, io};

const FILE_NAMES: [&str; 2] = ["mkdocs.yml", "mkdocs.yaml"];
/// A plugin or extension is the same with these in front of its name.
const NAME_PREFIXES: &[&str] = &["markdown.extensions.", "pymdownx.", "material/"];
/// The extensions that `extra` turns on.
const PARTS_OF_EXTRA: &[&str] = &["abbr", "attr_list", "def_list", "footnotes", "md_in_html"];
/// How far down the file a message looks for its line.
const MOST_LINES_SEARCHED: usize = 20_000;

#[derive(Default)]
pub struct Config {
    pub folder: PathBuf,
    pub docs_dir: PathBuf,
    pub site_dir: PathBuf,
    pub value: Value,
    /// For `macros`. Null without that plugin.
    pub variables: Value,
    pub notes: Vec<Diagnostic>,
    pub file: PathBuf,
    text: String,
    extensions: BTreeMap<String, Value>,
    plugins: BTreeMap<String, Value>,
}

/// Why a path that the site names is not read.
#[derive(Debug)]
pub enum PathError {
    Unresolved(io::Error),
    Outside,
    PrivateTable,
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unresolved(why) => why.fmt(f),
            Self::Outside => f.write_str("it is outside the site's folder"),
            Self::PrivateTable => f.write_str("it is a policy's private table"),
        }
    }
}

pub fn config_file(folder: &Path) -> Option<PathBuf> {
    FILE_NAMES
        .into_iter()
        .map(|name| folder.join(name))
        .find(|path| path.exists())
}

impl Config {
    pub fn load(folder: &Path) -> Result<Self, Failure> {
        let file = config_file(folder).unwrap_or_else(|| folder.join(FILE_NAMES[0]));
        let mut config = Self {
            folder: folder.into(),
            text: read_text(&file, limits::CONFIG_BYTES)?,
            file,
            ..Self::default()
        };
        config.value = config.read_yaml(&config.file, 0)?;
        config.check_required()?;
        config.extensions = options_by_name(&config.value["markdown_extensions"]);
        config.plugins = options_by_name(&config.value["plugins"]);
        for ignored in unsupported::find(folder, &config.value, &config.plugins, &config.extensions)
        {
            config.note(&ignored.word, ignored.message);
        }
        config.set_docs_dir()?;
        config.set_site_dir();
        config.variables = config.read_variables()?;
        Ok(config)
    }

    /// Reads a file with those that it inherits from. `depth` counts the files that led here.
    fn read_yaml(&self, path: &Path, depth: usize) -> Result<Value, Failure> {
        let fail = |why: String| Diagnostic::error("config", path.display(), why);
        self.confined(path)
            .map_err(|why| fail(format!("cannot read this file: {why}")))?;
        let text = read_text(path, limits::CONFIG_BYTES)?;
        let value = yaml::parse(&text).map_err(|why| fail(why.to_string()).on_line(why.line))?;
        let Some(parent) = value["INHERIT"].as_str() else {
            return Ok(value);
        };
        if depth >= limits::INCLUDE_DEPTH {
            let limit = limits::INCLUDE_DEPTH;
            let message = format!("`INHERIT` goes deeper than the limit of {limit} files");
            return Err(fail(message).into());
        }
        let mut base = self.read_yaml(&path.with_file_name("").join(parent), depth + 1)?;
        yaml::merge(&mut base, value);
        Ok(base)
    }

    fn check_required(&self) -> Result<(), Failure> {
        if yaml::text_of(&self.value["site_name"]).is_empty() {
            return Err(self.failure("site_name", "`site_name` must be given"));
        }
        if !matches!(self.value["nav"], Value::Array(_) | Value::Null) {
            return Err(self.failure("nav", "`nav` must be a list"));
        }
        Ok(())
    }

    fn set_docs_dir(&mut self) -> Result<(), Failure> {
        self.docs_dir = self.folder.join(self.docs_dir_as_written());
        if let Err(why) = self.confined(&self.docs_dir) {
            let message = format!("the folder of pages, {}: {why}", self.docs_dir.display());
            return Err(self.failure("docs_dir", message));
        }
        Ok(())
    }

    fn set_site_dir(&mut self) {
        let usual = Path::new("site");
        let written = self.text("site_dir").map_or(usual, Path::new);
        let stays_inside = written
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if stays_inside {
            self.site_dir = self.folder.join(written);
        } else {
            self.site_dir = self.folder.join(usual);
            let message = "a `site_dir` outside the site's folder is not used; name it with --out";
            self.note("site_dir", message);
        }
    }

    fn read_variables(&self) -> Result<Value, Failure> {
        let Some(macros) = self.plugin("macros") else {
            return Ok(Value::Null);
        };
        let sets_a_mark = |key: &&str| key.starts_with("j2_") && key.ends_with("_string");
        if let Some(option) = yaml::keys(macros).find(sets_a_mark) {
            let message = format!(
                "`{option}` is not supported, so the pages' templates would be published as text; \
                 use Jinja's usual marks"
            );
            return Err(self.failure(option, message));
        }
        let mut variables = json!({ "config": self.value, "extra": self.value["extra"] });
        yaml::merge_map(&mut variables, &self.value["extra"]);
        let read = |path| self.read_yaml(&self.folder.join(yaml::text_of(path)), 0);
        for entry in yaml::items(&macros["include_yaml"]) {
            // `name: file.yml` puts the file's variables under that name.
            let included = match yaml::entries(entry).next() {
                Some((name, path)) => json!({ name: read(path)? }),
                None => read(entry)?,
            };
            yaml::merge_map(&mut variables, &included);
        }
        Ok(variables)
    }

    fn note(&mut self, word: &str, message: impl ToString) {
        let note = self.complaint(Severity::Note, word, message);
        self.notes.push(note);
    }

    /// A message at the first line that has `word`.
    pub fn complaint(&self, severity: Severity, word: &str, message: impl ToString) -> Diagnostic {
        let diagnostic = Diagnostic::new(severity, "config", self.file.display(), message);
        let has_word = |line: &str| {
            let before_comment = line.split('#').next().unwrap_or_default();
            before_comment.contains(word)
        };
        match self.lines().take(MOST_LINES_SEARCHED).position(has_word) {
            Some(index) => diagnostic.on_line(index + 1),
            None => diagnostic,
        }
    }

    /// A complaint that stops the build.
    pub fn failure(&self, word: &str, message: impl ToString) -> Failure {
        self.complaint(Severity::Error, word, message).into()
    }

    /// The real path, unless `..` or a link leads out of the site's folder, or it is never published.
    pub fn confined(&self, path: &Path) -> Result<PathBuf, PathError> {
        let real = path.canonicalize().map_err(PathError::Unresolved)?;
        if is_private_table(path) || is_private_table(&real) {
            return Err(PathError::PrivateTable);
        }
        match self.folder.canonicalize() {
            Ok(folder) if real.starts_with(&folder) => Ok(real),
            _ => Err(PathError::Outside),
        }
    }

    /// A setting that is text, and not empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.value[key].as_str().filter(|text| !text.is_empty())
    }

    pub fn docs_dir_as_written(&self) -> &str {
        self.text("docs_dir").unwrap_or("docs")
    }

    pub fn default_cluster(&self) -> Option<&str> {
        self.value["extra"]["clusterdocs"]["default_cluster"].as_str()
    }

    pub fn url_style(&self) -> UrlStyle {
        match self.value["use_directory_urls"] {
            Value::Bool(false) => UrlStyle::Files,
            _ => UrlStyle::Directories,
        }
    }

    /// The path of `site_url`, with a slash at both ends.
    pub fn base_path(&self) -> String {
        let url = self.text("site_url").unwrap_or_default();
        // In `https://host/path`, three slashes come before the path.
        let path = url.splitn(4, '/').nth(3).unwrap_or_default();
        match path.trim_matches('/') {
            "" => "/".into(),
            path => format!("/{path}/"),
        }
    }

    /// An extension's options, if it is on.
    pub fn extension(&self, name: &str) -> Option<&Value> {
        match self.extensions.get(name) {
            None if PARTS_OF_EXTRA.contains(&name) => self.extensions.get("extra"),
            options => options,
        }
    }

    pub fn has(&self, extension: &str) -> bool {
        self.extension(extension).is_some()
    }

    /// A plugin's options, if it is on.
    pub fn plugin(&self, name: &str) -> Option<&Value> {
        self.plugins.get(name)
    }

    pub fn plugin_names(&self) -> impl Iterator<Item = &str> {
        self.plugins.keys().map(String::as_str)
    }

    /// The file as it is written.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines()
    }
}

/// Plugins or extensions, from a list or a map. One without options gets an empty map.
fn options_by_name(value: &Value) -> BTreeMap<String, Value> {
    let mut all = BTreeMap::new();
    let mut add = |written: &str, options: &Value| {
        if written.is_empty() {
            return;
        }
        let mut name = written;
        for prefix in NAME_PREFIXES {
            name = name.trim_start_matches(prefix);
        }
        let options = match options {
            Value::Null => json!({}),
            given => given.clone(),
        };
        yaml::merge(all.entry(name.to_owned()).or_default(), options);
    };
    for item in yaml::one_or_many(value) {
        if let Value::Object(map) = item {
            for (name, options) in map {
                add(name, options);
            }
        } else {
            add(&yaml::text_of(item), &Value::Null);
        }
    }
    all
}
