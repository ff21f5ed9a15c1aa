//! The planner's link. It is written from the amounts that were read, and has no place for the command.

use super::State;
use super::names::is_shareable;
use crate::engine::plan::{Brief, Quantity};
use crate::engine::policy::{LINK_KEYS, Policy};
use crate::engine::routing::is_fact;

/// Stands before the name of a fact that is also one of the planner's keys.
const FACT: &str = "fact.";
const OWN_KEYS: [&str; 4] = ["work", "account", "axis", "choice"];

fn is_taken(key: &str) -> bool {
    let mut quantities = Quantity::ALL.into_iter();
    OWN_KEYS.contains(&key) || LINK_KEYS.contains(&key) || quantities.any(|it| it.name() == key)
}

pub fn plan_state(policy: &Policy, brief: &Brief) -> State {
    let wish = &brief.wish;
    let mut state = State::default().with("work", wish.work.name());
    for quantity in Quantity::ALL {
        if wish.work.has(quantity) {
            state.put(quantity.name(), &quantity.written(wish.amount(quantity)));
        }
    }
    if let Some(account) = wish.account.as_ref().filter(|name| is_shareable(name)) {
        state.put("account", account);
    }
    state.put("answers", &brief.answers.letters());
    let facts = brief.facts.entries();
    put_facts(&mut state, facts.filter(|(name, _)| is_fact(policy, name)));
    state
}

pub fn put_facts<'a>(state: &mut State, facts: impl Iterator<Item = (&'a str, bool)>) {
    for (name, answer) in facts {
        let prefix = if is_taken(name) { FACT } else { "" };
        state.put(
            &format!("{prefix}{name}"),
            if answer { "yes" } else { "no" },
        );
    }
}

/// The part of a planner's state that the checker's links have too: answers and facts.
pub fn answers_in(state: &State) -> State {
    let mut answers = State::default().with("answers", state.text("answers"));
    for (key, value) in state.entries().filter(|(key, _)| !is_taken(key)) {
        answers.put(key.strip_prefix(FACT).unwrap_or(key), value);
    }
    answers
}
