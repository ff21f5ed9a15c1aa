//! Policy files: reading them, and making and checking them from Slurm's configuration.

mod comments;
pub mod diff;
mod examples;
pub mod export;
pub mod file;
pub mod format;
pub mod hosts;
pub mod import;
pub mod merge;
mod migration;
mod reach;
pub mod reference;
mod source;
mod written;

pub use import::Survey;
pub use migration::moved_figure;
