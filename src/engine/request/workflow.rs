//! Snakemake profiles and Nextflow configs.

use super::values::Grammar;
use super::{Argument, Opt};
use crate::engine::finding::{Finding, rules};
use crate::engine::text::{Excerpt, Span, lines_at};

rules! {
    /// A workflow manager submits many jobs, and each rule or process can ask for its own resources. For a Snakemake
    /// profile the checker reads `default-resources` only. A Nextflow config is a program, and is not read: paste the
    /// top of a task's `.command.run` instead.
    WORKFLOW_CONFIG = "workflow-config", Warning, Depends, "This is a workflow's configuration, which is read in part or not at all.";
    /// If Slurm requeues a job that the workflow manager also retries, two copies can write the same files. Let one
    /// of them own the retries. Older releases of Snakemake's Slurm plugin count preemption as failure.
    TWO_RETRIERS = "two-retriers", Warning, Runs, "Both Slurm and the workflow manager may rerun a job.";
}

pub enum Workflow {
    /// The options of a job with the profile's default resources.
    Snakemake(Vec<Argument>),
    Unread,
}

const SNAKEMAKE_KEYS: &[&str] = &[
    "executor",
    "default-resources",
    "set-resources",
    "cluster",
    "slurm_partition",
    "cluster-generic-submit-cmd",
];

/// A line of a profile: `key: value` or `- key=value`.
struct Entry<'a> {
    key: &'a str,
    value: &'a str,
    is_top_level: bool,
    span: Span,
}

pub fn recognise(source: &Excerpt, findings: &mut Vec<Finding>) -> Option<Workflow> {
    if source.text.lines().any(opens_nextflow_scope) {
        let message = "This looks like a Nextflow config, which is not read. Paste the `#SBATCH` lines from a task's `.command.run`. Nextflow submits with `--no-requeue`, so let it own the retries.";
        findings.push(WORKFLOW_CONFIG.says(message));
        return Some(Workflow::Unread);
    }
    let entries: Vec<Entry> = lines_at(&source.text)
        .filter_map(|(at, line)| entry(line, source.span(Span::over(at, line.trim_end()))))
        .collect();
    if !entries
        .iter()
        .any(|entry| SNAKEMAKE_KEYS.contains(&entry.key))
    {
        return None;
    }
    let arguments = snakemake_options(&entries, findings);
    let uses_slurm = |entry: &Entry| entry.key == "executor" && entry.value == "slurm";
    if !entries.iter().any(uses_slurm) {
        let message = "This looks like a Snakemake profile without `executor: slurm`, which is not read. Paste the `sbatch` line that it produces.";
        findings.push(WORKFLOW_CONFIG.says(message));
        return Some(Workflow::Unread);
    }
    let message = "This is a Snakemake profile. The answer is for a job with its `default-resources`; rules can ask for more, and `slurm_extra` is not read. `slurm-requeue: true` adds `--requeue`.";
    findings.push(WORKFLOW_CONFIG.says(message));
    Some(Workflow::Snakemake(arguments))
}

fn opens_nextflow_scope(line: &str) -> bool {
    let first = line.trim_start().split([' ', '.', '{']).next();
    matches!(first, Some("process" | "profiles" | "executor")) && line.contains(['{', '='])
}

fn entry(line: &str, span: Span) -> Option<Entry<'_>> {
    let (key, rest) = line
        .trim()
        .trim_start_matches("- ")
        .split_once([':', '='])?;
    let value = rest.split(" #").next()?;
    Some(Entry {
        key: key.trim(),
        value: value.trim().trim_matches(['"', '\'']),
        is_top_level: !line.starts_with([' ', '\t', '-', '#']),
        span,
    })
}

fn snakemake_options(entries: &[Entry], findings: &mut Vec<Finding>) -> Vec<Argument> {
    let mut arguments = Vec::new();
    let mut in_defaults = false;
    for entry in entries {
        if entry.is_top_level {
            in_defaults = entry.key == "default-resources";
        }
        match entry.key {
            "retries" | "restart-times" if entry.value != "0" => {
                let message = "Snakemake retries failed jobs, and Slurm requeues preempted ones. Older releases of the Slurm plugin count preemption as failure and start a second copy: let only one of them retry.";
                findings.push(TWO_RETRIERS.says(message).at(entry.span));
            }
            "slurm-requeue" if entry.value.eq_ignore_ascii_case("true") => {
                arguments.push(Argument::translated(Opt::Requeue.to_string(), entry.span));
            }
            _ if in_defaults => arguments.extend(resource(entry)),
            _ => {}
        }
    }
    arguments
}

fn resource(entry: &Entry) -> Option<Argument> {
    let (option, grammar) = match entry.key {
        "slurm_partition" => (Opt::Partition, Grammar::Any),
        "slurm_account" => (Opt::Account, Grammar::Any),
        "runtime" => (Opt::Time, Grammar::Time),
        "mem_mb" | "mem" => (Opt::Mem, Grammar::Memory),
        "mem_mb_per_cpu" => (Opt::MemPerCpu, Grammar::Any),
        "cpus_per_task" => (Opt::CpusPerTask, Grammar::Count),
        "tasks" => (Opt::Ntasks, Grammar::Count),
        "gpu" => (Opt::Gpus, Grammar::Gpus),
        "nodes" => (Opt::Nodes, Grammar::Nodes),
        "gres" => (Opt::Gres, Grammar::Gres),
        "qos" => (Opt::Qos, Grammar::Any),
        _ => return None,
    };
    // Snakemake takes units that Slurm does not, and converts them.
    let value = grammar.repair(entry.value).unwrap_or(entry.value.into());
    let is_expression = value.contains(['(', '*', ' ', '{']);
    Some(Argument {
        open: is_expression,
        ..Argument::translated(format!("{option}={value}"), entry.span)
    })
}
