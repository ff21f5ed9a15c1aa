//! What links carry, and that stored links and policies keep opening.

use crate::support::*;
use clusterdocs::engine::check::{Input, check};
use clusterdocs::engine::link::{State, job_input};
use clusterdocs::engine::policy::Policy;
use clusterdocs::widgets::{self, Host};

pub fn host(policies: &[Policy]) -> Host<'_> {
    Host {
        policies,
        root: "../",
        id: "w",
        embedded: false,
        today: Some(20_000),
    }
}

pub fn reopened(policy: &Policy, link: &str) -> Input {
    job_input(
        policy,
        &State::from_fragment(link.trim_start_matches("check/")).unwrap(),
    )
    .0
}

#[test]
fn every_recorded_job_reopens_to_the_same_verdict() {
    let requests = jsonl("slurm-22.05/requests.jsonl")
        .iter()
        .map(crate::oracle::recorded_input)
        .collect::<Vec<_>>();
    let scripts = jsonl("cases/restart.jsonl")
        .iter()
        .map(|case| confident(text(&case["script"])))
        .collect::<Vec<_>>();
    let mut failures = Vec::new();
    for policy in ["oracle", "essen", "yale"].map(policy) {
        for input in requests.iter().chain(&scripts) {
            let first = answer(&policy, input);
            let again = check(&policy, &reopened(&policy, text(&first["link"])));
            if first["verdict"] != again.verdict.label()
                || first["restart"] != again.restart.label()
            {
                failures.push(format!(
                    "{}: {:?} {}: {} but {:?}",
                    policy.id,
                    input.text(),
                    first["link"],
                    first["verdict"],
                    again.verdict
                ));
            }
        }
    }
    none_of(&failures);
}

#[test]
fn paths_names_and_commands_never_enter_a_link() {
    let link = |secret: &str| {
        let script = format!(
            "#!/bin/bash\n#SBATCH -t 30 -J {secret} -o /{secret}/log --mail-user={secret}@example.org --comment={secret} --export=KEY={secret}\n./{secret} >> {secret}.csv\n"
        );
        answer(&policy("essen"), &pasted(&script))["link"].clone()
    };
    assert_eq!(link("alpha"), link("omega"));
    has(text(&link("alpha")), "found=append-to-result");
    for paste in [
        "--time=hunter2",
        "-p /home/hunter2",
        "--mem hunter2",
        "-A $hunter2",
        "--wrap 'echo hunter2'",
        "--array=1-3%hunter2",
    ] {
        assert!(
            !text(&answer(&policy("essen"), &pasted(paste))["link"]).contains("hunter2"),
            "{paste}"
        );
    }
}

#[test]
fn links_to_slurms_output_hold_no_names_and_reopen_alike() {
    let policies = [policy("essen")];
    for (widget, sample) in [
        ("fair-share", "preempt-default/sshare-a.txt"),
        ("explain", "commands/sacct-fields-D-P.txt"),
        ("explain", "preempt-default/squeue-owner-running.txt"),
    ] {
        let (widget, state) = (
            widgets::named(widget).unwrap(),
            State::default().with("paste", &data(&format!("slurm-22.05/{sample}"))),
        );
        let shared = State::from_fragment(&widget.fragment(host(&policies), &state)).unwrap();
        assert!(
            !["carol", "alice", "alpha", "beta", "simple"]
                .iter()
                .any(|name| format!("{shared:?}").contains(name)),
            "{shared:?}"
        );
        let [first, again] = [&state, &shared].map(|state| {
            widget
                .view(host(&policies), state)
                .announcement
                .split_once(' ')
                .unwrap()
                .1
                .to_owned()
        });
        assert_eq!(first, again);
    }
}

#[test]
fn a_bad_or_stale_link_says_so() {
    let bomb = State::default()
        .with("paste", &"0".repeat(9 << 20))
        .to_fragment();
    for (fragment, cause) in [
        ("v=9", "format `9`"),
        ("z=AAAA", "damaged"),
        (&bomb, "limit"),
    ] {
        has(&State::from_fragment(fragment).unwrap_err(), cause);
    }
    let policies = [policy("essen")];
    for (fragment, cause) in [
        ("policy=0", "policy has changed"),
        ("cluster=mars", "does not have"),
        ("answers=yes", "y, n or -"),
        ("borrowing=maybe", "<code>yes</code>"),
        ("cluster=%3Cb%3E", "&lt;b&gt;"),
    ] {
        let view = widgets::named("check")
            .unwrap()
            .view(host(&policies), &State::from_fragment(fragment).unwrap());
        has(
            &view
                .sections
                .into_iter()
                .map(|section| section.html.into_string())
                .collect::<String>(),
            cause,
        );
    }
}

/// Never edit these files: they stand for what users have stored.
#[test]
fn the_frozen_policy_and_links_open() {
    let loaded =
        clusterdocs::admin::file::load(&root().join("tests/frozen/format-1.toml")).unwrap();
    assert!(loaded.failing_examples().is_empty());
    let policies = [loaded.policy];
    let links = std::fs::read_to_string(root().join("tests/frozen/links-1.tsv")).unwrap();
    for (link, expected) in links.lines().map(|line| line.split_once('\t').unwrap()) {
        let (name, fragment) = link.split_once("/#").unwrap();
        let view = widgets::named(name)
            .unwrap()
            .view(host(&policies), &State::from_fragment(fragment).unwrap());
        has(&view.announcement, expected);
        assert!(
            view.sections
                .into_iter()
                .all(|section| !section.html.into_string().contains("class=\"notice")),
            "{link}"
        );
    }
}
