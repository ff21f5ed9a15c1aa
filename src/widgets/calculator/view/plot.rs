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
    marks.push(label(
        "end",
        LEFT + WIDTH,
        scale.y(1.0) - 6.0,
        "your share".into(),
    ));
    for curve in &curves.all {
        let values = curve.values.iter().enumerate();
        let points: Vec<String> = values
            .map(|(step, &value)| point(x(step), scale.y(value)))
            .collect();
        marks.push(path(style_of(curve), format!("M{}", points.join("L"))));
    }
    if let Some(day) = curves.recovery {
        let x = LEFT + WIDTH * day / curves.days as f64;
        let text = format!("Back: {}", outlook.dates.day(day));
        marks.push(line(
            "recovery",
            point(x, TOP - 4.0),
            point(x, TOP + HEIGHT),
        ));
        marks.push(dot("recovery", point(x, scale.y(1.0))));
        marks.push(label(
            "middle recovery",
            x.max(LEFT + 40.0),
            TOP - 10.0,
            text,
        ));
    }
    marks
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
    marks
}
