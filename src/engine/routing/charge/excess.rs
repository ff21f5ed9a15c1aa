//! Whether a job pays for far more than it asks.

use super::meter::Meter;
use crate::engine::policy::Node;
use crate::engine::request::Opt;
use crate::engine::request::shape::{MemoryRequest, Shape};
use crate::engine::routing::cost::Driver;
use crate::engine::routing::{Allocation, Case, amounts};
use crate::engine::units::Memory;

/// How many times its worth a job must pay.
const FAR_MORE: u64 = 3;
/// The same for memory beside CPUs, where a few times the usual amount is ordinary.
const FAR_MORE_THAN_ITS_CPUS: u64 = 10;

#[derive(Clone, Copy, Debug)]
pub enum Excess {
    /// It pays for whole nodes, and asks for few of their GPUs.
    IdleGpus {
        asked: u64,
        paid: u64,
    },
    /// The same, for the CPUs of a job without GPUs.
    IdleCpus {
        asked: u64,
        paid: u64,
    },
    /// With no more than the memory that `fits` its GPUs, it would cost its `worth`.
    MemoryBesideGpus {
        fits: Memory,
        worth: f64,
    },
    CpusBesideGpus {
        fits: u64,
        worth: f64,
    },
    /// Its CPUs alone would cost its `worth`.
    MemoryBesideCpus {
        worth: f64,
    },
}

/// One allocation, beside the request.
struct Comparison<'c> {
    case: Case<'c, 'c>,
    meter: &'c Meter<'c>,
    given: &'c Allocation,
    /// On as many nodes, without the partition's defaults.
    asked: Allocation,
    paid: f64,
}

pub(super) fn find(
    case: Case,
    meter: &Meter,
    shape: &Shape,
    given: &Allocation,
    paid: f64,
) -> Option<Excess> {
    let comparison = Comparison {
        case,
        meter,
        given,
        asked: amounts::on_nodes(case.shape, given.nodes),
        paid,
    };
    if paid <= 0.0 {
        None
    } else if shape.whole_nodes {
        comparison.on_whole_nodes(given.cpus, given.gpus)
    } else if comparison.is_billed_by_node() {
        let cpus = comparison.of_smallest_nodes(|node| node.cpus)?;
        let gpus = comparison.of_smallest_nodes(|node| node.gpus)?;
        comparison.on_whole_nodes(cpus, gpus)
    } else if given.gpus > 0 {
        comparison.beside_gpus()
    } else {
        comparison.beside_cpus()
    }
}

fn is_small_part(part: u64, whole: u64) -> bool {
    part.saturating_mul(FAR_MORE) <= whole
}

