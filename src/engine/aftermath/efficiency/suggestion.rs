//! What to ask for next time. A figure is lowered only as far as the runs prove that it would have done.

use super::Group;
use super::findings::has_too_much_time;
use crate::engine::aftermath::sacct::{Attempt, Job, SHORTEST_SAMPLED};
use crate::engine::units::{Duration, Memory};
use std::fmt;

/// Room above what was seen, since runs vary.
const HEADROOM: f64 = 1.3;
/// Room above the longest that a run could take on fewer CPUs.
const HEADROOM_ON_WORST_CASE: f64 = 1.1;
/// In seconds.
const TIME_STEP: f64 = 300.0;
/// In MiB, for sizes up to `LARGE_MEMORY` and above it.
const SMALL_MEMORY_STEP: f64 = 256.0;
const LARGE_MEMORY_STEP: f64 = 1024.0;
const LARGE_MEMORY: f64 = 2048.0;

/// What is `None` stays as the job had it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flags {
    pub time: Option<Duration>,
    pub cpus_per_task: Option<u64>,
    /// For each node.
    pub memory: Option<Memory>,
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let flags = [
            self.time.map(|time| format!("--time={time}")),
            self.cpus_per_task
                .map(|cpus| format!("--cpus-per-task={cpus}")),
            self.memory.map(|memory| format!("--mem={memory}")),
        ];
        f.write_str(&Vec::from_iter(flags.into_iter().flatten()).join(" "))
    }
}

/// What the reader must know about a suggestion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    Doubled,
    TooShort,
    LoneTask,
    ErrorInLog,
    NotAllEndedWell,
    MemoryUnknown,
    Unmeasured,
    EarlierAttempt,
    OnlyLargestStep,
    StepsUnknown,
    UnevenNodes,
    OneTask,
    NotChecked,
    DefaultPartition,
    AtTheLeast,
    AboveLimit,
}

impl Caveat {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Doubled => {
                "The suggestion is twice the limit that it hit. That is a guess: nothing shows how much it needs."
            }
            Self::TooShort => {
                "It ran too briefly to be measured, so nothing is lowered. Its log shows whether it did its work."
            }
            Self::LoneTask => {
                "Only one task of the array is shown, so nothing is lowered. Paste `sacct` for all of them."
            }
            Self::ErrorInLog => {
                "The log shows an error, so it may have stopped before its work was done. Mend that first, then size it."
            }
            Self::NotAllEndedWell => {
                "Not all of its tasks have ended well, so they cannot show what is enough."
            }
            Self::MemoryUnknown => {
                "The columns cannot tell how much memory its tasks and steps held at once, so that is not lowered."
            }
            Self::Unmeasured => {
                "The output shows no memory for some or all of its work, so that is not lowered. If you left rows out, paste them all."
            }
            Self::EarlierAttempt => {
                "An earlier attempt used more memory than the last, so the suggestion is sized for that."
            }
            Self::StepsUnknown => {
                "Memory is not lowered: `seff` counts only the largest step, and each core may have run one at once. Paste `sacct` to size it."
            }
            Self::OnlyLargestStep => {
                "`seff` counts only the largest step, so the memory leaves room for several at once. `sacct` can tell more."
            }
            Self::UnevenNodes => {
                "Its nodes may have had different amounts of memory. If it has `--mem-per-cpu`, double that instead."
            }
            Self::OneTask => {
                "`--cpus-per-task` is for a job of one task. With `--ntasks` or MPI, leave it out."
            }
            Self::AboveLimit => {
                "Its time is above the partition's limit, as it was before. It needs the QOS that allowed that."
            }
            Self::DefaultPartition => {
                "The output does not show its partition, so the limits are those of the default one."
            }
            Self::AtTheLeast => {
                "It needs less than is suggested, but its partition takes no smaller request. Another may suit it better."
            }
            Self::NotChecked => "This was not held against a partition's limits.",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Suggestion {
    pub flags: Flags,
    pub caveats: Vec<Caveat>,
}

/// What a group's runs show about its need for one resource.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    /// It ran out of this resource, so nobody knows how much it needs.
    RanOut,
    /// It was cut short, or too brief, and says nothing about how little would do.
    Partial,
    /// It ran to its end.
    Complete,
}

