//! The policy as a picture: where a job would go, by its time and one of its sizes.
//!
//! Each edge is found by putting jobs to the checker until two neighbours get different answers.

mod runs;
mod survey;

pub use super::marks::{DAY, HOUR, ladder};

use super::effort::TooLarge;
use super::marks;
use super::setup::Setup;
use super::wish::{Brief, Quantity};
use crate::engine::limits;
use crate::engine::policy::{Capacity, Policy, Standing};
use crate::engine::routing::catches::Catches;
use std::ops::RangeInclusive;
use survey::Survey;

/// What the upright axis can show.
pub const AXES: [Quantity; 3] = [Quantity::Cpus, Quantity::Memory, Quantity::Gpus];

/// A partition as it takes one job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    /// Its place in the policy.
    pub partition: usize,
    pub name: String,
    pub standing: Standing,
    pub capacity: Capacity,
    /// The one that the job must name.
    pub qos: Option<String>,
    pub catches: Catches,
    /// What it may also use, in the policy's words.
    pub spare_capacity: Vec<String>,
    /// The policy has no published limit on time, or on size.
    pub is_time_open: bool,
    pub is_size_open: bool,
}

/// Sizes that fare alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub sizes: RangeInclusive<u64>,
    /// `None` if a plan would offer nothing.
    pub first: Option<Spot>,
    /// In the policy's order. They include an owner's partition even without an account.
    pub others: Vec<Spot>,
}

/// Times that fare alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Band {
    pub minutes: RangeInclusive<u64>,
    /// The smallest first, without gaps.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    pub axis: Quantity,
    /// The shortest first, without gaps.
    pub bands: Vec<Band>,
    /// A limit on size times time makes a curved edge. It is drawn in steps, on its safe side.
    pub has_curves: bool,
}

impl Map {
    /// The brief's own time and amount on the axis do not count.
    pub fn of(policy: &Policy, brief: &Brief, axis: Quantity) -> Result<Self, TooLarge> {
        let setup = Setup::of(policy, brief, limits::CHECKS_OF_A_MAP);
        let survey = Survey::new(setup.clone(), axis);
        let mut bands: Vec<Band> = Vec::new();
        for end in survey.times() {
            let cells = survey.cells(end);
            match bands.last_mut() {
                Some(last) if last.cells == cells => last.minutes = *last.minutes.start()..=end,
                last => {
                    let start = last.map_or(1, |last| last.minutes.end() + 1);
                    let minutes = start..=end;
                    bands.push(Band { minutes, cells });
                }
            }
        }
        setup.effort.sufficed()?;
        Ok(Self {
            axis,
            bands,
            has_curves: marks::has_curves(policy),
        })
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.bands.iter().flat_map(|band| &band.cells)
    }

    /// The minutes at which it ends.
    pub fn longest(&self) -> u64 {
        self.bands.last().map_or(0, |band| *band.minutes.end())
    }
}

/// For the brief's own amounts, without a look at its command.
pub fn first_choice(policy: &Policy, brief: &Brief) -> Option<Spot> {
    let setup = Setup::of(policy, brief, limits::CHECKS_OF_A_PLAN);
    let partitions = policy.partitions.iter().enumerate();
    let offered = partitions.filter(|(_, partition)| !setup.lacks_owner_of(partition));
    survey::best_among(&setup, offered.map(|(index, _)| index))
}

impl Cell {
    pub fn spots(&self) -> impl Iterator<Item = &Spot> {
        self.first.iter().chain(&self.others)
    }
}

impl Band {
    pub fn cell_at(&self, size: u64) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.sizes.contains(&size))
    }
}
