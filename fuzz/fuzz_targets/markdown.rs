//! One page, as an edit in the preview: a whole build for each input would be too slow.

#![no_main]

use clusterdocs::admin::file;
use clusterdocs::diagnostic::Failure;
use clusterdocs::site::{Built, InMemory, Preview, Project, identity};
use libfuzzer_sys::fuzz_target;
use std::cell::RefCell;
use std::collections::BTreeSet;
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

const PAGE: &str = "docs/index.md";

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
    fs::write(root.join(PAGE), "").unwrap();
    fs::write(root.join("part.md"), "part\n").unwrap();
    let mut project = Project::open(root, None).unwrap();
    let policy = file::parse(Path::new("essen.toml"), POLICY).unwrap();
    project.policies.push(policy);
    Site { folder, project }
});

thread_local! {
    static PREVIEW: RefCell<Option<Preview<'static>>> = const { RefCell::new(None) };
}

fn show(page: &Path) -> Result<Built, Failure> {
    let sink = InMemory::default();
    let mut preview = match PREVIEW.take() {
        Some(preview) => preview,
        None => Preview::build(&SITE.project, &sink)?,
    };
    preview.update(&BTreeSet::from([identity(page)]), &sink)?;
    let judged = preview.judge();
    PREVIEW.set(Some(preview));
    judged
}

fuzz_target!(|text: &str| {
    let page = SITE.folder.path().join(PAGE);
    fs::write(&page, text).unwrap();
    let diagnostics = match show(&page) {
        Ok(built) => built.diagnostics,
        Err(failure) => failure.0,
    };
    // Rendering a message slices the page at its span, so that is tried too.
    for diagnostic in diagnostics {
        diagnostic.render();
    }
});
