//! The generator: config, pages, Markdown stages, checks, theme, search index, disk.
//!
//! `build` holds the steps, and is the place to start reading.

mod assets;
mod attributes;
mod build;
mod checks;
mod config;
mod context;
mod embed;
mod exclusions;
mod extras;
mod figures;
mod finding_example;
pub mod fixtures;
mod front_matter;
mod generated;
mod history;
mod html;
mod icons;
mod jinja;
pub mod lint;
mod literal;
mod markdown;
mod nav;
mod output;
mod pattern;
mod preview;
mod programs_page;
mod project;
mod redirects;
mod search;
mod sources;
mod staging;
mod tags;
mod theme;
mod titles;
mod urls;
mod yaml;

pub use build::{Built, Warnings, build};
pub use config::{config_file, identity};
pub use embed::embed;
pub use history::COMMIT_LOG;
pub use output::{InMemory, Sink};
pub use preview::{Preview, Update};
pub use project::{POLICIES, Project, policy_files};
pub use staging::{Staging, inherit};
