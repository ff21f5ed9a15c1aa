//! Checks the Slurm examples of docs that another generator builds.

mod comments;
mod rst;
mod unread;

use super::checks::examples::Fault;
use super::checks::marks::Clusters;
use super::config::Config;
use super::context::Site;
use super::markdown::{self, Listing};
use super::sources::Page;
use super::urls::{self, UrlStyle};
use crate::diagnostic::{Diagnostic, Failure, Position, read_text};
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::engine::policy::Policy;
use crate::engine::text::{Span, lines_at};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const UNCHECKED: &str = "example-not-checked";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Markdown,
    /// Indentation means nothing in it.
    Mdx,
    Rst,
}

impl Syntax {
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name.rsplit_once('.')?.1 {
            "mdx" => Some(Self::Mdx),
            "rst" => Some(Self::Rst),
            _ => urls::markdown_stem(&name).map(|_| Self::Markdown),
        }
    }
}

#[derive(Default)]
pub struct Linted {
    /// How many were checked.
    pub examples: usize,
    /// How many more seem to be there.
    pub unchecked: usize,
    /// Sorted. An example that fails is an error.
    pub diagnostics: Vec<Diagnostic>,
    pub unreadable: Vec<Diagnostic>,
}

/// `has_default` says that an example which names no cluster is for the first.
pub fn files(paths: &[PathBuf], policies: Vec<Policy>, has_default: bool) -> Linted {
    let ids: Vec<String> = policies.iter().map(|policy| policy.id.clone()).collect();
    let site = Site {
        config: &Config::of_any_site(),
        sources: Default::default(),
        policies: policies.into(),
        cluster_ids: &ids,
        anchors: Default::default(),
        macros: None,
        tags: Default::default(),
        history: Default::default(),
    };
    let results: Vec<_> = paths
        .par_iter()
        .map(|it| file(it, &site, has_default))
        .collect();
    let mut all = Linted::default();
    for result in results {
        match result {
            Ok(linted) => {
                all.examples += linted.examples;
                all.unchecked += linted.unchecked;
                all.diagnostics.extend(linted.diagnostics);
            }
            Err(Failure(causes)) => all.unreadable.extend(causes),
        }
    }
    all.diagnostics.sort();
    all
}

fn file(path: &Path, site: &Site, has_default: bool) -> Result<Linted, Failure> {
    let text = read_text(path, limits::PAGE_BYTES)?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let page = Page::new("", path.display().to_string(), &text, UrlStyle::default());
    let syntax = Syntax::of(path);
    let (mut listings, diagnostics) = match syntax {
        Some(Syntax::Rst) => (rst::listings(&text), Vec::new()),
        _ => markdown::listings(site, &page),
    };
    listings.retain(|listing| listing.is_fenced || syntax != Some(Syntax::Mdx));
    let hidden = comments::of_templates(&text);
    listings.retain(|listing| !hidden.contains(&listing.line));
    let listings: Vec<Listing> = listings.into_iter().flat_map(unwrapped).collect();
    let any_cluster = [Policy::of_any_cluster()];
    let clusters = Clusters {
        policies: if site.policies.is_empty() {
            &any_cluster
        } else {
            &site.policies
        },
        ids: site.cluster_ids,
        of_page: page.cluster().filter(|_| !site.policies.is_empty()),
        has_default,
    };
    let source = Source {
        name: &page.file,
        lines: lines_at(&text)
            .map(|(_, line)| line.trim_end_matches('\n'))
            .collect(),
    };
    let mut linted = Linted {
        diagnostics,
        ..Linted::default()
    };
    if let Some(fault) = clusters.of_page.and_then(|name| clusters.unknown(name)) {
        let diagnostic = Diagnostic::error(fault.code, source.name, fault.message);
        (linted.diagnostics).push(diagnostic.on_line(page.line_of_setting("cluster")));
    }
    let mut settled = hidden;
    for listing in &listings {
        source.check(listing, &clusters, &mut linted, &mut settled);
    }
    for (line, unread) in unread::find(&text, &listings, &settled) {
        let note = Diagnostic::new(Severity::Note, UNCHECKED, source.name, unread.message());
        linted.diagnostics.push(note.on_line(line));
        linted.unchecked += 1;
    }
    Ok(linted)
}

/// The listing, or those inside it if it is reStructuredText in MyST.
fn unwrapped(outer: Listing) -> Vec<Listing> {
    if outer.options.language() != markdown::NESTED_RST {
        return vec![outer];
    }
    let mut inner = rst::listings(&outer.text);
    for listing in &mut inner {
        for line in listing.lines.iter_mut().chain([&mut listing.line]) {
            *line = outer.lines.get(*line - 1).copied().unwrap_or(outer.line);
        }
    }
    inner
}

struct Source<'a> {
    name: &'a str,
    lines: Vec<&'a str>,
}

impl Source<'_> {
    /// Adds the lines of a job to `checked`.
    fn check(
        &self,
        listing: &Listing,
        clusters: &Clusters,
        linted: &mut Linted,
        checked: &mut BTreeSet<usize>,
    ) {
        let mut report = |severity, fault| {
            linted
                .diagnostics
                .push(self.place(severity, fault, listing))
        };
        let named = listing.options.get("cluster");
        if let Some(fault) = named.and_then(|it| clusters.unknown(it)) {
            report(Severity::Error, fault);
        }
        // The error about the name says already that nothing is checked.
        let cluster = named.or(clusters.of_page);
        if cluster.is_some_and(|it| clusters.unknown(it).is_some()) {
            checked.extend(&listing.lines);
        }
        if !markdown::may_hold_a_job(&listing.options.language(), &listing.text) {
            return;
        }
        let judged = clusters.judge(&listing.options, &listing.text);
        for fault in judged.faults {
            report(Severity::Error, fault);
        }
        for doubt in judged.doubts {
            report(Severity::Warning, doubt);
        }
        for unread in judged.unread {
            report(Severity::Note, unread);
        }
        if judged.fragment.is_some() {
            linted.examples += 1;
            let lines = listing.lines.iter().zip(listing.text.lines());
            let own = lines.filter(|(_, text)| !unread::is_snippet(text));
            checked.extend(own.map(|(line, _)| line));
        }
    }

    /// In the file, a line of an example may have an indent before it and an annotation after it.
    fn place(&self, severity: Severity, fault: Fault, listing: &Listing) -> Diagnostic {
        let diagnostic = Diagnostic::new(severity, fault.code, self.name, fault.message);
        let Some(offset) = fault.offset else {
            return diagnostic.on_line(listing.line);
        };
        let own_line = Position::of(offset, &listing.text).line;
        let line = listing
            .lines
            .get(own_line - 1)
            .copied()
            .unwrap_or(listing.line);
        let written = self.lines.get(line - 1).copied().unwrap_or_default();
        let rest = listing.text.get(offset..).and_then(|it| it.lines().next());
        let rest = rest.unwrap_or_default();
        let start = written.rfind(rest).unwrap_or(0);
        let word = rest.find(' ').unwrap_or(rest.len());
        diagnostic
            .at(written, Span::new(start, start + word))
            .on_line(line)
    }
}
