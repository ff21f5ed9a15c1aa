//! Hands a job's tasks and GPUs out among its nodes.

use super::host::{Host, PLENTY};
use crate::engine::request::shape::Shape;

/// A kind of node, with what one of them can hold.
#[derive(Clone, Copy)]
pub(super) struct Kind<'a> {
    pub host: Host<'a>,
    pub most_tasks: u64,
    pub most_gpus: u64,
}

/// Nodes of one kind that carry the same part of the job.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    pub kind: Kind<'a>,
    pub nodes: u64,
    pub tasks: u64,
    pub gpus: u64,
}

/// How tasks beyond each node's first are handed out.
#[derive(Clone, Copy)]
pub(super) enum Spread {
    Evenly,
    /// Each node's first core is filled, and then one node after the other.
    ByCores,
    Packed,
}

impl<'a> Kind<'a> {
    pub fn new(host: Host<'a>) -> Self {
        Self {
            host,
            most_tasks: host.capacity(),
            most_gpus: host.gpu_capacity(),
        }
    }
}

pub(super) fn total(groups: &[Group], each: impl Fn(&Group) -> u64) -> u64 {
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

pub(super) fn share_tasks<'a>(
    shape: &Shape,
    mut groups: Vec<Group<'a>>,
    spread: Spread,
) -> Vec<Group<'a>> {
    let placed = total(&groups, |group| group.tasks);
    let mut left = shape.tasks.unwrap_or(0).saturating_sub(placed);
    if matches!(spread, Spread::ByCores) {
        let in_a_core = groups.iter().map(|group| group.kind.host.tasks_in_a_core());
        let beside_first = in_a_core.min().unwrap_or(1).saturating_sub(1);
        groups = hand_out(groups, Item::Task, beside_first, &mut left);
    }
    share(groups, Item::Task, left, spread)
}

pub(super) fn share_gpus<'a>(shape: &Shape, mut groups: Vec<Group<'a>>) -> Vec<Group<'a>> {
    for group in &mut groups {
        group.gpus = group.kind.host.gpus_for(group.tasks);
    }
    let left = shape
        .gpus
        .saturating_sub(total(&groups, |group| group.gpus));
    share(groups, Item::Gpu, left, Spread::Packed)
}
