//! Puts jobs to the checker, partition by partition, and lays the answers side by side.

use super::runs::{Run, runs};
use super::{Cell, Spot};
use crate::engine::plan::marks;
use crate::engine::plan::rating::Rating;
use crate::engine::plan::setup::Setup;
use crate::engine::plan::wish::Quantity;
use crate::engine::policy::Partition;
use crate::engine::routing::catches::{Catch, Catches};
use crate::engine::routing::ranking::sort_by_merit;
use crate::engine::unchecked::Unchecked;

/// One partition, for jobs of up to so many minutes.
struct Column {
    minutes: u64,
    runs: Vec<Run<Option<Spot>>>,
}

#[derive(Clone, PartialEq)]
struct Ranked {
    first: Option<Spot>,
    others: Vec<Spot>,
}

pub struct Survey<'a> {
    setup: Setup<'a>,
    axis: Quantity,
    /// The ladder of sizes, from the least.
    sizes: Vec<u64>,
    /// For each partition, the shortest first.
    columns: Vec<Vec<Column>>,
}

impl<'a> Survey<'a> {
    pub fn new(setup: Setup<'a>, axis: Quantity) -> Self {
        let mut survey = Self {
            sizes: marks::ladder(&setup.wish, axis),
            columns: Vec::new(),
            setup,
            axis,
        };
        let partitions = survey.setup.policy.partitions.iter().enumerate();
        survey.columns = partitions
            .map(|(index, partition)| survey.columns_of(index, partition))
            .collect();
        survey
    }

    /// The end of each band.
    pub fn times(&self) -> Vec<u64> {
        let columns = self.columns.iter().flatten();
        marks::tidy(columns.map(|it| it.minutes).collect(), 1, self.longest())
    }

    fn longest(&self) -> u64 {
        let ladder = marks::ladder(&self.setup.wish, Quantity::Time);
        ladder.last().copied().unwrap_or(1)
    }

    fn tidy_sizes(&self, marks: Vec<u64>) -> Vec<u64> {
        let least = self.sizes.first().copied().unwrap_or(1);
        marks::tidy(marks, least, self.sizes.last().copied().unwrap_or(1))
    }

    fn columns_of(&self, index: usize, partition: &'a Partition) -> Vec<Column> {
        let policy = self.setup.policy;
        let spot = |minutes, size| best_among(&self.setup_at(minutes, size), index..index + 1);
        let mut times = marks::of(policy, partition, Quantity::Time);
        if marks::has_curves(policy) {
            times.extend(marks::ladder(&self.setup.wish, Quantity::Time));
            // Such a limit on another size than the axis's makes a straight edge, which is found exactly.
            let smallest = self.sizes.first().copied().unwrap_or(1);
            let marks = marks::tidy(times.clone(), 1, self.longest());
            let edges = runs(&marks, &mut |minutes| spot(minutes, smallest));
            times.extend(edges.iter().map(|run| run.last));
        }
        let own_sizes = marks::of(policy, partition, self.axis);
        let sizes = self.tidy_sizes([own_sizes, self.sizes.clone()].concat());
        let column = |minutes| Column {
            minutes,
            runs: runs(&sizes, &mut |size| spot(minutes, size)),
        };
        let times = marks::tidy(times, 1, self.longest());
        times.into_iter().map(column).collect()
    }

