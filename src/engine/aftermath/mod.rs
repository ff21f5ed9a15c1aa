//! What comes after submission: waiting, preemption and waste.

pub mod efficiency;
pub mod interruption;
pub mod queue;
pub mod reasons;
pub mod sacct;

use super::table::is_header;

/// A kind of output from Slurm's commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Shares,
    Accounting,
    /// `squeue`, a pending reason or an error message.
    Waiting,
}

pub fn recognise(text: &str) -> Option<Output> {
    let header = |names| {
        text.trim_start_matches('\u{feff}')
            .split(['\n', '\r'])
            .take(400)
            .any(|line| is_header(line, names))
    };
    if header("rawshares normshares rawusage normusage effectvusage levelfs") {
        Some(Output::Shares)
    } else if header(reasons::SQUEUE_COLUMNS) {
        Some(Output::Waiting)
    } else if header(sacct::COLUMNS) {
        Some(Output::Accounting)
    } else {
        text.split(['\n', '\r'])
            .take(400)
            .any(reasons::is_in_line)
            .then_some(Output::Waiting)
    }
}
