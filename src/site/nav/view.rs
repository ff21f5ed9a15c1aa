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
    /// `way` leads from these entries to the page's own. It is empty if that is not below them.
    pub(super) fn list(&self, entries: &[Entry], way: &[usize], sections: Sections) -> Html {
        let shown = self.window(entries.len(), way.first().copied());
        let mut items = Html::default();
        for position in shown.clone() {
            let entry = &entries[position];
            items.push(match way.split_first() {
                Some((&own, onward)) if own == position => self.item(entry, onward, Sections::Open),
                _ => self.item(entry, &[], sections),
            });
        }
        if shown.len() < entries.len() {
            items.push(closed(&format!("{}{CONTENTS}", self.root), "All pages"));
        }
        html!("<ul>{}</ul>", items)
    }

    /// The positions that are shown of a list.
    fn window(&self, length: usize, own: Option<usize>) -> Range<usize> {
        if self.extent == Extent::Everything || length <= LONGEST_LIST {
            return 0..length;
        }
        let centred = own.unwrap_or(0).saturating_sub(REACH);
        let start = centred.min(length - LONGEST_LIST);
        start..start + LONGEST_LIST
    }

    fn item(&self, entry: &Entry, way: &[usize], sections: Sections) -> Html {
        let title = &entry.title;
        match &entry.target {
            &Target::Page(page) if Some(page) == self.page => html!(
                "<li><a href=\"{}\" aria-current=\"page\">{}</a></li>",
                self.url_of(page),
                title
            ),
            &Target::Page(page) => link(&self.url_of(page), title),
            Target::Link(url) => link(&urls::located(self.root, url), title),
            Target::Section(children) => {
                if sections == Sections::Closed
                    && self.extent == Extent::Nearby
                    && let Some(first) = entry.first_page()
                {
                    return closed(&self.url_of(first), title);
                }
                let list = self.list(children, way, Sections::Closed);
                html!("<li><span>{}</span>{}</li>", title, list)
            }
        }
    }

    fn url_of(&self, page: usize) -> String {
        let page = &self.sources.pages[page];
        let fragment = page.tool.map_or("", |_| self.tool_fragment);
        format!("{}{}{fragment}", self.root, urls::encoded(&page.url))
    }
}

fn link(url: &str, title: &str) -> Html {
    html!("<li><a href=\"{}\">{}</a></li>", url, title)
}

fn closed(url: &str, title: &str) -> Html {
    html!(
        "<li><a class=\"closed\" href=\"{}\">{}</a></li>",
        url,
        title
    )
}
