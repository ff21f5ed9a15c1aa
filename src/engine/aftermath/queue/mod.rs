//! A teaching picture of who starts first. It plays a few fixed queues in whole hours, and
//! predicts nothing.

mod causes;
mod examples;

pub use causes::Cause;
pub use examples::{Claim, Example, Job, NODES, YOURS};

use crate::engine::order::{descending, sort_by_rank};
use causes::Pass;
use std::ops::Range;

/// No example lasts longer.
const HOURS: u32 = 48;

#[derive(Clone, Debug)]
pub struct Run {
    pub job: &'static str,
    pub nodes: Vec<usize>,
    pub hours: Range<u32>,
    pub preempted: bool,
    /// Why it starts when it does.
    pub causes: Vec<Cause>,
    claim: Claim,
}

impl Run {
    fn yields_to(&self, job: &Job) -> bool {
        self.claim == Claim::Borrower && job.claim == Claim::Owner
    }

    fn holds(&self, node: usize, hours: &Range<u32>) -> bool {
        self.nodes.contains(&node) && self.hours.start < hours.end && hours.start < self.hours.end
    }

    fn shares_a_node(&self, other: &Self) -> bool {
        self.nodes.iter().any(|node| other.nodes.contains(node))
    }

    fn is_in_pool_of(&self, job: &Job) -> bool {
        self.nodes.iter().any(|node| job.pool.contains(node))
    }
}

/// The runs, in the order of their starts.
pub fn play(jobs: &[Job]) -> Vec<Run> {
    let mut scheduler = Scheduler {
        jobs,
        now: 0,
        waiting: jobs.to_vec(),
        runs: Vec::new(),
        promised: Vec::new(),
    };
    while scheduler.now < HOURS {
        scheduler.start_what_fits();
        scheduler.now += 1;
    }
    scheduler.runs
}

struct Scheduler<'a> {
    jobs: &'a [Job],
    now: u32,
    waiting: Vec<Job>,
    runs: Vec<Run>,
    /// What this hour's pass has promised to jobs that cannot start yet.
    promised: Vec<Run>,
}

impl Scheduler<'_> {
    /// One pass over the queue: owners first, and then by priority.
    fn start_what_fits(&mut self) {
        let now = self.now;
        let submitted = self.waiting.extract_if(.., |job| job.submitted <= now);
        let mut queue: Vec<Job> = submitted.collect();
        sort_by_rank(&mut queue, |job| descending(job.priority(now).into()));
        sort_by_rank(&mut queue, |job| (job.claim != Claim::Owner).into());
        self.promised.clear();
        let mut started = Vec::new();
        for job in &queue {
            let Some(run) = (now..2 * HOURS).find_map(|start| self.place(job, start)) else {
                continue;
            };
            if run.hours.start > now {
                let kept_waiting_for = job.kept_waiting_for.or(self.promise_in_the_way(job));
                self.waiting.push(Job {
                    kept_waiting_for,
                    ..job.clone()
                });
                self.promised.push(run);
            } else {
                self.preempt_for(job, &run.nodes);
                started.push((job, self.runs.len()));
                self.runs.push(run);
            }
        }
        for (job, index) in started {
            self.explain(job, index, &queue);
        }
    }

    fn explain(&mut self, job: &Job, index: usize, queue: &[Job]) -> Option<()> {
        let pass = Pass {
            now: self.now,
            jobs: self.jobs,
            queue,
            runs: &self.runs,
            promised: &self.promised,
        };
        let causes = pass.causes(job, self.runs.get(index)?);
        self.runs.get_mut(index)?.causes = causes;
        Some(())
    }

    /// The job to which nodes are promised that are idle now, and would be enough for this one.
    fn promise_in_the_way(&self, job: &Job) -> Option<&'static str> {
        let hours = self.now..self.now + job.hours;
        let is_idle = |&node: &usize| self.runs.iter().all(|run| !run.holds(node, &hours));
        let idle: Vec<usize> = job.pool.clone().filter(is_idle).collect();
        let is_in_the_way = |run: &&Run| idle.iter().any(|&node| run.holds(node, &hours));
        let promise = self.promised.iter().find(is_in_the_way)?;
        (idle.len() >= job.nodes).then_some(promise.job)
    }

    /// The job's run from `start`, if enough of its pool is free for all of it.
    fn place(&self, job: &Job, start: u32) -> Option<Run> {
        let hours = start..start + job.hours;
        let is_free = |&node: &usize| {
            let mut others = self.runs.iter().chain(&self.promised);
            others.all(|run| !run.holds(node, &hours) || run.yields_to(job))
        };
        let nodes: Vec<usize> = job.pool.clone().filter(is_free).take(job.nodes).collect();
        (nodes.len() == job.nodes).then_some(Run {
            job: job.name,
            nodes,
            hours,
            preempted: false,
            causes: Vec::new(),
            claim: job.claim,
        })
    }

    /// Stops and requeues the borrowers of these nodes.
    fn preempt_for(&mut self, job: &Job, nodes: &[usize]) {
        for run in &mut self.runs {
            let is_in_the_way =
                run.hours.end > self.now && run.nodes.iter().any(|node| nodes.contains(node));
            if is_in_the_way && run.yields_to(job) {
                run.hours.end = self.now;
                run.preempted = true;
                if let Some(requeued) = self.jobs.iter().find(|job| job.name == run.job) {
                    self.waiting
                        .push(requeued.clone().submitted_at(self.now + 1));
                }
            }
        }
    }
}
