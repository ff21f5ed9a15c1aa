//! `clusterdocs explain`.

use super::{Answer, Format, Outcome, PolicyChoice, print};
use crate::diagnostic::read_lossy;
use crate::engine::aftermath::efficiency::{Group, Review};
use crate::engine::aftermath::messages::{Outlook, Role};
use crate::engine::aftermath::reasons::{Explanation, Waiting};
use crate::engine::aftermath::{self, sacct::Job};
use crate::engine::finding::{Finding, Severity};
use crate::engine::limits;
use crate::engine::policy::Capacity;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The saved output, message or log; - reads standard input
    file: PathBuf,
    #[command(flatten)]
    policy: PolicyChoice,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let policy = arguments.policy.load()?;
    let saved = read_lossy(&arguments.file, limits::OUTPUT_BYTES)?;
    let text = anstream::adapter::strip_str(&saved).to_string();
    let answer = aftermath::explain(&text, &policy)?;
    match arguments.format {
        Format::Text => print(answer_text(&answer)),
        Format::Json => print(serde_json::to_string(&answer_json(&answer))?),
    }
    Ok(Answer::Yes)
}

/// Not a `Value`, which would take many times the memory for a long list of jobs.
#[derive(serde::Serialize)]
struct AnswerJson<'a> {
    headline: String,
    jobs: Vec<JobRow<'a>>,
    cpu_hours: Value,
    findings: Vec<Value>,
    running: u64,
    unknown_reasons: Vec<&'a str>,
    notes: Vec<&'static str>,
}

#[derive(serde::Serialize)]
struct JobRow<'a> {
    id: &'a str,
    state: &'a str,
    cause: Option<&'static str>,
    attempts: usize,
    cpu_efficiency: Option<f64>,
    memory_efficiency: Option<f64>,
    time_efficiency: Option<f64>,
    suggested_flags: String,
    caveats: Vec<&'static str>,
}

fn job_row<'a>(group: &Group, job: &'a Job) -> JobRow<'a> {
    let caveats = group.suggestion.caveats.iter();
    JobRow {
        id: job.id,
        state: job.last.state,
        cause: job.last.ending().map(|ending| ending.name),
        attempts: job.attempts().count(),
        cpu_efficiency: job.last.cpu_efficiency(),
        memory_efficiency: job.last.memory_efficiency(),
        time_efficiency: job.last.time_efficiency(),
        suggested_flags: group.suggestion.flags.to_string(),
        caveats: caveats.map(|caveat| caveat.in_words()).collect(),
    }
}

fn job_rows<'a>(review: &'a Review) -> impl Iterator<Item = JobRow<'a>> {
    let rows = |group: &'a Group| group.jobs.iter().map(move |job| job_row(group, job));
    review.groups.iter().flat_map(rows)
}

fn answer_json<'a>(answer: &'a aftermath::Answer) -> AnswerJson<'a> {
    let (messages, review) = (&answer.messages, answer.review.iter());
    let totals = review.clone().flat_map(|review| &review.cpu_hours);
    let label = |capacity: Option<Capacity>| capacity.map_or("unlisted", Capacity::label);
    let mut findings: Vec<Value> = messages.explanations.iter().map(explanation_json).collect();
    findings.extend(
        review
            .clone()
            .flat_map(|its| &its.findings)
            .map(finding_json),
    );
    AnswerJson {
        headline: answer.headline(),
        jobs: review.clone().flat_map(job_rows).collect(),
        cpu_hours: totals
            .map(|(&capacity, &hours)| (label(capacity), hours))
            .collect(),
        findings,
        running: messages.running,
        unknown_reasons: messages
            .unknown
            .iter()
            .map(|its| its.text.as_str())
            .collect(),
        notes: review.flat_map(Review::notes).collect(),
    }
}

fn finding_json(finding: &Finding) -> Value {
    json!({
        "code": finding.rule.code,
        "severity": finding.severity.label(),
        "message": finding.message,
    })
}

fn explanation_json(explanation: &Explanation) -> Value {
    let is_open = matches!(explanation.role, Role::Note | Role::Unanswered);
    let (waiting_helps, severity) = match explanation.outlook {
        Outlook::Helps => (Some(true), Severity::Note),
        Outlook::MayHelp | Outlook::Unknown => (None, Severity::Note),
        Outlook::NotQueued if is_open => (None, Severity::Note),
        Outlook::Useless | Outlook::Refused | Outlook::NotQueued => {
            (Some(false), Severity::Warning)
        }
    };
    json!({
        "code": explanation.reason,
        "severity": severity.label(),
        "message": message(explanation),
        "waiting_helps": waiting_helps,
        "jobs": explanation.jobs,
        "line": explanation.quote.as_ref().map(|quote| quote.line),
    })
}

fn answer_text(answer: &aftermath::Answer) -> String {
    let mut paragraphs = messages_text(&answer.messages);
    paragraphs.extend(answer.review.iter().flat_map(review_text));
    if paragraphs.is_empty() {
        return answer.headline();
    }
    paragraphs.join("\n\n")
}

fn messages_text(messages: &Waiting) -> Vec<String> {
    let mut paragraphs = Vec::from_iter(messages.summary());
    for explanation in &messages.explanations {
        let heading = match &explanation.quote {
            Some(quote) => format!("Line {}: {}", quote.line, quote.text),
            None => format!("{} {}", explanation.title, explanation.jobs.join(", ")),
        };
        paragraphs.push(format!(
            "{}\n  {}",
            heading.trim_end(),
            message(explanation)
        ));
    }
    for unknown in &messages.unknown {
        paragraphs.push(format!("{}\n  {}", unknown.text, unknown.advice()));
    }
    paragraphs
}

fn message(explanation: &Explanation) -> String {
    let mut sentences = Vec::from_iter(explanation.hedge());
    sentences.push(explanation.meaning);
    sentences.extend(explanation.here.as_deref());
    sentences.extend(explanation.outlook.in_words());
    sentences.push(&explanation.remedy);
    sentences.join(" ")
}

fn review_text(review: &Review) -> Vec<String> {
    let titles = [
        "Job",
        "State",
        "Attempts",
        "CPU",
        "Memory",
        "Time",
        "Next time",
    ];
    let mut table = vec![table_line(titles)];
    for row in job_rows(review) {
        table.push(table_line([
            row.id,
            row.state,
            &row.attempts.to_string(),
            &per_cent(row.cpu_efficiency),
            &per_cent(row.memory_efficiency),
            &per_cent(row.time_efficiency),
            &row.suggested_flags,
        ]));
    }
    let finding = |finding: &Finding| {
        let severity = finding.severity.label();
        format!("{severity}[{}]: {}", finding.rule.code, finding.message)
    };
    let findings: Vec<String> = review.findings.iter().map(finding).collect();
    let mut remarks = review.caveats();
    remarks.extend(review.notes().into_iter().map(String::from));
    remarks.extend(review.totals());
    let mut paragraphs = vec![
        review.headline(),
        table.join("\n"),
        findings.join("\n"),
        remarks.join("\n"),
    ];
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}

fn table_line([job, state, attempts, cpu, memory, time, flags]: [&str; 7]) -> String {
    let line =
        format!("{job:<14} {state:<14} {attempts:>8} {cpu:>5} {memory:>7} {time:>5}  {flags}");
    line.trim_end().into()
}

fn per_cent(ratio: Option<f64>) -> String {
    match ratio {
        Some(ratio) => format!("{:.0}%", ratio * 100.0),
        None => "-".into(),
    }
}
