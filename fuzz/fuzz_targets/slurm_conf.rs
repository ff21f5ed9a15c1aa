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
    let mut survey = Survey::default();
    // `Include` would read files outside the input.
    if text.to_lowercase().contains("include")
        || survey.read(Path::new("slurm.conf"), text, 0).is_err()
    {
        return;
    }
    for (existing, written) in [(None, "format = 1\n"), (Some(&*POLICY), WRITTEN)] {
        let Ok(imported) = import(&survey, existing, &[]) else {
            continue;
        };
        if let Ok(merged) = merge(written, &imported.tables) {
            _ = file::parse(Path::new("imported.toml"), &merged);
        }
    }
});
