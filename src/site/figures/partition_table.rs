//! `{{ policy.partition_table }}`: every partition with its main limits.

use super::ILLUSTRATIVE;
use crate::engine::policy::{Figure, Interruption, Node, Partition, Policy};
use crate::engine::units::Duration;
use crate::site::literal::shielded;

/// More kinds of node than this are only counted.
const MOST_NODE_KINDS: usize = 4;

struct Column {
    title: &'static str,
    /// One for each partition.
    cells: Vec<String>,
}

pub fn markdown(policy: &Policy) -> String {
    let column = |title, cell: &dyn Fn(&Partition) -> Option<String>| {
        let cells = policy.partitions.iter().map(cell);
        Column {
            title,
            cells: cells.map(Option::unwrap_or_default).collect(),
        }
    };
    let mut columns = vec![
        column("Partition", &|partition| Some(name(policy, partition))),
        column("For", &summary),
        column("Time limit", &|partition| {
            Some(time_limit(policy, partition))
        }),
        column("Default time", &|partition| time(partition.default_time)),
        column("Nodes", &|partition| Some(nodes(partition))),
        column("Per user", &|partition| partition.per_user.in_words()),
        column("Per group", &|partition| partition.per_group.in_words()),
        column("If reclaimed", &if_reclaimed),
    ];
    columns.retain(|column| column.cells.iter().any(|cell| !cell.is_empty()));

    let mut table = row(columns.iter().map(|column| column.title));
    table += &row(columns.iter().map(|_| "---"));
    for index in 0..policy.partitions.len() {
        table += &row(columns.iter().map(|column| column.cells[index].as_str()));
    }
    table
}

fn row<'c>(cells: impl Iterator<Item = &'c str>) -> String {
    format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
}

fn name(policy: &Policy, partition: &Partition) -> String {
    let mut name = format!("`{}`", shielded(&partition.name_for(None)));
    if partition.illustrative {
        name += ILLUSTRATIVE;
    }
    if let Some(default) = &policy.defaults.partition
        && default.value == partition.name
    {
        name += ", the default";
        name += default.standing.suffix();
    }
    name
}

fn summary(partition: &Partition) -> Option<String> {
    partition.summary.as_deref().map(shielded)
}

fn time(figure: Option<Figure<Duration>>) -> Option<String> {
    Some(figure?.shown(|time| time.in_words()))
}

fn time_limit(policy: &Policy, partition: &Partition) -> String {
    time(policy.time_limit(partition)).unwrap_or_else(|| "Not published".into())
}

fn nodes(partition: &Partition) -> String {
    if partition.nodes.len() > MOST_NODE_KINDS {
        return format!("{} kinds", partition.nodes.len());
    }
    let kinds: Vec<String> = partition.nodes.iter().map(kind_of_node).collect();
    kinds.join("<br>")
}

fn kind_of_node(node: &Node) -> String {
    let mut words = String::new();
    if let Some(count) = node.count {
        words += &format!("{count} × ");
    }
    words += &format!("{} CPUs, {}", node.cpus, node.memory.in_words());
    if node.gpus > 0 {
        words += &match &node.gpu_type {
            Some(kind) => format!(", {} `{}`", node.gpus, shielded(kind)),
            None => format!(", {} GPUs", node.gpus),
        };
    }
    if node.illustrative {
        words += ILLUSTRATIVE;
    }
    words
}

fn if_reclaimed(partition: &Partition) -> Option<String> {
    match partition.preemption.as_ref()?.mode {
        Interruption::Requeue => Some("Requeued".into()),
        Interruption::Cancel => Some("Cancelled".into()),
        Interruption::Suspend => Some("Paused".into()),
        Interruption::Unknown => Some("Not known".into()),
        Interruption::None => None,
    }
}
