//! What an allocation adds to fair-share usage each second.

use super::amounts::gpu_name;
use super::{Allocation, Between, Trial};
use crate::engine::policy::{Partition, Policy, Weights};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// Unrounded, as Slurm charges it.
    pub billing: Between<f64>,
    /// Usage per second of running.
    pub rate: Between<f64>,
    pub illustrative: bool,
}

impl Cost {
    /// `None` if it turns on figures that the policy lacks.
    pub(super) fn of(policy: &Policy, trial: &Trial, allocation: &Allocation) -> Option<Self> {
        let partition = trial.partition;
        let bill = Bill::as_charged(policy, partition, allocation)?;
        let weights = partition.billing.as_ref();
        Some(Self {
            billing: Between::exactly(bill.total),
            rate: Between::exactly(bill.total * trial.usage_factor()),
            illustrative: weights.is_some_and(|weights| weights.illustrative)
                || partition.nodes.iter().any(|node| node.illustrative)
                || trial.memory.is_some_and(|memory| memory.is_illustrative()),
        })
    }

    pub(super) fn joined(self, other: Self) -> Self {
        Self {
            billing: self.billing.joined(other.billing),
            rate: self.rate.joined(other.rate),
            illustrative: self.illustrative || other.illustrative,
        }
    }
}

impl Trial<'_> {
    /// Those of partition and QOS together.
    pub(super) fn usage_factor(&self) -> f64 {
        let of_qos = self.qos_rules.and_then(|qos| qos.usage_factor);
        self.partition.usage_factor.unwrap_or(1.0) * of_qos.unwrap_or(1.0)
    }
}

/// A resource that a job can be billed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    Cpus,
    Memory,
    Gpus,
    Nodes,
    Other,
}

impl Driver {
    pub fn label(self) -> &'static str {
        match self {
            Self::Cpus => "cpus",
            Self::Memory => "memory",
            Self::Gpus => "gpus",
            Self::Nodes => "nodes",
            Self::Other => "other",
        }
    }
}

/// How `PriorityFlags` treats a term.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Node,
    Gres,
    /// A licence, which is always added.
    Cluster,
}

struct Term {
    what: Driver,
    class: Class,
    value: f64,
}

pub(super) struct Bill {
    pub total: f64,
    /// The resource with the largest term.
    pub driver: Driver,
}

impl Bill {
    /// Slurm's limits see whole units.
    pub fn for_limits(
        policy: &Policy,
        partition: &Partition,
        allocation: &Allocation,
    ) -> Option<u64> {
        let bill = Self::new(policy, partition, allocation, &allocation.other)?;
        Some(bill.total as u64)
    }

    /// With the types of GPU that the job gets without naming them. `None` if its memory counts and is not known.
    pub fn as_charged(
        policy: &Policy,
        partition: &Partition,
        allocation: &Allocation,
    ) -> Option<Self> {
        let mut other = allocation.other.clone();
        for (kind, &count) in &allocation.picked_gpus {
            other.insert(gpu_name(kind), count);
        }
        Self::new(policy, partition, allocation, &other)
    }

    fn new(
        policy: &Policy,
        partition: &Partition,
        allocation: &Allocation,
        other: &BTreeMap<String, u64>,
    ) -> Option<Self> {
        let Some(weights) = &partition.billing else {
            return Some(Self {
                total: allocation.cpus as f64,
                driver: Driver::Cpus,
            });
        };
        let slurm = &policy.slurm;
        let memory = match allocation.memory {
            Some(size) => size.gib(),
            None if weights.memory_gib == 0.0 || slurm.ignores_memory => 0.0,
            None => return None,
        };
        let terms = terms(weights, allocation, memory, other);
        let competes = |term: &&Term| match term.class {
            Class::Node => slurm.max_tres || slurm.max_tres_gres,
            Class::Gres => slurm.max_tres && !slurm.max_tres_gres,
            Class::Cluster => false,
        };
        let values = terms.iter().filter(competes).map(|term| term.value);
        let added = terms.iter().filter(|term| !competes(term));
        let dearest = terms
            .iter()
            .reduce(|best, term| if term.value > best.value { term } else { best });
        Some(Self {
            total: values.fold(0.0, f64::max) + added.map(|term| term.value).sum::<f64>(),
            driver: dearest?.what,
        })
    }
}

fn terms(
    weights: &Weights,
    allocation: &Allocation,
    memory_gib: f64,
    other: &BTreeMap<String, u64>,
) -> Vec<Term> {
    let term = |what, class, value| Term { what, class, value };
    let amount = |name: &str| other.get(name).copied().unwrap_or(0) as f64;
    let mut terms = vec![
        term(
            Driver::Cpus,
            Class::Node,
            allocation.cpus as f64 * weights.cpu,
        ),
        term(Driver::Memory, Class::Node, memory_gib * weights.memory_gib),
        term(
            Driver::Nodes,
            Class::Node,
            allocation.nodes as f64 * weights.node,
        ),
        term(
            Driver::Gpus,
            Class::Gres,
            allocation.gpus as f64 * weights.gpu,
        ),
    ];
    for (kind, weight) in &weights.gpu_types {
        terms.push(term(
            Driver::Gpus,
            Class::Gres,
            amount(&gpu_name(kind)) * weight,
        ));
    }
    for (name, weight) in &weights.other {
        let class = if name.starts_with("gres/") {
            Class::Gres
        } else {
            Class::Cluster
        };
        terms.push(term(Driver::Other, class, amount(name) * weight));
    }
    terms
}
