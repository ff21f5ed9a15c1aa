//! The public description of a cluster: all that the browser is given.
//!
//! The comments on these types become the JSON Schema and the policy reference.

/// A table of the policy file in which every key may be left out.
macro_rules! table {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields)]
        $item
    )*};
}

/// A key that takes one of a few words.
macro_rules! choice {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
        #[serde(rename_all = "kebab-case")]
        $item
    )*};
}

mod figure;
mod node;
mod partition;
mod qos;
mod settings;
pub mod unmodelled;
mod validate;
mod variants;

pub use figure::{Figure, Standing};
pub use node::Node;
pub use partition::*;
pub use qos::{Limits, Qos, Quota};
pub use settings::*;
pub use validate::Flaw;
pub use variants::Variants;

use super::units::Version;

/// Keys of the job checker's links, which no fact may be named.
pub const LINK_KEYS: [&str; 10] = [
    "v", "policy", "cluster", "paste", "z", "answers", "found", "whole", "hours", "every",
];

/// A job to click in the checker.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Sample {
    pub title: String,
    pub paste: String,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Policy {
    /// The file's name without `.toml`; links name a cluster by it.
    pub id: String,
    /// Changes whenever the public content does.
    pub fingerprint: String,
    pub cluster: Cluster,
    pub slurm: Slurm,
    pub defaults: Defaults,
    pub fairshare: Option<FairShare>,
    pub storage: Storage,
    pub facts: Vec<Fact>,
    pub partitions: Vec<Partition>,
    pub qos: Vec<Qos>,
    pub placements: Vec<Placement>,
    pub retired: Vec<Retired>,
    pub quotas: Vec<Quota>,
    pub advice: Vec<Advice>,
    pub examples: Vec<Sample>,
    #[serde(skip)]
    pub variants: Variants,
}

impl Policy {
    pub fn version(&self) -> Version {
        self.slurm.version.unwrap_or(Version::NEWEST)
    }

    /// Whether `--clusters` means this cluster by the name.
    pub fn is_called(&self, name: &str) -> bool {
        let own = self.slurm.cluster_name.as_ref().unwrap_or(&self.id);
        !name.is_empty() && own.eq_ignore_ascii_case(name)
    }

    /// An exact name wins over a pattern.
    pub fn partition(&self, name: &str) -> Option<&Partition> {
        let exact = self
            .partitions
            .iter()
            .find(|partition| partition.name == name);
        exact.or_else(|| {
            self.partitions
                .iter()
                .find(|partition| partition.owner_in(name).is_some())
        })
    }

    pub fn find_qos(&self, name: &str) -> Option<&Qos> {
        self.qos
            .iter()
            .find(|qos| qos.name.eq_ignore_ascii_case(name))
    }

    pub fn fact(&self, name: &str) -> Option<&Fact> {
        self.facts.iter().find(|fact| fact.name == name)
    }

    pub fn job_requeue(&self) -> Figure<bool> {
        self.slurm
            .job_requeue
            .map_or(Figure::slurm_default(true), Figure::published)
    }

    /// Every pointer into the site, for the generator to turn into a URL.
    pub fn docs_mut(&mut self) -> Vec<&mut Option<String>> {
        let mut docs = vec![&mut self.cluster.docs];
        docs.extend(self.fairshare.iter_mut().map(|item| &mut item.docs));
        docs.extend(self.partitions.iter_mut().map(|item| &mut item.docs));
        docs.extend(self.qos.iter_mut().map(|item| &mut item.docs));
        docs.extend(self.placements.iter_mut().map(|item| &mut item.docs));
        docs.extend(self.retired.iter_mut().map(|item| &mut item.docs));
        docs.extend(self.advice.iter_mut().map(|item| &mut item.docs));
        docs
    }

    /// The form in which policies travel to the browser.
    pub fn pack(policies: &[Self]) -> Vec<u8> {
        postcard::to_allocvec(policies).unwrap_or_default()
    }

    pub fn unpack(bytes: &[u8]) -> Option<Vec<Self>> {
        postcard::from_bytes(bytes).ok()
    }
}
