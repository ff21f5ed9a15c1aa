//! Lays a job out on an idle partition.
//!
//! Which kind of node Slurm takes first turns on weights and on the queue, so each kind gets its turn.

use super::Allocation;
use super::amounts::{gpu_name, gres_name};
use super::host::{Host, Luck, PLENTY};
use crate::engine::request::shape::{MemoryRequest, Shape};
use crate::engine::units::Memory;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A kind of node, with what one of them can hold.
#[derive(Clone, Copy)]
struct Kind<'a> {
    host: Host<'a>,
    most_tasks: u64,
    most_gpus: u64,
}

/// Nodes of one kind that carry the same part of the job.
#[derive(Clone, Copy)]
struct Group<'a> {
    kind: Kind<'a>,
    nodes: u64,
    tasks: u64,
    gpus: u64,
}

/// How tasks beyond each node's first are handed out.
#[derive(Clone, Copy)]
enum Spread {
    Evenly,
    /// Each node's first core is filled, and then one node after the other.
    ByCores,
    Packed,
}

/// What the job may be given on at most `most_nodes` of these hosts. Empty if it does not fit.
pub(super) fn pack(shape: &Shape, hosts: &[Host], most_nodes: u64) -> Vec<Allocation> {
    // Every node needs a task.
    let tasks = shape.tasks.map(|tasks| tasks.max(shape.min_nodes));
    let bounds = [shape.max_nodes, tasks].into_iter().flatten();
    let most_nodes = bounds.fold(most_nodes, u64::min);
    let kinds: Vec<Kind> = hosts.iter().map(|&host| Kind::new(host)).collect();
    let mut largest_first: Vec<usize> = (0..kinds.len()).collect();
    largest_first.sort_by_key(|&index| {
        let kind = kinds.get(index);
        Reverse(kind.map(|kind| (kind.most_gpus.min(shape.gpus), kind.most_tasks)))
    });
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

impl<'a> Kind<'a> {
    fn new(host: Host<'a>) -> Self {
        Self {
            host,
            most_tasks: host.capacity(),
            most_gpus: host.gpu_capacity(),
        }
    }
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

fn total(groups: &[Group], each: impl Fn(&Group) -> u64) -> u64 {
    let amounts = groups
        .iter()
        .map(|group| group.nodes.saturating_mul(each(group)));
    amounts.fold(0, u64::saturating_add)
}

/// Something that is handed out among a job's nodes.
#[derive(Clone, Copy)]
enum Item {
    Task,
    Gpu,
}

impl Group<'_> {
    fn room(&self, item: Item) -> u64 {
        match item {
            Item::Task => self.kind.most_tasks.saturating_sub(self.tasks),
            Item::Gpu => self.kind.most_gpus.saturating_sub(self.gpus),
        }
    }

    fn with(mut self, nodes: u64, item: Item, more: u64) -> Self {
        self.nodes = nodes;
        match item {
            Item::Task => self.tasks += more,
            Item::Gpu => self.gpus += more,
        }
        self
    }
}

/// Gives each node in turn up to `each` more, until `left` is used up.
fn hand_out<'a>(groups: Vec<Group<'a>>, item: Item, each: u64, left: &mut u64) -> Vec<Group<'a>> {
    let mut result = Vec::new();
    for group in groups {
        let each = each.min(group.room(item));
        let full = left
            .checked_div(each)
            .unwrap_or(group.nodes)
            .min(group.nodes);
        *left -= full * each;
        result.push(group.with(full, item, each));
        if full < group.nodes {
            result.push(group.with(1, item, std::mem::take(left)));
            result.push(group.with(group.nodes - full - 1, item, 0));
        }
    }
    result.retain(|group| group.nodes > 0);
    result
}

fn share<'a>(
    mut groups: Vec<Group<'a>>,
    item: Item,
    mut left: u64,
    spread: Spread,
) -> Vec<Group<'a>> {
    while left > 0 {
        let with_room = total(&groups, |group| u64::from(group.room(item) > 0));
        let each = match (spread, left.checked_div(with_room)) {
            (_, None) => break,
            (Spread::Evenly, Some(each)) => each.max(1),
            (Spread::ByCores | Spread::Packed, Some(_)) => PLENTY,
        };
        groups = hand_out(groups, item, each, &mut left);
    }
    groups
}

fn share_tasks<'a>(shape: &Shape, mut groups: Vec<Group<'a>>, spread: Spread) -> Vec<Group<'a>> {
    let placed = total(&groups, |group| group.tasks);
    let mut left = shape.tasks.unwrap_or(0).saturating_sub(placed);
    if matches!(spread, Spread::ByCores) {
        let in_a_core = groups.iter().map(|group| group.kind.host.tasks_in_a_core());
        let beside_first = in_a_core.min().unwrap_or(1).saturating_sub(1);
        groups = hand_out(groups, Item::Task, beside_first, &mut left);
    }
    share(groups, Item::Task, left, spread)
}

fn share_gpus<'a>(shape: &Shape, mut groups: Vec<Group<'a>>) -> Vec<Group<'a>> {
    for group in &mut groups {
        group.gpus = group.kind.host.gpus_for(group.tasks);
    }
    let left = shape
        .gpus
        .saturating_sub(total(&groups, |group| group.gpus));
    share(groups, Item::Gpu, left, Spread::Packed)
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

fn add(amounts: &mut BTreeMap<String, u64>, name: String, each: u64, nodes: u64) {
    let amount = amounts.entry(name).or_default();
    *amount = amount.saturating_add(each.saturating_mul(nodes));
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

/// What the request implies by itself.
pub(super) fn unplaced(shape: &Shape) -> Allocation {
    let spread = shape.tasks.zip(shape.tasks_per_node);
    let by_tasks = spread.map_or(1, |(tasks, each)| tasks.div_ceil(each.max(1)));
    let allowed = by_tasks.min(shape.max_nodes.unwrap_or(PLENTY));
    on_nodes(shape, shape.min_nodes.max(allowed))
}

/// What the request implies on this many nodes, of whatever kind.
fn on_nodes(shape: &Shape, nodes: u64) -> Allocation {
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
