//! What Slurm needs in order to do as a policy says.

mod cluster;
mod conf;
mod grants;
mod hardware;
mod layout;
mod names;
mod partition_qos;
mod partitions;
mod plugin;
mod preemption;
pub mod private;
pub mod private_file;
mod qos;
mod script;
mod setting;
mod sheet;
mod spare;

pub use conf::slurm_conf;
pub use plugin::plugin;
pub use private::{Holders, PrivateTable};
pub use script::sacctmgr;
pub use sheet::Export;
