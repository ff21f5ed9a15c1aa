//! The steps of a build.

use super::assets::Assets;
use super::checks::links::{self, Link, Targets};
use super::checks::private::Screen;
use super::context::Site;
use super::jinja::Macros;
use super::nav::Nav;
use super::output::Sink;
use super::project::Project;
use super::search::{self, Section};
use super::sources::Sources;
use super::tags::Tags;
use super::theme::{self, Theme};
use super::{extras, generated, history, markdown, urls};
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::Severity;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// What a warning does to the build.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Warnings {
    Pass,
    Fail,
}

pub struct Built {
    pub pages: usize,
    /// Sorted.
    pub diagnostics: Vec<Diagnostic>,
}

/// A site that has been written, with all that it takes to write one of its pages again.
pub(super) struct Build<'a> {
    pub project: &'a Project,
    pub site: Site<'a>,
    pub pages: Vec<Written>,
    nav: Nav,
    theme: theme::Shared,
    /// The links from policies to pages.
    policy_links: Vec<Link>,
    /// The names of the files that are not pages.
    other_files: BTreeSet<String>,
    /// The messages that belong to no page.
    diagnostics: Vec<Diagnostic>,
}

/// What is kept of a page once it is written.
pub(super) struct Written {
    pub anchors: BTreeSet<String>,
    pub included: BTreeSet<PathBuf>,
    links: Vec<Link>,
    sections: Vec<Section>,
    diagnostics: Vec<Diagnostic>,
}

/// `Project::open` has read the configuration. Whoever made the sink swaps the result into place.
pub fn build(project: &Project, sink: &dyn Sink, warnings: Warnings) -> Result<Built, Failure> {
    Build::run(project, sink)?.judge(warnings)
}

impl<'a> Build<'a> {
    pub fn run(project: &'a Project, sink: &dyn Sink) -> Result<Self, Failure> {
        let config = &project.config;
        let mut diagnostics = config.notes.clone();
        let mut sources = Sources::scan(config, &mut diagnostics)?;
        if !project.policies.is_empty() {
            generated::add_pages(&mut sources, &project.policies, &config.tools);
        }
        let nav = Nav::new(config, &mut sources, &mut diagnostics);
        let mut policy_links = Vec::new();
        let site = site(project, sources, &mut policy_links, &mut diagnostics)?;

        // From here on, every file leaves through the screen.
        let screen = Screen::new(sink, &site.sources, &project.policies)?;
        let assets = Assets::write(&site.policies, &screen, &mut diagnostics)?;
        let shared = theme::Shared::new(&site, &nav, assets);
        let theme = Theme {
            site: &site,
            nav: &nav,
            shared: &shared,
        };
        let indices = (0..site.sources.pages.len()).into_par_iter();
        let pages: Vec<Written> = indices
            .map(|index| write_page(&theme, index, &screen))
            .collect::<Result<_, _>>()?;
        let other_files = write_other_files(&theme, &screen, &mut diagnostics)?;
        write_search_index(&pages, &screen)?;
        diagnostics.extend(screen.finish(&shared_sources(&site, &pages))?);
        diagnostics.extend(theme::unused_overrides(config));

        Ok(Self {
            project,
            site,
            pages,
            nav,
            theme: shared,
            policy_links,
            other_files,
            diagnostics,
        })
    }

    /// Writes these pages, and copies the files of these names, once more.
    pub fn redo(
        &mut self,
        pages: &BTreeSet<usize>,
        files: &[String],
        sink: &dyn Sink,
    ) -> Result<(), Failure> {
        let screen = Screen::new(sink, &self.site.sources, &self.project.policies)?;
        let theme = Theme {
            site: &self.site,
            nav: &self.nav,
            shared: &self.theme,
        };
        let written: Vec<Written> = (pages.par_iter())
            .map(|&index| write_page(&theme, index, &screen))
            .collect::<Result<_, _>>()?;
        for name in files {
            screen.copy(name, &self.site.sources.files[name])?;
        }
        (self.diagnostics).extend(screen.finish(&shared_sources(&self.site, &written))?);
        for (&index, page) in pages.iter().zip(written) {
            self.pages[index] = page;
        }
        Ok(())
    }