/// Without flags if the runs say nothing about what the group needs.
pub fn suggest(group: &Group) -> Suggestion {
    let out_of_time = group.any(|run| run.timed_out());
    let out_of_memory = group.any(|run| run.ran_out_of_memory());
    let mut caveats = Vec::new();
    let overall = if out_of_time || out_of_memory {
        caveats.push(Caveat::Doubled);
        Evidence::Partial
    } else if !group.last_runs().all(Attempt::ended_well) {
        if group.any(|run| run.ended_well()) {
            caveats.push(Caveat::NotAllEndedWell);
        } else if group.any(|run| run.is_completed() && run.has_error_in_log) {
            caveats.push(Caveat::ErrorInLog);
        }
        let flags = Flags::default();
        return Suggestion { flags, caveats };
    } else if longest(group).is_some_and(|seconds| seconds < SHORTEST_SAMPLED) {
        caveats.push(Caveat::TooShort);
        Evidence::Partial
    } else if group.is_lone_task() {
        caveats.push(Caveat::LoneTask);
        Evidence::Partial
    } else {
        Evidence::Complete
    };
    let evidence = |ran_out| if ran_out { Evidence::RanOut } else { overall };

    let memory = memory_per_node(group, evidence(out_of_memory), &mut caveats);
    // Memory that goes by the CPU would shrink with them.
    let cpus_per_task = memory.and_then(|_| cpus_per_task(group, overall));
    // A brief run shows that days are too many, but not how many minutes are enough.
    let is_time_open = overall == Evidence::Partial && has_too_much_time(group);
    let flags = Flags {
        time: time(group, evidence(out_of_time), cpus_per_task).filter(|_| !is_time_open),
        cpus_per_task,
        memory,
    };
    if flags == Flags::default() {
        caveats.clear();
    }
    Suggestion { flags, caveats }
}

/// For flags that will change no more.
pub fn finish(group: &mut Group) {
    // Without steps, the CPUs may have been those of as many tasks under MPI, and `--cpus-per-task` would multiply them.
    let may_be_tasks = !group.any(|run| run.launched().next().is_some());
    let asked = as_asked(group).cpus_per_task;
    let Suggestion { flags, caveats } = &mut group.suggestion;
    if may_be_tasks && flags.cpus_per_task > Some(1) {
        if flags.cpus_per_task == asked {
            flags.cpus_per_task = None;
        } else {
            caveats.push(Caveat::OneTask);
        }
    }
}

/// The request as it was, as far as the columns show it.
pub fn as_asked(group: &Group) -> Flags {
    let memory = group.highest(|run| Some(run.requested_memory? / run.nodes));
    let limit = group.highest(|run| Some(run.limit?.seconds()));
    Flags {
        time: limit.map(|seconds| Duration(seconds as u64)),
        cpus_per_task: group.highest(|run| run.cpus).map(|cpus| cpus as u64),
        memory: memory.map(|size| Memory(size.ceil() as u64)),
    }
}

/// A job that resumed from checkpoints needed all its attempts together.
pub fn longest(group: &Group) -> Option<f64> {
    let total = |job: &Job| job.attempts().map(|run| run.elapsed).sum::<Option<f64>>();
    let mut totals = group.jobs.iter().map(total);
    totals.try_fold(0.0, |longest: f64, total| Some(longest.max(total?)))
}

fn time(group: &Group, evidence: Evidence, cpus: Option<u64>) -> Option<Duration> {
    let asked = as_asked(group).time;
    let seconds = match (evidence, longest(group)) {
        (Evidence::RanOut, used) => asked.map(Duration::seconds).or(used)? * 2.0,
        (Evidence::Complete, Some(used)) => {
            let worst = group.highest(|run| on_fewer_cpus(run, cpus? as f64));
            (used * HEADROOM).max(worst.unwrap_or(0.0) * HEADROOM_ON_WORST_CASE)
        }
        _ => return asked,
    };
    Some(Duration(round_up(seconds, TIME_STEP)))
}

