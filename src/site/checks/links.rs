//! Whether each link inside the site leads somewhere.

use crate::admin::file::Loaded;
use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use crate::engine::policy::Policy;
use crate::site::config::Config;
use crate::site::sources::Sources;
use crate::site::{Site, urls};
use std::collections::BTreeSet;

pub struct Link {
    pub file: String,
    pub line: usize,
    pub written: String,
    /// `None` if it leads above the site's root.
    pub url: Option<String>,
    pub anchor: String,
}

pub fn anchors_in(html: &str) -> BTreeSet<String> {
    let values = |key: &'static str| {
        html.split(key)
            .skip(1)
            .filter_map(|rest| rest.split_once('"'))
            .map(|(anchor, _)| html_escape::decode_html_entities(anchor).into_owned())
    };
    values(" id=\"").chain(values(" name=\"")).collect()
}

pub struct Targets<'a> {
    pub site: &'a Site<'a>,
    pub anchors: Vec<&'a BTreeSet<String>>,
    /// The files that are not pages.
    pub others: &'a BTreeSet<String>,
}

impl Targets<'_> {
    pub fn check(&self, link: &Link) -> Option<Diagnostic> {
        let complaint = |severity, why: &str| {
            Some(
                Diagnostic::new(
                    severity,
                    "broken-link",
                    &link.file,
                    format!("the link to `{}` {why}", link.written),
                )
                .on_line(link.line),
            )
        };
        let is_file = |url: &String| {
            self.others.contains(&urls::file_of(url))
                || self.others.contains(&format!("{url}/index.html"))
        };
        match link
            .url
            .as_ref()
            .and_then(|url| self.site.sources.at_url(url))
        {
            // On a tool's page the fragment is the tool's state.
            Some(page)
                if link.anchor.is_empty()
                    || link.anchor == "top"
                    || self.site.sources.pages[page].tool.is_some()
                    || self.anchors[page].contains(&link.anchor) =>
            {
                None
            }
            Some(_) => complaint(
                Severity::Warning,
                "names an anchor that the page does not have",
            ),
            None if link.url.as_ref().is_some_and(is_file) => None,
            None => complaint(Severity::Warning, "leads to no page or file of the site"),
        }
    }
}

/// The policies with URLs in place of their `docs` paths, and those pointers as links to check.
pub fn with_urls(
    loaded: &[Loaded],
    sources: &Sources,
    config: &Config,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Policy>, Vec<Link>) {
    let mut links = Vec::new();
    let translate = |loaded: &Loaded| {
        let (mut policy, mut missing) = (loaded.policy.clone(), BTreeSet::new());
        for docs in policy.docs_mut() {
            let Some(written) = docs.take() else { continue };
            let (path, anchor) = written.split_once('#').unwrap_or((&written, ""));
            let Some(url) = sources
                .with_source(path)
                .map(|page| sources.pages[page].url.clone())
            else {
                missing.insert(path.to_owned());
                continue;
            };
            *docs = Some(urls::encoded(&url) + &written[path.len()..]);
            let line = loaded
                .text
                .lines()
                .position(|line| line.contains(&written))
                .unwrap_or(0)
                + 1;
            links.push(Link {
                file: loaded.name.clone(),
                line,
                url: Some(url),
                anchor: anchor.into(),
                written: written.clone(),
            });
        }
        // A policy from elsewhere was written for other pages.
        let severity = if config.confined(loaded.name.as_ref()).is_ok() {
            Severity::Warning
        } else {
            Severity::Note
        };
        let pages = missing.into_iter().collect::<Vec<_>>().join(", ");
        diagnostics.extend((!pages.is_empty()).then(|| {
            Diagnostic::new(
                severity,
                "policy-docs",
                &loaded.name,
                format!(
                    "answers will not link to these pages, which the site does not have: {pages}"
                ),
            )
        }));
        policy
    };
    (loaded.iter().map(translate).collect(), links)
}
