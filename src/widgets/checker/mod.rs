//! The job checker.

mod analyser;
mod answer;
mod commands;
pub mod cost;
mod desk;
mod details;
mod job;
mod questions;
mod summary;
mod view;
pub mod wording;

pub use analyser::{ANALYSIS, Analyser, Analysis, Loading, needs_analyser};
pub use view::Checker;
