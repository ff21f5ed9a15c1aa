//! What an answer must say of a setting that the engine does not model.

use crate::engine::text::code;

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
    AnyJob,
    SeveralNodes,
    Gpus,
    Arrays,
    /// Jobs whose `--constraint` names a feature that the policy does not list.
    UnlistedFeatures,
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
