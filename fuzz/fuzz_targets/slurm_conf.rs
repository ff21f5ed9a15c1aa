//! slurm.conf and the output of scontrol, sinfo and sacctmgr, through the import.

#![no_main]

use clusterdocs::admin::Survey;
use clusterdocs::admin::file;
use clusterdocs::admin::format::PolicyFile;
use clusterdocs::admin::import::import;
use clusterdocs::admin::merge::merge;
use libfuzzer_sys::fuzz_target;
use std::path::Path;
use std::sync::LazyLock;

const WRITTEN: &str = include_str!("../../content/policies/essen.toml");

static POLICY: LazyLock<PolicyFile> =
    LazyLock::new(|| file::parse(Path::new("essen.toml"), WRITTEN).unwrap().file);

fuzz_target!(|text: &str| {
    // `Include` would read files outside the input.
    if text.to_lowercase().contains("include") {
        return;
    }
    let mut survey = Survey::default();
    if survey.read(Path::new("slurm.conf"), text).is_ok() {
        import_into(&survey, &PolicyFile::default(), "format = 2\n");
        import_into(&survey, &POLICY, WRITTEN);
    }
});

fn import_into(survey: &Survey, old: &PolicyFile, written: &str) {
    if let Ok(imported) = import(survey, old, &[])
        && let Ok(merged) = merge(written, old, &imported.file)
    {
        _ = file::parse(Path::new("imported.toml"), &merged);
    }
}
