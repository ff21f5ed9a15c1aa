//! One page, through a whole build into memory.

#![no_main]

use clusterdocs::admin::file;
use clusterdocs::site::output::InMemory;
use clusterdocs::site::{Project, build};
use libfuzzer_sys::fuzz_target;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use tempfile::TempDir;

const CONFIG: &str = "site_name: T
plugins: [search, autorefs, macros]
markdown_extensions: [extra, admonition, pymdownx.details, pymdownx.tabbed, pymdownx.snippets, pymdownx.keys,
  pymdownx.emoji, pymdownx.tasklist, pymdownx.mark, pymdownx.tilde, pymdownx.arithmatex, pymdownx.magiclink,
  pymdownx.inlinehilite, pymdownx.blocks.caption]
";

static SITE: LazyLock<(TempDir, Project)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let policy = concat!(
        include_str!("../../content/policies/essen.toml"),
        "[private]\npatterns = ['compute-*', 'gpu[01-04]', 'Project Falcon']\n"
    );
    for (name, text) in [
        ("mkdocs.yml", CONFIG),
        ("part.md", "part\n"),
        ("docs/index.md", ""),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.with_file_name("")).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut project = Project::open(folder.path(), None).unwrap();
    project
        .policies
        .push(file::parse(Path::new("essen.toml"), policy).unwrap());
    (folder, project)
});

fuzz_target!(|text: &str| {
    let (folder, project) = &*SITE;
    fs::write(folder.path().join("docs/index.md"), text).unwrap();
    // Rendering a message slices the page at its span, so that is tried too.
    let diagnostics = build(project, &InMemory::default(), false)
        .map_or_else(|failure| failure.0, |built| built.diagnostics);
    diagnostics
        .iter()
        .for_each(|diagnostic| drop(diagnostic.render()));
});
