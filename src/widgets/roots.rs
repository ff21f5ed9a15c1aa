//! Each tool's outermost component, apart, so that the browser can load one without the others.

use super::calculator::Calculator;
use super::checker::{ANALYSIS, Analyser, Checker};
use super::explainer::Explainer;
use super::interruption::InterruptionCost;
use super::map::PolicyMap;
use super::planner::Planner;
use super::queue::Queue;
use super::{Host, Widget};
use crate::engine::link::State;
use leptos::prelude::*;

/// Takes the state that the page's author gave the widget.
pub type Root = Box<dyn FnOnce(Host, State) -> AnyView>;

pub fn of(widget: Widget) -> Root {
    match widget {
        Widget::Planner => planner(),
        Widget::Map => map(),
        Widget::Checker => checker(Analyser::Ready(ANALYSIS)),
        Widget::Calculator => calculator(),
        Widget::Explainer => explainer(),
        Widget::Interruption => interruption(),
        Widget::Queue => queue(),
    }
}

pub fn checker(analyser: Analyser) -> Root {
    Box::new(move |host, first| view! { <Checker host first analyser /> }.into_any())
}

pub fn planner() -> Root {
    Box::new(|host, first| view! { <Planner host first /> }.into_any())
}

pub fn map() -> Root {
    Box::new(|host, first| view! { <PolicyMap host first /> }.into_any())
}

pub fn calculator() -> Root {
    Box::new(|host, first| view! { <Calculator host first /> }.into_any())
}

pub fn explainer() -> Root {
    Box::new(|host, first| view! { <Explainer host first /> }.into_any())
}

pub fn interruption() -> Root {
    Box::new(|host, first| view! { <InterruptionCost host first /> }.into_any())
}

pub fn queue() -> Root {
    Box::new(|host, first| view! { <Queue host first /> }.into_any())
}
