//! The entries of the navigation, and the items of a written `nav` that they are made from.

use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use crate::site::config::{Config, Feature};
use crate::site::sources::Sources;
use crate::site::{urls, yaml};
use serde_json::Value;

pub struct Entry {
    pub title: String,
    pub target: Target,
    /// Whether a `nav` gave the title.
    pub is_named: bool,
}

pub enum Target {
    Page(usize),
    Link(String),
    Section {
        /// The page that the section's own title leads to.
        page: Option<usize>,
        children: Vec<Entry>,
    },
}

impl Entry {
    pub fn page(sources: &Sources, index: usize) -> Self {
        Self {
            title: sources.pages[index].title.clone(),
            target: Target::Page(index),
            is_named: false,
        }
    }

    /// A title that a `nav` gives to a page replaces the page's own.
    pub fn named_page(sources: &mut Sources, index: usize, title: Option<&str>) -> Self {
        if let Some(title) = title {
            sources.pages[index].title = title.into();
        }
        Self {
            is_named: title.is_some(),
            ..Self::page(sources, index)
        }
    }

    pub fn link(title: Option<&str>, url: &str) -> Self {
        Self {
            title: title.unwrap_or(url).into(),
            target: Target::Link(url.into()),
            is_named: true,
        }
    }

    pub fn section(title: &str, children: Vec<Self>) -> Self {
        Self {
            title: title.into(),
            target: Target::Section {
                page: None,
                children,
            },
            is_named: true,
        }
    }

    pub fn first_page(&self) -> Option<usize> {
        match &self.target {
            Target::Page(page) => Some(*page),
            Target::Link(_) => None,
            Target::Section { page, children } => {
                page.or_else(|| children.iter().find_map(Self::first_page))
            }
        }
    }
}

/// With `navigation.indexes` a section's index stands for the section, and with `section-index` its
/// first page does, if that has no title in the `nav`.
pub fn lift_section_pages(entries: &mut [Entry], config: &Config, sources: &Sources) {
    let stands_for_section = |(position, child): (usize, &Entry)| {
        let Target::Page(page) = child.target else {
            return None;
        };
        let is_index = urls::is_index(&sources.pages[page].source);
        let is_lifted = (is_index && config.appearance.has(Feature::SectionPages))
            || (position == 0 && !child.is_named && config.plugins.section_index);
        is_lifted.then_some((position, page))
    };
    for entry in entries {
        if let Target::Section { page, children } = &mut entry.target {
            if let Some((position, own)) = children.iter().enumerate().find_map(stands_for_section)
            {
                children.remove(position);
                *page = Some(own);
            }
            lift_section_pages(children, config, sources);
        }
    }
}

/// Each item of a list, with its title if it has one.
pub fn titled_items(list: &Value) -> Vec<(Option<&str>, &Value)> {
    let mut items = Vec::new();
    for item in yaml::one_or_many(list) {
        match item {
            Value::Object(_) => items.extend(yaml::entries(item).map(|(it, to)| (Some(it), to))),
            _ => items.push((None, item)),
        }
    }
    items
}

/// Whether something that is no page's source can be linked to.
pub fn leads_somewhere(sources: &Sources, link: &str) -> bool {
    let (place, _) = link.split_once('#').unwrap_or((link, ""));
    urls::is_absolute(link) || sources.files.contains_key(place) || sources.at_url(place).is_some()
}

/// Reads the config's `nav`.
pub struct Reader<'a> {
    pub config: &'a Config,
    pub sources: &'a mut Sources,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    pub fn list(&mut self, list: &Value) -> Vec<Entry> {
        let items = titled_items(list).into_iter();
        items
            .filter_map(|(title, target)| self.entry(title, target))
            .collect()
    }

    fn entry(&mut self, title: Option<&str>, target: &Value) -> Option<Entry> {
        if target.is_array() || target.is_object() {
            return Some(Entry::section(title.unwrap_or_default(), self.list(target)));
        }
        let path = yaml::text_of(target);
        if let Some(source) = urls::join("", &path)
            && let Some(index) = self.sources.with_source(&source)
        {
            return Some(Entry::named_page(self.sources, index, title));
        }
        if !leads_somewhere(self.sources, &path) {
            let message = format!("the nav names `{path}`, which is not a page");
            let complaint = self.config.complaint(Severity::Warning, &path, message);
            self.diagnostics.push(complaint);
            return None;
        }
        Some(Entry::link(title, &path))
    }
}
