//! Valid values that are probably not what was meant.

use super::Subject;
use crate::engine::finding::{Finding, rules};
use crate::engine::text::{code, is_letter};
use crate::engine::units::Duration;

rules! {
    /// With one colon Slurm reads minutes and seconds, so `24:00` is 24 minutes. Write all three fields: `24:00:00`.
    MINUTES_NOT_HOURS = "minutes-not-hours", Warning, Runs, "A time with one colon is minutes and seconds.";
    /// Slurm reads a time of zero as no limit at all.
    ZERO_TIME = "zero-time", Warning, Runs, "A time of zero means unlimited.";
    /// A size without a unit is in megabytes, so `--mem=16` is 16 MiB and the job is killed at once. Write `16G`.
    TINY_MEMORY = "tiny-memory", Warning, Runs, "A size without a unit is in megabytes.";
    /// `--mem=0` asks for all the memory of each node. The job waits for empty nodes and may be billed for them.
    ALL_MEMORY = "all-memory", Warning, Runs, "A size of zero asks for all of a node's memory.";
    /// `--ntasks` counts separate processes, which Slurm may put on different nodes. One program with several threads
    /// needs `--cpus-per-task`, or `--nodes=1`.
    SPREAD = "spread-over-nodes", Note, Runs, "The job needs several nodes without having asked for them.";
}

pub fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let request = &subject.decision.request;
    if let (Some(setting), Some(time)) = (request.get("time"), request.time("time")) {
        if time == Duration::UNLIMITED && setting.text.starts_with('0') {
            findings.push(ZERO_TIME.raised().at(setting.span));
        } else if setting.text.matches(':').count() == 1 && !setting.text.contains('-') {
            let hours = format!("{}:00", setting.text);
            let finding = MINUTES_NOT_HOURS
                .says(format!(
                    "{} is minutes and seconds, so the job gets {}.",
                    code(&setting.text),
                    time.in_words()
                ))
                .at(setting.span);
            findings.push(finding.offer(
                format!("I meant hours: `{hours}`"),
                setting.with_value(&hours),
            ));
        }
    }
    for name in ["mem", "mem-per-cpu", "mem-per-gpu"] {
        let (Some(setting), Some(size)) = (request.get(name), request.memory(name)) else {
            continue;
        };
        if size.0 == 0 {
            findings.push(
                ALL_MEMORY
                    .says(format!(
                        "`--{name}=0` asks for all the memory of each node, not for none."
                    ))
                    .at(setting.span),
            );
        } else if size.0 <= if name == "mem" { 256 } else { 64 }
            && !setting.text.contains(is_letter)
        {
            let finding = TINY_MEMORY
                .says(format!(
                    "Without a unit, `--{name}={0}` is {0} MiB.",
                    size.0
                ))
                .at(setting.span);
            findings.push(finding.offer(
                format!("I meant `{}G`", size.0),
                setting.with_value(&format!("{}G", size.0)),
            ));
        }
    }
    let nodes = subject
        .decision
        .trial()
        .map_or(1, |trial| trial.allocation.nodes);
    if nodes > 1 && request.span("nodes nodelist ntasks-per-node").is_none() {
        findings.push(SPREAD.says(format!("This job needs {nodes} nodes. Only a program built for that, as with MPI, can use more than the first.")).at(request.span("ntasks gpus")));
    }
}
