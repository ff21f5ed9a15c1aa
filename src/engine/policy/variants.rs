//! Policies that follow from another: the same cluster on some release, and a cluster of which nothing is known.

use super::{Cluster, Policy};
use crate::engine::units::Version;
use std::sync::OnceLock;

/// An answer borrows from its policy, so a variant must live as long as the policy that it is made from.
#[derive(Debug, Default)]
pub struct Variants {
    releases: [OnceLock<Box<Policy>>; Version::ALL.len()],
    elsewhere: OnceLock<Box<Policy>>,
}

/// A copy may be changed, so it makes its own.
impl Clone for Variants {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Variants {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Policy {
    /// Without a policy, only what holds on every cluster can be said.
    pub fn of_any_cluster() -> Self {
        Self {
            cluster: Cluster {
                unlisted_partitions: true,
                ..Cluster::default()
            },
            ..Self::default()
        }
    }

    pub fn is_of_any_cluster(&self) -> bool {
        self.id.is_empty()
    }

    /// A copy that names this release.
    pub fn with_release(&self, release: Version) -> Self {
        let mut copy = self.clone();
        copy.slurm.version = Some(release);
        copy
    }

    /// The same, kept with this policy. `None` for a release that is not in `Version::ALL`.
    pub fn on_release(&self, release: Version) -> Option<&Self> {
        let index = Version::ALL.iter().position(|&known| known == release)?;
        let place = self.variants.releases.get(index)?;
        Some(place.get_or_init(|| Box::new(self.with_release(release))))
    }

    /// For a job that this cluster's commands send to another.
    pub fn elsewhere(&self) -> &Self {
        self.variants.elsewhere.get_or_init(|| {
            let mut unknown = Self::of_any_cluster();
            unknown.slurm.version = self.slurm.version;
            Box::new(unknown)
        })
    }
}
