//! Defaults and limits that the cluster and a partition write with the same keys.

use super::record::{NO_LIMIT, Record, Result};
use crate::engine::policy::Figure;
use crate::engine::units::Memory;

/// All of a node's memory.
pub const WHOLE_NODE: Memory = Memory(0);

/// Slurm keeps one figure, which is for each CPU or for each node.
#[derive(Clone, Copy)]
pub enum MemoryRule {
    Unset,
    PerCpu(Memory),
    PerNode(Memory),
}

impl MemoryRule {
    pub fn default_of(record: &Record) -> Result<Self> {
        let is_zero = record.is("DefMemPerCPU", "0") || record.is_any("DefMemPerCPU", NO_LIMIT);
        Ok(match Self::read(record, "DefMemPerCPU", "DefMemPerNode")? {
            Self::Unset if is_zero => Self::PerNode(WHOLE_NODE),
            rule => rule,
        })
    }

    pub fn limit_of(record: &Record) -> Result<Self> {
        Self::read(record, "MaxMemPerCPU", "MaxMemPerNode")
    }

    /// Where both are set, the one for each node wins.
    fn read(record: &Record, per_cpu: &str, per_node: &str) -> Result<Self> {
        let is_set = |size: &Memory| size.0 > 0;
        let per_cpu = record.memory(per_cpu)?.filter(is_set).map(Self::PerCpu);
        let per_node = record.memory(per_node)?.filter(is_set).map(Self::PerNode);
        Ok(per_node.or(per_cpu).unwrap_or(Self::Unset))
    }

    pub fn per_cpu(self) -> Option<Memory> {
        match self {
            Self::PerCpu(size) => Some(size),
            _ => None,
        }
    }

    pub fn per_node(self) -> Option<Memory> {
        match self {
            Self::PerNode(size) => Some(size),
            _ => None,
        }
    }
}

/// What a job gets for each GPU.
pub struct GpuDefaults {
    pub cpus: Option<Figure<u64>>,
    pub memory: Option<Figure<Memory>>,
}

impl GpuDefaults {
    /// slurm.conf has a key for each, and scontrol prints both under `JobDefaults`.
    pub fn of(record: &Record) -> Result<Self> {
        let printed = record.inner("JobDefaults");
        let cpus = record.number("DefCpuPerGPU")?;
        let cpus = cpus.or(printed.number("DefCpuPerGPU")?);
        let memory = record.memory("DefMemPerGPU")?;
        let memory = memory.or(printed.memory("DefMemPerGPU")?);
        Ok(Self {
            cpus: cpus.filter(|&count| count > 0).map(Figure::published),
            memory: memory.filter(|size| size.0 > 0).map(Figure::published),
        })
    }
}
