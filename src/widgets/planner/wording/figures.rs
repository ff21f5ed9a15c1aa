//! A choice's cost and limits.

use crate::engine::plan::Choice;
use crate::engine::policy::{Limits, Policy};
use crate::engine::routing::Trial;
use crate::engine::text::{counted, listed};
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Duration;
use crate::widgets::wording as checker;

/// Its time limit, if that is published.
pub(super) fn longest(choice: &Choice) -> Option<Duration> {
    let is_published = !choice.report.unchecked.contains(&Unchecked::TimeLimit);
    Some(choice.trial()?.longest_time).filter(|_| is_published)
}

/// Interruption, cost and limits, each with its name.
pub fn figures(policy: &Policy, choice: &Choice) -> Vec<(&'static str, String)> {
    let mut figures = choice.decision().map(checker::terms).unwrap_or_default();
    figures.push(("Limits", limits(policy, choice).join("; ")));
    let unchecked = checker::not_checked(&choice.report);
    figures.extend(unchecked.map(|text| ("Not checked", text)));
    figures
}

pub fn limits(policy: &Policy, choice: &Choice) -> Vec<String> {
    let Some(trial) = choice.trial() else {
        return Vec::new();
    };
    let mut limits = Vec::new();
    match (longest(choice), policy.time_limit(trial.partition)) {
        (Some(Duration::UNLIMITED), _) => limits.push("No time limit".into()),
        (Some(time), _) => limits.push(time.in_words()),
        (None, stated) => limits.extend(stated.map(|it| it.shown(|time| time.in_words()))),
    }
    limits.extend(largest_nodes(trial));
    let of_partition = trial.partition.limits_qos.as_ref();
    let governing = of_partition.and_then(|name| policy.find_qos(name));
    let mut add = |amounts: &Limits, whose: &str| {
        limits.extend(amounts.in_words().map(|text| format!("{text} {whose}")));
    };
    add(&trial.partition.per_user, "for one user");
    for qos in governing.into_iter().chain(trial.qos_rules) {
        add(&qos.per_job, "for one job");
        add(&qos.per_user, "for one user");
    }
    if limits.is_empty() {
        limits.push("None is published".into());
    }
    limits
}

fn largest_nodes(trial: &Trial) -> Option<String> {
    let partition = trial.partition;
    let nodes = || partition.nodes.iter();
    let mut most = vec![
        counted(nodes().map(|node| node.cpus).max()?, "core"),
        nodes().map(|node| node.memory).max()?.in_words(),
    ];
    if trial.allocation.gpus > 0 {
        most.push(counted(nodes().map(|node| node.gpus).max()?, "GPU"));
    }
    let mark = partition.standing_of_nodes().suffix();
    Some(format!("at most {} on one node{mark}", listed(&most, "or")))
}
