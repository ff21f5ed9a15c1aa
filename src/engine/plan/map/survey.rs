//! Puts jobs to the checker, partition by partition, and lays the answers side by side.

use super::runs::{Run, runs};
use super::{Cell, Spot, marks};
use crate::engine::plan::attempt::{Rating, Setup};
use crate::engine::plan::wish::Quantity;
use crate::engine::policy::Partition;
use crate::engine::routing::ranking::{Catch, sort_by_merit};
use crate::engine::unchecked::Unchecked;

/// One partition, for jobs of up to so many minutes.
struct Column {
    minutes: u64,
    runs: Vec<Run<Option<Spot>>>,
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
        let mut times = marks::times(policy, partition);
        if marks::has_curves(policy) {
            times.extend(marks::ladder(&self.setup.wish, Quantity::Time));
            // Such a limit on another size than the axis's makes a straight edge, which is found exactly.
            let smallest = self.sizes.first().copied().unwrap_or(1);
            let marks = marks::tidy(times.clone(), 1, self.longest());
            let edges = runs(&marks, &mut |minutes| spot(minutes, smallest));
            times.extend(edges.iter().map(|run| run.last));
        }
        let own_sizes = marks::sizes(policy, partition, self.axis);
        let sizes = self.tidy_sizes([own_sizes, self.sizes.clone()].concat());
        let column = |minutes| Column {
            minutes,
            runs: runs(&sizes, &mut |size| spot(minutes, size)),
        };
        let times = marks::tidy(times, 1, self.longest());
        times.into_iter().map(column).collect()
    }

    fn setup_at(&self, minutes: u64, size: u64) -> Setup<'a> {
        let mut setup = self.setup.clone();
        setup.wish = setup.wish.with(Quantity::Time, minutes);
        setup.wish = setup.wish.with(self.axis, size);
        setup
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
        let cell = |run: Run<Vec<Spot>>| Cell {
            sizes: std::mem::replace(&mut start, run.last + 1)..=run.last,
            spots: run.answer,
        };
        runs(&edges, &mut ask).into_iter().map(cell).collect()
    }

    /// As a plan has them, but only the first is moved to its place: the order of the rest would make needless edges.
    fn ranked(&self, mut spots: Vec<Spot>, minutes: u64, size: u64) -> Vec<Spot> {
        let lightest = spots.iter().map(|spot| Catch::burden(&spot.catches)).min();
        let is_rival = |spot: &&Spot| Some(Catch::burden(&spot.catches)) == lightest;
        let rivals: Vec<usize> = spots
            .iter()
            .filter(is_rival)
            .map(|it| it.partition)
            .collect();
        let first = match rivals.as_slice() {
            [only] => Some(*only),
            _ => best_among(&self.setup_at(minutes, size), rivals).map(|best| best.partition),
        };
        let Some(position) = spots.iter().position(|spot| Some(spot.partition) == first) else {
            return spots;
        };
        let first = spots.remove(position);
        if first.catches.iter().all(|catch| catch.is_ordinary()) {
            spots.retain(|spot| !spot.catches.contains(&Catch::WholeNodes));
        }
        spots.insert(0, first);
        spots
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
    for attempt in setup.attempts_in(partition) {
        let place = attempt.place;
        match setup.rate(attempt) {
            // Nothing that names a QOS can rank above it.
            Some(rating) if place.qos.is_none() && rating.is_ordinary() => return Some(rating),
            rating => ratings.extend(rating),
        }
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
        is_illustrative: place.partition.has_illustrative_figures(),
        capacity: place.partition.capacity,
        qos: place.qos.map(|qos| qos.name.clone()),
        catches: rating.catches.clone(),
        spare_capacity: spare.map(|spare| spare.summary.clone()).collect(),
        is_time_open: lacks(Unchecked::TimeLimit),
        is_size_open: lacks(Unchecked::NodeSizes),
    }
}
