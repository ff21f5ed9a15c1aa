//! What a rule does to a job.

use super::JobOpt;
use crate::engine::policy::Interruption;
use crate::engine::units::{Duration, Memory};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// The job is against policy.
    Refuse,
    /// The same, unless the restart questions have four yeses and the script shows no hazard. Slurm cannot enforce this.
    RefuseUnlessRestartSafe,
    /// A note, which never changes a verdict.
    #[default]
    Advise,
    /// The job gets these options, where it has none of its own.
    Default(Changes),
    /// The job gets these options, in place of its own.
    Set(Changes),
    /// The job may also run on hidden partitions.
    Spare(Spare),
}

table! {
    /// The options that a rule can give a job.
    pub struct Changes {
        /// `--partition`.
        pub partition: Option<String>,
        /// `--qos`.
        pub qos: Option<String>,
        /// `--time`.
        pub time: Option<Duration>,
        /// `--nodes`.
        pub nodes: Option<u64>,
        /// `--ntasks`.
        pub ntasks: Option<u64>,
        /// `--cpus-per-task`. As a default, it gives way to `--cpus-per-gpu`.
        pub cpus_per_task: Option<u64>,
        /// `--mem`. As a default, it gives way to any option for memory.
        pub mem: Option<Memory>,
        /// `--mem-per-cpu`, likewise.
        pub mem_per_cpu: Option<Memory>,
        /// `--constraint`.
        pub constraint: Option<String>,
        /// `--reservation`.
        pub reservation: Option<String>,
        /// `--exclusive`.
        pub exclusive: bool,
        /// `--requeue`, or `--no-requeue` if it is false. For batch jobs only.
        pub requeue: Option<bool>,
    }

    /// Capacity on which the scheduler may put a job that does not name it.
    pub struct Spare {
        /// A public label; never the hidden partition's name. Required.
        pub label: String,
        /// What readers call it, such as "idle GPU servers". Required.
        pub summary: String,
        /// What can happen there. A job that may not be requeued is kept off capacity that requeues.
        pub interruption: Interruption,
    }
}

/// One option that a rule gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub option: JobOpt,
    /// As it would be typed. Empty for a flag.
    pub text: String,
}

impl Action {
    pub fn changes(&self) -> Option<&Changes> {
        match self {
            Self::Default(changes) | Self::Set(changes) => Some(changes),
            _ => None,
        }
    }
}

impl Changes {
    pub fn each(&self) -> Vec<Change> {
        let count = |count: Option<u64>| count.map(|count| count.to_string());
        let size = |size: Option<Memory>| size.map(|size| size.to_string());
        let flag = |is_set: bool| is_set.then(String::new);
        let all = [
            (JobOpt::Partition, self.partition.clone()),
            (JobOpt::Qos, self.qos.clone()),
            (JobOpt::Time, self.time.map(|time| time.to_string())),
            (JobOpt::Nodes, count(self.nodes)),
            (JobOpt::Ntasks, count(self.ntasks)),
            (JobOpt::CpusPerTask, count(self.cpus_per_task)),
            (JobOpt::Mem, size(self.mem)),
            (JobOpt::MemPerCpu, size(self.mem_per_cpu)),
            (JobOpt::Constraint, self.constraint.clone()),
            (JobOpt::Reservation, self.reservation.clone()),
            (JobOpt::Exclusive, flag(self.exclusive)),
            (JobOpt::Requeue, flag(self.requeue == Some(true))),
            (JobOpt::NoRequeue, flag(self.requeue == Some(false))),
        ];
        let change =
            |(option, text): (JobOpt, Option<String>)| text.map(|text| Change { option, text });
        all.into_iter().filter_map(change).collect()
    }
}
