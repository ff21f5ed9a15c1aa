//! One kind of node, as it looks to one job: whether it suits, how many tasks it holds, and what they are given.

use super::{Case, memory};
use crate::engine::policy::{Node, Partition, Selection};
use crate::engine::request::Opt;
use crate::engine::request::shape::{MemoryRequest, Shape, Threading};
use crate::engine::units::{Memory, Version};

/// Stands in for a count that nothing bounds.
pub(super) const PLENTY: u64 = 1 << 31;

/// Why a kind of node cannot take even the least part of the job. The later, the nearer it came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Misfit {
    Layout,
    Disk,
    Gres,
    Gpus,
    Cpus,
    /// `MaxCPUsPerNode`.
    CpuShare,
    Memory,
}

#[derive(Clone, Copy)]
pub(super) struct Host<'a> {
    pub node: &'a Node,
    shape: &'a Shape,
    selection: Selection,
    /// How many of a core's threads the job uses.
    used_threads: u64,
    /// No two tasks share a core.
    has_own_cores: bool,
    cpu_share: u64,
    counts_memory: bool,
    /// `DefMemPerGPU`, which a node must have for each GPU even if the job asks for less.
    memory_beside_gpu: Memory,
    /// If Slurm keeps to the CPUs that come with the GPUs, the tasks that it puts on a node in any case.
    tasks_beside_gpus: Option<u64>,
    /// Then a whole node needs CPUs only for the GPUs that the job asks for.
    has_tasks_per_gpu: bool,
}

/// From here on, a node gets no more tasks than its GPUs bring CPUs for.
const GPUS_BOUND_TASKS: Version = Version(23, 11);

/// Which end of what Slurm may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Luck {
    Least,
    Most,
}

/// What a job is given on one node.
pub(super) struct Portion {
    pub cpus: u64,
    pub memory: Option<Memory>,
}

impl<'a> Host<'a> {
    pub fn new(case: Case, partition: &Partition, shape: &'a Shape, node: &'a Node) -> Self {
        let selection = case.selection(partition);
        let threading = threading(case, shape, selection);
        // Left to the cluster, the CPUs that come with GPUs count threads.
        let counts_threads = shape.threading == Threading::Unsaid && shape.cpus_per_gpu.is_some();
        let used_threads = match threading {
            _ if counts_threads => u64::MAX,
            Threading::Unsaid | Threading::All => u64::MAX,
            Threading::ThreadsPerCore(threads) => threads,
            Threading::TasksPerCore(tasks) => tasks.saturating_mul(shape.cpus_per_task),
        };
        let cpu_share = partition
            .max_cpus_per_node
            .filter(|_| selection != Selection::Nodes);
        let are_tasks_bound = case.policy.version() >= GPUS_BOUND_TASKS
            && shape.gpus_per_task == 0
            && matches!(selection, Selection::Cpus | Selection::Cores);
        Self {
            node,
            shape,
            selection,
            memory_beside_gpu: memory_beside_gpu(case, partition),
            tasks_beside_gpus: are_tasks_bound.then(|| fewest_tasks(shape, threading)),
            has_tasks_per_gpu: case.request.has(Opt::NtasksPerGpu),
            used_threads: used_threads.clamp(1, node.threads()),
            has_own_cores: threading == Threading::TasksPerCore(1) && !counts_threads,
            cpu_share: cpu_share.unwrap_or(u64::MAX),
            counts_memory: !case.policy.slurm.ignores_memory,
        }
    }

    pub fn count(&self) -> u64 {
        self.node.count.unwrap_or(PLENTY)
    }

    /// Whether Slurm takes the job without counting the memory of all the CPUs that it would be given.
    pub fn counts_memory_late(&self) -> bool {
        let fits_used_threads = match self.shape.memory {
            Some(MemoryRequest::PerCpu(size)) => size.times(self.usable_cpus()) <= self.memory(),
            _ => false,
        };
        let leaves_threads = self.shape.whole_nodes && self.usable_cpus() < self.cpus();
        self.selection == Selection::Nodes || (leaves_threads && fits_used_threads)
    }

