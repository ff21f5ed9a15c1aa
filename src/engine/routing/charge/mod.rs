//! What a job costs as its centre bills it, or why that cannot be said.
//!
//! `meter` prices one allocation, `gaps` says which of its amounts are not known, and `excess` compares the price with
//! what the job asks for. `estimate` takes that over all the job's partitions and its whole run.

mod estimate;
mod excess;
mod gaps;
mod meter;

pub use estimate::{Estimate, Length};
pub use excess::Excess;
pub use gaps::Unpriced;

use super::amounts::{self, Resource};
use super::cost::Driver;
use super::{Allocation, Between, Case, Trial};
use crate::engine::policy::{Partition, Standing};
use crate::engine::request::shape::Shape;
use crate::engine::text::Unit;
use gaps::Gaps;
use meter::Meter;

/// For one hour of one job, or of one task of an array.
#[derive(Clone, Copy, Debug)]
pub struct Charge<'a> {
    pub unit: Unit<'a>,
    pub hourly: Between<f64>,
    /// The same in money, where the unit has a price.
    pub price: Option<Price<'a>>,
    /// What counts the most. `None` if that turns on the node, or the job is free.
    pub driver: Option<Driver>,
    pub standing: Standing,
    /// The job has GPUs for which the policy gives no rate or weight.
    pub omits_gpus: bool,
    /// Only if it holds wherever the job starts.
    pub excess: Option<Excess>,
}

#[derive(Clone, Copy, Debug)]
pub struct Price<'a> {
    pub currency: Unit<'a>,
    pub hourly: Between<f64>,
}

pub type Charged<'a> = Result<Charge<'a>, Unpriced>;

impl Charge<'_> {
    /// "8 core-hours per hour", for where places are compared.
    pub fn in_brief(&self) -> String {
        if self.hourly.most == 0.0 {
            return format!("free{}", self.standing.mark());
        }
        let amount = self.unit.range(self.hourly.least, self.hourly.most);
        let gap = if self.omits_gpus { ", plus GPUs" } else { "" };
        format!("{amount} per hour{gap}{}", self.standing.mark())
    }
}

impl Trial<'_> {
    /// What follows its name in a fix. Empty if the cost is not known.
    pub fn price_tag(&self) -> String {
        let charge = self.charge.as_ref();
        charge.map_or(String::new(), |charge| format!(": {}", charge.in_brief()))
    }
}

/// `placed` is empty where the nodes are not known.
pub(super) fn of<'a>(
    case: Case<'a, '_>,
    trial: &Trial<'a>,
    shape: &Shape,
    placed: &[Allocation],
) -> Charged<'a> {
    let partition = trial.partition;
    let mut meter = Meter {
        policy: case.policy,
        partition,
        tariff: case.policy.tariff(partition),
        factor: trial.usage_factor(),
        gaps: Gaps::of_request(case, trial)?,
    };
    let mut allocations = placed.to_vec();
    if placed.is_empty() {
        meter.gaps.add_unknown_nodes(partition, shape, meter.tariff);
        allocations = possible(partition, shape);
    }
    let each = |allocation| of_allocation(case, trial, &meter, shape, allocation);
    let charges = allocations.iter().map(each);
    charges.reduce(joined).unwrap_or(Err(Unpriced::NodeSizes))
}

/// On unknown nodes: the job on the fewest and the most of them, with each type of GPU that it may get.
fn possible(partition: &Partition, shape: &Shape) -> Vec<Allocation> {
    let nodes = gaps::node_counts(shape);
    let is_untyped = shape.wants_gpus() && shape.gpu_type.is_none();
    let mut all = Vec::new();
    for count in [nodes.least, nodes.most] {
        let allocation = amounts::on_nodes(shape, count);
        let types = partition.gpu_types.as_deref().unwrap_or_default();
        if !is_untyped || types.is_empty() || allocation.typed_gpus().next().is_some() {
            all.push(allocation);
            continue;
        }
        for kind in types {
            let mut typed = allocation.clone();
            typed.picked_gpus.insert(kind.clone(), allocation.gpus);
            all.push(typed);
        }
    }
    all
}

fn of_allocation<'a>(
    case: Case,
    trial: &Trial,
    meter: &Meter<'a>,
    shape: &Shape,
    allocation: &Allocation,
) -> Charged<'a> {
    let reading = meter.read(allocation)?;
    let price = meter.tariff.and_then(|tariff| {
        Some(Price {
            currency: Unit::currency(tariff.currency.as_ref()?),
            hourly: Between::exactly(reading.amount * tariff.price?),
        })
    });
    Ok(Charge {
        unit: meter.unit(),
        hourly: Between::exactly(reading.amount),
        price,
        driver: reading.driver.filter(|_| reading.amount > 0.0),
        standing: standing(trial, meter, allocation),
        omits_gpus: reading.omits_gpus,
        excess: excess::find(case, meter, shape, allocation, reading.amount),
    })
}

fn standing(trial: &Trial, meter: &Meter, allocation: &Allocation) -> Standing {
    let rests_on_guess = |driver, resource| {
        meter.counts(driver, allocation) && trial.standing_of(resource) == Standing::Illustrative
    };
    let weights = meter.weights();
    if meter.tariff.is_some_and(|tariff| tariff.illustrative)
        || weights.is_some_and(|weights| weights.illustrative)
        || trial.partition.standing_of_nodes() == Standing::Illustrative
        || rests_on_guess(Driver::Cpus, Resource::Cpus)
        || rests_on_guess(Driver::Memory, Resource::Memory)
    {
        Standing::Illustrative
    } else if meter.tariff.is_none() && weights.is_none() {
        Standing::SlurmDefault
    } else {
        Standing::Published
    }
}

/// For a job that may be charged either.
pub(super) fn joined<'a>(one: Charged<'a>, other: Charged<'a>) -> Charged<'a> {
    let (one, other) = (one?, other?);
    let currency = |charge: Charge<'a>| charge.price.map(|price| price.currency);
    if one.unit != other.unit || currency(one) != currency(other) {
        return Err(Unpriced::MixedUnits);
    }
    let price = one.price.zip(other.price).map(|(one, other)| Price {
        hourly: one.hourly.joined(other.hourly),
        ..one
    });
    let standing = match (one.standing, other.standing) {
        (Standing::Published, either) | (_, either @ Standing::Illustrative) => either,
        (either, _) => either,
    };
    let cheaper = if other.hourly.least < one.hourly.least {
        other
    } else {
        one
    };
    Ok(Charge {
        unit: one.unit,
        hourly: one.hourly.joined(other.hourly),
        price,
        driver: one.driver.filter(|_| one.driver == other.driver),
        standing,
        omits_gpus: one.omits_gpus || other.omits_gpus,
        excess: one.excess.and(other.excess).and(cheaper.excess),
    })
}
