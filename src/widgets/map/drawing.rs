//! The map as shapes, in fractions of its width and height.

use super::scale::Scale;
use super::wording;
use crate::engine::order::sort_by_rank;
use crate::engine::plan::map::{Map, Spot, ladder};
use crate::engine::plan::{Quantity, Wish};
use crate::engine::policy::Capacity;

/// As many as map.css has.
const COLOURS: usize = 6;
/// On a phone, of one letter and one line.
const LETTER_WIDTH: f64 = 0.029;
const LINE_HEIGHT: f64 = 0.075;

#[derive(Clone, PartialEq)]
pub struct Drawing {
    pub map: Map,
    /// What the map was made for.
    pub wish: Wish,
    pub time: Scale,
    pub size: Scale,
    /// Those that are the first choice somewhere, each partition once.
    pub firsts: Vec<Spot>,
}

pub struct Region {
    pub times: (f64, f64),
    pub sizes: (f64, f64),
    pub colour: String,
    /// Only on the largest of a partition's regions, if it has room.
    pub label: Option<String>,
    pub can_be_stopped: bool,
    /// It reaches the map's end, and no limit is published.
    pub fades_right: bool,
    pub fades_up: bool,
}

/// One partition along the time axis, for a job of one size.
pub struct Lane {
    pub text: String,
    pub stretches: Vec<Stretch>,
}

pub struct Stretch {
    pub times: (f64, f64),
    pub colour: String,
    pub can_be_stopped: bool,
    pub has_spare_capacity: bool,
    pub fades: bool,
}

impl Drawing {
    pub fn of(map: Map, wish: Wish) -> Self {
        let inner_ends = map.bands.iter().skip(1).map(|it| it.minutes.start() - 1);
        let cells = map.bands.iter().flat_map(|band| band.cells.iter().skip(1));
        let size_edges = cells.map(|cell| cell.sizes.start() - 1).collect();
        let mut firsts: Vec<Spot> = Vec::new();
        for cell in map.bands.iter().flat_map(|band| &band.cells) {
            let is_new = |spot: &&Spot| firsts.iter().all(|it| it.partition != spot.partition);
            firsts.extend(cell.spots.first().filter(is_new).cloned());
        }
        Self {
            time: Scale::new(
                Quantity::Time,
                &ladder(&wish, Quantity::Time),
                inner_ends.collect(),
            ),
            size: Scale::new(map.axis, &ladder(&wish, map.axis), size_edges),
            map,
            wish,
            firsts,
        }
    }

    pub fn colour(&self, spot: &Spot) -> String {
        let mut firsts = self.firsts.iter();
        match firsts.position(|first| first.partition == spot.partition) {
            Some(position) => format!("shade{}", position % COLOURS),
            None if spot.capacity == Capacity::Shared => "further".into(),
            None => spot.capacity.label().into(),
        }
    }

    pub fn regions(&self) -> Vec<Region> {
        let mut regions: Vec<(&Spot, Region)> = Vec::new();
        for band in &self.map.bands {
            let times = self.time.span(*band.minutes.start(), *band.minutes.end());
            for cell in &band.cells {
                let sizes = self.size.span(*cell.sizes.start(), *cell.sizes.end());
                let Some(first) = cell.spots.first() else {
                    continue;
                };
                let region = Region {
                    times,
                    sizes,
                    colour: self.colour(first),
                    label: None,
                    can_be_stopped: cell.spots.iter().any(Spot::can_stop_it),
                    fades_right: first.is_time_open && times.1 >= 1.0,
                    fades_up: first.is_size_open && sizes.1 >= 1.0,
                };
                regions.push((first, region));
            }
        }
        for first in &self.firsts {
            let own = regions
                .iter_mut()
                .filter(|it| it.0.partition == first.partition);
            let roomy = own
                .map(|(_, region)| region)
                .filter(|it| it.has_room_for(&first.name));
            if let Some(largest) = roomy.max_by(|one, other| one.area().total_cmp(&other.area())) {
                largest.label = Some(first.name.clone());
            }
        }
        regions.into_iter().map(|(_, region)| region).collect()
    }

    /// For each partition that takes a job of this size at all, in the policy's order.
    pub fn lanes(&self, size: u64) -> Vec<Lane> {
        let mut found = Vec::new();
        for band in &self.map.bands {
            let spots = band.cell_at(size).into_iter().flat_map(|cell| &cell.spots);
            found.extend(spots.map(|spot| (&band.minutes, spot)));
        }
        sort_by_rank(&mut found, |(_, spot)| spot.partition as u64);
        let each = found.chunk_by(|(_, one), (_, other)| one.partition == other.partition);
        each.map(|reach| Lane {
            text: wording::lane(reach, self.map.longest()),
            stretches: reach
                .iter()
                .map(|(minutes, spot)| {
                    let times = self.time.span(*minutes.start(), *minutes.end());
                    Stretch {
                        times,
                        colour: self.colour(spot),
                        can_be_stopped: spot.can_stop_it(),
                        has_spare_capacity: !spot.spare_capacity.is_empty(),
                        fades: spot.is_time_open && times.1 >= 1.0,
                    }
                })
                .collect(),
        })
        .collect()
    }
}

impl Region {
    fn width(&self) -> f64 {
        self.times.1 - self.times.0
    }

    fn height(&self) -> f64 {
        self.sizes.1 - self.sizes.0
    }

    fn area(&self) -> f64 {
        self.width() * self.height()
    }

    fn has_room_for(&self, name: &str) -> bool {
        self.width() >= LETTER_WIDTH * name.len() as f64 && self.height() >= LINE_HEIGHT
    }
}
