//! Which partitions a job names, and which of them take it.

use super::access::NOT_ENTITLED;
use super::{Case, Decision, Facts, Reason, Trial, fit};
use crate::engine::finding::{Applicability, Finding, Rule, Verdict, rules};
use crate::engine::limits;
use crate::engine::policy::{Enforcement, Policy};
use crate::engine::request::{Opt, Request, typography};
use crate::engine::text::{closest, code};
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

pub(super) fn choose<'a>(
    policy: &'a Policy,
    facts: &Facts,
    decision: &mut Decision<'a>,
    findings: &mut Vec<Finding>,
) {
    let request = &decision.request;
    let case = Case {
        policy,
        request,
        shape: &decision.shape,
        facts,
    };
    let names = named(policy, request, &mut decision.reasons, findings);
    let mut trials = Vec::new();
    let mut strangers = Vec::new();
    for name in &names {
        match policy.partition(name) {
            Some(partition) => trials.push(Trial::run(case, name, partition)),
            None => strangers.push(name),
        }
    }
    let others = policy.partitions.iter().filter(|partition| {
        !trials
            .iter()
            .any(|trial| trial.partition.name == partition.name)
    });
    decision.others = others
        .map(|partition| {
            Trial::run(
                case,
                &partition.name_for(request.text(Opt::Account)),
                partition,
            )
        })
        .collect();
    if trials.is_empty() || !strangers.is_empty() {
        decision.unchecked.push(Unchecked::Partition);
    }
    findings.extend(
        strangers
            .into_iter()
            .map(|name| unknown(case, name, &decision.others)),
    );
    let deciding = deciding_verdict(policy, &trials);
    let (mut chosen, useless): (Vec<_>, Vec<_>) = trials
        .into_iter()
        .partition(|trial| Some(trial.verdict()) == deciding);
    // A listed partition that admits the job but cannot start it may still be the one that sets its default time.
    let admits = |trial: &&Trial| {
        let found = |rule: &&Rule| trial.findings.iter().any(|finding| finding.is(rule));
        !found(&&NOT_ENTITLED)
            && (trial.verdict() == Verdict::NeverStarts || fit::RULES.iter().any(found))
    };
    for trial in &mut chosen {
        trial.time = trial.time.filter(|time| {
            useless
                .iter()
                .filter(admits)
                .all(|other| other.time.is_some_and(|its| its.value == time.value))
        });
    }
    for trial in useless
        .iter()
        .filter(|_| deciding <= Some(Verdict::Depends))
    {
        let why = trial
            .findings
            .iter()
            .find(|finding| finding.verdict.is_no());
        findings.extend(why.map(|why| {
            USELESS_PARTITION
                .says(format!(
                    "It cannot start in {}. {}",
                    code(&trial.name),
                    why.message
                ))
                .at(request.span(Opt::Partition))
        }));
    }
    for trial in &chosen {
        let fresh = trial.findings.iter().filter(|finding| {
            !findings
                .iter()
                .any(|known| known.message == finding.message)
        });
        let fresh: Vec<Finding> = fresh
            .map(|finding| {
                with_alternatives(finding.clone(), request, &decision.others, names.len())
            })
            .collect();
        findings.extend(fresh);
        decision.reasons.extend(trial.reasons.iter().cloned());
        decision.unchecked.extend(trial.unchecked.iter().cloned());
    }
    (decision.named, decision.trials) = (names, chosen);
}

/// A partition that takes the job wins, unless every listed one has to.
fn deciding_verdict(policy: &Policy, trials: &[Trial]) -> Option<Verdict> {
    let enforcement = policy.slurm.enforce_part_limits;
    let binding = |trial: &&Trial| {
        trial.verdict() == Verdict::AgainstPolicy
            || (enforcement == Some(Enforcement::All) && trial.breaks_list)
    };
    // Slurm passes over each partition whose own limits or nodes rule the job out, and answers for the last.
    let passed_over = |trial: &Trial| {
        trial.verdict().is_no() && (trial.breaks_list || trial.verdict() == Verdict::Refused)
    };
    let best = match trials.split_last() {
        Some((last, earlier))
            if enforcement == Some(Enforcement::No)
                && last.verdict() == Verdict::Refused
                && earlier.iter().all(passed_over) =>
        {
            Some(Verdict::Refused)
        }
        _ => trials.iter().map(Trial::verdict).min(),
    };
    trials
        .iter()
        .filter(binding)
        .map(Trial::verdict)
        .chain(best)
        .max()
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

fn unknown(case: Case, name: &str, others: &[Trial]) -> Finding {
    let (policy, request) = (case.policy, case.request);
    let listed = request.text(Opt::Partition).unwrap_or_default();
    let renaming = |finding: Finding, applicability, to: &str| {
        if !others
            .iter()
            .any(|trial| trial.name == to && trial.would_do())
        {
            return finding;
        }
        let list: Vec<&str> = listed
            .split(',')
            .map(|listed| if listed == name { to } else { listed })
            .collect();
        finding.with_fix(
            applicability,
            format!("Use `{to}`"),
            request.with_value(Opt::Partition, &list.join(",")),
        )
    };
    let span = request.span(Opt::Partition);
    if let Some(retired) = policy.retired.iter().find(|retired| retired.name == name) {
        let finding = RETIRED_PARTITION
            .says(format!("{} is retired. {}", code(name), retired.note))
            .at(span)
            .see(&retired.docs);
        let finding = renaming(
            finding,
            Applicability::IfProved,
            retired.instead.as_deref().unwrap_or_default(),
        );
        return if finding.fixes.is_empty() {
            with_alternatives(finding, request, others, listed.split(',').count())
        } else {
            finding
        };
    }
    let malformed = name.is_empty()
        || name.starts_with(['=', '-'])
        || name.contains([' ', '$'])
        || !name.is_ascii();
    let plain = typography::plain_value(name);
    let bare = plain.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    let near = closest(
        bare,
        policy
            .partitions
            .iter()
            .map(|partition| partition.name.as_str())
            .filter(|name| !name.contains('{')),
    );
    let hint = near
        .map(|near| format!(" Did you mean `{near}`?"))
        .unwrap_or_default();
    let finding = if policy.cluster.unlisted_partitions && !malformed {
        UNLISTED_PARTITION.says(format!(
            "{} is not in the public policy. It may be a restricted partition, or not exist.{hint}",
            code(name)
        ))
    } else {
        UNKNOWN_PARTITION.says(format!("There is no partition {}.{hint}", code(name)))
    };
    match near {
        Some(near) => {
            let is_sure = near.eq_ignore_ascii_case(bare) && !name.contains('$');
            renaming(finding.at(span), Applicability::if_sure(is_sure), near)
        }
        None => finding.at(span),
    }
}

/// Offers the partitions that would take a job which this one does not.
fn with_alternatives(
    finding: Finding,
    request: &Request,
    others: &[Trial],
    listed: usize,
) -> Finding {
    if !finding.verdict.is_no() || listed > 1 {
        return finding;
    }
    let fitting: Vec<&Trial> = others
        .iter()
        .filter(|trial| trial.is_alternative())
        .take(3)
        .collect();
    let is_sure =
        fitting.len() == 1 && finding.is(&fit::NO_SUCH_GPU) && !request.has(Opt::Partition);
    fitting.iter().fold(finding, |finding, trial| {
        let edits = request.with_value(Opt::Partition, &trial.name);
        finding.with_fix(
            Applicability::if_sure(is_sure),
            format!("Use `{}`", trial.name),
            edits,
        )
    })
}
