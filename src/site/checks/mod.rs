//! What a build checks, so that the docs cannot drift.

pub mod examples;
mod gaps;
pub mod links;
pub mod marks;
pub mod private;
