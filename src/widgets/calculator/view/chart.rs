//! The chart, with a pointer that reads off one day.

use super::plot;
use crate::widgets::calculator::bench::Bench;
use crate::widgets::calculator::curves::{Curve, STEPS};
use crate::widgets::calculator::outlook::Outlook;
use crate::widgets::parts::{Block, List, Paragraph, Prose, live};
use leptos::ev::PointerEvent;
use leptos::prelude::*;
use web_sys::Element;

#[component]
pub fn Chart(bench: Bench) -> AnyView {
    // From 0 at the left edge to 1 at the right.
    let position = RwSignal::new(0.0);
    live(move || {
        let Some(outlook) = bench.outlook().filter(|outlook| outlook.has_forecast()) else {
            return ().into_any();
        };
        let stops = outlook.curves.stops();
        let stop = (position.get() * stops as f64).round() as usize;
        let step = stop * STEPS / stops;
        let day = outlook.dates.day(outlook.curves.day_at(step));
        let items = outlook.curves.all.iter().map(key).collect();
        let caption = "Usage ÷ share. Point at the chart to read off a day.";
        let (marks, pointer) = (plot::marks(&outlook), plot::pointer(&outlook, step));
        let control = control(position, stop, stops, spoken(&outlook, &day, step));
        view! {
            <Block class="plot">
                <svg class="chart" viewBox="0 0 500 244" role="img" aria-label="Usage as a multiple of the share, over time">
                    {marks}
                    {pointer}
                </svg>
                {control}
            </Block>
            <Paragraph class="small" text=caption />
            <List class="legend" items />
        }
        .into_any()
    })
}

fn spoken(outlook: &Outlook, day: &str, step: usize) -> String {
    let mut text = format!("{day}.");
    for curve in &outlook.curves.all {
        text += &format!(" {}: {}× the share.", curve.name, curve.reading(step));
    }
    text
}

/// An unseen slider over the plot, which brings keys, touch and speech with it.
fn control(position: RwSignal<f64>, stop: usize, stops: usize, spoken: String) -> AnyView {
    let point = move |event: PointerEvent| {
        let width = event_target::<Element>(&event).client_width().max(1);
        position.set((f64::from(event.offset_x()) / f64::from(width)).clamp(0.0, 1.0));
    };
    let slide = move |event| {
        if let Ok(stop) = event_target_value(&event).parse::<u32>() {
            position.set(f64::from(stop) / stops as f64);
        }
    };
    view! {
        <input
            type="range"
            aria-label="Day on the chart"
            aria-valuetext=spoken
            autocomplete="off"
            max=stops.to_string()
            value=stop.to_string()
            prop:value=stop.to_string()
            on:input=slide
            on:pointerdown=point
            on:pointermove=point
        />
    }
    .into_any()
}

fn key(curve: &Curve) -> AnyView {
    let sample = plot::path(plot::style_of(curve), "M0 4H36".into());
    view! {
        <svg viewBox="0 0 36 8" aria-hidden="true">{sample}</svg>
        <span><b>{format!("{}:", curve.name)}</b><Prose text=format!(" {}", curve.outcome) /></span>
    }
    .into_any()
}
