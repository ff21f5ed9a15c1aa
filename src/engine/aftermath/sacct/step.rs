//! The steps of a job, and how to tell their rows from a job's.

use super::ID;
use crate::engine::table::{Column, Row};
use crate::engine::units::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The script, or the shell of `salloc`.
    Batch,
    /// What entered the job from outside, such as by `ssh`.
    Extern,
    /// By `srun` or `mpirun`.
    Launched,
}

/// Times are in seconds, and memory is in MiB.
#[derive(Clone, Debug)]
pub struct Step<'a> {
    pub kind: Kind,
    /// Launched steps count from 0.
    pub number: Option<usize>,
    pub state: &'a str,
    /// Slurm's own check of memory cancels a step as the user 0.
    pub is_cancelled_by_slurm: bool,
    /// With 128 added to a signal.
    pub exit: Option<u32>,
    pub elapsed: Option<f64>,
    /// Its start and end.
    pub period: Option<(f64, f64)>,
    pub cpus: Option<f64>,
    pub cpu_seconds: Option<f64>,
    pub tasks: Option<f64>,
    pub nodes: Option<f64>,
    /// MaxRSS.
    pub largest_task: Option<f64>,
    pub average_task: Option<f64>,
}

impl Kind {
    /// As it follows the job's id.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Batch => "batch",
            Self::Extern => "extern",
            Self::Launched => "0",
        }
    }

    /// From a name that may be cut short.
    fn named(name: &str) -> Option<Self> {
        let name = name.trim_end_matches('+').to_ascii_lowercase();
        match name.as_str() {
            "" => None,
            start if "batch".starts_with(start) || "interactive".starts_with(start) => {
                Some(Self::Batch)
            }
            start if "extern".starts_with(start) => Some(Self::Extern),
            _ => Some(Self::Launched),
        }
    }
}

/// Goes through the rows in order. A narrow column cuts a step's id before its dot, and then only the other cells and
/// the rows above tell that it is one.
#[derive(Default)]
pub(super) struct Sorter<'a> {
    job: &'a str,
    steps_seen: usize,
}

impl<'a> Sorter<'a> {
    /// `None` for the row of a job.
    pub fn step_in(&mut self, row: &Row<'a>) -> Option<Kind> {
        let id = row.first_of(ID);
        let name = match id.split_once('.') {
            Some((_, name)) => name,
            None if id.ends_with('+') && self.is_cut_step(id, row) => "",
            None => {
                *self = Self {
                    job: id,
                    steps_seen: 0,
                };
                return None;
            }
        };
        self.steps_seen += 1;
        let by_place = match self.steps_seen {
            1 => Kind::Batch,
            _ => Kind::Launched,
        };
        let by_name = Kind::named(name).or_else(|| Kind::named(row.cell(Column::JobName)));
        Some(by_name.unwrap_or(by_place))
    }

    fn is_cut_step(&self, id: &str, row: &Row) -> bool {
        let stem = id.trim_end_matches('+');
        if !self.job.starts_with(stem) {
            return false;
        }
        let only_of_jobs = [
            Column::Partition,
            Column::TimeLimit,
            Column::User,
            Column::Qos,
        ];
        if let Some(column) = row.header().first_of(&only_of_jobs) {
            let cell = row.cell(column);
            // A step can have a time limit, but has figures too.
            let has_limit = column == Column::TimeLimit && Duration::from_slurm(cell).is_some();
            return cell.is_empty() || (has_limit && has_figures_of_a_step(row));
        }
        if has_figures_of_a_step(row) || matches!(row.cell(Column::JobName), "batch" | "extern") {
            return true;
        }
        if row.header().has_any(&[Column::NTasks, Column::MaxRss]) {
            return row.header().has(Column::ReqMem) && row.cell(Column::ReqMem).is_empty();
        }
        // The job's own id had room, so a longer one that starts like it is most likely its step's.
        !self.job.ends_with('+') || self.steps_seen == 0
    }
}

/// From an id such as `12.3`.
pub(super) fn number_in(id: &str) -> Option<usize> {
    let (_, name) = id.split_once('.')?;
    name.parse().ok()
}

fn has_figures_of_a_step(row: &Row) -> bool {
    !row.cell(Column::NTasks).is_empty() || !row.cell(Column::MaxRss).is_empty()
}
