//! The pages and files below `docs_dir`.

use super::config::Config;
use super::exclusions::Exclusions;
use super::urls::{self, UrlStyle};
use super::{front_matter, titles, yaml};
use crate::admin::file::is_private_table;
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::widgets::Widget;
use rayon::prelude::*;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const BACKUP_ENDINGS: &[&str] = &["~", "#", ".bak", ".orig", ".rej", ".save"];

pub struct Page {
    /// Its path below `docs_dir`.
    pub source: String,
    /// Its name in messages; for a generated page, its URL.
    pub file: String,
    pub url: String,
    pub title: String,
    /// The front matter.
    pub meta: Value,
    pub meta_fault: Option<front_matter::Fault>,
    /// Without the front matter.
    pub text: String,
    /// As it is written.
    pub front_matter: String,
    /// The widget whose own page this is.
    pub tool: Option<Widget>,
    pub generated: bool,
    pub indexing: Indexing,
    /// Whether the menu lists it unasked.
    pub is_listed: bool,
}

/// By what a search finds a page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Indexing {
    AllText,
    /// It is one of many reference pages, which must not crowd out the site's own.
    TitleOnly,
    Nothing,
}

impl Page {
    pub fn new(source: &str, file: String, text: &str, style: UrlStyle) -> Self {
        let whole = text.replace("\r\n", "\n").replace('\r', "\n");
        let front_matter::Split { meta, text, fault } = front_matter::split(&whole);
        let front_matter = &whole[..whole.len() - text.len()];
        Self {
            source: source.into(),
            file,
            url: urls::of_page(source, style),
            title: titles::of_page(source, &meta, text),
            text: text.into(),
            front_matter: front_matter.into(),
            tool: None,
            generated: false,
            indexing: match meta["search"]["exclude"] {
                Value::Bool(true) => Indexing::Nothing,
                _ => Indexing::AllText,
            },
            is_listed: true,
            meta,
            meta_fault: fault,
        }
    }

    /// The line of the file on which `text` starts.
    pub fn first_line(&self) -> usize {
        self.front_matter.matches('\n').count() + 1
    }

    /// The line of the front matter that has this key, or else the first.
    pub fn line_of_setting(&self, key: &str) -> usize {
        let has_key = |line: &str| line.split(':').next() == Some(key);
        self.front_matter.lines().position(has_key).unwrap_or(0) + 1
    }

    /// Whether its front matter lists this part of the theme under `hide`.
    pub fn hides(&self, part: &str) -> bool {
        yaml::one_or_many(&self.meta["hide"])
            .iter()
            .any(|it| it == part)
    }

    /// Whether its template may ask about the repository, which takes time to find out.
    pub fn mentions_git(&self) -> bool {
        self.text.contains("git.")
    }

    /// The cluster that its front matter names.
    pub fn cluster(&self) -> Option<&str> {
        self.meta["cluster"].as_str()
    }

    /// The title that its own text gives it, which the navigation may replace.
    pub fn own_title(&self) -> String {
        titles::of_page(&self.source, &self.meta, &self.text)
    }

    pub fn meta_warning(&self) -> Option<Diagnostic> {
        let fault = self.meta_fault.as_ref()?;
        let message = format!(
            "the front matter cannot be read, and shows as text: {}",
            fault.cause
        );
        Some(
            Diagnostic::new(Severity::Warning, "front-matter", &self.file, message)
                .on_line(fault.line),
        )
    }
}

#[derive(Default)]
pub struct Sources {
    pub pages: Vec<Page>,
    /// Everything else, which is copied.
    pub files: BTreeMap<String, PathBuf>,
    by_source: BTreeMap<String, usize>,
    /// By the name of the HTML file.
    by_file: BTreeMap<String, usize>,
    /// The paths of all that the scan found.
    scanned: Vec<PathBuf>,
}

impl Sources {
    pub fn scan(config: &Config, diagnostics: &mut Vec<Diagnostic>) -> Result<Self, Failure> {
        let mut sources = Self::default();
        let mut markdown = Vec::new();
        for file in published_files(config, diagnostics)? {
            sources.scanned.push(file.path.clone());
            if urls::markdown_stem(&file.name).is_some() {
                markdown.push(file);
            } else {
                sources.files.insert(file.name, file.path);
            }
        }
        // `index.md` comes before `README.md`, and so wins their URL.
        markdown.sort_by_key(|file| file.name.ends_with("README.md"));
        let pages: Vec<Page> = markdown
            .par_iter()
            .map(|file| file.read_page(config.url_style))
            .collect::<Result<_, _>>()?;
        for page in pages {
            if let Some(winner) = sources.page_at(&page.url) {
                let why = format!("this page is left out: {} has the same URL", winner.source);
                diagnostics.push(skipped(&page.file, why));
            } else {
                sources.add(page);
            }
        }
        Ok(sources)
    }

