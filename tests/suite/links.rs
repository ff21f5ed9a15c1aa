//! What links carry, and that stored links and policies keep opening.

use crate::oracle::recorded_input;
use crate::support::*;
use clusterdocs::admin::file;
use clusterdocs::engine::check::{Input, check};
use clusterdocs::engine::link::{State, job_input};
use clusterdocs::engine::policy::Policy;
use clusterdocs::widgets::{self, Host, Setting, Venue, Widget};
use serde_json::Value;

pub fn host(policies: &[Policy]) -> Host {
    Host {
        policies: policies.into(),
        venue: Venue::Own { root: "../".into() },
        without_page: Vec::new(),
        id: "w".into(),
        setting: Setting::OwnPage,
    }
}

pub fn state_of(fragment: &str) -> State {
    State::from_fragment(fragment).unwrap()
}

pub fn pasted_state(paste: &str) -> State {
    State::default().with("paste", paste)
}

/// A widget as the generator writes it.
pub struct View {
    pub html: String,
    /// What a screen reader is told.
    pub announcement: String,
}

pub fn view(widget: &str, host: Host, state: &State) -> View {
    let html = widgets::render(Widget::named(widget).unwrap(), &host, state);
    let (_, status) = html.split_once("role=\"status\"").unwrap();
    let (_, said) = status
        .split_once("</p>")
        .unwrap()
        .0
        .split_once('>')
        .unwrap();
    View {
        announcement: said.replace("<!>", ""),
        html,
    }
}

/// What is left of a widget's state in the link that it hands out.
pub fn shared(widget: &str, host: Host, state: &State) -> State {
    let shared = widgets::shared(Widget::named(widget).unwrap(), &host, state);
    state_of(&shared.unwrap().to_fragment())
}

/// The fragment of the link in the checker's answer.
pub fn fragment(answer: &Value) -> &str {
    text(&answer["link"]).strip_prefix("check/").unwrap()
}

/// The job that the link in an answer opens.
pub fn reopened(policy: &Policy, answer: &Value) -> Input {
    let (input, _) = job_input(policy, &state_of(fragment(answer)));
    input
}

#[test]
fn every_recorded_job_reopens_to_the_same_verdict() {
    let mut inputs = Vec::new();
    for case in jsonl("slurm-22.05/requests.jsonl") {
        inputs.push(recorded_input(&case));
    }
    for case in jsonl("cases/restart.jsonl") {
        inputs.push(confident(text(&case["script"])));
    }
    let mut failures = Vec::new();
    for policy in ["oracle", "essen", "yale"].map(policy) {
        for input in &inputs {
            let first = answer(&policy, input);
            let again = check(&policy, &reopened(&policy, &first));
            let is_same = first["verdict"] == again.verdict.label()
                && first["restart"] == again.restart.label();
            if !is_same {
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
    let link = |paste: &str| fragment(&answer_at("essen", paste)).to_owned();
    let link_with = |secret: &str| {
        link(&format!(
            "#!/bin/bash\n\
             #SBATCH -t 30 -J {secret} -o /{secret}/log --mail-user={secret}@example.org \
             --comment={secret} --export=KEY={secret}\n\
             ./{secret} >> {secret}.csv\n"
        ))
    };
    assert_eq!(link_with("alpha"), link_with("omega"));
    has(&link_with("alpha"), "found=append-to-result");
    for paste in [
        "--time=hunter2",
        "-p /home/hunter2",
        "--mem hunter2",
        "-A $hunter2",
        "--wrap 'echo hunter2'",
        "--array=1-3%hunter2",
    ] {
        assert!(!link(paste).contains("hunter2"), "{paste}");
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
        let state = pasted_state(&data(&format!("slurm-22.05/{sample}")));
        let shared = shared(widget, host(&policies), &state);
        for name in ["carol", "alice", "alpha", "beta", "simple"] {
            assert!(!format!("{shared:?}").contains(name), "{shared:?}");
        }
        // The first word can be a name, which the link replaces.
        let after_first_word = |state| {
            let announcement = view(widget, host(&policies), state).announcement;
            let (_, rest) = announcement.split_once(' ').unwrap();
            rest.to_owned()
        };
        assert_eq!(after_first_word(&state), after_first_word(&shared));
    }
}

#[test]
fn a_bad_or_stale_link_says_so() {
    let bomb = pasted_state(&"0".repeat(9 << 20)).to_fragment();
    for (fragment, cause) in [
        ("v=9", "format `9`"),
        ("z=AAAA", "damaged"),
        (&bomb, "limit"),
    ] {
        let error = State::from_fragment(fragment).unwrap_err();
        has(&error.to_string(), cause);
    }
    let policies = [policy("essen")];
    for (fragment, cause) in [
        ("policy=0", "policy has changed"),
        ("cluster=mars", "does not have"),
        ("answers=yes", "y, n or -"),
        ("borrowing=maybe", "<code>yes</code>"),
        ("cluster=%3Cb%3E", "&lt;b&gt;"),
    ] {
        let view = view("check", host(&policies), &state_of(fragment));
        has(&view.html, cause);
    }
}

/// Part of a stored answer that was wrong, and what its link says instead.
const CORRECTED: &[(&str, &str)] = &[
    // Twenty groups were counted as 21: 3.5 × 20 / 21, and 7 × log2(3.33) days.
    (
        "Your group is at 3.5 times",
        "Your group is at 3.33 times its share. If it stops now, it is back at its share on 12 Jan 2027 (in 12.2 days).",
    ),
    (
        "it loses 0 seconds",
        "Stopped after 2 hours 50 minutes, it loses all of that. With checkpoints it loses 10 minutes",
    ),
    ("13 jobs; CPU-hours", "Of 13 jobs, 1 ran out of time"),
];

#[test]
fn the_frozen_link_to_sacct_keeps_its_totals_below_the_headline() {
    let loaded = file::load(&root().join("tests/frozen/format-1.toml")).unwrap();
    let links = repository_file("tests/frozen/links-1.tsv");
    let line = links
        .lines()
        .find(|line| line.contains("CPU-hours"))
        .unwrap();
    let (fragment, _) = line
        .strip_prefix("explain/#")
        .unwrap()
        .split_once('\t')
        .unwrap();
    let view = view("explain", host(&[loaded.policy]), &state_of(fragment));
    has(
        &view.html,
        "13 jobs took up 0.16 CPU-hours on shared nodes and 0.03 CPU-hours elsewhere.",
    );
}

/// Never edit these files: they stand for what users have stored.
#[test]
fn the_frozen_policy_and_links_open() {
    let loaded = file::load(&root().join("tests/frozen/format-1.toml")).unwrap();
    assert!(loaded.failing_examples().is_empty());
    let policies = [loaded.policy];
    let links = repository_file("tests/frozen/links-1.tsv");
    assert_eq!(links.lines().count(), 9);
    for line in links.lines() {
        let (link, expected) = line.split_once('\t').unwrap();
        let (widget, fragment) = link.split_once("/#").unwrap();
        let view = view(widget, host(&policies), &state_of(fragment));
        let mut corrections = CORRECTED.iter();
        let corrected = corrections.find(|(old, _)| expected.contains(old));
        has(
            &view.announcement,
            corrected.map_or(expected, |(_, new)| new),
        );
        assert!(!view.html.contains("class=\"notice"), "{link}");
    }
}
