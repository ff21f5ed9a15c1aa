//! Links, each opened in the widget that it names and shared again.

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

fn open(link: &str) -> Option<()> {
    let (name, fragment) = link.split_once("/#")?;
    let widget = Widget::named(name)?;
    let state = State::from_fragment(fragment).ok()?;
    let host = Host {
        policies: [POLICY.clone()].into(),
        venue: Venue::Own { root: "../".into() },
        without_page: Vec::new(),
        id: "w".into(),
        setting: Setting::OwnPage,
    };
    assert!(!widgets::render(widget, &host, &state).is_empty());
    let shared = widgets::shared(widget, &host, &state).expect("it has a link");
    State::from_fragment(&shared.to_fragment()).expect("a generated link opens");
    Some(())
}

fuzz_target!(|text: &str| {
    for link in text.split(['\n', '\t']) {
        open(link);
    }
});
