//! What holds for the whole cluster.

use super::Figure;
use crate::engine::units::{Duration, Memory, Version};
use std::collections::BTreeMap;

table! {
    /// What the cluster is called, and how complete this file is.
    pub struct Cluster {
        /// The name that readers see. Required.
        pub name: String,
        /// Which published text, in which revision, this file follows.
        pub source: Option<String>,
        /// The page that explains the cluster, such as `sharing.md`. Every `docs` key is a path below `docs_dir` with an optional `#anchor`, or a URL that starts with `https://`, `http://` or `/`.
        pub docs: Option<String>,
        /// Restricted partitions were left out, so an unknown name gives `depends` instead of `refused`.
        pub unlisted_partitions: bool,
        /// Every QOS is listed, so an unknown name is one of the `withheld` or else `refused`, instead of `depends`.
        pub all_qos_listed: bool,
    }

    /// The settings of slurm.conf that change answers. A key that is left out takes Slurm's default.
    pub struct Slurm {
        /// The release that the cluster runs. If left out, a job that only older releases take is `depends`.
        pub version: Option<Version>,
        /// `ClusterName`, by which `--clusters` names this cluster. Default: the policy's ID, or the cluster's `name`.
        pub cluster_name: Option<String>,
        /// All the options that SPANK plugins add, each with its [argument](#pluginargument), as `{ image = "value" }`. If left out, those of widespread plugins give `depends`.
        pub plugin_options: Option<BTreeMap<String, PluginArgument>>,
        /// `EnforcePartLimits`.
        pub enforce_part_limits: Option<Enforcement>,
        /// `JobRequeue`: whether batch jobs may be requeued without asking.
        pub job_requeue: Option<bool>,
        /// `JobFileAppend`: whether a restart keeps the log.
        pub job_file_append: Option<bool>,
        /// `MaxArraySize`: one more than the highest array index.
        pub max_array_size: Option<u64>,
        /// `KillWait`: the time between SIGTERM and SIGKILL.
        pub kill_wait: Option<Duration>,
        /// Whether preemption sends the job's `--signal`.
        pub send_user_signal: bool,
        /// `GresTypes`. If left out, any resource but `gpu` is reported as not checked.
        pub gres_types: Option<Vec<String>>,
        /// `PriorityFlags=MAX_TRES`: bill the largest weighted resource instead of the sum.
        pub max_tres: bool,
        /// `PriorityFlags=MAX_TRES_GRES`: the same, with GPUs added on top.
        pub max_tres_gres: bool,
        /// What is known of accounts: see the values.
        pub accounts: Accounts,
        /// `AccountingStorageEnforce`, with what each word implies. Default: all four.
        pub enforces: Option<Vec<Enforced>>,
        /// What `SelectType` and `SelectTypeParameters` hand out. Default: `cores`.
        pub selection: Option<Selection>,
        /// `SelectTypeParameters` lacks `Memory`, so jobs are not given memory.
        pub ignores_memory: bool,
        /// `CR_ONE_TASK_PER_CORE`.
        pub one_task_per_core: bool,
        /// `MULTIPLE_SHARING_GRES_PJ`: a job's shards on a node may come from several GPUs.
        pub shards_span_gpus: bool,
        /// `Licenses`, as `{ matlab = 10 }`. If left out, `--licenses` is not checked.
        pub licences: Option<BTreeMap<String, u64>>,
        /// The cluster's settings that the checker does not model, by Slurm's names.
        pub unchecked: Vec<String>,
    }

    /// What a job gets if it does not ask.
    pub struct Defaults {
        /// The default partition.
        pub partition: Option<Figure<String>>,
        /// The default partition of salloc and srun, if it differs.
        pub interactive_partition: Option<Figure<String>>,
        /// The default QOS, if every account has the same.
        pub qos: Option<String>,
        /// The time limit in partitions without a `default_time`.
        pub time: Option<Figure<Duration>>,
        /// `DefMemPerCPU`.
        pub mem_per_cpu: Option<Figure<Memory>>,
        /// `DefMemPerNode`. 0 is all of a node's memory, which is Slurm's own default.
        pub mem_per_node: Option<Figure<Memory>>,
        /// `DefMemPerGPU`.
        pub mem_per_gpu: Option<Figure<Memory>>,
        /// `DefCpuPerGPU`.
        pub cpus_per_gpu: Option<Figure<u64>>,
    }

    /// Leave this table out if the cluster has no fair-share.
    pub struct FairShare {
        /// The algorithm. Default: `fair-tree`.
        pub algorithm: Option<Algorithm>,
        /// `PriorityDecayHalfLife`. If left out, the calculator shows a range.
        pub half_life: Option<Figure<Duration>>,
        /// `PriorityCalcPeriod`.
        pub calc_period: Option<Duration>,
        /// `FairShareDampeningFactor`.
        pub dampening: Option<f64>,
        /// `PriorityUsageResetPeriod`, unless it is `NONE`.
        pub reset_period: Option<String>,
        /// `PriorityWeightFairShare`.
        pub weight: Option<u64>,
        /// `PriorityWeightAge`.
        pub age_weight: Option<u64>,
        /// Shares belong to users, not to groups.
        pub by_user: bool,
        /// The calculator's starting value for the number of groups or users.
        pub members: Option<Figure<u64>>,
        /// The calculator's starting value for the cluster's cores.
        pub cores: Option<Figure<u64>>,
        /// The idle time after which the site says that a share has recovered.
        pub stated_recovery: Option<Duration>,
        /// The section that explains it.
        pub docs: Option<String>,
    }

    /// Where files outlive a job, for the restart analysis.
    pub struct Storage {
        /// Paths and variables that are wiped with the job. Default: `$TMPDIR`, `$SLURM_TMPDIR`, `/tmp`, `/var/tmp` and `/dev/shm`.
        pub node_local: Option<Vec<String>>,
    }

    /// A yes-or-no question about the reader's account. While one that matters is open, the verdict is `depends`.
    pub struct Fact {
        /// Its name in links and in `--fact`.
        pub name: String,
        /// The question.
        pub question: String,
        /// How to find the answer.
        pub help: Option<String>,
    }

    /// A message of this site's own, in a job's log or from `sbatch`, for the explainer to recognise.
    pub struct SiteMessage {
        /// A part of the line, from the start of a word. Case does not count, and `*` stands for up to 200 characters. Required.
        pub text: String,
        /// What it means. Required.
        pub cause: String,
        /// What to do. Required.
        pub remedy: String,
        /// It comes with a refusal at submission, not from a job that ran.
        pub refused: bool,
        /// The section that explains it.
        pub docs: Option<String>,
    }

    /// A partition name that no longer works.
    pub struct Retired {
        /// The old name.
        pub name: String,
        /// The partition to offer in its place.
        pub instead: Option<String>,
        /// What replaced it.
        pub note: String,
        /// The section that explains it.
        pub docs: Option<String>,
    }
}

