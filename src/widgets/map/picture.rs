//! The map's shapes as SVG. Positions are percentages, so that text keeps its size on a phone.

use super::drawing::{Drawing, LINE_WIDTH, Lane, Region, Stretch};
use super::wording;
use crate::engine::plan::map::Spot;
use crate::engine::text::decimal;
use crate::widgets::parts::{List, Paragraph, Prose};
use crate::widgets::session::Session;
use leptos::prelude::*;

const TIME_GAP: f64 = 0.12;
const SIZE_GAP: f64 = 0.075;
/// The part of the map over which an open end fades.
const FADING: f64 = 0.25;
const WHOLE: (f64, f64) = (0.0, 1.0);

pub fn percent(fraction: f64) -> String {
    decimal(fraction * 100.0, 2) + "%"
}

/// Sizes count from the bottom.
fn area(class: &str, paint: Option<String>, times: (f64, f64), sizes: (f64, f64)) -> AnyView {
    view! {
        <rect
            class=class.to_owned()
            fill=paint.clone()
            stroke=paint
            x=percent(times.0)
            y=percent(1.0 - sizes.1)
            width=percent(times.1 - times.0)
            height=percent(sizes.1 - sizes.0)
        />
    }
    .into_any()
}

fn label(class: &'static str, time: f64, size: f64, text: String) -> AnyView {
    view! { <text class=class x=percent(time) y=percent(1.0 - size)>{text}</text> }.into_any()
}

fn canvas(class: &'static str, shapes: Vec<AnyView>) -> AnyView {
    view! { <svg class=class aria-hidden="true">{shapes}</svg> }.into_any()
}

fn painted(session: Session, paint: &str, times: (f64, f64), sizes: (f64, f64)) -> AnyView {
    area(
        "paint",
        Some(format!("url(#{})", session.id(paint))),
        times,
        sizes,
    )
}

fn last_part((start, end): (f64, f64)) -> (f64, f64) {
    (start.max(end - FADING), end)
}

fn paints(session: Session) -> AnyView {
    let fade = |name, [x2, y1]: [&'static str; 2]| {
        view! {
            <linearGradient id=session.id(name) x2=x2 y1=y1 y2="0">
                <stop offset="0" stop-opacity="0" />
                <stop offset="1" />
            </linearGradient>
        }
        .into_any()
    };
    let pattern = |name: &'static str, path: &'static str| {
        view! {
            <pattern id=session.id(name) width="8" height="8" patternUnits="userSpaceOnUse">
                <path class=name d=path />
            </pattern>
        }
        .into_any()
    };
    view! {
        <defs>
            {fade("rightward", ["1", "0"])}
            {fade("upward", ["0", "1"])}
            {pattern("stripes", "M-2 2l4-4M0 8l8-8M6 10l4-4")}
            {pattern("dots", "M2 2h0M6 6h0")}
        </defs>
    }
    .into_any()
}

fn region(session: Session, region: &Region) -> Vec<AnyView> {
    let Region { times, sizes, .. } = *region;
    let mut shapes = vec![area(&region.colour, None, times, sizes)];
    if region.can_be_stopped {
        shapes.push(painted(session, "stripes", times, sizes));
    }
    shapes.push(area("frame", None, times, sizes));
    shapes
}

/// Drawn over all regions, so that no outline closes them.
fn open_ends(session: Session, regions: &[Region]) -> Vec<AnyView> {
    let mut shapes = Vec::new();
    for region in regions {
        if region.fades_right {
            shapes.push(painted(
                session,
                "rightward",
                last_part(region.times),
                region.sizes,
            ));
        }
        if region.fades_up {
            shapes.push(painted(
                session,
                "upward",
                region.times,
                last_part(region.sizes),
            ));
        }
    }
    if regions.iter().any(|region| region.fades_right) {
        shapes.push(label(
            "open right",
            1.0,
            0.04,
            "no published limit →".into(),
        ));
    }
    if regions.iter().any(|region| region.fades_up) {
        shapes.push(label("open up", 0.0, 0.95, "↑ no published limit".into()));
    }
    shapes
}

