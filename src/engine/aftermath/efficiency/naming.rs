//! Names the jobs that a sentence is about.

use super::Group;
use crate::engine::aftermath::sacct::Attempt;
use crate::engine::text::listed;

/// A message counts any further jobs.
const JOBS_NAMED: usize = 5;

/// "Jobs 7 and 9", of the groups that are at fault. `None` if none is.
pub fn name_jobs(groups: &[Group], is_at_fault: &dyn Fn(&Group) -> bool) -> Option<String> {
    let at_fault = groups.iter().filter(|group| is_at_fault(group));
    in_words(&Vec::from_iter(at_fault.map(|group| group.id)))
}

/// As `name_jobs`, but with an array's tasks unless all of them are at fault.
pub fn name_tasks(groups: &[Group], is_at_fault: &dyn Fn(&Attempt) -> bool) -> Option<String> {
    in_words(&task_ids(groups, is_at_fault))
}

pub fn task_ids<'a>(groups: &[Group<'a>], is_at_fault: &dyn Fn(&Attempt) -> bool) -> Vec<&'a str> {
    let mut ids = Vec::new();
    for group in groups {
        let at_fault = group.jobs.iter().filter(|job| is_at_fault(&job.last));
        match at_fault.clone().count() {
            count @ 2.. if count == group.jobs.len() => ids.push(group.id),
            _ => ids.extend(at_fault.map(|job| job.id)),
        }
    }
    ids
}

pub fn in_words(ids: &[&str]) -> Option<String> {
    let mut names: Vec<String> = ids.iter().take(JOBS_NAMED).map(|&id| id.into()).collect();
    if ids.len() > JOBS_NAMED {
        names.push(format!("{} more", ids.len() - JOBS_NAMED));
    }
    let noun = if ids.len() == 1 { "Job" } else { "Jobs" };
    (!ids.is_empty()).then(|| format!("{noun} {}", listed(&names, "and")))
}
