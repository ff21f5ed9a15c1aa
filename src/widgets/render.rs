//! A widget without a browser: its first answer, and its link.

use super::session::Session;
use super::{Host, Widget, roots};
use crate::engine::link::State;
use leptos::prelude::*;

/// The markup that the browser hydrates.
pub fn render(widget: Widget, host: &Host, state: &State) -> String {
    Owner::new().with(|| roots::of(widget)(host.clone(), state.clone()).to_html())
}

/// What is left of this state in the widget's address.
pub fn shared(widget: Widget, host: &Host, state: &State) -> Option<State> {
    Owner::new().with(|| {
        roots::of(widget)(host.clone(), state.clone());
        use_context::<Session>()?.shared()
    })
}
