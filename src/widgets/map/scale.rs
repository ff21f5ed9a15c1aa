//! One axis of the map. It is logarithmic, so that minutes and weeks both have room.

use crate::engine::order::sort_by_rank;
use crate::engine::plan::Quantity;
use crate::engine::plan::map::{DAY, HOUR};
use crate::engine::text::decimal;
use crate::engine::units::GIB;
use std::ops::RangeInclusive;

/// A part of an axis, in fractions of its length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub start: f64,
    pub end: f64,
}

impl Interval {
    pub const WHOLE: Self = Self {
        start: 0.0,
        end: 1.0,
    };

    pub fn length(self) -> f64 {
        self.end - self.start
    }

    pub fn middle(self) -> f64 {
        self.start.midpoint(self.end)
    }

    /// At most this much of its end.
    pub fn last(self, length: f64) -> Self {
        Self {
            start: self.start.max(self.end - length),
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    pub quantity: Quantity,
    /// Where the point can stand, the least first. The last is the axis's end.
    stops: Vec<u64>,
    /// The last amount before each change of the answer.
    edges: Vec<u64>,
}

pub struct Tick {
    pub at: f64,
    pub label: String,
    pub is_edge: bool,
}

impl Scale {
    /// It reaches well past the last edge, to show what lies beyond.
    pub fn new(quantity: Quantity, ladder: &[u64], mut edges: Vec<u64>) -> Self {
        let usual = match quantity {
            Quantity::Time => 3 * DAY,
            Quantity::Memory => 512 * GIB,
            Quantity::Gpus => 8,
            _ => 128,
        };
        sort_by_rank(&mut edges, |&edge| edge);
        edges.dedup();
        let wanted = edges.last().map_or(0, |last| last + last / 2).max(usual);
        let end = ladder
            .iter()
            .find(|&&rung| rung >= wanted)
            .or(ladder.last());
        let mut stops = [ladder, &edges].concat();
        if quantity != Quantity::Time {
            stops.extend(ladder.iter().map(|rung| rung + rung / 2));
        }
        stops.retain(|stop| Some(stop) <= end);
        sort_by_rank(&mut stops, |&stop| stop);
        stops.dedup();
        Self {
            quantity,
            stops,
            edges,
        }
    }

    pub fn least(&self) -> u64 {
        self.stops.first().copied().unwrap_or(0)
    }

    pub fn end(&self) -> u64 {
        self.stops.last().copied().unwrap_or(1)
    }

    /// A piece takes up room on both sides of its point.
    fn half_piece(&self) -> f64 {
        match self.quantity {
            Quantity::Time | Quantity::Memory => 0.0,
            _ => 0.5,
        }
    }

    /// From 0 to 1.
    fn fraction(&self, amount: f64) -> f64 {
        // The offset keeps the smallest amounts from taking most of the axis.
        let (start, offset) = match self.quantity {
            Quantity::Time => (0.0, 15.0),
            Quantity::Memory => (0.0, 4.0 * GIB as f64),
            _ => (self.least() as f64 - 0.5, 2.0),
        };
        let stretched = |amount: f64| ((amount.max(start) + offset) / (start + offset)).ln();
        (stretched(amount) / stretched(self.end() as f64 + self.half_piece())).min(1.0)
    }

    pub fn point(&self, amount: u64) -> f64 {
        self.fraction(amount as f64)
    }

    pub fn span(&self, amounts: &RangeInclusive<u64>) -> Interval {
        let (first, last) = (*amounts.start(), *amounts.end());
        let edge = |amount: f64| self.fraction(amount + self.half_piece());
        let start = match first <= self.least() {
            true => 0.0,
            false => edge(first as f64 - 1.0),
        };
        Interval {
            start,
            end: edge(last as f64),
        }
    }

    pub fn nearest(&self, fraction: f64) -> u64 {
        let distance = |stop: &u64| (self.point(*stop) - fraction).abs();
        let stops = self.stops.iter();
        let nearest = stops.min_by(|one, other| distance(one).total_cmp(&distance(other)));
        nearest.copied().unwrap_or(1)
    }

    pub fn after(&self, amount: u64) -> u64 {
        let mut stops = self.stops.iter().copied();
        stops.find(|&stop| stop > amount).unwrap_or(amount)
    }

    pub fn before(&self, amount: u64) -> u64 {
        let mut stops = self.stops.iter().copied();
        stops.rfind(|&stop| stop < amount).unwrap_or(amount)
    }

    /// The edges first, then round amounts, each at least `gap` from the others. Edges may stand closer.
    pub fn ticks(&self, gap: f64) -> Vec<Tick> {
        let is_round = |stop: &&u64| self.quantity == Quantity::Time || stop.count_ones() <= 1;
        let round = self.stops.iter().rev().filter(is_round);
        let mut edges = Vec::from_iter(self.edges.iter().filter(|&&edge| edge <= self.end()));
        // Of 63 and 64 cores, the larger is the limit that a reader knows.
        if self.quantity != Quantity::Time {
            edges.reverse();
        }
        let mut ticks: Vec<Tick> = Vec::new();
        for &amount in edges.into_iter().chain(round) {
            let at = self.point(amount);
            let is_edge = self.edges.contains(&amount);
            let gap = if is_edge { gap * 0.7 } else { gap };
            if ticks.iter().all(|tick| (tick.at - at).abs() >= gap) {
                ticks.push(Tick {
                    at,
                    label: self.label(amount),
                    is_edge,
                });
            }
        }
        ticks
    }

    fn label(&self, amount: u64) -> String {
        let in_units = |size: u64, unit: &str| decimal(amount as f64 / size as f64, 1) + unit;
        match self.quantity {
            Quantity::Time if amount.is_multiple_of(DAY) => in_units(DAY, "d"),
            Quantity::Time if amount >= HOUR => in_units(HOUR, "h"),
            Quantity::Time => in_units(1, "m"),
            Quantity::Memory if amount.is_multiple_of(GIB * GIB) => in_units(GIB * GIB, "T"),
            Quantity::Memory => in_units(GIB, "G"),
            _ => amount.to_string(),
        }
    }
}
