//! Automatic placement on spare capacity.

use super::access::ROLLOUT;
use super::{Decision, Reason, Trial};
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::{Interruption, Placement, Policy};
use crate::engine::request::{Opt, Request};

rules! {
    /// Unless a site turns it off, Slurm may requeue every batch job. So a short job that is placed on reclaimable
    /// capacity can be stopped and run again from its first line, although nobody asked for that. `--no-requeue` keeps
    /// it off that capacity.
    REQUEUE_BY_DEFAULT = "requeue-by-default", Note, Runs, "The job can be restarted without having asked for it.";
    /// Where preemption cancels, or the job may not be requeued, an interrupted job is gone and you must submit it
    /// again.
    LOST_IF_PREEMPTED = "lost-if-preempted", Warning, Runs, "The job can be stopped and will not come back.";
}

/// What keeps a job off spare capacity.
#[derive(Clone, Copy)]
enum Obstacle {
    NotBatch,
    Gpus,
    Time,
    NoRequeue,
}

pub(super) fn place<'a>(
    policy: &'a Policy,
    decision: &mut Decision<'a>,
    findings: &mut Vec<Finding>,
) {
    for placement in &policy.placements {
        let offers = |trial: &Trial| {
            placement.from.contains(&trial.partition.name) && !trial.verdict().is_no()
        };
        let obstacle = obstacle(placement, decision);
        if !decision.trials.iter().any(offers) || (placement.staged && obstacle.is_some()) {
            continue;
        }
        decision.reasons.push(Reason {
            text: in_words(placement, obstacle),
            docs: placement.docs.clone(),
        });
        if obstacle.is_none() && !placement.staged {
            decision.spare_capacity.push(placement);
            decision.interruption = decision.interruption.max(placement.interruption);
            remark(placement, &decision.request, findings);
        }
    }
}

fn obstacle(placement: &Placement, decision: &Decision) -> Option<Obstacle> {
    let request = &decision.request;
    let time = request.time(Opt::Time);
    let may_be_short =
        request.is_open(Opt::Time) || time.is_some_and(|time| time <= placement.max_time);
    if !request.is_batch() {
        Some(Obstacle::NotBatch)
    } else if decision.shape.wants_gpus() {
        Some(Obstacle::Gpus)
    } else if !may_be_short {
        Some(Obstacle::Time)
    } else if placement.interruption == Interruption::Requeue && !decision.may_requeue {
        Some(Obstacle::NoRequeue)
    } else {
        None
    }
}

fn in_words(placement: &Placement, obstacle: Option<Obstacle>) -> String {
    let place = &placement.summary;
    let limit = placement.max_time.in_words();
    if let Some(obstacle) = obstacle {
        let why = match obstacle {
            Obstacle::NotBatch => "is for batch jobs",
            Obstacle::Gpus => "is for jobs without GPUs",
            Obstacle::Time => &format!("needs an explicit time limit of at most {limit}"),
            Obstacle::NoRequeue => "is for jobs that may be requeued",
        };
        return format!("It is not placed on {place}: that {why}.");
    }
    if placement.staged {
        return format!(
            "It would also qualify for {place}, which is announced but not yet enabled."
        );
    }
    let fate = match placement.interruption {
        Interruption::None => "where it is never preempted",
        _ => "which can be reclaimed",
    };
    format!("As a CPU-only batch job of at most {limit}, it may be placed on {place}, {fate}.")
}

fn remark(placement: &Placement, request: &Request, findings: &mut Vec<Finding>) {
    if let Some(note) = &placement.rollout
        && findings.iter().all(|finding| finding.message != *note)
    {
        findings.push(ROLLOUT.says(note).see(&placement.docs));
    }
    if placement.interruption == Interruption::Requeue && !request.has(Opt::Requeue) {
        let message = format!(
            "Slurm lets batch jobs be requeued by default. On {} this job can be stopped and run again from its first line. If it cannot bear that, add `--no-requeue`.",
            placement.summary
        );
        let finding = REQUEUE_BY_DEFAULT.says(message).see(&placement.docs);
        findings.push(finding.offer("Add `--no-requeue`", request.with_flag(Opt::NoRequeue)));
    }
}
