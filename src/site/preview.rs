//! A build that follows edits, and writes again only what they change.

use super::build::{Build, Built, Warnings, write_search_index};
use super::config::identity;
use super::history::COMMIT_LOG;
use super::output::Sink;
use super::project::{POLICIES, Project};
use super::sources::Page;
use super::tags;
use crate::diagnostic::{Failure, read_text};
use crate::engine::limits;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// All its paths are spelt as `identity` gives them.
pub struct Preview<'a> {
    build: Build<'a>,
    /// The pages and files that come from each path.
    uses: BTreeMap<PathBuf, Uses>,
    /// Those that the config, the policies and the templates come from.
    shared: BTreeSet<PathBuf>,
    /// Those in which a new file would join the site.
    folders: Vec<PathBuf>,
}

#[derive(Default)]
struct Uses {
    /// The page whose source it is.
    page: Option<usize>,
    includers: BTreeSet<usize>,
    /// The name under which it is copied.
    copy: Option<String>,
}

/// What a set of edits has come to.
#[derive(Default)]
pub struct Update {
    pub wrote_pages: bool,
    /// By their names in the site.
    pub copied_files: Vec<String>,
    /// They reach further than what was written, as a new title or page does.
    pub needs_full_build: bool,
}

impl<'a> Preview<'a> {
    pub fn build(project: &'a Project, sink: &dyn Sink) -> Result<Self, Failure> {
        let config = &project.config;
        let folders = [&config.docs_dir].into_iter().chain(&config.custom_dir);
        let mut preview = Self {
            build: Build::run(project, sink)?,
            uses: BTreeMap::new(),
            shared: BTreeSet::new(),
            folders: folders.map(|folder| identity(folder)).collect(),
        };
        preview.note_sources();
        preview.note_inputs(0..preview.build.pages.len());
        Ok(preview)
    }

    /// Fails if one of the messages is an error.
    pub fn judge(&self) -> Result<Built, Failure> {
        self.build.judge(Warnings::Pass)
    }

    /// `update` leaves it as it was, since that takes longer than the rest.
    pub fn write_search_index(&self, sink: &dyn Sink) -> Result<(), Failure> {
        write_search_index(&self.build.pages, sink)
    }

    /// After a failure, only a full build can go on.
    pub fn update(
        &mut self,
        edited: &BTreeSet<PathBuf>,
        sink: &dyn Sink,
    ) -> Result<Update, Failure> {
        let mut update = Update::default();
        if edited.iter().any(|path| self.is_shared(path)) || self.has_other_files(edited) {
            update.needs_full_build = true;
            return Ok(update);
        }
        let mut pages = BTreeSet::new();
        let mut files = Vec::new();
        for uses in edited.iter().filter_map(|path| self.uses.get(path)) {
            pages.extend(&uses.includers);
            files.extend(uses.copy.clone());
            if let Some(index) = uses.page
                && let Some(reach) = reread(&mut self.build, index)?
            {
                pages.insert(index);
                update.needs_full_build |= reach == Reach::OtherPages;
            }
        }
        let anchors = |build: &Build| -> Vec<BTreeSet<String>> {
            let linked = pages.iter().filter(|_| build.site.config.plugins.autorefs);
            linked
                .map(|&page| build.pages[page].anchors.clone())
                .collect()
        };
        let anchors_before = anchors(&self.build);
        self.build.redo(&pages, &files, sink)?;
        update.needs_full_build |= anchors(&self.build) != anchors_before;
        update.wrote_pages = !pages.is_empty();
        update.copied_files = files;
        self.note_inputs(pages);
        Ok(update)
    }

    fn note_sources(&mut self) {
        let sources = &self.build.site.sources;
        for (index, page) in sources.pages.iter().enumerate() {
            if !page.generated {
                let path = identity(Path::new(&page.file));
                let uses = self.uses.entry(path.clone()).or_default();
                // Links can make one file the source of two pages.
                if uses.page.replace(index).is_some() {
                    self.shared.insert(path);
                }
            }
        }
        for (name, path) in &sources.files {
            self.uses.entry(identity(path)).or_default().copy = Some(name.clone());
        }
        let policies = self.build.project.policies.iter();
        (self.shared).extend(policies.map(|loaded| identity(Path::new(&loaded.name))));
    }

    fn note_inputs(&mut self, pages: impl IntoIterator<Item = usize>) {
        for page in pages {
            for path in &self.build.pages[page].included {
                let uses = self.uses.entry(identity(path)).or_default();
                uses.includers.insert(page);
            }
        }
        let read = self.build.site.config.folder.shared_inputs();
        self.shared.extend(read.iter().map(|path| identity(path)));
    }

    /// Any TOML file may be a new policy, or a policy's private table.
    fn is_shared(&self, path: &Path) -> bool {
        let policies = identity(&self.build.site.config.folder.join(POLICIES));
        let is_toml = path.extension().is_some_and(|ending| ending == "toml");
        let site = &self.build.site;
        let shows_dates = site.config.plugins.git_dates.is_some() || site.macros.is_some();
        (shows_dates && path.ends_with(COMMIT_LOG))
            || self.shared.contains(path)
            || path == policies
            || (is_toml && !self.uses.contains_key(path))
    }

    /// Whether a file has come or gone.
    fn has_other_files(&self, edited: &BTreeSet<PathBuf>) -> bool {
        let may_have = |path: &PathBuf| {
            let uses = self.uses.get(path);
            let is_source = uses.is_some_and(|it| it.page.is_some() || it.copy.is_some());
            let is_inside = self.folders.iter().any(|folder| path.starts_with(folder));
            is_inside && !(is_source && path.is_file())
        };
        let site = &self.build.site;
        edited.iter().any(may_have) && !site.sources.is_complete(site.config)
    }
}

#[derive(PartialEq, Eq)]
enum Reach {
    OwnPage,
    OtherPages,
}

/// None if the page is as it was.
fn reread(build: &mut Build, index: usize) -> Result<Option<Reach>, Failure> {
    let config = build.site.config;
    let old = &mut build.site.sources.pages[index];
    let text = read_text(Path::new(&old.file), limits::PAGE_BYTES)?;
    let mut new = Page::new(&old.source, old.file.clone(), &text, config.url_style);
    if new.text == old.text && new.meta == old.meta && new.first_line() == old.first_line() {
        return Ok(None);
    }
    let has_new_title = new.title != old.own_title();
    let shows_elsewhere = has_new_title
        || tags::of_page(config, &new) != tags::of_page(config, old)
        || tags::has_marker(&new) != tags::has_marker(old)
        || new.mentions_git() != old.mentions_git();
    if old.title != old.own_title() {
        new.title.clone_from(&old.title);
    }
    new.tool = old.tool;
    *old = new;
    Ok(Some(match shows_elsewhere {
        true => Reach::OtherPages,
        false => Reach::OwnPage,
    }))
}
