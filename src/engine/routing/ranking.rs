//! Which of two places is the better for a job. The planner, the map and the checker's offers all follow this.

use super::suiting::Mismatch;
use super::{Trial, partitions};
use crate::engine::finding::{Finding, Verdict};
use crate::engine::order::sort_by_rank;
use crate::engine::policy::{Capacity, Interruption, Policy, Standing};
use crate::engine::request::Tool;
use crate::engine::text::Unit;
use crate::engine::units::Duration;

/// Costs that differ by less than one part in this many are the same.
const COST_STEPS: f64 = 1e6;

/// What a place asks in return, from the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Catch {
    /// The job must name a QOS, whose priority the policy does not show.
    OtherQos,
    /// The job must name an account, and the reader has given none.
    Account,
    WholeNodes,
    Borrowed,
    Pause,
    UnknownPreemption,
    /// The partition exists only for a group that has nodes of its own.
    OwnNodes,
    /// The reader has yet to answer something.
    Question,
    /// Something that only the cluster knows could stop the job.
    Doubt,
    Restart,
    Cancel,
    NotInForce,
}

impl Catch {
    /// Whether a place with no graver catch is still an ordinary one.
    pub fn is_ordinary(self) -> bool {
        self <= Self::Account
    }

    /// One bit for each, so that a graver one outweighs all milder ones.
    pub fn burden(catches: &[Self]) -> u64 {
        catches.iter().map(|&catch| 1 << catch as u64).sum()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::OtherQos => "other-qos",
            Self::Account => "account",
            Self::WholeNodes => "whole-nodes",
            Self::Borrowed => "borrowed",
            Self::OwnNodes => "own-nodes",
            Self::Pause => "pause",
            Self::UnknownPreemption => "unknown-preemption",
            Self::Question => "question",
            Self::Doubt => "doubt",
            Self::Restart => "restart",
            Self::Cancel => "cancel",
            Self::NotInForce => "not-in-force",
        }
    }

    fn of_interruption(interruption: Interruption) -> Option<Self> {
        match interruption {
            Interruption::None => None,
            Interruption::Suspend => Some(Self::Pause),
            Interruption::Unknown => Some(Self::UnknownPreemption),
            Interruption::Requeue => Some(Self::Restart),
            Interruption::Cancel => Some(Self::Cancel),
        }
    }

    /// Those that follow from the partition and from what was found there.
    pub fn all_of(trial: &Trial, interruption: Interruption, findings: &[Finding]) -> Vec<Self> {
        let partition = trial.partition;
        let is_out_of_service = partition.staged || partition.closed;
        let open = || findings.iter().filter(|it| it.verdict == Verdict::Depends);
        let is_doubt = |finding: &Finding| finding.question.is_none() && !is_out_of_service;
        let tests = [
            (
                Self::WholeNodes,
                trial.mismatch == Some(Mismatch::ForWholeNodes),
            ),
            (Self::Borrowed, partition.capacity == Capacity::Borrowed),
            (Self::OwnNodes, partition.is_pattern()),
            (Self::Question, open().any(|it| it.question.is_some())),
            (Self::Doubt, open().any(is_doubt)),
            (
                Self::NotInForce,
                is_out_of_service || partition.rollout.is_some(),
            ),
        ];
        let holding = tests.into_iter().filter(|(_, holds)| *holds);
        let mut catches: Vec<Self> = holding.map(|(catch, _)| catch).collect();
        catches.extend(Self::of_interruption(interruption));
        catches
    }
}

/// What a cost is counted in. Only costs in the same can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Measure<'a> {
    /// Slurm's own, whether a partition's weights make that core-hours or something else.
    Billing,
    OfTariff(Unit<'a>),
}

/// All that decides a place's rank, the weightiest first.
#[derive(Clone, Copy, Debug)]
pub struct Merit<'a> {
    burden: u64,
    /// The most that an hour costs, in money if it has a price.
    cost: Option<(Measure<'a>, f64)>,
    /// A figure that the site has not published decides nothing.
    is_cost_illustrative: bool,
    is_default: bool,
    has_whole_nodes: bool,
    /// Large nodes and long queues are left to the jobs that need them.
    largest_memory: u64,
    longest_time: Duration,
}

