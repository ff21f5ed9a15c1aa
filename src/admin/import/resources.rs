//! Keeps private names out of GPU types, other generic resources and licences.
//!
//! A name has the same stand-in on nodes, in weights and in limits, so that these still meet.

use super::classes::{Gap, mark};
use super::cluster::Cluster;
use super::draft::Draft;
use super::secrets::{REVEALING, Secrets};
use super::visibility::{MAY_BE_PRIVATE, is_asked_for};
use crate::admin::format::PolicyFile;
use crate::engine::policy::unmodelled::STAND_IN;
use crate::engine::policy::{Limits, Node, Qos, Quota, Weights};
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

/// These give nothing away, even where an account has the same name.
const SLURMS_OWN: [&str; 7] = ["gpu", "gpumem", "gpuutil", "mps", "shard", "nic", "disk"];

pub struct Resources<'a> {
    secrets: &'a Secrets,
    publish: &'a [String],
    /// The names that the existing policy holds.
    known: BTreeSet<String>,
    /// The policy withholds some name, and these sources could not tell which.
    is_in_doubt: bool,
    /// The number of each private name's stand-in, by that name in lower case.
    numbers: BTreeMap<String, usize>,
    /// Some partition's nodes are not known, so no node tells a job that a type may be withheld.
    lacks_nodes: bool,
}

impl<'a> Resources<'a> {
    pub fn new(cluster: &'a Cluster, publish: &'a [String], draft: &Draft) -> Self {
        let known = names_in(draft.old);
        let withholds = known.iter().any(|name| name.starts_with(STAND_IN)) || has_gaps(draft.old);
        let mut partitions = draft.file.partition.iter();
        Self {
            secrets: &cluster.secrets,
            publish,
            known,
            is_in_doubt: withholds && draft.knew_more_names(cluster.survey),
            numbers: BTreeMap::new(),
            lacks_nodes: partitions.any(|one| one.nodes.is_empty() && !one.empty),
        }
    }

    /// Nodes come first, so that their numbers do not depend on which other sources are given.
    pub fn withhold(&mut self, file: &mut PolicyFile) {
        for node in file.partition.iter_mut().flat_map(|one| &mut one.nodes) {
            self.in_node(node);
        }
        for weights in file.partition.iter_mut().flat_map(|one| &mut one.billing) {
            self.in_weights(weights);
        }
        for qos in &mut file.qos {
            self.in_qos(qos);
        }
        // A list that lacked one would refuse its jobs. Without a list, they are not checked.
        let types = &mut file.slurm.gres_types;
        types.take_if(|types| types.iter().any(|name| self.is_private(name)));
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.numbers.keys().map(|name| {
            let is_revealing = self.secrets.are_in(name);
            let why = if is_revealing {
                REVEALING
            } else {
                MAY_BE_PRIVATE
            };
            format!("resource {name}: {why}")
        })
    }

    fn in_node(&mut self, node: &mut Node) {
        if node.typed_gpus().any(|(kind, _)| self.is_private(kind)) {
            mark(&mut node.unchecked, Gap::WithheldGpuTypes, true);
        }
        node.gpu_type = node.gpu_type.take().map(|kind| self.shown(&kind));
        let types = take(&mut node.gpu_types).into_iter();
        node.gpu_types = types
            .map(|(kind, count)| (self.shown(&kind), count))
            .collect();
        let withheld = node
            .gres
            .take_if(|gres| gres.keys().any(|name| self.shown_tres(name) != *name));
        if withheld.is_some() {
            mark(&mut node.unchecked, Gap::WithheldGres, true);
        }
    }

    fn in_weights(&mut self, weights: &mut Weights) {
        for (kind, _) in &mut weights.gpu_types {
            *kind = self.shown(kind);
        }
        weights.gpu_types.sort_by(|one, other| one.0.cmp(&other.0));
        self.in_keys(&mut weights.other);
    }

    fn in_qos(&mut self, qos: &mut Qos) {
        // No job can name a stand-in, so as a minimum it would refuse them all.
        let minimum = &mut qos.minimum.other;
        let count = minimum.len();
        minimum.retain(|name, _| self.shown_tres(name) == *name);
        if minimum.len() < count {
            mark(&mut qos.unchecked, Gap::WithheldMinimum, true);
        }
        let is_open = self.in_limits(limits_of_qos(qos));
        mark(&mut qos.unchecked, Gap::WithheldGpuLimits, is_open);
    }

    pub fn in_quota(&mut self, quota: &mut Quota) {
        let is_open = self.in_limits(limits_of_quota(quota));
        mark(&mut quota.unchecked, Gap::WithheldGpuQuota, is_open);
    }

