//! Partitions, with their preemption and billing.

use super::{Figure, Limits, Node, Selection, Standing, Tariff};
use crate::engine::units::{Duration, Memory};
use std::collections::BTreeMap;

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
        /// `ReqResv`: it takes only jobs with a reservation.
        pub needs_reservation: bool,
        /// `PriorityTier`. Slurm tries the partitions of a list from the highest down. Default: 1.
        pub tier: Option<u64>,
        /// A note for every answer that relies on it.
        pub rollout: Option<String>,
        /// The fact that must hold to use it. The account in its name needs none.
        pub access: Option<String>,
        /// It is for attended sessions, so it is never suggested for a batch job. Default: true for the `interactive_partition`, and for a name that holds "interactive".
        pub interactive: Option<bool>,
        /// It is for trying things out, so it ranks after the ordinary partitions for a batch job. Default: true for a name that holds "debug", "devel" or "test", unless it is the default.
        pub for_tests: Option<bool>,
        /// `MaxTime`.
        pub max_time: Option<Figure<Duration>>,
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
        /// Its own `SelectTypeParameters`, in place of the cluster's `selection`.
        pub selection: Option<Selection>,
        /// The kinds of node in it.
        pub nodes: Vec<Node>,
        /// It has no nodes at all.
        pub empty: bool,
        /// Its GPU types, where `nodes` are not published. An empty list means that it has no GPUs.
        pub gpu_types: Option<Vec<String>>,
        /// The features that `--constraint` can name, where `nodes` do not give theirs. If left out, they are not checked.
        pub features: Option<Vec<String>>,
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
        /// How the centre bills its jobs, in place of all of `[cost]`.
        pub cost: Option<Tariff>,
        /// Its settings that the checker does not model, by Slurm's names.
        pub unchecked: Vec<String>,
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
        /// Per unit of another resource, by Slurm's name, as `{ "gres/shard" = 0.5 }`.
        pub other: BTreeMap<String, f64>,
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

    pub enum Interruption {
        /// Never stopped for another job.
        #[default]
        None,
        /// Paused, and continued later where it was.
        Suspend,
        /// What import saw does not show it.
        Unknown,
        /// Stopped and put back in the queue, if the job may be requeued.
        Requeue,
        /// Stopped for good.
        Cancel,
    }
}

impl Interruption {
    /// The job is known to be stopped, not just paused.
    pub fn stops(self) -> bool {
        matches!(self, Self::Requeue | Self::Cancel)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Suspend => "suspend",
            Self::Unknown => "unknown",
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

    /// Each account that owns nodes has one of its own.
    pub fn is_pattern(&self) -> bool {
        self.name.contains(ACCOUNT)
    }

    pub fn admits(&self, qos: &str) -> bool {
        let lists = |names: &[String]| names.iter().any(|name| name.eq_ignore_ascii_case(qos));
        match &self.allow_qos {
            Some(allowed) => lists(allowed),
            None => !lists(&self.deny_qos),
        }
    }

    pub fn standing_of_name(&self) -> Standing {
        match self.illustrative {
            true => Standing::Illustrative,
            false => Standing::Published,
        }
    }

    /// Of its name, time limit and nodes together.
    pub fn standing(&self) -> Standing {
        match self.max_time {
            _ if self.illustrative => Standing::Illustrative,
            Some(limit) if limit.is_illustrative() => Standing::Illustrative,
            _ => self.standing_of_nodes(),
        }
    }

    pub fn name_for(&self, account: Option<&str>) -> String {
        let owner = account.unwrap_or("<account>").replace('-', "_");
        self.name.replace(ACCOUNT, &owner)
    }

    /// `None` if the policy does not say.
    pub fn known_gpu_types(&self) -> Option<Vec<&str>> {
        if let Some(types) = &self.gpu_types {
            return Some(types.iter().map(String::as_str).collect());
        }
        let mut types = Vec::new();
        for (kind, _) in self.nodes.iter().flat_map(Node::typed_gpus) {
            if !types.contains(&kind) {
                types.push(kind);
            }
        }
        (!self.nodes.is_empty()).then_some(types)
    }

    pub fn standing_of_nodes(&self) -> Standing {
        if self.nodes.iter().any(|node| node.illustrative) {
            Standing::Illustrative
        } else {
            Standing::Published
        }
    }

    pub fn tier(&self) -> u64 {
        self.tier.unwrap_or(1)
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
