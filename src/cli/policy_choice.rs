//! Where a command finds its policies.

use super::{complain, site_folder};
use crate::admin::file::{self, Loaded};
use crate::engine::policy::Policy;
use crate::site::{POLICIES, Project, policy_files};
use anyhow::Result;
use std::env;
use std::path::{Path, PathBuf};

const SYSTEM_FOLDER: &str = "/etc/clusterdocs";
/// Names another folder in its place.
const SYSTEM_FOLDER_VARIABLE: &str = "CLUSTERDOCS_SYSTEM_DIR";
/// Among several in that folder, the policy of this machine's own cluster.
const DEFAULT_FILE: &str = "default.toml";

#[derive(clap::Args)]
pub struct PolicyChoice {
    /// The policy file [default: that of the site in this folder or in content/, else in /etc/clusterdocs/]
    #[arg(long, value_name = "FILE", env = "CLUSTERDOCS_POLICY")]
    policy: Option<PathBuf>,
}

impl PolicyChoice {
    pub fn load(&self) -> Result<Policy> {
        let first = self.load_all()?.into_iter().next();
        Ok(first.unwrap_or_else(Policy::of_any_cluster))
    }

    /// The one that is named, or else all of the site's or the machine's, with the default first.
    pub fn load_all(&self) -> Result<Vec<Policy>> {
        if let Some(path) = &self.policy {
            return Ok(vec![file::load(path)?.policy]);
        }
        let loaded = match site_with_policies()? {
            Some(project) => project.policies,
            None => of_machine()?,
        };
        Ok(loaded.into_iter().map(|loaded| loaded.policy).collect())
    }
}

/// For the commands that work on any generator's docs.
#[derive(clap::Args)]
pub struct PoliciesOfDocs {
    /// A policy file; repeat it for several clusters [default: those in policies/, else in /etc/clusterdocs/]
    #[arg(long = "policy", value_name = "FILE", env = "CLUSTERDOCS_POLICY")]
    files: Vec<PathBuf>,
}

pub struct Found {
    /// The default comes first.
    pub policies: Vec<Loaded>,
    /// Whether a site's config has chosen it.
    pub has_default: bool,
}

impl PoliciesOfDocs {
    pub fn load(&self) -> Result<Found> {
        let mut files = self.files.clone();
        if files.is_empty() {
            if let Some(project) = site_with_policies()? {
                return Ok(Found {
                    has_default: project.config.default_cluster.is_some(),
                    policies: project.policies,
                });
            }
            files = policy_files(Path::new(POLICIES));
        }
        Ok(Found {
            policies: match files.is_empty() {
                true => of_machine()?,
                false => load_each(&files)?,
            },
            has_default: false,
        })
    }
}

fn load_each(files: &[PathBuf]) -> Result<Vec<Loaded>> {
    Ok(files
        .iter()
        .map(|it| file::load(it))
        .collect::<Result<_, _>>()?)
}

/// A researcher's own project may have docs too, which are then not even read.
fn site_with_policies() -> Result<Option<Project>> {
    let folder = site_folder(None).ok();
    let folder = folder.filter(|it| !policy_files(&it.join(POLICIES)).is_empty());
    Ok(folder.map(|it| Project::open(&it, None)).transpose()?)
}

/// Those that an admin has installed, with the default first.
pub fn of_machine() -> Result<Vec<Loaded>> {
    let folder = env::var_os(SYSTEM_FOLDER_VARIABLE).map_or(SYSTEM_FOLDER.into(), PathBuf::from);
    let default = folder.join(DEFAULT_FILE);
    let mut files = policy_files(&folder);
    // If it is a link to one of the others, the policy keeps that one's name.
    if let Ok(target) = default.canonicalize() {
        files.retain(|path| !path.canonicalize().is_ok_and(|real| real == target));
        files.insert(0, target);
    } else if let [first, _, ..] = files.as_slice() {
        complain(format!(
            "note: of several policies, {} is taken; an admin can link the right one as {}",
            first.display(),
            default.display()
        ));
    }
    load_each(&files)
}
