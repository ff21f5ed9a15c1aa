//! The part of the navigation that one page shows.

use super::tree::{Entry, Target};
use crate::site::html::{Html, html};
use crate::site::sources::Sources;
use crate::site::urls;
use std::ops::Range;

/// A page shows this many entries on each side of its own, so its size does not grow with the site.
const REACH: usize = 40;
pub const LONGEST_LIST: usize = 2 * REACH;
/// The page that lists everything, where a list had to be cut.
pub const CONTENTS: &str = "all-pages/";

/// How one page sees the tree.
pub struct Viewpoint<'a> {
    pub sources: &'a Sources,
    /// The way from that page to the site's root.
    pub root: &'a str,
    pub page: Option<usize>,
    pub extent: Extent,
    /// What a link to a tool ends in, so that it opens the page's cluster.
    pub tool_fragment: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Nearby,
    Everything,
}

/// How a list shows the sections that do not hold the page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sections {
    Open,
    /// As a link to their first page.
    Closed,
}

impl Viewpoint<'_> {
    /// Each way leads from these entries to one of the page's own.
    pub(super) fn list(&self, entries: &[Entry], ways: &[&[usize]], sections: Sections) -> Html {
        let shown = self.window(entries.len(), ways);
        let mut items = Html::default();
        for position in shown.clone() {
            let onward = ways.iter().filter_map(|way| way.strip_prefix(&[position]));
            let onward: Vec<&[usize]> = onward.collect();
            let entry = &entries[position];
            items.push(match onward.is_empty() {
                true => html!("<li>{}</li>", self.item(entry, &[], sections)),
                false => html!(
                    "<li class=\"here\">{}</li>",
                    self.item(entry, &onward, Sections::Open)
                ),
            });
        }
        if shown.len() < entries.len() {
            let all_pages = closed(&format!("{}{CONTENTS}", self.root), "All pages");
            items.push(html!("<li>{}</li>", all_pages));
        }
        html!("<ul>{}</ul>", items)
    }

    pub(super) fn tabs(&self, entries: &[Entry], ways: &[&[usize]]) -> Html {
        let mut tabs = Html::default();
        for position in self.window(entries.len(), ways) {
            let entry = &entries[position];
            let is_here = ways.iter().any(|way| way.starts_with(&[position]));
            if let Some(url) = self.start_of(entry) {
                let current = is_here.then(|| html!(" aria-current=\"true\""));
                tabs.push(html!("<a href=\"{}\"{}>{}</a>", url, current, entry.title));
            }
        }
        tabs
    }

    /// The positions that are shown of a list.
    fn window(&self, length: usize, ways: &[&[usize]]) -> Range<usize> {
        if self.extent == Extent::Everything || length <= LONGEST_LIST {
            return 0..length;
        }
        let own = ways.iter().find_map(|way| way.first().copied());
        let centred = own.unwrap_or(0).saturating_sub(REACH);
        let start = centred.min(length - LONGEST_LIST);
        start..start + LONGEST_LIST
    }

    fn item(&self, entry: &Entry, ways: &[&[usize]], sections: Sections) -> Html {
        let title = &entry.title;
        match &entry.target {
            &Target::Page(page) => self.link_to(page, title),
            Target::Link(url) => html!(
                "<a href=\"{}\">{}</a>",
                urls::located(self.root, url),
                title
            ),
            &Target::Section {
                page: Some(page),
                ref children,
            } if children.is_empty() => self.link_to(page, title),
            Target::Section { page, children } => {
                if sections == Sections::Closed
                    && self.extent == Extent::Nearby
                    && let Some(first) = entry.first_page()
                {
                    return closed(&self.url_of(first), title);
                }
                let heading = match *page {
                    Some(page) => self.link_to(page, title),
                    None => html!("{}", title),
                };
                let list = self.list(children, ways, Sections::Closed);
                html!("<span>{}</span>{}", heading, list)
            }
        }
    }

    fn link_to(&self, page: usize, title: &str) -> Html {
        let current = (Some(page) == self.page).then(|| html!(" aria-current=\"page\""));
        html!("<a href=\"{}\"{}>{}</a>", self.url_of(page), current, title)
    }

    /// Where a click on the entry leads.
    fn start_of(&self, entry: &Entry) -> Option<String> {
        match &entry.target {
            &Target::Page(page) => Some(self.url_of(page)),
            Target::Link(url) => Some(urls::located(self.root, url)),
            Target::Section { children, .. } => match entry.first_page() {
                Some(page) => Some(self.url_of(page)),
                None => children.iter().find_map(|child| self.start_of(child)),
            },
        }
    }

    fn url_of(&self, page: usize) -> String {
        let page = &self.sources.pages[page];
        let fragment = page.tool.map_or("", |_| self.tool_fragment);
        format!("{}{}{fragment}", self.root, urls::encoded(&page.url))
    }
}

fn closed(url: &str, title: &str) -> Html {
    html!("<a class=\"closed\" href=\"{}\">{}</a>", url, title)
}
