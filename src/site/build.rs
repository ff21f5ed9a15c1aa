//! The steps of a build.

use super::assets::Assets;
use super::checks::links::{self, Link, Targets};
use super::checks::private::Screen;
use super::context::Site;
use super::nav::Nav;
use super::output::Sink;
use super::project::Project;
use super::search::{self, Section};
use super::sources::{Page, Sources};
use super::theme::Theme;
use super::{extras, generated, markdown, urls};
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::Severity;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::mem;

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

/// What is known of the site before any page is rendered.
struct Found<'a> {
    site: Site<'a>,
    nav: Nav,
    /// The links from policies to pages.
    policy_links: Vec<Link>,
}

/// What is kept of a page once it is written.
struct Written {
    anchors: BTreeSet<String>,
    links: Vec<Link>,
    /// The files that it includes.
    snippets: Vec<String>,
    sections: Vec<Section>,
    diagnostics: Vec<Diagnostic>,
}

/// `Project::open` has read the configuration. Whoever made the sink swaps the result into place.
pub fn build(project: &Project, sink: &dyn Sink, warnings: Warnings) -> Result<Built, Failure> {
    let mut diagnostics = project.config.notes.clone();
    let found = find_pages(project, &mut diagnostics)?;
    let site = &found.site;

    // From here on, every file leaves through the screen.
    let screen = Screen::new(sink, &site.sources, &project.policies)?;
    let theme = Theme {
        site,
        nav: &found.nav,
        assets: &Assets::write(&site.policies, &screen, &mut diagnostics)?,
    };
    let mut pages = write_pages(&theme, &screen, &mut diagnostics)?;
    let other_files = write_other_files(&theme, &screen, &mut diagnostics)?;
    diagnostics.extend(check_links(&found, &pages, &other_files));
    write_search_index(&mut pages, &screen)?;
    diagnostics.extend(screen.finish(&shared_sources(site, &pages))?);

    Ok(Built {
        pages: pages.len(),
        diagnostics: judge(diagnostics, warnings)?,
    })
}

fn find_pages<'a>(
    project: &'a Project,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Found<'a>, Failure> {
    let config = &project.config;
    let mut sources = Sources::scan(config, diagnostics)?;
    if !project.policies.is_empty() {
        generated::add_pages(&mut sources, &project.policies);
    }
    let nav = Nav::new(config, &mut sources, diagnostics);

    let mut policies = Vec::new();
    let mut policy_links = Vec::new();
    for loaded in &project.policies {
        let linked = links::with_urls(loaded, &sources, config);
        policies.push(linked.policy);
        policy_links.extend(linked.links);
        diagnostics.extend(linked.complaint);
    }

    let mut site = Site {
        config,
        sources,
        policies: policies.into(),
        cluster_ids: &project.cluster_ids,
        anchors: BTreeMap::new(),
    };
    if config.plugin("autorefs").is_some() {
        site.anchors = first_page_of_each_anchor(&site);
    }
    Ok(Found {
        site,
        nav,
        policy_links,
    })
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

fn write_pages(
    theme: &Theme,
    sink: &dyn Sink,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Written>, Failure> {
    let pages = theme.site.sources.pages.par_iter().enumerate();
    let mut written: Vec<Written> = pages
        .map(|(index, page)| write_page(theme, index, page, sink))
        .collect::<Result<_, _>>()?;
    for page in &mut written {
        diagnostics.append(&mut page.diagnostics);
    }
    Ok(written)
}

/// Renders a page, applies the theme and lets go of the HTML, so that the site is never in memory.
fn write_page(
    theme: &Theme,
    index: usize,
    page: &Page,
    sink: &dyn Sink,
) -> Result<Written, Failure> {
    let rendered = markdown::render(theme.site, page);
    let themed = theme.page(index, page, &rendered);
    sink.write(&urls::file_of(&page.url), themed.as_bytes())?;
    let sections = if page.searchable {
        search::sections(page, &rendered.html)
    } else {
        Vec::new()
    };
    Ok(Written {
        anchors: links::anchors_in(&rendered.html),
        links: rendered.links,
        snippets: rendered.snippets,
        sections,
        diagnostics: rendered.diagnostics,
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

fn check_links(
    found: &Found,
    pages: &[Written],
    other_files: &BTreeSet<String>,
) -> Vec<Diagnostic> {
    let targets = Targets {
        sources: &found.site.sources,
        anchors: pages.iter().map(|page| &page.anchors).collect(),
        other_files,
    };
    let page_links = pages.iter().flat_map(|page| &page.links);
    page_links
        .chain(&found.policy_links)
        .filter_map(|link| targets.check(link))
        .collect()
}

fn write_search_index(pages: &mut [Written], sink: &dyn Sink) -> Result<(), Failure> {
    let sections = pages
        .iter_mut()
        .flat_map(|page| mem::take(&mut page.sections));
    search::write(sections.collect(), sink)
}

/// The files whose text can be on any page.
fn shared_sources(site: &Site, pages: &[Written]) -> BTreeSet<String> {
    let snippets = pages.iter().flat_map(|page| &page.snippets);
    let config = site.config.file.display().to_string();
    snippets.cloned().chain([config]).collect()
}

/// Puts the messages in order, and fails if one is an error.
fn judge(mut diagnostics: Vec<Diagnostic>, warnings: Warnings) -> Result<Vec<Diagnostic>, Failure> {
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
        Err(Failure(diagnostics))
    } else {
        Ok(diagnostics)
    }
}
