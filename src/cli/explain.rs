//! `clusterdocs explain`.

use super::{Format, Outcome, PolicyChoice, print, read_output};

use crate::engine::aftermath::reasons::{self, Outlook};
use crate::engine::aftermath::{self, Output, efficiency, sacct};

use crate::engine::policy::Policy;
use anyhow::{Error, bail};
use serde_json::{Value, json};
use std::fmt::Write;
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

pub fn run(arguments: &Arguments) -> Outcome {
    let (policy, text) = (arguments.policy.load()?, read_output(&arguments.file)?);
    print(match aftermath::recognise(&text) {
        Some(Output::Accounting) => finished(&text, &policy, arguments.format)?,
        Some(Output::Waiting) => waiting(&text, &policy, arguments.format)?,
        Some(Output::Shares) => bail!("this is sshare output; `clusterdocs fairshare` reads it"),
        None => bail!(
            "this is not the output of sacct or squeue with its header line, nor a pending reason or error that is known here"
        ),
    });
    Ok(true)
}

fn finished(text: &str, policy: &Policy, format: Format) -> anyhow::Result<String> {
    let review = efficiency::review(sacct::parse(text).map_err(Error::msg)?, policy);
    let jobs = review
        .groups
        .iter()
        .flat_map(|group| group.jobs.iter().map(|job| (job, &group.suggested_flags)));
    let rows = jobs.map(|(job, flags)| JobRow {
        id: job.id,
        state: job.last.state,
        attempts: job.earlier.len() + 1,
        cpu_efficiency: job.last.cpu_efficiency(),
        memory_efficiency: job.last.memory_efficiency(),
        time_efficiency: job.last.time_efficiency(),
        suggested_flags: flags,
    });
    let mut totals = review.cpu_hours.iter().map(|(capacity, hours)| {
        (
            capacity.map_or("unlisted", |capacity| capacity.label()),
            *hours,
        )
    });
    if format == Format::Json {
        let findings: Value = review.findings.iter().map(|finding| json!({ "code": finding.rule.code, "severity": finding.severity.label(), "message": finding.message })).collect();
        return Ok(format!(
            "{{\"jobs\":{},\"cpu_hours\":{},\"findings\":{findings}}}",
            serde_json::to_string(&rows.collect::<Vec<_>>())?,
            totals.collect::<Value>()
        ));
    }
    let per_cent =
        |ratio: Option<f64>| ratio.map_or("-".into(), |ratio| format!("{:.0}%", ratio * 100.0));
    let mut out = format!(
        "{:<14} {:<14} {:>8} {:>5} {:>7} {:>5}  Next time\n",
        "Job", "State", "Attempts", "CPU", "Memory", "Time"
    );
    for row in rows {
        writeln!(
            out,
            "{:<14} {:<14} {:>8} {:>5} {:>7} {:>5}  {}",
            row.id,
            row.state,
            row.attempts,
            per_cent(row.cpu_efficiency),
            per_cent(row.memory_efficiency),
            per_cent(row.time_efficiency),
            row.suggested_flags
        )?;
    }
    totals.try_for_each(|(capacity, hours)| {
        write!(out, "\n{hours:.2} CPU-hours in {capacity} partitions")
    })?;
    review.findings.iter().try_for_each(|finding| {
        write!(
            out,
            "\n{}[{}]: {}",
            finding.severity.label(),
            finding.rule.code,
            finding.message
        )
    })?;
    Ok(out)
}

fn waiting(text: &str, policy: &Policy, format: Format) -> anyhow::Result<String> {
    let waiting = reasons::explain(text, policy).map_err(Error::msg)?;
    let words = |entry: &reasons::Explanation| {
        format!(
            "{} {}{} {}",
            entry.meaning,
            entry
                .here
                .as_ref()
                .map(|here| format!("{here} "))
                .unwrap_or_default(),
            entry.outlook.in_words(),
            entry.remedy
        )
    };
    if format == Format::Json {
        let findings = waiting.explanations.iter().map(|entry| {
            let helps = (entry.outlook != Outlook::MayHelp).then_some(entry.outlook == Outlook::Helps);
            json!({ "code": entry.reason, "severity": if helps == Some(false) { "warning" } else { "note" }, "message": words(entry), "waiting_helps": helps, "jobs": entry.jobs })
        });
        return Ok(json!({ "jobs": [], "findings": findings.collect::<Vec<_>>(), "running": waiting.running, "unknown_reasons": waiting.unknown }).to_string());
    }
    let known = waiting.explanations.iter().map(|entry| {
        format!(
            "{}\n  {}",
            format!("{} {}", entry.reason, entry.jobs.join(", ")).trim_end(),
            words(entry)
        )
    });
    let all: Vec<String> = known
        .chain(
            waiting
                .unknown
                .iter()
                .map(|reason| format!("{reason}\n  This reason is not known here. Ask support.")),
        )
        .collect();
    Ok(if all.is_empty() {
        "No job here is waiting.".into()
    } else {
        all.join("\n\n")
    })
}
