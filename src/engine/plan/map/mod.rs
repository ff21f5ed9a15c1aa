//! The policy as a picture: where a job would go, by its time and one of its sizes.
//!
//! Each edge is found by putting jobs to the checker until two neighbours get different answers.

mod marks;
mod runs;
mod survey;

pub use marks::ladder;

use super::attempt::Setup;
use super::places::{self, TooManyPlaces};
use super::wish::{Brief, Quantity};
use crate::engine::limits;
use crate::engine::policy::{Capacity, Policy};
use crate::engine::routing::ranking::Catch;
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
    pub is_illustrative: bool,
    pub capacity: Capacity,
    /// The one that the job must name.
    pub qos: Option<String>,
    pub catches: Vec<Catch>,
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
    /// The first choice, and then the others in the policy's order. Empty if none takes the job.
    pub spots: Vec<Spot>,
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
    pub fn of(policy: &Policy, brief: &Brief, axis: Quantity) -> Result<Self, TooManyPlaces> {
        places::count_within(policy, limits::MAPPED_PLACES)?;
        let survey = Survey::new(Setup::of(policy, brief), axis);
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
        Ok(Self {
            axis,
            bands,
            has_curves: marks::has_curves(policy),
        })
    }

    /// The minutes at which it ends.
    pub fn longest(&self) -> u64 {
        self.bands.last().map_or(0, |band| *band.minutes.end())
    }

    /// `None` off the map.
    pub fn spots_at(&self, minutes: u64, size: u64) -> Option<&[Spot]> {
        let mut bands = self.bands.iter();
        let band = bands.find(|band| band.minutes.contains(&minutes))?;
        Some(&band.cell_at(size)?.spots)
    }
}

/// For the brief's own amounts, without a look at its command.
pub fn first_choice(policy: &Policy, brief: &Brief) -> Option<Spot> {
    places::count_within(policy, limits::MAPPED_PLACES).ok()?;
    let setup = Setup::of(policy, brief);
    survey::best_among(&setup, 0..policy.partitions.len())
}

impl Spot {
    pub fn can_stop_it(&self) -> bool {
        self.catches.contains(&Catch::Restart) || self.catches.contains(&Catch::Cancel)
    }
}

impl Band {
    pub fn cell_at(&self, size: u64) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.sizes.contains(&size))
    }
}
