//! Tells which of Slurm's commands printed a text.

use super::header::is_header;
use super::{BYTE_ORDER_MARK, Column, reasons};

/// How far into a text its kind must show.
const LINES_SEARCHED: usize = 400;

/// A kind of output from Slurm's commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// `sshare`.
    Shares,
    /// `sacct`.
    Accounting,
    /// `squeue`, a pending reason or an error message.
    Waiting,
}

pub fn recognise(text: &str) -> Option<Output> {
    let has_header = |columns| {
        first_lines(text.trim_start_matches(BYTE_ORDER_MARK)).any(|line| is_header(line, columns))
    };
    if has_header(Column::SSHARE_MARKS) {
        Some(Output::Shares)
    } else if has_header(Column::SQUEUE_MARKS) {
        Some(Output::Waiting)
    } else if has_header(Column::SACCT) {
        Some(Output::Accounting)
    } else if first_lines(text).any(reasons::is_in_line) {
        Some(Output::Waiting)
    } else {
        None
    }
}

fn first_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).take(LINES_SEARCHED)
}
