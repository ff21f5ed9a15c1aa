//! Whether each link inside the site leads somewhere.

use crate::admin::file::Loaded;
use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use crate::engine::policy::{Policy, is_url};
use crate::site::config::Config;
use crate::site::sources::Sources;
use crate::site::urls;
use std::collections::BTreeSet;
use std::path::Path;

pub struct Link {
    pub file: String,
    pub line: usize,
    pub written: String,
    /// `None` if it leads above the site's root.
    pub url: Option<String>,
    pub anchor: String,
}

/// All that a link can lead to.
pub struct Targets<'a> {
    pub sources: &'a Sources,
    /// For each page.
    pub anchors: Vec<&'a BTreeSet<String>>,
    /// The files that are not pages.
    pub other_files: &'a BTreeSet<String>,
}

impl Targets<'_> {
    pub fn check(&self, link: &Link) -> Option<Diagnostic> {
        let url = link.url.as_deref();
        let fault = match url.and_then(|url| self.sources.at_url(url)) {
            Some(page) if self.has_anchor(page, &link.anchor) => return None,
            Some(_) => "names an anchor that the page does not have",
            None if url.is_some_and(|url| self.is_file(url)) => return None,
            None => "leads to no page or file of the site",
        };
        let message = format!("the link to `{}` {fault}", link.written);
        let diagnostic = Diagnostic::new(Severity::Warning, "broken-link", &link.file, message);
        Some(diagnostic.on_line(link.line))
    }

    fn has_anchor(&self, page: usize, anchor: &str) -> bool {
        // On a tool's page the fragment is the tool's state.
        let takes_any = self.sources.pages[page].tool.is_some();
        takes_any || matches!(anchor, "" | "top") || self.anchors[page].contains(anchor)
    }

    fn is_file(&self, url: &str) -> bool {
        self.other_files.contains(&urls::file_of(url))
            || self.other_files.contains(&format!("{url}/index.html"))
    }
}

pub struct LinkedPolicy {
    /// With URLs in place of its `docs` paths.
    pub policy: Policy,
    /// Those URLs, whose anchors are still to be checked.
    pub links: Vec<Link>,
    /// Of the paths that lead to no page, and are dropped.
    pub complaint: Option<Diagnostic>,
}

pub fn with_urls(loaded: &Loaded, sources: &Sources, config: &Config) -> LinkedPolicy {
    let mut policy = loaded.policy.clone();
    let mut links = Vec::new();
    let mut missing = BTreeSet::new();
    for docs in policy.docs_mut() {
        let Some(written) = docs.take_if(|written| !is_url(written)) else {
            continue;
        };
        let (path, anchor) = written.split_once('#').unwrap_or((&written, ""));
        let Some(page) = sources.with_source(path) else {
            missing.insert(path.to_owned());
            continue;
        };
        let url = &sources.pages[page].url;
        *docs = Some(urls::encoded(url) + &written[path.len()..]);
        let index = loaded.text.lines().position(|line| line.contains(&written));
        links.push(Link {
            file: loaded.name.clone(),
            line: index.unwrap_or(0) + 1,
            url: Some(url.clone()),
            anchor: anchor.into(),
            written,
        });
    }
    LinkedPolicy {
        policy,
        links,
        complaint: complaint_of_missing(missing, loaded, config),
    }
}

fn complaint_of_missing(
    pages: BTreeSet<String>,
    loaded: &Loaded,
    config: &Config,
) -> Option<Diagnostic> {
    let pages = Vec::from_iter(pages).join(", ");
    if pages.is_empty() {
        return None;
    }
    let severity = match config.folder.confined(Path::new(&loaded.name)) {
        Ok(_) => Severity::Warning,
        // A policy from elsewhere was written for other pages.
        Err(_) => Severity::Note,
    };
    let message =
        format!("answers will not link to these pages, which the site does not have: {pages}");
    Some(Diagnostic::new(
        severity,
        "policy-docs",
        &loaded.name,
        message,
    ))
}
