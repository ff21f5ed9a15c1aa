//! The nearest wishes that have a place, for one that has none.

use super::marks;
use super::rating::Rating;
use super::setup::Setup;
use super::wish::{Quantity, Wish, Work};
use crate::engine::policy::Standing;
use crate::engine::routing::Facts;
use crate::engine::routing::catches::Catches;
use crate::engine::routing::ranking::sort_by_merit;
use crate::engine::units::GIB;

/// In the order in which they are kept as they are, if several must shrink. Time is the easiest to give up.
const SHRINKABLE: [Quantity; 5] = [
    Quantity::Gpus,
    Quantity::Memory,
    Quantity::Cpus,
    Quantity::Tasks,
    Quantity::Time,
];
const MOST_NODES: u64 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub how: How,
    pub wish: Wish,
    /// The best place for the changed wish.
    pub partition: String,
    /// Of its name, and of the limit that the change meets.
    pub standing: Standing,
    pub qos: Option<String>,
    pub catches: Catches,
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
enum Aim {
    AnyPlace,
    OrdinaryPlace,
}

struct Search<'s, 'a> {
    setup: &'s Setup<'a>,
    aim: Aim,
}

pub fn to_an_ordinary_place(setup: &Setup) -> Vec<Change> {
    let aim = Aim::OrdinaryPlace;
    Search { setup, aim }.nearest()
}

/// To an ordinary one, if there is any.
pub fn to_any_place(setup: &Setup) -> Vec<Change> {
    let aim = Aim::AnyPlace;
    let mut changes = to_an_ordinary_place(setup);
    if changes.is_empty() {
        changes = Search { setup, aim }.nearest();
    }
    // A place that only the reader's own answers or associations rule out.
    let setup = &Setup {
        facts: Facts::default(),
        ..setup.clone()
    };
    changes.extend(Search { setup, aim }.change(How::Access, setup.wish.clone()));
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
    let partitions = setup.policy.partitions.iter();
    let named = partitions.filter(|partition| !setup.lacks_owner_of(partition));
    named.flat_map(|partition| setup.ratings_in(partition))
}

impl Search<'_, '_> {
    fn nearest(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for quantity in SHRINKABLE.into_iter().rev() {
            let smaller = self.most_of(&self.setup.wish, quantity);
            changes.extend(smaller.and_then(|wish| self.change(How::Less(quantity), wish)));
        }
        let is_time_enough = changes.iter().any(|it| it.how == How::Less(Quantity::Time));
        if changes.is_empty() {
            changes.extend(self.less_of_several());
        }
        let mut spread = self.on_more_nodes();
        if spread.is_none() && !is_time_enough {
            spread = self.shorter_on_more_nodes();
        }
        changes.extend(spread.and_then(|wish| self.change(How::MoreNodes, wish)));
        changes
    }

    fn will_do(&self, rating: &Rating) -> bool {
        self.aim == Aim::AnyPlace || rating.merit.catches.are_ordinary()
    }

    fn has_place(&self, wish: &Wish) -> bool {
        let setup = self.setup.with_wish(wish.clone());
        wish.flaw().is_none() && ratings(&setup).any(|rating| self.will_do(&rating))
    }

    /// `None` too if the effort has run out, since a better place may then have been missed.
    fn change(&self, how: How, wish: Wish) -> Option<Change> {
        let setup = self.setup.with_wish(wish.clone());
        let mut rated = Vec::from_iter(ratings(&setup));
        setup.effort.sufficed().ok()?;
        sort_by_merit(&mut rated, |rating| rating.merit);
        let best = rated.first().filter(|best| self.will_do(best))?;
        let place = best.attempt.place;
        Some(Change {
            partition: best.attempt.trial()?.name.clone(),
            standing: place.partition.standing(),
            qos: place.qos.map(|qos| qos.name.clone()),
            catches: best.merit.catches,
            how,
            wish,
        })
    }

    /// The greatest first: halves, and the policy's own figures, around which a window may lie.
    fn lesser_amounts(&self, amount: u64, quantity: Quantity) -> Vec<u64> {
        let policy = self.setup.policy;
        let halving = std::iter::successors(Some(amount), |&more| (more > 1).then_some(more / 2));
        let mut amounts: Vec<u64> = halving.collect();
        for partition in &policy.partitions {
            amounts.extend(marks::of(policy, partition, quantity));
        }
        let mut amounts = marks::tidy(amounts, 1, amount.max(1));
        amounts.pop();
        amounts.reverse();
        amounts
    }

    /// The wish with as much of this as has a place, which is less than it asks for.
    fn most_of(&self, wish: &Wish, quantity: Quantity) -> Option<Wish> {
        let with = |amount| wish.clone().with(quantity, amount);
        let mut too_much = wish.amount(quantity);
        let mut lesser = self.lesser_amounts(too_much, quantity).into_iter();
        let mut enough = loop {
            let amount = lesser.next()?;
            if self.has_place(&with(amount)) {
                break amount;
            }
            too_much = amount;
        };
        // Most limits are among the figures.
        let mut next = enough + 1;
        while next < too_much {
            match self.has_place(&with(next)) {
                true => enough = next,
                false => too_much = next,
            }
            next = enough.midpoint(too_much).max(enough + 1);
        }
        let rounded = enough - enough % GIB;
        let is_tidy = quantity == Quantity::Memory && rounded > 0 && self.has_place(&with(rounded));
        Some(with(if is_tidy { rounded } else { enough }))
    }

    fn on_more_nodes(&self) -> Option<Wish> {
        let mut spreads = spreads(&self.setup.wish).into_iter();
        spreads.find(|spread| self.has_place(spread))
    }

    fn shorter_on_more_nodes(&self) -> Option<Wish> {
        let mut spreads = spreads(&self.setup.wish).into_iter();
        spreads.find_map(|spread| self.most_of(&spread, Quantity::Time))
    }

    /// From the smallest job, each amount in turn grows as far as it can.
    fn less_of_several(&self) -> Option<Change> {
        let wish = &self.setup.wish;
        let shrink = |smaller: Wish, quantity| smaller.with(quantity, wish.amount(quantity).min(1));
        let mut smaller = SHRINKABLE
            .into_iter()
            .fold(wish.clone(), shrink)
            .with(Quantity::Nodes, 1);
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
}
