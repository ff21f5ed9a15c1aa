//! A rule's tests and a job's amounts, in a reader's words.

use super::options;
use crate::engine::policy::rule::{Amount, Bounds, Change, JobKind, JobOpt, Spare, Test};
use crate::engine::policy::{Interruption, SiteRule};
use crate::engine::request::Opt;
use crate::engine::text::{code, decimal, listed};
use crate::engine::units::{Duration, Memory};

/// "12 CPUs for each GPU".
pub(super) fn amount(amount: Amount, value: f64) -> String {
    let count = |noun: &str| {
        let ending = if value == 1.0 { "" } else { "s" };
        format!("{} {noun}{ending}", decimal(value, 2))
    };
    let memory = || format!("{} of memory", Memory(value.round() as u64).in_words());
    match amount {
        Amount::Time if value.is_infinite() => "unlimited time".into(),
        _ if value.is_infinite() => "all of a node's memory".into(),
        Amount::Time => Duration(value as u64).in_words(),
        Amount::Nodes => count("node"),
        Amount::Tasks => count("task"),
        Amount::Cpus => count("CPU"),
        Amount::Gpus => count("GPU"),
        Amount::Memory => memory(),
        Amount::ArrayTasks => count("array task"),
        Amount::CpusPerNode => count("CPU") + " on each node",
        Amount::GpusPerNode => count("GPU") + " on each node",
        Amount::MemoryPerNode => memory() + " on each node",
        Amount::MemoryPerCpu => memory() + " for each CPU",
        Amount::CpusPerGpu => count("CPU") + " for each GPU",
        Amount::MemoryPerGpu => memory() + " for each GPU",
    }
}

fn range(what: Amount, bounds: Bounds<u64>) -> String {
    let all = [
        ("at least", bounds.min),
        ("more than", bounds.above),
        ("at most", bounds.max),
        ("less than", bounds.below),
        ("a multiple of", bounds.multiple_of),
    ];
    let phrase = |(lead, bound): (&str, Option<u64>)| {
        Some(format!("{lead} {}", amount(what, bound? as f64)))
    };
    listed(&Vec::from_iter(all.into_iter().filter_map(phrase)), "and")
}

pub(super) fn option(option: JobOpt) -> String {
    match option {
        JobOpt::AllMemory => "`--mem=0`".into(),
        _ => format!("`{}`", options::usual(option)),
    }
}

/// What follows "that is for".
pub(super) fn jobs(test: Test) -> String {
    let either = |all: &[JobOpt]| listed(&Vec::from_iter(all.iter().copied().map(option)), "or");
    match test {
        Test::Kind(JobKind::Batch) => "batch jobs".into(),
        Test::Kind(JobKind::Interactive) => "interactive jobs".into(),
        Test::Given(all) => format!("jobs with an explicit {}", either(all)),
        Test::Absent(all) => format!("jobs without {}", either(all)),
        Test::Within(Amount::Gpus, bounds) if bounds.most() == Some(0) => {
            "jobs without GPUs".into()
        }
        Test::Within(what, bounds) => format!("jobs of {}", range(what, bounds)),
        Test::Named(..) | Test::Fact(..) | Test::Habit(_) => "other jobs".into(),
    }
}

pub fn qualifies(spare: &Spare) -> String {
    let fate = match spare.interruption {
        Interruption::None => "where it is never preempted",
        _ => "which can be reclaimed",
    };
    format!(
        "By a rule of the site, it may be placed on {}, {fate}.",
        spare.summary
    )
}

pub(super) fn spelled(option: Opt, text: &str) -> String {
    if text.is_empty() {
        code(&option.to_string())
    } else {
        code(&format!("{option}={text}"))
    }
}

/// "`--qos=long`".
pub fn change(change: &Change) -> String {
    spelled(options::usual(change.option), &change.text)
}

/// What a reader must know of a rule that is not in force. Otherwise empty.
pub fn standing(rule: &SiteRule) -> &'static str {
    if rule.staged {
        "This rule is announced but not yet in force."
    } else if rule.illustrative {
        "This rule is illustrative."
    } else {
        ""
    }
}

/// Joins those that are not empty.
pub fn sentences(all: &[&str]) -> String {
    let mut kept = all.to_vec();
    kept.retain(|sentence| !sentence.is_empty());
    kept.join(" ")
}
