//! A job as `squeue` or `scontrol` lists it.

use super::{Explanation, Reader, Unknown};
use crate::engine::aftermath::messages::{self, MESSAGES, Message, Role, plain};
use crate::engine::aftermath::printed_partition;

const RUNNING: &[&str] = &["R", "RUNNING"];
/// Such a job has ended, and its reason may say how.
const ENDING: &[&str] = &[
    "CG",
    "COMPLETING",
    "SO",
    "STAGE_OUT",
    "SI",
    "SIGNALING",
    "RS",
    "RESIZING",
];
pub(super) const PENDING: &str = "PENDING";
const SHORTEST_CUT_STATE: usize = 4;
const NO_REASON: &str = "None";

/// What is not shown is empty.
#[derive(Default)]
pub(super) struct Listed<'t> {
    pub id: &'t str,
    pub partition: &'t str,
    pub state: String,
    pub reason: String,
    /// With 128 added to a signal.
    pub exit: u32,
}

fn states() -> impl Iterator<Item = &'static str> {
    let explained = MESSAGES.iter().flat_map(Message::states);
    RUNNING.iter().chain(ENDING).copied().chain(explained)
}

pub(super) fn is_state(word: &str) -> bool {
    states().any(|state| state == word)
}

/// The state in the cells `near` its column, where a job's name can look like one, or else in `all` of the row.
pub(super) fn state_among(near: &[&str], all: &[&str]) -> Option<&'static str> {
    let find = |cells: &[&str], fits: &dyn Fn(&str, &str) -> bool| {
        let mut cells = cells.iter().map(|cell| cell.trim());
        cells.find_map(|cell| states().find(|state| fits(cell, state)))
    };
    let is_long = |word: &str| word.len() >= SHORTEST_CUT_STATE;
    let is_cut = |cell: &str, state: &str| is_long(cell) && state.starts_with(cell);
    // `squeue -O` puts no space after a name that fills its column.
    let is_joined = |cell: &str, state: &str| is_long(state) && cell.ends_with(state);
    find(near, &|cell, state| cell == state)
        .or_else(|| find(near, &is_cut))
        .or_else(|| find(near, &is_joined))
        .or_else(|| find(all, &|cell, state| cell == state))
        .or_else(|| find(near, &|cell, state| cell.eq_ignore_ascii_case(state)))
}

impl<'a> Reader<'a> {
    pub(super) fn add_listed(&mut self, job: &Listed) {
        if let Some(explanation) = self.explain_listed(job) {
            self.waiting.add(explanation);
        }
    }

    /// `None` for a job that runs, or whose reason is not known. Both are noted.
    pub(super) fn explain_listed(&mut self, job: &Listed) -> Option<Explanation<'a>> {
        self.waiting.is_list = true;
        let state = job.state.as_str();
        let has_reason = !job.reason.is_empty() && job.reason != NO_REASON;
        if RUNNING.contains(&state) || (ENDING.contains(&state) && !has_reason) {
            self.waiting.running += 1;
            return None;
        }
        let not_shown = messages::of_state(PENDING)?;
        let of_state = messages::of_state(state).filter(|its| its.name != not_shown.name);
        let mut explanation = match of_state {
            Some(ended) if ended.role == Role::Symptom => {
                let by_exit = messages::of_exit(job.exit).map(Explanation::of);
                let by_reason = || {
                    self.by_reason(&job.reason)
                        .filter(|its| its.role.is_of_a_run())
                };
                by_exit.or_else(by_reason).unwrap_or(Explanation::of(ended))
            }
            Some(message) => Explanation::of(message),
            None if job.reason.is_empty() => Explanation::of(not_shown),
            None => self.by_reason_or_unknown(&job.reason)?,
        };
        if explanation.role == Role::Pending {
            explanation = explanation.in_partition(printed_partition(self.policy, job.partition));
        }
        if !job.id.is_empty() {
            explanation.jobs.push(job.id.into());
        }
        Some(explanation)
    }

    fn by_reason_or_unknown(&mut self, reason: &str) -> Option<Explanation<'a>> {
        let explanation = self.by_reason(reason);
        if explanation.is_none() {
            self.waiting.unexplained_jobs += 1;
            self.waiting.add_unknown(Unknown {
                text: reason.into(),
                is_cut: self.codes.could_be_cut(reason),
            });
        }
        explanation
    }

    pub(super) fn by_reason(&self, reason: &str) -> Option<Explanation<'a>> {
        let counts = |owner: usize| {
            MESSAGES
                .get(owner)
                .is_some_and(|its| its.role == Role::Pending)
        };
        if let Some(owner) = self.wordings.find(&plain(reason), &counts) {
            return MESSAGES.get(owner).map(Explanation::of);
        }
        let first_word = reason.split([' ', ',', ':', ')']).next()?;
        self.codes.in_cell(first_word).map(Explanation::of_code)
    }
}
