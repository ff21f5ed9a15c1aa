//! Lays a job out on an idle partition.
//!
//! Which kind of node Slurm takes first turns on weights and on the queue, so each kind gets its turn.

use super::Allocation;
use super::amounts::{add, gpu_name, on_nodes};
use super::host::{Host, Luck};
use super::sharing::{Group, Kind, Spread, share_gpus, share_tasks, total};
use crate::engine::order::{descending, sort_by_rank};
use crate::engine::request::shape::Shape;
use crate::engine::units::Memory;
use std::collections::BTreeMap;

/// What the job may be given on at most `most_nodes` of these hosts. Empty if it does not fit.
pub(super) fn pack(shape: &Shape, hosts: &[Host], most_nodes: u64) -> Vec<Allocation> {
    // Every node needs a task.
    let tasks = shape.tasks.map(|tasks| tasks.max(shape.min_nodes));
    let bounds = [shape.max_nodes, tasks].into_iter().flatten();
    let most_nodes = bounds.fold(most_nodes, u64::min);
    let suiting = hosts.iter().filter(|host| host.check().is_ok());
    let kinds: Vec<Kind> = suiting.map(|&host| Kind::new(host)).collect();
    let mut largest_first: Vec<usize> = (0..kinds.len()).collect();
    let tasks_of = |index: usize| kinds.get(index).map_or(0, |kind| kind.most_tasks);
    let gpus_of = |index: usize| {
        kinds
            .get(index)
            .map_or(0, |kind| kind.most_gpus.min(shape.gpus))
    };
    sort_by_rank(&mut largest_first, |&index| descending(tasks_of(index)));
    sort_by_rank(&mut largest_first, |&index| descending(gpus_of(index)));
    let mut allocations = Vec::new();
    for first in 0..kinds.len() {
        for wished in wished_nodes(shape, most_nodes) {
            let others = largest_first
                .iter()
                .copied()
                .filter(|&index| index != first);
            let order = [first].into_iter().chain(others);
            let order = order.filter_map(|index| kinds.get(index).copied());
            let Some(groups) = take_nodes(shape, order, wished, most_nodes) else {
                continue;
            };
            for spread in [Spread::Evenly, Spread::ByCores, Spread::Packed] {
                let groups = share_gpus(shape, share_tasks(shape, groups.clone(), spread));
                for luck in [Luck::Least, Luck::Most] {
                    allocations.extend(allocate(shape, &groups, luck));
                }
            }
        }
        allocations.dedup();
    }
    allocations
}

/// Within a range in `--nodes`, Slurm gives as many as are free.
fn wished_nodes(shape: &Shape, most: u64) -> Vec<u64> {
    if shape.max_nodes.is_some() && shape.min_nodes < most {
        vec![shape.min_nodes, most]
    } else {
        vec![shape.min_nodes]
    }
}

/// Takes these kinds in turn, until there are `wished` nodes and they hold the job.
fn take_nodes<'a>(
    shape: &Shape,
    order: impl Iterator<Item = Kind<'a>>,
    wished: u64,
    most: u64,
) -> Option<Vec<Group<'a>>> {
    let mut groups = Vec::new();
    let mut nodes = 0_u64;
    let mut tasks_left = shape.tasks.unwrap_or(0);
    let mut gpus_left = shape.gpus;
    for kind in order {
        let needed = tasks_left
            .div_ceil(kind.most_tasks)
            .max(gpus_left.div_ceil(kind.most_gpus))
            .max(wished.saturating_sub(nodes));
        if needed == 0 {
            break;
        }
        let taken = needed.min(kind.host.count());
        nodes = nodes.saturating_add(taken);
        tasks_left = tasks_left.saturating_sub(taken.saturating_mul(kind.most_tasks));
        gpus_left = gpus_left.saturating_sub(taken.saturating_mul(kind.most_gpus));
        groups.push(Group {
            kind,
            nodes: taken,
            tasks: kind.host.least_tasks(),
            gpus: 0,
        });
    }
    let is_held = tasks_left == 0 && gpus_left == 0;
    (is_held && (shape.min_nodes..=most).contains(&nodes)).then_some(groups)
}

/// One allocation for each type of GPU that an untyped request may be given.
fn allocate(shape: &Shape, groups: &[Group], luck: Luck) -> Vec<Allocation> {
    let portion = |group: &Group| group.kind.host.portion(group.tasks, group.gpus, luck);
    let mut allocation = on_nodes(shape, total(groups, |_| 1));
    allocation.cpus = total(groups, |group| portion(group).cpus);
    let is_known = groups.iter().all(|group| portion(group).memory.is_some());
    let memory = total(groups, |group| portion(group).memory.unwrap_or_default().0);
    allocation.memory = is_known.then_some(Memory(memory));
    if shape.whole_nodes {
        take_all_gres(&mut allocation, groups);
        return vec![allocation];
    }
    if luck == Luck::Most && shape.wants_gpus() {
        // A job with fewer GPUs than nodes may get one on each.
        allocation.gpus = total(groups, |group| group.gpus);
        if let Some(kind) = &shape.gpu_type {
            allocation.other.insert(gpu_name(kind), allocation.gpus);
        }
    }
    if shape.gpu_type.is_some() || !shape.wants_gpus() {
        return vec![allocation];
    }
    let types = |group: &Group| group.kind.host.node.typed_gpus().count();
    let turns = groups.iter().map(types).max().unwrap_or(0).max(1);
    let with_types = |turn| Allocation {
        picked_gpus: pick_gpus(groups, turn),
        ..allocation.clone()
    };
    (0..turns).map(with_types).collect()
}

/// Each node's GPUs, starting from the type with this index.
fn pick_gpus(groups: &[Group], turn: usize) -> BTreeMap<String, u64> {
    let mut picked = BTreeMap::new();
    for group in groups {
        let mut types: Vec<(&str, u64)> = group.kind.host.node.typed_gpus().collect();
        let start = turn.checked_rem(types.len()).unwrap_or(0);
        types.rotate_left(start);
        let mut left = group.gpus;
        for (kind, count) in types {
            let taken = left.min(count);
            left -= taken;
            add(&mut picked, kind.into(), taken, group.nodes);
        }
    }
    picked
}

fn take_all_gres(allocation: &mut Allocation, groups: &[Group]) {
    allocation.gpus = total(groups, |group| group.kind.host.node.gpus);
    let other = &mut allocation.other;
    other.retain(|name, _| !name.starts_with(&gpu_name("")));
    for group in groups {
        for (kind, count) in group.kind.host.node.typed_gpus() {
            add(other, gpu_name(kind), count, group.nodes);
        }
    }
}
