//! After an edit, the preview writes only what has changed, and ends up as a full build would.

use crate::support::*;
use clusterdocs::diagnostic::Failure;
use clusterdocs::site::{Preview, Project, Sink, Warnings, build, identity};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Mutex;

#[derive(Default)]
struct Files(Mutex<BTreeMap<String, Vec<u8>>>);

impl Sink for Files {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        self.0.lock().unwrap().insert(name.into(), bytes.into());
        Ok(())
    }

    fn copy(&self, name: &str, from: &Path) -> Result<(), Failure> {
        self.write(name, &fs::read(from).unwrap())
    }
}

fn site() -> Folder {
    let config = "site_name: T\nplugins: [macros, autorefs, tags]\n\
        markdown_extensions: [pymdownx.snippets]\nnav: [index.md, {Named: a.md}, b.md]";
    Folder::with(&[
        ("mkdocs.yml", config),
        (
            "docs/index.md",
            "# Home\n\n[Part][part]\n\n{% include 'word.txt' %}",
        ),
        ("docs/a.md", "# A\n\n## Part\n\n--8<-- \"part.txt\""),
        ("docs/b.md", "# B\n\n--8<-- \"later.txt\""),
        ("docs/word.txt", "word"),
        ("docs/style.css", ""),
        ("part.txt", "One."),
    ])
}

/// The files that the edit has written, or None if it needs a full build.
fn written_after(name: &str, text: &str) -> Option<Vec<String>> {
    let folder = site();
    let project = Project::open(&folder.path(""), None).unwrap();
    let files = Files::default();
    let mut preview = Preview::build(&project, &files).unwrap();

    folder.write(name, text);
    let changes = Files::default();
    let update = preview.update(&[identity(&folder.path(name))].into(), &changes);
    if update.unwrap().needs_full_build {
        return None;
    }
    let written = changes.0.lock().unwrap().keys().cloned().collect();
    preview.write_search_index(&changes).unwrap();
    let mut files = files.0.into_inner().unwrap();
    files.extend(changes.0.into_inner().unwrap());

    let fresh = Files::default();
    let built = build(&project, &fresh, Warnings::Pass).unwrap();
    assert!(files == fresh.0.into_inner().unwrap(), "{name}");
    assert_eq!(preview.judge().unwrap().diagnostics, built.diagnostics);
    Some(written)
}

#[test]
fn an_edit_writes_only_the_pages_that_show_it() {
    let edits: [(&str, &str, &[&str]); 8] = [
        (
            "docs/a.md",
            "# A\n\n## Part\n\n[Gone](gone.md)",
            &["a/index.html"],
        ),
        ("part.txt", "Two.", &["a/index.html"]),
        ("later.txt", "Now there.", &["b/index.html"]),
        ("docs/style.css", "a {}", &["style.css"]),
        ("docs/b.md", "# B\n\n--8<-- \"later.txt\"", &[]),
        ("docs/.b.md.swp", "", &[]),
        ("serve.log", "Rebuilt", &[]),
        ("site/index.html", "", &[]),
    ];
    for (name, text, expected) in edits {
        assert_eq!(written_after(name, text).unwrap(), expected, "{name}");
    }
}

#[test]
fn an_edit_that_other_pages_show_needs_a_full_build() {
    for (name, text) in [
        ("docs/b.md", "# New title"),
        ("docs/b.md", "---\ntags: [new]\n---\n# B"),
        ("docs/a.md", "# A\n\n## Renamed"),
        ("docs/new.md", "# New"),
        ("docs/word.txt", "other"),
        ("mkdocs.yml", "site_name: U"),
        ("policies/c.toml", "format = 1"),
    ] {
        assert_eq!(written_after(name, text), None, "{name}");
    }
}
