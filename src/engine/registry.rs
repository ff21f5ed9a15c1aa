//! The list of all rules. Restart hazards come from `hazards::ALL`, and need no line here.

use super::finding::Rule;
use super::restart::hazards;
use super::{aftermath, check, limits, request, restart, routing, rules};

/// Faults in what the reader wrote, wherever the job would run.
const READING: &[&[&Rule]] = &[
    check::RULES,
    check::allowed::RULES,
    check::releases::RULES,
    check::clusters::RULES,
    limits::RULES,
    request::arguments::RULES,
    request::plugins::RULES,
    request::shebang::RULES,
    request::encoding::RULES,
    request::directives::RULES,
    request::directive_words::RULES,
    request::late::RULES,
    request::steps::RULES,
    request::stray::RULES,
    request::typography::RULES,
    request::command_line::RULES,
    request::submission::RULES,
    request::foreign::RULES,
    request::workflow::RULES,
    request::shape::RULES,
    rules::surprises::RULES,
];

/// What depends on the partition. A build does not report these for an example whose partition is not known.
const PLACING: &[&[&Rule]] = &[
    routing::partitions::RULES,
    routing::access::RULES,
    routing::qos::RULES,
    routing::site::refusal::RULES,
    routing::site::change::RULES,
    routing::bounds::RULES,
    routing::time::RULES,
    routing::limits::RULES,
    routing::fit::RULES,
    routing::controller::RULES,
    routing::unmodelled::RULES,
    routing::plausibility::RULES,
    routing::site::spare::RULES,
    routing::preemption::RULES,
    routing::site::advice::RULES,
    rules::overpaying::RULES,
];

/// Preemption, signals and requeueing.
const BEING_INTERRUPTED: &[&[&Rule]] = &[
    rules::restart_answers::RULES,
    restart::RULES,
    rules::signals::RULES,
    rules::logs::RULES,
];

/// The rules under one heading of the reference.
pub struct Group {
    pub title: &'static str,
    pub rules: Vec<&'static Rule>,
}

pub fn groups() -> Vec<Group> {
    let group = |title, files: &[&[&'static Rule]]| Group {
        title,
        rules: files.concat(),
    };
    let hazards: Vec<&[&Rule]> = hazards::KINDS.iter().map(|kind| kind.rules).collect();
    vec![
        group("Reading the job", READING),
        group("Placing it", PLACING),
        group("Restart hazards", &hazards),
        group("Being interrupted", BEING_INTERRUPTED),
        group("After the job", &[aftermath::efficiency::RULES]),
    ]
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    groups().into_iter().flat_map(|group| group.rules)
}

pub fn named(code: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.code == code)
}

/// Whether the rule holds a job against the site's policy, as opposed to reading it.
pub fn is_about_placing(rule: &Rule) -> bool {
    let mut rules = PLACING.iter().copied().flatten();
    rules.any(|known| known.code == rule.code)
}
