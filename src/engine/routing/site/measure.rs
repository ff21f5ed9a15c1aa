//! The amounts that a job asks for, before Slurm adds any default. The exported plugin does the same sums.

use super::reading::Reading;
use super::truth::Doubt;
use crate::engine::policy::Partition;
use crate::engine::policy::rule::Amount;
use crate::engine::request::Opt;
use crate::engine::request::shape::{MemoryRequest, Shape};
use crate::engine::routing::Between;
use crate::engine::routing::fit::GPU_OPTIONS;
use crate::engine::units::{Duration, Memory};

type Known<T> = Result<T, Doubt<'static>>;

/// The fewest nodes that the job can have in a partition, and the most that it names.
pub(super) fn node_range(shape: &Shape, partition: Option<&Partition>) -> Between<u64> {
    let spread = shape.tasks.zip(shape.tasks_per_node);
    let by_tasks = spread.map_or(1, |(tasks, each)| tasks.div_ceil(each.max(1)));
    let needed = by_tasks.max(nodes_by_size(shape, partition).unwrap_or(1));
    let allowed = needed.min(shape.max_nodes.unwrap_or(u64::MAX));
    let least = shape.min_nodes.max(allowed);
    Between {
        least,
        most: shape.max_nodes.unwrap_or(least).max(least),
    }
}

/// How many of the partition's largest nodes it takes to hold the job's tasks and GPUs.
fn nodes_by_size(shape: &Shape, partition: Option<&Partition>) -> Option<u64> {
    let largest = partition?.largest_node()?;
    let mut count = 1;
    let tasks_each = largest.cpus / shape.cpus_per_task.max(1);
    if tasks_each > 0 && !shape.overcommit {
        count = shape.tasks.unwrap_or(1).div_ceil(tasks_each);
    }
    if largest.gpus > 0 && shape.gpus_per_node == 0 {
        let on_each_node = shape.tasks_per_node.unwrap_or(1);
        let tasks = shape
            .tasks
            .unwrap_or(shape.min_nodes.saturating_mul(on_each_node));
        let gpus = shape.gpus.max(shape.gpus_per_task.saturating_mul(tasks));
        count = count.max(gpus.div_ceil(largest.gpus));
    }
    Some(count)
}

impl Reading<'_> {
    /// In seconds, MiB or pieces. `None` if the job has no such amount.
    pub fn amount(self, amount: Amount) -> Known<Option<f64>> {
        let each = |whole: Option<f64>, parts: f64| {
            whole.filter(|_| parts > 0.0).map(|whole| whole / parts)
        };
        Ok(match amount {
            Amount::Time => Some(self.seconds()?),
            Amount::Nodes => Some(self.nodes()?),
            Amount::Tasks => Some(self.tasks()?),
            Amount::Cpus => Some(self.cpus()?),
            Amount::Gpus => Some(self.gpus()?),
            Amount::Memory => self.memory()?,
            Amount::ArrayTasks => {
                self.known(&[Opt::Array])?;
                self.case.request.array_tasks().map(|tasks| tasks as f64)
            }
            Amount::CpusPerNode => each(Some(self.cpus()?), self.nodes()?),
            Amount::GpusPerNode => each(Some(self.gpus()?), self.nodes()?),
            Amount::MemoryPerNode => each(self.memory()?, self.nodes()?),
            Amount::MemoryPerCpu => each(self.memory()?, self.cpus()?),
            Amount::CpusPerGpu => each(Some(self.cpus()?), self.gpus()?),
            Amount::MemoryPerGpu => each(self.memory()?, self.gpus()?),
        })
    }

    fn seconds(self) -> Known<f64> {
        self.known(&[Opt::Time])?;
        let time = match self.case.request.time(Opt::Time) {
            Some(time) => time,
            None => self.default_time().ok_or(Doubt::DefaultTime)?,
        };
        if time == Duration::UNLIMITED {
            return Ok(f64::INFINITY);
        }
        Ok(time.seconds())
    }

    fn default_time(self) -> Option<Duration> {
        let partition = self.described_partition()?;
        // A list takes the default of its first partition.
        let of_first = self.first_partition.and_then(|first| first.default_time);
        let stated = of_first.or(self.case.policy.defaults.time);
        let time = stated.or(partition.default_time).or(partition.max_time)?;
        (!time.is_illustrative()).then_some(time.value)
    }

    fn nodes(self) -> Known<f64> {
        self.known(&[Opt::Nodes, Opt::Nodelist])?;
        let request = self.case.request;
        if request.has(Opt::NtasksPerNode) && !request.has(Opt::Nodes) {
            self.known(&[Opt::Ntasks, Opt::NtasksPerNode])?;
        }
        let sizes = self.described_partition().and_then(Partition::largest_node);
        if sizes.is_some() && !request.has(Opt::Nodes) {
            self.known(&[Opt::Ntasks, Opt::Gpus])?;
        }
        Ok(self.nodes as f64)
    }

    fn tasks(self) -> Known<f64> {
        self.known(&[Opt::Ntasks, Opt::NtasksPerNode, Opt::NtasksPerGpu])?;
        let shape = self.case.shape;
        Ok(match shape.tasks {
            Some(tasks) => tasks as f64,
            None => self.nodes()? * shape.tasks_per_node.unwrap_or(1) as f64,
        })
    }

    fn gpus(self) -> Known<f64> {
        self.known(GPU_OPTIONS)?;
        let shape = self.case.shape;
        let mut gpus = shape.gpus as f64;
        if shape.gpus_per_node > 0 {
            gpus = gpus.max(shape.gpus_per_node as f64 * self.nodes()?);
        }
        if shape.gpus_per_task > 0 {
            gpus = gpus.max(shape.gpus_per_task as f64 * self.tasks()?);
        }
        Ok(gpus)
    }

    fn cpus(self) -> Known<f64> {
        self.known(&[Opt::CpusPerTask, Opt::CpusPerGpu, Opt::Mincpus])?;
        let shape = self.case.shape;
        let with_cpus = if shape.overcommit {
            self.nodes()?
        } else {
            self.tasks()?
        };
        let of_tasks = with_cpus * shape.cpus_per_task as f64;
        let of_nodes = self.nodes()? * shape.min_cpus_per_node.max(1) as f64;
        let of_gpus = match shape.cpus_per_gpu {
            Some(each) => self.gpus()? * each as f64,
            None => 0.0,
        };
        Ok(of_tasks.max(of_nodes).max(of_gpus))
    }

    fn memory(self) -> Known<Option<f64>> {
        self.known(Opt::MEMORY)?;
        let (size, count) = match self.case.shape.memory {
            None => return Ok(None),
            Some(MemoryRequest::PerNode(Memory(0))) => return Ok(Some(f64::INFINITY)),
            Some(MemoryRequest::PerNode(size)) => (size, self.nodes()?),
            Some(MemoryRequest::PerCpu(size)) => (size, self.cpus()?),
            Some(MemoryRequest::PerGpu(size)) => (size, self.gpus()?),
        };
        Ok(Some(size.0 as f64 * count))
    }
}
