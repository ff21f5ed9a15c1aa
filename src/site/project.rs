//! A site's folder, opened: its config and its policies.

use super::config::Config;
use crate::admin::file::{self, Loaded};
use crate::diagnostic::{Diagnostic, Failure};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Project {
    pub config: Config,
    /// The default comes first.
    pub policies: Vec<Loaded>,
}

impl Project {
    pub fn open(folder: &Path, only_policy: Option<&Path>) -> Result<Self, Failure> {
        let config = Config::load(folder)?;
        let policies = match only_policy {
            Some(path) => vec![file::load(path)?],
            None => own_policies(&config)?,
        };
        Ok(Self { config, policies })
    }
}

fn own_policies(config: &Config) -> Result<Vec<Loaded>, Failure> {
    let mut policies = Vec::new();
    for path in policy_files(config)? {
        policies.push(file::load(&path)?);
    }
    put_default_first(config, &mut policies)?;
    Ok(policies)
}

/// The policies in `policies/`, by name.
fn policy_files(config: &Config) -> Result<Vec<PathBuf>, Failure> {
    let Ok(entries) = fs::read_dir(config.folder.join("policies")) else {
        return Ok(Vec::new());
    };
    let mut paths: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "toml"))
        .filter(|path| !file::is_private_table(path))
        .collect();
    paths.sort();
    for path in &paths {
        config
            .confined(path)
            .map_err(|why| Diagnostic::error("policy", path.display(), why))?;
    }
    Ok(paths)
}

fn put_default_first(config: &Config, policies: &mut [Loaded]) -> Result<(), Failure> {
    let Some(id) = config.value["extra"]["clusterdocs"]["default_cluster"].as_str() else {
        return Ok(());
    };
    let Some(position) = policies.iter().position(|loaded| loaded.policy.id == id) else {
        let message = format!("`default_cluster` names policies/{id}.toml, which does not exist");
        return Err(config.failure("default_cluster", message));
    };
    policies[..=position].rotate_right(1);
    Ok(())
}
