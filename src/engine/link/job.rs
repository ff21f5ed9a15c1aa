//! What a job's link carries: only what decides the answer.

use super::options::{Names, Writer};
use super::{RESERVED_KEYS, State};
use crate::engine::check::{self, Input, Report};
use crate::engine::finding::{Severity, Verdict};
use crate::engine::policy::Policy;
use crate::engine::restart::{Answers, hazards};
use crate::engine::rules::restart_answers::BODY_NOT_CHECKED;
use crate::engine::text::code;
use crate::engine::{routing, rules};
use std::collections::BTreeSet;

fn commands(policy: &Policy, report: &Report, names: Names) -> String {
    let writer = Writer { policy, names };
    report
        .decisions
        .iter()
        .map(|decision| writer.command(decision))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The job's options with no name but the policy's own.
pub fn anonymous_job(policy: &Policy, report: &Report) -> String {
    commands(policy, report, Names::Public)
}

/// The state that reopens to this report's verdict, and holds none of the reader's own text.
pub fn job_state(policy: &Policy, input: &Input, report: &Report) -> State {
    let paste = commands(policy, report, Names::OfTheJob);
    let mut bare = Input {
        paste,
        answers: input.answers,
        facts: input.facts.clone(),
        ..Input::default()
    };
    bare.carried = rules::all()
        .filter(|rule| report.body.hazards.iter().any(|hazard| hazard.is(rule)))
        .collect();
    let reopened = check::check_request(policy, &bare);
    let lost = |finding: &&crate::engine::finding::Finding| {
        let matters = finding.verdict > Verdict::Runs
            || finding.severity > Severity::Note
            || finding.is(&BODY_NOT_CHECKED);
        matters
            && !hazards::is_hazard(finding.rule)
            && !reopened.findings.iter().any(|kept| kept.is(finding.rule))
    };
    for finding in report.findings.iter().filter(lost) {
        let stand_in = match finding.verdict {
            verdict if verdict == finding.rule.verdict => finding.rule,
            // A softened finding would reopen as the error that it usually is.
            Verdict::Runs => continue,
            Verdict::Depends => &crate::engine::request::arguments::PLACEHOLDER,
            Verdict::NeverStarts => &routing::limits::OVER_QUOTA,
            _ => &crate::engine::request::arguments::INVALID_VALUE,
        };
        if !bare.carried.iter().any(|rule| rule.code == stand_in.code) {
            bare.carried.push(stand_in);
        }
    }
    let codes: Vec<&str> = bare.carried.iter().map(|rule| rule.code).collect();
    let mut state = State::default()
        .with("paste", &bare.paste)
        .with("answers", &input.answers.letters())
        .with("found", &codes.join(" "));
    for (name, answer) in input.facts.iter().filter(|(name, _)| is_fact(policy, name)) {
        state.put(name, if *answer { "yes" } else { "no" });
    }
    state
}

fn is_fact(policy: &Policy, name: &str) -> bool {
    policy.fact(name).is_some() || name == routing::access::MEMBER
}

/// The checker's input from a state, and what in it could not be read.
pub fn job_input(policy: &Policy, state: &State) -> (Input, Vec<String>) {
    let mut input = Input {
        paste: state.text("paste").into(),
        ..Input::default()
    };
    let mut problems = Vec::new();
    input.answers = Answers::parse(state.text("answers")).unwrap_or_else(|why| {
        problems.push(format!("The link's `answers` are ignored: {why}."));
        Answers::default()
    });
    let found: BTreeSet<&str> = state.text("found").split_whitespace().collect();
    input.carried = rules::all()
        .filter(|rule| found.contains(rule.code))
        .collect();
    // A finding from another release must not vanish and leave a better verdict.
    if input.carried.len() < found.len() {
        input.carried.push(&check::NOT_UNDERSTOOD);
    }
    for (name, value) in state
        .entries()
        .filter(|(name, value)| !RESERVED_KEYS.contains(name) && !value.is_empty())
    {
        match value.to_ascii_lowercase().as_str() {
            _ if !is_fact(policy, name) => problems.push(format!(
                "The link's {} is ignored: this cluster asks no such question.",
                code(name)
            )),
            answer @ ("yes" | "no") => input.facts.push((name.into(), answer == "yes")),
            _ => problems.push(format!(
                "The link's {} is ignored: it must be `yes` or `no`.",
                code(name)
            )),
        }
    }
    (input, problems)
}
