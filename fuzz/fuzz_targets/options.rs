//! Pasted options, commands and headers, through routing and the fixes.

#![no_main]

use clusterdocs::admin::file;
use clusterdocs::engine::check::{Input, check};
use clusterdocs::engine::fixes::fixed;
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
    let input = Input {
        paste: text.into(),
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
    fixed(&POLICY, &input, &report);
});
