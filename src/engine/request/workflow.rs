//! Snakemake profiles and Nextflow configs.

use super::Argument;
use crate::engine::finding::{Finding, rules};
use crate::engine::text::{Excerpt, Span, among, lines_at};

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

pub fn recognise(source: &Excerpt, findings: &mut Vec<Finding>) -> Option<Workflow> {
    let entry = |line: &'_ str| {
        let (key, value) = line
            .trim()
            .trim_start_matches("- ")
            .split_once([':', '='])?;
        Some((
            key.trim().to_owned(),
            value
                .split(" #")
                .next()?
                .trim()
                .trim_matches(['"', '\''])
                .to_owned(),
        ))
    };
    let opens = |words: &str| {
        source.text.lines().any(|line| {
            line.trim_start()
                .split([' ', '.', '{'])
                .next()
                .is_some_and(|first| among(first, words))
                && line.contains(['{', '='])
        })
    };
    if opens("process profiles executor") {
        let message = "This looks like a Nextflow config, which is not read. Paste the `#SBATCH` lines from a task's `.command.run`. Nextflow submits with `--no-requeue`, so let it own the retries.";
        findings.push(WORKFLOW_CONFIG.says(message));
        return Some(Workflow::Unread);
    }
    if !source.text.lines().filter_map(entry).any(|(key, _)| {
        among(&key, "executor default-resources set-resources cluster slurm_partition cluster-generic-submit-cmd")
    }) {
        return None;
    }
    let (mut arguments, mut in_defaults, mut readable) = (Vec::new(), false, false);
    for (at, line) in lines_at(&source.text) {
        let Some((key, value)) = entry(line) else {
            continue;
        };
        let span = source.span(Span::new(at, at + line.trim_end().len()));
        if !line.starts_with([' ', '\t', '-', '#']) {
            in_defaults = key == "default-resources";
        }
        readable |= key == "executor" && value == "slurm";
        let name = match key.as_str() {
            "retries" | "restart-times" if value != "0" => {
                let message = "Snakemake retries failed jobs, and Slurm requeues preempted ones. Older releases of the Slurm plugin count preemption as failure and start a second copy: let only one of them retry.";
                findings.push(TWO_RETRIERS.says(message).at(span));
                continue;
            }
            "slurm-requeue" if value.eq_ignore_ascii_case("true") => {
                arguments.push(Argument::translated("--requeue".into(), span));
                continue;
            }
            _ if !in_defaults => continue,
            "slurm_partition" => "partition",
            "slurm_account" => "account",
            "runtime" => "time",
            "mem_mb" | "mem" => "mem",
            "mem_mb_per_cpu" => "mem-per-cpu",
            "cpus_per_task" => "cpus-per-task",
            "tasks" => "ntasks",
            "gpu" => "gpus",
            "nodes" | "gres" | "qos" => &key,
            _ => continue,
        };
        let value = super::values::repaired(if name == "mem" { "memory" } else { name }, &value)
            .unwrap_or(value);
        arguments.push(Argument {
            open: value.contains(['(', '*', ' ', '{']),
            ..Argument::translated(format!("--{name}={value}"), span)
        });
    }
    if !readable {
        findings.push(WORKFLOW_CONFIG.says("This looks like a Snakemake profile without `executor: slurm`, which is not read. Paste the `sbatch` line that it produces."));
        return Some(Workflow::Unread);
    }
    findings.push(WORKFLOW_CONFIG.says("This is a Snakemake profile. The answer is for a job with its `default-resources`; rules can ask for more, and `slurm_extra` is not read. `slurm-requeue: true` adds `--requeue`."));
    Some(Workflow::Snakemake(arguments))
}
