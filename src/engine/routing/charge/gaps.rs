//! Why a cost cannot be worked out.

use crate::engine::policy::{Partition, Tariff};
use crate::engine::request::shape::{MemoryRequest, Shape};
use crate::engine::request::{Opt, Request};
use crate::engine::routing::cost::Driver;
use crate::engine::routing::{Between, Case, Trial, amounts};
use crate::engine::units::Memory;

/// The options, apart from those for memory, that can change every amount.
const SIZING: &[Opt] = &[
    Opt::Nodes,
    Opt::Nodelist,
    Opt::Ntasks,
    Opt::NtasksPerNode,
    Opt::NtasksPerGpu,
    Opt::CpusPerTask,
    Opt::CpusPerGpu,
    Opt::Mincpus,
    Opt::Exclusive,
    Opt::Gpus,
    Opt::Gres,
    Opt::GpusPerNode,
    Opt::GpusPerTask,
    Opt::GpusPerSocket,
    Opt::TresPerTask,
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unpriced {
    DoesNotRun,
    /// The policy does not describe one of the job's partitions.
    Partition,
    /// The value is a variable, or not valid.
    OpenValue(Opt),
    /// The job takes all that a node has of something.
    NodeSizes,
    /// How many nodes the job needs turns on their size.
    NodeCount,
    /// The job asks for none, and the policy gives no default.
    Memory,
    /// The rate turns on the type, which is not known.
    GpuType,
    /// The policy has none for this type.
    GpuRate(String),
    MixedUnits,
}

impl Unpriced {
    /// Stable: the JSON holds it.
    pub fn label(&self) -> &'static str {
        match self {
            Self::DoesNotRun => "does-not-run",
            Self::Partition => "partition",
            Self::OpenValue(_) => "open-value",
            Self::NodeSizes => "node-sizes",
            Self::NodeCount => "node-count",
            Self::Memory => "memory",
            Self::GpuType => "gpu-type",
            Self::GpuRate(_) => "gpu-rate",
            Self::MixedUnits => "mixed-units",
        }
    }
}

/// The amounts of an allocation that only stand in for unknown ones. Each matters only where it is billed.
#[derive(Default)]
pub(super) struct Gaps(pub Vec<(Driver, Unpriced)>);

impl Gaps {
    pub fn of_request(case: Case, trial: &Trial) -> Result<Self, Unpriced> {
        let request = case.request;
        if let Some(gap) = open_value(request, SIZING) {
            return Err(gap);
        }
        let mut all_qos = case.policy.qos.iter();
        if request.is_open(Opt::Qos) && all_qos.any(|qos| qos.usage_factor.is_some()) {
            return Err(Unpriced::OpenValue(Opt::Qos));
        }
        let mut gaps = Self::default();
        if let Some(gap) = open_value(request, Opt::MEMORY) {
            gaps.add_memory(trial.partition, gap);
        }
        if let Some(gap) = open_value(request, &[Opt::Licenses]) {
            gaps.0.push((Driver::Other, gap));
        }
        Ok(gaps)
    }

    pub fn add_unknown_nodes(
        &mut self,
        partition: &Partition,
        shape: &Shape,
        tariff: Option<&Tariff>,
    ) {
        let takes_all_memory = shape.memory == Some(MemoryRequest::PerNode(Memory(0)));
        if takes_all_memory {
            self.add_memory(partition, Unpriced::NodeSizes);
        }
        // Without weights the policy does not show that all of a node's memory comes at the price of one CPU.
        let is_unweighted = tariff.is_none() && partition.billing.is_none();
        if shape.whole_nodes || (takes_all_memory && is_unweighted) {
            self.0.push((Driver::Cpus, Unpriced::NodeSizes));
        }
        if shape.whole_nodes {
            if !matches!(shape.memory, Some(MemoryRequest::PerNode(_))) {
                self.0.push((Driver::Memory, Unpriced::NodeSizes));
            }
            if !partition.gpu_types.as_ref().is_some_and(Vec::is_empty) {
                self.0.push((Driver::Gpus, Unpriced::NodeSizes));
            }
        }
        let nodes = node_counts(shape);
        let is_free = shape.max_nodes.is_none() && shape.tasks_per_node.is_none();
        if is_free && nodes.most.max(shape.gpus) > nodes.least {
            self.0.push((Driver::Nodes, Unpriced::NodeCount));
        }
    }

    /// Under `MaxMemPerCPU`, memory brings CPUs with it.
    fn add_memory(&mut self, partition: &Partition, gap: Unpriced) {
        if partition.max_mem_per_cpu.is_some() {
            self.0.push((Driver::Cpus, gap.clone()));
        }
        self.0.push((Driver::Memory, gap));
    }
}

fn open_value(request: &Request, options: &[Opt]) -> Option<Unpriced> {
    let open = options.iter().find(|&&option| request.is_open(option))?;
    Some(Unpriced::OpenValue(*open))
}

/// How many nodes the request allows, whatever their size.
pub(super) fn node_counts(shape: &Shape) -> Between<u64> {
    let least = amounts::unplaced(shape).nodes;
    let one_task_each = shape.tasks.filter(|_| shape.tasks_per_node.is_none());
    let most = shape.max_nodes.or(one_task_each).unwrap_or(least);
    Between {
        least,
        most: most.max(least),
    }
}
