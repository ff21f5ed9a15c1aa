//! The map's edges, held against the figures of the policies.

use crate::links::{host, view};
use crate::plan::{GIB, HOUR, wish};
use crate::support::*;
use clusterdocs::engine::link::State;
use clusterdocs::engine::plan::map::{Band, Cell, Map};
use clusterdocs::engine::plan::{Brief, Quantity, Work};
use clusterdocs::engine::policy::Policy;

const DAY: u64 = 24 * HOUR;

fn map(policy: &Policy, axis: Quantity) -> Map {
    let brief = Brief::of(wish(Work::Threads, 4, 16 * GIB, HOUR));
    Map::of(policy, &brief, axis).unwrap()
}

pub fn cell_at(map: &Map, minutes: u64, size: u64) -> &Cell {
    let band = map.bands.iter().find(|it| it.minutes.contains(&minutes));
    band.unwrap().cell_at(size).unwrap()
}

fn names(map: &Map, minutes: u64, size: u64) -> Vec<&str> {
    let spots = cell_at(map, minutes, size).spots();
    spots.map(|spot| spot.name.as_str()).collect()
}

fn ends(bands: &[Band]) -> Vec<u64> {
    bands.iter().map(|band| *band.minutes.end()).collect()
}

#[test]
fn essen_has_its_edges_at_two_and_four_hours() {
    let map = map(&policy("essen"), Quantity::Cpus);
    let owned = "group_owned_<account>";
    assert_eq!(ends(&map.bands), [2 * HOUR, 4 * HOUR, 90 * DAY]);
    assert_eq!(
        names(&map, 2 * HOUR, 8),
        ["cpu_nodes", "cpu_short", owned, "group_borrow"]
    );
    assert_eq!(
        names(&map, 2 * HOUR + 1, 8),
        ["cpu_nodes", owned, "group_borrow"]
    );
    assert_eq!(names(&map, 4 * HOUR + 1, 8), ["cpu_nodes", owned]);
    let first = cell_at(&map, DAY, 8).first.as_ref().unwrap();
    assert!(first.is_time_open && first.is_size_open);
}

#[test]
fn yale_ends_at_its_nodes_and_quotas() {
    let yale = policy("yale");
    let cores = map(&yale, Quantity::Cpus);
    assert_eq!(names(&cores, DAY, 192), ["day", "scavenge"]);
    assert_eq!(names(&cores, DAY, 193), [""; 0]);
    assert_eq!(names(&cores, 7 * DAY, 96), ["week"]);
    assert_eq!(names(&cores, 7 * DAY, 97), [""; 0]);
    assert_eq!(names(&cores, 7 * DAY + 1, 1), [""; 0]);
    let memory = map(&yale, Quantity::Memory);
    assert_eq!(names(&memory, DAY, 2251 * GIB)[0], "day");
    assert_eq!(names(&memory, DAY, 2251 * GIB + 1)[0], "bigmem");
}

#[test]
fn a_limit_on_size_times_time_is_exact_where_it_is_straight_and_safe_where_it_curves() {
    let policy = inline_policy(
        r#"defaults.qos = "q"
        partition = [{ name = "p", max_time = "7-0", nodes = [{ cpus = 64, memory = "256G" }] }]
        qos = [{ name = "q", per_job_minutes = { cpus = 1000 } }]"#,
    );
    assert_eq!(ends(&map(&policy, Quantity::Memory).bands)[0], 1000 / 4);
    for band in map(&policy, Quantity::Cpus).bands {
        let taken = band.cells.iter().filter(|cell| cell.first.is_some());
        let most = taken.map(|cell| *cell.sizes.end()).max().unwrap_or(0);
        assert_eq!(most, (1000 / band.minutes.end()).min(64), "{band:?}");
    }
}

#[test]
fn a_narrow_window_is_found() {
    let policy = inline_policy(
        r#"partition = [{ name = "p", max_time = "1-0", nodes = [{ cpus = 64, memory = "256G" }] }]
        [[rule]]
        unless = { cpus = { min = 40, max = 44 }, time = { above = "05:00:00", max = "05:30:00" } }
        then = "refuse"
        message = "No.""#,
    );
    let map = map(&policy, Quantity::Cpus);
    let taken = |minutes, cpus| !names(&map, minutes, cpus).is_empty();
    assert!(taken(301, 40) && taken(330, 44));
    assert!(!taken(300, 40) && !taken(331, 44) && !taken(301, 39) && !taken(330, 45));
}

#[test]
fn the_table_says_the_same_without_javascript() {
    let shown = view("map", host(&[policy("essen")]), &State::default()).html;
    let text = shown.replace("<!>", "");
    for part in [
        "up to 2 hours</th>",
        "over 2 hours, up to 4 hours</th>",
        "over 4 hours; no published limit</th>",
        "<code>group_borrow</code>",
        "can stop and restart the job",
        "is for a group that owns nodes",
    ] {
        has(&text, part);
    }
}

#[test]
fn a_policy_with_too_many_places_is_refused() {
    let partitions: String = (0..1000)
        .map(|n| format!("[[partition]]\nname = \"p{n}\"\n"))
        .collect();
    let brief = Brief::of(wish(Work::Threads, 4, GIB, HOUR));
    let refusal = Map::of(&inline_policy(&partitions), &brief, Quantity::Cpus).unwrap_err();
    has(&refusal.to_string(), "too many partitions");
}
