//! The map as shapes, in fractions of its width and height.

use super::scale::Scale;
use super::wording;
use crate::engine::order::{descending, sort_by_rank};
use crate::engine::plan::map::{Band, Cell, Map, Spot, ladder};
use crate::engine::plan::{Quantity, Wish};
use crate::engine::policy::Capacity;
use std::ops::RangeInclusive;

/// As many as map.css has.
const COLOURS: usize = 12;
/// On a phone, of one letter and one line, and of both in a text that stands upright.
const LETTER_WIDTH: f64 = 0.029;
const LINE_HEIGHT: f64 = 0.06;
const LETTER_HEIGHT: f64 = 0.028;
pub const LINE_WIDTH: f64 = 0.055;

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
    /// Only on the largest of a partition's regions: its name if that has room, or else its number in the key.
    pub label: Option<String>,
    /// The further partitions that take no longer job than this region's, if their names have room.
    pub ending: Vec<String>,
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
        for (index, band) in self.map.bands.iter().enumerate() {
            let next = self.map.bands.get(index + 1);
            let mut named = Vec::new();
            for cell in &band.cells {
                let (Some(first), Some(mut region)) = (cell.spots.first(), self.region(band, cell))
                else {
                    continue;
                };
                let mut ending = ending(cell, next);
                ending.retain(|name| !named.contains(name));
                if region.has_room_upright(&ending) {
                    named.extend(ending.clone());
                    region.ending = ending;
                }
                regions.push((first, region));
            }
        }
        for (number, first) in (1..).zip(&self.firsts) {
            let own = regions
                .iter_mut()
                .filter(|it| it.0.partition == first.partition);
            label_largest(own.map(|(_, region)| region).collect(), &first.name, number);
        }
        regions.into_iter().map(|(_, region)| region).collect()
    }

    fn region(&self, band: &Band, cell: &Cell) -> Option<Region> {
        let first = cell.spots.first()?;
        let times = self.time.span(*band.minutes.start(), *band.minutes.end());
        let sizes = self.size.span(*cell.sizes.start(), *cell.sizes.end());
        Some(Region {
            times,
            sizes,
            colour: self.colour(first),
            label: None,
            ending: Vec::new(),
            can_be_stopped: cell.spots.iter().any(Spot::can_stop_it),
            fades_right: first.is_time_open && times.1 >= 1.0,
            fades_up: first.is_size_open && sizes.1 >= 1.0,
        })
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
        let lane = |reach: &[(&RangeInclusive<u64>, &Spot)]| Lane {
            text: wording::lane(reach, self.map.longest()),
            stretches: Vec::from_iter(
                reach
                    .iter()
                    .map(|(minutes, spot)| self.stretch(minutes, spot)),
            ),
        };
        each.map(lane).collect()
    }

    fn stretch(&self, minutes: &RangeInclusive<u64>, spot: &Spot) -> Stretch {
        let times = self.time.span(*minutes.start(), *minutes.end());
        Stretch {
            times,
            colour: self.colour(spot),
            can_be_stopped: spot.can_stop_it(),
            has_spare_capacity: !spot.spare_capacity.is_empty(),
            fades: spot.is_time_open && times.1 >= 1.0,
        }
    }
}

/// The cell's further partitions that the next band lacks.
fn ending(cell: &Cell, next: Option<&Band>) -> Vec<String> {
    let later = next.and_then(|band| band.cell_at(*cell.sizes.start()));
    let later = later.map_or(&[][..], |cell| &cell.spots);
    let ends = |spot: &&Spot| later.iter().all(|it| it.partition != spot.partition);
    let further = cell.spots.iter().skip(1).filter(ends);
    further.map(|spot| format!("+ {}", spot.name)).collect()
}

fn label_largest(mut regions: Vec<&mut Region>, name: &str, number: usize) {
    sort_by_rank(&mut regions, |region| {
        descending((region.area() * 1e6) as u64)
    });
    // The first choice's name counts for more than those of further partitions.
    if regions.iter().all(|region| !region.has_room_for(name))
        && let Some(largest) = regions.first_mut()
    {
        largest.ending.clear();
    }
    for label in [name.to_owned(), number.to_string()] {
        if let Some(roomy) = regions.iter_mut().find(|it| it.has_room_for(&label)) {
            roomy.label = Some(label);
            return;
        }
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

    /// Beside the names that stand at its end.
    pub fn free_times(&self) -> (f64, f64) {
        (
            self.times.0,
            self.times.1 - LINE_WIDTH * self.ending.len() as f64,
        )
    }

    fn has_room_for(&self, name: &str) -> bool {
        let (start, end) = self.free_times();
        end - start >= LETTER_WIDTH * name.len() as f64 && self.height() >= LINE_HEIGHT
    }

    fn has_room_upright(&self, names: &[String]) -> bool {
        let fits = |name: &String| self.height() >= LETTER_HEIGHT * name.len() as f64;
        names.iter().all(fits) && self.width() >= LINE_WIDTH * names.len() as f64
    }
}
