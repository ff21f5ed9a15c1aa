//! A script's body, through the shell parser and the restart analysis.

#![no_main]

use clusterdocs::admin::file;
use clusterdocs::engine::check::{Input, check};
use clusterdocs::engine::policy::Policy;
use libfuzzer_sys::fuzz_target;
use std::path::Path;
use std::sync::LazyLock;

static POLICY: LazyLock<Policy> = LazyLock::new(|| {
    file::parse(
        Path::new("essen.toml"),
        include_str!("../../content/policies/essen.toml"),
    )
    .unwrap()
    .policy
});

fuzz_target!(|text: &str| {
    // A valid header, so that every input reaches the body.
    let script = format!("#!/bin/bash\n#SBATCH -p group_borrow -t 30 --requeue\n{text}");
    let input = Input {
        script: Some(script),
        ..Input::default()
    };
    let (whole, report) = (input.text(), check(&POLICY, &input));
    for finding in &report.findings {
        for span in finding
            .fixes
            .iter()
            .flat_map(|fix| &fix.edits)
            .map(|edit| edit.span)
            .chain(finding.span)
        {
            assert!(
                whole.get(span.start..span.end).is_some(),
                "a span is off the character boundaries: {finding:?}"
            );
        }
    }
});