    /// Checks the links, puts all messages in order, and fails if one is an error.
    pub fn judge(&self, warnings: Warnings) -> Result<Built, Failure> {
        let mut diagnostics = self.diagnostics.clone();
        diagnostics.extend(self.pages.iter().flat_map(|page| page.diagnostics.clone()));
        diagnostics.extend(self.broken_links());
        diagnostics.sort();
        diagnostics.dedup();
        let mut failed = false;
        for diagnostic in &mut diagnostics {
            if diagnostic.severity == Severity::Warning && warnings == Warnings::Fail {
                diagnostic.severity = Severity::Error;
            }
            failed |= diagnostic.severity == Severity::Error;
        }
        if failed {
            return Err(Failure(diagnostics));
        }
        Ok(Built {
            pages: self.pages.len(),
            diagnostics,
        })
    }

    fn broken_links(&self) -> Vec<Diagnostic> {
        let targets = Targets {
            sources: &self.site.sources,
            anchors: self.pages.iter().map(|page| &page.anchors).collect(),
            other_files: &self.other_files,
        };
        let page_links = self.pages.iter().flat_map(|page| &page.links);
        page_links
            .chain(&self.policy_links)
            .filter_map(|link| targets.check(link))
            .collect()
    }
}

/// All that is known before any page is rendered.
fn site<'a>(
    project: &'a Project,
    sources: Sources,
    policy_links: &mut Vec<Link>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Site<'a>, Failure> {
    let config = &project.config;
    let mut policies = Vec::new();
    for loaded in &project.policies {
        let linked = links::with_urls(loaded, &sources, config);
        policies.push(linked.policy);
        policy_links.extend(linked.links);
        diagnostics.extend(linked.complaint);
    }
    let mut site = Site {
        config,
        policies: policies.into(),
        cluster_ids: &project.cluster_ids,
        anchors: BTreeMap::new(),
        macros: Macros::new(config, &sources)?,
        tags: Tags::new(config, &sources),
        history: history::of_pages(config, &sources, diagnostics),
        sources,
    };
    if config.plugins.autorefs {
        site.anchors = first_page_of_each_anchor(&site);
    }
    Ok(site)
}

fn first_page_of_each_anchor(site: &Site) -> BTreeMap<String, usize> {
    let pages = site.sources.pages.par_iter();
    let by_page: Vec<_> = pages.map(|page| markdown::anchors(site, page)).collect();
    let mut first_pages = BTreeMap::new();
    for (page, anchors) in by_page.into_iter().enumerate() {
        for anchor in anchors {
            first_pages.entry(anchor).or_insert(page);
        }
    }
    first_pages
}

/// Renders a page, applies the theme and lets go of the HTML, so that the site is never in memory.
fn write_page(theme: &Theme, index: usize, sink: &dyn Sink) -> Result<Written, Failure> {
    let page = &theme.site.sources.pages[index];
    let mut rendered = markdown::render(theme.site, page);
    let mut diagnostics = Vec::from_iter(page.meta_warning());
    diagnostics.append(&mut rendered.diagnostics);
    let themed = theme.page(index, &rendered, &mut diagnostics);
    sink.write(&urls::file_of(&page.url), themed.as_bytes())?;
    Ok(Written {
        anchors: rendered.anchors,
        included: rendered.included,
        links: rendered.links,
        sections: search::sections(theme.site.config, page, rendered.passages),
        diagnostics,
    })
}

/// Writes the extras and copies the site's own files. Returns the names of both.
fn write_other_files(
    theme: &Theme,
    sink: &dyn Sink,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<BTreeSet<String>, Failure> {
    let mut names = extras::write(theme, sink, diagnostics)?;
    for (name, path) in &theme.site.sources.files {
        if names.insert(name.clone()) {
            sink.copy(name, path)?;
        }
    }
    Ok(names)
}

pub(super) fn write_search_index(pages: &[Written], sink: &dyn Sink) -> Result<(), Failure> {
    let sections: Vec<&Section> = pages.iter().flat_map(|page| &page.sections).collect();
    search::write(&sections, sink)
}

/// The files whose text can be on any page, as messages name them.
fn shared_sources(site: &Site, pages: &[Written]) -> BTreeSet<String> {
    let folder = &site.config.folder;
    let included = pages.iter().flat_map(|page| page.included.clone());
    let paths: BTreeSet<PathBuf> = included.chain(folder.shared_inputs()).collect();
    let readable = paths
        .iter()
        .filter(|path| path.is_file() && folder.confined(path).is_ok());
    readable.map(|path| path.display().to_string()).collect()
}
