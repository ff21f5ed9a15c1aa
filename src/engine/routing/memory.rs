//! A partition's defaults for memory and GPUs, and its caps on memory.

use super::amounts::Resource;
use super::fit::NODE_SHARE;
use super::outcome::Stage;
use super::{Case, Trial, amounts};
use crate::engine::policy::{Figure, Partition, Selection};
use crate::engine::request::Opt;
use crate::engine::request::shape::{MemoryRequest, Shape, Threading};
use crate::engine::text::{code, counted};
use crate::engine::units::{Memory, Version};

/// From here on, the CPUs that cover `--mem` are shared out among the tasks.
const ENLARGES_TASKS: Version = Version(24, 11);
const MOST_CPUS_PER_TASK: u64 = u32::MAX as u64;

/// What a job without GPUs gets if it does not ask.
pub(super) fn default(case: Case, partition: &Partition) -> Option<Figure<MemoryRequest>> {
    let defaults = &case.policy.defaults;
    let per_cpu = |size: Option<Figure<Memory>>| Some(size?.map(MemoryRequest::PerCpu));
    let per_node = |size: Option<Figure<Memory>>| Some(size?.map(MemoryRequest::PerNode));
    per_cpu(partition.default_mem_per_cpu)
        .or(per_node(partition.default_mem_per_node))
        .or(per_cpu(defaults.mem_per_cpu))
        .or(per_node(defaults.mem_per_node))
        .filter(|_| !case.request.has_any(&[Opt::Mem, Opt::MemPerCpu]))
}

pub(super) fn apply(case: Case, trial: &mut Trial, shape: &mut Shape) {
    let asked = shape.memory.map(Figure::published);
    // The caps do not see `--mem-per-gpu`, but the default that it replaces.
    let is_by_gpu = case.request.has(Opt::MemPerGpu);
    let default = default(case, trial.partition);
    set(trial, shape, asked.filter(|_| !is_by_gpu).or(default));
    apply_caps(case, trial, shape);
    if is_by_gpu {
        set(trial, shape, asked);
    }
    if shape.wants_gpus() && case.selection(trial.partition) != Selection::Nodes {
        apply_gpu_defaults(case, trial, shape);
    }
}

fn set(trial: &mut Trial, shape: &mut Shape, memory: Option<Figure<MemoryRequest>>) {
    trial.memory = memory;
    shape.memory = memory.map(|memory| memory.value);
}

fn apply_caps(case: Case, trial: &mut Trial, shape: &mut Shape) {
    let partition = trial.partition;
    let is_set = |most: &Memory| most.0 > 0;
    let earlier = [
        Stage::PartitionSize,
        Stage::PartitionNodes,
        Stage::PartitionTime,
    ];
    if let Some(most) = partition.max_mem_per_cpu.filter(is_set)
        && !trial.meets(&earlier)
    {
        add_cpus(case, trial, shape, most);
    }
    if let Some(most) = partition.max_mem_per_node.filter(is_set) {
        check_per_node(case, trial, shape, most);
    }
}

pub(super) fn default_per_gpu(case: Case, partition: &Partition) -> Option<Figure<Memory>> {
    let of_cluster = case.policy.defaults.mem_per_gpu;
    partition.default_mem_per_gpu.or(of_cluster)
}

fn apply_gpu_defaults(case: Case, trial: &mut Trial, shape: &mut Shape) {
    let request = case.request;
    if let Some(size) = default_per_gpu(case, trial.partition)
        && !request.has_any(Opt::MEMORY)
    {
        set(trial, shape, Some(size.map(MemoryRequest::PerGpu)));
    }
    let of_partition = trial.partition.default_cpus_per_gpu;
    if let Some(cpus) = of_partition.or(case.policy.defaults.cpus_per_gpu)
        && !request.has_any(&[Opt::CpusPerTask, Opt::CpusPerGpu, Opt::NtasksPerGpu])
    {
        shape.cpus_per_gpu = Some(cpus.value);
        trial.default_cpus_per_gpu = Some(cpus);
        trial.because(format!(
            "Each GPU comes with {} by default.",
            cpus.shown(|&count| counted(count, "CPU"))
        ));
    }
}

