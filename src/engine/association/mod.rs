//! The rows of `sacctmgr show assoc`: who may use which account and QOS, under which limits.

mod error;
mod own;
mod quota;
mod read;

pub use error::AssociationError;
pub use own::{OwnError, read_own};
pub use read::read_rows;

use super::policy::Quota;

/// Prints the reader's own associations, with their default account. It needs no privilege.
pub const COMMAND: &str = "sacctmgr -P show user $USER withassoc format=User,DefaultAccount,Cluster,Account,\
Partition,QOS,DefaultQOS,GrpJobs,GrpSubmit,GrpWall,GrpTRES,GrpTRESMins,GrpTRESRunMins,MaxJobs,MaxSubmit,MaxWall,\
MaxTRES,MaxTRESPerNode,MaxTRESMins";

/// One row. Names are in lower case, as Slurm keeps them, except the partition's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Association {
    pub cluster: Option<String>,
    pub account: String,
    /// `None` in the row of the account itself.
    pub user: Option<String>,
    /// The row holds for this partition alone.
    pub partition: Option<String>,
    /// In an account's row, the account above it, if the output has that column or is a `tree`.
    pub parent: Option<String>,
    /// The QOS that are granted. `None` if the output lacks the column.
    pub qos: Option<Vec<String>>,
    pub default_qos: Option<String>,
    /// The output shows that this is its user's default account on its cluster.
    pub is_default: bool,
    pub limits: Quota,
}

/// The rows of one reader, and of any accounts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Associations {
    pub rows: Vec<Association>,
    /// The account of a job that names none, if the output shows it.
    pub default_account: Option<String>,
    /// Whether the output has the column of the default QOS. Where that is empty, the default is the only QOS
    /// granted, or else `normal`.
    pub shows_default_qos: bool,
    /// Whether the output has every column of limits that `sacctmgr` prints by default, and `Partition`.
    pub shows_limits: bool,
}
