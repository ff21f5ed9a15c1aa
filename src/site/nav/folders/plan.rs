//! Reads the `nav` of a folder's file, and gives each page and folder that it names its place.

use super::rules::Rules;
use super::{Folder, Walk};
use crate::engine::finding::Severity;
use crate::site::config::NavPlugin;
use crate::site::nav::tree::{self, Entry};
use crate::site::{urls, yaml};
use regex::Regex;
use serde_json::Value;

/// Every page and folder right inside a folder.
pub const ANY: &str = "*";
/// The same for `awesome-pages`, which may add ` | flat` and ` | pattern`.
const REST: &str = "...";

pub enum Item {
    Done(Option<Entry>),
    Folder {
        path: String,
        title: Option<String>,
    },
    Section {
        title: String,
        items: Vec<Item>,
    },
    Pattern(Pattern),
    /// The rest, in its folders, as far as the pages' paths fit.
    Filtered(Filter),
}

pub enum Filter {
    Glob(String),
    Regex(Regex),
}

pub struct Pattern {
    pub glob: String,
    pub rules: Rules,
    pub must_match: bool,
    pub starts_with_index: bool,
}

impl Pattern {
    /// The index comes first, unless the file asks for an order of its own.
    pub fn rest(glob: &str, rules: &Rules) -> Self {
        Self {
            starts_with_index: !rules.sorts_index,
            ..Self::optional(glob, rules)
        }
    }

    fn optional(glob: &str, rules: &Rules) -> Self {
        Self {
            glob: glob.into(),
            rules: rules.clone(),
            must_match: false,
            starts_with_index: false,
        }
    }
}

impl Walk<'_> {
    pub(super) fn plan(&mut self, folder: &Folder) -> Vec<Item> {
        let (list, appends_rest) = match &folder.written["nav"] {
            Value::Null => (&folder.written["arrange"], true),
            nav => (nav, folder.rules.appends_unmatched),
        };
        let mut items = match list {
            Value::Null => Vec::new(),
            list => self.items(list, folder),
        };
        if appends_rest {
            items.push(Item::Pattern(match folder.written["nav"] {
                Value::Null => Pattern::rest(ANY, &folder.rules),
                _ => Pattern::optional(ANY, &folder.rules),
            }));
        }
        items
    }

    fn items(&mut self, list: &Value, folder: &Folder) -> Vec<Item> {
        let mut items = Vec::new();
        for written in yaml::one_or_many(list) {
            if let Some(glob) = written["glob"].as_str() {
                let rules = folder.rules.changed_by(written, &folder.path, self.plugin);
                items.push(Item::Pattern(Pattern {
                    must_match: written["ignore_no_matches"] != true,
                    ..Pattern::optional(glob, &rules)
                }));
                continue;
            }
            for (title, target) in tree::titled_items(written) {
                items.push(match target {
                    Value::Array(_) | Value::Object(_) => Item::Section {
                        title: title.unwrap_or_default().into(),
                        items: self.items(target, folder),
                    },
                    _ => self.item(title, &yaml::text_of(target), folder),
                });
            }
        }
        items
    }

    fn item(&mut self, title: Option<&str>, name: &str, folder: &Folder) -> Item {
        if let Some(item) = self.page_or_folder(title, name, folder) {
            return item;
        }
        let is_awesome_pages = self.plugin == Some(NavPlugin::AwesomePages);
        if let Some(filters) = name.strip_prefix(REST).filter(|_| is_awesome_pages) {
            return self.rest(filters, folder);
        }
        if title.is_none() && !is_awesome_pages {
            return Item::Pattern(Pattern {
                must_match: name != ANY,
                ..Pattern::optional(name, &folder.rules)
            });
        }
        if tree::leads_somewhere(self.sources, name) {
            return Item::Done(Some(Entry::link(title, name)));
        }
        let message = format!("the nav names `{name}`, which is not a page");
        self.report(Severity::Warning, folder, name, message);
        Item::Done(None)
    }

    fn rest(&mut self, filters: &str, folder: &Folder) -> Item {
        let filters = filters.trim_start_matches([' ', '|']);
        let (is_flat, filter) = match filters.strip_prefix("flat") {
            Some(after) => (true, after.trim_start_matches([' ', '|'])),
            None => (false, filters),
        };
        let glob = filter.trim_start_matches("glob=");
        match (filter.strip_prefix("regex=").map(Regex::new), glob) {
            (Some(Ok(regex)), _) => Item::Filtered(Filter::Regex(regex)),
            (Some(Err(_)), _) => {
                self.report(
                    Severity::Warning,
                    folder,
                    filter,
                    format!("`{filter}` cannot be read"),
                );
                Item::Done(None)
            }
            (None, "") if is_flat => Item::Pattern(Pattern::rest("**/*.md", &folder.rules)),
            (None, "") => Item::Pattern(Pattern::rest(ANY, &folder.rules)),
            (None, _) if is_flat => Item::Pattern(Pattern::rest(glob, &folder.rules)),
            (None, _) => Item::Filtered(Filter::Glob(glob.into())),
        }
    }

    fn page_or_folder(&mut self, title: Option<&str>, name: &str, folder: &Folder) -> Option<Item> {
        let path = urls::join(&folder.path, name).filter(|_| !name.starts_with('/'))?;
        if let Some(page) = self.sources.with_source(&path) {
            self.free.remove(&path);
            return Some(Item::Done(Some(Entry::named_page(
                self.sources,
                page,
                title,
            ))));
        }
        let path = format!("{}/", path.trim_end_matches('/'));
        // Each folder is entered once, and only from above, so no file can lead in circles.
        let is_below = path.starts_with(&folder.path) && self.folders.contains(&path);
        (is_below && self.free.remove(&path)).then(|| Item::Folder {
            path,
            title: title.map(Into::into),
        })
    }
}
