//! A teaching picture of who starts first. It plays a few fixed queues in whole hours, and
//! predicts nothing.

mod examples;

pub use examples::{Claim, Example, Job, NODES, YOURS};

use std::cmp::Reverse;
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
    pub reason: String,
    claim: Claim,
}

impl Run {
    fn yields_to(&self, job: &Job) -> bool {
        self.claim == Claim::Borrower && job.claim == Claim::Owner
    }

    fn holds(&self, node: usize, hours: &Range<u32>) -> bool {
        self.nodes.contains(&node) && self.hours.start < hours.end && hours.start < self.hours.end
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
        queue.sort_by_key(|job| Reverse((job.claim == Claim::Owner, job.priority(now))));
        self.promised.clear();
        for (position, job) in queue.iter().enumerate() {
            let Some(mut run) = (now..2 * HOURS).find_map(|start| self.place(job, start)) else {
                continue;
            };
            if run.hours.start > now {
                self.promised.push(run);
                self.waiting.push(job.clone());
                continue;
            }
            let mut behind = queue.iter().skip(position + 1);
            let overtaken = behind.find(|other| other.submitted < job.submitted);
            run.reason = match self.preempt_for(job, &run.nodes) {
                Some(victim) => format!(
                    "It owns these nodes, so it takes them back at once. \
                     {victim} is stopped and requeued."
                ),
                None => self.reason(job, overtaken),
            };
            self.runs.push(run);
        }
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
            reason: String::new(),
            claim: job.claim,
        })
    }

    /// Stops and requeues the borrowers of these nodes, and names the last of them.
    fn preempt_for(&mut self, job: &Job, nodes: &[usize]) -> Option<&'static str> {
        let mut victim = None;
        for run in &mut self.runs {
            let is_in_the_way =
                run.hours.end > self.now && run.nodes.iter().any(|node| nodes.contains(node));
            if is_in_the_way && run.yields_to(job) {
                run.hours.end = self.now;
                run.preempted = true;
                victim = Some(run.job);
                if let Some(requeued) = self.jobs.iter().find(|job| job.name == run.job) {
                    self.waiting
                        .push(requeued.clone().submitted_at(self.now + 1));
                }
            }
        }
        victim
    }

    /// Why a job that displaces nobody starts now.
    fn reason(&self, job: &Job, overtaken: Option<&Job>) -> String {
        if self.runs.iter().any(|run| run.job == job.name) {
            return "The owner is done, so it starts again, from its first line.".into();
        }
        if let Some(ahead) = self.promised.iter().find(|run| run.is_in_pool_of(job)) {
            return format!(
                "Backfill: it ends before hour {}, when the nodes are promised to {}, \
                 so it delays nobody.",
                ahead.hours.start, ahead.job
            );
        }
        if let Some(earlier) = overtaken {
            return format!(
                "Its group has used {}% of its share and that of {} {}%, \
                 so it goes first although it came later.",
                job.usage, earlier.name, earlier.usage
            );
        }
        match self.waited_for(job) {
            Some(other) if job.from_owners => format!(
                "It had to wait for {other}: owning hardware displaces nobody on shared nodes."
            ),
            Some(other) => format!(
                "It has the highest priority of those waiting, and {other} has freed its nodes."
            ),
            None => "Nodes are free, and nobody with a higher priority needs them.".into(),
        }
    }

    /// The job that has just made room for this one, if this one had to wait.
    fn waited_for(&self, job: &Job) -> Option<&'static str> {
        let made_room = |run: &&Run| run.is_in_pool_of(job) && run.hours.end == self.now;
        let run = self.runs.iter().find(made_room)?;
        (job.submitted < self.now).then_some(run.job)
    }
}
