//! Makes one answer of a paste's messages: puts the cause first, and leaves out what merely follows from it.

use super::{Explanation, Waiting};
use crate::engine::aftermath::messages::{self, Outlook, Role};
use crate::engine::order::{descending, sort_by_rank};

pub(super) fn settle(waiting: &mut Waiting) {
    let all = &mut waiting.explanations;
    let kept = all.iter().filter(|its| !is_left_out(its, all));
    *all = kept.cloned().collect();

    // Of endings the last is the job's. Of errors, the first tends to cause the others.
    sort_by_rank(all, |its| match its.role {
        Role::Ending | Role::Interruption => descending(its.position as u64),
        Role::Pending => its.outlook as u64,
        _ => its.position as u64,
    });
    let last_fault = all.iter().filter(|its| is_fault(its));
    let last_fault = last_fault.map(|its| its.position).max();
    sort_by_rank(all, |its| {
        let was_started_again = its.role == Role::Interruption && Some(its.position) < last_fault;
        match was_started_again {
            true => Role::Echo as u64,
            false => its.role as u64,
        }
    });
}

fn is_fault(explanation: &Explanation) -> bool {
    matches!(explanation.role, Role::Fault | Role::Crash)
}

/// Only lines explain each other. A listed job has its own reason.
fn is_left_out(explanation: &Explanation, all: &[Explanation]) -> bool {
    let unless = messages::named(explanation.name).map_or("", |message| message.unless);
    let is_explained_by = |other: &Explanation| match explanation.role {
        _ if !unless.is_empty() && other.name == unless => true,
        Role::Echo => other.role <= Role::Interruption,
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
