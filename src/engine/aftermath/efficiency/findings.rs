//! What is worth saying about the jobs that `sacct` shows.

use super::fitting::{Ceiling, Resource};
use super::naming::{name_jobs, name_tasks};
use super::suggestion::{Caveat, Flags, longest};
use super::{Group, advice};
use crate::engine::aftermath::sacct::{self, Attempt, Job};
use crate::engine::finding::{Finding, Rule, rules};
use crate::engine::limits::FINDINGS_OF_A_KIND;
use crate::engine::policy::Policy;
use crate::engine::table::Column;
use crate::engine::text::{code, counted, decimal, listed};
use crate::engine::units::Duration;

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
    /// The job ran out of time or memory, or nearly did, and its partition, QOS or nodes leave too little room. Use a
    /// partition that allows more. Or write checkpoints and resume from them, or split the work into smaller jobs.
    AT_THE_LIMIT = "at-the-limit", Warning, Runs, "A job may need more than its partition allows.";
    /// The job failed, was cancelled, or lost its node. `sacct` shows the state and the exit code, but seldom the
    /// cause. Paste the job's log into the explainer, and mend that before you size the job from this run.
    ENDED_EARLY = "ended-early", Warning, Runs, "A job ended before its work was done.";
    /// A job starts only in a gap that its whole time limit fits, and before maintenance only if it would end in
    /// time. Ask for a little more time than the job took, and it starts sooner.
    OVERSIZED_TIME = "oversized-time", Note, Runs, "A job asked for far more time than it took.";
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
const LOW_TIME_EFFICIENCY: f64 = 0.2;
/// In seconds. Less time than this left over costs little.
const SPARE_TIME: f64 = 3600.0;
/// In per cent.
const IDLE_GPU_USE: f64 = 5.0;

pub fn missing_columns(groups: &[Group], missing: &[Column]) -> Option<Finding> {
    let any_completed = last_runs(groups).any(Attempt::is_completed);
    let any_peak = last_runs(groups)
        .any(|run| run.memory.total.is_some() || run.is_from_seff || !run.steps.is_empty());
    let lacking = if !missing.is_empty() {
        let titles: Vec<String> = missing.iter().map(|column| column.title().into()).collect();
        listed(&titles, "and")
    } else if any_completed && !any_peak {
        "the step rows, which hold MaxRSS".into()
    } else if last_runs(groups).any(Attempt::has_unknown_tasks) {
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
    let mut lost = counted(count, "attempt");
    if cpu_hours > 0.0 {
        lost += &format!(" with {} CPU-hours", decimal(cpu_hours, 2));
    }
    Some(LOST_ATTEMPTS.says(format!(
        "Lost to preemption or requeue, and still charged: {lost}."
    )))
}

/// Requests that were too small.
pub fn shortages(groups: &[Group]) -> Vec<Finding> {
    let mut findings = Vec::new();
    // Without the columns, no flag says what to change.
    let is_unsized =
        |group: &Group| group.ceilings.is_empty() && group.suggestion.flags == Flags::default();
    let mut add =
        |rule: &'static Rule, what: &str, option: &str, has_run_out: fn(&Attempt) -> bool| {
            let Some(jobs) = name_tasks(groups, &has_run_out) else {
                return;
            };
            let mut message = format!("{jobs} ran out of {what}.");
            if groups
                .iter()
                .any(|group| group.any(has_run_out) && is_unsized(group))
            {
                message += &format!(" Ask for more with `{option}`.");
            }
            findings.push(rule.says(message));
        };
    add(&TIMED_OUT, "time", "--time", |run| run.timed_out());
    add(&OUT_OF_MEMORY, "memory", "--mem", |run| {
        run.ran_out_of_memory()
    });
    for ceiling in distinct(groups.iter().flat_map(|group| &group.ceilings)) {
        let jobs = name_jobs(groups, &|group| group.ceilings.contains(ceiling));
        findings.extend(jobs.map(|jobs| at_the_limit(&jobs, ceiling)));
    }
    findings
}

