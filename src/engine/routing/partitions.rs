//! Which partitions a job names, and which of them take it.

use super::{Case, Decision, Facts, Named, Reason, Trial, lists, strangers};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::limits;
use crate::engine::policy::{Partition, Policy};
use crate::engine::request::{Opt, Request};
use crate::engine::text::code;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Version;

rules! {
    /// Partition names are exact, letter case included. `sinfo -s` lists those that you can see.
    UNKNOWN_PARTITION = "unknown-partition", Error, Refused, "The cluster has no partition of this name.";
    /// Sites keep restricted partitions out of their public policy, and some publish no default. `sinfo -s` lists the
    /// partitions that you can see and marks the default with `*`.
    UNLISTED_PARTITION = "unlisted-partition", Warning, Depends, "The policy does not describe this job's partition.";
    /// Old scripts and tutorials outlive partitions. The finding says what replaced this one.
    RETIRED_PARTITION = "retired-partition", Error, AgainstPolicy, "This partition name is retired.";
    /// With a list of partitions, the job starts in whichever is free first. One that can never take it is dead weight.
    USELESS_PARTITION = "useless-partition", Note, Runs, "One partition in the list cannot take the job.";
}

const IGNORES_EMPTY_LIST: Version = Version(26, 5);

pub(super) fn choose<'a>(
    policy: &'a Policy,
    facts: &Facts,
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
    let alone = Case {
        policy,
        request,
        shape: &decision.shape,
        facts,
        list: &[],
    };
    let mut list = known.clone();
    // A list does without a partition that is closed.
    list.sort_by_key(|named| named.partition.closed);
    let case = Case {
        list: if names.len() > 1 { &list } else { &[] },
        ..alone
    };
    decision.others = try_others(alone, &known);
    if known.is_empty() || !unknown.is_empty() {
        decision.unchecked.push(Unchecked::Partition);
    }
    for name in &unknown {
        findings.push(strangers::unknown(case, name, &decision.others));
    }

    let trials = lists::try_each(case, &known);
    let mut verdict = lists::verdict(&trials);
    if !unknown.is_empty() && !lists::is_binding(case, &trials, verdict) {
        // The partition that is not known may take the job.
        verdict = verdict.min(Verdict::Depends);
    }
    let mut asks = Vec::new();
    for trial in trials {
        if trial.verdict() == verdict {
            report(case, &trial, &decision.others, findings);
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
fn report(case: Case, trial: &Trial, others: &[Trial], findings: &mut Vec<Finding>) {
    for finding in &trial.findings {
        let is_known = |known: &Finding| known.message == finding.message;
        if !findings.iter().any(is_known) {
            findings.push(strangers::with_alternatives(case, finding.clone(), others));
        }
    }
}

fn try_others<'a>(case: Case<'a, '_>, known: &[Named]) -> Vec<Trial<'a>> {
    let is_named = |partition: &Partition| {
        let mut known = known.iter();
        known.any(|named| named.partition.name == partition.name)
    };
    let account = case.account();
    let others = case.policy.partitions.iter();
    others
        .filter(|partition| !is_named(partition))
        .map(|partition| {
            let name = partition.name_for(account.as_deref());
            Trial::run(case, &Named { name, partition })
        })
        .collect()
}

fn named(
    policy: &Policy,
    request: &Request,
    reasons: &mut Vec<Reason>,
    findings: &mut Vec<Finding>,
) -> Vec<String> {
    if request.is_open(Opt::Partition) {
        return Vec::new();
    }
    if let Some(list) = request
        .text(Opt::Partition)
        .filter(|list| !list.is_empty() || policy.version() < IGNORES_EMPTY_LIST)
    {
        let mut names: Vec<String> = Vec::new();
        for name in list.trim_end_matches(',').split(',') {
            if !names.iter().any(|known| known == name) {
                names.push(name.into());
            }
            if names.len() > limits::PARTITIONS {
                let message = format!("The job lists more than {} partitions.", limits::PARTITIONS);
                findings.push(
                    limits::TOO_LARGE
                        .says(message)
                        .at(request.span(Opt::Partition)),
                );
                return Vec::new();
            }
        }
        return names;
    }
    let defaults = &policy.defaults;
    let Some(default) = defaults
        .interactive_partition
        .as_ref()
        .filter(|_| !request.is_batch())
        .or(defaults.partition.as_ref())
    else {
        findings.push(UNLISTED_PARTITION.says(
            "The job names no partition, and the policy gives no default. Add `--partition`.",
        ));
        return Vec::new();
    };
    let text = format!(
        "The job names no partition, so it gets the default for {}: {}.",
        request.tool.name(),
        default.shown(|name| code(name))
    );
    reasons.push(Reason {
        text,
        docs: policy.cluster.docs.clone(),
    });
    vec![default.value.clone()]
}
