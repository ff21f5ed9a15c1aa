//! `clusterdocs explain`.

use super::{Answer, Format, Outcome, PolicyChoice, print, read_output};
use crate::engine::aftermath::efficiency::{self, Review};
use crate::engine::aftermath::reasons::{self, Explanation, Waiting};
use crate::engine::aftermath::sacct;
use crate::engine::finding::{Finding, Severity};
use crate::engine::policy::Capacity;
use crate::engine::table::reasons::Outlook;
use crate::engine::table::{self, Output};
use anyhow::bail;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The saved output or message; - reads standard input
    file: PathBuf,
    #[command(flatten)]
    policy: PolicyChoice,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let policy = arguments.policy.load()?;
    let text = read_output(&arguments.file)?;
    match table::recognise(&text) {
        Some(Output::Accounting) => {
            let review = efficiency::review(sacct::parse(&text)?, &policy);
            match arguments.format {
                Format::Text => print(review_text(&review)),
                Format::Json => print(serde_json::to_string(&review_json(&review))?),
            }
        }
        Some(Output::Waiting) => {
            let waiting = reasons::explain(&text, &policy)?;
            match arguments.format {
                Format::Text => print(waiting_text(&waiting)),
                Format::Json => print(waiting_json(&waiting)),
            }
        }
        Some(Output::Shares) => bail!("this is sshare output; `clusterdocs fairshare` reads it"),
        None => bail!(
            "this is not the output of sacct or squeue with its header line, \
             nor a pending reason or error that is known here"
        ),
    }
    Ok(Answer::Yes)
}

/// Not a `Value`, which would take many times the memory for a long list of jobs.
#[derive(serde::Serialize)]
struct ReviewJson<'a> {
    jobs: Vec<JobRow<'a>>,
    cpu_hours: Value,
    findings: Vec<Value>,
}

#[derive(serde::Serialize)]
struct JobRow<'a> {
    id: &'a str,
    state: &'a str,
    attempts: usize,
    cpu_efficiency: Option<f64>,
    memory_efficiency: Option<f64>,
    time_efficiency: Option<f64>,
    suggested_flags: &'a str,
}

fn job_rows<'a>(review: &'a Review) -> impl Iterator<Item = JobRow<'a>> {
    review.groups.iter().flat_map(|group| {
        group.jobs.iter().map(|job| JobRow {
            id: job.id,
            state: job.last.state,
            attempts: job.attempts().count(),
            cpu_efficiency: job.last.cpu_efficiency(),
            memory_efficiency: job.last.memory_efficiency(),
            time_efficiency: job.last.time_efficiency(),
            suggested_flags: &group.suggested_flags,
        })
    })
}

fn capacity_label(capacity: Option<Capacity>) -> &'static str {
    capacity.map_or("unlisted", Capacity::label)
}

fn review_json<'a>(review: &'a Review) -> ReviewJson<'a> {
    let totals = review.cpu_hours.iter();
    ReviewJson {
        jobs: job_rows(review).collect(),
        cpu_hours: totals
            .map(|(&capacity, &hours)| (capacity_label(capacity), hours))
            .collect(),
        findings: review.findings.iter().map(finding_json).collect(),
    }
}

fn finding_json(finding: &Finding) -> Value {
    json!({
        "code": finding.rule.code,
        "severity": finding.severity.label(),
        "message": finding.message,
    })
}

fn review_text(review: &Review) -> String {
    let titles = [
        "Job",
        "State",
        "Attempts",
        "CPU",
        "Memory",
        "Time",
        "Next time",
    ];
    let mut text = table_line(titles);
    for row in job_rows(review) {
        text += &table_line([
            row.id,
            row.state,
            &row.attempts.to_string(),
            &per_cent(row.cpu_efficiency),
            &per_cent(row.memory_efficiency),
            &per_cent(row.time_efficiency),
            row.suggested_flags,
        ]);
    }
    for (&capacity, hours) in &review.cpu_hours {
        let capacity = capacity_label(capacity);
        text += &format!("\n{hours:.2} CPU-hours in {capacity} partitions");
    }
    for finding in &review.findings {
        let severity = finding.severity.label();
        text += &format!("\n{severity}[{}]: {}", finding.rule.code, finding.message);
    }
    text
}

fn table_line([job, state, attempts, cpu, memory, time, flags]: [&str; 7]) -> String {
    format!("{job:<14} {state:<14} {attempts:>8} {cpu:>5} {memory:>7} {time:>5}  {flags}\n")
}

fn per_cent(ratio: Option<f64>) -> String {
    match ratio {
        Some(ratio) => format!("{:.0}%", ratio * 100.0),
        None => "-".into(),
    }
}

fn waiting_json(waiting: &Waiting) -> Value {
    let findings: Vec<Value> = waiting.explanations.iter().map(explanation_json).collect();
    json!({
        "jobs": [],
        "findings": findings,
        "running": waiting.running,
        "unknown_reasons": waiting.unknown,
    })
}

fn explanation_json(explanation: &Explanation) -> Value {
    let (waiting_helps, severity) = match explanation.outlook {
        Outlook::Helps => (Some(true), Severity::Note),
        Outlook::MayHelp => (None, Severity::Note),
        Outlook::Useless | Outlook::Refused => (Some(false), Severity::Warning),
    };
    json!({
        "code": explanation.reason,
        "severity": severity.label(),
        "message": message(explanation),
        "waiting_helps": waiting_helps,
        "jobs": explanation.jobs,
    })
}

fn waiting_text(waiting: &Waiting) -> String {
    let mut paragraphs = Vec::new();
    for explanation in &waiting.explanations {
        let heading = format!("{} {}", explanation.reason, explanation.jobs.join(", "));
        paragraphs.push(format!(
            "{}\n  {}",
            heading.trim_end(),
            message(explanation)
        ));
    }
    for reason in &waiting.unknown {
        paragraphs.push(format!(
            "{reason}\n  This reason is not known here. Ask support."
        ));
    }
    if paragraphs.is_empty() {
        return "No job here is waiting.".into();
    }
    paragraphs.join("\n\n")
}

fn message(explanation: &Explanation) -> String {
    let mut sentences = vec![explanation.meaning];
    sentences.extend(explanation.here.as_deref());
    sentences.push(explanation.outlook.in_words());
    sentences.push(explanation.remedy);
    sentences.join(" ")
}
