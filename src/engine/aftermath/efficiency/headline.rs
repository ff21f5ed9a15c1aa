//! The review in a sentence or two.

use super::endings::early_end;
use super::findings::{LOW_MEMORY_EFFICIENCY, excess_of, has_too_much_time, is_below};
use super::{Group, Review};
use crate::engine::aftermath::messages::Role;
use crate::engine::aftermath::sacct::{Attempt, NEARLY_ALL};
use crate::engine::policy::Capacity;
use crate::engine::text::{counted, decimal, listed};

/// Fewer are shown as 0.
const FEWEST_HOURS: f64 = 0.005;

/// How a job went, with the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    OutOfMemory,
    OutOfTime,
    Failed,
    Interrupted,
    Cancelled,
    Tight,
    Oversized,
    Unfinished,
    Fitting,
    Completed,
    Unknown,
}

impl Outcome {
    const ALL: [Self; 11] = [
        Self::OutOfMemory,
        Self::OutOfTime,
        Self::Failed,
        Self::Interrupted,
        Self::Cancelled,
        Self::Tight,
        Self::Oversized,
        Self::Unfinished,
        Self::Fitting,
        Self::Completed,
        Self::Unknown,
    ];

    /// Of one job in a group, whose request is judged as a `whole`.
    fn of(run: &Attempt, whole: Self) -> Self {
        let figures = [run.cpu_efficiency(), run.memory_efficiency()];
        let is_measured = run.is_sampled() && figures.iter().all(Option::is_some);
        match run.ending() {
            _ if run.timed_out() => Self::OutOfTime,
            _ if run.ran_out_of_memory() => Self::OutOfMemory,
            _ if run.state == "CANCELLED" => Self::Cancelled,
            Some(ending) if ending.role == Role::Interruption => Self::Interrupted,
            Some(_) => Self::Failed,
            None if run.is_completed() && whole == Self::Fitting && !is_measured => Self::Completed,
            None if run.is_completed() => whole,
            None if run.is_pending() || run.is_running() => Self::Unfinished,
            None => Self::Unknown,
        }
    }

    fn in_words(self, count: usize) -> &'static str {
        let is_one = count == 1;
        match self {
            Self::OutOfMemory => "ran out of memory",
            Self::OutOfTime => "ran out of time",
            Self::Failed => "ended with an error",
            Self::Interrupted if is_one => "was interrupted",
            Self::Interrupted => "were interrupted",
            Self::Cancelled if is_one => "was cancelled",
            Self::Cancelled => "were cancelled",
            Self::Tight => "completed with little to spare",
            Self::Oversized => "completed with far more than needed",
            Self::Unfinished if is_one => "has not ended yet",
            Self::Unfinished => "have not ended yet",
            Self::Fitting => "completed with a fitting request",
            Self::Completed => "completed",
            Self::Unknown => "cannot be judged from this output",
        }
    }
}

impl Group<'_> {
    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        let whole = self.fit_of_request();
        self.last_runs().map(move |run| Outcome::of(run, whole))
    }

    /// An array's tasks share one request, so only all of them together can judge it.
    fn fit_of_request(&self) -> Outcome {
        let memory = self.memory_efficiency();
        if !self.is_whole() {
            Outcome::Completed
        } else if self.highest(|run| run.time_efficiency()) >= Some(NEARLY_ALL) {
            Outcome::Tight
        } else if excess_of(self).is_some() || has_too_much_time(self) {
            Outcome::Oversized
        } else if memory >= Some(NEARLY_ALL) {
            Outcome::Tight
        } else if is_below(memory, LOW_MEMORY_EFFICIENCY) {
            Outcome::Completed
        } else {
            Outcome::Fitting
        }
    }

    /// The most pressing of its jobs'.
    pub fn outcome(&self) -> Outcome {
        self.outcomes().min().unwrap_or(Outcome::Unknown)
    }
}

impl Review<'_> {
    pub fn headline(&self) -> String {
        let outcomes: Vec<Outcome> = self.groups.iter().flat_map(Group::outcomes).collect();
        match (self.groups.as_slice(), outcomes.as_slice()) {
            ([], _) => return "This output lists no job.".into(),
            ([group], &[outcome]) => return of_one(group, outcome),
            (_, [first, second]) if first == second => {
                return format!("Both jobs {}.", first.in_words(2));
            }
            (_, [first, rest @ ..]) if rest.iter().all(|its| its == first) => {
                let count = outcomes.len();
                return format!("All {count} jobs {}.", first.in_words(count));
            }
            _ => {}
        }
        let part = |outcome: Outcome| {
            let count = outcomes.iter().filter(|&&its| its == outcome).count();
            (count > 0).then(|| format!("{count} {}", outcome.in_words(count)))
        };
        let parts: Vec<String> = Outcome::ALL.into_iter().filter_map(part).collect();
        format!("Of {} jobs, {}.", outcomes.len(), listed(&parts, "and"))
    }

    /// What the jobs held, by whose hardware it was. `None` if that is nothing.
    pub fn totals(&self) -> Option<String> {
        let hours: f64 = self.cpu_hours.values().sum();
        let jobs = self.groups.iter().map(|group| group.jobs.len() as u64);
        let part = |(capacity, &hours): (&Option<Capacity>, &f64)| {
            let place = match capacity {
                Some(Capacity::Shared) => " on shared nodes",
                Some(Capacity::Owner) => " on your group's own nodes",
                Some(Capacity::Borrowed) => " on borrowed nodes",
                None if self.cpu_hours.len() > 1 => " elsewhere",
                None => "",
            };
            let hours = decimal(hours, 2);
            let plural = if hours == "1" { "" } else { "s" };
            format!("{hours} CPU-hour{plural}{place}")
        };
        let parts: Vec<String> = self.cpu_hours.iter().rev().map(part).collect();
        let (jobs, parts) = (counted(jobs.sum(), "job"), listed(&parts, "and"));
        (hours >= FEWEST_HOURS).then(|| format!("{jobs} took up {parts}."))
    }
}

fn of_one(group: &Group, outcome: Outcome) -> String {
    let sentence = format!("Job {} {}.", group.id, outcome.in_words(1));
    let is_telling = |run: &&Attempt| run.ending().is_some_and(|its| its.role != Role::Symptom);
    match (
        outcome,
        group.last_runs().find(is_telling).and_then(early_end),
    ) {
        (Outcome::Failed | Outcome::Interrupted, Some(end)) => format!("{sentence} {}", end.cause),
        _ => sentence,
    }
}
