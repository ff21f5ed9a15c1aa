//! Partitions, their nodes, and QOS.

use super::Figure;
use crate::engine::text::{counted, listed};
use crate::engine::units::{Duration, Memory};

/// Stands for the owning account in a partition's name.
pub const ACCOUNT: &str = "{account}";

table! {
    /// A partition. A limit that is left out is listed as not checked.
    pub struct Partition {
        /// Its name. `{account}` stands for the owning account, with `-` written as `_`.
        pub name: String,
        /// What it is for, in one line.
        pub summary: Option<String>,
        /// The section that explains it.
        pub docs: Option<String>,
        /// Whose hardware it is; `sacct` totals are kept apart by it.
        pub capacity: Capacity,
        /// The site has not published this name.
        pub illustrative: bool,
        /// Announced but not in force: a job for it gets `depends`.
        pub staged: bool,
        /// `State=DOWN`, `DRAIN` or `INACTIVE`: a job for it gets `depends`.
        pub closed: bool,
        /// A note for every answer that relies on it.
        pub rollout: Option<String>,
        /// The fact that must hold to use it. The account in its name needs none.
        pub access: Option<String>,
        /// It is for attended sessions, so it is never suggested for a batch job. Default: true for the `interactive_partition`, and for a name that holds "interactive".
        pub interactive: Option<bool>,
        /// Site rules that a job must meet.
        pub requires: Vec<Requirement>,
        /// `MaxTime`.
        pub max_time: Option<Figure<Duration>>,
        /// A lower limit that a submit plugin enforces, which `sinfo` does not show.
        pub submit_max_time: Option<Figure<Duration>>,
        /// `DefaultTime`.
        pub default_time: Option<Figure<Duration>>,
        /// `MinNodes`.
        pub min_nodes: Option<u64>,
        /// `MaxNodes`.
        pub max_nodes: Option<u64>,
        /// `DefMemPerCPU`.
        pub default_mem_per_cpu: Option<Figure<Memory>>,
        /// `DefMemPerNode`.
        pub default_mem_per_node: Option<Figure<Memory>>,
        /// `DefMemPerGPU`.
        pub default_mem_per_gpu: Option<Figure<Memory>>,
        /// `DefCpuPerGPU`.
        pub default_cpus_per_gpu: Option<Figure<u64>>,
        /// `MaxMemPerCPU`. Slurm adds CPUs to a job that asks for more.
        pub max_mem_per_cpu: Option<Memory>,
        /// `MaxMemPerNode`.
        pub max_mem_per_node: Option<Memory>,
        /// `MaxCPUsPerNode`.
        pub max_cpus_per_node: Option<u64>,
        /// `OverSubscribe=EXCLUSIVE`: every job gets whole nodes.
        pub whole_nodes: bool,
        /// The kinds of node in it.
        pub nodes: Vec<Node>,
        /// Its GPU types, where `nodes` are not published. An empty list means that it has no GPUs.
        pub gpu_types: Option<Vec<String>>,
        /// The features that `--constraint` can name. If left out, they are not checked.
        pub features: Option<Vec<String>>,
        /// The QOS that a submit plugin gives its jobs.
        pub assigns_qos: Option<String>,
        /// `QOS=`: a QOS whose limits apply. It does not become the job's QOS.
        pub limits_qos: Option<String>,
        /// `AllowQos`. Default: all.
        pub allow_qos: Option<Vec<String>>,
        /// `DenyQos`.
        pub deny_qos: Vec<String>,
        /// Limits on one user's jobs together.
        pub per_user: Limits,
        /// Limits on one group's jobs together.
        pub per_group: Limits,
        /// What other jobs can do to its jobs.
        pub preemption: Option<Preemption>,
        /// `TRESBillingWeights`. If left out, a job is billed for its CPUs.
        pub billing: Option<Weights>,
        /// The part of a job's billing that counts towards fair-share. Default: 1.
        pub usage_factor: Option<f64>,
    }

    /// A kind of node. The format has no place for node names.
    pub struct Node {
        /// How many there are. If left out, their number is not checked.
        pub count: Option<u64>,
        /// CPUs in each, counting threads.
        pub cpus: u64,
        /// `RealMemory`.
        pub memory: Memory,
        /// GPUs in each.
        pub gpus: u64,
        /// Their type, as `--gres` names it.
        pub gpu_type: Option<String>,
        /// `Sockets`.
        pub sockets: Option<u64>,
        /// `ThreadsPerCore`. Jobs get whole cores.
        pub threads_per_core: Option<u64>,
        /// The site has not published these figures: they can warn, never refuse.
        pub illustrative: bool,
    }

    /// A quality of service.
    pub struct Qos {
        /// Its name.
        pub name: String,
        /// The site has not published this name.
        pub illustrative: bool,
        /// Only the scheduler assigns it; asking for it is against policy.
        pub protected: bool,
        /// The fact that must hold to use it.
        pub access: Option<String>,
        /// `MaxWall`.
        pub max_time: Option<Figure<Duration>>,
        /// `DenyOnLimit`: a job over a limit is refused instead of queued for good.
        pub deny_on_limit: bool,
        /// `PartitionTimeLimit`: its jobs may exceed a partition's `max_time`.
        pub overrides_partition_time: bool,
        /// `OverPartQOS`: its limits win over those of a partition's `limits_qos`.
        pub overrides_partition_qos: bool,
        /// `MaxTRES`.
        pub per_job: Limits,
        /// `MinTRES`.
        pub minimum: Limits,
        /// `MaxTRESPU`, `MaxJobsPU` and `MaxSubmitPU`.
        pub per_user: Limits,
        /// `MaxTRESPA`, `MaxJobsPA` and `MaxSubmitPA`.
        pub per_group: Limits,
        /// `GrpTRES`, `GrpJobs` and `GrpSubmit`.
        pub total: Limits,
        /// What other jobs can do to its jobs.
        pub preemption: Option<Preemption>,
        /// `UsageFactor`. Default: 1.
        pub usage_factor: Option<f64>,
        /// The section that explains it.
        pub docs: Option<String>,
    }

    /// Amounts that bound a job or a set of jobs.
    pub struct Limits {
        /// CPUs.
        pub cpus: Option<Figure<u64>>,
        /// Memory.
        pub memory: Option<Figure<Memory>>,
        /// GPUs.
        pub gpus: Option<Figure<u64>>,
        /// Nodes.
        pub nodes: Option<Figure<u64>>,
        /// Running jobs.
        pub running: Option<Figure<u64>>,
        /// Running and waiting jobs.
        pub submitted: Option<Figure<u64>>,
    }

    /// What happens when a job with a better claim needs the nodes.
    pub struct Preemption {
        /// `PreemptMode`.
        pub mode: Interruption,
        /// `GraceTime`.
        pub grace: Option<Figure<Duration>>,
        /// `PreemptExemptTime`.
        pub exempt_time: Option<Duration>,
        /// Only a job with an explicit `--requeue` comes back, whatever `job_requeue` says.
        pub only_with_flag: bool,
    }

    /// What each resource adds to a job's billing. One that is left out is free.
    pub struct Weights {
        /// Per CPU.
        pub cpu: f64,
        /// Per GiB of memory.
        pub memory_gib: f64,
        /// Per GPU.
        pub gpu: f64,
        /// Per GPU of a type, as `[["a100", 8.0]]`.
        pub gpu_types: Vec<(String, f64)>,
        /// Per node.
        pub node: f64,
        /// The site has not published these weights.
        pub illustrative: bool,
    }
}

