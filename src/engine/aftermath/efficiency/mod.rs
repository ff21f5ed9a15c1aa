//! Requested against used, and what to ask for next time.

mod advice;
mod endings;
mod findings;
mod fitting;
mod headline;
mod naming;
mod suggestion;

pub use findings::RULES;
pub use headline::Outcome;
pub use suggestion::{Caveat, Flags, Suggestion};

use super::printed_partition;
use super::sacct::{Attempt, Job, Records};
use crate::engine::finding::Finding;
use crate::engine::policy::{Capacity, Policy};
use fitting::{Ceiling, Fitter};
use std::collections::BTreeMap;

const SAMPLED: &str = "Suggestions add 30% to the most that the job may have used, and assume similar input. \
    MaxRSS is sampled, so a brief peak can be higher. `--mem` is for each node, and replaces `--mem-per-cpu`.";

#[derive(Debug)]
pub struct Review<'a> {
    pub groups: Vec<Group<'a>>,
    /// CPU-hours by whose hardware it was; `None` where the policy does not know the partition.
    pub cpu_hours: BTreeMap<Option<Capacity>, f64>,
    pub findings: Vec<Finding>,
}

/// A job, or all tasks of one array.
#[derive(Debug)]
pub struct Group<'a> {
    pub id: &'a str,
    pub jobs: Vec<Job<'a>>,
    /// Enough for its most demanding task.
    pub suggestion: Suggestion,
    ceilings: Vec<Ceiling>,
}

impl Review<'_> {
    /// What holds for all suggestions.
    pub fn notes(&self) -> Vec<&'static str> {
        let mut flags = self.groups.iter().map(|group| group.suggestion.flags);
        Vec::from_iter(flags.any(|its| its != Flags::default()).then_some(SAMPLED))
    }

    /// Each once, with the jobs that it is for.
    pub fn caveats(&self) -> Vec<String> {
        let mut kinds: Vec<Caveat> = Vec::new();
        for &caveat in self.groups.iter().flat_map(|its| &its.suggestion.caveats) {
            if !kinds.contains(&caveat) {
                kinds.push(caveat);
            }
        }
        let worded = |caveat: Caveat| {
            let has_it = |group: &Group| group.suggestion.caveats.contains(&caveat);
            let jobs = naming::name_jobs(&self.groups, &has_it)?;
            Some(format!("{jobs}: {}", caveat.in_words()))
        };
        kinds.into_iter().filter_map(worded).collect()
    }
}

impl Group<'_> {
    /// As printed. Empty if the output does not show it.
    pub fn partition(&self) -> &str {
        self.last_runs().next().map_or("", |run| run.partition)
    }

    pub fn highest(&self, figure: impl Fn(&Attempt) -> Option<f64>) -> Option<f64> {
        self.last_runs().filter_map(figure).reduce(f64::max)
    }

    pub fn mean(&self, figure: impl Fn(&Attempt) -> Option<f64>) -> Option<f64> {
        let figures: Vec<f64> = self.last_runs().filter_map(figure).collect();
        (!figures.is_empty()).then(|| figures.iter().sum::<f64>() / figures.len() as f64)
    }

    /// The most that any attempt used of what it asked for.
    pub fn memory_efficiency(&self) -> Option<f64> {
        let runs = self.jobs.iter().flat_map(Job::attempts);
        runs.filter_map(Attempt::memory_efficiency).reduce(f64::max)
    }

    /// The other tasks of its array share its request, and may have needed more.
    fn is_lone_task(&self) -> bool {
        matches!(self.jobs.as_slice(), [job] if job.is_task())
    }

    fn any(&self, holds: impl Fn(&Attempt) -> bool) -> bool {
        self.last_runs().any(holds)
    }

    /// Whether its runs show all that it does with its request.
    fn is_whole(&self) -> bool {
        self.last_runs().all(Attempt::ended_well) && !self.is_lone_task()
    }

    fn last_runs(&self) -> impl Iterator<Item = &Attempt<'_>> {
        self.jobs.iter().map(|job| &job.last)
    }
}

pub fn review<'a>(records: Records<'a>, policy: &Policy) -> Review<'a> {
    let cpu_hours = cpu_hours_by_capacity(&records.jobs, policy);
    let lost_attempts = findings::lost_attempts(&records.jobs);
    let mut groups = group_by_array(records.jobs);
    let mut fitter = Fitter::new(policy);
    for group in &mut groups {
        group.suggestion = suggestion::suggest(group);
        fitter.fit(group);
        suggestion::finish(group);
    }

    let mut findings = Vec::new();
    findings.extend(findings::shortages(&groups));
    findings.extend(endings::early_ends(&groups));
    findings.extend(lost_attempts);
    findings.extend(findings::waste(&groups, policy));
    findings.extend(findings::missing_columns(&groups, &records.missing_columns));
    findings.extend(advice::on_use(&groups, policy));
    Review {
        groups,
        cpu_hours,
        findings,
    }
}

fn cpu_hours_by_capacity(jobs: &[Job], policy: &Policy) -> BTreeMap<Option<Capacity>, f64> {
    let mut totals = BTreeMap::new();
    for attempt in jobs.iter().flat_map(Job::attempts) {
        let hours = attempt.cpu_hours();
        if hours > 0.0 {
            let partition = printed_partition(policy, attempt.partition);
            let capacity = partition.map(|partition| partition.capacity);
            *totals.entry(capacity).or_default() += hours;
        }
    }
    totals
}

/// In the order in which they first appear.
fn group_by_array(jobs: Vec<Job>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut positions = BTreeMap::new();
    for job in jobs {
        let id = job.array_id();
        let position = *positions.entry(id).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.jobs.push(job),
            None => groups.push(Group {
                id,
                jobs: vec![job],
                suggestion: Suggestion::default(),
                ceilings: Vec::new(),
            }),
        }
    }
    groups
}
