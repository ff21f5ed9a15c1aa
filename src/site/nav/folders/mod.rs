//! The navigation as the folders give it: as MkDocs orders them, or as each folder's file says, for
//! the plugins `awesome-nav` and `awesome-pages`.

mod plan;
mod rules;
mod sort;

use super::tree::{Entry, Target};
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::Severity;
use crate::site::config::{Config, NavPlugin, on_line_with};
use crate::site::sources::Sources;
use crate::site::{titles, urls, yaml};
use globset::{GlobBuilder, GlobSet};
use plan::{Filter, Item, Pattern};
use rules::Rules;
use serde_json::Value;
use sort::Matched;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub fn entries(
    config: &Config,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let mut walk = Walk {
        plugin: config.plugins.folder_nav.as_ref().map(|it| it.plugin),
        folders: BTreeSet::new(),
        free: BTreeSet::new(),
        config,
        sources,
        diagnostics,
    };
    walk.find_paths();
    let mut top = walk.open("", &Rules::at_top(walk.plugin));
    if walk.plugin == Some(NavPlugin::AwesomePages) && !config.written["nav"].is_null() {
        top.file.clone_from(&config.file);
        top.text = config.lines().collect::<Vec<_>>().join("\n");
        top.written = serde_json::json!({ "nav": config.written["nav"] });
    }
    walk.children(&top)
}

struct Walk<'a> {
    config: &'a Config,
    plugin: Option<NavPlugin>,
    sources: &'a mut Sources,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Those that hold pages, each with a slash at its end.
    folders: BTreeSet<String>,
    /// The pages and folders that have no place yet, and that a pattern may take.
    free: BTreeSet<String>,
}

struct Folder {
    path: String,
    /// Its file for the navigation, which need not exist.
    file: PathBuf,
    text: String,
    written: Value,
    rules: Rules,
}

