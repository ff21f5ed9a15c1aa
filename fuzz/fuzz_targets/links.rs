//! A link's fragment, opened in every widget and shared again.

#![no_main]

use clusterdocs::admin::file;
use clusterdocs::engine::link::State;
use clusterdocs::engine::policy::Policy;
use clusterdocs::widgets::{self, Host, Setting, Venue, Widget};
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
        policies: [POLICY.clone()].into(),
        venue: Venue::Own { root: "../".into() },
        without_page: Vec::new(),
        id: "w".into(),
        setting: Setting::OwnPage,
    };
    for widget in Widget::ALL {
        assert!(!widgets::render(widget, &host, &state).is_empty());
        let shared = widgets::shared(widget, &host, &state).expect("it has a link");
        State::from_fragment(&shared.to_fragment()).expect("a generated link opens");
    }
});
