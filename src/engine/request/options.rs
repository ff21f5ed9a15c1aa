//! The options of sbatch, salloc and srun. `build/options.rs` makes `Opt` and `TABLE` from `options.txt`.

use super::Tool;
use super::values::Grammar;
use crate::engine::units::Version;
use std::fmt;

macro_rules! options {
    ($($variant:ident = $name:literal,)*) => {
        /// An option, however it was spelled.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Opt {
            $($variant,)*
        }

        impl Opt {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/options.rs"));

impl Opt {
    /// The ways to ask for memory.
    pub const MEMORY: &[Self] = &[Self::Mem, Self::MemPerCpu, Self::MemPerGpu];

    /// The usual ways to ask for GPUs.
    pub const GPUS: &[Self] = &[Self::Gpus, Self::Gres, Self::GpusPerNode, Self::GpusPerTask];

    pub const REQUEUEING: &[Self] = &[Self::Requeue, Self::NoRequeue];

    /// Those that decide where and how a job runs. A link carries these and no others, in this order.
    pub const DECIDING: &[Self] = &[
        Self::Partition,
        Self::Account,
        Self::Qos,
        Self::Time,
        Self::TimeMin,
        Self::Nodes,
        Self::Ntasks,
        Self::NtasksPerNode,
        Self::NtasksPerSocket,
        Self::NtasksPerGpu,
        Self::CpusPerTask,
        Self::CpusPerGpu,
        Self::Mincpus,
        Self::SocketsPerNode,
        Self::CoresPerSocket,
        Self::ThreadsPerCore,
        Self::Overcommit,
        Self::Mem,
        Self::MemPerCpu,
        Self::MemPerGpu,
        Self::Gres,
        Self::Gpus,
        Self::GpusPerNode,
        Self::GpusPerTask,
        Self::GpusPerSocket,
        Self::TresPerTask,
        Self::Array,
        Self::Requeue,
        Self::NoRequeue,
        Self::Exclusive,
        Self::Signal,
    ];

    /// The flag that undoes this one.
    pub fn opposite(self) -> Option<Self> {
        match self {
            Self::Requeue => Some(Self::NoRequeue),
            Self::NoRequeue => Some(Self::Requeue),
            _ => None,
        }
    }
}

/// As it is typed, with its dashes.
impl fmt::Display for Opt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "--{}", self.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Value,
    /// A value only if it is attached.
    OptionalValue,
}

#[derive(Clone, Copy, Debug)]
enum Releases {
    All,
    Before(Version),
    From(Version),
}

/// An environment variable that stands for an option.
#[derive(Debug)]
struct Variable {
    name: &'static str,
    tools: &'static [Tool],
}

/// A row of the table: one spelling of an option, in some commands and releases.
#[derive(Debug)]
pub struct Spec {
    pub name: &'static str,
    pub option: Opt,
    pub short: Option<char>,
    pub takes: Takes,
    pub grammar: Grammar,
    tools: &'static [Tool],
    releases: Releases,
    variables: &'static [Variable],
}

impl Spec {
    pub fn variables(&self, tool: Tool) -> impl Iterator<Item = &'static str> {
        self.variables
            .iter()
            .filter(move |variable| variable.tools.contains(&tool))
            .map(|variable| variable.name)
    }

    fn exists_in(&self, version: Version) -> bool {
        match self.releases {
            Releases::All => true,
            Releases::Before(end) => version < end,
            Releases::From(start) => version >= start,
        }
    }
}

pub fn of(tool: Tool, version: Version) -> impl Iterator<Item = &'static Spec> {
    TABLE
        .iter()
        .filter(move |spec| spec.tools.contains(&tool) && spec.exists_in(version))
}

/// The option whose name is spelled out like this.
pub fn named(name: &str, tool: Tool, version: Version) -> Option<&'static Spec> {
    of(tool, version).find(|spec| spec.name == name)
}

/// The options that a long name can mean: itself, or all that it abbreviates.
pub fn matching(name: &str, tool: Tool, version: Version) -> Vec<&'static Spec> {
    match named(name, tool, version) {
        Some(exact) => vec![exact],
        None => of(tool, version)
            .filter(|spec| spec.name.starts_with(name))
            .collect(),
    }
}

/// Whether any of the commands, in any release, reads this environment variable.
pub fn reads_variable(name: &str) -> bool {
    TABLE
        .iter()
        .flat_map(|spec| spec.variables)
        .any(|variable| variable.name == name)
}
