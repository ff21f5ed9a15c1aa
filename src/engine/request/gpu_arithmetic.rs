//! How the options that count GPUs, tasks and nodes bind each other.

use super::shape::Shape;
use super::{Opt, Request, Tool};
use crate::engine::units::Version;

/// While one of these is open, nothing can be said of the sums.
const TERMS: &[Opt] = &[
    Opt::Nodes,
    Opt::Ntasks,
    Opt::NtasksPerNode,
    Opt::NtasksPerSocket,
    Opt::NtasksPerCore,
    Opt::NtasksPerGpu,
    Opt::Gpus,
    Opt::Gres,
    Opt::GpusPerNode,
    Opt::GpusPerSocket,
    Opt::GpusPerTask,
    Opt::TresPerTask,
    Opt::CpusPerGpu,
    Opt::MemPerGpu,
];

pub(super) enum GpuError {
    NeedsGpus(Opt),
    NeedsSockets,
    NeedsTasks,
    TypedAndUntyped,
    UnevenOverNodes,
    UnevenOverTasks,
    OtherNodeCount,
    OtherTaskCount,
    FewerThanNodes,
}

impl GpuError {
    pub(super) fn in_words(self) -> String {
        let words = match self {
            Self::NeedsGpus(option) => return format!("`{option}` needs a GPU request."),
            Self::NeedsSockets => "`--gpus-per-socket` needs `--sockets-per-node`.",
            Self::NeedsTasks => "`--gpus-per-task` needs `--ntasks` or `--gpus` beside it.",
            Self::TypedAndUntyped => "Name the type of GPU in every option, or in none.",
            Self::UnevenOverNodes => "`--gpus` must be a multiple of the GPUs per node.",
            Self::UnevenOverTasks => "`--gpus` must be a multiple of `--gpus-per-task`.",
            Self::OtherNodeCount => {
                "`--gpus` divided by the GPUs per node is not the number of nodes."
            }
            Self::OtherTaskCount => {
                "`--gpus` divided by `--gpus-per-task` is not the number of tasks."
            }
            Self::FewerThanNodes => {
                "`--gpus` counts for the whole job, and each node needs at least one."
            }
        };
        words.into()
    }
}

impl Shape {
    /// Works out the counts that follow from the others.
    pub(super) fn reconcile_gpus(
        &mut self,
        request: &Request,
        version: Version,
    ) -> Result<(), GpuError> {
        if TERMS.iter().any(|&term| request.is_open(term)) {
            return Ok(());
        }
        if let Some(per_gpu) = request.count(Opt::NtasksPerGpu) {
            self.apply_tasks_per_gpu(per_gpu);
        }
        self.check_companions(request, version)?;
        if self.gpus > 0 && self.gpus_per_node > 0 {
            self.derive_nodes()?;
        }
        if self.gpus > 0 && self.gpus_per_task > 0 {
            self.derive_tasks()?;
        }
        if self.gpus_per_task > 0 && !self.counts_tasks(request.tool, version) {
            return Err(GpuError::NeedsTasks);
        }
        if self.gpus > 0 && self.gpus < self.min_nodes {
            return Err(GpuError::FewerThanNodes);
        }
        if self.gpus > 0 {
            self.max_nodes = self.max_nodes.map(|most| most.min(self.gpus));
        }
        Ok(())
    }

    /// Whether sbatch can tell how many tasks there are.
    fn counts_tasks(&self, tool: Tool, version: Version) -> bool {
        match (self.tasks, self.tasks_per_node, self.max_nodes) {
            (Some(_), ..) => true,
            (None, Some(_), _) if tool == Tool::Srun => true,
            (None, Some(_), Some(most)) => most == self.min_nodes,
            (None, Some(_), None) => version < Version(23, 2),
            (None, None, most) => most.is_some(),
        }
    }

    fn apply_tasks_per_gpu(&mut self, per_gpu: u64) {
        match self.tasks {
            Some(tasks) if !self.wants_gpus() => self.gpus = tasks.div_ceil(per_gpu),
            None if self.gpus > 0 => self.tasks = Some(self.gpus * per_gpu),
            None if self.gpus_per_node > 0 => {
                self.tasks_per_node = Some(self.gpus_per_node.saturating_mul(per_gpu));
            }
            _ => {}
        }
    }

    /// Some options mean nothing by themselves.
    fn check_companions(&self, request: &Request, version: Version) -> Result<(), GpuError> {
        if !self.wants_gpus() && request.has(Opt::MemPerGpu) {
            return Err(GpuError::NeedsGpus(Opt::MemPerGpu));
        }
        if !self.wants_gpus() && self.cpus_per_gpu.is_some() && version >= Version(23, 2) {
            return Err(GpuError::NeedsGpus(Opt::CpusPerGpu));
        }
        let given = Opt::GPUS.iter().filter_map(|&option| request.gpus(option));
        let mut kinds = given.flat_map(|gpus| gpus.kinds.keys());
        if kinds.clone().any(Option::is_none) && kinds.any(Option::is_some) {
            return Err(GpuError::TypedAndUntyped);
        }
        if request.gpus(Opt::GpusPerSocket).is_some() && !request.has(Opt::SocketsPerNode) {
            return Err(GpuError::NeedsSockets);
        }
        Ok(())
    }

    fn derive_nodes(&mut self) -> Result<(), GpuError> {
        if !self.gpus.is_multiple_of(self.gpus_per_node) {
            return Err(GpuError::UnevenOverNodes);
        }
        let nodes = self.gpus / self.gpus_per_node;
        if nodes < self.min_nodes || self.max_nodes.is_some_and(|max| nodes > max) {
            return Err(GpuError::OtherNodeCount);
        }
        self.set_nodes(nodes);
        self.tasks = self.tasks.map(|tasks| tasks.max(nodes));
        Ok(())
    }

    fn derive_tasks(&mut self) -> Result<(), GpuError> {
        if !self.gpus.is_multiple_of(self.gpus_per_task) {
            return Err(GpuError::UnevenOverTasks);
        }
        let tasks = self.gpus / self.gpus_per_task;
        match self.tasks.replace(tasks) {
            Some(given) if given != tasks => Err(GpuError::OtherTaskCount),
            _ => Ok(()),
        }
    }
}
