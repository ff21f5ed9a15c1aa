//! What is worth saying about the jobs that `sacct` shows.

use super::{Group, advice};
use crate::engine::aftermath::sacct::{self, Attempt, Job};
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::Policy;
use crate::engine::table::Column;
use crate::engine::text::{counted, decimal, listed};

rules! {
    /// Plain `sacct` shows neither time nor memory, and `-X` hides the steps, which hold MaxRSS. Run the command that
    /// the finding gives.
    MISSING_COLUMNS = "missing-columns", Warning, Runs, "The output lacks columns that the comparison needs.";
    /// The job was stopped at its limit, so nobody knows how long it needs. The suggestion doubles the time. Submit it
    /// again with a longer `--time`, or write checkpoints and resume from them.
    TIMED_OUT = "timed-out", Warning, Runs, "A job ran out of time.";
    /// The job was killed for using more memory than it asked for. MaxRSS is sampled and can miss the peak, so the
    /// suggestion doubles the request. Submit it again with a larger `--mem`.
    OUT_OF_MEMORY = "out-of-memory", Warning, Runs, "A job ran out of memory.";
    /// An attempt that is preempted or requeued still counts towards fair-share. Only `sacct -D` shows it. Write
    /// checkpoints so that less is lost, or use a partition where jobs are not preempted.
    LOST_ATTEMPTS = "lost-attempts", Note, Runs, "Attempts were lost to preemption or requeue.";
    /// You are charged, and wait, for what you ask for, not for what you use. Ask for a little more than the job used.
    /// The explainer suggests figures.
    OVERSIZED = "oversized-request", Note, Runs, "A job used much less than it asked for.";
    /// A GPU that a job holds is closed to everyone else. Check that the program really uses it. If it does not, leave
    /// out the GPU request.
    IDLE_GPU = "idle-gpu", Warning, Runs, "A job left its GPUs idle.";
}

/// Below these parts of what it asked for, a job is oversized.
const LOW_CPU_EFFICIENCY: f64 = 0.5;
pub(super) const LOW_MEMORY_EFFICIENCY: f64 = 0.3;
/// In per cent.
const IDLE_GPU_USE: f64 = 5.0;
/// A message counts any further jobs.
const JOBS_NAMED: usize = 5;

pub fn missing_columns(groups: &[Group], missing: &[Column]) -> Option<Finding> {
    let any_completed = last_runs(groups).any(Attempt::is_completed);
    let any_peak = last_runs(groups).any(|run| run.peak_memory.is_some());
    let lacking = if !missing.is_empty() {
        let titles: Vec<String> = missing.iter().map(|column| column.title().into()).collect();
        listed(&titles, "and")
    } else if any_completed && !any_peak {
        "the step rows, which hold MaxRSS".into()
    } else if last_runs(groups).any(|run| run.tasks_unknown) {
        "NTasks, so memory is not lowered for jobs with `srun` steps".into()
    } else {
        return None;
    };
    let message = format!("This output lacks {lacking}. Run `{}`.", sacct::COMMAND);
    Some(MISSING_COLUMNS.says(message))
}

pub fn lost_attempts(jobs: &[Job]) -> Option<Finding> {
    let mut count = 0;
    let mut cpu_hours = 0.0;
    for attempt in jobs.iter().flat_map(Job::lost_attempts) {
        count += 1;
        cpu_hours += attempt.cpu_hours();
    }
    if count == 0 {
        return None;
    }
    Some(LOST_ATTEMPTS.says(format!(
        "Lost to preemption or requeue, and still charged: {} with {} CPU-hours.",
        counted(count, "attempt"),
        decimal(cpu_hours, 2)
    )))
}

/// Requests that were too small or too large.
pub fn wrong_sizes(groups: &[Group], policy: &Policy) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(jobs) = name_jobs(groups, |group| group.any(|run| run.timed_out())) {
        findings.push(TIMED_OUT.says(format!("{jobs} ran out of time.")));
    }
    if let Some(jobs) = name_jobs(groups, |group| group.any(|run| run.out_of_memory)) {
        findings.push(OUT_OF_MEMORY.says(format!("{jobs} ran out of memory.")));
    }
    if let Some(jobs) = name_jobs(groups, is_oversized) {
        findings.push(OVERSIZED.says(format!(
            "{jobs} used under half of the CPU time or under 30% of the memory asked for."
        )));
    }
    if let Some(jobs) = name_jobs(groups, |group| group.any(left_gpus_idle)) {
        findings.push(IDLE_GPU.says(format!("{jobs} left the GPUs idle.")));
        findings.extend(advice::on_gpus(policy));
    }
    findings
}

fn is_oversized(group: &Group) -> bool {
    let cpu = group.highest(|run| run.cpu_efficiency());
    let memory = group.highest(|run| run.memory_efficiency());
    group.last_runs().all(Attempt::is_completed)
        && (is_below(cpu, LOW_CPU_EFFICIENCY) || is_below(memory, LOW_MEMORY_EFFICIENCY))
}

fn left_gpus_idle(run: &Attempt) -> bool {
    run.gpus > 0.0 && is_below(run.gpu_use, IDLE_GPU_USE)
}

pub(super) fn is_below(figure: Option<f64>, bound: f64) -> bool {
    figure.is_some_and(|figure| figure < bound)
}

pub(super) fn last_runs<'a>(groups: &'a [Group]) -> impl Iterator<Item = &'a Attempt<'a>> {
    groups.iter().flat_map(|group| group.last_runs())
}

/// "Jobs 7 and 9", of the groups that are at fault. `None` if none is.
fn name_jobs(groups: &[Group], is_at_fault: fn(&Group) -> bool) -> Option<String> {
    let at_fault = groups.iter().filter(|group| is_at_fault(group));
    let mut names: Vec<String> = at_fault.map(|group| group.id.into()).collect();
    let count = names.len();
    if count == 0 {
        return None;
    }
    if count > JOBS_NAMED {
        names.truncate(JOBS_NAMED);
        names.push(format!("{} more", count - JOBS_NAMED));
    }
    let noun = if count == 1 { "Job" } else { "Jobs" };
    Some(format!("{noun} {}", listed(&names, "and")))
}
