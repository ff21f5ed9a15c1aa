//! One page, through a whole build into memory.

#![no_main]

use clusterdocs::admin::file;
use clusterdocs::site::{InMemory, Project, Warnings, build};
use libfuzzer_sys::fuzz_target;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use tempfile::TempDir;

const CONFIG: &str = "
site_name: T
plugins: [search, autorefs, macros]
markdown_extensions:
  - extra
  - admonition
  - pymdownx.details
  - pymdownx.tabbed
  - pymdownx.snippets
  - pymdownx.keys
  - pymdownx.emoji
  - pymdownx.tasklist
  - pymdownx.mark
  - pymdownx.tilde
  - pymdownx.arithmatex
  - pymdownx.magiclink
  - pymdownx.inlinehilite
  - pymdownx.blocks.caption
";

const POLICY: &str = concat!(
    include_str!("../../content/policies/essen.toml"),
    "[private]\npatterns = ['compute-*', 'gpu[01-04]', 'Project Falcon']\n"
);

struct Site {
    folder: TempDir,
    project: Project,
}

static SITE: LazyLock<Site> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::create_dir(root.join("docs")).unwrap();
    fs::write(root.join("mkdocs.yml"), CONFIG).unwrap();
    fs::write(root.join("part.md"), "part\n").unwrap();
    let mut project = Project::open(root, None).unwrap();
    let policy = file::parse(Path::new("essen.toml"), POLICY).unwrap();
    project.policies.push(policy);
    Site { folder, project }
});

fuzz_target!(|text: &str| {
    fs::write(SITE.folder.path().join("docs/index.md"), text).unwrap();
    let diagnostics = match build(&SITE.project, &InMemory::default(), Warnings::Pass) {
        Ok(built) => built.diagnostics,
        Err(failure) => failure.0,
    };
    // Rendering a message slices the page at its span, so that is tried too.
    for diagnostic in diagnostics {
        diagnostic.render();
    }
});
