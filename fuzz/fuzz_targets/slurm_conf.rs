//! slurm.conf and the output of scontrol, sinfo and sacctmgr, through the import.

#![no_main]

use clusterdocs::admin::Survey;
use clusterdocs::admin::file;
use clusterdocs::admin::import::import;
use clusterdocs::admin::merge::merge;
use clusterdocs::engine::policy::Policy;
use libfuzzer_sys::fuzz_target;
use std::path::Path;
use std::sync::LazyLock;

const WRITTEN: &str = include_str!("../../content/policies/essen.toml");

static POLICY: LazyLock<Policy> = LazyLock::new(|| {
    file::parse(Path::new("essen.toml"), WRITTEN)
        .unwrap()
        .policy
});

fuzz_target!(|text: &str| {
    // `Include` would read files outside the input.
    if text.to_lowercase().contains("include") {
        return;
    }
    let mut survey = Survey::default();
    if survey.read(Path::new("slurm.conf"), text, 0).is_ok() {
        import_into(&survey, None, "format = 1\n");
        import_into(&survey, Some(&POLICY), WRITTEN);
    }
});

fn import_into(survey: &Survey, existing: Option<&Policy>, written: &str) {
    if let Ok(imported) = import(survey, existing, &[])
        && let Ok(merged) = merge(written, &imported.tables)
    {
        _ = file::parse(Path::new("imported.toml"), &merged);
    }
}
