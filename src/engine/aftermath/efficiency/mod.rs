//! Requested against used, and what to ask for next time.

mod advice;
mod findings;
mod suggestion;

pub use findings::RULES;

use super::printed_partition;
use super::sacct::{Attempt, Job, Records};
use crate::engine::finding::Finding;
use crate::engine::policy::{Capacity, Policy};
use std::collections::BTreeMap;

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
    /// Enough for its most demanding task. Empty if the runs say nothing about what it needs.
    pub suggested_flags: String,
}

impl Group<'_> {
    pub fn highest(&self, figure: impl Fn(&Attempt) -> Option<f64>) -> Option<f64> {
        self.last_runs().filter_map(figure).reduce(f64::max)
    }

    pub fn mean(&self, figure: impl Fn(&Attempt) -> Option<f64>) -> Option<f64> {
        let figures: Vec<f64> = self.last_runs().filter_map(figure).collect();
        (!figures.is_empty()).then(|| figures.iter().sum::<f64>() / figures.len() as f64)
    }

    fn any(&self, holds: impl Fn(&Attempt) -> bool) -> bool {
        self.last_runs().any(holds)
    }

    fn last_runs(&self) -> impl Iterator<Item = &Attempt<'_>> {
        self.jobs.iter().map(|job| &job.last)
    }
}

pub fn review<'a>(records: Records<'a>, policy: &Policy) -> Review<'a> {
    let cpu_hours = cpu_hours_by_capacity(&records.jobs, policy);
    let lost_attempts = findings::lost_attempts(&records.jobs);
    let mut groups = group_by_array(records.jobs);
    for group in &mut groups {
        group.suggested_flags = suggestion::flags(group);
    }

    let mut findings = Vec::new();
    findings.extend(findings::missing_columns(&groups, &records.missing_columns));
    findings.extend(lost_attempts);
    findings.extend(findings::wrong_sizes(&groups, policy));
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
                suggested_flags: String::new(),
            }),
        }
    }
    groups
}