choice! {
    pub enum Enforcement {
        /// A job over a partition's limit is queued for good.
        #[default]
        No,
        /// It is refused if no listed partition takes it.
        Any,
        /// It is refused unless every listed partition takes it.
        All,
    }

    pub enum PluginArgument {
        /// The option needs a value.
        #[default]
        Value,
        /// It takes none.
        None,
        /// It takes one only after `=`.
        Optional,
    }

    pub enum Accounts {
        /// The reader is taken to belong to the account that they name.
        #[default]
        Assumed,
        /// There is no accounting database: any account or QOS is accepted.
        Unchecked,
        /// Naming an account gives `depends`, unless the fact `member` is answered.
        Asked,
    }

    pub enum Enforced {
        /// A job needs an account that its user belongs to.
        #[default]
        Associations,
        /// The limits of QOS and accounts bind.
        Limits,
        /// A job needs a QOS that is granted to its account.
        Qos,
        /// A job starts only if it can finish within every budget.
        Safe,
    }

    pub enum Selection {
        /// `CR_CPU`: single threads.
        Cpus,
        /// `CR_Core`: whole cores.
        #[default]
        Cores,
        /// `CR_Socket`: whole sockets.
        Sockets,
        /// `select/linear`: whole nodes.
        Nodes,
    }

    pub enum Algorithm {
        /// Slurm's default.
        #[default]
        FairTree,
        /// `PriorityFlags=NO_FAIR_TREE`.
        Classic,
        /// `PriorityFlags=DEPTH_OBLIVIOUS`.
        DepthOblivious,
    }
}

impl Slurm {
    pub fn enforces(&self, what: Enforced) -> bool {
        self.enforces.as_ref().is_none_or(|all| all.contains(&what))
    }
}
