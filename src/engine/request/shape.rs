//! The nodes, tasks, CPUs and GPUs that a request implies, before any partition is known.

use super::constraint::Constraint;
use super::{Gpus, Opt, Request, Tool, Value, licences};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::text::counted;
use crate::engine::units::{Memory, Version};
use std::collections::BTreeMap;

rules! {
    /// Some options exclude each other, such as `--mem` and `--mem-per-cpu`. That holds even when one is in the script
    /// and the other on the command line. Keep one.
    CONFLICT = "conflicting-options", Error, Refused, "Two options cannot be used together.";
    /// `--gpus` counts for the whole job, `--gres=gpu` and `--gpus-per-node` for each node, and `--gpus-per-task` for
    /// each task. If you give several, they must multiply out, and every node needs at least one GPU.
    GPU_ARITHMETIC = "gpu-arithmetic", Error, Refused, "The GPU options do not add up.";
    /// Each node runs at least one task, so Slurm lowers the node count to the number of tasks. Ask for at least as
    /// many tasks as nodes.
    FEWER_TASKS = "fewer-tasks-than-nodes", Warning, Runs, "There are more nodes than tasks.";
}

const PICKS_FROM_NODELIST: Version = Version(23, 2);
const REFUSES_BOTH_SHARINGS: Version = Version(23, 2);
const COUNTS_TASKS_EXACTLY: Version = Version(24, 5);
const NEEDS_A_FULL_NODE: Version = Version(26, 5);
const REFUSES_BOTH_GPU_COUNTS: Version = Version(26, 5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryRequest {
    /// Zero means all that a node has.
    PerNode(Memory),
    PerCpu(Memory),
    PerGpu(Memory),
}

/// What a node must have at least.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub sockets: u64,
    pub cores_per_socket: u64,
    pub threads_per_core: u64,
}

impl Layout {
    /// `--extra-node-info` gives all three, as `sockets:cores:threads`.
    fn of(request: &Request) -> Self {
        let combined = request.text(Opt::ExtraNodeInfo).unwrap_or_default();
        let least = |position: usize, option: Opt| {
            let part = combined.split(':').nth(position);
            let part = part
                .and_then(|count| count.parse::<u16>().ok())
                .map(u64::from);
            let count = part.max(request.count(option)).unwrap_or(1);
            count.clamp(1, u16::MAX.into())
        };
        Self {
            sockets: least(0, Opt::SocketsPerNode),
            cores_per_socket: least(1, Opt::CoresPerSocket),
            threads_per_core: least(2, Opt::ThreadsPerCore),
        }
    }

    pub fn threads(self) -> u64 {
        self.sockets * self.cores_per_socket * self.threads_per_core
    }
}

/// How the job uses the threads of a core.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Threading {
    /// As the cluster sees fit.
    #[default]
    Unsaid,
    All,
    ThreadsPerCore(u64),
    TasksPerCore(u64),
}

