//! The site's own advice.

use super::Subject;
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::{Advice, Occasion, Policy};

rules! {
    /// The site asks this of jobs like yours. It does not change whether the job runs.
    ADVICE = "site-advice", Note, Runs, "The site has advice for this kind of job.";
}

pub fn note(advice: &Advice) -> Finding {
    ADVICE.says(&advice.message).see(&advice.docs)
}

pub fn for_occasion(policy: &Policy, occasion: Occasion) -> impl Iterator<Item = &Advice> {
    policy
        .advice
        .iter()
        .filter(move |advice| advice.when == occasion)
}

pub fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let Some(trial) = subject.decision.trial() else {
        return;
    };
    let (request, allocation, time) = (
        &subject.decision.request,
        &trial.allocation,
        trial.time.map(|time| time.value),
    );
    for advice in subject.policy.advice.iter().filter(|advice| {
        advice.partitions.is_empty() || advice.partitions.contains(&trial.partition.name)
    }) {
        let (applies, options) = match advice.when {
            Occasion::Always => (true, ""),
            Occasion::MemoryAboveDefault => {
                let default = trial
                    .partition
                    .default_mem_per_cpu
                    .or(subject.policy.defaults.mem_per_cpu);
                (
                    default.is_some_and(|default| {
                        allocation.memory > Some(default.value.times(allocation.cpus))
                    }),
                    "mem mem-per-cpu",
                )
            }
            Occasion::TimeAbove => (time > advice.time, "time"),
            Occasion::CpusAbove => (
                Some(allocation.cpus) > advice.count,
                "ntasks cpus-per-task nodes",
            ),
            Occasion::ManyShortJobs => (
                request.array_tasks() >= advice.count && time.is_some() && time <= advice.time,
                "array",
            ),
            Occasion::Gpus => (allocation.gpus > 0, "gpus gres gpus-per-node gpus-per-task"),
            Occasion::Exclusive => (request.has("exclusive"), "exclusive"),
            Occasion::SeveralSteps => (subject.body.programs > 1 && allocation.cpus > 1, ""),
            Occasion::WritesHome => (subject.body.writes_home, ""),
            Occasion::OutsideSlurm => (false, ""),
        };
        if applies {
            findings.push(note(advice).at(request.span(options)));
        }
    }
}
