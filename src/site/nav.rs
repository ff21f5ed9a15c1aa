//! The navigation tree, and the part of it that each page shows.

use super::config::Config;
use super::sources::Sources;
use super::yaml::text_of;
use super::{markdown, urls};
use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use crate::widgets::html::{Html, html};
use serde_json::Value;

/// A page shows this many entries on each side of its own, so its size does not grow with the site.
const REACH: usize = 40;
/// Up to this many entries, every top-level section is open.
const SMALL: usize = 45;
/// The page that lists everything, where a list had to be cut.
pub const CONTENTS: &str = "all-pages/";

enum Target {
    Page(usize),
    Link(String),
    Section(Vec<Entry>),
}

struct Entry {
    title: String,
    target: Target,
}

#[derive(Default)]
pub struct Nav {
    entries: Vec<Entry>,
    /// The pages in reading order.
    order: Vec<usize>,
    /// For each page: its place in that order, and the way to its first entry.
    places: Vec<Option<(usize, Vec<usize>)>>,
    size: usize,
    pub is_cut: bool,
}

fn configured(
    list: &Value,
    config: &Config,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let items = list
        .as_array()
        .map_or(std::slice::from_ref(list), Vec::as_slice)
        .iter();
    let pairs = items.flat_map(|item| {
        item.as_object().map_or(vec![(None, item)], |map| {
            map.iter()
                .map(|(title, target)| (Some(title.clone()), target))
                .collect()
        })
    });
    let entry = |(title, target): (Option<String>, &Value)| {
        if target.is_array() || target.is_object() {
            return Some(Entry {
                title: title.unwrap_or_default(),
                target: Target::Section(configured(target, config, sources, diagnostics)),
            });
        }
        let path = text_of(target);
        if let Some(index) = urls::join("", &path).and_then(|path| sources.with_source(&path)) {
            let page = &mut sources.pages[index];
            page.title = title.unwrap_or_else(|| page.title.clone());
            return Some(Entry {
                title: page.title.clone(),
                target: Target::Page(index),
            });
        }
        let (place, _) = path.split_once('#').unwrap_or((&path, ""));
        let known = urls::is_external(&path)
            || path.starts_with('/')
            || sources.files.contains_key(place)
            || sources.at_url(place).is_some();
        diagnostics.extend((!known).then(|| {
            config.complaint(
                Severity::Warning,
                &path,
                format!("the nav names `{path}`, which is not a page"),
            )
        }));
        known.then(|| Entry {
            title: title.unwrap_or(path.clone()),
            target: Target::Link(path),
        })
    };
    pairs.filter_map(entry).collect()
}

/// Without a `nav`: the index first, then pages, then folders, each by name.
fn automatic(sources: &Sources) -> Vec<Entry> {
    let mut pages: Vec<_> = sources
        .pages
        .iter()
        .enumerate()
        .filter(|(_, page)| !page.generated)
        .collect();
    pages.sort_by_cached_key(|(_, page)| {
        (
            urls::folder_of(&page.source)
                .split_terminator('/')
                .collect::<Vec<_>>(),
            !urls::is_index(&page.source),
            &page.source,
        )
    });
    let mut top = Vec::new();
    for (index, page) in pages {
        let mut level = &mut top;
        for folder in urls::folder_of(&page.source).split_terminator('/') {
            let title = markdown::capitalised(&folder.replace(['-', '_'], " "));
            if !matches!(level.last(), Some(Entry { title: last, target: Target::Section(_) }) if *last == title)
            {
                level.push(Entry {
                    title,
                    target: Target::Section(Vec::new()),
                });
            }
            level = match level.last_mut() {
                Some(Entry {
                    target: Target::Section(children),
                    ..
                }) => children,
                _ => unreachable!("a section was just made sure of"),
            };
        }
        level.push(Entry {
            title: page.title.clone(),
            target: Target::Page(index),
        });
    }
    top
}

impl Entry {
    fn first_page(&self) -> Option<usize> {
        match &self.target {
            Target::Page(page) => Some(*page),
            Target::Link(_) => None,
            Target::Section(children) => children.iter().find_map(Self::first_page),
        }
    }
}

