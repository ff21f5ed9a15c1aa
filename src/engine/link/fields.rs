//! A job's input as fields, whole.

use super::State;
use crate::engine::check::Input;

/// The inverse of `job_input`. It holds the reader's text.
pub fn job_fields(input: &Input) -> State {
    let codes: Vec<&str> = input.carried.iter().map(|rule| rule.code).collect();
    let mut state = State::default()
        .with("paste", &input.paste)
        .with("answers", &input.answers.letters())
        .with("found", &codes.join(" "));
    for (name, answer) in input.facts.entries() {
        state.put(name, if answer { "yes" } else { "no" });
    }
    state
}
