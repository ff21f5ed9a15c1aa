//! The generator: config, pages, Markdown stages, checks, theme, search index, disk.
//!
//! `build` holds the steps, and is the place to start reading.

mod assets;
mod attributes;
mod build;
mod checks;
mod config;
mod context;
mod exclusions;
mod extras;
mod figures;
mod finding_example;
pub mod fixtures;
mod front_matter;
mod generated;
mod html;
mod literal;
mod markdown;
mod nav;
mod output;
mod pattern;
mod programs_page;
mod project;
mod search;
mod sources;
mod staging;
mod theme;
mod titles;
mod urls;
mod yaml;

pub use build::{Built, Warnings, build};
pub use config::config_file;
pub use output::{InMemory, Sink};
pub use project::Project;
pub use staging::{Staging, inherit};
