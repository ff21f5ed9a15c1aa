//! `Flags=Relative`: limits that are percentages of a partition or of the cluster.

use crate::engine::policy::{Figure, Limits, Node};
use crate::engine::units::Memory;

/// What these nodes have together, but for billing, which turns on a partition's weights.
pub fn totals(nodes: &[Node]) -> Limits {
    let times_count = |node: &Node, amount: u64| amount.saturating_mul(node.count.unwrap_or(1));
    let sum = |amount: fn(&Node) -> u64| {
        let amounts = nodes.iter().map(|node| times_count(node, amount(node)));
        amounts.fold(0, u64::saturating_add)
    };
    let mut totals = Limits {
        cpus: Some(Figure::published(sum(|node| node.cpus))),
        memory: Some(Figure::published(Memory(sum(|node| node.memory.0)))),
        gpus: Some(Figure::published(sum(|node| node.gpus))),
        nodes: Some(Figure::published(sum(|_| 1))),
        ..Limits::default()
    };
    for node in nodes {
        for (kind, count) in node.typed_gpus() {
            let total = totals.other.entry(format!("gres/gpu:{kind}")).or_default();
            *total = total.saturating_add(times_count(node, count));
        }
    }
    totals
}

/// Turns percentages into amounts. Returns false if it had to drop one whose total is not known.
pub fn resolve(limits: &mut Limits, totals: &Limits) -> bool {
    let mut is_whole = true;
    let mut share = |percent: u64, total: Option<u64>| {
        is_whole &= total.is_some();
        Some(total?.saturating_mul(percent.min(100)) / 100)
    };
    let counts = [
        (&mut limits.cpus, totals.cpus),
        (&mut limits.gpus, totals.gpus),
        (&mut limits.nodes, totals.nodes),
        (&mut limits.billing, totals.billing),
    ];
    for (limit, total) in counts {
        let amount = limit.and_then(|percent| share(percent.value, total.map(|total| total.value)));
        *limit = amount.map(Figure::published);
    }
    let total = totals.memory.map(|total| total.value.0);
    let memory = limits
        .memory
        .and_then(|percent| share(percent.value.0, total));
    limits.memory = memory.map(Memory).map(Figure::published);
    limits.other.retain(|name, limit| {
        let amount = share(*limit, totals.other.get(name).copied());
        *limit = amount.unwrap_or_default();
        amount.is_some()
    });
    is_whole
}
