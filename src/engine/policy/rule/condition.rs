//! Which jobs a rule is for, as the policy file says it.

use super::{OneOrMore, Range};
use crate::engine::units::{Duration, Memory};
use std::collections::BTreeMap;

table! {
    /// It holds for a job if each of its keys does. In a name, `*` stands for any text.
    pub struct Condition {
        /// The job's partition, named or by default.
        pub partition: OneOrMore<String>,
        /// Its QOS, named or by default.
        pub qos: OneOrMore<String>,
        /// Its account, named or by default. The policy is public, so write a pattern and never a list of accounts.
        pub account: OneOrMore<String>,
        /// Its `--reservation`.
        pub reservation: OneOrMore<String>,
        /// Its `--job-name`.
        pub job_name: OneOrMore<String>,
        /// How it is submitted.
        pub kind: Option<JobKind>,
        /// It has at least one of these options.
        pub given: OneOrMore<JobOpt>,
        /// It has none of these options.
        pub absent: OneOrMore<JobOpt>,
        /// Answers to facts, as `{ borrowing = true }`.
        pub facts: BTreeMap<String, bool>,
        /// Its time limit. Without one, its partition's default or else longest.
        pub time: Option<Range<Duration>>,
        /// Its nodes.
        pub nodes: Option<Range<u64>>,
        /// Its tasks.
        pub tasks: Option<Range<u64>>,
        /// Its CPUs on all nodes.
        pub cpus: Option<Range<u64>>,
        /// Its GPUs on all nodes.
        pub gpus: Option<Range<u64>>,
        /// The memory that it asks for on all nodes.
        pub memory: Option<Range<Memory>>,
        /// The tasks of its `--array`.
        pub array_tasks: Option<Range<u64>>,
        /// Its CPUs, divided by its nodes.
        pub cpus_per_node: Option<Range<u64>>,
        /// Its GPUs, divided by its nodes.
        pub gpus_per_node: Option<Range<u64>>,
        /// Its memory, divided by its nodes.
        pub memory_per_node: Option<Range<Memory>>,
        /// Its memory, divided by its CPUs.
        pub memory_per_cpu: Option<Range<Memory>>,
        /// Its CPUs, divided by its GPUs.
        pub cpus_per_gpu: Option<Range<u64>>,
        /// Its memory, divided by its GPUs.
        pub memory_per_gpu: Option<Range<Memory>>,
        /// What only the checker sees, and so only advice can turn on.
        pub habit: Option<Habit>,
    }
}

choice! {
    pub enum JobKind {
        /// With sbatch.
        #[default]
        Batch,
        /// With salloc or srun.
        Interactive,
    }

    pub enum Habit {
        /// It asks for more memory for each CPU than its partition's default.
        #[default]
        MemoryAboveDefault,
        /// Its script runs several programs, one after another.
        SeveralSteps,
        /// Its script writes below `$HOME`.
        WritesHome,
        /// Commands were pasted with no Slurm command or option. No other key counts.
        OutsideSlurm,
    }

    /// The options that a submit plugin can tell apart.
    pub enum JobOpt {
        /// `--account`.
        #[default]
        Account,
        /// `--array`.
        Array,
        /// `--constraint`.
        Constraint,
        /// `--cpus-per-gpu`.
        CpusPerGpu,
        /// `--cpus-per-task`.
        CpusPerTask,
        /// `--dependency`.
        Dependency,
        /// `--exclude`.
        Exclude,
        /// `--exclusive`, for whole nodes.
        Exclusive,
        /// `--gpus`. For GPUs in any spelling, use the range `gpus`.
        Gpus,
        /// `--gpus-per-task`.
        GpusPerTask,
        /// `--gres` or `--gpus-per-node`.
        Gres,
        /// `--licenses`.
        Licenses,
        /// `--mem`.
        Mem,
        /// `--mem=0` or `--mem-per-cpu=0`, which ask for all of a node's memory.
        #[serde(rename = "mem=0")]
        AllMemory,
        /// `--mem-per-cpu`.
        MemPerCpu,
        /// `--mem-per-gpu`.
        MemPerGpu,
        /// `--no-requeue`.
        NoRequeue,
        /// `--nodelist`.
        Nodelist,
        /// `--nodes`, or options from which the number of nodes follows.
        Nodes,
        /// `--ntasks`, or options from which the number of tasks follows.
        Ntasks,
        /// `--ntasks-per-node`.
        NtasksPerNode,
        /// `--partition`.
        Partition,
        /// `--qos`.
        Qos,
        /// `--requeue`.
        Requeue,
        /// `--reservation`.
        Reservation,
        /// `--time`, unless it is unlimited.
        Time,
        /// `--time-min`.
        TimeMin,
        /// `--tmp`.
        Tmp,
        /// `--wckey`.
        Wckey,
    }
}