pub fn plot(session: Session, drawing: &Drawing) -> AnyView {
    let regions = drawing.regions();
    let mut shapes = vec![paints(session)];
    shapes.extend(regions.iter().flat_map(|its| region(session, its)));
    shapes.extend(open_ends(session, &regions));
    let middle = |(start, end): (f64, f64)| start.midpoint(end);
    for region in regions {
        let (time, size) = (middle(region.free_times()), middle(region.sizes));
        shapes.extend(region.label.map(|text| label("name", time, size, text)));
        for (line, text) in (0..).zip(region.ending) {
            let time = region.times.1 - LINE_WIDTH * (f64::from(line) + 0.5);
            shapes.push(label("ending", time, size, text));
        }
    }
    for tick in drawing.time.ticks(TIME_GAP) {
        shapes.push(label(
            if tick.is_edge { "time edge" } else { "time" },
            tick.at,
            0.0,
            tick.label,
        ));
    }
    for tick in drawing.size.ticks(SIZE_GAP) {
        shapes.push(label(
            if tick.is_edge { "size edge" } else { "size" },
            0.0,
            tick.at,
            tick.label,
        ));
    }
    canvas("regions", shapes)
}

pub fn legend(session: Session, drawing: &Drawing) -> AnyView {
    let entry =
        |shape, text: String| (canvas("swatch", vec![shape]), view! { <Prose text /> }).into_any();
    let labels = Vec::from_iter(drawing.regions().into_iter().filter_map(|it| it.label));
    let first = |(number, spot): (usize, &Spot)| {
        let mut text = wording::with_terms(spot);
        if labels.contains(&number.to_string()) {
            text = format!("{number}: {text}");
        }
        entry(area(&drawing.colour(spot), None, WHOLE, WHOLE), text)
    };
    let mut items: Vec<AnyView> = (1..).zip(&drawing.firsts).map(first).collect();
    let cells = || drawing.map.bands.iter().flat_map(|band| &band.cells);
    let spots = || cells().flat_map(|cell| &cell.spots);
    if spots().any(|spot| spot.can_stop_it()) {
        let stripes = painted(session, "stripes", WHOLE, WHOLE);
        items.push(entry(stripes, "Capacity that can be reclaimed".into()));
    }
    if spots().any(|spot| !spot.spare_capacity.is_empty()) {
        let dots = painted(session, "dots", WHOLE, WHOLE);
        items.push(entry(dots, "Spare capacity".into()));
    }
    if cells().any(|cell| cell.spots.is_empty()) {
        items.push(entry(
            area("frame", None, WHOLE, WHOLE),
            "No partition".into(),
        ));
    }
    view! { <List class="key" items /> }.into_any()
}

fn stretch(session: Session, stretch: &Stretch) -> Vec<AnyView> {
    let times = stretch.times;
    let mut shapes = vec![area(&stretch.colour, None, times, WHOLE)];
    if stretch.can_be_stopped {
        shapes.push(painted(session, "stripes", times, WHOLE));
    }
    if stretch.has_spare_capacity {
        shapes.push(painted(session, "dots", times, WHOLE));
    }
    if stretch.fades {
        shapes.push(painted(session, "rightward", last_part(times), WHOLE));
    }
    shapes
}

pub fn lanes(session: Session, lanes: Vec<Lane>) -> AnyView {
    let lane = |lane: Lane| {
        let shapes = lane.stretches.iter().flat_map(|its| stretch(session, its));
        let bar = canvas("lane", shapes.collect());
        (bar, view! { <Paragraph text=lane.text /> }).into_any()
    };
    let items = lanes.into_iter().map(lane).collect();
    view! { <List class="lanes" items /> }.into_any()
}
