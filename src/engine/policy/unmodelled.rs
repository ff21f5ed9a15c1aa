//! What an answer must say of a setting that the engine does not model.

use crate::engine::text::code;
use crate::engine::units::Memory;

/// With a number, this takes the place of a resource's private name.
pub const STAND_IN: &str = "withheld-";

/// Where a setting stands in Slurm's configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Cluster,
    Partition,
    Node,
    Qos,
    Association,
}

/// The jobs that a setting could stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stake {
    /// It is listed as not checked, and leaves the verdict as it is.
    NoJob,
    /// The same, unless the reader's associations are given, which settle it.
    OwnRows,
    AnyJob,
    SeveralNodes,
    Gpus,
    /// Jobs that ask for a generic resource other than GPUs.
    OtherGres,
    Licences,
    Arrays,
    /// Jobs that need nearly all the memory of several nodes of this kind.
    FullNodes,
    /// Jobs whose `--constraint` names a feature that the policy does not list.
    UnlistedFeatures,
    /// Jobs that name a type of GPU that the policy does not list.
    UnlistedGpuTypes,
}

pub struct Unmodelled {
    /// What follows "Not checked:".
    pub words: String,
    pub stake: Stake,
}

struct Row {
    scope: Scope,
    name: &'static str,
    stake: Stake,
    words: Option<&'static str>,
}

/// The unchecked rows of `settings.txt`.
static ROWS: &[Row] = include!(concat!(env!("OUT_DIR"), "/unmodelled.rs"));

/// `name` is an entry of an `unchecked` list in the policy.
pub fn look_up(scope: Scope, name: &str) -> Unmodelled {
    let row = ROWS
        .iter()
        .find(|row| row.scope == scope && row.name.eq_ignore_ascii_case(name));
    // What a new release adds to a partition, QOS or account is most often a limit.
    let presumed = match scope {
        Scope::Cluster | Scope::Node => Stake::NoJob,
        Scope::Partition | Scope::Qos | Scope::Association => Stake::AnyJob,
    };
    Unmodelled {
        words: match row.and_then(|row| row.words) {
            Some(words) => words.into(),
            None => format!("the setting {}", code(name)),
        },
        stake: row.map_or(presumed, |row| row.stake),
    }
}

/// The least that a node has, where import has merged it into a kind with this memory: 2% less.
pub fn least_merged_memory(most: Memory) -> Memory {
    Memory(most.0 - most.0 / 50)
}