    /// `select/linear` hands out even those that are kept for the system.
    fn cpus(&self) -> u64 {
        match self.selection {
            Selection::Nodes => self.all_cpus(),
            _ => self.node.cpus,
        }
    }

    fn all_cpus(&self) -> u64 {
        self.node.cpus.saturating_add(self.node.reserved_cpus)
    }

    /// Where memory is not handed out, none is kept back either.
    pub fn memory(&self) -> Memory {
        if self.counts_memory {
            self.node.memory
        } else {
            self.all_memory()
        }
    }

    fn all_memory(&self) -> Memory {
        Memory(
            self.node
                .memory
                .0
                .saturating_add(self.node.reserved_memory.0),
        )
    }

    fn cores(&self) -> u64 {
        self.cpus() / self.node.threads()
    }

    pub fn usable_cpus(&self) -> u64 {
        self.cores().saturating_mul(self.used_threads)
    }

    /// Those of the type that the job asks for.
    pub fn gpus(&self) -> u64 {
        let Some(wanted) = &self.shape.gpu_type else {
            return self.node.gpus;
        };
        let mut typed = self.node.typed_gpus();
        let found = typed.find(|(kind, _)| kind == wanted);
        found.map_or(0, |(_, count)| count)
    }

    /// The fewest tasks that the job puts on a node.
    pub fn least_tasks(&self) -> u64 {
        let shape = self.shape;
        match (shape.tasks_per_node, shape.tasks) {
            (Some(each), None) => each,
            (Some(each), Some(_)) if shape.fills_nodes => each,
            (_, Some(all)) if shape.max_nodes == Some(1) => all,
            _ => 1,
        }
    }

    /// The fewest GPUs that go with these tasks.
    pub fn gpus_for(&self, tasks: u64) -> u64 {
        let shape = self.shape;
        let of_tasks = shape.gpus_per_task.saturating_mul(tasks);
        let at_least_one = u64::from(shape.wants_gpus());
        shape.gpus_per_node.max(of_tasks).max(at_least_one)
    }

    /// The first test that Slurm makes, before it counts what the job needs beside one task.
    pub fn is_plausible(&self) -> bool {
        let shape = self.shape;
        let memory = match shape.memory {
            Some(MemoryRequest::PerNode(size) | MemoryRequest::PerCpu(size)) => size,
            _ => Memory(0),
        };
        self.needed_cpus() <= self.all_cpus()
            && memory <= self.all_memory()
            && self.has_layout()
            && self.has_disk()
    }

    /// What a node must have, however few tasks end up on it.
    fn needed_cpus(&self) -> u64 {
        let shape = self.shape;
        let tasks = shape.tasks_per_node.filter(|_| !shape.overcommit);
        let cpus = shape.cpus_per_task.saturating_mul(tasks.unwrap_or(1));
        cpus.max(shape.min_cpus_per_node).max(shape.node_cpus)
    }

    fn has_layout(&self) -> bool {
        let wanted = self.shape.layout;
        let has_sockets = self.node.sockets.is_none_or(|sockets| {
            sockets >= wanted.sockets && self.cores() / sockets.max(1) >= wanted.cores_per_socket
        });
        has_sockets && self.node.threads() >= wanted.threads_per_core
    }

    fn has_disk(&self) -> bool {
        self.node.tmp_disk.is_none() || self.shape.tmp_disk <= self.node.tmp_disk
    }

    fn has_gres(&self) -> bool {
        let mut wanted = self.shape.gres.iter();
        wanted.all(|(name, &count)| self.node.amount_of(name).is_none_or(|has| has >= count))
    }

    pub fn check(&self) -> Result<(), Misfit> {
        if !self.has_layout() {
            return Err(Misfit::Layout);
        }
        if !self.has_disk() {
            return Err(Misfit::Disk);
        }
        if !self.has_gres() {
            return Err(Misfit::Gres);
        }
        let tasks = self.least_tasks();
        self.holds(tasks, self.gpus_for(tasks))
    }

