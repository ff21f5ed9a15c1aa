//! The entries of the navigation, from the config's `nav` or from the folders.

use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use crate::site::config::Config;
use crate::site::sources::Sources;
use crate::site::{titles, urls, yaml};
use serde_json::Value;

pub struct Entry {
    pub title: String,
    pub target: Target,
}

pub enum Target {
    Page(usize),
    Link(String),
    Section(Vec<Entry>),
}

impl Entry {
    pub fn page(sources: &Sources, index: usize) -> Self {
        Self {
            title: sources.pages[index].title.clone(),
            target: Target::Page(index),
        }
    }

    pub fn section(title: &str, children: Vec<Self>) -> Self {
        Self {
            title: title.into(),
            target: Target::Section(children),
        }
    }

    pub fn first_page(&self) -> Option<usize> {
        match &self.target {
            Target::Page(page) => Some(*page),
            Target::Link(_) => None,
            Target::Section(children) => children.iter().find_map(Self::first_page),
        }
    }
}

/// A title that the config gives to a page replaces the page's own.
pub fn entries(
    config: &Config,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let nav = &config.value["nav"];
    if nav.is_null() {
        return from_folders(sources);
    }
    let mut reader = Reader {
        config,
        sources,
        diagnostics,
    };
    reader.list(nav)
}

struct Reader<'a> {
    config: &'a Config,
    sources: &'a mut Sources,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn list(&mut self, list: &Value) -> Vec<Entry> {
        let mut entries = Vec::new();
        for item in yaml::one_or_many(list) {
            if let Value::Object(titled) = item {
                for (title, target) in titled {
                    entries.extend(self.entry(Some(title), target));
                }
            } else {
                entries.extend(self.entry(None, item));
            }
        }
        entries
    }

    fn entry(&mut self, title: Option<&str>, target: &Value) -> Option<Entry> {
        if target.is_array() || target.is_object() {
            return Some(Entry::section(title.unwrap_or_default(), self.list(target)));
        }
        let path = yaml::text_of(target);
        if let Some(source) = urls::join("", &path)
            && let Some(index) = self.sources.with_source(&source)
        {
            if let Some(title) = title {
                self.sources.pages[index].title = title.into();
            }
            return Some(Entry::page(self.sources, index));
        }
        if !self.leads_somewhere(&path) {
            let message = format!("the nav names `{path}`, which is not a page");
            let complaint = self.config.complaint(Severity::Warning, &path, message);
            self.diagnostics.push(complaint);
            return None;
        }
        Some(Entry {
            title: title.unwrap_or(&path).into(),
            target: Target::Link(path),
        })
    }

    fn leads_somewhere(&self, link: &str) -> bool {
        let (place, _) = link.split_once('#').unwrap_or((link, ""));
        urls::is_absolute(link)
            || self.sources.files.contains_key(place)
            || self.sources.at_url(place).is_some()
    }
}

/// The index first, then pages, then folders, each by name.
fn from_folders(sources: &Sources) -> Vec<Entry> {
    let pages = &sources.pages;
    let folders_of = |index: usize| -> Vec<&str> {
        let folder = urls::folder_of(&pages[index].source);
        folder.split_terminator('/').collect()
    };
    let mut order: Vec<usize> = (0..pages.len())
        .filter(|&index| !pages[index].generated)
        .collect();
    order.sort_by_cached_key(|&index| {
        let source = &pages[index].source;
        (folders_of(index), !urls::is_index(source), source)
    });
    let mut top = Vec::new();
    for index in order {
        append(&mut top, &folders_of(index), Entry::page(sources, index));
    }
    top
}

/// Puts an entry last in the section for these folders. Entries come sorted, so that section is the
/// last of its level, or else new.
fn append(level: &mut Vec<Entry>, folders: &[&str], entry: Entry) {
    let Some((folder, deeper)) = folders.split_first() else {
        level.push(entry);
        return;
    };
    let title = titles::from_name(folder);
    if let Some(last) = level.last_mut()
        && last.title == title
        && let Target::Section(children) = &mut last.target
    {
        append(children, deeper, entry);
    } else {
        let mut children = Vec::new();
        append(&mut children, deeper, entry);
        level.push(Entry::section(&title, children));
    }
}