impl Threading {
    /// `--hint` gives way to the options that it stands for.
    fn of(request: &Request) -> Self {
        let of_layout = request
            .text(Opt::ExtraNodeInfo)
            .and_then(|layout| layout.split(':').nth(2)?.parse().ok());
        if let Some(threads) = request.count(Opt::ThreadsPerCore).or(of_layout) {
            return Self::ThreadsPerCore(threads.max(1));
        }
        if let Some(tasks) = request.count(Opt::NtasksPerCore) {
            return Self::TasksPerCore(tasks);
        }
        match request.text(Opt::Hint) {
            Some(hint) if hint.eq_ignore_ascii_case("multithread") => Self::All,
            Some(_) => Self::ThreadsPerCore(1),
            None => Self::Unsaid,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub min_nodes: u64,
    pub max_nodes: Option<u64>,
    /// If not given, there is one task, or `tasks_per_node`, on each node.
    pub tasks: Option<u64>,
    pub tasks_per_node: Option<u64>,
    /// Every node is given `tasks_per_node` tasks, even if `tasks` is less.
    pub fills_nodes: bool,
    pub tasks_per_socket: Option<u64>,
    pub cpus_per_task: u64,
    pub cpus_per_gpu: Option<u64>,
    pub min_cpus_per_node: u64,
    /// A node must have this many CPUs, though the job may be given fewer of them.
    pub node_cpus: u64,
    pub overcommit: bool,
    pub whole_nodes: bool,
    /// For the whole job, or 0.
    pub gpus: u64,
    pub gpus_per_node: u64,
    pub gpus_per_task: u64,
    pub gpu_type: Option<String>,
    /// Further generic resources for each node, by their names in `--gres`. GPUs of several types are among them.
    pub gres: BTreeMap<String, u64>,
    pub memory: Option<MemoryRequest>,
    pub tmp_disk: Option<Memory>,
    pub layout: Layout,
    pub threading: Threading,
    pub constraint: Option<Constraint>,
    pub licences: BTreeMap<String, u64>,
}

impl Shape {
    pub fn wants_gpus(&self) -> bool {
        self.gpus > 0 || self.gpus_per_node > 0 || self.gpus_per_task > 0
    }

    /// An old release takes `--cpus-per-gpu` without a GPU, but only on nodes that have one.
    pub fn needs_gpu_nodes(&self) -> bool {
        self.wants_gpus() || self.cpus_per_gpu.is_some()
    }

    pub fn of(request: &Request, version: Version, findings: &mut Vec<Finding>) -> Self {
        check_conflicts(request, version, findings);
        let mut shape = Self::as_written(request, version);
        shape.count_nodes(request, version, findings);
        if request.has(Opt::ExtraNodeInfo) && shape.tasks.or(shape.tasks_per_node).is_none() {
            shape.tasks_per_node = Some(shape.layout.threads());
        }
        shape.count_tasks_from_layout(request);
        shape.count_tasks_from_range(request, version);
        if let Err(error) = shape.reconcile_gpus(request, version) {
            let span = request.first_span(&[
                Opt::GpusPerTask,
                Opt::Gpus,
                Opt::GpusPerSocket,
                Opt::MemPerGpu,
                Opt::CpusPerGpu,
                Opt::Gres,
            ]);
            findings.push(GPU_ARITHMETIC.says(error.in_words()).at(span));
        }
        shape
    }

    fn as_written(request: &Request, version: Version) -> Self {
        let (task_cpus, task_gpus) = match request.value(Opt::TresPerTask) {
            Some(Value::PerTask { cpus, gpus }) => {
                (*cpus, Some(gpus).filter(|gpus| gpus.count() > 0))
            }
            _ => (None, None),
        };
        let per_job = request.gpus(Opt::Gpus);
        let per_node = request.gpus(Opt::Gres).or(request.gpus(Opt::GpusPerNode));
        let per_task = request.gpus(Opt::GpusPerTask).or(task_gpus);
        let per_socket = request.gpus(Opt::GpusPerSocket);
        let amount = |gpus: Option<&Gpus>| gpus.map_or(0, |gpus| gpus.count().min(u32::MAX.into()));
        let layout = Layout::of(request);
        Self {
            min_nodes: 1,
            max_nodes: None,
            tasks: request.count(Opt::Ntasks),
            tasks_per_node: request.count(Opt::NtasksPerNode),
            fills_nodes: version < COUNTS_TASKS_EXACTLY && request.count(Opt::Ntasks) != Some(1),
            tasks_per_socket: request.count(Opt::NtasksPerSocket),
            cpus_per_task: request.count(Opt::CpusPerTask).or(task_cpus).unwrap_or(1),
            cpus_per_gpu: request.count(Opt::CpusPerGpu),
            min_cpus_per_node: request.count(Opt::Mincpus).unwrap_or(0),
            node_cpus: 0,
            overcommit: request.has(Opt::Overcommit),
            whole_nodes: wants_whole_nodes(request),
            gpus: amount(per_job),
            gpus_per_node: amount(per_node).max(amount(per_socket) * layout.sockets),
            gpus_per_task: amount(per_task),
            gpu_type: [per_job, per_node, per_task, per_socket]
                .into_iter()
                .flatten()
                .find_map(|gpus| gpus.kind().map(String::from)),
            gres: further_gres(request, per_node),
            memory: memory(request),
            tmp_disk: request.memory(Opt::Tmp),
            layout,
            threading: Threading::of(request),
            constraint: request.text(Opt::Constraint).and_then(Constraint::parse),
            licences: request
                .text(Opt::Licenses)
                .and_then(licences::parse)
                .unwrap_or_default(),
        }
    }

    /// On a fixed number of nodes, sbatch starts a task for each socket, core and thread that the job names. srun does
    /// so only if it names all three.
    fn count_tasks_from_layout(&mut self, request: &Request) {
        let layout = [
            Opt::SocketsPerNode,
            Opt::CoresPerSocket,
            Opt::ThreadsPerCore,
        ];
        let is_fixed = request.get(Opt::Nodes).is_some() && self.max_nodes == Some(self.min_nodes);
        let is_named = match request.tool {
            Tool::Srun => layout.iter().all(|&option| request.has(option)),
            _ => request.has_any(&layout),
        };
        if is_fixed && is_named && self.tasks.or(self.tasks_per_node).is_none() {
            self.tasks = Some(self.min_nodes.saturating_mul(self.layout.threads()));
        }
    }

    /// An old salloc or srun counts the tasks on the fewest nodes of a range, which leaves none for further nodes.
    fn count_tasks_from_range(&mut self, request: &Request, version: Version) {
        if let Some(each) = request.count(Opt::NtasksPerNode)
            && version == Version::OLDEST
            && !request.is_batch()
            && self.tasks.is_none()
            && self.max_nodes > Some(self.min_nodes)
        {
            let tasks = self.min_nodes.saturating_mul(each.max(1));
            self.tasks = Some(tasks);
            self.max_nodes = self.max_nodes.min(Some(tasks));
        }
    }

    pub(super) fn set_nodes(&mut self, count: u64) {
        self.min_nodes = count;
        self.max_nodes = Some(count);
    }

    fn count_nodes(&mut self, request: &Request, version: Version, findings: &mut Vec<Finding>) {
        if let Some(&Value::Nodes { min, max }) = request.value(Opt::Nodes) {
            self.min_nodes = min;
            self.max_nodes = Some(max);
        }
        if let Some(hosts) = request.count(Opt::Nodelist) {
            if self.max_nodes.is_none_or(|max| hosts <= max) {
                self.min_nodes = self.min_nodes.max(hosts);
            } else if version < PICKS_FROM_NODELIST {
                let message = "`--nodelist` names more nodes than `--nodes` allows.";
                findings.push(CONFLICT.says(message).at(request.span(Opt::Nodelist)));
            }
        }
        if let Some(tasks) = self.tasks.filter(|&tasks| tasks < self.min_nodes) {
            let message = format!(
                "{} cannot fill {} nodes, so Slurm gives the job {}.",
                counted(tasks, "task"),
                self.min_nodes,
                counted(tasks, "node")
            );
            let span = request.first_span(&[Opt::Nodes, Opt::Nodelist]);
            let mut finding = FEWER_TASKS.says(message).at(span);
            let is_as_typed = !request.is_imposed(Opt::Ntasks);
            if self.tasks_per_node > Some(tasks) && is_as_typed && version >= NEEDS_A_FULL_NODE {
                finding.message +=
                    " That is too few tasks for `--ntasks-per-node` too, so it never starts.";
                finding = finding.making(Verdict::NeverStarts);
            }
            findings.push(finding);
            self.set_nodes(tasks);
        }
        if let Some(tasks) = self.tasks {
            self.max_nodes = self.max_nodes.map(|most| most.min(tasks));
        }
    }
}

fn further_gres(request: &Request, per_node: Option<&Gpus>) -> BTreeMap<String, u64> {
    let mut gres = BTreeMap::new();
    if let Some(Value::Gpus(named)) = request.value(Opt::Gres) {
        gres.clone_from(&named.others);
    }
    if let Some(gpus) = per_node.filter(|gpus| gpus.kinds.len() > 1) {
        for (kind, &count) in &gpus.kinds {
            if let Some(kind) = kind {
                gres.insert(format!("gpu:{kind}"), count);
            }
        }
    }
    gres
}

/// The later of `--exclusive` and `--oversubscribe` wins.
fn wants_whole_nodes(request: &Request) -> bool {
    if request.is_imposed(Opt::Exclusive) {
        return true;
    }
    let last = request
        .settings
        .iter()
        .rfind(|setting| matches!(setting.option, Opt::Exclusive | Opt::Oversubscribe));
    let Some(setting) = last else {
        return false;
    };
    let kind = setting.text.to_ascii_lowercase();
    setting.option == Opt::Exclusive && !matches!(kind.as_str(), "user" | "mcs" | "oversubscribe")
}

fn memory(request: &Request) -> Option<MemoryRequest> {
    if let Some(size) = request.memory(Opt::Mem) {
        return Some(MemoryRequest::PerNode(size));
    }
    match request.memory(Opt::MemPerCpu) {
        Some(Memory(0)) => Some(MemoryRequest::PerNode(Memory(0))),
        Some(size) => Some(MemoryRequest::PerCpu(size)),
        None => request.memory(Opt::MemPerGpu).map(MemoryRequest::PerGpu),
    }
}

fn check_conflicts(request: &Request, version: Version, findings: &mut Vec<Finding>) {
    let mut pairs = vec![
        (Opt::Mem, Opt::MemPerCpu),
        (Opt::Mem, Opt::MemPerGpu),
        (Opt::MemPerCpu, Opt::MemPerGpu),
        (Opt::CpusPerTask, Opt::CpusPerGpu),
        (Opt::GpusPerTask, Opt::NtasksPerGpu),
        (Opt::NtasksPerNode, Opt::NtasksPerGpu),
    ];
    if version >= REFUSES_BOTH_SHARINGS {
        pairs.push((Opt::Exclusive, Opt::Oversubscribe));
    }
    if version >= REFUSES_BOTH_GPU_COUNTS && request.gpus(Opt::Gres).is_some() {
        pairs.push((Opt::Gres, Opt::GpusPerNode));
    }
    for (first, second) in pairs {
        let (Some(one), Some(other)) = (request.get(first), request.get(second)) else {
            continue;
        };
        let apart = if one.origin == other.origin {
            ""
        } else {
            " The command line does not override the script here."
        };
        let message = format!("`{first}` and `{second}` cannot be used together.{apart} Keep one.");
        findings.push(CONFLICT.says(message).at(other.span));
    }
}
