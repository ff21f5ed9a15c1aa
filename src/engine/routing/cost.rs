//! What an allocation adds to fair-share usage each second.

use super::fit::Allocation;
use crate::engine::policy::{Slurm, Weights};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// Unrounded, as Slurm charges it.
    pub billing: f64,
    pub usage_factor: f64,
    /// The resource with the largest term.
    pub driver: &'static str,
    pub illustrative: bool,
    /// The policy has weights; without them Slurm bills CPUs.
    pub weighted: bool,
}

impl Cost {
    /// `None` if the allocation turns on figures that the policy lacks.
    pub fn of(
        allocation: &Allocation,
        weights: Option<&Weights>,
        slurm: &Slurm,
        usage_factor: f64,
    ) -> Option<Self> {
        let cpus_only = Weights {
            cpu: 1.0,
            ..Weights::default()
        };
        let weight = weights.unwrap_or(&cpus_only);
        let memory = if weight.memory_gib > 0.0 {
            allocation.memory?.gib()
        } else {
            0.0
        };
        let gpus = allocation.gpus as f64;
        let typed = weight
            .gpu_types
            .iter()
            .find(|(kind, _)| Some(kind) == allocation.gpu_type.as_ref())
            .map_or(0.0, |&(_, weight)| weight);
        let terms = [
            ("CPUs", allocation.cpus as f64 * weight.cpu),
            ("memory", memory * weight.memory_gib),
            ("nodes", allocation.nodes as f64 * weight.node),
            ("GPUs", gpus * weight.gpu),
            ("GPUs", gpus * typed),
        ];
        let largest = |count: usize| {
            terms
                .into_iter()
                .take(count)
                .fold(
                    ("CPUs", 0.0),
                    |best, term| if term.1 > best.1 { term } else { best },
                )
        };
        let billing = if slurm.max_tres_gres {
            largest(3).1 + gpus * (weight.gpu + typed)
        } else if slurm.max_tres {
            largest(terms.len()).1
        } else {
            terms.iter().map(|term| term.1).sum()
        };
        let illustrative = weight.illustrative || allocation.illustrative;
        (!allocation.uncertain).then_some(Self {
            billing,
            usage_factor,
            driver: largest(terms.len()).0,
            illustrative,
            weighted: weights.is_some(),
        })
    }

    /// Usage per second of running.
    pub fn rate(&self) -> f64 {
        self.billing * self.usage_factor
    }
}
