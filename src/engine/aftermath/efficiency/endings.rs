//! Jobs that ended early, other than by a shortage that Slurm names.

use super::findings::{ENDED_EARLY, distinct, last_runs};
use super::{Group, naming};
use crate::engine::aftermath::messages::{Message, Role, with_job};
use crate::engine::aftermath::sacct::Attempt;
use crate::engine::finding::Finding;
use crate::engine::text::decimal;

#[derive(PartialEq)]
pub struct EarlyEnd {
    pub cause: String,
    remedy: String,
}

pub fn early_end(run: &Attempt) -> Option<EarlyEnd> {
    let ending = run
        .ending()
        .filter(|_| !run.timed_out() && !run.ran_out_of_memory())?;
    if let Some(used) = run.fullness_when_killed() {
        let used = decimal(used * 100.0, 1);
        return Some(EarlyEnd {
            cause: format!(
                "It was killed (signal 9) after using {used}% of its memory, so it probably ran out."
            ),
            remedy: "Submit it again with a larger `--mem`.".into(),
        });
    }
    Some(EarlyEnd {
        cause: format!("{}{}", ending.cause, exit(run, ending)),
        remedy: match run.cancelled_by {
            Some(user) => format!("`id -un {user}` gives the name of the user who did it."),
            None => ending.remedy.into(),
        },
    })
}

/// A sentence about its exit code, or nothing.
fn exit(run: &Attempt, ending: &Message) -> String {
    match (run.exit_code(), run.signal(), run.possible_signal()) {
        _ if ending.role != Role::Symptom => String::new(),
        (_, Some(signal), _) => format!(" It ended on signal {signal}."),
        (_, _, Some(code)) => format!(
            " Its exit code was {code}, which before Slurm 26.05 can also stand for signal {code}."
        ),
        (Some(code), ..) => format!(" Its exit code was {code}."),
        _ => String::new(),
    }
}

pub fn early_ends(groups: &[Group]) -> Vec<Finding> {
    let finding = |end: EarlyEnd| {
        let ids = naming::task_ids(groups, &|run| early_end(run).as_ref() == Some(&end));
        let remedy = match ids.as_slice() {
            [id] => with_job(&end.remedy, id),
            _ => end.remedy,
        };
        let jobs = naming::in_words(&ids)?;
        Some(ENDED_EARLY.says(format!("{jobs}: {} {remedy}", end.cause)))
    };
    let ends = distinct(last_runs(groups).filter_map(early_end));
    ends.into_iter().filter_map(finding).collect()
}
