//! Usage over share against time, as a drawing and as a table.

use crate::engine::text::decimal;
use crate::widgets::controls::table;
use crate::site::html::{Html, html};

pub const STEPS: usize = 60;
/// Every this many steps there is a row in the table and a stop for the keyboard.
const MARK_EVERY: usize = 5;
const LEFT: usize = 44;
const STEP_WIDTH: usize = 9;
const TOP: f64 = 34.0;
const HEIGHT: f64 = 220.0;

pub struct Curve {
    pub name: String,
    pub outcome: String,
    /// One for each step, and one for the end.
    pub values: Vec<f64>,
}

fn value(curve: &Curve, step: usize) -> String {
    decimal(curve.values.get(step).copied().unwrap_or(0.0), 2)
}

pub fn draw(curves: &[Curve], day: &dyn Fn(usize) -> String) -> Html {
    let highest = curves
        .iter()
        .flat_map(|curve| &curve.values)
        .filter(|value| value.is_finite())
        .fold(1.5, |highest: f64, &value| highest.max(value));
    let tick = [0.5, 1.0, 2.0, 5.0, 10.0, 25.0, 100.0]
        .into_iter()
        .find(|tick| highest / tick <= 5.0)
        .unwrap_or((highest / 5.0).ceil());
    let ticks = (highest / tick).ceil();
    let y = |value: f64| {
        (TOP + HEIGHT * (1.0 - (value / (ticks * tick)).clamp(0.0, 1.0))).round() as usize
    };
    let (x, right) = (
        |step: usize| LEFT + step * STEP_WIDTH,
        LEFT + STEPS * STEP_WIDTH,
    );
    let mut marks = Html::default();
    for level in (0..=ticks as usize).map(|count| count as f64 * tick) {
        marks.push(html!(
            "<path class=\"grid\" d=\"M{} {}H{}\"/><text x=\"{}\" y=\"{}\" \
             text-anchor=\"end\">{}×</text>",
            LEFT,
            y(level),
            right,
            LEFT - 6,
            y(level) + 5,
            decimal(level, 1)
        ));
    }
    for step in (0..=STEPS).step_by(15) {
        marks.push(html!(
            "<text x=\"{}\" y=\"{}\" text-anchor=\"middle\">{}</text>",
            x(step),
            y(0.0) + 24,
            day(step)
        ));
    }
    marks.push(html!(
        "<path class=\"share\" d=\"M{} {}H{}\"/><text x=\"{}\" y=\"{}\">your share</text>",
        LEFT,
        y(1.0),
        right,
        LEFT + 6,
        y(1.0) - 6
    ));
    for (index, curve) in curves.iter().enumerate() {
        let points: Html = curve
            .values
            .iter()
            .enumerate()
            .map(|(step, &value)| {
                html!(
                    "{},{} ",
                    x(step),
                    decimal(
                        TOP + HEIGHT * (1.0 - (value / (ticks * tick)).clamp(0.0, 1.0)),
                        1
                    )
                )
            })
            .collect();
        marks.push(html!(
            "<polyline class=\"curve c{}\" points=\"{}\"/>",
            index,
            points
        ));
    }
    for step in (0..=STEPS).step_by(MARK_EVERY) {
        let reading = |named: bool| {
            curves
                .iter()
                .map(|curve| {
                    format!(
                        "{} {}×",
                        if named { &curve.name } else { "" },
                        value(curve, step)
                    )
                })
                .collect::<Vec<_>>()
                .join(",")
        };
        let dots: Html = curves
            .iter()
            .map(|curve| {
                html!(
                    "<circle cx=\"{}\" cy=\"{}\" r=\"5\"/>",
                    x(step),
                    y(curve.values.get(step).copied().unwrap_or(0.0))
                )
            })
            .collect();
        marks.push(html!(
            "<g class=\"stop\" tabindex=\"0\" role=\"img\" aria-label=\"{}: {}\">\
             <rect x=\"{}\" y=\"28\" width=\"45\" height=\"232\"/>\
             <g>{}<text x=\"{}\" y=\"18\">{}: {}</text></g></g>",
            day(step),
            reading(true),
            x(step) - 22,
            dots,
            LEFT,
            day(step),
            reading(curves.len() < 3)
        ));
    }
    let key = |(index, curve): (usize, &Curve)| {
        html!(
            "<li><svg viewBox=\"0 0 36 8\" aria-hidden=\"true\">\
             <path class=\"curve c{}\" d=\"M0 4H36\"/></svg><span><b>{}:</b> {}</span></li>",
            index,
            curve.name,
            curve.outcome
        )
    };
    html!(
        "<svg class=\"chart\" viewBox=\"0 0 624 290\" role=\"group\" aria-label=\"Usage as a \
         multiple of the share, over time\">{}</svg><ul class=\"legend\">{}</ul>",
        marks,
        curves.iter().enumerate().map(key).collect::<Html>()
    )
}

pub fn figures(
    curves: &[Curve],
    day: &dyn Fn(usize) -> String,
    factor: &dyn Fn(usize) -> Option<String>,
) -> Html {
    let row = |step| {
        [day(step)]
            .into_iter()
            .chain(curves.iter().map(|curve| value(curve, step)))
            .chain(factor(step))
            .map(|text| html!("{}", text))
            .collect()
    };
    let rows: Vec<Vec<Html>> = (0..=STEPS).step_by(MARK_EVERY).map(row).collect();
    let ranked = rows.first().is_some_and(|row| row.len() > curves.len() + 1);
    let titles: Vec<&str> = ["Date"]
        .into_iter()
        .chain(curves.iter().map(|curve| curve.name.as_str()))
        .chain(ranked.then_some("FairShare if we stop"))
        .collect();
    table("Usage as a multiple of the share", &titles.join("|"), rows)
}
