//! The pages and files below `docs_dir`.

use super::config::Config;
use super::exclusions::Exclusions;
use super::{markdown, urls, yaml};
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::widgets::Widget;
use rayon::prelude::*;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Page {
    /// Its path below `docs_dir`.
    pub source: String,
    /// Its name in messages; for a generated page, its URL.
    pub file: String,
    pub url: String,
    pub title: String,
    pub meta: Value,
    /// Without the front matter.
    pub text: String,
    pub first_line: usize,
    /// The widget whose own page this is.
    pub tool: Option<&'static Widget>,
    pub generated: bool,
    pub searchable: bool,
}

#[derive(Default)]
pub struct Sources {
    pub pages: Vec<Page>,
    /// Everything else, which is copied.
    pub files: BTreeMap<String, PathBuf>,
    by_source: BTreeMap<String, usize>,
    by_file: BTreeMap<String, usize>,
}

impl Page {
    pub fn new(source: &str, file: String, text: &str, directories: bool) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let front = text.strip_prefix("---").and_then(|rest| {
            let end = crate::engine::text::lines_at(rest)
                .skip(1)
                .find(|(_, line)| matches!(line.trim_end(), "---" | "..."))?;
            Some((
                yaml::parse(&rest[..end.0])
                    .ok()
                    .filter(|meta| meta.is_object() || meta.is_null())?,
                3 + end.0 + end.1.len(),
            ))
        });
        let (meta, length) = front.unwrap_or_default();
        let from_name = || {
            let name = source
                .rsplit('/')
                .nth(usize::from(urls::is_index(source)))
                .unwrap_or("Home");
            markdown::capitalised(
                &urls::markdown_stem(name)
                    .unwrap_or(name)
                    .replace(['-', '_'], " "),
            )
        };
        let title = Some(yaml::text_of(&meta["title"]))
            .filter(|title| !title.is_empty())
            // A template is not run for its title, and may hide a part of it.
            .or_else(|| {
                markdown::leading_title(&text[length..])
                    .filter(|title| !title.contains("{%") && !title.contains("#}"))
            })
            .unwrap_or_else(from_name);
        let (first_line, searchable) = (
            text[..length].matches('\n').count() + 1,
            meta["search"]["exclude"] != true,
        );
        Self {
            source: source.into(),
            file,
            url: urls::of_page(source, directories),
            title,
            first_line,
            searchable,
            meta,
            text: text[length..].into(),
            ..Self::default()
        }
    }
}

/// Each file with its name below `docs_dir`.
fn files_below(config: &Config, diagnostics: &mut Vec<Diagnostic>) -> Vec<(String, PathBuf)> {
    let skipped = |path: &Path, why: String| {
        Diagnostic::new(Severity::Warning, "skipped", path.display(), why)
    };
    let (mut files, mut outside) = (Vec::new(), Vec::new());
    let stays_inside = |entry: &walkdir::DirEntry| {
        let refusal = entry
            .path_is_symlink()
            .then(|| config.confined(entry.path()).err())
            .flatten();
        outside.extend(
            refusal
                .as_ref()
                .map(|why| skipped(entry.path(), format!("this link is not followed: {why}"))),
        );
        refusal.is_none()
    };
    let walk = walkdir::WalkDir::new(&config.docs_dir)
        .follow_links(true)
        .sort_by_file_name();
    for entry in walk.into_iter().filter_entry(stays_inside) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let name = entry
                    .path()
                    .strip_prefix(&config.docs_dir)
                    .unwrap_or(entry.path());
                files.push((name.to_string_lossy().into_owned(), entry.into_path()));
            }
            Ok(_) => {}
            Err(why) => diagnostics.push(skipped(
                why.path().unwrap_or(&config.docs_dir),
                why.to_string(),
            )),
        }
    }
    diagnostics.append(&mut outside);
    files
}

impl Sources {
    pub fn scan(config: &Config, diagnostics: &mut Vec<Diagnostic>) -> Result<Self, Failure> {
        let exclusions = Exclusions::new(config)?;
        let mut found = files_below(config, diagnostics);
        exclusions.check_intent(
            &found
                .iter()
                .map(|(name, _)| name.as_str())
                .collect::<Vec<_>>(),
        )?;
        found.retain(|(name, _)| !exclusions.excludes(name));
        if let Some((_, path)) = found
            .iter()
            .find(|(name, _)| name.split('/').count() > limits::NESTING)
        {
            let message = format!(
                "this file lies deeper than the limit of {} folders",
                limits::NESTING
            );
            return Err(Diagnostic::error("limit", path.display(), message).into());
        }
        let (mut markdown, files): (Vec<_>, Vec<_>) = found
            .into_iter()
            .partition(|(name, _)| urls::markdown_stem(name).is_some());
        let mut sources = Self {
            files: files.into_iter().collect(),
            ..Self::default()
        };
        // `index.md` comes before `README.md`, and so wins their URL.
        markdown.sort_by_key(|(name, _)| name.ends_with("README.md"));
        let read = |(name, path): &(String, PathBuf)| {
            Ok(Page::new(
                name,
                path.display().to_string(),
                &read_text(path, limits::PAGE_BYTES)?,
                config.directory_urls(),
            ))
        };
        for page in markdown
            .par_iter()
            .map(read)
            .collect::<Result<Vec<_>, Failure>>()?
        {
            match sources.at_url(&page.url) {
                Some(winner) => diagnostics.push(Diagnostic::new(
                    Severity::Warning,
                    "skipped",
                    &page.file,
                    format!(
                        "this page is left out: {} has the same URL",
                        sources.pages[winner].source
                    ),
                )),
                None => _ = sources.add(page),
            }
        }
        Ok(sources)
    }

    pub fn add(&mut self, page: Page) -> usize {
        self.files.remove(&urls::file_of(&page.url));
        self.by_source
            .entry(page.source.clone())
            .or_insert(self.pages.len());
        self.by_file
            .insert(urls::file_of(&page.url), self.pages.len());
        self.pages.push(page);
        self.pages.len() - 1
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
}