/// For "all of a node", Slurm takes the size of the partition's first.
fn on_one_node(partition: &Partition, size: Memory) -> Memory {
    match partition.nodes.first() {
        Some(first) if size.0 == 0 => first.memory,
        _ => size,
    }
}

/// The CPUs on one node, as far as the request alone shows them.
fn cpus_on_a_node(shape: &Shape) -> u64 {
    let spread = shape.tasks.zip(shape.max_nodes);
    let by_nodes = spread.map_or(1, |(tasks, nodes)| tasks.div_ceil(nodes.max(1)));
    let tasks = shape.tasks_per_node.unwrap_or(1).max(by_nodes);
    let cpus = tasks.saturating_mul(shape.cpus_per_task);
    cpus.max(shape.min_cpus_per_node)
}

fn add_cpus(case: Case, trial: &mut Trial, shape: &mut Shape, most: Memory) {
    match shape.memory {
        Some(MemoryRequest::PerCpu(size)) if size > most => {
            let ratio = size.0.div_ceil(most.0).min(u16::MAX.into());
            let cpus = shape.cpus_per_task.saturating_mul(ratio);
            shape.cpus_per_task = cpus.min(MOST_CPUS_PER_TASK);
            let each = MemoryRequest::PerCpu(Memory(size.0.div_ceil(ratio)));
            set(
                trial,
                shape,
                trial.memory.map(|memory| memory.map(|_| each)),
            );
        }
        Some(MemoryRequest::PerNode(size)) => {
            let needed = on_one_node(trial.partition, size).0.div_ceil(most.0);
            let tasks = shape.tasks_per_node.unwrap_or(1);
            if needed <= tasks.saturating_mul(shape.cpus_per_task) {
                return;
            }
            cover_each_node(case, shape, needed.min(MOST_CPUS_PER_TASK));
        }
        _ => return,
    }
    trial.because(format!(
        "One CPU comes with at most {} here, so Slurm adds CPUs to cover the memory.",
        most.in_words()
    ));
}

/// Older releases drop the CPUs that would serve no whole task; newer ones enlarge the tasks.
fn cover_each_node(case: Case, shape: &mut Shape, needed: u64) {
    let asked = amounts::unplaced(shape);
    let enlarges = case.policy.version() >= ENLARGES_TASKS;
    let mut given = needed;
    shape.node_cpus = needed;
    match shape.tasks_per_node {
        Some(tasks) if enlarges => shape.cpus_per_task = needed.div_ceil(tasks.max(1)),
        // The tasks grow enough to use every thread of their cores.
        Some(_) if shape.threading == Threading::TasksPerCore(1) => {
            shape.threading = Threading::All
        }
        Some(_) => {}
        None if enlarges => {
            let in_all = needed.saturating_mul(asked.nodes);
            shape.cpus_per_task = in_all.div_ceil(asked.tasks.max(1)).min(MOST_CPUS_PER_TASK);
            shape.node_cpus = shape.cpus_per_task.saturating_mul(asked.tasks) / asked.nodes.max(1);
            given = 0;
        }
        None => given -= needed % shape.cpus_per_task.max(1),
    }
    shape.min_cpus_per_node = shape.min_cpus_per_node.max(given);
}

fn check_per_node(case: Case, trial: &mut Trial, shape: &Shape, most: Memory) {
    let partition = trial.partition;
    let largest = partition.nodes.iter().map(|node| node.cpus).max();
    let size = match shape.memory {
        Some(MemoryRequest::PerNode(size)) => on_one_node(partition, size),
        Some(MemoryRequest::PerCpu(size)) => {
            let whole = largest.filter(|_| shape.whole_nodes);
            size.times(whole.unwrap_or(cpus_on_a_node(shape)))
        }
        _ => return,
    };
    if size > most {
        let message = format!(
            "{} allows {} on one node.",
            code(&trial.name),
            most.in_words()
        );
        let span = case.request.first_span(&[Opt::Mem, Opt::MemPerCpu]);
        let finding = NODE_SHARE.says(message).at(span);
        let standing = trial.standing_of(Resource::Memory);
        trial.obstruct_for_amount(standing, Stage::PartitionMemory, finding);
    }
}
