//! Lays a job out on the fewest nodes of an idle partition.

use super::fit::Allocation;
use crate::engine::policy::Node;
use crate::engine::request::shape::{MemoryRequest, Shape};
use crate::engine::units::Memory;
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Misfit {
    Layout,
    Gpus,
    Cpus,
    Memory,
    /// Each node would do, but not the number of them that the job allows or the partition has.
    Spread,
    /// The partition as a whole has too few nodes or CPUs.
    TooFew {
        nodes: u64,
        cpus: u64,
    },
}

/// Stands in for a node count that is not published.
const PLENTY: u64 = 1 << 31;

/// How many tasks one such node can hold for this job.
fn capacity(shape: &Shape, node: &Node) -> Result<u64, Misfit> {
    let threads = node.threads_per_core.unwrap_or(1);
    let wanted = shape.layout;
    let laid_out = node.sockets.is_none_or(|sockets| {
        sockets >= wanted.sockets
            && node.cpus / threads.max(1) / sockets.max(1) >= wanted.cores_per_socket
    });
    if !laid_out || threads < wanted.threads_per_core {
        return Err(Misfit::Layout);
    }
    let tasks = shape.tasks_per_node.map_or(1, |most| {
        if shape.fills_nodes {
            most
        } else {
            most.min(shape.tasks.map_or(most, |_| 1))
        }
    });
    let gpus = shape
        .gpus_per_node
        .max(shape.gpus_per_task.saturating_mul(tasks))
        .max(shape.wants_gpus().into());
    if gpus > node.gpus || (shape.gpu_type.is_some() && shape.gpu_type != node.gpu_type) {
        return Err(Misfit::Gpus);
    }
    let cpus = shape
        .cpus_per_task
        .saturating_mul(if shape.overcommit { 1 } else { tasks })
        .max(shape.min_cpus_per_node)
        .max(gpus.saturating_mul(shape.cpus_per_gpu.unwrap_or(0)));
    if cpus > node.cpus {
        return Err(Misfit::Cpus);
    }
    let (memory, usable_cpus) = match shape.memory {
        Some(MemoryRequest::PerNode(size)) => (size, node.cpus),
        Some(MemoryRequest::PerGpu(size)) => (size.times(gpus), node.cpus),
        Some(MemoryRequest::PerCpu(size)) => (
            size.times(if shape.whole_nodes { node.cpus } else { cpus }),
            node.cpus.min(node.memory.0 / size.0.max(1)),
        ),
        None => (Memory(0), node.cpus),
    };
    if memory > node.memory {
        return Err(Misfit::Memory);
    }
    let by_cpus = if shape.overcommit {
        PLENTY
    } else {
        usable_cpus / shape.cpus_per_task.max(1)
    };
    let by_gpus = if shape.gpus_per_node > 0 {
        shape.gpus_per_node
    } else {
        node.gpus
    }
    .checked_div(shape.gpus_per_task);
    let by_sockets = shape
        .tasks_per_socket
        .zip(node.sockets)
        .map(|(tasks, sockets)| tasks.saturating_mul(sockets));
    Ok([by_gpus, by_sockets, shape.tasks_per_node]
        .into_iter()
        .flatten()
        .fold(by_cpus, u64::min)
        .max(1))
}

/// How many of a node's GPUs the job can use, given what each needs beside it.
fn usable_gpus(shape: &Shape, node: &Node) -> u64 {
    let by_memory = match shape.memory {
        Some(MemoryRequest::PerGpu(size)) => node.memory.0.checked_div(size.0),
        Some(MemoryRequest::PerCpu(size)) => node
            .memory
            .0
            .checked_div(size.times(shape.cpus_per_gpu.unwrap_or(0)).0),
        _ => None,
    };
    [
        by_memory,
        node.cpus.checked_div(shape.cpus_per_gpu.unwrap_or(0)),
    ]
    .into_iter()
    .flatten()
    .fold(node.gpus, u64::min)
    .max(1)
}

/// The fewest nodes that hold the job, taking these kinds in turn.
fn nodes_needed(shape: &Shape, kinds: &[(&Node, u64)]) -> Option<u64> {
    let (mut used, mut tasks, mut gpus) = (0_u64, shape.tasks.unwrap_or(0), shape.gpus);
    for &(node, capacity) in kinds {
        let per_node = usable_gpus(shape, node);
        let wanted = tasks
            .div_ceil(capacity)
            .max(gpus.div_ceil(per_node))
            .max(shape.min_nodes.saturating_sub(used));
        let taken = wanted.min(node.count.unwrap_or(PLENTY));
        (used, tasks, gpus) = (
            used + taken,
            tasks.saturating_sub(taken.saturating_mul(capacity)),
            gpus.saturating_sub(taken.saturating_mul(per_node)),
        );
        if taken == wanted {
            // Every node needs a task, and a GPU if the job counts them as a whole.
            let most = [
                shape.max_nodes,
                shape.tasks,
                Some(shape.gpus).filter(|&gpus| gpus > 0),
            ]
            .into_iter()
            .flatten()
            .min();
            return most.is_none_or(|most| used <= most).then_some(used);
        }
    }
    None
}