fn at_the_limit(jobs: &str, ceiling: &Ceiling) -> Finding {
    let (what, otherwise) = match ceiling.resource {
        Resource::Time => ("time", "write checkpoints and resume from them"),
        Resource::Memory => ("memory on a node", "work on less data at a time"),
    };
    let remedy = match &ceiling.elsewhere {
        Some(partition) => format!("use the partition {}, or {otherwise}", code(partition)),
        None => format!("{otherwise}, or ask support"),
    };
    let most = &ceiling.most;
    AT_THE_LIMIT.says(format!(
        "{jobs} can get no more {what} there than {most}. If that is too little, {remedy}."
    ))
}

/// Requests that were too large.
pub fn waste(groups: &[Group], policy: &Policy) -> Vec<Finding> {
    let mut findings = Vec::new();
    for excess in [Excess::Both, Excess::Cpus, Excess::Memory] {
        let jobs = name_jobs(groups, &|group| excess_of(group) == Some(excess));
        let message = jobs.map(|jobs| format!("{jobs} used {} asked for.", excess.in_words()));
        findings.extend(message.map(|message| OVERSIZED.says(message)));
    }
    if let Some(jobs) = name_jobs(groups, &has_too_much_time) {
        let mut at_fault = groups.iter().filter(|group| has_too_much_time(group));
        let how_much = match (at_fault.next().and_then(times), at_fault.next()) {
            (Some((asked, took)), None) => {
                format!("{} and took {}", asked.in_words(), took.in_words())
            }
            _ => "over five times the time that they took".into(),
        };
        findings.push(OVERSIZED_TIME.says(format!(
            "{jobs} asked for {how_much}. A shorter `--time` starts sooner."
        )));
    }
    if let Some(jobs) = name_tasks(groups, &left_gpus_idle) {
        findings.push(IDLE_GPU.says(format!("{jobs} left the GPUs idle.")));
        findings.extend(advice::on_gpus(policy));
    }
    findings
}

/// What a job asked for far too much of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Excess {
    Cpus,
    Memory,
    Both,
}

impl Excess {
    fn in_words(self) -> &'static str {
        match self {
            Self::Cpus => "under half of the CPU time",
            Self::Memory => "under 30% of the memory",
            Self::Both => "under half of the CPU time and under 30% of the memory",
        }
    }
}

pub(super) fn excess_of(group: &Group) -> Option<Excess> {
    if !group.is_whole() || !group.any(|run| run.is_sampled()) {
        return None;
    }
    let cpu = group.highest(|run| run.cpu_efficiency().filter(|_| run.cpus > Some(1.0)));
    let doubts = [
        Caveat::MemoryUnknown,
        Caveat::Unmeasured,
        Caveat::StepsUnknown,
    ];
    let is_shown = !group
        .suggestion
        .caveats
        .iter()
        .any(|its| doubts.contains(its));
    let memory = group.memory_efficiency().filter(|_| is_shown);
    match (
        is_below(cpu, LOW_CPU_EFFICIENCY),
        is_below(memory, LOW_MEMORY_EFFICIENCY),
    ) {
        (true, true) => Some(Excess::Both),
        (true, false) => Some(Excess::Cpus),
        (false, true) => Some(Excess::Memory),
        (false, false) => None,
    }
}

/// What it asked for, and what it took.
fn times(group: &Group) -> Option<(Duration, Duration)> {
    let asked = group.last_runs().filter_map(|run| run.limit).max()?;
    Some((asked, Duration(longest(group)? as u64)))
}

pub(super) fn has_too_much_time(group: &Group) -> bool {
    let is_far_more = |(asked, took): (Duration, Duration)| {
        let (asked, took) = (asked.seconds(), took.seconds());
        took < asked * LOW_TIME_EFFICIENCY && asked - took >= SPARE_TIME
    };
    group.is_whole() && times(group).is_some_and(is_far_more)
}

/// The first few different ones.
pub(super) fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in all {
        if kept.len() < FINDINGS_OF_A_KIND && !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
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
