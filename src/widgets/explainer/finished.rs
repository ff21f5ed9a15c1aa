//! The answer for jobs that `sacct` shows.

use super::answer::{Explained, JobSummary, NextTime, Statement};
use crate::engine::aftermath::efficiency::{self, Group, Review};
use crate::engine::aftermath::{printed_partition, sacct};
use crate::engine::policy::{Capacity, Policy};
use crate::engine::text::{counted, decimal, listed};
use crate::widgets::parts::Tone;

const SHOWN_JOBS: usize = 200;

pub fn explain(paste: &str, policy: &Policy) -> Result<Explained, String> {
    let records = sacct::parse(paste).map_err(|error| error.to_string())?;
    let review = efficiency::review(records, policy);
    let sentence = totals(&review);
    let shown = review.groups.iter().take(SHOWN_JOBS);
    let mut remarks = vec!["Suggestions add 30% to what was seen, and open in the checker.".into()];
    if review.groups.len() > SHOWN_JOBS {
        remarks.push(format!(
            "These are the first {SHOWN_JOBS}; the totals count all. `clusterdocs explain` lists every job."
        ));
    }
    Ok(Explained {
        announcement: sentence.clone(),
        statements: vec![Statement {
            tone: match review.findings.is_empty() {
                true => Tone::Yes,
                false => Tone::Open,
            },
            label: "Was the request right?".into(),
            sentence,
            paragraphs: Vec::new(),
            remedy: None,
        }],
        notices: Vec::new(),
        jobs: shown.map(|group| summary(group, policy)).collect(),
        findings: review.findings,
        remarks,
    })
}

fn totals(review: &Review) -> String {
    let jobs = review.groups.iter().map(|group| group.jobs.len() as u64);
    let jobs = counted(jobs.sum(), "job");
    let total = |(capacity, &hours): (&Option<Capacity>, &f64)| {
        let place = capacity.map_or(
            "in partitions that the policy does not list",
            Capacity::label,
        );
        format!("{} {place}", decimal(hours, 2))
    };
    let totals: Vec<String> = review.cpu_hours.iter().map(total).collect();
    if totals.is_empty() {
        return format!("{jobs}.");
    }
    format!("{jobs}; CPU-hours: {}.", totals.join(", "))
}

fn summary(group: &Group, policy: &Policy) -> JobSummary {
    JobSummary {
        title: title(group),
        usage: usage(group),
        next_time: (!group.suggested_flags.is_empty()).then(|| NextTime {
            flags: group.suggested_flags.clone(),
            request: request(group, policy),
        }),
    }
}

fn title(group: &Group) -> String {
    let mut title = format!("Job {}", group.id);
    if group.jobs.len() > 1 {
        title += &format!(" ({} tasks)", group.jobs.len());
    }
    let mut states: Vec<&str> = group.jobs.iter().map(|job| job.last.state).collect();
    states.sort_unstable();
    states.dedup();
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
        (group.highest(|run| run.memory_efficiency()), "memory"),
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

fn request(group: &Group, policy: &Policy) -> String {
    let mut flags = Vec::new();
    let printed = group.jobs.first().map_or("", |job| job.last.partition);
    if let Some(partition) = printed_partition(policy, printed) {
        flags.push(format!("--partition={}", partition.name));
    }
    if let Some(nodes) = group.highest(|run| Some(run.nodes)).filter(|&n| n > 1.0) {
        flags.push(format!("--nodes={}", decimal(nodes, 0)));
    }
    if let Some(gpus) = group.highest(|run| Some(run.gpus)).filter(|&n| n > 0.0) {
        flags.push(format!("--gpus={}", decimal(gpus, 0)));
    }
    flags.push(group.suggested_flags.clone());
    flags.join(" ")
}
