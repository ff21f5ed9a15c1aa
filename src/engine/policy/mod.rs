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
mod program;
mod qos;
pub mod rule;
mod settings;
mod tariff;
mod tres;
pub mod unmodelled;
mod validate;
mod variants;

pub use figure::{Figure, Standing};
pub use node::Node;
pub use partition::*;
pub use program::{Field, FileRole, Operand, Program, ProgramFile, Rerun};
pub use qos::{Limits, Qos, Quota};
pub use rule::SiteRule;
pub use settings::*;
pub use tariff::{Slice, Tariff};
pub use tres::TresError;
pub use validate::Flaw;
pub use variants::Variants;

use super::units::Version;

/// Keys of the job checker's links, which no fact may be named.
pub const LINK_KEYS: [&str; 10] = [
    "v", "policy", "cluster", "paste", "z", "answers", "found", "whole", "hours", "every",
];

/// A job to click in the checker.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
pub struct Sample {
    pub title: String,
    pub paste: String,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
pub struct Policy {
    /// The file's name without `.toml`; links name a cluster by it.
    pub id: String,
    /// Changes whenever the public content does.
    pub fingerprint: String,
    pub cluster: Cluster,
    pub slurm: Slurm,
    pub defaults: Defaults,
    pub fairshare: Option<FairShare>,
    pub cost: Option<Tariff>,
    pub storage: Storage,
    pub facts: Vec<Fact>,
    pub partitions: Vec<Partition>,
    pub qos: Vec<Qos>,
    pub rules: Vec<SiteRule>,
    pub retired: Vec<Retired>,
    pub messages: Vec<SiteMessage>,
    pub programs: Vec<Program>,
    pub quotas: Vec<Quota>,
    pub examples: Vec<Sample>,
    #[serde(skip)]
    pub variants: Variants,
}

/// Whether a `docs` key names its page in full, and not by its source in a site.
pub fn is_url(docs: &str) -> bool {
    ["https://", "http://", "/"]
        .iter()
        .any(|start| docs.starts_with(start))
}

impl Policy {
    pub fn version(&self) -> Version {
        self.slurm.version.unwrap_or(Version::NEWEST)
    }

    /// Whether `--clusters` means this cluster by the name.
    pub fn is_called(&self, name: &str) -> bool {
        let is_it = |own: &String| !own.is_empty() && own.eq_ignore_ascii_case(name);
        match &self.slurm.cluster_name {
            Some(own) => is_it(own),
            None => is_it(&self.id) || is_it(&self.cluster.name),
        }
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

    /// The kinds of node in all partitions. One that is in several comes several times.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.partitions
            .iter()
            .flat_map(|partition| &partition.nodes)
    }

    pub fn has_gpu_type(&self, kind: &str) -> bool {
        self.partitions
            .iter()
            .filter_map(Partition::known_gpu_types)
            .any(|types| types.contains(&kind))
    }

    /// `name` is that of a generic resource, with or without a type.
    pub fn has_gres(&self, name: &str) -> bool {
        let mut types = self.slurm.gres_types.iter().flatten();
        types.any(|known| known == name) || self.nodes().any(|node| node.amount_of(name) > Some(0))
    }

    pub fn has_feature(&self, name: &str) -> bool {
        let of_partitions = self.partitions.iter().map(|partition| &partition.features);
        let of_nodes = self.nodes().map(|node| &node.features);
        let mut all = of_partitions.chain(of_nodes).flatten().flatten();
        all.any(|known| known == name)
    }

    pub fn preempts(&self) -> bool {
        let mut partitions = self.partitions.iter();
        partitions.any(|partition| partition.preemption.is_some())
            || self.qos.iter().any(|qos| qos.preemption.is_some())
    }

    pub fn gives_whole_nodes(&self, partition: &Partition) -> bool {
        partition.whole_nodes
            || partition.selection.or(self.slurm.selection) == Some(Selection::Nodes)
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
        docs.extend(self.cost.iter_mut().map(|item| &mut item.docs));
        for partition in &mut self.partitions {
            docs.push(&mut partition.docs);
            docs.extend(partition.cost.iter_mut().map(|item| &mut item.docs));
        }
        docs.extend(self.qos.iter_mut().map(|item| &mut item.docs));
        docs.extend(self.rules.iter_mut().map(|item| &mut item.docs));
        docs.extend(self.messages.iter_mut().map(|item| &mut item.docs));
        docs.extend(self.retired.iter_mut().map(|item| &mut item.docs));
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
