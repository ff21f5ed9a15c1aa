//! The output of sacct, squeue and sshare, through the widgets that read and anonymise it, and that of sacctmgr.

#![no_main]

use clusterdocs::admin::file;
use clusterdocs::engine::association::read_own;
use clusterdocs::engine::check::{Input, check};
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
    let host = Host {
        policies: [POLICY.clone()].into(),
        venue: Venue::Own { root: "../".into() },
        without_page: Vec::new(),
        id: "w".into(),
        setting: Setting::OwnPage,
    };
    let state = State::default().with("paste", text);
    for widget in [Widget::Explainer, Widget::Calculator] {
        widgets::render(widget, &host, &state);
        widgets::shared(widget, &host, &state);
    }
    match read_own(text).and_then(|own| own.for_policy(&POLICY)) {
        Ok(own) => {
            let mut input = Input {
                paste: "sbatch -c 4 -t 30 job.sh".into(),
                ..Input::default()
            };
            input.facts.associations = Some(own);
            check(&POLICY, &input);
        }
        Err(why) => drop(why.to_string()),
    }
});