    fn setup_at(&self, minutes: u64, size: u64) -> Setup<'a> {
        let wish = self.setup.wish.clone().with(Quantity::Time, minutes);
        self.setup.with_wish(wish.with(self.axis, size))
    }

    /// For jobs of this many minutes, which end a band.
    pub fn cells(&self, minutes: u64) -> Vec<Cell> {
        let columns: Vec<&Column> = self
            .columns
            .iter()
            .filter_map(|all| all.iter().find(|column| column.minutes >= minutes))
            .collect();
        let spots_at = |size| -> Vec<Spot> {
            let spot = |column: &&Column| {
                column
                    .runs
                    .iter()
                    .find(|it| it.last >= size)?
                    .answer
                    .clone()
            };
            columns.iter().filter_map(spot).collect()
        };
        let edges = columns.iter().flat_map(|column| &column.runs);
        let edges = self.tidy_sizes(edges.map(|run| run.last).collect());
        let mut ask = |size| self.ranked(spots_at(size), minutes, size);
        let mut start = self.sizes.first().copied().unwrap_or(1);
        let cell = |run: Run<Ranked>| Cell {
            sizes: std::mem::replace(&mut start, run.last + 1)..=run.last,
            first: run.answer.first,
            others: run.answer.others,
        };
        runs(&edges, &mut ask).into_iter().map(cell).collect()
    }

    /// Only the first is picked out, since the order of the rest would make needless edges.
    fn ranked(&self, mut others: Vec<Spot>, minutes: u64, size: u64) -> Ranked {
        let best = self.best_of(&others, minutes, size);
        let position = others.iter().position(|spot| Some(spot.partition) == best);
        let first = position.map(|position| others.remove(position));
        // As in a plan.
        if first.as_ref().is_some_and(|it| it.catches.are_ordinary()) {
            others.retain(|spot| !spot.catches.has(Catch::WholeNodes));
        }
        Ranked { first, others }
    }

    /// Costs change with the size, so those with the mildest catches are checked again.
    fn best_of(&self, spots: &[Spot], minutes: u64, size: u64) -> Option<usize> {
        let is_offered = |spot: &&Spot| {
            let partition = self.setup.policy.partitions.get(spot.partition);
            partition.is_some_and(|partition| !self.setup.lacks_owner_of(partition))
        };
        let offered = || spots.iter().filter(is_offered);
        let mildest = offered().map(|spot| spot.catches).min()?;
        let rivals = offered().filter(|spot| spot.catches == mildest);
        let rivals: Vec<usize> = rivals.map(|spot| spot.partition).collect();
        match rivals.as_slice() {
            [only] => Some(*only),
            _ => Some(best_among(&self.setup_at(minutes, size), rivals)?.partition),
        }
    }
}

/// Of these partitions, by their places in the policy.
pub fn best_among(setup: &Setup, partitions: impl IntoIterator<Item = usize>) -> Option<Spot> {
    let rate = |index: usize| Some((index, best_in(setup, setup.policy.partitions.get(index)?)?));
    let mut rated: Vec<(usize, Rating)> = partitions.into_iter().filter_map(rate).collect();
    sort_by_merit(&mut rated, |(_, rating)| rating.merit);
    let (index, best) = rated.first()?;
    Some(spot(setup, *index, best))
}

fn best_in<'a>(setup: &Setup<'a>, partition: &'a Partition) -> Option<Rating<'a>> {
    let mut ratings = Vec::new();
    for rating in setup.ratings_in(partition) {
        // Nothing that names a QOS can rank above it.
        if rating.merit.catches == Catches::default() {
            return Some(rating);
        }
        ratings.push(rating);
    }
    sort_by_merit(&mut ratings, |rating| rating.merit);
    ratings.into_iter().next()
}

fn spot(setup: &Setup, partition: usize, rating: &Rating) -> Spot {
    let attempt = &rating.attempt;
    let place = attempt.place;
    let lacks = |figure| attempt.report.unchecked.contains(&figure);
    let spare = attempt.spare_capacity.iter();
    Spot {
        partition,
        name: place.partition.name_for(setup.wish.account.as_deref()),
        standing: place.partition.standing(),
        capacity: place.partition.capacity,
        qos: place.qos.map(|qos| qos.name.clone()),
        catches: rating.merit.catches,
        spare_capacity: spare.map(|spare| spare.summary.clone()).collect(),
        is_time_open: lacks(Unchecked::TimeLimit),
        is_size_open: lacks(Unchecked::NodeSizes),
    }
}
