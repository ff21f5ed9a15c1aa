//! Whether a partition is meant for a job, beyond taking it.

use super::{Case, Trial};
use crate::engine::finding::Verdict;
use crate::engine::policy::rule::Demand;
use crate::engine::policy::{Partition, Policy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    ForGpus,
    ForSessions,
    ForWholeNodes,
    /// The job needs GPUs, and the policy does not say that there are any.
    GpusUnknown,
    /// A rule sends it to another partition.
    Redirected,
    /// A rule replaces its time, size or the like.
    Altered,
}

impl Mismatch {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::ForGpus => "it is meant for jobs with GPUs",
            Self::ForSessions => "it is meant for interactive work",
            Self::ForWholeNodes => "it gives every job whole nodes",
            Self::GpusUnknown => "the policy does not say that it has GPUs",
            Self::Redirected => "a rule of the site sends it elsewhere",
            Self::Altered => "a rule of the site changes what it asks for",
        }
    }
}

fn is_for_gpus(policy: &Policy, partition: &Partition) -> bool {
    let only_gpu_nodes = if partition.nodes.is_empty() {
        partition
            .gpu_types
            .as_ref()
            .is_some_and(|types| !types.is_empty())
    } else {
        partition.nodes.iter().all(|node| node.gpus > 0)
    };
    policy.demands(partition, Demand::Gpu)
        || (only_gpu_nodes && !policy.demands(partition, Demand::NoGpu))
}

fn is_for_sessions(policy: &Policy, partition: &Partition) -> bool {
    let is_default_for_sessions = policy
        .defaults
        .interactive_partition
        .as_ref()
        .is_some_and(|name| name.value == partition.name);
    partition.interactive.unwrap_or(
        is_default_for_sessions || partition.name.to_ascii_lowercase().contains("interactive"),
    )
}

pub(super) fn mismatch(case: Case, partition: &Partition) -> Option<Mismatch> {
    let (policy, shape) = (case.policy, case.shape);
    let is_described = partition.gpu_types.is_some()
        || !partition.nodes.is_empty()
        || policy.demands(partition, Demand::Gpu);
    if shape.wants_gpus() && !is_described {
        Some(Mismatch::GpusUnknown)
    } else if policy
        .defaults
        .partition
        .as_ref()
        .is_some_and(|default| default.value == partition.name)
    {
        None
    } else if !shape.wants_gpus() && is_for_gpus(policy, partition) {
        Some(Mismatch::ForGpus)
    } else if case.request.is_batch() && is_for_sessions(policy, partition) {
        Some(Mismatch::ForSessions)
    } else if partition.whole_nodes && !shape.whole_nodes && shape.min_nodes == 1 {
        Some(Mismatch::ForWholeNodes)
    } else {
        None
    }
}

impl Trial<'_> {
    /// Whole nodes are not wasted on a job that needs several, or all the CPUs or GPUs of one.
    pub fn fills_nodes(&self) -> bool {
        let given = &self.allocation;
        let has_all_gpus = given.gpus > 0 && given.requested_gpus >= given.gpus;
        let is_full = given.nodes > 1 || given.requested_cpus >= given.cpus || has_all_gpus;
        is_full && !self.partition.nodes.is_empty()
    }

    /// The job runs here, and belongs here.
    pub fn would_do(&self) -> bool {
        self.verdict() == Verdict::Runs && self.mismatch.is_none() && self.restart_demand.is_none()
    }

    /// Fit to suggest to a reader who never named it: it asks nothing of them, and cannot stop the job.
    pub fn is_alternative(&self) -> bool {
        self.would_do()
            && self.preemption.is_none()
            && self.asks.is_empty()
            && self.findings.is_empty()
    }
}
