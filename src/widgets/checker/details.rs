//! What unfolds below the answer: what Slurm read, why, and the other partitions.

use super::Checked;
use crate::engine::finding::Verdict;
use crate::engine::link::job_state;
use crate::engine::policy::Standing;
use crate::engine::request::shape::MemoryRequest;
use crate::engine::request::{Opt, Origin};
use crate::engine::routing::{Between, Decision, Grant, Trial};
use crate::engine::text::{code, counted};
use crate::engine::units::Memory;
use crate::widgets::controls::{cells, list, table};
use crate::widgets::html::{Html, html};
use crate::widgets::interruption;

impl Checked<'_> {
    fn source(&self, decision: &Decision, options: &[Opt], default: Standing) -> String {
        if options
            .iter()
            .any(|&option| decision.request.is_imposed(option))
        {
            return "A rule of the site".into();
        }
        let Some(setting) = decision.request.first(options) else {
            return match default {
                Standing::Published => "The site's default",
                Standing::SlurmDefault => "Slurm's default",
                Standing::Illustrative => "The default (illustrative)",
            }
            .into();
        };
        format!(
            "`{}`, line {}{}",
            setting.option,
            self.lines.line(setting.span.start),
            if setting.origin == Origin::Environment {
                " (environment)"
            } else {
                ""
            }
        )
    }

    fn reading(&self, decision: &Decision) -> Html {
        let (request, mut rows) = (&decision.request, Vec::new());
        let mut row = |name: &str, value: String, options: &[Opt], default| {
            rows.push(cells(&[
                name,
                &value,
                &self.source(decision, options, default),
            ]))
        };
        let unknown = || "Not known".to_owned();
        let policy = self.context.policy;
        row(
            "Partition",
            decision
                .named
                .iter()
                .map(|name| code(name))
                .collect::<Vec<_>>()
                .join(", "),
            &[Opt::Partition],
            policy
                .defaults
                .partition
                .as_ref()
                .map_or(Standing::Published, |name| name.standing),
        );
        row(
            "Time limit",
            decision
                .time()
                .map_or_else(unknown, |time| time.value.in_words()),
            &[Opt::Time],
            decision
                .time()
                .map_or(Standing::Published, |time| time.standing),
        );
        if let Some(trial) = decision.trial() {
            let allocation = &trial.allocation;
            let grant = trial.grant.unwrap_or(Grant::of(allocation));
            let count = |range: Between<u64>| range.in_words(|count| count.to_string());
            row(
                "Nodes",
                count(grant.nodes),
                &[Opt::Nodes, Opt::Nodelist, Opt::NtasksPerNode, Opt::Ntasks],
                Standing::SlurmDefault,
            );
            let cpus = if trial.grant.is_none() && request.has(Opt::Exclusive) {
                "All of each node".into()
            } else {
                count(grant.cpus)
            };
            row(
                "CPUs",
                format!("{cpus}, for {}", counted(allocation.tasks, "task")),
                &[
                    Opt::Exclusive,
                    Opt::CpusPerTask,
                    Opt::CpusPerGpu,
                    Opt::Ntasks,
                    Opt::NtasksPerNode,
                ],
                Standing::SlurmDefault,
            );
            let each = |memory| match memory {
                MemoryRequest::PerNode(size) if size.0 == 0 => "All of each node".into(),
                MemoryRequest::PerNode(size) => format!("{} for each node", size.in_words()),
                MemoryRequest::PerCpu(size) => format!("{} for each CPU", size.in_words()),
                MemoryRequest::PerGpu(size) => format!("{} for each GPU", size.in_words()),
            };
            let total = grant
                .memory
                .map(|size| format!(", {} in all", size.in_words(Memory::in_words)))
                .unwrap_or_default();
            row(
                "Memory",
                trial
                    .memory
                    .map_or_else(unknown, |memory| each(memory.value) + &total),
                Opt::MEMORY,
                trial
                    .memory
                    .map_or(Standing::Published, |memory| memory.standing),
            );
            row("GPUs", count(grant.gpus), Opt::GPUS, Standing::SlurmDefault);
        }
        if request.is_batch() {
            row(
                "May be requeued",
                if decision.may_requeue { "Yes" } else { "No" }.into(),
                Opt::REQUEUEING,
                policy.job_requeue().standing,
            );
        }
        if let Some(tasks) = request.array_tasks() {
            let each = format!("{}, each with the above", counted(tasks, "task"));
            row("Array", each, &[Opt::Array], Standing::Published);
        }
        if let Some(account) = request.text(Opt::Account) {
            row(
                "Account",
                code(account),
                &[Opt::Account],
                Standing::Published,
            );
        }
        table("What Slurm read", "What|Value|From", rows)
    }

    pub(super) fn readings(&self) -> Html {
        self.report
            .decisions
            .iter()
            .map(|decision| self.reading(decision))
            .collect()
    }

    pub(super) fn reasons(&self) -> Html {
        let context = self.context;
        let reasons = self.report.reasons().map(|reason| {
            html!(
                "{}{}",
                Html::prose(&reason.text),
                context.docs(&reason.docs)
            )
        });
        let cost = self
            .report
            .decisions
            .first()
            .filter(|decision| decision.interruption.stops())
            .map(|_| {
                let state =
                    job_state(context.policy, &self.input, &self.report).stamped(context.policy);
                context.link(
                    &format!("{}/#{}", interruption::NAME, state.to_fragment()),
                    "See what an interruption would cost this job",
                )
            });
        list(
            reasons
                .chain(cost)
                .chain(context.policy.cluster.source.as_deref().map(Html::prose)),
        )
    }

    pub(super) fn others(&self) -> Html {
        let Some(decision) = self
            .report
            .decisions
            .first()
            .filter(|decision| !decision.others.is_empty())
        else {
            return Html::default();
        };
        let row = |trial: &Trial| {
            let obstacle = trial.findings.iter().find(|finding| {
                finding.verdict == trial.verdict() && finding.verdict > Verdict::Runs
            });
            let how = match trial.mismatch {
                Some(mismatch) => format!("Might take it, but {}.", mismatch.in_words()),
                None if trial.preemption.is_some() => {
                    format!(
                        "Would take it: use `--partition={}`. It can be preempted there.",
                        trial.name
                    )
                }
                None => format!("Would take it: use `--partition={}`.", trial.name),
            };
            cells(&[
                &trial.shown_name(),
                obstacle.map_or(&how, |finding| &finding.message),
            ])
        };
        table(
            "The other partitions",
            "Partition|For this job",
            decision.others.iter().map(row).collect(),
        )
    }
}
