//! Decay, Fair Tree, classic, and the forecast.

mod decay;
mod factors;
mod forecast;
pub mod sshare;
mod tree;

pub use decay::Decay;
pub use factors::Factors;
pub use forecast::{Forecast, Plan, Recovery, Settings};
pub use tree::{Row, Tree};
