//! What the reader has told the planner, and which choice they look at.

use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::engine::routing::Facts;
use crate::widgets::Widget;
use crate::widgets::needs::Needs;
use crate::widgets::session::{Move, Tool};

#[derive(Clone)]
pub struct Form {
    pub needs: Needs,
    /// The key of a choice. If no choice has it, the first is shown.
    pub choice: String,
}

impl Tool for Form {
    const WIDGET: Widget = Widget::Planner;

    fn read(fields: &State, policy: &Policy, notices: &mut Vec<String>) -> Self {
        Self {
            needs: Needs::read(fields, policy, notices),
            choice: fields.text("choice").into(),
        }
    }

    fn kept(&self) -> State {
        self.needs.kept().with("choice", &self.choice)
    }

    fn change_cluster(&mut self, _: Move) {
        self.needs.facts = Facts::default();
        self.needs.account.clear();
        self.choice.clear();
    }
}
