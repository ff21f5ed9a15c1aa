//! The map in words: its table, its lanes, and the point's place. Backticks mark code.

use super::drawing::Reach;
use crate::engine::plan::map::{AXES, Map, Spot};
use crate::engine::plan::{Quantity, Wish, Work};
use crate::engine::policy::Capacity;
use crate::engine::routing::catches::Catch;
use crate::engine::text::{code, listed};
use crate::widgets::parts::Cell;
use crate::widgets::planner::wording::{in_brief, place};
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
        "Colours show the first choice for {work} with {}, and each line is the limit of a partition.",
        listed(&amounts, "and")
    )
}

/// Inside the picture.
pub fn label(spot: &Spot) -> String {
    match &spot.qos {
        Some(qos) => format!("{} ({qos})", spot.name),
        None => spot.name.clone(),
    }
}

fn name(spot: &Spot) -> String {
    place(&spot.name, spot.standing, spot.qos.as_deref())
}

/// What it asks in return, the gravest first.
fn terms(spot: &Spot) -> Vec<String> {
    let catches = spot.catches.each().filter(|catch| !catch.is_ordinary());
    catches.map(|catch| in_brief(catch).into()).collect()
}

/// For the key: with the gravest thing that it asks in return.
pub fn with_terms(spot: &Spot) -> String {
    match terms(spot).first() {
        Some(gravest) => format!("{}, which {gravest}", name(spot)),
        None => name(spot),
    }
}

fn in_full(spot: &Spot) -> String {
    let text = name(spot);
    let mut remarks = terms(spot);
    if !spot.spare_capacity.is_empty() {
        remarks.push(format!(
            "a job that may be restarted can also use {}",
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
    let place = name(first);
    match terms(first).as_slice() {
        [] => format!("{need}: {place}."),
        terms => format!("{need}: {place}, which {}.", listed(terms, "and")),
    }
}

/// `reaches` are one partition's, the shortest first. `longest` is the map's end.
pub fn lane(reaches: &[Reach], longest: u64) -> String {
    let (Some(first), Some(last)) = (reaches.first(), reaches.last()) else {
        return String::new();
    };
    let time = |minutes| Quantity::Time.in_words(minutes);
    let mut remarks = Vec::new();
    if *first.minutes.start() > 1 {
        remarks.push(format!("over {}", time(first.minutes.start() - 1)));
    }
    remarks.push(match *last.minutes.end() {
        end if end < longest => format!("up to {}", time(end)),
        _ if last.spot.is_time_open => "no published time limit".into(),
        end => format!("{} or more", time(end)),
    });
    for (before, reach) in reaches.iter().zip(reaches.iter().skip(1)) {
        if let Some(qos) = reach
            .spot
            .qos
            .as_ref()
            .filter(|_| reach.spot.qos != before.spot.qos)
        {
            remarks.push(format!(
                "over {} with QOS {}",
                time(*before.minutes.end()),
                code(qos)
            ));
        }
    }
    // The path says who it is for, and the table has the rest.
    let is_brief = |catch: &Catch| match catch {
        Catch::Borrowed | Catch::OwnNodes => false,
        Catch::Question => last.spot.capacity == Capacity::Shared,
        _ => !catch.is_ordinary(),
    };
    let catches = last.spot.catches.each().filter(is_brief);
    remarks.extend(catches.map(|catch| in_brief(catch).into()));
    let path = match first.spot.capacity {
        Capacity::Shared => "",
        Capacity::Owner => ", for owners",
        Capacity::Borrowed => ", borrowed",
    };
    format!("{}{path}: {}", name(first.spot), remarks.join("; "))
}

/// A row for each cell: time, size, the first choice, and the others.
pub fn rows(map: &Map) -> Vec<Vec<Cell>> {
    let mut rows = Vec::new();
    for band in &map.bands {
        for cell in &band.cells {
            let first = cell.first.as_ref();
            let is_longest = *band.minutes.end() == map.longest();
            let time_end = match first {
                None if is_longest => End::Never,
                Some(first) if is_longest && first.is_time_open => End::Unpublished,
                _ => End::Amount,
            };
            let is_largest = band.cells.last() == Some(cell);
            let size_end = match first {
                None if is_largest => End::Never,
                Some(first) if is_largest && first.is_size_open => End::Unpublished,
                _ => End::Amount,
            };
            let least = band.cells.first().map_or(0, |cell| *cell.sizes.start());
            let others: Vec<String> = cell.others.iter().map(in_full).collect();
            rows.push(vec![
                range(Quantity::Time, &band.minutes, 1, time_end).into(),
                range(map.axis, &cell.sizes, least, size_end).into(),
                first.map_or("None".into(), in_full).into(),
                others.join(", ").into(),
            ]);
        }
    }
    rows
}

enum End {
    /// The last amount that was tried.
    Amount,
    Unpublished,
    /// Nothing takes the job from here on.
    Never,
}

/// `least` is where the axis starts.
fn range(quantity: Quantity, amounts: &RangeInclusive<u64>, least: u64, end: End) -> String {
    let last = quantity.in_words(*amounts.end());
    let start = match *amounts.start() {
        start if start <= least => None,
        1 => Some(format!("from {}", quantity.in_words(1))),
        start => Some(format!("over {}", quantity.in_words(start - 1))),
    };
    match (start, end) {
        (_, End::Amount) if amounts.start() == amounts.end() => last,
        (None, End::Amount) => format!("up to {last}"),
        (Some(start), End::Amount) => format!("{start}, up to {last}"),
        (None, End::Unpublished) => "no published limit".into(),
        (Some(start), End::Unpublished) => format!("{start}; no published limit"),
        (start, End::Never) => start.unwrap_or("any".into()),
    }
}
