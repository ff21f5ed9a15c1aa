//! A site's folder, opened: its config and its policies.

use super::config::Config;
use crate::admin::file::{self, Loaded};
use crate::diagnostic::{Diagnostic, Failure};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The folder of a site's policies.
pub const POLICIES: &str = "policies";

pub struct Project {
    pub config: Config,
    /// The default comes first.
    pub policies: Vec<Loaded>,
    /// Of those policies, and of the site's own that `--policy` leaves out.
    pub cluster_ids: Vec<String>,
}

impl Project {
    pub fn open(folder: &Path, only_policy: Option<&Path>) -> Result<Self, Failure> {
        let config = Config::load(folder)?;
        let policies = match only_policy {
            Some(path) => vec![file::load(path)?],
            None => own_policies(&config)?,
        };
        let files = policy_files(&config.folder.join(POLICIES));
        let paths = files.iter().map(PathBuf::as_path).chain(only_policy);
        let ids: BTreeSet<String> = paths.map(file::id_of).collect();
        Ok(Self {
            config,
            policies,
            cluster_ids: ids.into_iter().collect(),
        })
    }
}

fn own_policies(config: &Config) -> Result<Vec<Loaded>, Failure> {
    let mut policies = Vec::new();
    for path in policy_files(&config.folder.join(POLICIES)) {
        config
            .folder
            .confined(&path)
            .map_err(|why| Diagnostic::error("policy", path.display(), why))?;
        policies.push(file::load(&path)?);
    }
    put_default_first(config, &mut policies)?;
    Ok(policies)
}

/// The policies in a folder, by name.
pub fn policy_files(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut paths: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "toml"))
        .filter(|path| !file::is_private_table(path))
        .collect();
    paths.sort();
    paths
}

fn put_default_first(config: &Config, policies: &mut [Loaded]) -> Result<(), Failure> {
    let Some(id) = config.default_cluster.as_deref() else {
        return Ok(());
    };
    let Some(position) = policies.iter().position(|loaded| loaded.policy.id == id) else {
        let message = format!("`default_cluster` names policies/{id}.toml, which does not exist");
        return Err(config.failure("default_cluster", message));
    };
    policies[..=position].rotate_right(1);
    Ok(())
}
