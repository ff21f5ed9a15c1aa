//! What unfolds below the answer: what Slurm read, why, and the other partitions.

use super::answer::Checked;
use crate::engine::finding::Verdict;
use crate::engine::policy::{Figure, Standing};
use crate::engine::request::shape::MemoryRequest;
use crate::engine::request::{Opt, Origin};
use crate::engine::routing::{Between, Decision, Grant, Reason, Trial};
use crate::engine::text::{code, counted};
use crate::engine::units::Memory;
use crate::widgets::parts::Cell;

const NOT_KNOWN: &str = "Not known";
const NODE_OPTIONS: &[Opt] = &[Opt::Nodes, Opt::Nodelist, Opt::NtasksPerNode, Opt::Ntasks];
const CPU_OPTIONS: &[Opt] = &[
    Opt::Exclusive,
    Opt::CpusPerTask,
    Opt::CpusPerGpu,
    Opt::Ntasks,
    Opt::NtasksPerNode,
];

type Rows = Vec<Vec<Cell>>;

#[derive(Clone, Default)]
pub struct Details {
    /// A table for each part of the job.
    pub readings: Vec<Rows>,
    pub reasons: Vec<Reason>,
    pub can_be_stopped: bool,
    pub others: Rows,
}

impl Details {
    pub(super) fn of(checked: &Checked) -> Self {
        let decisions = &checked.report.decisions;
        let source = checked.policy.cluster.source.clone();
        let source = source.map(|text| Reason { text, docs: None });
        let others = decisions.iter().take(1).flat_map(|first| &first.others);
        Self {
            readings: Vec::from_iter(decisions.iter().map(|its| Reading::rows(checked, its))),
            reasons: checked.report.reasons().cloned().chain(source).collect(),
            can_be_stopped: decisions
                .first()
                .is_some_and(|first| first.interruption.stops()),
            others: others.map(other_partition).collect(),
        }
    }
}

struct Reading<'a> {
    checked: &'a Checked<'a>,
    decision: &'a Decision<'a>,
    rows: Rows,
}

fn standing<T>(figure: Option<&Figure<T>>) -> Standing {
    figure.map_or(Standing::Published, |figure| figure.standing)
}

impl<'a> Reading<'a> {
    fn rows(checked: &'a Checked, decision: &'a Decision) -> Rows {
        let mut reading = Self {
            checked,
            decision,
            rows: Vec::new(),
        };
        reading.add_partition_and_time();
        if let Some(trial) = decision.trial() {
            reading.add_size(trial);
        }
        reading.add_the_rest();
        reading.rows
    }

    /// `default` is what the value rests on if the job has none of the options.
    fn add(&mut self, name: &str, value: String, options: &[Opt], default: Standing) {
        let source = self.source(options, default);
        self.rows
            .push(vec![name.into(), value.into(), source.into()]);
    }

    fn source(&self, options: &[Opt], default: Standing) -> String {
        let request = &self.decision.request;
        if options.iter().any(|&option| request.is_imposed(option)) {
            return "A rule of the site".into();
        }
        let Some(setting) = request.first(options) else {
            let whose = match default {
                Standing::Published => "The site's default",
                Standing::SlurmDefault => "Slurm's default",
                Standing::Illustrative => "The default (illustrative)",
            };
            return whose.into();
        };
        let line = self.checked.lines.line(setting.span.start);
        let origin = match setting.origin {
            Origin::Environment => " (environment)",
            _ => "",
        };
        format!("`{}`, line {line}{origin}", setting.option)
    }

    fn add_partition_and_time(&mut self) {
        let names: Vec<String> = self.decision.named.iter().map(|name| code(name)).collect();
        let names = if names.is_empty() {
            NOT_KNOWN.into()
        } else {
            names.join(", ")
        };
        let default = standing(self.checked.policy.defaults.partition.as_ref());
        self.add("Partition", names, &[Opt::Partition], default);
        let time = self.decision.time();
        let limit = time.map_or(NOT_KNOWN.into(), |time| time.value.in_words());
        self.add("Time limit", limit, &[Opt::Time], standing(time.as_ref()));
    }

    fn add_size(&mut self, trial: &Trial) {
        let grant = trial.grant.unwrap_or(Grant::of(&trial.allocation));
        let count = |range: Between<u64>| range.in_words(|count| count.to_string());
        self.add(
            "Nodes",
            count(grant.nodes),
            NODE_OPTIONS,
            Standing::SlurmDefault,
        );
        let cpus = if trial.grant.is_none() && self.decision.request.has(Opt::Exclusive) {
            "All of each node".into()
        } else {
            count(grant.cpus)
        };
        let cpus = format!("{cpus}, for {}", counted(trial.allocation.tasks, "task"));
        self.add("CPUs", cpus, CPU_OPTIONS, Standing::SlurmDefault);
        let memory = trial
            .memory
            .map_or(NOT_KNOWN.into(), |asked| memory(asked.value, grant));
        self.add(
            "Memory",
            memory,
            Opt::MEMORY,
            standing(trial.memory.as_ref()),
        );
        self.add("GPUs", count(grant.gpus), Opt::GPUS, Standing::SlurmDefault);
    }

    fn add_the_rest(&mut self) {
        let request = &self.decision.request;
        if request.is_batch() {
            let answer = if self.decision.may_requeue {
                "Yes"
            } else {
                "No"
            };
            let default = self.checked.policy.job_requeue().standing;
            self.add("May be requeued", answer.into(), Opt::REQUEUEING, default);
        }
        if let Some(tasks) = request.array_tasks() {
            let each = format!("{}, each with the above", counted(tasks, "task"));
            self.add("Array", each, &[Opt::Array], Standing::Published);
        }
        if let Some(account) = request.text(Opt::Account) {
            self.add(
                "Account",
                code(account),
                &[Opt::Account],
                Standing::Published,
            );
        }
    }
}

fn memory(asked: MemoryRequest, grant: Grant) -> String {
    let each = match asked {
        MemoryRequest::PerNode(Memory(0)) => "All of each node".into(),
        MemoryRequest::PerNode(size) => format!("{} for each node", size.in_words()),
        MemoryRequest::PerCpu(size) => format!("{} for each CPU", size.in_words()),
        MemoryRequest::PerGpu(size) => format!("{} for each GPU", size.in_words()),
    };
    match grant.memory {
        Some(total) => format!("{each}, {} in all", total.in_words(Memory::in_words)),
        None => each,
    }
}

fn other_partition(trial: &Trial) -> Vec<Cell> {
    let verdict = trial.verdict();
    let mut findings = trial.findings.iter();
    let obstacle = findings.find(|finding| finding.verdict == verdict && verdict > Verdict::Runs);
    let how = format!("Would take it: use `--partition={}`.", trial.name);
    let outcome = match (obstacle, trial.mismatch) {
        (Some(finding), _) => finding.message.clone(),
        (None, Some(mismatch)) => format!("Might take it, but {}.", mismatch.in_words()),
        (None, None) if trial.restart_demand.is_some() => how + " It must be safe to restart.",
        (None, None) if trial.preemption.is_some() => how + " It can be preempted there.",
        (None, None) => how,
    };
    let cost = match &trial.charge {
        _ if verdict.is_no() => String::new(),
        Ok(charge) => charge.in_brief(),
        Err(_) => NOT_KNOWN.into(),
    };
    vec![trial.shown_name().into(), outcome.into(), cost.into()]
}
