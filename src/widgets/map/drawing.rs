//! The map as shapes, in fractions of its width and height.

use super::scale::{Interval, Scale};
use super::wording;
use crate::engine::order::{descending, sort_by_rank};
use crate::engine::plan::map::{Band, Cell, Map, Spot, ladder};
use crate::engine::plan::{Quantity, Wish};
use crate::engine::policy::Capacity;
use std::ops::RangeInclusive;

/// As many as map.css has.
const COLOURS: usize = 12;
/// On a phone, of one letter and one line.
const LETTER_WIDTH: f64 = 0.029;
const LINE_HEIGHT: f64 = 0.06;

#[derive(Clone, PartialEq)]
pub struct Drawing {
    pub map: Map,
    /// What the map was made for.
    pub wish: Wish,
    pub time: Scale,
    pub size: Scale,
    /// Those that are the first choice somewhere, each partition and QOS once.
    pub firsts: Vec<Spot>,
}

#[derive(Clone, Copy)]
pub struct Area {
    pub times: Interval,
    pub sizes: Interval,
}

/// Where a place takes a job: in the plot as the first choice, or in its lane.
pub struct Patch<'a> {
    pub spot: &'a Spot,
    pub area: Area,
}

pub struct Label {
    pub area: Area,
    pub text: String,
}

/// One partition along the time axis, for a job of one size.
pub struct Lane<'a> {
    pub text: String,
    pub patches: Vec<Patch<'a>>,
}

/// A band in which a partition takes the job.
pub struct Reach<'a> {
    pub minutes: &'a RangeInclusive<u64>,
    pub spot: &'a Spot,
}

fn is_same_place(one: &Spot, other: &Spot) -> bool {
    one.partition == other.partition && one.qos == other.qos
}

/// `areas` come from left to right.
fn joined(areas: &[Area]) -> Vec<Area> {
    let mut joined: Vec<Area> = Vec::new();
    for &area in areas {
        let adjoins =
            |left: &&mut Area| left.sizes == area.sizes && left.times.end == area.times.start;
        match joined.iter_mut().find(adjoins) {
            Some(left) => left.times.end = area.times.end,
            None => joined.push(area),
        }
    }
    joined
}

impl Drawing {
    pub fn of(map: Map, wish: Wish) -> Self {
        let later = map.bands.iter().skip(1);
        let time_edges = later.map(|band| band.minutes.start() - 1).collect();
        let larger = map.bands.iter().flat_map(|band| band.cells.iter().skip(1));
        let size_edges = larger.map(|cell| cell.sizes.start() - 1).collect();
        let mut firsts: Vec<Spot> = Vec::new();
        for first in map.cells().filter_map(|cell| cell.first.as_ref()) {
            if !firsts.iter().any(|known| is_same_place(known, first)) {
                firsts.push(first.clone());
            }
        }
        Self {
            time: Scale::new(Quantity::Time, &ladder(&wish, Quantity::Time), time_edges),
            size: Scale::new(map.axis, &ladder(&wish, map.axis), size_edges),
            map,
            wish,
            firsts,
        }
    }

    /// A class of map.css.
    pub fn colour(&self, spot: &Spot) -> String {
        match self
            .firsts
            .iter()
            .position(|first| is_same_place(first, spot))
        {
            Some(position) => format!("shade{}", position % COLOURS),
            None if spot.capacity == Capacity::Shared => "further".into(),
            None => spot.capacity.label().into(),
        }
    }

    pub fn patches(&self) -> Vec<Patch<'_>> {
        let mut patches = Vec::new();
        for band in &self.map.bands {
            patches.extend(band.cells.iter().filter_map(|cell| self.patch(band, cell)));
        }
        patches
    }

    fn patch<'a>(&self, band: &Band, cell: &'a Cell) -> Option<Patch<'a>> {
        Some(Patch {
            spot: cell.first.as_ref()?,
            area: Area {
                times: self.time.span(&band.minutes),
                sizes: self.size.span(&cell.sizes),
            },
        })
    }

    /// Whether a first choice has no room for its name, so that the key must number them.
    pub fn needs_numbers(&self) -> bool {
        let mut firsts = self.firsts.iter();
        firsts.any(|first| self.label(first, wording::label(first)).is_none())
    }

    pub fn labels(&self) -> Vec<Label> {
        let label = |(number, first): (usize, &Spot)| {
            let named = self.label(first, wording::label(first));
            named.or_else(|| self.label(first, number.to_string()))
        };
        (1..).zip(&self.firsts).filter_map(label).collect()
    }

    /// On the largest of its areas that has room, or else across neighbours of the same height.
    fn label(&self, first: &Spot, text: String) -> Option<Label> {
        let own = self
            .patches()
            .into_iter()
            .filter(|it| is_same_place(it.spot, first));
        let mut areas: Vec<Area> = own.map(|patch| patch.area).collect();
        let mut wider = joined(&areas);
        for list in [&mut areas, &mut wider] {
            sort_by_rank(list, |area| {
                descending((area.times.length() * area.sizes.length() * 1e6) as u64)
            });
        }
        let has_room = |area: &Area| {
            area.times.length() >= LETTER_WIDTH * text.len() as f64
                && area.sizes.length() >= LINE_HEIGHT
        };
        let area = areas.into_iter().chain(wider).find(has_room)?;
        Some(Label { area, text })
    }

    /// For each partition that takes a job of this size at all, in the policy's order.
    pub fn lanes(&self, size: u64) -> Vec<Lane<'_>> {
        let mut found = Vec::new();
        for band in &self.map.bands {
            let minutes = &band.minutes;
            let spots = band.cell_at(size).into_iter().flat_map(Cell::spots);
            found.extend(spots.map(|spot| Reach { minutes, spot }));
        }
        sort_by_rank(&mut found, |reach| reach.spot.partition as u64);
        let each = found.chunk_by(|one, other| one.spot.partition == other.spot.partition);
        each.map(|reaches| self.lane(reaches)).collect()
    }

    fn lane<'a>(&self, reaches: &[Reach<'a>]) -> Lane<'a> {
        let patch = |reach: &Reach<'a>| Patch {
            spot: reach.spot,
            area: Area {
                times: self.time.span(reach.minutes),
                sizes: Interval::WHOLE,
            },
        };
        Lane {
            text: wording::lane(reaches, self.map.longest()),
            patches: reaches.iter().map(patch).collect(),
        }
    }
}

impl Patch<'_> {
    /// It reaches the map's end, and no limit is published.
    pub fn fades_right(&self) -> bool {
        self.spot.is_time_open && self.area.times.end >= 1.0
    }

    pub fn fades_up(&self) -> bool {
        self.spot.is_size_open && self.area.sizes.end >= 1.0
    }
}
