//! What an answer must say of a setting that the engine does not model.

use crate::engine::text::code;

/// Where a setting stands in Slurm's configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

pub struct Unmodelled {
    /// What follows "Not checked:".
    pub words: String,
    pub stake: Stake,
}

/// `name` is an entry of an `unchecked` list in the policy.
pub fn look_up(scope: Scope, name: &str) -> Unmodelled {
    let stake = match scope {
        Scope::Cluster => Stake::NoJob,
        _ => Stake::AnyJob,
    };
    Unmodelled {
        words: format!("the setting {}", code(name)),
        stake,
    }
}
