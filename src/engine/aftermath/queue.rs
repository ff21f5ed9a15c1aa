//! A teaching picture of who starts first. It plays a few fixed queues in whole hours, and predicts nothing.

use std::ops::Range;

pub const NODES: usize = 4;
/// No example lasts longer.
const HOURS: u32 = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Shared,
    /// Takes its nodes back from borrowers.
    Owner,
    Borrower,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub name: &'static str,
    pub nodes: usize,
    /// Its time limit, all of which it uses.
    pub hours: u32,
    pub submitted: u32,
    /// Its group's usage, in per cent of its share.
    pub usage: u32,
    pub claim: Claim,
    /// The nodes that it may use.
    pub pool: Range<usize>,
}

impl Job {
    /// Fair-share and waiting time.
    pub fn priority(&self, now: u32) -> u32 {
        (1000.0 * (-f64::from(self.usage) / 100.0 * std::f64::consts::LN_2).exp()) as u32
            + 20 * now.saturating_sub(self.submitted)
    }
}

pub const YOURS: &str = "Your job";
pub const EXAMPLES: [(&str, &str); 3] = [
    ("backfill", "Backfill"),
    ("owner", "The owner returns"),
    ("share", "A used-up share"),
];

/// The jobs of an example, given your time limit and your group's usage.
pub fn example(name: &str, hours: u32, usage: u32) -> Vec<Job> {
    let job = |name, nodes, hours, submitted, usage| Job {
        name,
        nodes,
        hours,
        submitted,
        usage,
        claim: Claim::Shared,
        pool: 0..NODES,
    };
    let on = |pool, claim, job| Job { pool, claim, ..job };
    match name {
        "owner" => vec![
            on(0..2, Claim::Shared, job("Shared work", 2, 5, 0, 50)),
            on(2..4, Claim::Borrower, job("Borrower", 1, 1, 0, 60)),
            on(2..4, Claim::Borrower, job(YOURS, 1, hours, 0, usage)),
            on(0..2, Claim::Shared, job("Owner, shared", 2, 2, 1, 50)),
            on(2..4, Claim::Owner, job("Owner", 2, 4, 2, 50)),
        ],
        "share" => vec![
            job("Busy group 1", 4, 2, 0, 300),
            job("Busy group 2", 4, 2, 0, 300),
            job("Busy group 3", 4, 2, 0, 300),
            job("Steady group", 4, 2, 1, 100),
            job(YOURS, 2, hours, 1, usage),
        ],
        _ => vec![
            job("Long job", 2, 4, 0, 0),
            job("Short job", 1, 2, 0, 10),
            job("Large job", 4, 2, 0, 20),
            job("Wide job", 2, 5, 0, 60),
            job(YOURS, 1, hours, 0, usage),
        ],
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    pub job: &'static str,
    pub nodes: Vec<usize>,
    pub hours: Range<u32>,
    pub preempted: bool,
    pub reason: String,
    claim: Claim,
}

/// The runs, in the order of their starts.
pub fn play(jobs: &[Job]) -> Vec<Run> {
    let (mut runs, mut waiting): (Vec<Run>, Vec<Job>) = (Vec::new(), jobs.to_vec());
    for now in 0..HOURS {
        let mut due: Vec<Job> = waiting.extract_if(.., |job| job.submitted <= now).collect();
        due.sort_by_key(|job| std::cmp::Reverse((job.claim == Claim::Owner, job.priority(now))));
        // What is promised to jobs that cannot start yet.
        let mut held: Vec<Run> = Vec::new();
        for (position, job) in due.iter().enumerate() {
            let yields = |run: &Run| job.claim == Claim::Owner && run.claim == Claim::Borrower;
            let free = |start: u32| {
                let clashes = |run: &Run, node: &usize| {
                    run.nodes.contains(node)
                        && run.hours.start < start + job.hours
                        && start < run.hours.end
                        && !yields(run)
                };
                let nodes: Vec<usize> = job
                    .pool
                    .clone()
                    .filter(|node| !runs.iter().chain(&held).any(|run| clashes(run, node)))
                    .take(job.nodes)
                    .collect();
                (nodes.len() == job.nodes).then_some((start, nodes))
            };
            let Some((start, nodes)) = (now..2 * HOURS).find_map(free) else {
                continue;
            };
            let mut run = Run {
                job: job.name,
                nodes,
                hours: start..start + job.hours,
                preempted: false,
                reason: String::new(),
                claim: job.claim,
            };
            if start > now {
                held.push(run);
                waiting.push(job.clone());
                continue;
            }
            let passed = due
                .iter()
                .skip(position + 1)
                .find(|other| other.submitted < job.submitted);
            run.reason = reason(job, now, &runs, &held, passed);
            for victim in runs.iter_mut().filter(|other| {
                yields(other)
                    && other.hours.end > now
                    && other.nodes.iter().any(|node| run.nodes.contains(node))
            }) {
                (victim.hours.end, victim.preempted) = (now, true);
                run.reason = format!(
                    "It owns these nodes, so it takes them back at once. {} is stopped and requeued.",
                    victim.job
                );
                waiting.extend(
                    jobs.iter()
                        .filter(|job| job.name == victim.job)
                        .map(|job| Job {
                            submitted: now + 1,
                            ..job.clone()
                        }),
                );
            }
            runs.push(run);
        }
    }
    runs
}

fn reason(job: &Job, now: u32, runs: &[Run], held: &[Run], passed: Option<&Job>) -> String {
    let in_pool = |run: &&Run| run.nodes.iter().any(|node| job.pool.contains(node));
    let freed = runs
        .iter()
        .filter(in_pool)
        .find(|run| run.hours.end == now)
        .map(|run| run.job);
    match (held.iter().find(in_pool), passed, freed) {
        _ if runs.iter().any(|run| run.job == job.name) => {
            "The owner is done, so it starts again, from its first line.".into()
        }
        (Some(ahead), ..) => format!(
            "Backfill: it ends before hour {}, when the nodes are promised to {}, so it delays nobody.",
            ahead.hours.start, ahead.job
        ),
        (_, Some(earlier), _) => format!(
            "Its group has used {}% of its share and that of {} {}%, so it goes first although it came later.",
            job.usage, earlier.name, earlier.usage
        ),
        (.., Some(freed)) if job.submitted < now && job.name.starts_with("Owner") => {
            format!("It had to wait for {freed}: owning hardware displaces nobody on shared nodes.")
        }
        (.., Some(freed)) if job.submitted < now => {
            format!(
                "It has the highest priority of those waiting, and {freed} has freed its nodes."
            )
        }
        _ => "Nodes are free, and nobody with a higher priority needs them.".into(),
    }
}
