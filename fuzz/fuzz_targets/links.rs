//! A link's fragment, opened in every widget and shared again.

#![no_main]

use clusterdocs::admin::file;
use clusterdocs::engine::link::State;
use clusterdocs::engine::policy::Policy;
use clusterdocs::widgets::{self, Host};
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
    let Ok(state) = State::from_fragment(text) else {
        return;
    };
    let host = Host {
        policies: std::slice::from_ref(&*POLICY),
        root: "../",
        id: "w",
        embedded: false,
        today: Some(20_000),
    };
    for widget in widgets::all() {
        assert!(!widget.view(host, &state).sections.is_empty());
        State::from_fragment(&widget.fragment(host, &state)).expect("a generated link opens");
    }
});