/// The run's length if all its work came in bursts that filled its CPUs, and it had only these.
fn on_fewer_cpus(run: &Attempt, cpus: f64) -> Option<f64> {
    let slowdown = (1.0 / cpus - 1.0 / run.cpus?).max(0.0);
    Some(run.elapsed? + run.cpu_seconds? * slowdown)
}

/// Only for a job that is one program, whose CPUs all belong to one task.
fn cpus_per_task(group: &Group, evidence: Evidence) -> Option<u64> {
    if !group.last_runs().all(is_one_task) {
        return None;
    }
    let asked = group.highest(|run| run.cpus)?;
    let busy = |run: &Attempt| Some(run.cpu_efficiency()? * run.cpus?).filter(|&busy| busy > 0.0);
    let is_shown =
        evidence == Evidence::Complete && group.last_runs().all(|run| busy(run).is_some());
    let needed = group.highest(busy).filter(|_| is_shown);
    let cpus = needed.map_or(asked, |busy| (busy * HEADROOM).ceil().min(asked));
    Some(cpus.max(1.0) as u64)
}

fn is_one_task(run: &Attempt) -> bool {
    let mut steps = run.launched();
    run.nodes <= 1.0
        && !run.has_unknown_tasks()
        && !run.lacks_steps()
        && steps.all(|step| step.tasks <= Some(1.0) && step.cpus.is_some() && step.cpus == run.cpus)
}

fn memory_per_node(group: &Group, evidence: Evidence, caveats: &mut Vec<Caveat>) -> Option<Memory> {
    let runs = || group.jobs.iter().flat_map(Job::attempts);
    let least = runs()
        .filter_map(|run| run.memory.least)
        .fold(0.0, f64::max);
    let average = as_asked(group).memory;
    let is_even = group
        .last_runs()
        .all(|run| run.memory_of_each_node.is_some());
    if evidence == Evidence::RanOut {
        caveats.extend((!is_even && average.is_some()).then_some(Caveat::UnevenNodes));
        return Some(rounded((average?.0 as f64).max(least) * 2.0));
    }
    let has_gap = runs().any(|run| run.memory.has_gap);
    let earlier = group.jobs.iter().flat_map(|job| &job.earlier);
    let before = earlier
        .filter_map(|run| run.memory.most)
        .fold(least, f64::max);
    let bound = |run: &Attempt| run.memory.most.filter(|_| run.is_sampled());
    let most = group
        .last_runs()
        .try_fold(before, |most, run| Some(most.max(bound(run)?)));
    let enough = most.filter(|_| evidence == Evidence::Complete && !has_gap);
    let enough = enough.map(|most| rounded(most * HEADROOM));
    let for_sure = rounded(least * HEADROOM);
    if enough.is_some_and(|size| size == for_sure || average.is_none_or(|asked| size <= asked)) {
        let leaves_room = enough != Some(for_sure) && group.any(|run| run.is_from_seff);
        caveats.extend(leaves_room.then_some(Caveat::OnlyLargestStep));
        let is_by_earlier = group.highest(|run| run.memory.most) < Some(before);
        caveats.extend(is_by_earlier.then_some(Caveat::EarlierAttempt));
        return enough;
    }
    // What it had was enough, whatever it used.
    let was_tight = average.is_some_and(|asked| least * HEADROOM > asked.0 as f64);
    if evidence == Evidence::Complete && !was_tight {
        caveats.push(match group.any(|run| run.is_from_seff) {
            _ if has_gap => Caveat::Unmeasured,
            true => Caveat::StepsUnknown,
            false => Caveat::MemoryUnknown,
        });
    }
    let kept = average.filter(|_| is_even)?;
    Some(if was_tight { for_sure } else { kept })
}

fn rounded(size: f64) -> Memory {
    let step = if size > LARGE_MEMORY {
        LARGE_MEMORY_STEP
    } else {
        SMALL_MEMORY_STEP
    };
    Memory(round_up(size, step))
}

/// To a whole number of steps, and at least one.
fn round_up(value: f64, step: f64) -> u64 {
    ((value / step).ceil().max(1.0) * step) as u64
}
