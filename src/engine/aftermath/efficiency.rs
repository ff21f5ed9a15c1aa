//! Requested against used, and what to ask for next time.

use super::sacct::{self, Attempt, Job, Records};
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::{Capacity, Occasion, Partition, Policy};
use crate::engine::rules::advice;
use crate::engine::text::{among, counted, decimal, listed};
use crate::engine::units::{Duration, Memory};
use std::collections::BTreeMap;

rules! {
    /// Plain `sacct` shows neither time nor memory, and `-X` hides the steps, which hold MaxRSS. Run the command that
    /// the finding gives.
    MISSING_COLUMNS = "missing-columns", Warning, Runs, "The output lacks columns that the comparison needs.";
    /// The job was stopped at its limit, so nobody knows how long it needs. The suggestion doubles the time.
    TIMED_OUT = "timed-out", Warning, Runs, "A job ran out of time.";
    /// The job was killed for using more memory than it asked for. MaxRSS is sampled and can miss the peak, so the
    /// suggestion doubles the request.
    OUT_OF_MEMORY = "out-of-memory", Warning, Runs, "A job ran out of memory.";
    /// An attempt that is preempted or requeued still counts towards fair-share. Only `sacct -D` shows it.
    LOST_ATTEMPTS = "lost-attempts", Note, Runs, "Attempts were lost to preemption or requeue.";
    /// You are charged, and wait, for what you ask for, not for what you use.
    OVERSIZED = "oversized-request", Note, Runs, "A job used much less than it asked for.";
    /// A GPU that a job holds is closed to everyone else. Check that the program really uses it.
    IDLE_GPU = "idle-gpu", Warning, Runs, "A job left its GPUs idle.";
}

/// Room above what was seen, since runs vary.
const HEADROOM: f64 = 1.3;

impl Attempt<'_> {
    /// `sacct` counts a step's CPU time only when it has ended.
    pub fn cpu_efficiency(&self) -> Option<f64> {
        Some(self.cpu_seconds? / (self.elapsed? * self.cpus?))
            .filter(|ratio| ratio.is_finite() && !self.is("RUNNING"))
    }

    pub fn memory_efficiency(&self) -> Option<f64> {
        Some(self.peak_memory? / self.requested_memory?).filter(|ratio| ratio.is_finite())
    }

    pub fn time_efficiency(&self) -> Option<f64> {
        Some(self.elapsed? / self.limit?.seconds())
            .filter(|ratio| ratio.is_finite() && !self.is("PENDING"))
    }

    fn is(&self, state: &str) -> bool {
        self.state.eq_ignore_ascii_case(state)
    }

    fn cpu_hours(&self) -> f64 {
        self.elapsed.unwrap_or(0.0) * self.cpus.unwrap_or(0.0) / 3600.0
    }
}

/// A job, or all tasks of one array.
#[derive(Debug)]
pub struct Group<'a> {
    pub id: &'a str,
    pub jobs: Vec<Job<'a>>,
    /// Enough for its most demanding task. Empty if the runs say nothing about what it needs.
    pub suggested_flags: String,
}

