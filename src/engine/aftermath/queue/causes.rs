//! Why a job starts when it does.

use super::{Claim, Job, Run};
use crate::engine::text::{counted, listed};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// With the borrowers that it stops.
    Owns(Vec<&'static str>),
    StartsOver,
    /// It ends before its nodes are promised to a job that is ahead of it.
    FitsBefore {
        other: &'static str,
        hour: u32,
    },
    /// A job that is ahead of it waits for other nodes.
    FitsBeside(&'static str),
    /// A job that came earlier goes on waiting.
    Overtakes {
        other: &'static str,
        usage: u32,
        others_usage: u32,
    },
    /// Earlier, this job went first, by its group's usage.
    WaitedBehind {
        other: &'static str,
        usage: u32,
        others_usage: u32,
    },
    FreedBy(Vec<&'static str>),
    NodesAreFree,
    /// Earlier, enough nodes were idle, but promised to this job.
    WouldHaveDelayed {
        other: &'static str,
        hours: u32,
    },
    OwnsOtherNodes,
}

/// The queue just after one pass of the scheduler.
pub(super) struct Pass<'a> {
    pub now: u32,
    pub jobs: &'a [Job],
    /// In the order in which they were tried.
    pub queue: &'a [Job],
    pub runs: &'a [Run],
    pub promised: &'a [Run],
}

impl Pass<'_> {
    /// For a run that starts in this pass.
    pub fn causes(&self, job: &Job, run: &Run) -> Vec<Cause> {
        let before = || {
            self.runs
                .iter()
                .filter(|other| other.hours.start < self.now)
        };
        let made_room =
            before().filter(|other| other.hours.end == self.now && other.shares_a_node(run));
        if job.claim == Claim::Owner {
            let stopped = made_room.filter(|other| other.preempted);
            return vec![Cause::Owns(stopped.map(|other| other.job).collect())];
        }
        let mut causes = Vec::new();
        if before().any(|other| other.job == job.name) {
            causes.push(Cause::StartsOver);
        }
        let freed_by: Vec<&str> = made_room.map(|other| other.job).collect();
        let has_waited = job.submitted < self.now;
        if has_waited && !freed_by.is_empty() {
            causes.push(Cause::FreedBy(freed_by));
        }
        causes.extend(self.backfill(job, run).or_else(|| self.overtaking(job)));
        if causes.is_empty() {
            causes.push(Cause::NodesAreFree);
        }
        causes.extend(self.outranking(job));
        if let Some(other) = job.kept_waiting_for {
            let hours = job.hours;
            causes.push(Cause::WouldHaveDelayed { other, hours });
        }
        if has_waited && job.from_owners {
            causes.push(Cause::OwnsOtherNodes);
        }
        causes
    }

    fn backfill(&self, job: &Job, run: &Run) -> Option<Cause> {
        let is_ahead = |promise: &&Run| {
            let mut ahead = self.queue.iter().take_while(|other| other.name != job.name);
            promise.is_in_pool_of(job) && ahead.any(|other| other.name == promise.job)
        };
        let ahead = || self.promised.iter().filter(is_ahead);
        let on_its_nodes = ahead().filter(|promise| promise.shares_a_node(run));
        match on_its_nodes.min_by_key(|promise| promise.hours.start) {
            Some(next) => Some(Cause::FitsBefore {
                other: next.job,
                hour: next.hours.start,
            }),
            None => ahead().next().map(|promise| Cause::FitsBeside(promise.job)),
        }
    }

    /// The last job that started while this one waited, and came first for its lower usage.
    fn outranking(&self, job: &Job) -> Option<Cause> {
        let waited = job.submitted..self.now;
        let runs = self.runs.iter().rev();
        let mut rivals =
            runs.filter(|run| waited.contains(&run.hours.start) && run.is_in_pool_of(job));
        let other = rivals.find_map(|run| {
            let other = self.jobs.iter().find(|other| other.name == run.job)?;
            let is_ahead = other.priority(run.hours.start) > job.priority(run.hours.start);
            (is_ahead && other.usage < job.usage && other.claim == job.claim).then_some(other)
        })?;
        Some(Cause::WaitedBehind {
            other: other.name,
            usage: job.usage,
            others_usage: other.usage,
        })
    }

    fn overtaking(&self, job: &Job) -> Option<Cause> {
        let still_waits = |other: &Job| {
            let mut promised = self.promised.iter();
            promised.any(|promise| promise.job == other.name && promise.is_in_pool_of(job))
        };
        let mut queue = self.queue.iter();
        let other = queue.find(|other| other.submitted < job.submitted && still_waits(other))?;
        Some(Cause::Overtakes {
            other: other.name,
            usage: job.usage,
            others_usage: other.usage,
        })
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all = |jobs: &[&str]| {
            listed(
                &Vec::from_iter(jobs.iter().map(|job| job.to_string())),
                "and",
            )
        };
        match self {
            Self::Owns(stopped) if stopped.is_empty() => {
                write!(
                    f,
                    "It owns these nodes, so it starts at once, whatever its priority."
                )
            }
            Self::Owns(stopped) => write!(
                f,
                "It owns these nodes, so it takes them back at once. Slurm stops and requeues {}.",
                all(stopped)
            ),
            Self::StartsOver => write!(f, "It starts again, from its first line."),
            Self::FitsBefore { other, hour } => write!(
                f,
                "Backfill: it ends by hour {hour}, when the nodes are promised to {other}, so it delays nobody."
            ),
            Self::FitsBeside(other) => write!(
                f,
                "Backfill: {other} is ahead of it, but waits for other nodes, so it delays nobody."
            ),
            Self::Overtakes {
                other,
                usage,
                others_usage,
            } => write!(
                f,
                "It goes before {other}, which came earlier: its group has used {usage}% of its share, and the other {others_usage}%."
            ),
            Self::WaitedBehind {
                other,
                usage,
                others_usage,
            } => write!(
                f,
                "It waited behind {other}: its group has used {usage}% of its share, and the other {others_usage}%."
            ),
            Self::FreedBy(jobs) => write!(f, "It gets the nodes of {}.", all(jobs)),
            Self::NodesAreFree => write!(
                f,
                "Nodes are free, and nobody with a higher priority needs them."
            ),
            Self::WouldHaveDelayed { other, hours } => write!(
                f,
                "It had waited beside idle nodes, because with its {} it would have delayed {other}.",
                counted((*hours).into(), "hour")
            ),
            Self::OwnsOtherNodes => write!(
                f,
                "It had to wait: owning hardware displaces nobody on shared nodes."
            ),
        }
    }
}
