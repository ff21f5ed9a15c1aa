//! What to ask for next time.

use super::Group;
use crate::engine::aftermath::sacct::Job;
use crate::engine::units::{Duration, Memory};

/// Room above what was seen, since runs vary.
const HEADROOM: f64 = 1.3;
/// In seconds.
const TIME_STEP: f64 = 300.0;
/// In MiB, for sizes up to `LARGE_MEMORY` and above it.
const SMALL_MEMORY_STEP: f64 = 256.0;
const LARGE_MEMORY_STEP: f64 = 1024.0;
const LARGE_MEMORY: f64 = 2048.0;

/// What a group's runs show about its need for one resource.
#[derive(Clone, Copy)]
enum Evidence {
    /// It ran out of this resource, so nobody knows how much it needs.
    RanOut,
    /// It ran out of another. A run that was cut short says nothing about how little would do.
    CutShort,
    /// It ran to its end, so what it used is what it needs.
    Complete,
}

impl Evidence {
    fn need(self, asked: Option<f64>, used: Option<f64>) -> Option<f64> {
        match self {
            Self::RanOut => asked.map(|asked| asked * 2.0),
            Self::CutShort => asked,
            Self::Complete => used.map(|used| used * HEADROOM).or(asked),
        }
    }
}

/// Empty if the runs say nothing about what the group needs.
pub fn flags(group: &Group) -> String {
    let out_of_time = group.any(|run| run.timed_out());
    let out_of_memory = group.any(|run| run.out_of_memory);
    let overall = if out_of_time || out_of_memory {
        Evidence::CutShort
    } else if group.any(|run| run.is_completed()) && !group.any(|run| run.is_running()) {
        Evidence::Complete
    } else {
        return String::new();
    };
    let evidence = |ran_out| if ran_out { Evidence::RanOut } else { overall };

    let mut flags = Vec::new();
    if let Some(time) = time(group, evidence(out_of_time)) {
        flags.push(format!("--time={time}"));
    }
    if let Some(cpus) = cpus_per_task(group, overall) {
        flags.push(format!("--cpus-per-task={cpus}"));
    }
    if let Some(memory) = memory_per_node(group, evidence(out_of_memory)) {
        flags.push(format!("--mem={memory}"));
    }
    flags.join(" ")
}

fn time(group: &Group, evidence: Evidence) -> Option<Duration> {
    // A job that resumed from checkpoints needed all its attempts together.
    let total = |job: &Job| job.attempts().map(|run| run.elapsed).sum::<Option<f64>>();
    let longest = group.jobs.iter().filter_map(total).reduce(f64::max);
    let asked = group.highest(|run| Some(run.limit?.seconds()));
    let seconds = evidence.need(asked, longest)?;
    Some(Duration(round_up(seconds, TIME_STEP)))
}

/// Only for a job that is one program, whose CPUs all belong to one task.
fn cpus_per_task(group: &Group, evidence: Evidence) -> Option<u64> {
    if nodes(group) > 1.0 || group.any(|run| run.several_tasks || run.tasks_unknown) {
        return None;
    }
    let asked = group.highest(|run| run.cpus)?;
    let busy = group
        .highest(|run| Some(run.cpu_efficiency()? * run.cpus?))
        .filter(|&busy| busy > 0.0);
    let cpus = evidence.need(Some(asked), busy)?;
    Some(cpus.ceil().min(asked).max(1.0) as u64)
}

fn memory_per_node(group: &Group, evidence: Evidence) -> Option<Memory> {
    let asked = group.highest(|run| run.requested_memory);
    let peak = group
        .highest(|run| run.peak_memory)
        .filter(|&peak| peak > 0.0 && !group.any(|run| run.tasks_unknown));
    let size = (evidence.need(asked, peak)? / nodes(group)).max(1.0);
    let step = if size > LARGE_MEMORY {
        LARGE_MEMORY_STEP
    } else {
        SMALL_MEMORY_STEP
    };
    Some(Memory(round_up(size, step)))
}

fn nodes(group: &Group) -> f64 {
    group.highest(|run| Some(run.nodes)).unwrap_or(1.0)
}

/// To a whole number of steps, and at least one.
fn round_up(value: f64, step: f64) -> u64 {
    ((value / step).ceil().max(1.0) * step) as u64
}
