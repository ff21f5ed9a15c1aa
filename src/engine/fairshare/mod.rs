//! Decay, Slurm's algorithms, the forecast, and what to say of it.

mod decay;
mod factors;
mod forecast;
mod lookup;
mod notes;
mod plan;
mod ranking;
pub mod sshare;
mod telling;
mod tree;

pub use decay::Decay;
pub use factors::Factors;
pub use forecast::{Forecast, Recovery, Settings};
pub use lookup::{FindError, Name};
pub use notes::reset_note;
pub use plan::{Plan, PlannedJob, Rate};
pub use telling::{Position, Teller};
pub use tree::{Row, Sight, Tree};
