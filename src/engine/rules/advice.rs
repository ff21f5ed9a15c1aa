//! The site's own advice.

use super::Subject;
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::{Advice, Occasion, Policy};
use crate::engine::request::Opt;
use crate::engine::routing::Trial;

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
    for advice in &subject.policy.advice {
        let is_for_here =
            advice.partitions.is_empty() || advice.partitions.contains(&trial.partition.name);
        if is_for_here && applies(advice, subject, trial) {
            let span = subject.decision.request.first_span(causes(advice.when));
            findings.push(note(advice).at(span));
        }
    }
}

fn applies(advice: &Advice, subject: &Subject, trial: &Trial) -> bool {
    let request = &subject.decision.request;
    let allocation = &trial.allocation;
    let time = trial.time.map(|time| time.value);
    match advice.when {
        Occasion::Always => true,
        Occasion::MemoryAboveDefault => {
            let of_partition = trial.partition.default_mem_per_cpu;
            let default = of_partition.or(subject.policy.defaults.mem_per_cpu);
            default.is_some_and(|each| allocation.memory > Some(each.value.times(allocation.cpus)))
        }
        Occasion::TimeAbove => time > advice.time,
        Occasion::CpusAbove => Some(allocation.cpus) > advice.count,
        Occasion::ManyShortJobs => {
            request.array_tasks() >= advice.count && time.is_some() && time <= advice.time
        }
        Occasion::Gpus => allocation.gpus > 0,
        Occasion::Exclusive => request.has(Opt::Exclusive),
        Occasion::SeveralSteps => subject.body.programs > 1 && allocation.cpus > 1,
        Occasion::WritesHome => subject.body.writes_home,
        Occasion::OutsideSlurm => false,
    }
}

/// The options that the note can point at.
fn causes(occasion: Occasion) -> &'static [Opt] {
    match occasion {
        Occasion::MemoryAboveDefault => &[Opt::Mem, Opt::MemPerCpu],
        Occasion::TimeAbove => &[Opt::Time],
        Occasion::CpusAbove => &[Opt::Ntasks, Opt::CpusPerTask, Opt::Nodes],
        Occasion::ManyShortJobs => &[Opt::Array],
        Occasion::Gpus => Opt::GPUS,
        Occasion::Exclusive => &[Opt::Exclusive],
        Occasion::Always
        | Occasion::SeveralSteps
        | Occasion::WritesHome
        | Occasion::OutsideSlurm => &[],
    }
}
