//! Automatic placement on spare capacity.

use super::access::ROLLOUT;
use super::{Decision, Reason};
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::{Interruption, Policy};
use crate::engine::request::Opt;

rules! {
    /// Unless a site turns it off, Slurm may requeue every batch job. So a short job that is placed on reclaimable
    /// capacity can be stopped and run again from its first line, although nobody asked for that. `--no-requeue` keeps
    /// it off that capacity.
    REQUEUE_BY_DEFAULT = "requeue-by-default", Note, Runs, "The job can be restarted without having asked for it.";
    /// Where preemption cancels, or the job may not be requeued, an interrupted job is gone and you must submit it
    /// again.
    LOST_IF_PREEMPTED = "lost-if-preempted", Warning, Runs, "The job can be stopped and will not come back.";
}

pub(super) fn place<'a>(
    policy: &'a Policy,
    decision: &mut Decision<'a>,
    findings: &mut Vec<Finding>,
) {
    let request = &decision.request;
    let offered = |from: &[String]| {
        decision
            .trials
            .iter()
            .any(|trial| from.contains(&trial.partition.name) && !trial.verdict().is_no())
    };
    for placement in policy
        .placements
        .iter()
        .filter(|placement| offered(&placement.from))
    {
        let (place, limit) = (&placement.summary, placement.max_time.in_words());
        let obstacle = if !request.is_batch() {
            Some("that is for batch jobs".into())
        } else if decision.shape.wants_gpus() {
            Some("that is for jobs without GPUs".into())
        } else if !request.is_open(Opt::Time)
            && request
                .time(Opt::Time)
                .is_none_or(|time| time > placement.max_time)
        {
            Some(format!(
                "that needs an explicit time limit of at most {limit}"
            ))
        } else {
            (placement.interruption == Interruption::Requeue && !decision.may_requeue)
                .then(|| "that is for jobs that may be requeued".into())
        };
        let text = match (&obstacle, placement.staged, placement.interruption) {
            (Some(_), true, _) => continue,
            (Some(obstacle), ..) => format!("It is not placed on {place}: {obstacle}."),
            (None, true, _) => format!(
                "It would also qualify for {place}, which is announced but not yet enabled."
            ),
            (None, _, Interruption::None) => format!(
                "As a CPU-only batch job of at most {limit}, it may be placed on {place}, where it is never preempted."
            ),
            (None, ..) => format!(
                "As a CPU-only batch job of at most {limit}, it may be placed on {place}, which can be reclaimed."
            ),
        };
        decision.reasons.push(Reason {
            text,
            docs: placement.docs.clone(),
        });
        if obstacle.is_some() || placement.staged {
            continue;
        }
        decision.spare_capacity.push(placement);
        decision.interruption = decision.interruption.max(placement.interruption);
        if let Some(note) = placement
            .rollout
            .as_ref()
            .filter(|note| !findings.iter().any(|finding| finding.message == **note))
        {
            findings.push(ROLLOUT.says(note).see(&placement.docs));
        }
        if placement.interruption == Interruption::Requeue && !request.has(Opt::Requeue) {
            let message = format!(
                "Slurm lets batch jobs be requeued by default. On {place} this job can be stopped and run again from its first line. If it cannot bear that, add `--no-requeue`."
            );
            findings.push(
                REQUEUE_BY_DEFAULT
                    .says(message)
                    .see(&placement.docs)
                    .offer("Add `--no-requeue`", request.with_flag(Opt::NoRequeue)),
            );
        }
    }
}
