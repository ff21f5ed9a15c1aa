//! The navigation tree, and each page's place in it.

mod folders;
mod tree;
mod view;

pub use tree::{Entry, Target};
pub use view::{CONTENTS, Extent, Viewpoint};

use super::config::Config;
use super::sources::Sources;
use super::yaml;
use crate::diagnostic::Diagnostic;
use crate::site::html::Html;
use ignore::gitignore::GitignoreBuilder;
use view::{LONGEST_LIST, Sections};

/// Up to this many entries, every top-level section is open.
const SMALL: usize = 45;
/// A page that is listed more often opens the sections of only its first entries.
const MOST_WAYS: usize = 4;

#[derive(Default)]
pub struct Nav {
    pub entries: Vec<Entry>,
    /// The pages in reading order.
    order: Vec<usize>,
    /// For each page of the site.
    places: Vec<Option<Place>>,
    /// The number of entries on all levels.
    size: usize,
    /// Whether a list is too long for a page to show it whole.
    pub is_cut: bool,
}

#[derive(Clone)]
struct Place {
    /// Of the page's first entry.
    in_order: usize,
    /// To each of its entries: the position to take on each level of the tree.
    ways: Vec<Vec<usize>>,
}

impl Nav {
    pub fn new(config: &Config, sources: &mut Sources, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let written = &config.written["nav"];
        let mut entries = if written.is_null() || config.plugins.folder_nav.is_some() {
            unlist(config, sources);
            folders::entries(config, sources, diagnostics)
        } else {
            let mut reader = tree::Reader {
                config,
                sources,
                diagnostics,
            };
            reader.list(written)
        };
        tree::lift_section_pages(&mut entries, config, sources);
        let mut nav = Self {
            places: vec![None; sources.pages.len()],
            ..Self::default()
        };
        nav.index(&entries, &mut Vec::new());
        let tools = nav.unplaced_tools(sources);
        if !tools.is_empty() {
            nav.index(&tools, &mut vec![entries.len()]);
            entries.push(Entry::section("Tools", tools));
        }
        Self { entries, ..nav }
    }

    fn unplaced_tools(&self, sources: &Sources) -> Vec<Entry> {
        let mut tools = Vec::new();
        for (index, page) in sources.pages.iter().enumerate() {
            if page.generated && page.is_listed && self.places[index].is_none() {
                tools.push(Entry::page(sources, index));
            }
        }
        tools
    }

    /// Notes the place of each page among and below these entries, which `way` leads to.
    fn index(&mut self, entries: &[Entry], way: &mut Vec<usize>) {
        self.size += entries.len();
        self.is_cut |= entries.len() > LONGEST_LIST;
        for (position, entry) in entries.iter().enumerate() {
            way.push(position);
            match &entry.target {
                &Target::Page(page) => self.place(page, way),
                Target::Section { page, children } => {
                    if let &Some(page) = page {
                        self.place(page, way);
                    }
                    self.index(children, way);
                }
                Target::Link(_) => {}
            }
            way.pop();
        }
    }

    fn place(&mut self, page: usize, way: &[usize]) {
        let place = self.places[page].get_or_insert_with(|| {
            self.order.push(page);
            Place {
                in_order: self.order.len() - 1,
                ways: Vec::new(),
            }
        });
        if place.ways.len() < MOST_WAYS {
            place.ways.push(way.into());
        }
    }

    pub fn previous(&self, page: usize) -> Option<usize> {
        let place = self.places[page].as_ref()?;
        self.order.get(place.in_order.checked_sub(1)?).copied()
    }

    pub fn next(&self, page: usize) -> Option<usize> {
        let place = self.places[page].as_ref()?;
        self.order.get(place.in_order + 1).copied()
    }

    fn ways(&self, from: &Viewpoint) -> Vec<&[usize]> {
        let place = from.page.and_then(|page| self.places[page].as_ref());
        let ways = place.into_iter().flat_map(|place| &place.ways);
        ways.map(Vec::as_slice).collect()
    }

    pub fn html(&self, from: &Viewpoint) -> Html {
        let sections = if self.size <= SMALL {
            Sections::Open
        } else {
            Sections::Closed
        };
        from.list(&self.entries, &self.ways(from), sections)
    }

    /// The top level alone.
    pub fn tabs(&self, from: &Viewpoint) -> Html {
        from.tabs(&self.entries, &self.ways(from))
    }
}

/// `not_in_nav` keeps pages out of a navigation that is made from the folders.
fn unlist(config: &Config, sources: &mut Sources) {
    let mut patterns = GitignoreBuilder::new("");
    for entry in yaml::texts(&config.written["not_in_nav"]) {
        for line in entry.lines() {
            // A line that is no pattern matches nothing.
            _ = patterns.add_line(None, line.split(" #").next().unwrap_or(line).trim());
        }
    }
    let Ok(patterns) = patterns.build() else {
        return;
    };
    for page in &mut sources.pages {
        let is_folder = false;
        page.is_listed &=
            !(patterns.matched_path_or_any_parents(&page.source, is_folder)).is_ignore();
    }
}
