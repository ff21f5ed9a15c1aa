//! From what a job needs to the places that take it, each with a script.
//!
//! Nothing here knows Slurm's rules. `setup` writes the job for one place and puts it to the checker, so a plan cannot
//! disagree with a check of its script.

mod attempt;
mod changes;
mod choices;
mod command;
mod effort;
mod header;
mod launching;
pub mod map;
mod marks;
mod rating;
mod respelling;
mod script;
mod setup;
pub mod typed;
mod wish;

pub use changes::{Change, How};
pub use choices::{Choice, Plan, Rejection, plan};
pub use command::Remark;
pub use effort::TooLarge;
pub use header::{STAND_IN_ACCOUNT, Stance};
pub use launching::Launching;
pub use rating::Objection;
pub use script::RENDEZVOUS;
pub use wish::{Brief, Quantity, Wish, Work};
