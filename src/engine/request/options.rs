//! The options of sbatch, salloc and srun. `build/options.rs` makes `Opt` and `TABLE` from `options.txt`.

use super::Tool;
use super::values::Grammar;
use crate::engine::units::Version;
use std::fmt;
use std::ops::Range;

macro_rules! options {
    ($($variant:ident = $name:literal, $class:expr;)*) => {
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

            pub fn class(self) -> Class {
                match self {
                    $(Self::$variant => $class,)*
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/options.rs"));

/// What an option does to an answer. A doubt is what only the cluster knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Modelled: it decides where or how the job runs, and a link carries its value.
    Decides,
    /// Modelled: only findings come of it, and a link carries those in place of its value.
    Inspected,
    /// Without effect on an answer.
    Inert,
    /// Unchecked: the answer lists it.
    Listed,
    /// Unchecked: the answer lists it and warns of the doubt.
    Warned(&'static str),
    /// Unchecked, and it could stop the job: the verdict is `depends`.
    Stops(&'static str),
    /// The same for a job on several nodes. For any other it is listed.
    StopsSpread(&'static str),
}

impl Class {
    pub fn is_unchecked(self) -> bool {
        !matches!(self, Self::Decides | Self::Inspected | Self::Inert)
    }
}

impl Opt {
    /// The ways to ask for memory.
    pub const MEMORY: &[Self] = &[Self::Mem, Self::MemPerCpu, Self::MemPerGpu];

    /// The usual ways to ask for GPUs.
    pub const GPUS: &[Self] = &[Self::Gpus, Self::Gres, Self::GpusPerNode, Self::GpusPerTask];

    pub const REQUEUEING: &[Self] = &[Self::Requeue, Self::NoRequeue];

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
    releases: Range<Version>,
    variables: &'static [Variable],
}

impl Spec {
    pub fn variables(&self, tool: Tool) -> impl Iterator<Item = &'static str> {
        self.variables
            .iter()
            .filter(move |variable| variable.tools.contains(&tool))
            .map(|variable| variable.name)
    }
}

/// Every row, of any command and release.
pub fn all() -> impl Iterator<Item = &'static Spec> {
    TABLE.iter()
}

pub fn of(tool: Tool, version: Version) -> impl Iterator<Item = &'static Spec> {
    all().filter(move |spec| spec.tools.contains(&tool) && spec.releases.contains(&version))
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
    all()
        .flat_map(|spec| spec.variables)
        .any(|variable| variable.name == name)
}
