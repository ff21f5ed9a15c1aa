//! Shows the reader those of the cluster's settings that the engine does not model.

use super::ceilings::Ceilings;
use super::{Allocation, Case, Decision, Trial};
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::Policy;
use crate::engine::policy::unmodelled::{Scope, Stake, look_up};
use crate::engine::request::{Opt, Request};
use crate::engine::unchecked::Unchecked;

rules! {
    /// The cluster has a setting that could stop this job, and the checker does not model it. `sbatch --test-only`
    /// asks Slurm itself, without submitting the job.
    UNMODELLED = "unchecked-setting", Warning, Depends, "A setting that the checker does not model could stop this job.";
}

/// What tells whether a setting bears on a job.
#[derive(Clone, Copy)]
struct Job {
    nodes: u64,
    gpus: u64,
    is_array: bool,
}

impl Job {
    fn new(request: &Request, allocation: &Allocation) -> Self {
        Self {
            nodes: allocation.nodes,
            gpus: allocation.gpus,
            is_array: request.has(Opt::Array),
        }
    }
}

#[derive(Default)]
struct Gaps {
    unchecked: Vec<Unchecked>,
    findings: Vec<Finding>,
}

impl Gaps {
    fn add(&mut self, scope: Scope, names: &[String], job: Job) {
        for name in names {
            let setting = look_up(scope, name);
            let could_stop = match setting.stake {
                // `features` deals with these.
                Stake::NoJob | Stake::UnlistedFeatures => false,
                Stake::AnyJob => true,
                Stake::SeveralNodes => job.nodes > 1,
                Stake::Gpus => job.gpus > 0,
                Stake::Arrays => job.is_array,
            };
            let item = Unchecked::Setting(setting.words);
            let is_relevant = could_stop || setting.stake == Stake::NoJob;
            if !is_relevant || self.unchecked.contains(&item) {
                continue;
            }
            if could_stop {
                self.findings.push(UNMODELLED.says(format!(
                    "This could stop the job, and was not checked: {}. `sbatch --test-only` asks Slurm itself.",
                    item.in_words()
                )));
            }
            self.unchecked.push(item);
        }
    }
}

pub(super) fn check_cluster(policy: &Policy, decision: &mut Decision, findings: &mut Vec<Finding>) {
    let mut gaps = Gaps::default();
    let job = Job::new(&decision.request, &decision.allocation());
    gaps.add(Scope::Cluster, &policy.slurm.unchecked, job);
    decision.unchecked.extend(gaps.unchecked);
    findings.extend(gaps.findings);
}

pub(super) fn check(case: Case, trial: &mut Trial, ceilings: &Ceilings) {
    let job = Job::new(case.request, &trial.allocation);
    let mut gaps = Gaps::default();
    gaps.add(Scope::Partition, &trial.partition.unchecked, job);
    for node in &trial.partition.nodes {
        gaps.add(Scope::Node, &node.unchecked, job);
    }
    for qos in &ceilings.qos {
        gaps.add(Scope::Qos, &qos.unchecked, job);
    }
    for quota in &ceilings.quotas {
        let answer = quota.fact.as_ref().and_then(|fact| case.facts.answer(fact));
        if answer != Some(false) {
            gaps.add(Scope::Association, &quota.unchecked, job);
        }
    }
    trial.unchecked.extend(gaps.unchecked);
    for finding in gaps.findings {
        trial.raise(finding);
    }
}

/// Whether these settings give nodes features that the policy does not list.
pub(super) fn hide_features(scope: Scope, names: &[String]) -> bool {
    let mut stakes = names.iter().map(|name| look_up(scope, name).stake);
    stakes.any(|stake| stake == Stake::UnlistedFeatures)
}
