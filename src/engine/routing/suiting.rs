//! Whether a partition is meant for a job, beyond taking it.

use super::{Case, Trial};
use crate::engine::finding::Verdict;
use crate::engine::policy::rule::Demand;
use crate::engine::policy::{Partition, Policy};
use crate::engine::request::{Opt, Request};
use crate::engine::text::contains_any;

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

pub(super) fn is_for_tests(policy: &Policy, partition: &Partition) -> bool {
    let default = policy.defaults.partition.as_ref();
    let is_default = default.is_some_and(|name| name.value == partition.name);
    let name = partition.name.to_ascii_lowercase();
    let sounds_so = contains_any(&name, &["debug", "devel", "test"]);
    partition.for_tests.unwrap_or(sounds_so && !is_default)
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
    /// Whole nodes are not wasted on a job that needs all the CPUs or GPUs of one, more than half of those of several, or
    /// more than half the memory of each.
    pub fn fills_nodes(&self, request: &Request) -> bool {
        let (given, nodes) = (&self.allocation, &self.partition.nodes);
        let needs = |asked: u64, all: u64| match given.nodes {
            1 => asked > 0 && asked >= all,
            _ => asked > all / 2,
        };
        let needs_cpus = needs(given.requested_cpus, given.cpus);
        let needs_gpus = needs(given.requested_gpus, given.gpus);
        let memory = request.memory(Opt::Mem).unwrap_or_default();
        let needs_memory = nodes.iter().all(|node| memory.0 > node.memory.0 / 2);
        !nodes.is_empty() && (needs_cpus || needs_gpus || needs_memory)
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
