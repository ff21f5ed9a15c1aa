//! The nodes, tasks, CPUs and GPUs that a request implies, before any partition is known.

use super::{Gpus, Request, Value};
use crate::engine::finding::{Finding, rules};
use crate::engine::text::counted;
use crate::engine::units::{Memory, Version};

rules! {
    /// Some options exclude each other, such as `--mem` and `--mem-per-cpu`. That holds even when one is in the script
    /// and the other on the command line. Keep one.
    CONFLICT = "conflicting-options", Error, Refused, "Two options cannot be used together.";
    /// `--gpus` counts for the whole job, `--gres=gpu` and `--gpus-per-node` for each node, and `--gpus-per-task` for
    /// each task. If you give several, they must multiply out, and every node needs at least one GPU.
    GPU_ARITHMETIC = "gpu-arithmetic", Error, Refused, "The GPU options do not add up.";
    /// Each node runs at least one task, so Slurm lowers the node count to the number of tasks.
    FEWER_TASKS = "fewer-tasks-than-nodes", Warning, Runs, "There are more nodes than tasks.";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryRequest {
    /// Zero means all that a node has.
    PerNode(Memory),
    PerCpu(Memory),
    PerGpu(Memory),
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
    pub overcommit: bool,
    pub whole_nodes: bool,
    /// For the whole job, or 0.
    pub gpus: u64,
    pub gpus_per_node: u64,
    pub gpus_per_task: u64,
    pub gpu_type: Option<String>,
    pub memory: Option<MemoryRequest>,
    /// What a node must have: sockets, cores in each, threads in each.
    pub layout: [u64; 3],
}

impl Shape {
    pub fn wants_gpus(&self) -> bool {
        self.gpus > 0 || self.gpus_per_node > 0 || self.gpus_per_task > 0
    }

    pub fn of(request: &Request, version: Version, findings: &mut Vec<Finding>) -> Self {
        check_conflicts(request, version, findings);
        let (task_cpus, task_gpus) = match request.value("tres-per-task") {
            Some(Value::PerTask { cpus, gpus }) => {
                (*cpus, Some(gpus).filter(|gpus| gpus.count > 0))
            }
            _ => (None, None),
        };
        let per_task = request.gpus("gpus-per-task").or(task_gpus);
        let per_node = request.gpus("gres").or(request.gpus("gpus-per-node"));
        let per_socket = request.gpus("gpus-per-socket");
        let amount = |gpus: Option<&Gpus>| gpus.map_or(0, |gpus| gpus.count.min(u32::MAX.into()));
        let mut combined = request
            .text("extra-node-info")
            .unwrap_or_default()
            .split(':')
            .map(|count| count.parse::<u16>().map_or(1, u64::from));
        let layout = ["sockets-per-node", "cores-per-socket", "threads-per-core"].map(|name| {
            combined
                .next()
                .max(request.count(name))
                .unwrap_or(1)
                .clamp(1, 0xffff)
        });
        let exclusive = request.get("exclusive").is_some_and(|setting| {
            !crate::engine::text::among(
                &setting.text.to_ascii_lowercase(),
                "user mcs oversubscribe",
            )
        });
        let shared_later = request
            .settings
            .iter()
            .rfind(|setting| matches!(setting.name, "exclusive" | "oversubscribe"))
            .is_some_and(|last| last.name != "exclusive");
        let mut shape = Self {
            min_nodes: 1,
            max_nodes: None,
            tasks: request.count("ntasks"),
            tasks_per_node: request.count("ntasks-per-node"),
            fills_nodes: version < Version(24, 5),
            tasks_per_socket: request.count("ntasks-per-socket"),
            cpus_per_task: request.count("cpus-per-task").or(task_cpus).unwrap_or(1),
            cpus_per_gpu: request.count("cpus-per-gpu"),
            min_cpus_per_node: request.count("mincpus").unwrap_or(0),
            overcommit: request.has("overcommit"),
            whole_nodes: exclusive && !shared_later,
            gpus: amount(request.gpus("gpus")),
            gpus_per_node: amount(per_node).max(amount(per_socket) * layout[0]),
            gpus_per_task: amount(per_task),
            gpu_type: [request.gpus("gpus"), per_node, per_task, per_socket]
                .into_iter()
                .flatten()
                .find_map(|gpus| gpus.kind.clone()),
            memory: memory(request),
            layout,
        };
        shape.count_nodes(request, version, findings);
        if request.has("extra-node-info") && shape.tasks.or(shape.tasks_per_node).is_none() {
            shape.tasks_per_node = Some(layout.iter().product());
        }
        if let Err(why) = shape.reconcile_gpus(request, version) {
            findings.push(GPU_ARITHMETIC.says(why).at(
                request.span("gpus-per-task gpus gpus-per-socket mem-per-gpu cpus-per-gpu gres"),
            ));
        }
        shape
    }

    fn count_nodes(&mut self, request: &Request, version: Version, findings: &mut Vec<Finding>) {
        if let Some(&Value::Nodes { min, max }) = request.value("nodes") {
            (self.min_nodes, self.max_nodes) = (min, Some(max));
        }
        match (request.count("nodelist"), self.max_nodes) {
            (Some(hosts), Some(max)) if hosts > max && version < Version(23, 2) => {
                findings.push(
                    CONFLICT
                        .says("`--nodelist` names more nodes than `--nodes` allows.")
                        .at(request.span("nodelist")),
                );
            }
            (Some(hosts), max) if max.is_none_or(|max| hosts <= max) => {
                self.min_nodes = self.min_nodes.max(hosts)
            }
            _ => {}
        }
        if let Some(tasks) = self.tasks.filter(|&tasks| tasks < self.min_nodes) {
            let message = format!(
                "{} cannot fill {} nodes, so Slurm gives the job {}.",
                counted(tasks, "task"),
                self.min_nodes,
                counted(tasks, "node")
            );
            findings.push(FEWER_TASKS.says(message).at(request.span("nodes nodelist")));
            (self.min_nodes, self.max_nodes) = (tasks, Some(tasks));
        }
    }

    fn reconcile_gpus(&mut self, request: &Request, version: Version) -> Result<(), &'static str> {
        if request
            .settings
            .iter()
            .any(|setting| setting.value == Value::Open && enters_counts(setting.name))
        {
            return Ok(());
        }
        let fails = |broken: bool, why| if broken { Err(why) } else { Ok(()) };
        if let Some(per_gpu) = request.count("ntasks-per-gpu") {
            match self.tasks {
                Some(tasks) if !self.wants_gpus() => self.gpus = tasks.div_ceil(per_gpu),
                None if self.gpus > 0 => self.tasks = Some(self.gpus * per_gpu),
                None if self.gpus_per_node > 0 => {
                    self.tasks_per_node = Some(self.gpus_per_node * per_gpu)
                }
                _ => {}
            }
        }
        fails(
            request.has("mem-per-gpu") && !self.wants_gpus(),
            "`--mem-per-gpu` needs a GPU request.",
        )?;
        fails(
            self.cpus_per_gpu.is_some() && !self.wants_gpus() && version >= Version(23, 2),
            "`--cpus-per-gpu` needs a GPU request.",
        )?;
        fails(
            request.gpus("gpus-per-socket").is_some() && !request.has("sockets-per-node"),
            "`--gpus-per-socket` needs `--sockets-per-node`.",
        )?;
        if self.gpus > 0 && self.gpus_per_node > 0 {
            let nodes = self.gpus / self.gpus_per_node;
            fails(
                !self.gpus.is_multiple_of(self.gpus_per_node),
                "`--gpus` must be a multiple of the GPUs per node.",
            )?;
            fails(
                nodes < self.min_nodes || self.max_nodes.is_some_and(|max| nodes > max),
                "`--gpus` divided by the GPUs per node is not the number of nodes.",
            )?;
            (self.min_nodes, self.max_nodes, self.tasks) =
                (nodes, Some(nodes), self.tasks.map(|tasks| tasks.max(nodes)));
        }
        if self.gpus > 0 && self.gpus_per_task > 0 {
            let tasks = self.gpus / self.gpus_per_task;
            fails(
                !self.gpus.is_multiple_of(self.gpus_per_task),
                "`--gpus` must be a multiple of `--gpus-per-task`.",
            )?;
            fails(
                self.tasks
                    .replace(tasks)
                    .is_some_and(|given| given != tasks),
                "`--gpus` divided by `--gpus-per-task` is not the number of tasks.",
            )?;
        }
        let counted = self
            .tasks
            .or(self.tasks_per_node)
            .or(self.max_nodes)
            .is_some();
        fails(
            self.gpus_per_task > 0 && !counted,
            "`--gpus-per-task` needs `--ntasks` or `--gpus` beside it.",
        )?;
        fails(
            self.gpus > 0 && self.gpus < self.min_nodes,
            "`--gpus` counts for the whole job, and each node needs at least one.",
        )
    }
}

