//! Explains `sacct`, `squeue`, a pending reason or an error message.

mod answer;
mod examples;
mod finished;
mod link;
mod view;
mod waiting;

pub use view::Explainer;

use super::Widget;
use super::session::Tool;
use crate::engine::link::State;
use crate::engine::policy::Policy;

const PASTE: &str = "paste";

/// What the reader has put into the box.
struct Paste(String);

impl Tool for Paste {
    const WIDGET: Widget = Widget::Explainer;

    fn read(fields: &State, _: &Policy, _: &mut Vec<String>) -> Self {
        Self(fields.text(PASTE).into())
    }

    fn kept(&self) -> State {
        State::default().with(PASTE, &self.0)
    }
}
