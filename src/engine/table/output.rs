//! Tells which of Slurm's commands printed a text.
//!
//! It goes by a text's shape, so that the job checker can send one on without downloading what messages mean.

use super::header::{is_header, words};
use super::{BYTE_ORDER_MARK, Column};
use crate::engine::shell::after_prompt;
use crate::engine::text::{contains_any, lines_at, starts_with_any};

/// How far into a text its kind must show.
const LINES_SEARCHED: usize = 400;
/// How much of a long log's end is searched too, in lines.
const LAST_LINES: usize = 50;
const MESSAGE_MARKS: &[&str] = &[
    "sbatch: ",
    "salloc: ",
    "srun: ",
    "slurmstepd",
    "slurm_script: ",
    "] error: ",
    "CANCELLED AT",
    "submission failed",
    "JobState=",
    "Reason=",
    "CPU Efficiency:",
    "# From a link: ",
    "slurm_load_jobs ",
    "Traceback (most recent call last)",
    "Error: ",
    "[Errno ",
    ": command not found",
    "Segmentation fault",
    "out of memory",
    "quota exceeded",
    "No space left",
];
/// The other errors of `srun` come from a job that ran.
const REFUSALS: &[&str] = &[
    "sbatch: error: ",
    "salloc: error: Job submit/allocate failed",
    "srun: error: Unable to allocate resources",
    "allocation failure: ",
];
/// Those that are everyday words. The others are told by their capitals.
const PLAIN_REASONS: &[&str] = &["Priority", "Resources", "Dependency"];
const REASON_STARTS: &[&str] = &[
    "QOS",
    "Assoc",
    "Max",
    "Partition",
    "Req",
    "Job",
    "Begin",
    "Dependency",
    "Invalid",
    "Bad",
    "Node",
];

/// A kind of output from Slurm's commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// `sshare`.
    Shares,
    /// `sacct`.
    Accounting,
    /// `sacctmgr`.
    Associations,
    /// `squeue`, `scontrol show job`, `seff`, a pending reason, an error message or a job's log.
    Waiting,
}

pub fn recognise(text: &str) -> Option<Output> {
    let has_header = |columns| first_lines(text).any(|line| is_header(line, columns));
    let last_lines = text.rsplit(['\n', '\r']).take(LAST_LINES);
    if has_header(Column::SSHARE_MARKS) {
        Some(Output::Shares)
    } else if has_queue_header(text) {
        Some(Output::Waiting)
    } else if first_lines(text).any(is_association_header) {
        Some(Output::Associations)
    } else if has_header(Column::SACCT_MARKS) {
        Some(Output::Accounting)
    } else if first_lines(text).chain(last_lines).any(is_message) {
        Some(Output::Waiting)
    } else {
        None
    }
}

fn is_association_header(line: &str) -> bool {
    let has = |columns: &[Column]| {
        words(line).any(|word| columns.iter().any(|column| column.has_title(word)))
    };
    let of_others = [Column::JobId, Column::State, Column::FairShare];
    let own = [Column::Account, Column::User, Column::Cluster, Column::Qos];
    is_header(line, &own)
        && has(&[Column::Account])
        && !has(&of_others)
        && !has(Column::NOT_OF_SQUEUE)
}

/// Where the reply starts with which `sbatch`, `salloc` or `srun` turned a job down. It stands below a prompt or the
/// command, or at the text's end. Elsewhere, or after a colon, a script or a manual only quotes it.
pub fn find_refusal(text: &str) -> Option<usize> {
    let mut is_transcript = false;
    let mut previous = "";
    let mut closing = None;
    for (at, line) in lines_at(text).filter(|(_, line)| !line.trim().is_empty()) {
        let is_refusal = starts_with_any(line.trim_start_matches(['>', ' ', '\t']), REFUSALS);
        if is_refusal && !previous.ends_with(':') {
            if is_transcript || starts_with_any(previous, &["sbatch ", "salloc ", "srun "]) {
                return Some(at);
            }
            closing = closing.or(Some(at));
        }
        if !is_refusal {
            is_transcript |= after_prompt(line).is_some();
            previous = line.trim();
            closing = None;
        }
    }
    closing
}

pub fn has_queue_header(text: &str) -> bool {
    first_lines(text).any(is_queue_header)
}

pub(super) fn is_queue_header(line: &str) -> bool {
    is_header(line, Column::SQUEUE) && is_squeues(line)
}

/// The two commands share many columns. `sacct` has some of its own, and spells `JobID` in mixed case.
fn is_squeues(header: &str) -> bool {
    let has = |columns: &[Column]| {
        words(header).any(|word| columns.iter().any(|column| column.has_title(word)))
    };
    let is_spelled = |title| words(header).any(|word| word == title);
    let lists_jobs = has(&[Column::JobId, Column::ShortState, Column::State]);
    if !lists_jobs || has(Column::NOT_OF_SQUEUE) {
        return false;
    }
    let is_in_capitals = !header.bytes().any(|byte| byte.is_ascii_lowercase());
    has(&[Column::ShortState, Column::Reason])
        || is_in_capitals
        || (has(&[Column::Time, Column::Name]) && !is_spelled("JobID"))
}

fn is_message(line: &str) -> bool {
    let mut cells = line.split([' ', '\t', '|']).filter(|cell| !cell.is_empty());
    let first = cells.next().unwrap_or_default();
    if first.starts_with(|c: char| c.is_ascii_digit()) {
        let is_telling =
            |cell| matches!(cell, "PD" | "PENDING" | "R" | "RUNNING") || is_reason(cell);
        if cells.any(is_telling) {
            return true;
        }
    }
    is_reason(first) || contains_any(line, MESSAGE_MARKS)
}

fn is_reason(cell: &str) -> bool {
    let word = cell.trim_matches(['(', ')', ',']);
    let has_inner_capital = word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
    let is_code = has_inner_capital
        && word.bytes().all(|byte| byte.is_ascii_alphabetic())
        && starts_with_any(word, REASON_STARTS);
    let is_bracketed = cell.starts_with('(')
        && word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_code || is_bracketed || PLAIN_REASONS.contains(&word)
}

fn first_lines(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    text.split(['\n', '\r']).take(LINES_SEARCHED)
}
