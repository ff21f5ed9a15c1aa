//! The `tags` plugin: which pages have each tag, and which page lists them.

use super::config::Config;
use super::sources::{Page, Sources};
use super::yaml;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Tags {
    /// Each tag's, by title.
    pub pages: BTreeMap<String, Vec<usize>>,
    pub listing_page: Option<usize>,
}

impl Tags {
    pub fn new(config: &Config, sources: &Sources) -> Self {
        let Some(options) = &config.plugins.tags else {
            return Self::default();
        };
        let mut pages: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, page) in sources.pages.iter().enumerate() {
            for tag in of_page(config, page) {
                pages.entry(tag).or_default().push(index);
            }
        }
        for tagged in pages.values_mut() {
            tagged.dedup();
            tagged.sort_by_cached_key(|&index| sources.pages[index].title.to_lowercase());
        }
        let named = options.file.as_ref();
        let marked = || sources.pages.iter().position(has_marker);
        Self {
            pages,
            listing_page: named.and_then(|it| sources.with_source(it)).or_else(marked),
        }
    }
}

pub fn of_page(config: &Config, page: &Page) -> Vec<String> {
    match config.plugins.tags {
        Some(_) => yaml::texts(&page.meta["tags"]),
        None => Vec::new(),
    }
}

pub fn has_marker(page: &Page) -> bool {
    page.text.lines().any(is_marker)
}

pub fn is_marker(line: &str) -> bool {
    matches!(line.trim_end(), "[TAGS]" | "<!-- material/tags -->")
}

/// Material's, in the list of tags.
pub fn anchor(tag: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || "_-/ ".contains(*c);
    let kept: String = tag.trim().chars().filter(is_kept).collect();
    format!("tag:{}", kept.to_lowercase().replace(' ', "-"))
}
