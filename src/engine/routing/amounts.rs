//! The amounts of resources that a job asks for or is given, which Slurm calls TRES.

use super::cost::Bill;
use super::host::PLENTY;
use super::{Case, Trial, memory};
use crate::engine::request::Opt;
use crate::engine::request::shape::{MemoryRequest, Shape};
use crate::engine::text::{code, counted};
use crate::engine::units::{Duration, Memory, Version};
use std::collections::BTreeMap;

/// From here on, `--cpus-per-gpu` counts when a job arrives.
const COUNTS_CPUS_OF_GPUS: Version = Version(23, 2);

/// What a job is given, over all its nodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allocation {
    pub nodes: u64,
    pub tasks: u64,
    pub cpus_per_task: u64,
    pub cpus: u64,
    /// As asked for, before rounding up to cores or nodes.
    pub requested_cpus: u64,
    pub memory: Option<Memory>,
    pub gpus: u64,
    pub requested_gpus: u64,
    /// By Slurm's names, such as `gres/gpu:a100` or `license/matlab`.
    pub other: BTreeMap<String, u64>,
    /// The types of the GPUs that a job gets without naming one. They are billed, but no limit sees them.
    pub picked_gpus: BTreeMap<String, u64>,
    /// The whole billing units that limits see. `None` if the policy lacks a figure that they turn on.
    pub billing: Option<u64>,
}

impl Allocation {
    /// Each type of GPU with its count, whether the job names it or not.
    pub(super) fn typed_gpus(&self) -> impl Iterator<Item = (&str, u64)> {
        let named = self.other.iter();
        let named =
            named.filter_map(|(name, &count)| Some((name.strip_prefix("gres/gpu:")?, count)));
        let picked = self
            .picked_gpus
            .iter()
            .map(|(kind, &count)| (kind.as_str(), count));
        let named = named.filter(|(kind, _)| !self.picked_gpus.contains_key(*kind));
        named.chain(picked).filter(|&(_, count)| count > 0)
    }
}

/// What a limit can bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resource<'a> {
    Cpus,
    Memory,
    Gpus,
    Nodes,
    Billing,
    Other(&'a str),
    /// Each job has one, so that its minutes are those of its time limit.
    Time,
    RunningJobs,
    SubmittedJobs,
}

fn gres_name(name: &str) -> String {
    format!("gres/{name}")
}

pub(super) fn gpu_name(kind: &str) -> String {
    format!("gres/gpu:{kind}")
}

impl Resource<'_> {
    /// `None` if the policy lacks a figure that it turns on.
    pub fn amount(self, case: Case, allocation: &Allocation) -> Option<u64> {
        Some(match self {
            Self::Cpus => allocation.cpus,
            Self::Memory => allocation.memory?.0,
            Self::Gpus => allocation.gpus,
            Self::Nodes => allocation.nodes,
            Self::Billing => allocation.billing?,
            Self::Other(name) => allocation.other.get(name).copied().unwrap_or(0),
            Self::Time | Self::RunningJobs => 1,
            Self::SubmittedJobs => case.request.array_tasks().unwrap_or(1),
        })
    }

    pub fn in_words(self, amount: u64) -> String {
        match self {
            Self::Cpus => counted(amount, "CPU"),
            Self::Memory => format!("{} of memory", Memory(amount).in_words()),
            Self::Gpus => counted(amount, "GPU"),
            Self::Nodes => counted(amount, "node"),
            Self::Billing => counted(amount, "billing unit"),
            Self::Other(name) => match name.strip_prefix("gres/gpu:") {
                Some(kind) => format!("{} of type {}", counted(amount, "GPU"), code(kind)),
                None => format!("{amount} of {}", code(name)),
            },
            Self::Time => Duration(amount.saturating_mul(60)).in_words(),
            Self::RunningJobs => counted(amount, "running job"),
            Self::SubmittedJobs => counted(amount, "submitted job"),
        }
    }

    /// The options that ask for it, the likeliest cause first.
    pub fn options(self) -> &'static [Opt] {
        match self {
            Self::Cpus | Self::Billing => &[
                Opt::CpusPerTask,
                Opt::Ntasks,
                Opt::NtasksPerNode,
                Opt::Nodes,
                Opt::Exclusive,
            ],
            Self::Memory => Opt::MEMORY,
            Self::Other(name) if name.starts_with("license/") => &[Opt::Licenses],
            Self::Gpus | Self::Other(_) => Opt::GPUS,
            Self::Nodes => &[Opt::Nodes, Opt::Ntasks],
            Self::Time | Self::RunningJobs => &[Opt::Time, Opt::Qos, Opt::Partition],
            Self::SubmittedJobs => &[Opt::Array],
        }
    }
}

