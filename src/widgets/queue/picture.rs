//! The queue as nodes by hours.

use crate::engine::aftermath::queue::{NODES, Run, YOURS};
use leptos::prelude::*;

const WIDTH: usize = 600;
const MARGIN: usize = 8;
const ROW: usize = 44;
const FEWEST_HOURS: u32 = 12;
/// A narrower job has room for its number only.
const ROOM_FOR_A_WORD: usize = 70;

fn label(x: usize, y: usize, text: String) -> AnyView {
    view! { <text x=x.to_string() y=y.to_string() text-anchor="middle">{text}</text> }.into_any()
}

#[component]
pub fn Picture(runs: Vec<Run>) -> AnyView {
    let hours = runs
        .iter()
        .map(|run| run.hours.end)
        .fold(FEWEST_HOURS, u32::max);
    let x = |hour: u32| MARGIN + hour as usize * WIDTH / hours as usize;
    let mut marks = Vec::new();
    for hour in (0..=hours).step_by(2) {
        let line = format!("M{} 0V{}", x(hour), NODES * ROW + 4);
        marks.push(view! { <path class="grid" d=line /> }.into_any());
        marks.push(label(x(hour), NODES * ROW + 24, hour.to_string()));
    }
    for (number, run) in (1..).zip(&runs) {
        let span = x(run.hours.start)..x(run.hours.end);
        marks.extend(
            run.nodes
                .iter()
                .map(|node| block(number, run, span.clone(), node * ROW)),
        );
    }
    view! {
        <svg class="chart" viewBox="0 0 624 208" role="img" aria-label="Four nodes by hours. The list below gives the same starts.">
            {marks}
        </svg>
    }
    .into_any()
}

fn block(number: usize, run: &Run, span: std::ops::Range<usize>, top: usize) -> AnyView {
    let is_yours = run.job == YOURS;
    let width = span.len();
    let mut text = number.to_string();
    if is_yours && width > ROOM_FOR_A_WORD {
        text += " you";
    }
    if run.preempted {
        text += " ✕";
    }
    view! {
        <g class=if is_yours { "run yours" } else { "run" }>
            <rect
                x=(span.start + 1).to_string()
                y=(top + 3).to_string()
                width=width.saturating_sub(2).to_string()
                height="38"
                rx="5"
            />
            {label(span.start + width / 2, top + 28, text)}
        </g>
    }
    .into_any()
}
