//! One answer for a job whose account or QOS is one of several.

use super::access::OPEN_FACT;
use super::{Case, Trial, charge, outcome};
use crate::engine::finding::{Finding, Verdict};
use crate::engine::order::sort_by_rank;
use crate::engine::policy::{Interruption, Preemption};
use crate::engine::request::Opt;

/// What the attempts agree on stands. The rest is left open, or becomes a range.
pub(super) fn merge<'a>(case: Case, mut attempts: Vec<Trial<'a>>) -> Option<Trial<'a>> {
    if attempts.len() <= 1 {
        return attempts.pop();
    }
    let alone = Case { list: &[], ..case };
    let mut judged: Vec<Judged> = attempts
        .into_iter()
        .map(|trial| Judged::new(alone, trial))
        .collect();
    sort_by_rank(&mut judged, |each| each.verdict as u64);
    let mut rest = judged.into_iter();
    let best = rest.next()?;
    let mut merged = best.trial;
    let mut doubt = None;
    for other in rest {
        if other.verdict != best.verdict && !best.verdict.is_no() {
            doubt = doubt.or(other.cause);
        }
        if other.verdict.is_no() == best.verdict.is_no() {
            keep_what_is_common(&mut merged, other.trial);
        }
    }
    if let Some(cause) = doubt {
        merged.raise(open_question(case, &cause));
    }
    Some(merged)
}

struct Judged<'a> {
    trial: Trial<'a>,
    verdict: Verdict,
    cause: Option<Finding>,
}

impl<'a> Judged<'a> {
    fn new(case: Case, trial: Trial<'a>) -> Self {
        let mut settled = trial.clone();
        outcome::settle(case, std::slice::from_mut(&mut settled));
        let verdict = settled.verdict();
        let mut findings = settled.findings.into_iter();
        Self {
            trial,
            verdict,
            cause: findings.find(|finding| finding.verdict == verdict),
        }
    }
}

fn keep_what_is_common<'a>(merged: &mut Trial<'a>, other: Trial<'a>) {
    if merged.qos != other.qos {
        merged.qos = None;
    }
    if merged.qos_rules != other.qos_rules {
        merged.qos_rules = None;
    }
    if merged.time != other.time {
        merged.time = None;
    }
    if merged.preemption != other.preemption {
        let mode = |trial: &Trial| trial.preemption.as_ref().map(|preemption| preemption.mode);
        let common = mode(merged).filter(|&its| Some(its) == mode(&other));
        let both = [&merged.preemption, &other.preemption];
        let only_with_flag = both.into_iter().flatten().any(|its| its.only_with_flag);
        merged.preemption = Some(Preemption {
            only_with_flag,
            mode: common.unwrap_or(Interruption::Unknown),
            ..Preemption::default()
        });
    }
    let grants = merged.grant.zip(other.grant);
    merged.grant = grants.map(|(one, other)| one.joined(other));
    let costs = merged.cost.zip(other.cost);
    merged.cost = costs.map(|(one, other)| one.joined(other));
    merged.charge = charge::joined(merged.charge.clone(), other.charge);
    merged
        .reasons
        .retain(|reason| other.reasons.iter().any(|its| its.text == reason.text));
    merged.unchecked.extend(other.unchecked);
    merged.asks.extend(other.asks);
}

fn open_question(case: Case, cause: &Finding) -> Finding {
    let request = case.request;
    let knows_accounts = case.facts.associations.is_some();
    let advice = if knows_accounts && case.account().is_none() {
        "The answer differs between your accounts, so name one with `--account`."
    } else if request.has(Opt::Qos) {
        "The answer turns on the limits of the QOS that the job gets."
    } else {
        "The answer turns on your account's default QOS, so name one with `--qos`."
    };
    OPEN_FACT
        .says(format!(
            "{advice} This could stand in its way: {}",
            cause.message
        ))
        .at(cause.span)
}