impl<'a> Merit<'a> {
    pub fn of(policy: &Policy, trial: &Trial<'a>, catches: &[Catch], tool: Tool) -> Self {
        let partition = trial.partition;
        let default = partitions::default(policy, tool);
        let memory = partition.nodes.iter().map(|node| node.memory.0).max();
        let limit = policy.time_limit(partition).map(|limit| limit.value);
        let charge = trial.charge.as_ref().ok();
        Self {
            burden: Catch::burden(catches),
            cost: charge.map(|charge| match charge.price {
                Some(price) => (Measure::OfTariff(price.currency), price.hourly.most),
                None if policy.tariff(partition).is_none() => {
                    (Measure::Billing, charge.hourly.most)
                }
                None => (Measure::OfTariff(charge.unit), charge.hourly.most),
            }),
            is_cost_illustrative: charge.is_some_and(|it| it.standing == Standing::Illustrative),
            has_whole_nodes: partition.whole_nodes,
            is_default: default.is_some_and(|name| name.value == partition.name),
            largest_memory: memory.unwrap_or(u64::MAX),
            longest_time: limit.unwrap_or(Duration::UNLIMITED),
        }
    }

    /// How many times as much as `other` this costs. `None` if the two cannot be compared.
    pub fn cost_against(&self, other: &Self) -> Option<f64> {
        let ((unit, own), (other_unit, others)) = self.cost.zip(other.cost)?;
        match (own == others, others > 0.0) {
            _ if unit != other_unit => None,
            (true, _) => Some(1.0),
            (false, true) => Some(own / others),
            (false, false) => None,
        }
    }

    pub fn is_default(&self) -> bool {
        self.is_default
    }

    pub fn is_cost_illustrative(&self) -> bool {
        self.is_cost_illustrative
    }

    /// Whether its cost has a say in its rank.
    pub fn has_firm_cost(&self) -> bool {
        self.cost.is_some() && !self.is_cost_illustrative
    }

    /// A cost in another unit ranks as one that is not known.
    fn cost_rank(&self, unit: Option<Measure>) -> u64 {
        match self.cost.filter(|_| self.has_firm_cost()) {
            Some((_, 0.0)) => 0,
            Some((own, amount)) if Some(own) == unit => (amount * COST_STEPS).round() as u64,
            _ => u64::MAX,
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
    sort_by_rank(places, |place| merit(place).burden);
    let usual_unit = places.iter().find_map(|place| Some(merit(place).cost?.0));
    sort_by_rank(places, |place| merit(place).cost_rank(usual_unit));
    sort_by_rank(places, |place| merit(place).burden);
}

/// Those that take and suit the job by merit, then those that only take it, then the rest.
pub(super) fn sort_trials<'a>(policy: &Policy, trials: &mut Vec<Trial<'a>>, tool: Tool) {
    let rate = |trial: Trial<'a>| {
        let catches = Catch::all_of(&trial, trial.interruption(), &trial.findings);
        (Merit::of(policy, &trial, &catches, tool), trial)
    };
    let mut rated: Vec<(Merit, Trial)> = trials.drain(..).map(rate).collect();
    sort_by_merit(&mut rated, |(merit, _)| *merit);
    sort_by_rank(&mut rated, |(_, trial)| trial.mismatch.is_some().into());
    sort_by_rank(&mut rated, |(_, trial)| trial.verdict().is_no().into());
    trials.extend(rated.into_iter().map(|(_, trial)| trial));
}

impl Trial<'_> {
    /// What preemption can do here, whatever the job says of requeueing.
    fn interruption(&self) -> Interruption {
        match (&self.preemption, &self.restart_demand) {
            (Some(preemption), _) => preemption.mode,
            (None, Some(_)) => Interruption::Requeue,
            (None, None) => Interruption::None,
        }
    }
}
