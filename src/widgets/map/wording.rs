//! The map in words: its table, its lanes, and the point's place. Backticks mark code.

use crate::engine::plan::map::{AXES, Map, Spot};
use crate::engine::plan::{Quantity, Wish, Work};
use crate::engine::policy::{Capacity, Standing};
use crate::engine::routing::ranking::Catch;
use crate::engine::text::{code, listed};
use crate::widgets::parts::Cell;
use crate::widgets::planner::wording::in_brief;
use std::ops::RangeInclusive;

pub fn title(axis: Quantity) -> &'static str {
    match axis {
        Quantity::Memory => "Memory",
        Quantity::Gpus => "GPUs",
        _ => "Cores",
    }
}

/// What stays the same all over the map.
pub fn caption(wish: &Wish, axis: Quantity) -> String {
    let others = AXES.into_iter().filter(|&other| other != axis);
    let amounts: Vec<String> = others.map(|it| it.in_words(wish.amount(it))).collect();
    let work = match wish.work {
        Work::Threads => "one program",
        Work::Mpi => "an MPI job",
        Work::Array => "each task of an array",
        Work::Training => "a training",
        Work::Shell => "a shell",
    };
    format!(
        "The first choice for {work} with {}.",
        listed(&amounts, "and")
    )
}

fn name(spot: &Spot) -> String {
    let mark = match spot.is_illustrative {
        true => Standing::Illustrative.suffix(),
        false => "",
    };
    code(&spot.name) + mark
}

/// What it asks in return, the gravest first.
fn terms(spot: &Spot) -> Vec<String> {
    let is_worth_telling = |catch: &&Catch| match catch {
        Catch::Borrowed => !spot.can_stop_it(),
        _ => !catch.is_ordinary(),
    };
    let catches = spot.catches.iter().rev().filter(is_worth_telling);
    catches.map(|&catch| in_brief(catch).into()).collect()
}

/// For the key: with the gravest thing that it asks in return.
pub fn with_terms(spot: &Spot) -> String {
    match terms(spot).first() {
        Some(gravest) => format!("{}, which {gravest}", name(spot)),
        None => name(spot),
    }
}

fn in_full(spot: &Spot) -> String {
    let mut text = name(spot);
    if let Some(qos) = &spot.qos {
        text += &format!(" with QOS {}", code(qos));
    }
    let mut remarks = terms(spot);
    if !spot.spare_capacity.is_empty() {
        remarks.push(format!(
            "may also use {}",
            listed(&spot.spare_capacity, "and")
        ));
    }
    match remarks.is_empty() {
        true => text,
        false => format!("{text} ({})", remarks.join("; ")),
    }
}

pub fn point(wish: &Wish, first: Option<&Spot>) -> String {
    let need = wish.in_words();
    let Some(first) = first else {
        return format!("No partition takes and suits {need}.");
    };
    let qos = first
        .qos
        .as_ref()
        .map(|qos| format!(" with QOS {}", code(qos)));
    let place = name(first) + &qos.unwrap_or_default();
    match terms(first).as_slice() {
        [] => format!("{need}: {place}."),
        terms => format!("{need}: {place}, which {}.", listed(terms, "and")),
    }
}

/// `reach` holds one partition's bands, the shortest first.
pub fn lane(reach: &[(&RangeInclusive<u64>, &Spot)], longest: u64) -> String {
    let (Some((shortest, first)), Some((last_minutes, last))) = (reach.first(), reach.last())
    else {
        return String::new();
    };
    let time = |minutes| Quantity::Time.in_words(minutes);
    let mut remarks = Vec::new();
    if *shortest.start() > 1 {
        remarks.push(format!("over {}", time(shortest.start() - 1)));
    }
    remarks.push(match *last_minutes.end() {
        end if end < longest => format!("up to {}", time(end)),
        _ if last.is_time_open => "no published time limit".into(),
        end => format!("{} or more", time(end)),
    });
    let mut qos = Vec::from_iter(
        reach
            .iter()
            .filter_map(|(_, spot)| spot.qos.as_deref().map(code)),
    );
    qos.dedup();
    if !qos.is_empty() {
        remarks.push(format!("in part with QOS {}", listed(&qos, "or")));
    }
    let mut spare = reach
        .iter()
        .filter(|(_, spot)| !spot.spare_capacity.is_empty());
    if let Some((minutes, _)) = spare.next_back() {
        remarks.push(format!(
            "spare capacity too, up to {}",
            time(*minutes.end())
        ));
    }
    // The path says who it is for, and the table has the rest.
    let is_brief = |catch: &&Catch| match catch {
        Catch::Borrowed | Catch::OwnNodes => false,
        Catch::Question => last.capacity == Capacity::Shared,
        _ => !catch.is_ordinary(),
    };
    let catches = last.catches.iter().filter(is_brief);
    remarks.extend(catches.map(|&catch| in_brief(catch).into()));
    let path = match first.capacity {
        Capacity::Shared => "",
        Capacity::Owner => ", for owners",
        Capacity::Borrowed => ", borrowed",
    };
    format!("{}{path}: {}", name(first), remarks.join("; "))
}

/// A row for each cell: time, size, the first choice, and the others.
pub fn rows(map: &Map) -> Vec<Vec<Cell>> {
    let mut rows = Vec::new();
    for (column, band) in map.bands.iter().enumerate() {
        for (row, cell) in band.cells.iter().enumerate() {
            let first = cell.spots.first();
            let times = Stretch {
                is_first: column == 0,
                end: End::of(
                    column + 1 == map.bands.len(),
                    first.map(|it| it.is_time_open),
                ),
            };
            let sizes = Stretch {
                is_first: row == 0,
                end: End::of(row + 1 == band.cells.len(), first.map(|it| it.is_size_open)),
            };
            let others: Vec<String> = cell.spots.iter().skip(1).map(in_full).collect();
            rows.push(vec![
                times.in_words(Quantity::Time, &band.minutes).into(),
                sizes.in_words(map.axis, &cell.sizes).into(),
                first.map_or("None".into(), in_full).into(),
                others.join(", ").into(),
            ]);
        }
    }
    rows
}

struct Stretch {
    is_first: bool,
    end: End,
}

enum End {
    /// The last amount that was tried.
    Amount,
    Unpublished,
    /// Nothing takes the job from here on.
    Never,
}

impl End {
    fn of(is_last: bool, is_open: Option<bool>) -> Self {
        match is_open {
            None if is_last => Self::Never,
            Some(true) if is_last => Self::Unpublished,
            _ => Self::Amount,
        }
    }
}

impl Stretch {
    fn in_words(&self, quantity: Quantity, range: &RangeInclusive<u64>) -> String {
        let last = quantity.in_words(*range.end());
        let start = match range.start().saturating_sub(1) {
            _ if self.is_first => None,
            0 => Some(format!("from {}", quantity.in_words(1))),
            before => Some(format!("over {}", quantity.in_words(before))),
        };
        match (start, &self.end) {
            (_, End::Amount) if range.start() == range.end() => last,
            (None, End::Amount) => format!("up to {last}"),
            (Some(start), End::Amount) => format!("{start}, up to {last}"),
            (None, End::Unpublished) => "no published limit".into(),
            (Some(start), End::Unpublished) => format!("{start}; no published limit"),
            (start, End::Never) => start.unwrap_or("any".into()),
        }
    }
}
