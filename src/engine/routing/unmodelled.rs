//! Shows the reader those of the cluster's settings that the engine does not model.

use super::ceilings::Ceilings;
use super::{Allocation, Case, Decision, Trial};
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::unmodelled::{Scope, Stake, least_merged_memory, look_up};
use crate::engine::policy::{Node, Policy};
use crate::engine::request::shape::MemoryRequest;
use crate::engine::request::{Opt, Request};
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Memory;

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
    has_other_gres: bool,
    has_licences: bool,
    is_array: bool,
    /// It needs nearly all the memory of the kind of node in question.
    fills_node: bool,
}

impl Job {
    fn new(request: &Request, allocation: &Allocation) -> Self {
        let is_other_gres =
            |name: &String| name.starts_with("gres/") && !name.starts_with("gres/gpu:");
        Self {
            nodes: allocation.nodes,
            gpus: allocation.gpus,
            has_other_gres: allocation.other.keys().any(is_other_gres),
            has_licences: request.has(Opt::Licenses),
            is_array: request.has(Opt::Array),
            fills_node: false,
        }
    }
}

#[derive(Default)]
struct Gaps {
    /// The reader's associations are given, with their partitions and limits.
    has_own_rows: bool,
    unchecked: Vec<Unchecked>,
    findings: Vec<Finding>,
}

impl Gaps {
    fn add(&mut self, scope: Scope, names: &[String], job: Job) {
        for name in names {
            let setting = look_up(scope, name);
            let could_stop = match setting.stake {
                // `features` and `fit` deal with what is unlisted.
                Stake::NoJob
                | Stake::OwnRows
                | Stake::UnlistedFeatures
                | Stake::UnlistedGpuTypes => false,
                Stake::AnyJob => true,
                Stake::SeveralNodes => job.nodes > 1,
                Stake::Gpus => job.gpus > 0,
                Stake::OtherGres => job.has_other_gres,
                Stake::Licences => job.has_licences,
                Stake::Arrays => job.is_array,
                Stake::FullNodes => job.nodes > 1 && job.fills_node,
            };
            let item = Unchecked::Setting(setting.words);
            let is_relevant = match setting.stake {
                Stake::NoJob => true,
                Stake::OwnRows => !self.has_own_rows,
                _ => could_stop,
            };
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
    let associations = case.facts.associations.as_ref();
    let mut gaps = Gaps {
        has_own_rows: associations.is_some_and(|all| all.shows_limits),
        ..Gaps::default()
    };
    gaps.add(Scope::Partition, &trial.partition.unchecked, job);
    for node in &trial.partition.nodes {
        let fills_node = fills(trial, node);
        gaps.add(Scope::Node, &node.unchecked, Job { fills_node, ..job });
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

fn fills(trial: &Trial, node: &Node) -> bool {
    let takes_what_there_is = trial
        .memory
        .is_some_and(|memory| memory.value == MemoryRequest::PerNode(Memory(0)));
    let allocation = &trial.allocation;
    let each = Memory(
        allocation
            .memory
            .unwrap_or_default()
            .0
            .div_ceil(allocation.nodes.max(1)),
    );
    !takes_what_there_is && least_merged_memory(node.memory) < each && each <= node.memory
}

/// Whether these settings give nodes features that the policy does not list.
pub(super) fn hide_features(scope: Scope, names: &[String]) -> bool {
    let mut stakes = names.iter().map(|name| look_up(scope, name).stake);
    stakes.any(|stake| stake == Stake::UnlistedFeatures)
}

/// Whether it has GPUs of a type that the policy does not name.
pub(super) fn hides_gpu_types(node: &Node) -> bool {
    let mut settings = node.unchecked.iter().map(|name| look_up(Scope::Node, name));
    settings.any(|setting| setting.stake == Stake::UnlistedGpuTypes)
}
