//! Which partitions a job names, and which of them take it.

use super::access::{NOT_IN_SERVICE, OPEN_FACT};
use super::outcome::Stage;
use super::{Case, Decision, Facts, Named, Reason, Trial, outcome, strangers};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::limits;
use crate::engine::policy::{Enforcement, Partition, Policy};
use crate::engine::request::shape::Shape;
use crate::engine::request::{Opt, Request};
use crate::engine::text::code;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Version;
use std::cmp::Reverse;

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

const FORGETS_WHOLE_NODES: Version = Version(24, 5);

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

    let trials = try_named(case, &known);
    let mut deciding = deciding_verdict(&trials);
    if !unknown.is_empty() && !binds_list(case, &trials, deciding) {
        // The partition that is not known may take the job.
        deciding = deciding.min(Verdict::Depends);
    }
    let mut asks = Vec::new();
    for trial in trials {
        if trial.verdict() == deciding {
            for finding in &trial.findings {
                if findings
                    .iter()
                    .all(|known| known.message != finding.message)
                {
                    let others = &decision.others;
                    let finding = finding.clone();
                    findings.push(strangers::with_alternatives(
                        finding,
                        request,
                        others,
                        names.len(),
                    ));
                }
            }
            decision.reasons.extend(trial.reasons.iter().cloned());
            decision.unchecked.extend(trial.unchecked.iter().cloned());
            decision.trials.push(trial);
        } else if trial.verdict() == Verdict::Depends && !deciding.is_no() {
            // The job runs in any case, but may yet start here.
            findings.extend(open_access(case, &trial));
            decision.trials.push(trial);
        } else if !deciding.is_no() {
            findings.extend(useless(request, &trial));
            findings.extend(closed_but_barring(&trial));
            findings.extend(open_access(case, &trial));
            asks.extend(trial.asks);
        }
    }
    if let Some(first) = decision.trials.first_mut() {
        first.asks.extend(asks);
    }
    decision.named = names;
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

/// Slurm tries the highest tier first.
fn try_named<'a>(case: Case<'a, '_>, known: &[Named<'a>]) -> Vec<Trial<'a>> {
    let each = known.iter().map(|named| Trial::unsettled(case, named));
    let mut trials: Vec<Trial> = each.collect();
    trials.sort_by_key(|trial| Reverse(trial.partition.tier()));
    if case.policy.version() < FORGETS_WHOLE_NODES {
        keep_whole_nodes(case, &mut trials);
    }
    outcome::settle(case, &mut trials);
    trials
}

/// Once it has been held against the nodes of an exclusive partition, a job goes on asking for whole nodes.
fn keep_whole_nodes<'a>(case: Case<'a, '_>, trials: &mut [Trial<'a>]) {
    let is_exclusive =
        |trial: &Trial| trial.partition.whole_nodes && outcome::reaches_selection(trial);
    let Some(first) = trials.iter().position(is_exclusive) else {
        return;
    };
    let needs_all = case.policy.slurm.enforce_part_limits == Some(Enforcement::All);
    let is_tried_everywhere = needs_all && case.request.is_batch();
    let shape = &Shape {
        whole_nodes: true,
        ..case.shape.clone()
    };
    let unaffected = if is_tried_everywhere { 0 } else { first };
    for trial in trials.iter_mut().skip(unaffected) {
        let named = Named {
            name: trial.name.clone(),
            partition: trial.partition,
        };
        *trial = Trial::unsettled(Case { shape, ..case }, &named);
    }
}

/// A partition that takes the job wins, unless another has the whole job refused.
fn deciding_verdict(trials: &[Trial]) -> Verdict {
    let verdicts = trials.iter().map(Trial::verdict);
    let binding = verdicts
        .clone()
        .filter(|&verdict| verdict > Verdict::NeverStarts);
    binding.chain(verdicts.min()).max().unwrap_or_default()
}

/// Where every listed partition must admit the job, a question about one that cannot run it still matters.
fn open_access(case: Case, trial: &Trial) -> Option<Finding> {
    let needs_all = case.policy.slurm.enforce_part_limits == Some(Enforcement::All);
    let fact = trial.partition.access.as_ref().filter(|_| needs_all)?;
    let is_open = trial.asks.contains(fact) && case.facts.answer(fact).is_none();
    let mut findings = trial.findings.iter();
    findings
        .find(|found| is_open && found.is(&OPEN_FACT))
        .cloned()
}

/// Whether the verdict stands even if a further partition would take the job.
fn binds_list(case: Case, trials: &[Trial], verdict: Verdict) -> bool {
    verdict == Verdict::AgainstPolicy
        || trials
            .iter()
            .any(|trial| outcome::refuses_list(case, trial))
}

/// Slurm drops a draining partition from a list, but not one that is down. The policy does not tell them apart.
fn closed_but_barring(trial: &Trial) -> Option<Finding> {
    let mut findings = trial.findings.iter();
    let closed = findings.find(|found| found.is(&NOT_IN_SERVICE))?;
    trial.meets(&[Stage::Entry]).then(|| closed.clone())
}

fn useless(request: &Request, trial: &Trial) -> Option<Finding> {
    let why = trial
        .findings
        .iter()
        .find(|finding| finding.verdict.is_no())?;
    let message = format!("It cannot start in {}. {}", code(&trial.name), why.message);
    Some(
        USELESS_PARTITION
            .says(message)
            .at(request.span(Opt::Partition)),
    )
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
        .filter(|list| !list.is_empty() || policy.version() < Version(26, 5))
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