/// The job as the controller counts it on arrival, before it has looked at any node.
pub(super) fn asked(case: Case, trial: &Trial, shape: &Shape) -> Allocation {
    let partition = case.leading(trial.partition);
    let mut shape = shape.clone();
    shape.memory = shape
        .memory
        .or(memory::default(case, partition).map(|size| size.value));
    if let (Some(MemoryRequest::PerNode(Memory(0))), Some(first)) =
        (shape.memory, partition.nodes.first())
    {
        shape.memory = Some(MemoryRequest::PerNode(first.memory));
    }
    if case.policy.version() < COUNTS_CPUS_OF_GPUS {
        shape.cpus_per_gpu = None;
    }
    shape.min_cpus_per_node = 0;
    let mut asked = unplaced(&shape);
    asked.billing = Bill::for_limits(case.policy, partition, &asked);
    asked
}

/// What the request implies by itself.
pub(super) fn unplaced(shape: &Shape) -> Allocation {
    let spread = shape.tasks.zip(shape.tasks_per_node);
    let by_tasks = spread.map_or(1, |(tasks, each)| tasks.div_ceil(each.max(1)));
    let allowed = by_tasks.min(shape.max_nodes.unwrap_or(PLENTY));
    on_nodes(shape, shape.min_nodes.max(allowed))
}

/// What the request implies on this many nodes, of whatever kind.
pub(super) fn on_nodes(shape: &Shape, nodes: u64) -> Allocation {
    let filled = nodes.saturating_mul(shape.tasks_per_node.unwrap_or(1));
    let tasks = match shape.tasks {
        Some(tasks) if shape.fills_nodes => tasks.max(filled),
        tasks => tasks.unwrap_or(filled),
    };
    let gpus = shape
        .gpus
        .max(shape.gpus_per_node.saturating_mul(nodes))
        .max(shape.gpus_per_task.saturating_mul(tasks));
    let with_cpus = if shape.overcommit { nodes } else { tasks };
    let cpus = with_cpus
        .saturating_mul(shape.cpus_per_task)
        .max(shape.min_cpus_per_node.saturating_mul(nodes))
        .max(gpus.saturating_mul(shape.cpus_per_gpu.unwrap_or(0)));
    let memory = match shape.memory {
        Some(MemoryRequest::PerNode(Memory(0))) | None => None,
        Some(MemoryRequest::PerNode(size)) => Some(size.times(nodes)),
        Some(MemoryRequest::PerCpu(size)) => Some(size.times(cpus)),
        Some(MemoryRequest::PerGpu(size)) => Some(size.times(gpus)),
    };
    let mut other = BTreeMap::new();
    for (name, &count) in &shape.gres {
        add(&mut other, gres_name(name), count, nodes);
        if let Some((untyped, _)) = name.split_once(':').filter(|&(name, _)| name != "gpu") {
            add(&mut other, gres_name(untyped), count, nodes);
        }
    }
    if let Some(kind) = &shape.gpu_type {
        other.insert(gpu_name(kind), gpus);
    }
    for (name, &count) in &shape.licences {
        other.insert(format!("license/{name}"), count);
    }
    Allocation {
        nodes,
        tasks,
        cpus_per_task: shape.cpus_per_task,
        cpus,
        requested_cpus: cpus,
        memory,
        gpus,
        requested_gpus: gpus,
        other,
        picked_gpus: BTreeMap::new(),
        billing: None,
    }
}

pub(super) fn add(amounts: &mut BTreeMap<String, u64>, name: String, each: u64, nodes: u64) {
    let amount = amounts.entry(name).or_default();
    *amount = amount.saturating_add(each.saturating_mul(nodes));
}
