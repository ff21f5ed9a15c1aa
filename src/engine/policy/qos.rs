//! QOS and the limits of accounts.

use super::{Figure, Preemption};
use crate::engine::text::{code, counted, listed};
use crate::engine::units::{Duration, Memory};
use std::collections::BTreeMap;

table! {
    /// A quality of service.
    pub struct Qos {
        /// Its name.
        pub name: String,
        /// The site has not published this name.
        pub illustrative: bool,
        /// Its real name is private, and `name` only stands in for it.
        pub withheld: bool,
        /// It is the default of some accounts, where `[defaults]` gives no `qos`.
        pub default_for_some: bool,
        /// Only a rule gives it; asking for it is against policy.
        pub protected: bool,
        /// It is `Relative` and a partition's `limits_qos`, so Slurm refuses a job that names it. An export has plain amounts, and does not keep this.
        pub partition_only: bool,
        /// The fact that must hold to use it.
        pub access: Option<String>,
        /// `MaxWall`.
        pub max_time: Option<Figure<Duration>>,
        /// `GrpWall`.
        pub total_time: Option<Duration>,
        /// `DenyOnLimit`: a job over a limit is refused instead of queued for good.
        pub deny_on_limit: bool,
        /// `PartitionTimeLimit`: its jobs may exceed a partition's `max_time`.
        pub overrides_partition_time: bool,
        /// `PartitionMinNodes`: its jobs may be below a partition's `min_nodes`.
        pub overrides_partition_min_nodes: bool,
        /// `PartitionMaxNodes`: its jobs may exceed a partition's `max_nodes`.
        pub overrides_partition_max_nodes: bool,
        /// `OverPartQOS`: its limits win over those of a partition's `limits_qos`.
        pub overrides_partition_qos: bool,
        /// `NoReserve`: on a cluster that preempts, its jobs start in any gap, whatever the limits on minutes.
        pub no_reserve: bool,
        /// `RequiresReservation`.
        pub needs_reservation: bool,
        /// `MaxTRES`.
        pub per_job: Limits,
        /// `MaxTRESPerNode`.
        pub per_node: Limits,
        /// `MinTRES`.
        pub minimum: Limits,
        /// `MaxTRESPU`, `MaxJobsPU` and `MaxSubmitPU`.
        pub per_user: Limits,
        /// `MaxTRESPA`, `MaxJobsPA` and `MaxSubmitPA`.
        pub per_group: Limits,
        /// `GrpTRES`, `GrpJobs` and `GrpSubmit`.
        pub total: Limits,
        /// `MaxTRESMins`: a job's amounts times its time limit in minutes.
        pub per_job_minutes: Limits,
        /// `MaxTRESRunMinsPU`.
        pub per_user_running_minutes: Limits,
        /// `MaxTRESRunMinsPA`.
        pub per_group_running_minutes: Limits,
        /// `GrpTRESRunMins`.
        pub total_running_minutes: Limits,
        /// `GrpTRESMins`: a budget, which jobs use up.
        pub total_minutes: Limits,
        /// `LimitFactor`: multiplies the `GrpTRES` and `MaxTRES` of accounts.
        pub limit_factor: Option<f64>,
        /// What other jobs can do to its jobs.
        pub preemption: Option<Preemption>,
        /// Its own `PreemptExemptTime`, which wins over any `exempt_time` under `preemption`. It also counts as a partition's `limits_qos`.
        pub exempt_time: Option<Duration>,
        /// `UsageFactor`. Default: 1.
        pub usage_factor: Option<f64>,
        /// `UsageFactorSafe`: limits on time see a job's time limit multiplied by `usage_factor`.
        pub usage_factor_safe: bool,
        /// The section that explains it.
        pub docs: Option<String>,
        /// Its settings that the checker does not model, by Slurm's names.
        pub unchecked: Vec<String>,
    }

    /// The limits that some or all accounts have in every partition. A reader's own associations take their place.
    pub struct Quota {
        /// The fact that says whether it binds the reader. If left out, it binds everyone.
        pub fact: Option<String>,
        /// It is set on an account with others below it, so a reader's own rows do not show it.
        pub of_parent: bool,
        /// `MaxWall`.
        pub max_time: Option<Duration>,
        /// `GrpWall`.
        pub group_time: Option<Duration>,
        /// `MaxTRES`.
        pub per_job: Limits,
        /// `MaxTRESPerNode`.
        pub per_node: Limits,
        /// `MaxJobs` and `MaxSubmit`.
        pub per_user: Limits,
        /// `GrpTRES`, `GrpJobs` and `GrpSubmit`.
        pub per_group: Limits,
        /// `MaxTRESMins`: a job's amounts times its time limit in minutes.
        pub per_job_minutes: Limits,
        /// `GrpTRESRunMins`.
        pub group_running_minutes: Limits,
        /// `GrpTRESMins`: a budget, which jobs use up.
        pub group_minutes: Limits,
        /// Its settings that the checker does not model, by Slurm's names.
        pub unchecked: Vec<String>,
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
        /// Billing units.
        pub billing: Option<Figure<u64>>,
        /// Other resources by Slurm's names, as `{ "gres/gpu:a100" = 2, "license/matlab" = 4 }`.
        pub other: BTreeMap<String, u64>,
        /// Running jobs.
        pub running: Option<Figure<u64>>,
        /// Running and waiting jobs.
        pub submitted: Option<Figure<u64>>,
    }
}

impl Qos {
    /// Users may name it, and the policy has its real name.
    pub fn can_be_chosen(&self) -> bool {
        !self.protected && !self.partition_only && !self.withheld && !self.illustrative
    }
}

impl Limits {
    pub fn in_words(&self) -> Option<String> {
        let counts = [
            (self.cpus, "CPU"),
            (self.gpus, "GPU"),
            (self.nodes, "node"),
            (self.billing, "billing unit"),
            (self.running, "running job"),
            (self.submitted, "submitted job"),
        ];
        let mut parts: Vec<String> = counts
            .iter()
            .filter_map(|(limit, noun)| Some(limit.as_ref()?.shown(|&count| counted(count, noun))))
            .collect();
        parts.extend(self.memory.map(|limit| limit.shown(|size| size.in_words())));
        for (name, count) in &self.other {
            parts.push(format!("{count} of {}", code(name)));
        }
        (!parts.is_empty()).then(|| listed(&parts, "and"))
    }
}
