//! From what a job needs to the places that take it, each with a script.
//!
//! Nothing here knows Slurm's rules. `attempt` writes the job for one place and puts it to the checker, so a plan cannot
//! disagree with a check of its script.

mod attempt;
mod changes;
mod choices;
mod command;
mod header;
pub mod map;
mod places;
mod respelling;
mod script;
pub mod typed;
mod wish;

pub use attempt::Objection;
pub use changes::{Change, How};
pub use choices::{Choice, Plan, Rejection, plan};
pub use command::Remark;
pub use header::{STAND_IN_ACCOUNT, Stance};
pub use places::TooManyPlaces;
pub use wish::{Brief, Quantity, Wish, Work};
