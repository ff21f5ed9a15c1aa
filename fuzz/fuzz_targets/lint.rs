//! One page of another generator's, through `lint` in each syntax.

#![no_main]

use clusterdocs::site::lint;
use libfuzzer_sys::fuzz_target;
use std::fs;
use std::sync::LazyLock;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

fuzz_target!(|text: &str| {
    let pages = ["a.md", "a.rst"].map(|name| FOLDER.path().join(name));
    for page in &pages {
        fs::write(page, text).unwrap();
    }
    for diagnostic in lint::files(&pages, Vec::new(), false).diagnostics {
        diagnostic.render();
    }
});
