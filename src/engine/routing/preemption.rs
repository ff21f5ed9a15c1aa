//! What other jobs can do to this one.

use super::ceilings::Ceilings;
use super::{Case, Decision, Reason, Trial};
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::{Interruption, Preemption};
use crate::engine::request::{Opt, Request};
use crate::engine::text::code;
use crate::engine::unchecked::Unchecked;

rules! {
    /// Where preemption cancels, or the job may not be requeued, an interrupted job is gone and you must submit it
    /// again. Add `--requeue` if the job can bear a restart, or use a partition where jobs are not preempted.
    LOST_IF_PREEMPTED = "lost-if-preempted", Warning, Runs, "The job can be stopped and will not come back.";
}

/// A QOS's own preemption wins over the partition's.
pub(super) fn of(case: Case, trial: &Trial, ceilings: &Ceilings) -> Option<Preemption> {
    let of_qos = trial.qos_rules.and_then(|qos| qos.preemption.as_ref());
    let mut preemption = match of_qos.or(trial.partition.preemption.as_ref()) {
        Some(preemption) => preemption.clone(),
        None if may_have_preemptible_qos(case, trial) => Preemption {
            mode: Interruption::Unknown,
            ..Preemption::default()
        },
        None => return None,
    };
    let of_qos = ceilings.qos.iter().find_map(|qos| qos.exempt_time);
    preemption.exempt_time = of_qos
        .or(preemption.exempt_time)
        .filter(|_| preemption.mode.stops());
    (preemption.mode != Interruption::None).then_some(preemption)
}

/// The cluster preempts by QOS, or may do so, and the policy does not describe the job's.
fn may_have_preemptible_qos(case: Case, trial: &Trial) -> bool {
    let is_special = trial.named_qos().is_some()
        || case.request.is_open(Opt::Qos)
        || trial.partition.allow_qos.is_some();
    let mut known = case.policy.qos.iter();
    let is_by_qos = is_special && known.any(|qos| qos.preemption.is_some());
    let may_be_by_qos =
        case.request.has(Opt::Qos) && case.policy.preempts() && !case.policy.cluster.all_qos_listed;
    trial.qos_rules.is_none() && (is_by_qos || may_be_by_qos)
}

pub(super) fn apply(decision: &mut Decision, findings: &mut Vec<Finding>) {
    if decision.unchecked.contains(&Unchecked::Partition) {
        decision.interruption = Interruption::Unknown;
    }
    for trial in &decision.trials {
        let Some(preemption) = &trial.preemption else {
            continue;
        };
        let fate = fate(decision, trial, preemption);
        decision.interruption = decision.interruption.max(fate);
        let text = match fate {
            Interruption::None => "The job ends before it may be preempted.".into(),
            Interruption::Suspend => format!(
                "In {}, another job can pause this one, which goes on later from where it was.",
                code(&trial.name)
            ),
            Interruption::Unknown => format!(
                "The policy does not show whether this job can be preempted in {}.",
                code(&trial.name)
            ),
            Interruption::Requeue => format!(
                "{}. It then waits again and starts from its first line.",
                can_be_stopped(trial, preemption)
            ),
            Interruption::Cancel => {
                findings.push(lost(&decision.request, trial, preemption));
                continue;
            }
        };
        let docs = trial.partition.docs.clone();
        decision.reasons.push(Reason { text, docs });
    }
}

fn fate(decision: &Decision, trial: &Trial, preemption: &Preemption) -> Interruption {
    let times = trial.time.zip(preemption.exempt_time);
    if times.is_some_and(|(time, exempt)| time.value <= exempt && !time.is_illustrative()) {
        return Interruption::None;
    }
    let has_flag = decision.request.has(Opt::Requeue);
    let returns = decision.may_requeue && (has_flag || !preemption.only_with_flag);
    match preemption.mode {
        Interruption::Requeue if !returns => Interruption::Cancel,
        mode => mode,
    }
}

fn can_be_stopped(trial: &Trial, preemption: &Preemption) -> String {
    let when = match preemption.exempt_time.filter(|exempt| exempt.0 > 0) {
        Some(exempt) => format!("After its first {}", without_one(&exempt.in_words())),
        None => "At any time".into(),
    };
    format!(
        "{when} in {}, a job with a better claim can stop this one",
        code(&trial.name)
    )
}

/// "Its first hour", not "its first 1 hour".
fn without_one(time: &str) -> &str {
    let unit = time.strip_prefix("1 ");
    unit.filter(|unit| !unit.contains(' ')).unwrap_or(time)
}

fn lost(request: &Request, trial: &Trial, preemption: &Preemption) -> Finding {
    let is_curable = preemption.mode == Interruption::Requeue && request.is_batch();
    let cure = if is_curable {
        "With `--requeue` it would start again, which it must be able to bear."
    } else {
        "`--requeue` does not change that."
    };
    let stopped = can_be_stopped(trial, preemption);
    let finding = LOST_IF_PREEMPTED
        .says(format!("{stopped}, and it will not come back. {cure}"))
        .at(request.first_span(&[Opt::NoRequeue, Opt::Qos, Opt::Partition]))
        .see(&trial.partition.docs);
    if is_curable {
        finding.offer("Add `--requeue`", request.with_flag(Opt::Requeue))
    } else {
        finding
    }
}
