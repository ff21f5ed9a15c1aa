//! What a job's link carries: only what decides the answer.

use super::State;
use super::names::{Names, Screen};
use super::options::Writer;
use crate::engine::check::{self, Input, NOT_UNDERSTOOD, Report};
use crate::engine::finding::{Finding, Rule, Severity, Verdict};
use crate::engine::policy::{LINK_KEYS, Policy};
use crate::engine::registry;
use crate::engine::request::arguments::{INVALID_VALUE, PLACEHOLDER};
use crate::engine::restart::{Answers, AnswersError, BODY_NOT_CHECKED, hazards};
use crate::engine::routing::is_fact;
use crate::engine::routing::limits::OVER_QUOTA;
use crate::engine::text::code;
use std::collections::BTreeSet;
use std::fmt;

fn commands(policy: &Policy, report: &Report, names: Names) -> String {
    let writer = Writer {
        screen: Screen { policy, names },
    };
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
    let is_hazard_found = |rule: &&Rule| report.body.hazards.iter().any(|hazard| hazard.is(rule));
    let mut bare = Input {
        script: None,
        paste: commands(policy, report, Names::OfTheJob),
        answers: input.answers,
        facts: input.facts.without_associations(),
        carried: registry::all().filter(is_hazard_found).collect(),
    };
    let reopened = check::check_request(policy, &bare);
    for finding in &report.findings {
        let is_as_bad =
            |again: &Finding| again.is(finding.rule) && again.verdict >= finding.verdict;
        if is_worth_carrying(finding)
            && !reopened.findings.iter().any(is_as_bad)
            && let Some(rule) = stand_in(finding)
            && !bare.carries(rule)
        {
            bare.carried.push(rule);
        }
    }
    let codes: Vec<&str> = bare.carried.iter().map(|rule| rule.code).collect();
    let mut state = State::default()
        .with("paste", &bare.paste)
        .with("answers", &input.answers.letters())
        .with("found", &codes.join(" "));
    for (name, answer) in input.facts.entries() {
        if is_fact(policy, name) {
            state.put(name, if answer { "yes" } else { "no" });
        }
    }
    state
}

/// Hazards are carried in any case.
fn is_worth_carrying(finding: &Finding) -> bool {
    let matters = finding.verdict > Verdict::Runs
        || finding.severity > Severity::Note
        || finding.is(&BODY_NOT_CHECKED);
    matters && !hazards::is_hazard(finding.rule)
}

/// A rule that gives the finding's verdict when it is raised from its code alone.
fn stand_in(finding: &Finding) -> Option<&'static Rule> {
    match finding.verdict {
        verdict if verdict == finding.rule.verdict => Some(finding.rule),
        // A softened finding would reopen as the error that it usually is.
        Verdict::Runs => None,
        Verdict::Depends => Some(&PLACEHOLDER),
        Verdict::NeverStarts => Some(&OVER_QUOTA),
        Verdict::AgainstPolicy | Verdict::Refused => Some(&INVALID_VALUE),
    }
}

/// A part of a link that could not be read.
#[derive(Debug, PartialEq, Eq)]
pub enum Ignored {
    Answers(AnswersError),
    UnknownFact(String),
    NotYesOrNo(String),
}

impl fmt::Display for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (key, why) = match self {
            Self::Answers(why) => return write!(f, "The link's `answers` are ignored: {why}."),
            Self::UnknownFact(key) => (key, "this cluster asks no such question"),
            Self::NotYesOrNo(key) => (key, "it must be `yes` or `no`"),
        };
        write!(f, "The link's {} is ignored: {why}.", code(key))
    }
}

/// The checker's input from a state.
pub fn job_input(policy: &Policy, state: &State) -> (Input, Vec<Ignored>) {
    let mut input = Input {
        paste: state.text("paste").into(),
        carried: carried_rules(state.text("found")),
        ..Input::default()
    };
    let mut ignored = Vec::new();
    match Answers::parse(state.text("answers")) {
        Ok(answers) => input.answers = answers,
        Err(error) => ignored.push(Ignored::Answers(error)),
    }
    for (name, value) in state.entries() {
        if LINK_KEYS.contains(&name) || value.is_empty() {
            continue;
        }
        match value.to_ascii_lowercase().as_str() {
            _ if !is_fact(policy, name) => ignored.push(Ignored::UnknownFact(name.into())),
            "yes" => input.facts.add(name, true),
            "no" => input.facts.add(name, false),
            _ => ignored.push(Ignored::NotYesOrNo(name.into())),
        }
    }
    (input, ignored)
}

fn carried_rules(codes: &str) -> Vec<&'static Rule> {
    let codes: BTreeSet<&str> = codes.split_whitespace().collect();
    let mut rules: Vec<&Rule> = registry::all()
        .filter(|rule| codes.contains(rule.code))
        .collect();
    // A finding from another release must not vanish and leave a better verdict.
    if rules.len() < codes.len() {
        rules.push(&NOT_UNDERSTOOD);
    }
    rules
}
