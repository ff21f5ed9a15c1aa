//! Prices one hour of an allocation, by the centre's tariff or else by Slurm's billing.

use super::gaps::{Gaps, Unpriced};
use crate::engine::policy::{Partition, Policy, Tariff, Weights};
use crate::engine::routing::Allocation;
use crate::engine::routing::cost::{Bill, Driver};
use crate::engine::text::Unit;
use crate::engine::units::Memory;

/// Keeps an error in the last digit of a quotient from starting another slice.
const ROUNDING_SLACK: f64 = 1e-9;

pub(super) struct Meter<'a> {
    pub policy: &'a Policy,
    pub partition: &'a Partition,
    pub tariff: Option<&'a Tariff>,
    /// The usage factors of partition and QOS.
    pub factor: f64,
    pub gaps: Gaps,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    pub amount: f64,
    pub driver: Option<Driver>,
    pub omits_gpus: bool,
}

impl<'a> Meter<'a> {
    pub fn unit(&self) -> Unit<'a> {
        if let Some(tariff) = self.tariff {
            return Unit::named(&tariff.unit);
        }
        let has_threads = self.partition.nodes.iter().any(|node| node.threads() > 1);
        Unit::Counted(if !self.weights().is_none_or(counts_plain_cpus) {
            "billing-hours"
        } else if has_threads {
            "CPU-hours"
        } else {
            "core-hours"
        })
    }

    fn uses_billing(&self) -> bool {
        self.tariff
            .is_none_or(|tariff| tariff.slice.billing.is_some())
    }

    /// Slurm's, if they bear on the cost.
    pub fn weights(&self) -> Option<&'a Weights> {
        self.partition
            .billing
            .as_ref()
            .filter(|_| self.uses_billing())
    }

    /// Whether the amount of this resource can change the price.
    pub fn counts(&self, resource: Driver, allocation: &Allocation) -> bool {
        let is_weighted = match &self.partition.billing {
            Some(weights) => weighs(weights, resource),
            None => resource == Driver::Cpus,
        };
        let Some(tariff) = self.tariff else {
            return is_weighted;
        };
        if resource == Driver::Gpus && tariff.has_gpu_rates() {
            return true;
        }
        let slice = &tariff.slice;
        let is_in_slice = match resource {
            Driver::Cpus => slice.cpus.is_some(),
            Driver::Memory => slice.memory.is_some(),
            Driver::Gpus => slice.gpus.is_some(),
            Driver::Nodes => slice.nodes.is_some(),
            Driver::Other => false,
        };
        pays_slices(tariff, allocation) && (is_in_slice || (self.uses_billing() && is_weighted))
    }

    pub fn read(&self, allocation: &Allocation) -> Result<Reading, Unpriced> {
        if self.factor == 0.0 {
            return Ok(Reading::default());
        }
        for (resource, gap) in &self.gaps.0 {
            if self.counts(*resource, allocation) {
                return Err(gap.clone());
            }
        }
        let mut reading = match self.tariff {
            Some(tariff) => self.by_tariff(tariff, allocation)?,
            None => self.by_billing(allocation)?,
        };
        reading.amount *= self.factor;
        Ok(reading)
    }

    fn by_billing(&self, allocation: &Allocation) -> Result<Reading, Unpriced> {
        let bill = Bill::as_charged(self.policy, self.partition, allocation);
        let bill = bill.ok_or(Unpriced::Memory)?;
        let weights = self.weights();
        let by_type = weights.map_or(&[][..], |weights| &weights.gpu_types);
        if !by_type.is_empty() && untyped_gpus(allocation) > 0 && self.partition.nodes.is_empty() {
            return Err(Unpriced::GpuType);
        }
        let lacks_weight = |(kind, _): (&str, u64)| by_type.iter().all(|(known, _)| known != kind);
        let some_lack = untyped_gpus(allocation) > 0 || allocation.typed_gpus().any(lacks_weight);
        let covers_all = weights.is_some_and(|weights| weights.gpu > 0.0 || weights.node > 0.0);
        Ok(Reading {
            amount: bill.total,
            driver: Some(bill.driver),
            omits_gpus: some_lack && !covers_all,
        })
    }

    fn by_tariff(&self, tariff: &Tariff, allocation: &Allocation) -> Result<Reading, Unpriced> {
        let mut reading = Reading::default();
        if pays_slices(tariff, allocation) {
            reading = self.slices(tariff, allocation)?;
            if tariff.round_up {
                reading.amount = (reading.amount - ROUNDING_SLACK).max(0.0).ceil();
            }
            reading.amount *= tariff.rate();
        }
        if tariff.has_gpu_rates() {
            let of_gpus = price_of_gpus(tariff, allocation)?;
            if of_gpus > reading.amount {
                reading.driver = Some(Driver::Gpus);
            }
            reading.amount += of_gpus;
            reading.omits_gpus = false;
        }
        Ok(reading)
    }

    /// How many slices the allocation takes, unrounded.
    fn slices(&self, tariff: &Tariff, allocation: &Allocation) -> Result<Reading, Unpriced> {
        let slice = &tariff.slice;
        let memory = match allocation.memory {
            Some(size) => size,
            None if slice.memory.is_none() || self.policy.slurm.ignores_memory => Memory(0),
            None => return Err(Unpriced::Memory),
        };
        let mut most = Reading {
            omits_gpus: allocation.gpus > 0,
            ..Reading::default()
        };
        if let Some(size) = slice.billing {
            most = self.by_billing(allocation)?;
            most.amount /= size;
        }
        most.omits_gpus &= slice.gpus.is_none() && slice.nodes.is_none();
        // Of equal terms the first is the driver, so memory is one only if it adds to the cost.
        let terms = [
            (Driver::Nodes, allocation.nodes, slice.nodes),
            (Driver::Gpus, allocation.gpus, slice.gpus),
            (Driver::Cpus, allocation.cpus, slice.cpus),
            (
                Driver::Memory,
                memory.0,
                slice.memory.map(|size| size.0 as f64),
            ),
        ];
        for (driver, amount, size) in terms {
            let count = size.map_or(0.0, |size| amount as f64 / size);
            if count > most.amount {
                most.amount = count;
                most.driver = Some(driver);
            }
        }
        Ok(most)
    }
}

