//! The theme's templates, with the site's own from `custom_dir` laid over them.

use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use crate::engine::text::LineIndex;
use crate::site::config::{Config, Folder, identity};
use crate::site::pattern::pattern;
use crate::site::{assets, icons, jinja, titles, urls};
use minijinja::{Environment, Error, State, Value, context};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pattern!(BLOCK = r"\{%[-+]?\s*(?:block\s+(\w+)|endblock)");

pub const MAIN: &str = "main.html";
pub const NOT_FOUND: &str = "404.html";
const BASE: &str = "base.html";

/// A site's own version of these needs Material's styles and scripts, so it is never used.
const FIXED: &[&str] = &[
    BASE,
    "partials/header.html",
    "partials/language.html",
    "partials/nav.html",
    "partials/tabs.html",
    "partials/toc.html",
];
/// What `lang.t` knows.
const WORDS: &[(&str, &str)] = &[
    ("action.edit", "Edit this page"),
    ("action.view", "View this page's source"),
    ("footer", "Footer"),
    ("footer.next", "Next"),
    ("footer.previous", "Previous"),
    ("footer.title", "Footer"),
    ("header", "Header"),
    ("nav", "Pages"),
    ("toc", "On this page"),
];

pub struct Templates {
    pub built_in: Environment<'static>,
    /// With the site's own, if it has a `custom_dir`.
    pub overridden: Option<Environment<'static>>,
}

impl Templates {
    pub fn new(config: &Config) -> Self {
        let with_own = |folder: &PathBuf| {
            environment(Some(Overrides {
                site: config.folder.clone(),
                folder: folder.clone(),
            }))
        };
        Self {
            built_in: environment(None),
            overridden: config.custom_dir.as_ref().map(with_own),
        }
    }
}

struct Overrides {
    site: Folder,
    folder: PathBuf,
}

impl Overrides {
    fn read(&self, name: &str) -> Option<String> {
        let path = self.folder.join(urls::join("", name)?);
        (!FIXED.contains(&name)).then(|| self.site.read_shared(&path).ok())?
    }
}

fn environment(overrides: Option<Overrides>) -> Environment<'static> {
    let mut environment = jinja::environment();
    environment.set_loader(move |name| {
        let own = overrides.as_ref().and_then(|own| own.read(name));
        Ok(own
            .map(jinja::checked)
            .transpose()?
            .or_else(|| built_in(name)))
    });
    environment.add_filter("url", url);
    environment.add_global("build_date_utc", jinja::now());
    environment.add_global("lang", context! { t => Value::from_function(word) });
    environment
}

fn built_in(name: &str) -> Option<String> {
    if let Some(icon) = name.strip_prefix(icons::FOLDER) {
        let code = icon.strip_suffix(".svg")?.replace('/', "-");
        return Some(icons::built_in(&code).unwrap_or_default().into_string());
    }
    let (_, text) = assets::TEMPLATES.iter().find(|(known, _)| *known == name)?;
    Some(assets::compact(text))
}

/// A path from the site's root, as the page must write it.
fn url(state: &State, path: &Value) -> String {
    let base = state.lookup("base_url").unwrap_or_default();
    let path = path.as_str().unwrap_or_default();
    match path.starts_with('#') {
        true => path.into(),
        false => urls::located(&format!("{base}/"), path),
    }
}

fn word(key: &str) -> String {
    let known = WORDS.iter().find(|(known, _)| *known == key);
    let last_part = key.rsplit('.').next().unwrap_or(key);
    known.map_or_else(|| titles::from_name(last_part), |(_, word)| (*word).into())
}

/// Of a template of the site's own that has failed.
pub fn complaint(error: &Error, folder: &Path) -> Diagnostic {
    let inner = jinja::innermost(error);
    let message = format!(
        "pages get the built-in theme instead of this template, which fails: {}",
        jinja::cause(error)
    );
    let file = folder.join(inner.name().unwrap_or(MAIN));
    Diagnostic::new(Severity::Warning, "template", file.display(), message)
        .on_line(inner.line().unwrap_or(1))
}

/// Once all pages are written: the site's templates and blocks that none of them has used.
pub fn unused(config: &Config) -> Vec<Diagnostic> {
    let Some(folder) = &config.custom_dir else {
        return Vec::new();
    };
    let inputs = config.folder.shared_inputs();
    let read: BTreeSet<PathBuf> = inputs.iter().map(|path| identity(path)).collect();
    let mut notes = unknown_blocks(config, &folder.join(MAIN));
    for entry in WalkDir::new(folder).into_iter().flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|it| it == "html") && !read.contains(&identity(path)) {
            let message = "no page has used this override; \
                the header, the menu and Material's other parts cannot be replaced";
            notes.push(Diagnostic::new(
                Severity::Note,
                "template",
                path.display(),
                message,
            ));
        }
    }
    notes
}

/// Those of `main.html` that stand outside any block of the theme's, and so show nowhere.
fn unknown_blocks(config: &Config, path: &Path) -> Vec<Diagnostic> {
    let text = config.folder.read(path).unwrap_or_default();
    let base = built_in(BASE).unwrap_or_default();
    let known: Vec<&str> = BLOCK
        .captures_iter(&base)
        .filter_map(|it| Some(it.get(1)?.as_str()))
        .collect();
    let lines = LineIndex::new(&text);
    let mut warnings = Vec::new();
    let mut depth = 0_usize;
    for found in BLOCK
        .captures_iter(&text)
        .filter(|_| text.contains("extends"))
    {
        let Some(name) = found.get(1) else {
            depth = depth.saturating_sub(1);
            continue;
        };
        if depth == 0 && !known.contains(&name.as_str()) {
            let message = format!(
                "the theme has no block `{}`, so this shows nowhere",
                name.as_str()
            );
            let severity = match name.as_str() {
                // Material shows it only on the old versions of a site.
                "outdated" => Severity::Note,
                _ => Severity::Warning,
            };
            let warning = Diagnostic::new(severity, "template", path.display(), message);
            warnings.push(warning.on_line(lines.line(name.start())));
        }
        depth += 1;
    }
    warnings
}
