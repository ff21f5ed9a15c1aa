//! What the stages know about the page that they are working on.

use super::Rendered;
use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::engine::policy::Policy;
use crate::site::config::Extension;
use crate::site::context::Site;
use crate::site::sources::Page;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

/// Each file counts as at least this much, which also bounds their number.
const COST_OF_A_FILE: usize = 1024;

/// Where a line was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// An index into `Document::files`.
    pub file: usize,
    pub line: usize,
}

impl Origin {
    pub const TOP: Self = Self::in_page(1);

    pub const fn in_page(line: usize) -> Self {
        Self { file: 0, line }
    }
}

#[derive(Clone, Debug)]
pub struct Line<'t> {
    pub text: Cow<'t, str>,
    pub origin: Origin,
}

impl<'t> Line<'t> {
    pub fn new(text: impl Into<Cow<'t, str>>, origin: Origin) -> Self {
        Self {
            text: text.into(),
            origin,
        }
    }

    pub fn margin(&self) -> &str {
        &self.text[..self.text.len() - self.text.trim_start().len()]
    }
}

/// The page, or a file that it includes.
pub struct File {
    /// As messages name it.
    pub name: String,
    pub links: LinksFrom,
}

/// What a file's relative links start from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinksFrom {
    Page,
    File,
}

pub struct LinkTarget {
    pub url: String,
    pub title: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Publishing,
    /// Code is neither coloured nor checked.
    FindingAnchors,
}

pub struct Document<'a> {
    pub site: &'a Site<'a>,
    pub page: &'a Page,
    pub purpose: Purpose,
    pub files: Vec<File>,
    pub abbreviations: BTreeMap<String, String>,
    /// Whether a template has run, so that what still looks like one is meant to.
    pub is_expanded: bool,
    /// How many have been drawn.
    pub diagrams: usize,
    pub out: Rendered,
    link_targets: BTreeMap<String, LinkTarget>,
    /// The bytes that includes, variables, links, diagrams and outlines have added.
    growth: usize,
}

impl<'a> Document<'a> {
    pub fn new(site: &'a Site<'a>, page: &'a Page, purpose: Purpose) -> Self {
        Self {
            site,
            page,
            purpose,
            files: vec![File {
                name: page.file.clone(),
                links: LinksFrom::Page,
            }],
            abbreviations: BTreeMap::new(),
            is_expanded: false,
            diagrams: 0,
            out: Rendered::default(),
            link_targets: BTreeMap::new(),
            growth: 0,
        }
    }

    pub fn has(&self, extension: Extension) -> bool {
        self.site.config.extensions.has(extension)
    }

    /// The policy of this name, else the page's own, else the site's default.
    pub fn policy(&self, name: Option<&str>) -> Option<&'a Policy> {
        let policies = &self.site.policies;
        match name.or(self.page.cluster()) {
            Some(name) => policies.iter().find(|policy| policy.id == name),
            None => policies.first(),
        }
    }

    pub fn define_link(&mut self, label: &str, target: LinkTarget) {
        self.link_targets.insert(normalised(label), target);
    }

    pub fn link_target(&self, label: &str) -> Option<&LinkTarget> {
        self.link_targets.get(&normalised(label))
    }

    /// Returns its index, unless it takes the page past a limit. `depth` counts the files that led
    /// here.
    pub fn add_file(
        &mut self,
        file: File,
        bytes: usize,
        depth: usize,
        at: Origin,
    ) -> Option<usize> {
        if depth >= limits::INCLUDE_DEPTH && !self.is_overgrown() {
            let limit = limits::INCLUDE_DEPTH;
            let message = format!("files include each other deeper than the limit of {limit}");
            self.report(Severity::Error, "limit", at, message);
            self.growth = limits::PAGE_BYTES + 1;
        }
        if !self.may_grow(bytes.max(COST_OF_A_FILE), at) {
            return None;
        }
        self.files.push(file);
        Some(self.files.len() - 1)
    }

    /// Notes that the page depends on a file, whether or not it is there.
    pub fn depend_on(&mut self, path: &Path) {
        self.out.included.insert(path.into());
    }

    /// Whether the page may grow by this much. The first refusal is reported.
    pub fn may_grow(&mut self, bytes: usize, origin: Origin) -> bool {
        if self.is_overgrown() {
            return false;
        }
        self.growth = self.growth.saturating_add(bytes);
        if self.is_overgrown() {
            let what = "what included files, variables, diagrams, abbreviations and `[TOC]` add to the page";
            let message = limits::too_large(what, limits::PAGE_BYTES);
            self.report(Severity::Error, "limit", origin, message);
        }
        !self.is_overgrown()
    }

    pub fn is_overgrown(&self) -> bool {
        self.growth > limits::PAGE_BYTES
    }

    pub fn report(
        &mut self,
        severity: Severity,
        code: &'static str,
        origin: Origin,
        message: impl ToString,
    ) {
        let diagnostic = Diagnostic::new(severity, code, &self.files[origin.file].name, message);
        self.out.diagnostics.push(diagnostic.on_line(origin.line));
    }
}

fn normalised(label: &str) -> String {
    let words: Vec<&str> = label.split_whitespace().collect();
    words.join(" ").to_lowercase()
}
