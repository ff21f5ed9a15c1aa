//! Nodes and what they are shared out and billed by, in the words of slurm.conf.

use crate::engine::policy::{Figure, Node, Policy, Selection, Weights};
use crate::engine::text::{code, counted};

pub fn node_in_words(node: &Node) -> String {
    let mut parts = vec![counted(node.cpus, "CPU"), node.memory.in_words()];
    if node.gpus > 0 {
        parts.push(counted(node.gpus, "GPU"));
    }
    parts.extend(node.typed_gpus().map(|(kind, _)| code(kind)));
    if node.illustrative {
        parts.push("illustrative".into());
    }
    let count = node.count.map(|count| counted(count, "node"));
    format!(
        "{}: {}",
        count.as_deref().unwrap_or("Nodes"),
        parts.join(", ")
    )
}

/// The word of `SelectTypeParameters`.
pub fn unit_word(policy: &Policy, unit: Selection) -> Option<String> {
    let counts_memory = !policy.slurm.ignores_memory;
    let word = match unit {
        Selection::Cpus => "CR_CPU",
        Selection::Cores => "CR_Core",
        Selection::Sockets => "CR_Socket",
        Selection::Nodes => return counts_memory.then(|| "CR_Memory".into()),
    };
    let ending = if counts_memory { "_Memory" } else { "" };
    Some(format!("{word}{ending}"))
}

/// The weights of resources other than CPUs, memory and nodes, by Slurm's names.
pub fn further_weights(weights: &Weights) -> Vec<(String, f64)> {
    let mut all = Vec::new();
    if weights.gpu > 0.0 {
        all.push(("gres/gpu".into(), weights.gpu));
    }
    for (kind, weight) in &weights.gpu_types {
        all.push((format!("gres/gpu:{kind}"), *weight));
    }
    all.extend(weights.other.clone());
    all
}

/// The value of `TRESBillingWeights`.
pub fn weights(weights: &Weights) -> Figure<String> {
    let mut entries = vec![format!("CPU={}", weights.cpu)];
    if weights.memory_gib > 0.0 {
        entries.push(format!("Mem={}G", weights.memory_gib));
    }
    if weights.node > 0.0 {
        entries.push(format!("Node={}", weights.node));
    }
    for (name, weight) in further_weights(weights) {
        entries.push(format!("{name}={weight}"));
    }
    let list = format!("\"{}\"", entries.join(","));
    if weights.illustrative {
        Figure::illustrative(list)
    } else {
        Figure::published(list)
    }
}
