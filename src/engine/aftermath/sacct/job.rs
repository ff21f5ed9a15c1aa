//! A job as the accounting records it.

use super::memory::MemoryUse;
use super::step::Step;
use crate::engine::units::Duration;

/// The states of an attempt that was stopped through no fault of its own.
const LOST_STATES: &[&str] = &["PREEMPTED", "REQUEUED", "NODE_FAIL"];

#[derive(Clone, Debug)]
pub struct Job<'a> {
    pub id: &'a str,
    pub earlier: Vec<Attempt<'a>>,
    pub last: Attempt<'a>,
}

impl<'a> Job<'a> {
    pub(super) fn new(id: &'a str, first: Attempt<'a>) -> Self {
        Self {
            id,
            earlier: Vec::new(),
            last: first,
        }
    }

    pub(super) fn add(&mut self, attempt: Attempt<'a>) {
        let previous = std::mem::replace(&mut self.last, attempt);
        self.earlier.push(previous);
    }

    pub fn attempts(&self) -> impl Iterator<Item = &Attempt<'a>> {
        self.earlier.iter().chain([&self.last])
    }

    pub fn lost_attempts(&self) -> impl Iterator<Item = &Attempt<'a>> {
        let last = LOST_STATES.contains(&self.last.state).then_some(&self.last);
        self.earlier.iter().chain(last)
    }

    pub fn is_task(&self) -> bool {
        self.id.contains('_')
    }

    /// The id of the array that it is a task of, or else its own.
    pub fn array_id(&self) -> &'a str {
        self.id.split_once('_').map_or(self.id, |(array, _)| array)
    }
}

/// One run of a job. Times are in seconds, and memory is in MiB.
#[derive(Clone, Debug, Default)]
pub struct Attempt<'a> {
    /// In full and in capitals, or as printed if it is not known here.
    pub state: &'a str,
    pub partition: &'a str,
    pub qos: &'a str,
    /// With 128 added to a signal.
    pub exit: Option<u32>,
    /// The number of the user.
    pub cancelled_by: Option<u32>,
    pub elapsed: Option<f64>,
    pub limit: Option<Duration>,
    pub cpus: Option<f64>,
    pub cpu_seconds: Option<f64>,
    pub nodes: f64,
    pub gpus: f64,
    /// In per cent.
    pub gpu_use: Option<f64>,
    /// For all nodes together.
    pub requested_memory: Option<f64>,
    /// `None` unless each node is known to have had the same.
    pub memory_of_each_node: Option<f64>,
    pub memory: MemoryUse,
    pub steps: Vec<Step<'a>>,
    pub is_from_seff: bool,
    /// A log beside the figures shows an error. A script that goes on after one still counts as completed.
    pub has_error_in_log: bool,
}

impl Attempt<'_> {
    pub fn is_pending(&self) -> bool {
        self.state == "PENDING"
    }

    pub fn is_running(&self) -> bool {
        self.state == "RUNNING"
    }

    pub fn is_completed(&self) -> bool {
        self.state == "COMPLETED"
    }

    pub fn timed_out(&self) -> bool {
        self.state == "TIMEOUT"
    }

    /// `sacct` counts a step's CPU time only when it has ended, and shows 0 where nothing counts it.
    pub fn cpu_efficiency(&self) -> Option<f64> {
        if self.is_running() || self.cpu_seconds == Some(0.0) {
            return None;
        }
        ratio(self.cpu_seconds?, self.elapsed? * self.cpus?)
    }

    pub fn memory_efficiency(&self) -> Option<f64> {
        ratio(self.memory.total?, self.requested_memory?)
    }

    pub fn time_efficiency(&self) -> Option<f64> {
        if self.is_pending() {
            return None;
        }
        ratio(self.elapsed?, self.limit?.seconds())
    }

    /// What it held, whether or not it used them.
    pub fn cpu_hours(&self) -> f64 {
        self.elapsed.unwrap_or(0.0) * self.cpus.unwrap_or(0.0) / 3600.0
    }
}

fn ratio(used: f64, asked: f64) -> Option<f64> {
    Some(used / asked).filter(|ratio| ratio.is_finite())
}
