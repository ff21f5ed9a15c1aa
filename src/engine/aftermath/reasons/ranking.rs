//! Makes one answer of a paste's messages: puts the cause first, and leaves out what merely follows from it.

use super::weight::PROGRAM_ERROR;
use super::{Explanation, Waiting};
use crate::engine::aftermath::messages::{self, Outlook, Role};
use crate::engine::order::{descending, sort_by_rank};

/// In lines: how far above a program's end the error that caused it may stand.
const NEAR: usize = 10;
/// In lines: how long after a task's end Slurm may report that it stopped the others.
const AFTERMATH: usize = 50;
/// These end a program, but often only because of the error above them.
const SEQUELS: &[&str] = &["aborted", "killed", PROGRAM_ERROR];
/// A script goes on after these.
const SHELL_FAULTS: &[&str] = &[MISSING_COMMAND, "missing-module-command", "conda-not-ready"];
/// Unlike the other two, it seldom causes an error that is known here.
const MISSING_COMMAND: &str = "missing-command";

pub(super) fn settle(waiting: &mut Waiting) {
    let all = &mut waiting.explanations;
    let kept = all.iter().filter(|its| !is_left_out(its, all));
    *all = kept.cloned().collect();

    // Of endings the last is the job's. Of errors, the first tends to cause the others.
    let most_output = all.iter().map(|its| its.output_above).max();
    let is_outlived = |fault: &Explanation| Some(fault.output_above) < most_output;
    sort_by_rank(all, |its| match its.role {
        Role::Ending | Role::Interruption => descending(its.position as u64),
        Role::Pending => its.outlook as u64,
        _ if its.name == MISSING_COMMAND && is_outlived(its) => u64::MAX,
        _ => its.position as u64,
    });
    let last_fault = all.iter().filter(|its| is_fault(its));
    let last_fault = last_fault.map(|its| its.position).max();
    let fatal = all.iter().filter(|its| ended_the_program(its, all));
    let last_fatal = fatal.map(|its| its.position).max();
    sort_by_rank(all, |its| {
        let role = match its.role {
            // The job was started again.
            Role::Interruption if Some(its.position) < last_fault => Role::Echo,
            Role::Hint if is_only_mentioned(its) => Role::Pending,
            role if role > Role::Fault && Some(its.position) == last_fatal => Role::Fault,
            role => role,
        };
        role as u64 * 2 + u64::from(Some(its.position) != last_fatal)
    });
}

fn is_only_mentioned(hint: &Explanation) -> bool {
    messages::named(hint.name).is_some_and(|message| message.role != Role::Hint)
}

fn ended_the_program(explanation: &Explanation, all: &[Explanation]) -> bool {
    if explanation.position == 0 || explanation.role == Role::Hint {
        return false;
    }
    if explanation.role == Role::Fault || !SEQUELS.contains(&explanation.name) {
        return explanation.is_fatal;
    }
    let is_its_cause = |other: &Explanation| {
        let reach = if other.is_fatal { AFTERMATH } else { NEAR };
        is_fault(other) && follows(explanation, other, reach) && !went_on(other, explanation)
    };
    !all.iter().any(is_its_cause)
}

/// Whether the script got past the `fault`, so that something else may have brought the `end`.
fn went_on(fault: &Explanation, end: &Explanation) -> bool {
    SHELL_FAULTS.contains(&fault.name) && fault.output_above < end.output_above
}

fn follows(later: &Explanation, earlier: &Explanation, lines: usize) -> bool {
    (1..=lines).contains(&later.position.saturating_sub(earlier.position))
}

fn is_fault(explanation: &Explanation) -> bool {
    matches!(explanation.role, Role::Fault | Role::Crash)
}

/// Only lines explain each other. A listed job has its own reason.
fn is_left_out(explanation: &Explanation, all: &[Explanation]) -> bool {
    let unless = messages::named(explanation.name).map_or("", |message| message.unless);
    let is_long_past = |other: &Explanation| {
        other.role == Role::Fault && !other.is_fatal && other.position + NEAR < explanation.position
    };
    let is_explained_by = |other: &Explanation| match explanation.role {
        _ if !unless.is_empty() && other.name == unless => true,
        Role::Echo if other.is_fatal => follows(explanation, other, AFTERMATH),
        Role::Echo => other.role <= Role::Interruption,
        Role::Symptom if explanation.name == PROGRAM_ERROR && is_long_past(other) => false,
        Role::Symptom if went_on(other, explanation) => false,
        Role::Symptom if other.role == Role::Symptom => other.position < explanation.position,
        Role::Symptom => other.role < Role::Hint,
        Role::Pending | Role::Note => {
            other.outlook == Outlook::Refused && explanation.outlook != Outlook::Useless
        }
        _ => false,
    };
    let mut of_lines = all.iter().filter(|other| other.position > 0);
    explanation.position > 0 && of_lines.any(is_explained_by)
}