impl Group<'_> {
    pub fn highest(&self, figure: impl Fn(&Attempt) -> Option<f64>) -> Option<f64> {
        self.jobs
            .iter()
            .filter_map(|job| figure(&job.last))
            .reduce(f64::max)
    }

    pub fn mean(&self, figure: impl Fn(&Attempt) -> Option<f64>) -> Option<f64> {
        let figures: Vec<f64> = self
            .jobs
            .iter()
            .filter_map(|job| figure(&job.last))
            .collect();
        (!figures.is_empty()).then(|| figures.iter().sum::<f64>() / figures.len() as f64)
    }

    fn any(&self, holds: impl Fn(&Attempt) -> bool) -> bool {
        self.jobs.iter().any(|job| holds(&job.last))
    }

    fn suggest(&self) -> String {
        let (timed_out, starved) = (
            self.any(|run| run.is("TIMEOUT")),
            self.any(|run| run.out_of_memory),
        );
        // A run that was cut short says nothing about how little would do.
        let trusted = !timed_out
            && !starved
            && self.any(|run| run.is("COMPLETED"))
            && !self.any(|run| run.is("RUNNING"));
        if !trusted && !timed_out && !starved {
            return String::new();
        }
        let choose = |hit: bool, asked: Option<f64>, used: Option<f64>| match (
            hit,
            used.filter(|_| trusted),
        ) {
            (true, _) => asked.map(|asked| asked * 2.0),
            (false, used) => used.map(|used| used * HEADROOM).or(asked),
        };
        let (nodes, asked_cpus) = (
            self.highest(|run| Some(run.nodes)).unwrap_or(1.0),
            self.highest(|run| run.cpus),
        );
        let one_program = nodes == 1.0 && !self.any(|run| run.several_tasks || run.tasks_unknown);
        let busy_cpus = self
            .highest(|run| Some(run.cpu_efficiency()? * run.cpus?))
            .filter(|&busy| busy > 0.0);
        let cpus = choose(false, asked_cpus, busy_cpus)
            .zip(asked_cpus)
            .filter(|_| one_program)
            .map(|(cpus, asked)| cpus.ceil().min(asked).max(1.0));
        // A job that resumed from checkpoints needed all its attempts together.
        let longest = self
            .jobs
            .iter()
            .filter_map(|job| {
                job.earlier
                    .iter()
                    .chain([&job.last])
                    .map(|run| run.elapsed)
                    .sum::<Option<f64>>()
            })
            .reduce(f64::max);
        let time = choose(
            timed_out,
            self.highest(|run| Some(run.limit?.seconds())),
            longest,
        );
        let peak = self
            .highest(|run| run.peak_memory)
            .filter(|&peak| peak > 0.0 && !self.any(|run| run.tasks_unknown));
        let memory = choose(starved, self.highest(|run| run.requested_memory), peak)
            .map(|size| (size / nodes).max(1.0));
        let round_up = |value: f64, step: f64| ((value / step).ceil().max(1.0) * step) as u64;
        let flags = [
            time.map(|seconds| format!("--time={}", Duration(round_up(seconds, 300.0)))),
            cpus.map(|cpus| format!("--cpus-per-task={}", cpus as u64)),
            memory.map(|size| {
                format!(
                    "--mem={}",
                    Memory(round_up(size, if size > 2048.0 { 1024.0 } else { 256.0 }))
                )
            }),
        ];
        flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

#[derive(Debug, Default)]
pub struct Review<'a> {
    pub groups: Vec<Group<'a>>,
    /// CPU-hours by whose hardware it was; `None` where the policy does not know the partition.
    pub cpu_hours: BTreeMap<Option<Capacity>, f64>,
    pub findings: Vec<Finding>,
}

/// The partition that a name, perhaps cut by a narrow column, stands for.
pub fn partition<'a>(policy: &'a Policy, printed: &str) -> Option<&'a Partition> {
    let start = printed.trim_end_matches('+');
    let mut begun = policy
        .partitions
        .iter()
        .filter(|partition| start.len() >= 9 && partition.name.starts_with(start));
    policy
        .partition(printed)
        .or_else(|| begun.next().filter(|_| begun.next().is_none()))
}

