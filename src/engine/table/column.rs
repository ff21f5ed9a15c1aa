//! The columns that are read, and which command prints which.

/// Declares `Column` from each variant and its title.
macro_rules! columns {
    ($($variant:ident = $title:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Column {
            $($variant,)+
        }

        impl Column {
            /// In the order of their discriminants.
            pub(super) const ALL: &[Self] = &[$(Self::$variant,)+];

            /// As Slurm's manuals spell it. A header may have it in any case.
            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$variant => $title,)+
                }
            }
        }
    };
}

columns! {
    Account = "Account",
    AllocCpus = "AllocCPUS",
    AllocTres = "AllocTRES",
    Available = "Avail",
    AverageRss = "AveRSS",
    Cluster = "Cluster",
    Cpus = "CPUs",
    DefaultAccount = "Def Acct",
    DefaultQos = "Def QOS",
    EffectiveUsage = "EffectvUsage",
    Elapsed = "Elapsed",
    ElapsedRaw = "ElapsedRaw",
    End = "End",
    ExitCode = "ExitCode",
    FairShare = "FairShare",
    Flags = "Flags",
    GraceTime = "GraceTime",
    GrpCpuMins = "GrpCPUMins",
    GrpCpuRunMins = "GrpCPURunMins",
    GrpCpus = "GrpCPUs",
    GrpJobs = "GrpJobs",
    GrpMem = "GrpMem",
    GrpNodes = "GrpNodes",
    GrpSubmit = "GrpSubmit",
    GrpTres = "GrpTRES",
    GrpTresMins = "GrpTRESMins",
    GrpTresRunMins = "GrpTRESRunMins",
    GrpWall = "GrpWall",
    JobId = "JobID",
    JobIdRaw = "JobIDRaw",
    JobName = "JobName",
    LevelFs = "LevelFS",
    MaxCpuMins = "MaxCPUMins",
    MaxCpus = "MaxCPUs",
    MaxJobs = "MaxJobs",
    MaxJobsPerUser = "MaxJobsPU",
    MaxNodes = "MaxNodes",
    MaxRss = "MaxRSS",
    MaxSubmit = "MaxSubmit",
    MaxSubmitPerUser = "MaxSubmitPU",
    MaxTres = "MaxTRES",
    MaxTresMins = "MaxTRESMins",
    MaxTresPerNode = "MaxTRESPerNode",
    MaxWall = "MaxWall",
    Memory = "Memory",
    NCpus = "NCPUS",
    NNodes = "NNodes",
    NTasks = "NTasks",
    Name = "Name",
    NodeList = "NodeList",
    NodeListOrReason = "NodeList(Reason)",
    Nodes = "Nodes",
    NormShares = "NormShares",
    NormUsage = "NormUsage",
    ParentName = "ParentName",
    Partition = "Partition",
    Priority = "Priority",
    Qos = "QOS",
    RawShares = "RawShares",
    RawUsage = "RawUsage",
    Reason = "Reason",
    ReqMem = "ReqMem",
    Share = "Share",
    ShortState = "ST",
    Start = "Start",
    State = "State",
    Time = "Time",
    TimeLimit = "Timelimit",
    TimeLimitCut = "TIME_LIMI",
    TimeLimitInQueue = "TIME_LIMIT",
    TotalCpu = "TotalCPU",
    TresUsageInAve = "TRESUsageInAve",
    UsageFactor = "UsageFactor",
    User = "User",
}

impl Column {
    /// What is read of `sacct`, in the order in which a link holds it.
    pub const SACCT: &[Self] = &[
        Self::JobId,
        Self::JobIdRaw,
        Self::Partition,
        Self::State,
        Self::Elapsed,
        Self::ElapsedRaw,
        Self::TimeLimit,
        Self::TotalCpu,
        Self::AllocCpus,
        Self::NCpus,
        Self::ReqMem,
        Self::MaxRss,
        Self::NTasks,
        Self::NNodes,
        Self::AllocTres,
        Self::TresUsageInAve,
        Self::AverageRss,
        Self::ExitCode,
        Self::Start,
        Self::End,
        Self::Qos,
    ];

    /// What tells `sacct`: other tables have a start, an end or a QOS too.
    pub const SACCT_MARKS: &[Self] = &[
        Self::JobId,
        Self::JobIdRaw,
        Self::JobName,
        Self::Partition,
        Self::State,
        Self::Elapsed,
        Self::ElapsedRaw,
        Self::TimeLimit,
        Self::TotalCpu,
        Self::AllocCpus,
        Self::NCpus,
        Self::ReqMem,
        Self::MaxRss,
        Self::NTasks,
        Self::NNodes,
        Self::AllocTres,
        Self::ExitCode,
    ];

    /// What is read of `sshare`, in the order in which a link holds it.
    pub const SSHARE: &[Self] = &[
        Self::Account,
        Self::User,
        Self::RawShares,
        Self::NormShares,
        Self::RawUsage,
        Self::NormUsage,
        Self::EffectiveUsage,
        Self::FairShare,
        Self::LevelFs,
    ];

    /// What tells `sshare` from other commands, which print accounts and users too.
    pub const SSHARE_MARKS: &[Self] = &[
        Self::RawShares,
        Self::NormShares,
        Self::RawUsage,
        Self::NormUsage,
        Self::EffectiveUsage,
        Self::LevelFs,
    ];

    /// The usual columns of `squeue`.
    pub const SQUEUE: &[Self] = &[
        Self::JobId,
        Self::Partition,
        Self::Name,
        Self::User,
        Self::ShortState,
        Self::State,
        Self::Time,
        Self::Nodes,
        Self::NodeList,
        Self::Reason,
    ];

    /// What `sacct` or `sinfo` prints, and `squeue` does not.
    pub(super) const NOT_OF_SQUEUE: &[Self] = &[
        Self::JobIdRaw,
        Self::JobName,
        Self::Elapsed,
        Self::ElapsedRaw,
        Self::TotalCpu,
        Self::AllocCpus,
        Self::NCpus,
        Self::ReqMem,
        Self::MaxRss,
        Self::NTasks,
        Self::NNodes,
        Self::AllocTres,
        Self::ExitCode,
        Self::Available,
    ];

    /// What tells `sacctmgr show assoc`.
    pub const ASSOCIATIONS: &[Self] = &[Self::Cluster, Self::Account, Self::User, Self::Share];

    /// What tells `sacctmgr show qos`.
    pub const QOS: &[Self] = &[
        Self::Name,
        Self::Priority,
        Self::GraceTime,
        Self::Flags,
        Self::UsageFactor,
        Self::MaxWall,
        Self::MaxTres,
        Self::GrpTres,
    ];

    /// What tells `sinfo`.
    pub const SINFO: &[Self] = &[
        Self::Partition,
        Self::TimeLimit,
        Self::Available,
        Self::Cpus,
        Self::Memory,
        Self::NodeList,
    ];

    /// The header of a table that a link holds.
    pub fn header_line(columns: &[Self]) -> String {
        let titles: Vec<&str> = columns.iter().map(|column| column.title()).collect();
        titles.join("|").to_ascii_lowercase()
    }

    pub(super) fn has_title(self, title: &str) -> bool {
        self.title().eq_ignore_ascii_case(title)
    }
}