    /// Whether a new scan would find the same files.
    pub fn is_complete(&self, config: &Config) -> bool {
        let found = published_files(config, &mut Vec::new());
        found.is_ok_and(|files| files.iter().map(|file| &file.path).eq(&self.scanned))
    }

    /// Returns the page's index.
    pub fn add(&mut self, page: Page) -> usize {
        let index = self.pages.len();
        let file = urls::file_of(&page.url);
        self.files.remove(&file);
        self.by_file.insert(file, index);
        self.by_source.entry(page.source.clone()).or_insert(index);
        self.pages.push(page);
        index
    }

    pub fn with_source(&self, source: &str) -> Option<usize> {
        self.by_source.get(source).copied()
    }

    /// Servers add the slash that a folder's URL lacks.
    pub fn at_url(&self, url: &str) -> Option<usize> {
        self.by_file
            .get(&urls::file_of(url))
            .or_else(|| self.by_file.get(&format!("{url}/index.html")))
            .copied()
    }

    pub fn page_at(&self, url: &str) -> Option<&Page> {
        self.pages.get(self.at_url(url)?)
    }
}

struct SourceFile {
    /// Its path below `docs_dir` or `custom_dir`.
    name: String,
    path: PathBuf,
}

impl SourceFile {
    /// An editor's or a merge's copy of a page or template, which holds all that those hide.
    fn is_backup_of_source(&self) -> bool {
        let original = BACKUP_ENDINGS
            .iter()
            .find_map(|it| self.name.strip_suffix(it));
        original.is_some_and(|name| urls::markdown_stem(name).is_some() || name.ends_with(".html"))
    }

    /// Templates, code and notes are not published with the theme.
    fn is_theme_asset(&self) -> bool {
        let name = self.name.to_lowercase();
        let ending = name.rsplit('.').next().unwrap_or_default();
        ![
            "html", "py", "pyc", "xml", "yml", "yaml", "toml", "j2", "jinja",
        ]
        .contains(&ending)
            && !name.contains("readme")
            && urls::markdown_stem(&name).is_none()
    }

    fn read_page(&self, style: UrlStyle) -> Result<Page, Failure> {
        let text = read_text(&self.path, limits::PAGE_BYTES)?;
        let file = self.path.display().to_string();
        Ok(Page::new(&self.name, file, &text, style))
    }
}

/// Emacs marks an open file with a link that leads nowhere.
fn is_editors_lock(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(".#"))
}

fn skipped(file: impl ToString, why: impl ToString) -> Diagnostic {
    Diagnostic::new(Severity::Warning, "skipped", file, why)
}

fn published_files(
    config: &Config,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<SourceFile>, Failure> {
    let exclusions = Exclusions::new(config)?;
    let mut files = all_files(config, &config.docs_dir, diagnostics);
    let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
    exclusions.check_intent(&names)?;
    if let Some(custom_dir) = &config.custom_dir {
        let mut of_theme = all_files(config, custom_dir, diagnostics);
        of_theme.retain(SourceFile::is_theme_asset);
        // Of two files with one name, the later counts.
        files.splice(..0, of_theme);
    }
    files.retain(|file| !exclusions.excludes(&file.name) && !file.is_backup_of_source());
    for file in &files {
        let limit = limits::NESTING;
        if file.name.split('/').count() > limit {
            let message = format!("this file lies deeper than the limit of {limit} folders");
            return Err(Diagnostic::error("limit", file.path.display(), message).into());
        }
    }
    Ok(files)
}

fn all_files(config: &Config, folder: &Path, diagnostics: &mut Vec<Diagnostic>) -> Vec<SourceFile> {
    let mut refused_links = Vec::new();
    let may_be_published = |entry: &DirEntry| {
        if is_private_table(entry.path()) {
            return false;
        }
        if entry.path_is_symlink()
            && let Err(why) = config.folder.confined(entry.path())
        {
            let why = format!("this link is not followed: {why}");
            refused_links.push(skipped(entry.path().display(), why));
            return false;
        }
        true
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(may_be_published) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let path = entry.into_path();
                let name = path.strip_prefix(folder).unwrap_or(&path);
                let name = name.to_string_lossy().into_owned();
                files.push(SourceFile { name, path });
            }
            Ok(_) => {}
            Err(why) if why.path().is_some_and(is_editors_lock) => {}
            Err(why) => {
                let path = why.path().unwrap_or(folder);
                diagnostics.push(skipped(path.display(), &why));
            }
        }
    }
    diagnostics.append(&mut refused_links);
    files
}