/// Whether an option enters the count of tasks or GPUs.
pub fn enters_counts(name: &str) -> bool {
    name.contains("gpu") || name.contains("tasks") || name.contains("res") || name == "nodes"
}

fn memory(request: &Request) -> Option<MemoryRequest> {
    let per_cpu = request.memory("mem-per-cpu").map(|size| {
        if size.0 == 0 {
            MemoryRequest::PerNode(size)
        } else {
            MemoryRequest::PerCpu(size)
        }
    });
    request
        .memory("mem")
        .map(MemoryRequest::PerNode)
        .or(per_cpu)
        .or(request.memory("mem-per-gpu").map(MemoryRequest::PerGpu))
}

fn check_conflicts(request: &Request, version: Version, findings: &mut Vec<Finding>) {
    let always = Version(0, 0);
    let pairs = [
        ("mem", "mem-per-cpu", always),
        ("mem", "mem-per-gpu", always),
        ("mem-per-cpu", "mem-per-gpu", always),
        ("cpus-per-task", "cpus-per-gpu", always),
        ("gpus-per-task", "ntasks-per-gpu", always),
        ("ntasks-per-node", "ntasks-per-gpu", always),
        ("exclusive", "oversubscribe", Version(23, 2)),
        ("gres", "gpus-per-node", Version(26, 5)),
    ];
    for (first, second, since) in pairs {
        let (Some(one), Some(other)) = (request.get(first), request.get(second)) else {
            continue;
        };
        if version >= since && (first != "gres" || request.gpus("gres").is_some()) {
            let apart = if one.origin == other.origin {
                ""
            } else {
                " The command line does not override the script here."
            };
            findings.push(
                CONFLICT
                    .says(format!(
                        "`--{first}` and `--{second}` cannot be used together.{apart} Keep one."
                    ))
                    .at(other.span),
            );
        }
    }
}