    /// Returns whether a job could name a withheld type of GPU without being told that it was not checked.
    fn in_limits(&mut self, all: Vec<&mut Limits>) -> bool {
        let withheld_type = format!("gres/gpu:{STAND_IN}");
        let mut has_withheld_type = false;
        for limits in all {
            self.in_keys(&mut limits.other);
            has_withheld_type |= limits
                .other
                .keys()
                .any(|name| name.starts_with(&withheld_type));
        }
        has_withheld_type && self.lacks_nodes
    }

    fn in_keys<T>(&mut self, table: &mut BTreeMap<String, T>) {
        let entries = take(table).into_iter();
        *table = entries
            .map(|(name, value)| (self.shown_tres(&name), value))
            .collect();
    }

    /// For a name such as `gres/gpu:a100`, `license/matlab` or `nic:ib`.
    fn shown_tres(&mut self, name: &str) -> String {
        let (class, own) = split_class(name);
        let parts: Vec<String> = own.split(':').map(|part| self.shown(part)).collect();
        format!("{class}{}", parts.join(":"))
    }

    fn shown(&mut self, name: &str) -> String {
        if !self.is_private(name) {
            return name.into();
        }
        let next = self.numbers.len() + 1;
        let number = self.numbers.entry(name.to_lowercase()).or_insert(next);
        format!("{STAND_IN}{number}")
    }

    fn is_private(&self, name: &str) -> bool {
        let is_public = SLURMS_OWN.contains(&name)
            || self.known.contains(name)
            || is_asked_for(name, self.publish);
        !is_public && (self.is_in_doubt || self.secrets.are_in(name))
    }
}

/// The class keeps its slash, and is empty if there is none.
fn split_class(name: &str) -> (&str, &str) {
    let own = name.split_once('/').map_or(name, |(_, own)| own);
    (name.strip_suffix(own).unwrap_or_default(), own)
}

/// Whether it shows signs of a name that was left out with no stand-in.
fn has_gaps(file: &PolicyFile) -> bool {
    let mut nodes = file.partition.iter().flat_map(|one| &one.nodes);
    let lacks_minimum = |qos: &Qos| qos.unchecked.contains(&Gap::WithheldMinimum.name());
    file.slurm.gres_types.is_none()
        || nodes.any(|node| node.gres.is_none())
        || file.qos.iter().any(lacks_minimum)
}

fn names_in(file: &PolicyFile) -> BTreeSet<String> {
    let mut file = file.clone();
    let mut names = file.slurm.gres_types.unwrap_or_default();
    names.extend(file.slurm.licences.unwrap_or_default().into_keys());
    let of_partitions = file.partition.iter().flat_map(|one| &one.cost);
    for tariff in of_partitions.chain(&file.cost) {
        names.extend(tariff.gpu_rates.keys().cloned());
    }
    for partition in file.partition {
        names.extend(partition.gpu_types.into_iter().flatten());
        for node in partition.nodes {
            names.extend(node.typed_gpus().map(|(kind, _)| kind.to_owned()));
            names.extend(node.gres.unwrap_or_default().into_keys());
        }
        let weights = partition.billing.unwrap_or_default();
        names.extend(weights.gpu_types.into_iter().map(|(kind, _)| kind));
        names.extend(weights.other.into_keys());
    }
    let of_qos = file.qos.iter_mut().flat_map(limits_of_qos);
    for limits in of_qos.chain(file.quota.iter_mut().flat_map(limits_of_quota)) {
        names.extend(limits.other.keys().cloned());
    }
    let parts = names.iter().flat_map(|name| split_class(name).1.split(':'));
    parts.map(String::from).collect()
}

fn limits_of_qos(qos: &mut Qos) -> Vec<&mut Limits> {
    vec![
        &mut qos.per_job,
        &mut qos.per_node,
        &mut qos.minimum,
        &mut qos.per_user,
        &mut qos.per_group,
        &mut qos.total,
        &mut qos.per_job_minutes,
        &mut qos.per_user_running_minutes,
        &mut qos.per_group_running_minutes,
        &mut qos.total_running_minutes,
        &mut qos.total_minutes,
    ]
}

fn limits_of_quota(quota: &mut Quota) -> Vec<&mut Limits> {
    vec![
        &mut quota.per_job,
        &mut quota.per_node,
        &mut quota.per_user,
        &mut quota.per_group,
        &mut quota.per_job_minutes,
        &mut quota.group_running_minutes,
        &mut quota.group_minutes,
    ]
}
