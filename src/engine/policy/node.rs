//! The kinds of node in a partition.

use super::Partition;
use crate::engine::text::before;
use crate::engine::units::Memory;
use serde::Serialize;
use std::collections::BTreeMap;

table! {
    /// A kind of node. The format has no place for node names. List first the kind of the partition's first node.
    pub struct Node {
        /// How many there are. If left out, their number is not checked.
        pub count: Option<u64>,
        /// The CPUs in each that jobs can have, counting threads.
        pub cpus: u64,
        /// Further CPUs that `CoreSpecCount` or `CpuSpecList` keeps for the system.
        pub reserved_cpus: u64,
        /// `RealMemory`, less `MemSpecLimit`.
        pub memory: Memory,
        /// `MemSpecLimit`.
        pub reserved_memory: Memory,
        /// GPUs in each, of all types together. A MIG slice counts as one.
        pub gpus: u64,
        /// Their type, as `--gres` names it.
        pub gpu_type: Option<String>,
        /// In place of `gpu_type`, how many there are of each, as `{ a100 = 2, "1g.10gb" = 7 }`.
        pub gpu_types: BTreeMap<String, u64>,
        /// Its other generic resources, as `{ shard = 16, "nic:ib" = 2 }`. If left out, they are not checked.
        pub gres: Option<BTreeMap<String, u64>>,
        /// `Features`. If left out, those of the partition count.
        pub features: Option<Vec<String>>,
        /// `TmpDisk`. If left out, `--tmp` is not checked.
        pub tmp_disk: Option<Memory>,
        /// `Sockets`.
        pub sockets: Option<u64>,
        /// `ThreadsPerCore`, where each thread counts as a CPU.
        pub threads_per_core: Option<u64>,
        /// The site has not published these figures: they can warn, never refuse.
        pub illustrative: bool,
        /// Its settings that the checker does not model, by Slurm's names.
        pub unchecked: Vec<String>,
    }
}

impl Node {
    pub fn threads(&self) -> u64 {
        self.threads_per_core.unwrap_or(1).max(1)
    }

    /// How many it has of a generic resource, as `--gres` names it. `None` if the policy does not say.
    pub fn amount_of(&self, name: &str) -> Option<u64> {
        if let Some(wanted) = name.strip_prefix("gpu:") {
            let found = self.typed_gpus().find(|&(kind, _)| kind == wanted);
            return Some(found.map_or(0, |(_, count)| count));
        }
        let is_meant = |known: &str| known == name || before(known, ':') == name;
        let gres = self.gres.as_ref()?.iter();
        let counts = gres.filter_map(|(known, &count)| is_meant(known).then_some(count));
        Some(counts.fold(0, u64::saturating_add))
    }

    /// Each type of GPU with its count. Those without a type have no entry.
    pub fn typed_gpus(&self) -> impl Iterator<Item = (&str, u64)> {
        let only = self.gpu_type.as_deref().map(|kind| (kind, self.gpus));
        let several = self.gpu_types.iter();
        only.into_iter()
            .chain(several.map(|(kind, &count)| (kind.as_str(), count)))
    }
}

/// The most of each that any node of a partition has.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LargestNode {
    pub cpus: u64,
    pub gpus: u64,
}

impl Partition {
    /// `None` unless the site has published its nodes.
    pub fn largest_node(&self) -> Option<LargestNode> {
        if self.illustrative || self.nodes.iter().any(|node| node.illustrative) {
            return None;
        }
        Some(LargestNode {
            cpus: self.nodes.iter().map(|node| node.cpus).max()?,
            gpus: self.nodes.iter().map(|node| node.gpus).max()?,
        })
    }
}
