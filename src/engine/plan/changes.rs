//! The nearest wishes that have a place, for one that has none.

use super::attempt::{Rating, Setup};
use super::wish::{Quantity, Wish, Work};
use crate::engine::routing::Facts;
use crate::engine::routing::ranking::sort_by_merit;

/// In the order in which they are kept as they are, if several must shrink. Time is the easiest to give up.
const SHRINKABLE: [Quantity; 5] = [
    Quantity::Gpus,
    Quantity::Memory,
    Quantity::Cpus,
    Quantity::Tasks,
    Quantity::Time,
];
const MOST_NODES: u64 = 16;
const GIB: u64 = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub how: How,
    pub wish: Wish,
    /// The best place for the changed wish.
    pub partition: String,
    /// The partition's name, or the limit that the change meets, is not published.
    pub is_illustrative: bool,
    pub qos: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum How {
    Less(Quantity),
    LessOfSeveral,
    MoreNodes,
    /// The wish stays, and the reader asks support for a QOS or partition.
    Access,
}

/// What a changed wish must get.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    AnyPlace,
    OrdinaryPlace,
}

struct Search<'s, 'a> {
    setup: &'s Setup<'a>,
    aim: Aim,
}

pub fn nearest(setup: &Setup, aim: Aim) -> Vec<Change> {
    let search = Search { setup, aim };
    let wish = &setup.wish;
    let mut changes = Vec::new();
    for quantity in SHRINKABLE.into_iter().rev() {
        let smaller = search.most_of(wish, quantity);
        changes.extend(smaller.and_then(|wish| search.change(How::Less(quantity), wish)));
    }
    if changes.is_empty() {
        changes.extend(search.less_of_several());
    }
    changes.extend(search.more_nodes());
    changes.extend(search.access());
    changes
}

/// The same work on more nodes, the fewest first.
fn spreads(wish: &Wish) -> Vec<Wish> {
    match wish.work {
        Work::Threads => {
            let mut parallel = wish.clone();
            parallel.work = Work::Mpi;
            vec![parallel]
        }
        Work::Training => {
            let gpus = wish.amount(Quantity::Gpus);
            let counts = wish.amount(Quantity::Nodes) + 1..=gpus.min(MOST_NODES);
            let even = counts.filter(|&nodes| gpus.is_multiple_of(nodes));
            even.map(|nodes| wish.clone().with(Quantity::Nodes, nodes))
                .collect()
        }
        Work::Mpi | Work::Array | Work::Shell => Vec::new(),
    }
}

/// Of the places that a plan could offer.
fn ratings<'a>(setup: &Setup<'a>) -> impl Iterator<Item = Rating<'a>> {
    let has_account = setup.wish.account.is_some();
    let partitions = setup.policy.partitions.iter();
    let named = partitions.filter(move |partition| has_account || !partition.is_pattern());
    let attempts = named.flat_map(|partition| setup.attempts_in(partition));
    attempts.filter_map(|attempt| setup.rate(attempt))
}

impl<'a> Search<'_, 'a> {
    fn setup_for(&self, wish: &Wish) -> Setup<'a> {
        Setup {
            wish: wish.clone(),
            ..self.setup.clone()
        }
    }

    fn has_place(&self, wish: &Wish) -> bool {
        let setup = self.setup_for(wish);
        let mut rated = ratings(&setup);
        rated.any(|rating| self.aim == Aim::AnyPlace || rating.is_ordinary())
    }

    fn change(&self, how: How, wish: Wish) -> Option<Change> {
        let setup = self.setup_for(&wish);
        let mut rated = Vec::from_iter(ratings(&setup));
        sort_by_merit(&mut rated, |rating| rating.merit);
        let best = rated.first()?;
        let place = best.attempt.place;
        (self.aim == Aim::AnyPlace || best.is_ordinary()).then(|| Change {
            partition: place.partition.name_for(wish.account.as_deref()),
            is_illustrative: place.partition.has_illustrative_figures(),
            qos: place.qos.map(|qos| qos.name.clone()),
            how,
            wish,
        })
    }

    /// The wish with as much of this as has a place, which is less than it asks for.
    fn most_of(&self, wish: &Wish, quantity: Quantity) -> Option<Wish> {
        let with = |amount| wish.clone().with(quantity, amount);
        let least = wish.work.least(quantity).max(1);
        let mut too_much = wish.amount(quantity);
        let mut enough = too_much / 2;
        // Halving, since the least of all can be under a minimum.
        while enough >= least && !self.has_place(&with(enough)) {
            too_much = enough;
            enough /= 2;
        }
        if enough < least {
            return None;
        }
        while too_much - enough > 1 {
            let middle = enough.midpoint(too_much);
            match self.has_place(&with(middle)) {
                true => enough = middle,
                false => too_much = middle,
            }
        }
        let rounded = enough - enough % GIB;
        let is_tidy = quantity == Quantity::Memory && rounded > 0 && self.has_place(&with(rounded));
        Some(with(if is_tidy { rounded } else { enough }))
    }

    /// With less time too, if that alone is not enough. Nothing if less time would do on one node.
    fn more_nodes(&self) -> Option<Change> {
        let wish = &self.setup.wish;
        let spreads = spreads(wish);
        let whole = spreads
            .iter()
            .find(|spread| self.has_place(spread))
            .cloned();
        let shorter = || {
            let needs_nodes = self.most_of(wish, Quantity::Time).is_none();
            let mut spreads = spreads.iter().filter(|_| needs_nodes);
            spreads.find_map(|spread| self.most_of(spread, Quantity::Time))
        };
        self.change(How::MoreNodes, whole.or_else(shorter)?)
    }

    /// From the smallest job, each amount in turn grows as far as it can.
    fn less_of_several(&self) -> Option<Change> {
        let wish = &self.setup.wish;
        let shrink = |smaller: Wish, quantity| smaller.with(quantity, wish.amount(quantity).min(1));
        let mut smaller = SHRINKABLE.into_iter().fold(wish.clone(), shrink);
        if !self.has_place(&smaller) {
            return None;
        }
        for quantity in SHRINKABLE {
            let whole = smaller.clone().with(quantity, wish.amount(quantity));
            smaller = match self.has_place(&whole) {
                true => whole,
                false => self.most_of(&whole, quantity).unwrap_or(smaller),
            };
        }
        self.change(How::LessOfSeveral, smaller)
    }

    /// A place that only the reader's own answers or associations rule out.
    fn access(&self) -> Option<Change> {
        let unknown = Setup {
            facts: Facts::default(),
            ..self.setup.clone()
        };
        let search = Search {
            setup: &unknown,
            aim: Aim::AnyPlace,
        };
        let wish = self.setup.wish.clone();
        let change = search.change(How::Access, wish);
        change.filter(|_| self.aim == Aim::AnyPlace)
    }
}