choice! {
    pub enum Capacity {
        /// Everyone's.
        #[default]
        Shared,
        /// The submitting group's own.
        Owner,
        /// Another group's, while idle.
        Borrowed,
    }

    pub enum Requirement {
        /// Submitted with sbatch.
        #[default]
        Batch,
        /// An explicit `--time`.
        Time,
        /// An explicit `--requeue`.
        Requeue,
        /// Four yeses to the restart questions, and no hazard in the script.
        RestartSafe,
        /// At least one GPU.
        Gpu,
        /// No GPU.
        NoGpu,
        /// An explicit `--account`.
        Account,
    }

    pub enum Interruption {
        /// Never stopped for another job.
        #[default]
        None,
        /// Stopped and put back in the queue, if the job may be requeued.
        Requeue,
        /// Stopped for good.
        Cancel,
    }
}

impl Interruption {
    pub fn label(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Requeue => "requeue",
            Self::Cancel => "cancel",
        }
    }
}

impl Partition {
    /// The account part of `name`, if this partition is a pattern that `name` fits.
    pub fn owner_in<'a>(&self, name: &'a str) -> Option<&'a str> {
        let (before, after) = self.name.split_once(ACCOUNT)?;
        name.strip_prefix(before)?
            .strip_suffix(after)
            .filter(|owner| !owner.is_empty())
    }

    pub fn name_for(&self, account: Option<&str>) -> String {
        let owner = account.unwrap_or("<account>").replace('-', "_");
        self.name.replace(ACCOUNT, &owner)
    }

    pub fn demands(&self, requirement: Requirement) -> bool {
        self.requires.contains(&requirement)
    }
}

impl Capacity {
    pub fn label(self) -> &'static str {
        match self {
            Self::Shared => "shared",
            Self::Owner => "owner",
            Self::Borrowed => "borrowed",
        }
    }
}

impl Limits {
    pub fn in_words(&self) -> Option<String> {
        let counts = [
            (self.cpus, "CPU"),
            (self.gpus, "GPU"),
            (self.nodes, "node"),
            (self.running, "running job"),
            (self.submitted, "submitted job"),
        ];
        let mut parts: Vec<String> = counts
            .iter()
            .filter_map(|(limit, noun)| Some(limit.as_ref()?.shown(|&count| counted(count, noun))))
            .collect();
        parts.extend(self.memory.map(|limit| limit.shown(|size| size.in_words())));
        (!parts.is_empty()).then(|| listed(&parts, "and"))
    }
}