    fn holds(&self, tasks: u64, gpus: u64) -> Result<(), Misfit> {
        let shape = self.shape;
        let is_fixed = shape.gpus_per_node > 0;
        if gpus > self.gpus() || (is_fixed && gpus > shape.gpus_per_node) {
            return Err(Misfit::Gpus);
        }
        let asked = gpus;
        let gpus = if shape.whole_nodes && shape.wants_gpus() {
            self.gpus()
        } else {
            gpus
        };
        let with_cpus = if self.has_tasks_per_gpu { asked } else { gpus };
        let cpus = self.cpus_for(tasks, with_cpus);
        if cpus.max(self.needed_cpus()) > self.usable_cpus() {
            return Err(Misfit::Cpus);
        }
        let taken = if shape.whole_nodes {
            self.node.cpus
        } else {
            cpus
        };
        if taken > self.cpu_share {
            return Err(Misfit::CpuShare);
        }
        let memory = match shape.memory {
            Some(MemoryRequest::PerNode(size)) => Some(size),
            Some(MemoryRequest::PerCpu(size)) if !self.counts_memory => Some(size),
            Some(MemoryRequest::PerGpu(size)) if self.counts_memory => Some(size.times(gpus)),
            _ => self.portion(tasks, gpus, Luck::Least).memory,
        };
        let beside_gpus = Some(self.memory_beside_gpu.times(gpus));
        let memory = memory.max(beside_gpus.filter(|_| self.counts_memory));
        if memory > Some(self.memory()) {
            return Err(Misfit::Memory);
        }
        Ok(())
    }

    /// The most tasks that one such node holds.
    pub fn capacity(&self) -> u64 {
        let shape = self.shape;
        let by_sockets = shape.tasks_per_socket.zip(self.node.sockets);
        let by_sockets = by_sockets.map(|(tasks, sockets)| tasks.saturating_mul(sockets));
        let bounds = [shape.tasks_per_node, by_sockets, self.tasks_by_gpus()];
        let most = bounds.into_iter().flatten().fold(PLENTY, u64::min);
        highest(most, |tasks| {
            self.holds(tasks, self.gpus_for(tasks)).is_ok()
        })
    }

    /// How many tasks the CPUs that come with the job's GPUs on this node can serve.
    pub fn tasks_by_gpus(&self) -> Option<u64> {
        let shape = self.shape;
        let for_other_nodes = shape.min_nodes.saturating_sub(1);
        let of_job = shape.gpus.saturating_sub(for_other_nodes);
        let gpus = shape.gpus_per_node.max(of_job.min(self.gpus()));
        let cpus = gpus.saturating_mul(shape.cpus_per_gpu?);
        let tasks = cpus.checked_div(shape.cpus_per_task)?;
        let reckoned = self.tasks_beside_gpus?;
        Some(if cpus < shape.node_cpus {
            reckoned
        } else {
            tasks.max(reckoned)
        })
    }

    /// How many tasks fill one core.
    pub fn tasks_in_a_core(&self) -> u64 {
        self.used_threads / self.shape.cpus_per_task.max(1)
    }

    /// The most GPUs that the job can use on one such node, given what each needs beside it.
    pub fn gpu_capacity(&self) -> u64 {
        let tasks = self.least_tasks();
        highest(self.gpus(), |gpus| self.holds(tasks, gpus).is_ok())
    }

    /// The threads that these tasks use.
    fn cpus_for(&self, tasks: u64, gpus: u64) -> u64 {
        let shape = self.shape;
        let tasks = if shape.overcommit { 1 } else { tasks };
        let mut each = shape.cpus_per_task;
        if self.has_own_cores {
            each = round_up(each, self.used_threads);
        }
        let of_gpus = gpus.saturating_mul(shape.cpus_per_gpu.unwrap_or(0));
        let of_tasks = tasks.saturating_mul(each);
        of_tasks.max(of_gpus).max(shape.min_cpus_per_node)
    }

