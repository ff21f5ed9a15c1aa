//! `mkdocs.yml`.

mod appearance;
mod extensions;
mod folder;
mod plugins;
mod tools;
mod unsupported;

pub use appearance::{About, Appearance, Feature, SocialLink};
pub use extensions::{Extension, Extensions, SlugLetters, Slugs, Snippets};
pub use folder::{Folder, identity};
pub use plugins::{DateStyle, GitDates, Macros, NavPlugin, Plugins};
pub use tools::Tools;

use super::urls::UrlStyle;
use super::yaml;
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::finding::Severity;
use crate::engine::limits;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

const FILE_NAMES: [&str; 2] = ["mkdocs.yml", "mkdocs.yaml"];
/// A plugin or extension is the same with these in front of its name.
const NAME_PREFIXES: &[&str] = &["markdown.extensions.", "pymdownx.", "material/"];
/// How far down the file a message looks for its line.
const MOST_LINES_SEARCHED: usize = 20_000;

#[derive(Default)]
pub struct Config {
    pub folder: Folder,
    pub file: PathBuf,
    pub docs_dir: PathBuf,
    pub site_dir: PathBuf,
    /// The site's own templates, icons and files for the theme.
    pub custom_dir: Option<PathBuf>,
    pub url_style: UrlStyle,
    pub about: About,
    pub appearance: Appearance,
    pub extensions: Extensions,
    pub plugins: Plugins,
    pub default_cluster: Option<String>,
    pub tools: Tools,
    /// All settings without types: for templates, for `nav`, and to find a misspelt exclusion.
    pub written: Value,
    pub notes: Vec<Diagnostic>,
    text: String,
}

pub fn config_file(folder: &Path) -> Option<PathBuf> {
    FILE_NAMES
        .into_iter()
        .map(|name| folder.join(name))
        .find(|path| path.exists())
}

impl Config {
    /// For pages that are read, and not built.
    pub fn of_any_site() -> Self {
        Self {
            extensions: Extensions::of_any_site(),
            appearance: Appearance {
                features: vec![Feature::CodeAnnotations],
                ..Appearance::default()
            },
            ..Self::default()
        }
    }

    pub fn load(folder: &Path) -> Result<Self, Failure> {
        let file = config_file(folder).unwrap_or_else(|| folder.join(FILE_NAMES[0]));
        let text = read_text(&file, limits::CONFIG_BYTES)?;
        let folder = Folder::new(folder);
        let written = with_inherited(&folder, &file, 0)?;
        let extensions = options_by_name(&written["markdown_extensions"]);
        let plugins = options_by_name(&written["plugins"]);
        let mut config = Self {
            url_style: match written["use_directory_urls"] {
                Value::Bool(false) => UrlStyle::Files,
                _ => UrlStyle::Directories,
            },
            about: About::read(&written),
            appearance: Appearance::read(&written),
            extensions: Extensions::read(&extensions),
            plugins: Plugins::read(&plugins),
            default_cluster: yaml::text(&written["extra"]["clusterdocs"]["default_cluster"]),
            folder,
            file,
            written,
            text,
            ..Self::default()
        };
        config.check_required()?;
        config.check_template_marks(&plugins)?;
        for ignored in unsupported::find(&config.written, &plugins, &extensions) {
            config.note(&ignored.word, ignored.message);
        }
        config.note_python_module();
        config.set_tools()?;
        config.set_docs_dir()?;
        config.set_site_dir();
        config.set_custom_dir();
        Ok(config)
    }

    fn check_required(&self) -> Result<(), Failure> {
        if self.about.name.is_empty() {
            return Err(self.failure("site_name", "`site_name` must be given"));
        }
        if !matches!(self.written["nav"], Value::Array(_) | Value::Null) {
            return Err(self.failure("nav", "`nav` must be a list"));
        }
        Ok(())
    }

    fn check_template_marks(&self, plugins: &BTreeMap<String, Value>) -> Result<(), Failure> {
        let mut options = plugins.get("macros").into_iter().flat_map(yaml::keys);
        let Some(option) = options.find(|key| key.starts_with("j2_") && key.ends_with("_string"))
        else {
            return Ok(());
        };
        let message = format!(
            "`{option}` is not supported, so the pages' templates would be published as text; \
             use Jinja's usual marks"
        );
        Err(self.failure(option, message))
    }

