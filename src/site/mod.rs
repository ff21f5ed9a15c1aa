//! The generator: config, pages, Markdown stages, checks, theme, search index, disk.

mod assets;
mod checks;
mod config;
mod exclusions;
mod figures;
mod generated;
mod literal;
pub mod markdown;
mod nav;
pub mod output;
mod search;
mod sources;
mod theme;
mod urls;
mod yaml;

pub use config::config_file;

use crate::admin::file::{self, Loaded};
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::Severity;
use crate::engine::policy::Policy;
use checks::private::Screen;
use config::Config;
use markdown::Rendered;
use output::Sink;
use rayon::prelude::*;
use sources::{Page, Sources};
use std::collections::BTreeMap;
use std::path::Path;

/// A site's config and policies.
pub struct Project {
    pub config: Config,
    /// The default comes first.
    pub policies: Vec<Loaded>,
}

impl Project {
    pub fn open(folder: &Path, only_policy: Option<&Path>) -> Result<Self, Failure> {
        let config = Config::load(folder)?;
        let mut paths: Vec<_> = only_policy.iter().map(|path| path.to_path_buf()).collect();
        if paths.is_empty() {
            let entries = std::fs::read_dir(folder.join("policies"))
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path());
            paths.extend(
                entries.filter(|path| path.extension().is_some_and(|ending| ending == "toml")),
            );
            paths.sort();
            for path in &paths {
                config
                    .confined(path)
                    .map_err(|why| Diagnostic::error("policy", path.display(), why))?;
            }
        }
        let mut policies = paths
            .iter()
            .map(|path| file::load(path))
            .collect::<Result<Vec<_>, _>>()?;
        if let Some(default) = config.value["extra"]["clusterdocs"]["default_cluster"]
            .as_str()
            .filter(|_| only_policy.is_none())
        {
            let position = policies
                .iter()
                .position(|loaded| loaded.policy.id == default);
            let position = position.ok_or_else(|| {
                config.complaint(
                    Severity::Error,
                    "default_cluster",
                    format!(
                        "`default_cluster` names policies/{default}.toml, which does not exist"
                    ),
                )
            })?;
            policies[..=position].rotate_right(1);
        }
        Ok(Self { config, policies })
    }
}

/// What every page is rendered against.
pub struct Site<'a> {
    config: &'a Config,
    sources: Sources,
    /// As the browser gets them, with URLs in place of paths.
    policies: Vec<Policy>,

    /// For `autorefs`: the first page that has each anchor.
    anchors: BTreeMap<String, usize>,
}

pub struct Built {
    pub pages: usize,
    /// Sorted.
    pub diagnostics: Vec<Diagnostic>,
}

/// What is kept of a page once it is written.
struct Written {
    rendered: Rendered,
    anchors: std::collections::BTreeSet<String>,
    sections: Vec<search::Section>,
}

pub fn build(project: &Project, sink: &dyn Sink, strict: bool) -> Result<Built, Failure> {
    let config = &project.config;
    let mut diagnostics = config.notes.clone();
    let mut sources = Sources::scan(config, &mut diagnostics)?;
    if !project.policies.is_empty() {
        generated::add_pages(&mut sources);
    }
    let nav = nav::Nav::new(config, &mut sources, &mut diagnostics);
    let (policies, pointers) =
        checks::links::with_urls(&project.policies, &sources, config, &mut diagnostics);
    let mut site = Site {
        config,
        sources,
        policies,
        anchors: BTreeMap::new(),
    };
    if config.plugin("autorefs").is_some() {
        let found: Vec<_> = site
            .sources
            .pages
            .par_iter()
            .map(|page| markdown::anchors(&site, page))
            .collect();
        site.anchors = found
            .into_iter()
            .enumerate()
            .rev()
            .flat_map(|(page, anchors)| anchors.into_iter().map(move |anchor| (anchor, page)))
            .collect();
    }
    let screen = Screen::new(sink, &site.sources, &project.policies)?;
    let sink = &screen;
    let assets = assets::Assets::write(&site, sink, &mut diagnostics)?;
    let theme = theme::Theme {
        site: &site,
        nav: &nav,
        assets: &assets,
    };
    let write = |(index, page): (usize, &Page)| -> Result<Written, Failure> {
        let mut rendered = markdown::render(&site, page);
        let article = std::mem::take(&mut rendered.html);
        let html = theme.page(index, page, &article, &rendered);
        sink.write(&urls::file_of(&page.url), html.as_bytes())?;
        Ok(Written {
            anchors: checks::links::anchors_in(&article),
            sections: if page.searchable {
                search::sections(page, &article)
            } else {
                Vec::new()
            },
            rendered,
        })
    };
    let mut written = site
        .sources
        .pages
        .par_iter()
        .enumerate()
        .map(write)
        .collect::<Result<Vec<_>, _>>()?;
    let mut others = generated::write_extras(&theme, sink, &mut diagnostics)?;
    for (name, path) in &site.sources.files {
        if others.insert(name.clone()) {
            sink.copy(name, path)?;
        }
    }
    diagnostics.extend(
        written
            .iter_mut()
            .flat_map(|page| std::mem::take(&mut page.rendered.diagnostics)),
    );
    let snippets = written
        .iter()
        .flat_map(|page| page.rendered.snippets.iter().cloned());
    let shared_sources = snippets
        .chain([config.file.display().to_string()])
        .collect();
    let targets = checks::links::Targets {
        site: &site,
        anchors: written.iter().map(|page| &page.anchors).collect(),
        others: &others,
    };
    diagnostics.extend(
        written
            .iter()
            .flat_map(|page| &page.rendered.links)
            .chain(&pointers)
            .filter_map(|link| targets.check(link)),
    );
    search::write(
        written.into_iter().flat_map(|page| page.sections).collect(),
        sink,
    )?;
    diagnostics.extend(screen.finish(&shared_sources)?);
    diagnostics.sort();
    diagnostics.dedup();
    if strict {
        diagnostics
            .iter_mut()
            .filter(|diagnostic| diagnostic.severity == Severity::Warning)
            .for_each(|diagnostic| diagnostic.severity = Severity::Error);
    }
    if diagnostics
        .iter()
        .any(|diagnostic| diagnostic.severity == Severity::Error)
    {
        return Err(Failure(diagnostics));
    }
    Ok(Built {
        pages: site.sources.pages.len(),
        diagnostics,
    })
}
