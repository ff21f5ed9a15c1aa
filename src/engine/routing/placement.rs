//! Automatic placement on spare capacity, and what can interrupt the job.

use super::access::ROLLOUT;
use super::{Decision, Reason};
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::{Interruption, Policy};
use crate::engine::request::Opt;
use crate::engine::text::code;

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
    preempt(decision, findings);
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

fn preempt(decision: &mut Decision, findings: &mut Vec<Finding>) {
    let request = &decision.request;
    for trial in &decision.trials {
        let Some(preemption) = trial.preemption() else {
            continue;
        };
        if preemption
            .exempt_time
            .zip(trial.time)
            .is_some_and(|(exempt, time)| time.value <= exempt)
        {
            decision.reasons.push(Reason {
                text: "The job ends before it may be preempted.".into(),
                docs: trial.partition.docs.clone(),
            });
            continue;
        }
        let when = preemption
            .exempt_time
            .filter(|exempt| exempt.0 > 0)
            .map_or("At any time".into(), |exempt| {
                format!("After its first {}", exempt.in_words())
            });
        let returns = preemption.mode == Interruption::Requeue
            && decision.may_requeue
            && (request.has(Opt::Requeue) || !preemption.only_with_flag);
        decision.interruption = decision.interruption.max(if returns {
            Interruption::Requeue
        } else {
            Interruption::Cancel
        });
        let stopped = format!(
            "{when} in {}, a job with a better claim can stop this one",
            code(&trial.name)
        );
        if returns {
            decision.reasons.push(Reason {
                text: format!("{stopped}. It then waits again and starts from its first line."),
                docs: trial.partition.docs.clone(),
            });
            continue;
        }
        let curable = preemption.mode == Interruption::Requeue && request.is_batch();
        let cure = if curable {
            "With `--requeue` it would start again, which it must be able to bear."
        } else {
            "`--requeue` does not change that."
        };
        let finding = LOST_IF_PREEMPTED
            .says(format!("{stopped}, and it will not come back. {cure}"))
            .at(request.first_span(&[Opt::NoRequeue, Opt::Qos, Opt::Partition]))
            .see(&trial.partition.docs);
        findings.push(finding.offer(
            "Add `--requeue`",
            if curable {
                request.with_flag(Opt::Requeue)
            } else {
                Vec::new()
            },
        ));
    }
}