pub(super) fn pack(shape: &Shape, nodes: &[Node]) -> Result<Allocation, Misfit> {
    if nodes.is_empty() {
        return Ok(unplaced(shape));
    }
    let total = |each: fn(&Node) -> u64| {
        nodes.iter().fold(0_u64, |sum, node| {
            sum.saturating_add(node.count.unwrap_or(PLENTY).saturating_mul(each(node)))
        })
    };
    let (all_nodes, all_cpus, least) = (total(|_| 1), total(|node| node.cpus), unplaced(shape));
    if least.nodes > all_nodes
        || (!shape.overcommit && least.tasks.saturating_mul(shape.cpus_per_task) > all_cpus)
    {
        return Err(Misfit::TooFew {
            nodes: all_nodes,
            cpus: all_cpus,
        });
    }
    let mut kinds: Vec<(&Node, u64)> = nodes
        .iter()
        .filter_map(|node| Some((node, capacity(shape, node).ok()?)))
        .collect();
    let alone = kinds
        .iter()
        .filter_map(|&kind| Some((nodes_needed(shape, &[kind])?, kind.0)))
        .min_by_key(|&(count, _)| count);
    kinds.sort_by_cached_key(|&(node, capacity)| {
        let gpus = if shape.gpus > 0 { node.gpus } else { 0 };
        Reverse((gpus, capacity))
    });
    let Some(&(largest, _)) = kinds.first() else {
        return Err(nodes
            .iter()
            .filter_map(|node| capacity(shape, node).err())
            .max()
            .unwrap_or(Misfit::Spread));
    };
    let (count, node) = alone
        .or_else(|| Some((nodes_needed(shape, &kinds)?, largest)))
        .ok_or(Misfit::Spread)?;
    Ok(allocate(shape, count, Some(node)))
}

/// What the request implies by itself.
pub(super) fn unplaced(shape: &Shape) -> Allocation {
    let by_tasks = shape
        .tasks
        .zip(shape.tasks_per_node)
        .map_or(1, |(tasks, per_node)| tasks.div_ceil(per_node.max(1)));
    allocate(
        shape,
        shape
            .min_nodes
            .max(by_tasks.min(shape.max_nodes.unwrap_or(PLENTY))),
        None,
    )
}

fn allocate(shape: &Shape, nodes: u64, node: Option<&Node>) -> Allocation {
    let filled = nodes.saturating_mul(shape.tasks_per_node.unwrap_or(1));
    let tasks = match shape.tasks {
        Some(tasks) if shape.fills_nodes => tasks.max(filled),
        tasks => tasks.unwrap_or(filled),
    };
    let requested_gpus = shape
        .gpus
        .max(shape.gpus_per_node.saturating_mul(nodes))
        .max(shape.gpus_per_task.saturating_mul(tasks));
    let requested_cpus = if shape.overcommit { nodes } else { tasks }
        .saturating_mul(shape.cpus_per_task)
        .max(shape.min_cpus_per_node.saturating_mul(nodes))
        .max(requested_gpus.saturating_mul(shape.cpus_per_gpu.unwrap_or(0)));
    let (cpus, gpus) = match node {
        Some(node) if shape.whole_nodes => (
            node.cpus.saturating_mul(nodes),
            node.gpus.saturating_mul(nodes),
        ),
        Some(node) => {
            // Each node's part is rounded up to whole cores.
            let threads = node.threads_per_core.unwrap_or(1).max(1);
            let cores = if requested_cpus.is_multiple_of(nodes) {
                (requested_cpus / nodes.max(1)).div_ceil(threads) * nodes
            } else {
                requested_cpus.div_ceil(threads)
            };
            (cores.saturating_mul(threads), requested_gpus)
        }
        None => (requested_cpus, requested_gpus),
    };
    let memory = match shape.memory {
        Some(MemoryRequest::PerNode(Memory(0))) => node.map(|node| node.memory.times(nodes)),
        Some(MemoryRequest::PerNode(size)) => Some(size.times(nodes)),
        Some(MemoryRequest::PerCpu(size)) => Some(size.times(cpus)),
        Some(MemoryRequest::PerGpu(size)) => Some(size.times(gpus)),
        None => None,
    };
    let uncertain = node.is_none()
        && (shape.whole_nodes || shape.memory == Some(MemoryRequest::PerNode(Memory(0))));
    let gpu_type = shape.gpu_type.clone().or_else(|| node?.gpu_type.clone());
    Allocation {
        nodes,
        tasks,
        cpus_per_task: shape.cpus_per_task,
        cpus,
        requested_cpus,
        memory,
        gpus,
        requested_gpus,
        gpu_type,
        uncertain,
        illustrative: false,
    }
}
