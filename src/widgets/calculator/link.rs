//! What a link to the calculator carries: figures, and no name.

use super::calendar;
use super::form::Key;
use super::inputs::Inputs;
use super::reading::job_report;
use crate::engine::fairshare::sshare;
use crate::engine::link::{State, anonymous_job};
use crate::engine::policy::Policy;

pub fn shared(inputs: &Inputs, policy: &Policy, today: Option<i64>) -> State {
    let form = &inputs.form;
    let mut state = State::default();
    for key in Key::ALL {
        let text = form.typed(key).unwrap_or_default().trim();
        // With a paste, the plain fields are not read, and may hold anything.
        if text.is_empty() || (key.is_plain() && inputs.history.is_none()) {
            continue;
        }
        match key {
            Key::Job => state.put(
                key.name(),
                &anonymous_job(policy, &job_report(policy, text)),
            ),
            _ => state.put(key.name(), text),
        }
    }
    if inputs.history.is_none() {
        state.put("row", &inputs.row.to_string());
        state.put("paste", &sshare::anonymous(&form.paste).unwrap_or_default());
    }
    if let Some(day) = form.as_of.or(today) {
        state.put("asof", &calendar::iso(day));
    }
    state
}
