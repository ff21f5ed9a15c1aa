//! Decay, Fair Tree, classic, and the forecast.

mod decay;
mod factors;
mod forecast;
mod plan;
mod ranking;
pub mod sshare;
mod tree;

pub use decay::Decay;
pub use factors::Factors;
pub use forecast::{Forecast, Recovery, Settings};
pub use plan::{Plan, PlannedJob, Rate};
pub use tree::{FindError, Row, Tree};