    pub fn portion(&self, tasks: u64, gpus: u64, luck: Luck) -> Portion {
        let node = self.node;
        let used = self.cpus_for(tasks, gpus);
        let of_cores = used
            .div_ceil(self.used_threads)
            .saturating_mul(node.threads());
        let cpus = match self.selection {
            _ if self.shape.whole_nodes => self.cpus(),
            Selection::Cpus => used,
            Selection::Cores | Selection::Nodes => of_cores,
            // The sockets beside its GPUs may come on top.
            Selection::Sockets if gpus > 0 && luck == Luck::Most => node.cpus,
            Selection::Sockets => self.in_whole_sockets(of_cores),
        };
        let memory = match self.shape.memory {
            _ if !self.counts_memory => None,
            Some(MemoryRequest::PerNode(Memory(0))) => Some(node.memory),
            Some(MemoryRequest::PerNode(size)) => Some(size),
            Some(MemoryRequest::PerCpu(size)) => Some(size.times(self.cpus_with_memory(cpus))),
            Some(MemoryRequest::PerGpu(size)) if self.shape.whole_nodes => {
                Some(size.times(node.gpus))
            }
            Some(MemoryRequest::PerGpu(size)) => Some(size.times(gpus)),
            None => None,
        };
        Portion { cpus, memory }
    }

    /// Tasks of one CPU go to the sockets in turn, a core at a time, unless the job fixes their number on the node.
    fn in_whole_sockets(&self, cpus: u64) -> u64 {
        let node = self.node;
        let socket = self.all_cpus() / node.sockets.unwrap_or(1).max(1);
        let goes_in_turn = self.shape.cpus_per_task == 1
            && self.shape.tasks_per_node.is_none()
            && !self.shape.wants_gpus();
        let taken = if goes_in_turn {
            (cpus / node.threads()).saturating_mul(socket)
        } else {
            round_up(cpus, socket)
        };
        taken.min(node.cpus)
    }

    /// The threads that `--threads-per-core` leaves idle are billed, but get no memory.
    fn cpus_with_memory(&self, cpus: u64) -> u64 {
        let leaves_threads = matches!(self.shape.threading, Threading::ThreadsPerCore(_));
        if leaves_threads && (self.shape.whole_nodes || self.selection != Selection::Cpus) {
            let cores = cpus.div_ceil(self.node.threads());
            cores.saturating_mul(self.used_threads)
        } else {
            cpus
        }
    }
}

fn threading(case: Case, shape: &Shape, selection: Selection) -> Threading {
    match shape.threading {
        _ if selection == Selection::Nodes => Threading::All,
        Threading::Unsaid if case.policy.slurm.one_task_per_core => Threading::TasksPerCore(1),
        threading => threading,
    }
}

fn memory_beside_gpu(case: Case, partition: &Partition) -> Memory {
    match memory::default_per_gpu(case, partition) {
        Some(size) if !size.is_illustrative() && !case.request.has(Opt::MemPerGpu) => size.value,
        _ => Memory(0),
    }
}

/// The fewest tasks that Slurm reckons with on a node.
fn fewest_tasks(shape: &Shape, threading: Threading) -> u64 {
    match (shape.tasks_per_node, threading) {
        (Some(tasks), _) | (None, Threading::TasksPerCore(tasks)) => tasks,
        _ if shape.max_nodes == Some(1) => shape.tasks.unwrap_or(1),
        _ => 1,
    }
}

fn round_up(count: u64, unit: u64) -> u64 {
    count.checked_next_multiple_of(unit).unwrap_or(count)
}

/// The highest count from 1 to `most` that passes a test which all lower ones pass too. At least 1.
fn highest(most: u64, passes: impl Fn(u64) -> bool) -> u64 {
    let mut passing = 1;
    let mut ceiling = most;
    while passing < ceiling {
        let middle = passing + (ceiling - passing).div_ceil(2);
        if passes(middle) {
            passing = middle;
        } else {
            ceiling = middle - 1;
        }
    }
    passing
}