impl Walk<'_> {
    fn find_paths(&mut self) {
        for page in self.sources.pages.iter().filter(|page| !page.generated) {
            let ends = page.source.match_indices('/');
            (self.folders).extend(ends.map(|(slash, _)| page.source[..=slash].to_owned()));
            if page.is_listed {
                self.free.insert(page.source.clone());
            }
        }
        self.free.extend(self.folders.iter().cloned());
    }

    fn open(&mut self, path: &str, inherited: &Rules) -> Folder {
        let mut folder = Folder {
            path: path.into(),
            file: PathBuf::new(),
            text: String::new(),
            written: Value::Null,
            rules: Rules::default(),
        };
        if let Some(options) = &self.config.plugins.folder_nav {
            folder.file = self.config.docs_dir.join(path).join(&options.file_name);
            self.read(&mut folder, options.plugin);
        }
        folder.rules = inherited.changed_by(&folder.written, path, self.plugin);
        folder
    }

    fn read(&mut self, folder: &mut Folder, plugin: NavPlugin) {
        let site = &self.config.folder;
        folder.text = site.read_shared(&folder.file).unwrap_or_default();
        if !folder.file.exists() {
            return;
        }
        match site.read_yaml(&folder.file) {
            Ok(written) => folder.written = written,
            Err(Failure(causes)) => {
                for mut cause in causes {
                    cause.severity = Severity::Warning;
                    cause.message = format!("this file is not used: {}", cause.message);
                    self.diagnostics.push(cause);
                }
            }
        }
        for key in rules::unknown_keys(plugin, &folder.written) {
            let message = format!("`{key}` is not supported here, and is ignored");
            self.report(Severity::Note, folder, key, message);
        }
    }

    fn report(&mut self, severity: Severity, folder: &Folder, word: &str, message: String) {
        let diagnostic = Diagnostic::new(severity, "config", folder.file.display(), message);
        (self.diagnostics).push(on_line_with(diagnostic, &folder.text, word));
    }

    /// What a file names goes before what its patterns match.
    fn children(&mut self, folder: &Folder) -> Vec<Entry> {
        let mut items = self.plan(folder);
        self.enter_named_folders(&mut items, folder);
        self.finish(items, folder)
    }

    fn enter_named_folders(&mut self, items: &mut [Item], parent: &Folder) {
        for item in items {
            match item {
                Item::Folder { path, title } => {
                    let folder = self.open(path, &parent.rules);
                    *item = Item::Done(self.section(&folder, title.take()));
                }
                Item::Section { items, .. } => self.enter_named_folders(items, parent),
                Item::Done(_) | Item::Pattern(_) | Item::Filtered(_) => {}
            }
        }
    }

    fn finish(&mut self, items: Vec<Item>, folder: &Folder) -> Vec<Entry> {
        let mut entries = Vec::new();
        for item in items {
            match item {
                Item::Done(entry) => entries.extend(entry),
                Item::Section { title, items } => {
                    entries.push(Entry::section(&title, self.finish(items, folder)));
                }
                Item::Pattern(pattern) => entries.extend(self.matching(&pattern, folder)),
                Item::Filtered(filter) => entries.extend(self.filtered(&filter, folder)),
                Item::Folder { .. } => {}
            }
        }
        entries
    }

    /// None if no page is left for it.
    fn section(&mut self, folder: &Folder, title: Option<String>) -> Option<Entry> {
        let title = title.unwrap_or_else(|| self.title_of(folder));
        let mut children = self.children(folder);
        let flattens = folder.written["collapse"].as_bool();
        match children.as_slice() {
            [] => None,
            [only]
                if !matches!(only.target, Target::Link(_))
                    && flattens.unwrap_or(folder.rules.flattens_only_child) =>
            {
                children.pop()
            }
            _ => Some(Entry::section(&title, children)),
        }
    }

    fn title_of(&self, folder: &Folder) -> String {
        let name = folder.path.rsplit('/').nth(1).unwrap_or_default();
        let of_index = || {
            let index = self
                .sources
                .with_source(&format!("{}index.md", folder.path))?;
            yaml::text(&self.sources.pages[index].meta["title"])
        };
        yaml::text(&folder.written["title"])
            .or_else(|| folder.rules.keeps_folder_names.then(|| name.into()))
            .or_else(|| of_index().filter(|_| folder.rules.uses_index_title))
            .unwrap_or_else(|| titles::from_name(name))
    }

    fn matching(&mut self, pattern: &Pattern, folder: &Folder) -> Vec<Entry> {
        let paths = self.free_paths(pattern, folder);
        if paths.is_empty() && pattern.must_match {
            let message = format!("the nav names `{}`, which matches no page", pattern.glob);
            self.report(Severity::Warning, folder, &pattern.glob, message);
        }
        for path in &paths {
            self.free.remove(path);
        }
        let mut matches = Vec::new();
        for path in paths {
            let entry = match self.sources.with_source(&path) {
                Some(page) => Some(Entry::page(self.sources, page)),
                None => self.unless_hidden(&path, &pattern.rules),
            };
            matches.extend(entry.map(|entry| Matched { path, entry }));
        }
        pattern.rules.sort.apply(&mut matches);
        if pattern.starts_with_index {
            let is_index =
                |path: &str| urls::is_index(path) && urls::folder_of(path) == folder.path;
            matches.sort_by_key(|matched| !is_index(&matched.path));
        }
        matches.into_iter().map(|matched| matched.entry).collect()
    }

    /// The pages that do not fit, and all folders, stay free for a later `...`.
    fn filtered(&mut self, filter: &Filter, folder: &Folder) -> Vec<Entry> {
        let fits: Box<dyn Fn(&str) -> bool> = match filter {
            Filter::Regex(regex) => Box::new(|path| regex.is_match(path)),
            Filter::Glob(glob) => {
                let set = glob_set([glob].into_iter());
                Box::new(move |path| set.is_match(path))
            }
        };
        let below = self.free.range(folder.path.clone()..);
        let below = below.take_while(|path| path.starts_with(&folder.path));
        let is_spared = |path: &&String| path.ends_with('/') || !fits(&path[folder.path.len()..]);
        let spared: Vec<String> = below.filter(is_spared).cloned().collect();
        for page in spared.iter().filter(|path| !path.ends_with('/')) {
            self.free.remove(page);
        }
        let entries = self.matching(&Pattern::rest(plan::ANY, &folder.rules), folder);
        self.free.extend(spared);
        entries
    }

    fn unless_hidden(&mut self, path: &str, rules: &Rules) -> Option<Entry> {
        let folder = self.open(path, rules);
        if folder.written["hide"] == true {
            return None;
        }
        self.section(&folder, None)
    }

    fn free_paths(&self, pattern: &Pattern, folder: &Folder) -> Vec<String> {
        let is_any_child = pattern.glob == plan::ANY;
        let wanted = glob_set([&pattern.glob].into_iter().filter(|_| !is_any_child));
        let ignored = glob_set(pattern.rules.ignored.iter());
        let fits = |set: &GlobSet, path: &str| {
            set.is_match(path.trim_end_matches('/')) || (path.ends_with('/') && set.is_match(path))
        };
        let mut paths = Vec::new();
        for path in self.free.range(folder.path.clone()..) {
            let Some(inside) = path.strip_prefix(&folder.path) else {
                break;
            };
            let is_wanted = match is_any_child {
                true => !inside.trim_end_matches('/').contains('/'),
                false => fits(&wanted, inside),
            };
            if is_wanted && !inside.is_empty() && !fits(&ignored, path) {
                paths.push(path.clone());
            }
        }
        paths
    }
}

/// A pattern that cannot be read matches nothing.
fn glob_set<'p>(patterns: impl Iterator<Item = &'p String>) -> GlobSet {
    let read = |pattern: &String| {
        GlobBuilder::new(pattern)
            .literal_separator(true)
            .build()
            .ok()
    };
    GlobSet::new(patterns.filter_map(read)).unwrap_or_default()
}