impl Comparison<'_> {
    fn price(&self, allocation: &Allocation) -> Option<f64> {
        Some(self.meter.read(allocation).ok()?.amount)
    }

    fn is_billed_by_node(&self) -> bool {
        let reading = self.meter.read(self.given);
        reading.is_ok_and(|reading| reading.driver == Some(Driver::Nodes))
    }

    /// The kinds of node that the job may get.
    fn nodes(&self) -> impl Iterator<Item = &Node> {
        let nodes = self.meter.partition.nodes.iter();
        nodes.filter(|node| self.asked.gpus == 0 || node.gpus > 0)
    }

    fn of_smallest_nodes(&self, amount: fn(&Node) -> u64) -> Option<u64> {
        let least = self.nodes().map(amount).min()?;
        Some(least.saturating_mul(self.given.nodes))
    }

    /// `cpus` and `gpus` are all that the job's nodes have.
    fn on_whole_nodes(&self, cpus: u64, gpus: u64) -> Option<Excess> {
        let asked = &self.asked;
        let memory = self.of_smallest_nodes(|node| node.memory.0)?;
        let asked_memory = asked.memory.unwrap_or_default();
        let leaves_most = is_small_part(asked.cpus, cpus) && is_small_part(asked_memory.0, memory);
        if asked.gpus == 0 {
            let excess = Excess::IdleCpus {
                asked: asked.cpus,
                paid: cpus,
            };
            return (leaves_most && !self.means_whole_nodes()).then_some(excess);
        }
        let is_dearer = if self.is_billed_by_node() {
            leaves_most
        } else {
            self.price(&self.as_asked())? * FAR_MORE as f64 <= self.paid
        };
        let excess = Excess::IdleGpus {
            asked: asked.gpus,
            paid: gpus,
        };
        (is_dearer && is_small_part(asked.gpus, gpus)).then_some(excess)
    }

    /// A job without GPUs says so with `--exclusive`, with `--mem=0`, or by counting in nodes.
    fn means_whole_nodes(&self) -> bool {
        let Case { request, shape, .. } = self.case;
        let counts_cpus = request.has_any(&[Opt::Ntasks, Opt::NtasksPerNode, Opt::CpusPerTask]);
        request.get(Opt::Exclusive).is_some()
            || shape.memory == Some(MemoryRequest::PerNode(Memory(0)))
            || self.given.nodes > 1
            || (request.has(Opt::Nodes) && !counts_cpus)
    }

    /// What the job asks for, with GPUs of the type that it gets.
    fn as_asked(&self) -> Allocation {
        let mut asked = self.asked.clone();
        asked.memory.get_or_insert_default();
        if asked.typed_gpus().next().is_none()
            && let Some((kind, _)) = self.given.typed_gpus().next()
        {
            asked.picked_gpus.insert(kind.into(), asked.gpus);
        }
        asked
    }

    /// How much of a resource goes with the job's GPUs: by the slice, or else on the most generous kind of node.
    fn share_of_gpus(&self, in_slice: Option<f64>, in_node: fn(&Node) -> u64) -> Option<u64> {
        let gpus = self.given.gpus;
        let gpus_in_slice = self.meter.tariff.and_then(|tariff| tariff.slice.gpus);
        if let Some((amount, each)) = in_slice.zip(gpus_in_slice) {
            return Some((amount * gpus as f64 / each) as u64);
        }
        let share = |node: &Node| in_node(node).saturating_mul(gpus).checked_div(node.gpus);
        self.nodes().filter_map(share).max()
    }

    fn beside_gpus(&self) -> Option<Excess> {
        let given = self.given;
        let slice = self.meter.tariff.map(|tariff| &tariff.slice);
        let slice_cpus = slice.and_then(|slice| slice.cpus);
        let slice_memory = slice.and_then(|slice| Some(slice.memory?.0 as f64));
        let cpus = self.share_of_gpus(slice_cpus, |node| node.cpus);
        let memory = self.share_of_gpus(slice_memory, |node| node.memory.0);
        let cpus = cpus.unwrap_or(u64::MAX).min(given.cpus);
        let memory = given
            .memory
            .map(|size| Memory(memory.unwrap_or(u64::MAX)).min(size));
        let with = |cpus, memory| {
            self.price(&Allocation {
                cpus,
                memory,
                ..given.clone()
            })
        };
        let worth = with(cpus, memory)?;
        if !self.is_far_above(worth, FAR_MORE) {
            None
        } else if with(given.cpus, memory)? <= with(cpus, given.memory)? {
            let fits = memory?;
            Some(Excess::MemoryBesideGpus { fits, worth })
        } else {
            Some(Excess::CpusBesideGpus { fits: cpus, worth })
        }
    }

    fn beside_cpus(&self) -> Option<Excess> {
        let mut bare = self.given.clone();
        bare.memory = Some(Memory(0));
        // `MaxMemPerCPU` has added CPUs to cover the memory.
        if bare.requested_cpus > self.asked.cpus {
            bare.cpus = self.asked.cpus;
        }
        let worth = self.price(&bare)?;
        let is_excess = self.is_far_above(worth, FAR_MORE_THAN_ITS_CPUS);
        is_excess.then_some(Excess::MemoryBesideCpus { worth })
    }

    fn is_far_above(&self, worth: f64, times: u64) -> bool {
        // Rates such as 0.1 are not exact, and a job right at the bound should count under each of them.
        const SLACK: f64 = 1e-9;
        worth > 0.0 && self.paid / worth + SLACK >= times as f64
    }
}