    fn note_python_module(&mut self) {
        let Some(Macros { module, .. }) = &self.plugins.macros else {
            return;
        };
        let file = format!("{module}.py");
        if self.folder.join(&file).exists() || self.folder.join(module).join("__init__.py").exists()
        {
            let message = format!(
                "the Python module `{file}` is not run, so its variables and macros are unknown; \
                 name the YAML or JSON files that it reads under `include_yaml`"
            );
            self.note("macros", message);
        }
    }

    fn set_tools(&mut self) -> Result<(), Failure> {
        self.tools = Tools::read(&self.written["extra"]["clusterdocs"]["tools"])
            .map_err(|unclear| self.failure(&format!("{}:", unclear.name), unclear.message()))?;
        Ok(())
    }

    fn set_docs_dir(&mut self) -> Result<(), Failure> {
        self.docs_dir = self.folder.join(self.docs_dir_as_written());
        if let Err(why) = self.folder.confined(&self.docs_dir) {
            let message = format!("the folder of pages, {}: {why}", self.docs_dir.display());
            return Err(self.failure("docs_dir", message));
        }
        Ok(())
    }

    fn set_site_dir(&mut self) {
        let usual = "site";
        let written = yaml::text(&self.written["site_dir"]).unwrap_or(usual.into());
        let stays_inside = Path::new(&written)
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

    fn set_custom_dir(&mut self) {
        let Some(written) = yaml::text(&self.written["theme"]["custom_dir"]) else {
            return;
        };
        let path = self.folder.join(&written);
        let fault = match self.folder.confined(&path) {
            Err(why) => why.to_string(),
            // Its files are published, and the pages' sources must not be.
            Ok(real) if identity(&self.docs_dir).starts_with(&real) => {
                "it holds the folder of pages; give it a folder of its own".into()
            }
            Ok(_) => {
                self.custom_dir = Some(path);
                return;
            }
        };
        let message = format!("the `custom_dir`, `{written}`, is not used: {fault}");
        self.note("custom_dir", message);
    }

    fn note(&mut self, word: &str, message: impl ToString) {
        let note = self.complaint(Severity::Note, word, message);
        self.notes.push(note);
    }

    /// A message at the first line that has `word`.
    pub fn complaint(&self, severity: Severity, word: &str, message: impl ToString) -> Diagnostic {
        let diagnostic = Diagnostic::new(severity, "config", self.file.display(), message);
        on_line_with(diagnostic, &self.text, word)
    }

    /// A complaint that stops the build.
    pub fn failure(&self, word: &str, message: impl ToString) -> Failure {
        self.complaint(Severity::Error, word, message).into()
    }

    pub fn docs_dir_as_written(&self) -> &str {
        let written = self.written["docs_dir"].as_str();
        written.filter(|text| !text.is_empty()).unwrap_or("docs")
    }

    /// The file as it is written.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.lines()
    }
}

/// Points a message at the first line of a YAML file that starts with `word`, or else has it.
pub fn on_line_with(diagnostic: Diagnostic, text: &str, word: &str) -> Diagnostic {
    let has_word = |line: &str| {
        let before_comment = line.split('#').next().unwrap_or_default();
        before_comment.contains(word)
    };
    let lines = || text.lines().take(MOST_LINES_SEARCHED);
    let as_key = lines().position(|line| line.trim_start().starts_with(word));
    match as_key.or_else(|| lines().position(has_word)) {
        Some(index) => diagnostic.on_line(index + 1),
        None => diagnostic,
    }
}

/// Reads a file with those that it inherits from. `depth` counts the files that led here.
fn with_inherited(folder: &Folder, path: &Path, depth: usize) -> Result<Value, Failure> {
    let value = folder.read_yaml(path)?;
    let Some(parent) = value["INHERIT"].as_str() else {
        return Ok(value);
    };
    if depth >= limits::INCLUDE_DEPTH {
        let limit = limits::INCLUDE_DEPTH;
        let message = format!("`INHERIT` goes deeper than the limit of {limit} files");
        return Err(Diagnostic::error("config", path.display(), message).into());
    }
    let mut base = with_inherited(folder, &path.with_file_name("").join(parent), depth + 1)?;
    yaml::merge(&mut base, value);
    Ok(base)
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
