//! What a link to the calculator carries: figures, and no name.

use super::calendar;
use super::form::Key;
use super::inputs::Inputs;
use super::planned;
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
            Key::Job => state.put(key.name(), &job(text, policy)),
            _ => state.put(key.name(), text),
        }
    }
    if inputs.history.is_none() {
        let row = inputs.tree.rows.get(inputs.row);
        state.put("row", &row.map_or(0, |row| row.number).to_string());
        state.put("paste", &sshare::anonymous(&form.paste).unwrap_or_default());
    }
    if let Some(day) = form.as_of.or(today) {
        state.put("asof", &calendar::iso(day));
    }
    state
}

/// Its options without names, or else, if those decide what it costs, its bare size.
fn job(text: &str, policy: &Policy) -> String {
    let Ok(typed) = planned::read(text, policy) else {
        return String::new();
    };
    let options = anonymous_job(policy, &planned::report(text, policy));
    if planned::read(&options, policy) == Ok(typed) {
        options
    } else {
        planned::in_words(typed.job)
    }
}