pub fn review<'a>(records: Records<'a>, policy: &Policy) -> Review<'a> {
    let mut review = Review::default();
    let mut positions = BTreeMap::new();
    let (mut lost, mut lost_hours) = (0, 0.0);
    for job in records.jobs {
        for run in job
            .earlier
            .iter()
            .chain([&job.last])
            .filter(|run| run.cpu_hours() > 0.0)
        {
            *review
                .cpu_hours
                .entry(partition(policy, run.partition).map(|partition| partition.capacity))
                .or_default() += run.cpu_hours();
        }
        for run in job.earlier.iter().chain(
            [&job.last]
                .into_iter()
                .filter(|run| among(run.state, "PREEMPTED REQUEUED NODE_FAIL")),
        ) {
            (lost, lost_hours) = (lost + 1, lost_hours + run.cpu_hours());
        }
        let id = job.id.split('_').next().unwrap_or(job.id);
        let position = *positions.entry(id).or_insert(review.groups.len());
        match review.groups.get_mut(position) {
            Some(group) => group.jobs.push(job),
            None => review.groups.push(Group {
                id,
                jobs: vec![job],
                suggested_flags: String::new(),
            }),
        }
    }
    review
        .groups
        .iter_mut()
        .for_each(|group| group.suggested_flags = group.suggest());
    let no_steps = review
        .groups
        .iter()
        .any(|group| group.any(|run| run.is("COMPLETED")))
        && review
            .groups
            .iter()
            .all(|group| group.highest(|run| run.peak_memory).is_none());
    if !records.missing_columns.is_empty()
        || no_steps
        || review
            .groups
            .iter()
            .any(|group| group.any(|run| run.tasks_unknown))
    {
        let names: Vec<String> = records
            .missing_columns
            .iter()
            .map(|&name| name.into())
            .collect();
        let lacks = if !names.is_empty() {
            listed(&names, "and")
        } else if no_steps {
            "the step rows, which hold MaxRSS".into()
        } else {
            "NTasks, so memory is not lowered for jobs with `srun` steps".into()
        };
        review.findings.push(MISSING_COLUMNS.says(format!(
            "This output lacks {lacks}. Run `{}`.",
            sacct::COMMAND
        )));
    }
    if lost > 0 {
        review.findings.push(LOST_ATTEMPTS.says(format!(
            "Lost to preemption or requeue, and still charged: {} with {} CPU-hours.",
            counted(lost, "attempt"),
            decimal(lost_hours, 2)
        )));
    }
    review.find_faults(policy);
    review
}

impl Review<'_> {
    fn find_faults(&mut self, policy: &Policy) {
        let which = |holds: &dyn Fn(&Group) -> bool| {
            let ids: Vec<&str> = self
                .groups
                .iter()
                .filter(|group| holds(group))
                .map(|group| group.id)
                .collect();
            let shown: Vec<String> = ids
                .iter()
                .take(5)
                .map(|&id| id.into())
                .chain((ids.len() > 5).then(|| format!("{} more", ids.len() - 5)))
                .collect();
            (!ids.is_empty()).then(|| {
                format!(
                    "{} {}",
                    if ids.len() == 1 { "Job" } else { "Jobs" },
                    listed(&shown, "and")
                )
            })
        };
        let below = |ratio: Option<f64>, bound: f64| ratio.is_some_and(|ratio| ratio < bound);
        let oversized = |group: &Group| {
            group.jobs.iter().all(|job| job.last.is("COMPLETED"))
                && (below(group.highest(|run| run.cpu_efficiency()), 0.5)
                    || below(group.highest(|run| run.memory_efficiency()), 0.3))
        };
        let idle = which(&|group| group.any(|run| run.gpus > 0.0 && below(run.gpu_use, 5.0)));
        let mut findings: Vec<Finding> = Vec::new();
        findings.extend(
            which(&|group| group.any(|run| run.is("TIMEOUT")))
                .map(|jobs| TIMED_OUT.says(format!("{jobs} ran out of time."))),
        );
        findings.extend(
            which(&|group| group.any(|run| run.out_of_memory))
                .map(|jobs| OUT_OF_MEMORY.says(format!("{jobs} ran out of memory."))),
        );
        findings.extend(which(&oversized).map(|jobs| {
            OVERSIZED.says(format!(
                "{jobs} used under half of the CPU time or under 30% of the memory asked for."
            ))
        }));
        if let Some(jobs) = idle {
            findings.push(IDLE_GPU.says(format!("{jobs} left the GPUs idle.")));
            findings.extend(advice::for_occasion(policy, Occasion::Gpus).map(advice::note));
        }
        let runs = || {
            self.groups
                .iter()
                .flat_map(|group| &group.jobs)
                .map(|job| &job.last)
                .filter(|run| !run.is("PENDING") && !run.is("RUNNING"))
        };
        for entry in &policy.advice {
            let limit = entry.time.map(Duration::seconds);
            let applies = match entry.when {
                Occasion::ManyShortJobs => {
                    Some(
                        runs()
                            .filter(|run| run.elapsed.is_some() && run.elapsed <= limit)
                            .count() as u64,
                    ) >= entry.count
                }
                Occasion::TimeAbove => runs().any(|run| run.elapsed > limit),
                Occasion::MemoryAboveDefault => {
                    runs().any(|run| below(run.memory_efficiency(), 0.3))
                }
                _ => false,
            };
            findings.extend(applies.then(|| advice::note(entry)));
        }
        self.findings.append(&mut findings);
    }
}
