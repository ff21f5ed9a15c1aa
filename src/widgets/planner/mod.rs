//! Plan a job.

mod answer;
mod form;
mod view;
pub mod wording;

pub use view::Planner;