/// How one page sees the tree.
pub struct Viewpoint<'a> {
    pub sources: &'a Sources,
    pub root: &'a str,
    pub page: Option<usize>,
    pub everything: bool,
}

impl Nav {
    pub fn new(config: &Config, sources: &mut Sources, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut entries = if config.value["nav"].is_null() {
            automatic(sources)
        } else {
            configured(&config.value["nav"], config, sources, diagnostics)
        };
        let mut nav = Self {
            places: vec![None; sources.pages.len()],
            ..Self::default()
        };
        nav.index(&entries, &mut Vec::new());
        let unlisted = sources.pages.iter().enumerate().filter(|&(index, page)| {
            page.generated && page.searchable && nav.places[index].is_none()
        });
        let tools: Vec<Entry> = unlisted
            .map(|(index, page)| Entry {
                title: page.title.clone(),
                target: Target::Page(index),
            })
            .collect();
        if !tools.is_empty() {
            nav.index(&tools, &mut vec![entries.len()]);
            entries.push(Entry {
                title: "Tools".into(),
                target: Target::Section(tools),
            });
        }
        Self { entries, ..nav }
    }

    fn index(&mut self, entries: &[Entry], way: &mut Vec<usize>) {
        self.size += entries.len();
        self.is_cut |= entries.len() > 2 * REACH;
        for (position, entry) in entries.iter().enumerate() {
            way.push(position);
            match &entry.target {
                Target::Page(page) if self.places[*page].is_none() => {
                    self.places[*page] = Some((self.order.len(), way.clone()));
                    self.order.push(*page);
                }
                Target::Section(children) => self.index(children, way),
                _ => {}
            }
            way.pop();
        }
    }

    /// The previous and the next page.
    pub fn neighbours(&self, page: usize) -> [Option<usize>; 2] {
        [-1, 1].map(|step| {
            self.order
                .get(self.places[page].as_ref()?.0.checked_add_signed(step)?)
                .copied()
        })
    }

    pub fn html(&self, from: &Viewpoint) -> Html {
        let way = from
            .page
            .and_then(|page| self.places[page].as_ref())
            .map_or(&[][..], |(_, way)| way);
        list(&self.entries, way, self.size <= SMALL, from)
    }
}

fn list(entries: &[Entry], way: &[usize], open_sections: bool, from: &Viewpoint) -> Html {
    let shown = if from.everything {
        entries.len()
    } else {
        2 * REACH
    };
    let start = way
        .first()
        .map_or(0, |own| own.saturating_sub(REACH))
        .min(entries.len().saturating_sub(shown));
    let link = |page: usize| {
        format!(
            "{}{}",
            from.root,
            urls::encoded(&from.sources.pages[page].url)
        )
    };
    let item = |(position, entry): (usize, &Entry)| match (&entry.target, entry.first_page()) {
        (&Target::Page(page), _) if Some(page) == from.page => {
            html!(
                "<li><a href=\"{}\" aria-current=\"page\">{}</a></li>",
                link(page),
                entry.title
            )
        }
        (&Target::Page(page), _) => {
            html!("<li><a href=\"{}\">{}</a></li>", link(page), entry.title)
        }
        (Target::Link(url), _) => html!(
            "<li><a href=\"{}{}\">{}</a></li>",
            (!urls::is_external(url) && !url.starts_with('/')).then_some(from.root),
            url,
            entry.title
        ),
        (Target::Section(_), Some(first))
            if way.first() != Some(&position) && !open_sections && !from.everything =>
        {
            html!(
                "<li><a class=\"closed\" href=\"{}\">{}</a></li>",
                link(first),
                entry.title
            )
        }
        (Target::Section(children), _) => html!(
            "<li><span>{}</span>{}</li>",
            entry.title,
            list(
                children,
                if way.first() == Some(&position) {
                    &way[1..]
                } else {
                    &[]
                },
                false,
                from
            )
        ),
    };
    let more = (entries.len() > shown).then(|| {
        html!(
            "<li><a class=\"closed\" href=\"{}{}\">All pages</a></li>",
            from.root,
            CONTENTS
        )
    });
    html!(
        "<ul>{}{}</ul>",
        entries
            .iter()
            .enumerate()
            .skip(start)
            .take(shown)
            .map(item)
            .collect::<Html>(),
        more
    )
}