fn pays_slices(tariff: &Tariff, allocation: &Allocation) -> bool {
    let pays_only_gpus = allocation.gpus > 0 && tariff.has_gpu_rates() && !tariff.gpus_on_top;
    tariff.rate() > 0.0 && !pays_only_gpus
}

fn price_of_gpus(tariff: &Tariff, allocation: &Allocation) -> Result<f64, Unpriced> {
    let mut total = 0.0;
    for (kind, count) in allocation.typed_gpus() {
        let rate = tariff.rate_of_gpu(kind);
        total += count as f64 * rate.ok_or_else(|| Unpriced::GpuRate(kind.into()))?;
    }
    let untyped = untyped_gpus(allocation);
    if untyped > 0 {
        let for_every_type = tariff.gpu_rate.filter(|_| tariff.gpu_rates.is_empty());
        total += untyped as f64 * for_every_type.ok_or(Unpriced::GpuType)?;
    }
    Ok(total)
}

fn untyped_gpus(allocation: &Allocation) -> u64 {
    let counts = allocation.typed_gpus().map(|(_, count)| count);
    counts.fold(allocation.gpus, u64::saturating_sub)
}

fn weighs(weights: &Weights, resource: Driver) -> bool {
    match resource {
        Driver::Cpus => weights.cpu > 0.0,
        Driver::Memory => weights.memory_gib > 0.0,
        Driver::Gpus => weights.gpu > 0.0 || !weights.gpu_types.is_empty(),
        Driver::Nodes => weights.node > 0.0,
        Driver::Other => !weights.other.is_empty(),
    }
}

/// The billing is the number of CPUs.
fn counts_plain_cpus(weights: &Weights) -> bool {
    let others = [Driver::Memory, Driver::Gpus, Driver::Nodes, Driver::Other];
    weights.cpu == 1.0 && !others.into_iter().any(|other| weighs(weights, other))
}
