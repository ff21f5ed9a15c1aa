//! What a folder's own file says about its part of the navigation.

use crate::site::config::NavPlugin;
use crate::site::yaml;
use serde_json::Value;

const KEYS_OF_NAV: &[&str] = &[
    "append_unmatched",
    "flatten_single_child_sections",
    "hide",
    "ignore",
    "nav",
    "preserve_directory_names",
    "sort",
    "title",
    "use_index_title",
];
const KEYS_OF_PAGES: &[&str] = &[
    "arrange",
    "collapse",
    "collapse_single_pages",
    "hide",
    "ignore_case",
    "nav",
    "order",
    "order_by",
    "sort_type",
    "title",
];

/// Those that the folders below inherit.
#[derive(Clone, Default)]
pub struct Rules {
    pub sort: Sort,
    /// Patterns, from the folder of pages.
    pub ignored: Vec<String>,
    pub appends_unmatched: bool,
    pub flattens_only_child: bool,
    pub keeps_folder_names: bool,
    pub uses_index_title: bool,
    /// Whether the index is sorted like any other page.
    pub sorts_index: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Sort {
    pub by: SortKey,
    pub is_descending: bool,
    /// Numbers go by their value.
    pub is_natural: bool,
    pub ignores_case: bool,
    pub sections: Sections,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum SortKey {
    #[default]
    Path,
    FileName,
    Title,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sections {
    First,
    #[default]
    Last,
    Mixed,
}

pub fn unknown_keys(plugin: NavPlugin, written: &Value) -> impl Iterator<Item = &str> {
    let known = match plugin {
        NavPlugin::AwesomeNav => KEYS_OF_NAV,
        NavPlugin::AwesomePages => KEYS_OF_PAGES,
    };
    yaml::keys(written).filter(|key| !known.contains(key))
}

impl Rules {
    pub fn at_top(plugin: Option<NavPlugin>) -> Self {
        let mut rules = Self::default();
        rules.sort.is_natural = plugin == Some(NavPlugin::AwesomeNav);
        rules
    }

    /// With what is written for a folder, or for one pattern in it.
    pub fn changed_by(&self, written: &Value, folder: &str, plugin: Option<NavPlugin>) -> Self {
        let mut rules = self.clone();
        let set =
            |switch: &mut bool, key: &str| *switch = written[key].as_bool().unwrap_or(*switch);
        match plugin {
            Some(NavPlugin::AwesomeNav) => {
                set(&mut rules.appends_unmatched, "append_unmatched");
                set(
                    &mut rules.flattens_only_child,
                    "flatten_single_child_sections",
                );
                set(&mut rules.keeps_folder_names, "preserve_directory_names");
                set(&mut rules.uses_index_title, "use_index_title");
                rules.sort.change(&written["sort"]);
                if !written["ignore"].is_null() {
                    rules.ignored = self.ignoring(&written["ignore"], folder);
                }
            }
            Some(NavPlugin::AwesomePages) => {
                set(&mut rules.flattens_only_child, "collapse_single_pages");
                rules.sort = Sort::of_pages_file(written);
                rules.sorts_index = rules.sort.sections == Sections::Mixed;
            }
            None => {}
        }
        rules
    }

    fn ignoring(&self, written: &Value, folder: &str) -> Vec<String> {
        let mut patterns = Vec::new();
        for pattern in yaml::texts(written) {
            match pattern.strip_prefix('/') {
                _ if pattern == "$inherit" => patterns.extend(self.ignored.clone()),
                Some(anchored) => patterns.push(format!("{}{anchored}", globset::escape(folder))),
                None => patterns.push(format!("{}**/{pattern}", globset::escape(folder))),
            }
        }
        patterns
    }
}

impl Sort {
    fn change(&mut self, written: &Value) {
        self.by = match written["by"].as_str() {
            Some("path") => SortKey::Path,
            Some("filename") => SortKey::FileName,
            Some("title") => SortKey::Title,
            _ => self.by,
        };
        self.sections = match written["sections"].as_str() {
            Some("first") => Sections::First,
            Some("last") => Sections::Last,
            Some("mixed") => Sections::Mixed,
            _ => self.sections,
        };
        if let Some(direction) = written["direction"].as_str() {
            self.is_descending = direction == "desc";
        }
        if let Some(kind) = written["type"].as_str() {
            self.is_natural = kind == "natural";
        }
        self.ignores_case = written["ignore_case"]
            .as_bool()
            .unwrap_or(self.ignores_case);
    }

    fn of_pages_file(written: &Value) -> Self {
        let is_given = |key: &&str| !written[*key].is_null();
        let is_sorted = ["order", "order_by", "sort_type", "ignore_case"]
            .iter()
            .any(is_given);
        Self {
            by: match written["order_by"] == "title" {
                true => SortKey::Title,
                false => SortKey::Path,
            },
            is_descending: written["order"] == "desc",
            is_natural: written["sort_type"] == "natural",
            ignores_case: written["ignore_case"] == true,
            sections: match is_sorted {
                true => Sections::Mixed,
                false => Sections::Last,
            },
        }
    }
}
