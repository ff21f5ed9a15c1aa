//! The map's shapes as SVG. Positions are percentages, so that text keeps its size on a phone.

use super::drawing::{Area, Drawing, Lane, Patch};
use super::scale::{Interval, Tick};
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
const WHOLE: Area = Area {
    times: Interval::WHOLE,
    sizes: Interval::WHOLE,
};

pub fn percent(fraction: f64) -> String {
    decimal(fraction * 100.0, 2) + "%"
}

/// Sizes count from the bottom.
fn rectangle(class: &str, paint: Option<String>, Area { times, sizes }: Area) -> AnyView {
    view! {
        <rect
            class=class.to_owned()
            fill=paint.clone()
            stroke=paint
            x=percent(times.start)
            y=percent(1.0 - sizes.end)
            width=percent(times.length())
            height=percent(sizes.length())
        />
    }
    .into_any()
}

/// With one of `paints`.
fn painted(session: Session, paint: &str, area: Area) -> AnyView {
    rectangle("paint", Some(format!("url(#{})", session.id(paint))), area)
}

fn label(class: &str, time: f64, size: f64, text: String) -> AnyView {
    view! { <text class=class.to_owned() x=percent(time) y=percent(1.0 - size)>{text}</text> }
        .into_any()
}

fn canvas(class: &'static str, shapes: Vec<AnyView>) -> AnyView {
    view! { <svg class=class aria-hidden="true">{shapes}</svg> }.into_any()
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

fn shaded(session: Session, drawing: &Drawing, spot: &Spot, area: Area) -> Vec<AnyView> {
    let mut shapes = vec![rectangle(&drawing.colour(spot), None, area)];
    if spot.catches.can_stop_the_job() {
        shapes.push(painted(session, "stripes", area));
    }
    shapes
}

fn fading_right(session: Session, patch: &Patch) -> Option<AnyView> {
    let times = patch.area.times.last(FADING);
    let area = Area {
        times,
        ..patch.area
    };
    patch
        .fades_right()
        .then(|| painted(session, "rightward", area))
}

fn fading_up(session: Session, patch: &Patch) -> Option<AnyView> {
    let sizes = patch.area.sizes.last(FADING);
    let area = Area {
        sizes,
        ..patch.area
    };
    patch.fades_up().then(|| painted(session, "upward", area))
}

fn tick_class(axis: &str, tick: &Tick) -> String {
    match tick.is_edge {
        true => format!("{axis} edge"),
        false => axis.into(),
    }
}

pub fn plot(session: Session, drawing: &Drawing) -> AnyView {
    let patches = drawing.patches();
    let mut shapes = vec![paints(session)];
    for patch in &patches {
        shapes.extend(shaded(session, drawing, patch.spot, patch.area));
        shapes.push(rectangle("frame", None, patch.area));
    }
    // Over all frames, so that none closes an open end.
    for patch in &patches {
        shapes.extend(fading_right(session, patch));
        shapes.extend(fading_up(session, patch));
    }
    if patches.iter().any(Patch::fades_right) {
        shapes.push(label(
            "open right",
            1.0,
            0.04,
            "no published limit →".into(),
        ));
    }
    if patches.iter().any(Patch::fades_up) {
        shapes.push(label("open up", 0.0, 0.95, "↑ no published limit".into()));
    }
    for name in drawing.labels() {
        let Area { times, sizes } = name.area;
        shapes.push(label("name", times.middle(), sizes.middle(), name.text));
    }
    for tick in drawing.time.ticks(TIME_GAP) {
        shapes.push(label(&tick_class("time", &tick), tick.at, 0.0, tick.label));
    }
    for tick in drawing.size.ticks(SIZE_GAP) {
        shapes.push(label(&tick_class("size", &tick), 0.0, tick.at, tick.label));
    }
    canvas("regions", shapes)
}

pub fn key(session: Session, drawing: &Drawing) -> AnyView {
    let entry =
        |shapes, text: String| (canvas("swatch", shapes), view! { <Prose text /> }).into_any();
    let is_numbered = drawing.needs_numbers();
    let mut items = Vec::new();
    for (number, first) in (1..).zip(&drawing.firsts) {
        let mut text = wording::with_terms(first);
        if is_numbered {
            text = format!("{number}: {text}");
        }
        items.push(entry(shaded(session, drawing, first, WHOLE), text));
    }
    let spots = || drawing.map.cells().flat_map(|cell| cell.spots());
    if drawing.map.cells().any(|cell| cell.first.is_none()) {
        items.push(entry(
            vec![rectangle("frame", None, WHOLE)],
            "No partition".into(),
        ));
    }
    if spots().any(|spot| spot.catches.can_stop_the_job()) {
        items.push(entry(
            vec![painted(session, "stripes", WHOLE)],
            "Can stop the job".into(),
        ));
    }
    if spots().any(|spot| !spot.spare_capacity.is_empty()) {
        items.push(entry(
            vec![painted(session, "dots", WHOLE)],
            "Spare capacity too".into(),
        ));
    }
    view! { <List class="key" items /> }.into_any()
}

pub fn lanes(session: Session, drawing: &Drawing, size: u64) -> AnyView {
    let lane = |Lane { text, patches }| {
        let mut shapes = Vec::new();
        for patch in &patches {
            shapes.extend(shaded(session, drawing, patch.spot, patch.area));
            if !patch.spot.spare_capacity.is_empty() {
                shapes.push(painted(session, "dots", patch.area));
            }
            shapes.extend(fading_right(session, patch));
        }
        (canvas("lane", shapes), view! { <Paragraph text /> }).into_any()
    };
    let items = drawing.lanes(size).into_iter().map(lane).collect();
    view! { <List class="lanes" items /> }.into_any()
}
