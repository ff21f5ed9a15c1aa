//! The drawing of the curves.

use crate::engine::text::decimal;
use crate::widgets::calculator::curves::{Curve, STEPS};
use crate::widgets::calculator::outlook::Outlook;
use leptos::prelude::*;

// calculator.css lays the pointer's control over the same area.
const LEFT: f64 = 50.0;
const WIDTH: f64 = 420.0;
const TOP: f64 = 24.0;
const HEIGHT: f64 = 190.0;
/// The height of a line of text on a phone.
const LINE: f64 = 18.0;
const MOST_LEVELS: f64 = 5.0;

#[derive(Clone, Copy)]
struct Scale {
    /// From one grid line to the next.
    level: f64,
    levels: usize,
}

impl Scale {
    fn of(curves: &[Curve]) -> Self {
        let values = curves.iter().flat_map(|curve| &curve.values).copied();
        let highest = values.filter(|value| value.is_finite()).fold(1.5, f64::max);
        let mut round = [0.5, 1.0, 2.0, 5.0, 10.0, 25.0, 100.0].into_iter();
        let level = round.find(|level| highest / level <= MOST_LEVELS);
        let level = level.unwrap_or((highest / MOST_LEVELS).ceil());
        Self {
            level,
            levels: (highest / level).ceil() as usize,
        }
    }

    fn y(self, value: f64) -> f64 {
        let part = value / (self.level * self.levels as f64);
        TOP + HEIGHT * (1.0 - part.clamp(0.0, 1.0))
    }
}

fn x(step: usize) -> f64 {
    LEFT + WIDTH * step as f64 / STEPS as f64
}

fn point(x: f64, y: f64) -> String {
    format!("{} {}", decimal(x, 1), decimal(y, 1))
}

pub fn path(class: String, d: String) -> AnyView {
    view! { <path class=class d=d /> }.into_any()
}

fn line(class: &str, from: String, to: String) -> AnyView {
    path(class.into(), format!("M{from}L{to}"))
}

/// A line without length, which its round cap makes a dot.
fn dot(class: &str, at: String) -> AnyView {
    path(format!("dot {class}"), format!("M{at}h0"))
}

fn label(class: &'static str, x: f64, y: f64, text: String) -> AnyView {
    view! { <text class=class x=decimal(x, 0) y=decimal(y, 0)>{text}</text> }.into_any()
}

pub fn style_of(curve: &Curve) -> String {
    format!("curve c{}", curve.what_if as usize)
}

pub fn marks(outlook: &Outlook) -> Vec<AnyView> {
    let curves = &outlook.curves;
    let scale = Scale::of(&curves.all);
    let across = |class, value| {
        line(
            class,
            point(LEFT, scale.y(value)),
            point(LEFT + WIDTH, scale.y(value)),
        )
    };
    let mut marks = Vec::new();
    for count in 0..=scale.levels {
        let value = count as f64 * scale.level;
        marks.push(across("grid", value));
        marks.push(label(
            "end",
            LEFT - 6.0,
            scale.y(value) + 5.0,
            decimal(value, 1) + "×",
        ));
    }
    for step in (0..=STEPS).step_by(STEPS / 4) {
        let day = outlook.dates.day(curves.day_at(step));
        marks.push(label("middle", x(step), TOP + HEIGHT + 22.0, day));
    }
    marks.push(across("share", 1.0));
    for curve in &curves.all {
        let values = curve.values.iter().enumerate();
        let points: Vec<String> = values
            .map(|(step, &value)| point(x(step), scale.y(value)))
            .collect();
        marks.push(path(style_of(curve), format!("M{}", points.join("L"))));
    }
    marks.push(share_label(&curves.all, scale));
    let crossings = [
        ("recovery", "Back", curves.recovery),
        ("passing", "Over", curves.passing),
    ];
    for (class, word, day) in crossings {
        let Some(day) = day else { continue };
        let x = LEFT + WIDTH * day / curves.days as f64;
        let text = format!("{word}: {}", outlook.dates.day(day));
        marks.push(line(class, point(x, TOP - 4.0), point(x, TOP + HEIGHT)));
        marks.push(dot(class, point(x, scale.y(1.0))));
        marks.push(label(
            "middle crossing",
            x.clamp(LEFT + 40.0, WIDTH),
            TOP - 10.0,
            text,
        ));
    }
    marks
}

/// Beside the share's line, where the curves keep furthest from it.
fn share_label(curves: &[Curve], scale: Scale) -> AnyView {
    const STEPS_WIDE: usize = STEPS / 4;
    let share = scale.y(1.0);
    let clearance = |&(first, baseline): &(usize, f64)| {
        let values = curves
            .iter()
            .flat_map(|curve| curve.values.iter().skip(first).take(STEPS_WIDE));
        let gaps = values.map(|&value| (scale.y(value) - (baseline - LINE / 4.0)).abs());
        gaps.fold(LINE, f64::min) as u32
    };
    let places = (0..4)
        .flat_map(|quarter| [share + LINE - 2.0, share - 6.0].map(|y| (quarter * STEPS_WIDE, y)));
    let inside = places.filter(|&(_, baseline)| baseline < TOP + HEIGHT);
    let (first, baseline) = inside.max_by_key(clearance).unwrap_or((0, share));
    label("end", x(first + STEPS_WIDE), baseline, "your share".into())
}

pub fn pointer(outlook: &Outlook, step: usize) -> Vec<AnyView> {
    let curves = &outlook.curves.all;
    let scale = Scale::of(curves);
    let mut marks = vec![line(
        "pointer",
        point(x(step), TOP),
        point(x(step), TOP + HEIGHT),
    )];
    for curve in curves {
        let value = curve.values.get(step).copied().unwrap_or(0.0);
        marks.push(dot(&style_of(curve), point(x(step), scale.y(value))));
    }
    marks.push(readings(outlook, step));
    marks
}

/// The day and its values from the top down, on the side of the pointer that has room.
fn readings(outlook: &Outlook, step: usize) -> AnyView {
    let curves = outlook.curves.all.iter();
    let mut values: Vec<f64> = curves
        .filter_map(|curve| curve.values.get(step).copied())
        .collect();
    values.sort_unstable_by(|one, other| other.total_cmp(one));
    let mut figures: Vec<String> = values
        .iter()
        .map(|&value| decimal(value, 2) + "×")
        .collect();
    figures.dedup();
    let day = outlook.dates.day(outlook.curves.day_at(step));
    let text = format!("{day}: {}", figures.join(", "));
    if step > STEPS / 2 {
        label("end reading", x(step) - 8.0, TOP + LINE, text)
    } else {
        label("reading", x(step) + 8.0, TOP + LINE, text)
    }
}
