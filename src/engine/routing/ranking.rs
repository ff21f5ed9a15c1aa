//! Which of two places is the better for a job. The planner, the map and the checker's offers all follow this.

use super::catches::Catches;
use super::charge::Charge;
use super::{Trial, partitions};
use crate::engine::order::sort_by_rank;
use crate::engine::policy::{Interruption, Partition, Policy, Standing};
use crate::engine::request::Tool;
use crate::engine::text::Unit;
use crate::engine::units::Duration;

/// Costs that differ by less than one part in this many are the same.
const COST_STEPS: f64 = 1e6;

/// What a cost is counted in. Only costs in the same can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Measure<'a> {
    /// Slurm's own, whether a partition's weights make that core-hours or something else.
    Billing,
    OfTariff(Unit<'a>),
}

/// The most that an hour costs, in money if it has a price.
#[derive(Clone, Copy, Debug)]
pub struct Hourly<'a> {
    measure: Measure<'a>,
    amount: f64,
    pub standing: Standing,
    pub omits_gpus: bool,
}

/// One cost beside another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Same,
    Free,
    /// The other is free.
    NotFree,
    Times(f64),
}

impl<'a> Hourly<'a> {
    fn of(policy: &Policy, partition: &Partition, charge: &Charge<'a>) -> Self {
        let (measure, amounts) = match charge.price {
            Some(price) => (Measure::OfTariff(price.currency), price.hourly),
            None if policy.tariff(partition).is_none() => (Measure::Billing, charge.hourly),
            None => (Measure::OfTariff(charge.unit), charge.hourly),
        };
        Self {
            measure,
            amount: amounts.most,
            standing: charge.standing,
            omits_gpus: charge.omits_gpus,
        }
    }

    /// A figure that the site has not published, or that lacks the dearest part, decides nothing.
    fn is_firm(&self) -> bool {
        self.standing != Standing::Illustrative && !self.omits_gpus
    }

    fn steps(&self) -> u64 {
        (self.amount * COST_STEPS).round() as u64
    }

    /// `None` if the two are in different units.
    pub fn against(&self, other: &Self) -> Option<Comparison> {
        match (self.steps(), other.steps()) {
            (0, 0) => Some(Comparison::Same),
            (0, _) => Some(Comparison::Free),
            (_, 0) => Some(Comparison::NotFree),
            _ if self.measure != other.measure => None,
            (own, others) if own == others => Some(Comparison::Same),
            _ => Some(Comparison::Times(self.amount / other.amount)),
        }
    }
}

/// All that decides a place's rank, the weightiest first.
#[derive(Clone, Copy, Debug)]
pub struct Merit<'a> {
    pub catches: Catches,
    pub cost: Option<Hourly<'a>>,
    is_default: bool,
    has_whole_nodes: bool,
    /// Large nodes and long queues are left to the jobs that need them.
    largest_memory: u64,
    longest_time: Duration,
}

/// What puts one place before another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    Catches,
    Cost,
    /// The other's cost is not known, not firm, or in another unit.
    KnownCost,
    Default,
    Fit,
    /// Nothing but the order of the policy.
    None,
}

impl<'a> Merit<'a> {
    pub fn of(policy: &Policy, trial: &Trial<'a>, catches: Catches, tool: Tool) -> Self {
        let partition = trial.partition;
        let default = partitions::default(policy, tool);
        let memory = partition.nodes.iter().map(|node| node.memory.0).max();
        let limit = policy.time_limit(partition).map(|limit| limit.value);
        let charge = trial.charge.as_ref().ok();
        Self {
            catches,
            cost: charge.map(|charge| Hourly::of(policy, partition, charge)),
            is_default: default.is_some_and(|name| name.value == partition.name),
            has_whole_nodes: partition.whole_nodes,
            largest_memory: memory.unwrap_or(u64::MAX),
            longest_time: limit.unwrap_or(Duration::UNLIMITED),
        }
    }

    /// For a trial of a job as the reader wrote it, whatever that says of requeueing.
    pub(super) fn of_trial(policy: &Policy, trial: &Trial<'a>, tool: Tool) -> Self {
        let interruption = match &trial.preemption {
            Some(preemption) => preemption.mode,
            None if trial.restart_demand.is_some() => Interruption::Requeue,
            None => Interruption::None,
        };
        let catches = Catches::of(policy, trial, tool, interruption, &trial.findings);
        Self::of(policy, trial, catches, tool)
    }

    fn firm_cost(&self) -> Option<Hourly<'a>> {
        self.cost.filter(Hourly::is_firm)
    }

    /// The site's default loses its place only to a cost that is known to be lower.
    fn cost_rank(&self, usual: Option<Measure>) -> u64 {
        match self.firm_cost() {
            Some(cost) if cost.steps() == 0 || Some(cost.measure) == usual => cost.steps(),
            _ if self.is_default => 0,
            _ => u64::MAX,
        }
    }

    /// `later` is one that ranks below it.
    pub fn wins_over(&self, later: &Self) -> Criterion {
        let usual = self.firm_cost().map(|cost| cost.measure);
        let fit = |it: &Self| (it.has_whole_nodes, it.largest_memory, it.longest_time);
        let is_cheaper = usual.is_some() && self.cost_rank(usual) < later.cost_rank(usual);
        if self.catches != later.catches {
            Criterion::Catches
        } else if is_cheaper && later.cost_rank(usual) < u64::MAX {
            Criterion::Cost
        } else if self.is_default && !later.is_default {
            Criterion::Default
        } else if is_cheaper {
            Criterion::KnownCost
        } else if fit(self) != fit(later) {
            Criterion::Fit
        } else {
            Criterion::None
        }
    }
}

/// The best first.
pub fn sort_by_merit<'a, T>(places: &mut [T], merit: impl Fn(&T) -> Merit<'a>) {
    // The last sort counts most.
    sort_by_rank(places, |place| merit(place).longest_time.0);
    sort_by_rank(places, |place| merit(place).largest_memory);
    sort_by_rank(places, |place| merit(place).has_whole_nodes.into());
    sort_by_rank(places, |place| (!merit(place).is_default).into());
    sort_by_rank(places, |place| merit(place).catches.rank());
    for peers in places.chunk_by_mut(|one, other| merit(one).catches == merit(other).catches) {
        let mut costs = peers.iter().filter_map(|place| merit(place).firm_cost());
        let usual = costs.find(|cost| cost.steps() > 0).map(|cost| cost.measure);
        sort_by_rank(peers, |place| merit(place).cost_rank(usual));
    }
}

/// Those that take and suit the job by merit, then those that only take it, then the rest.
pub(super) fn sort_trials<'a>(policy: &Policy, trials: &mut Vec<Trial<'a>>, tool: Tool) {
    let rate = |trial: Trial<'a>| (Merit::of_trial(policy, &trial, tool), trial);
    let mut rated: Vec<(Merit, Trial)> = trials.drain(..).map(rate).collect();
    sort_by_merit(&mut rated, |(merit, _)| *merit);
    sort_by_rank(&mut rated, |(_, trial)| trial.mismatch.is_some().into());
    sort_by_rank(&mut rated, |(_, trial)| trial.verdict().is_no().into());
    trials.extend(rated.into_iter().map(|(_, trial)| trial));
}
