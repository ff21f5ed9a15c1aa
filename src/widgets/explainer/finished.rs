//! The answer for jobs that `sacct` or `seff` shows.

use super::answer::{Explained, JobSummary, NextTime, Statement};
use crate::engine::aftermath::efficiency::{Group, Outcome, Review};
use crate::engine::aftermath::printed_partition;
use crate::engine::order::sort_by_rank;
use crate::engine::policy::Policy;
use crate::engine::text::{counted, decimal, listed};
use crate::widgets::parts::Tone;

const SHOWN_JOBS: usize = 200;

pub fn add(review: Review, policy: &Policy, explained: &mut Explained) {
    let mut groups: Vec<&Group> = review.groups.iter().collect();
    sort_by_rank(&mut groups, |group| group.outcome() as u64);
    let tone = match groups.first().map(|group| group.outcome()) {
        Some(Outcome::OutOfMemory | Outcome::OutOfTime | Outcome::Failed) => Tone::No,
        Some(Outcome::Fitting) => Tone::Yes,
        Some(Outcome::Interrupted | Outcome::Cancelled | Outcome::Tight | Outcome::Oversized) => {
            Tone::Open
        }
        _ => Tone::Idle,
    };
    let shown = groups.iter().take(SHOWN_JOBS);
    explained.jobs = shown.map(|group| summary(group, policy)).collect();
    let mut statement = Statement::new(tone, "How it went", &review.headline());
    let mut summaries = explained.jobs.iter_mut().zip(&groups);
    statement.next_time = summaries.find_map(|(summary, group)| {
        let mut next_time = summary.next_time.take()?;
        if groups.len() > 1 {
            next_time.lead = format!("Next time, for job {}: ", group.id);
        }
        Some(next_time)
    });
    explained.statements.push(statement);
    explained
        .remarks
        .extend(review.notes().into_iter().map(String::from));
    explained.remarks.extend(review.totals());
    if groups.len() > SHOWN_JOBS {
        explained.remarks.push(format!(
            "These are the {SHOWN_JOBS} most pressing; the totals count all. `clusterdocs explain` lists every job."
        ));
    }
    explained.findings = review.findings;
}

fn summary(group: &Group, policy: &Policy) -> JobSummary {
    let flags = group.suggestion.flags.to_string();
    let partition = printed_partition(policy, group.partition());
    let caveats = group.suggestion.caveats.iter().map(|its| its.in_words());
    JobSummary {
        title: title(group),
        usage: usage(group),
        next_time: (!flags.is_empty()).then(|| NextTime {
            lead: "Next time: ".into(),
            flags,
            request: group.request(policy, partition, group.suggestion.flags),
        }),
        caveats: Vec::from_iter(caveats).join(" "),
    }
}

fn title(group: &Group) -> String {
    let mut title = format!("Job {}", group.id);
    if group.jobs.len() > 1 {
        title += &format!(" ({} tasks)", group.jobs.len());
    }
    let mut states: Vec<&str> = Vec::new();
    for job in &group.jobs {
        if !states.contains(&job.last.state) {
            states.push(job.last.state);
        }
    }
    title += &format!(" · {}", states.join(", "));
    let lost: u64 = group.jobs.iter().map(|job| job.earlier.len() as u64).sum();
    if lost > 0 {
        title += &format!(", after {}", counted(lost, "lost attempt"));
    }
    title
}

fn usage(group: &Group) -> String {
    let shares = [
        (group.mean(|run| run.cpu_efficiency()), "CPUs"),
        (group.memory_efficiency(), "memory"),
        (group.highest(|run| run.time_efficiency()), "time"),
    ];
    let worded = |(share, name): (Option<f64>, &str)| {
        Some(format!("{}% of its {name}", decimal(share? * 100.0, 0)))
    };
    let known: Vec<String> = shares.into_iter().filter_map(worded).collect();
    if known.is_empty() {
        return "The output does not show what it used.".into();
    }
    format!("It used {}.", listed(&known, "and"))
}
