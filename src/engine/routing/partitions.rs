//! Which partitions a job names, and which of them take it.

use super::alternatives::{self, Offers};
use super::site::Record;
use super::{Breadth, Case, Decision, Facts, Named, Reason, Trial, lists, strangers};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::limits;
use crate::engine::order::sort_by_rank;
use crate::engine::policy::{Figure, Policy};
use crate::engine::request::{Opt, Request, Tool};
use crate::engine::text::code;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Version;

rules! {
    /// Partition names are exact, letter case included. `sinfo -s` lists those that you can see. Use one of those.
    UNKNOWN_PARTITION = "unknown-partition", Error, Refused, "The cluster has no partition of this name.";
    /// Sites keep restricted partitions out of their public policy, and some publish no default. `sinfo -s` lists the
    /// partitions that you can see and marks the default with `*`. Check that yours is among them.
    UNLISTED_PARTITION = "unlisted-partition", Warning, Depends, "The policy does not describe this job's partition.";
    /// Old scripts and tutorials outlive partitions. The finding says what replaced this one. Put that name in
    /// `--partition`.
    RETIRED_PARTITION = "retired-partition", Error, AgainstPolicy, "This partition name is retired.";
    /// With a list of partitions, the job starts in whichever is free first. One that can never take it is dead weight.
    /// Take it off the list.
    USELESS_PARTITION = "useless-partition", Note, Runs, "One partition in the list cannot take the job.";
}

const IGNORES_EMPTY_LIST: Version = Version(26, 5);

pub(super) fn choose<'a>(
    policy: &'a Policy,
    facts: &Facts,
    rules: &Record<'a>,
    breadth: Breadth,
    decision: &mut Decision<'a>,
    findings: &mut Vec<Finding>,
) {
    let request = &decision.request;
    let names = named(policy, request, &mut decision.reasons, findings);
    let mut known = Vec::new();
    let mut unknown = Vec::new();
    for name in names.iter().cloned() {
        match policy.partition(&name) {
            Some(partition) => known.push(Named { name, partition }),
            None => unknown.push(name),
        }
    }
    let alone = Case::alone(policy, request, &decision.shape, facts);
    let mut list = known.clone();
    // A list does without a partition that is closed.
    sort_by_rank(&mut list, |named| named.partition.closed.into());
    let case = Case {
        list: if names.len() > 1 { &list } else { &[] },
        ..alone
    };
    if breadth == Breadth::WithAlternatives {
        decision.others = alternatives::other_partitions(alone, &known);
    }
    if known.is_empty() || !unknown.is_empty() {
        decision.unchecked.push(Unchecked::Partition);
    }
    for name in &unknown {
        findings.push(strangers::unknown(case, name, &decision.others));
    }

    let mut trials = lists::try_each(case, &known);
    for trial in &mut trials {
        rules.add_to_trial(trial);
    }
    let mut verdict = lists::verdict(&trials);
    if !unknown.is_empty() && !lists::is_binding(case, &trials, verdict) {
        // The partition that is not known may take the job.
        verdict = verdict.min(Verdict::Depends);
    }
    let mut offers = Offers::default();
    if verdict.is_no() && breadth == Breadth::WithAlternatives {
        offers = Offers::of(alone, &trials, &decision.others);
    }
    let mut asks = Vec::new();
    for trial in trials {
        if trial.verdict() == verdict {
            report(request, &trial, &offers, findings);
            decision.reasons.extend(trial.reasons.iter().cloned());
        } else if verdict.is_no() {
            continue;
        } else {
            findings.extend(lists::remarks(case, &trial));
        }
        if trial.verdict().is_no() && !verdict.is_no() {
            asks.extend(trial.asks);
        } else {
            decision.unchecked.extend(trial.unchecked.iter().cloned());
            decision.trials.push(trial);
        }
    }
    if let Some(first) = decision.trials.first_mut() {
        first.asks.extend(asks);
    }
    decision.named = names;
}

/// Adds the findings of a partition that decides the answer, each once.
fn report(request: &Request, trial: &Trial, offers: &Offers, findings: &mut Vec<Finding>) {
    for finding in &trial.findings {
        let is_known = |known: &Finding| known.message == finding.message;
        if !findings.iter().any(is_known) {
            findings.push(offers.add_to(request, finding.clone()));
        }
    }
}

/// Each once, as the job lists them, or else its default. Empty if that is not known.
pub(super) fn names<'job>(policy: &'job Policy, request: &'job Request) -> Vec<&'job str> {
    if request.is_open(Opt::Partition) {
        return Vec::new();
    }
    let Some(list) = own_list(policy, request) else {
        return Vec::from_iter(default(policy, request.tool).map(|name| name.value.as_str()));
    };
    let mut names = Vec::new();
    for name in list.trim_end_matches(',').split(',') {
        if !names.contains(&name) {
            names.push(name);
        }
        if names.len() > limits::PARTITIONS {
            break;
        }
    }
    names
}

fn own_list<'job>(policy: &Policy, request: &'job Request) -> Option<&'job str> {
    let list = request.text(Opt::Partition)?;
    (!list.is_empty() || policy.version() < IGNORES_EMPTY_LIST).then_some(list)
}

pub(super) fn default(policy: &Policy, tool: Tool) -> Option<&Figure<String>> {
    let defaults = &policy.defaults;
    let for_sessions = defaults.interactive_partition.as_ref();
    for_sessions
        .filter(|_| tool != Tool::Sbatch)
        .or(defaults.partition.as_ref())
}

fn named(
    policy: &Policy,
    request: &Request,
    reasons: &mut Vec<Reason>,
    findings: &mut Vec<Finding>,
) -> Vec<String> {
    let names = names(policy, request);
    if names.len() > limits::PARTITIONS {
        let message = format!("The job lists more than {} partitions.", limits::PARTITIONS);
        let finding = limits::TOO_LARGE.says(message);
        findings.push(finding.at(request.span(Opt::Partition)));
        return Vec::new();
    }
    if !request.is_open(Opt::Partition) && own_list(policy, request).is_none() {
        match default(policy, request.tool) {
            Some(default) => reasons.push(Reason {
                text: format!(
                    "The job names no partition, so it gets the default for {}: {}.",
                    request.tool.name(),
                    default.shown(|name| code(name))
                ),
                docs: policy.cluster.docs.clone(),
            }),
            None if policy.is_of_any_cluster() => findings.push(
                UNLISTED_PARTITION
                    .says("Without a policy, it is not known where the job would run."),
            ),
            None => findings.push(UNLISTED_PARTITION.says(
                "The job names no partition, and the policy gives no default. Add `--partition`.",
            )),
        }
    }
    names.into_iter().map(String::from).collect()
}
