//! The site rules of format 1, and the `[[rule]]` that each becomes.

use crate::engine::policy::rule::{
    Action, Changes, Condition, Habit, JobKind, JobOpt, OneOrMore, PARTITION, Range, Spare,
};
use crate::engine::policy::{Figure, Flaw, Interruption, SiteRule};
use crate::engine::units::Duration;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt::Display;

/// The parts of a format 1 file that format 2 lacks. The rest is read as format 2.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Former {
    partition: Vec<Partition>,
    placement: Vec<Placement>,
    advice: Vec<Advice>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Partition {
    name: String,
    docs: Option<String>,
    illustrative: bool,
    requires: Vec<Requirement>,
    submit_max_time: Option<Figure<Duration>>,
    assigns_qos: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Requirement {
    Batch,
    Time,
    Requeue,
    Gpu,
    NoGpu,
    Account,
    RestartSafe,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Placement {
    label: String,
    summary: String,
    from: Vec<String>,
    max_time: Duration,
    interruption: Interruption,
    staged: bool,
    rollout: Option<String>,
    docs: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Advice {
    when: Occasion,
    time: Option<Duration>,
    count: Option<u64>,
    partitions: Vec<String>,
    message: String,
    docs: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Occasion {
    #[default]
    Always,
    MemoryAboveDefault,
    TimeAbove,
    CpusAbove,
    ManyShortJobs,
    Gpus,
    Exclusive,
    SeveralSteps,
    WritesHome,
    OutsideSlurm,
}

/// A rule, and the key of format 1 that it comes from.
pub struct Moved {
    pub rule: SiteRule,
    pub from: String,
}

pub(super) fn cap_name(partition: &str) -> String {
    format!("{partition}-time")
}

pub(super) fn qos_name(partition: &str) -> String {
    format!("{partition}-qos")
}

pub(super) fn advice_name(position: impl Display) -> String {
    format!("advice-{position}")
}

impl Former {
    /// Refusals come first, so that they see every partition that the job names.
    pub fn rules(&self) -> Vec<Moved> {
        let mut rules = self.requirements();
        let mut add = |from, rule: Option<SiteRule>| {
            rules.extend(rule.map(|rule| Moved { rule, from }));
        };
        for (index, partition) in self.partition.iter().enumerate() {
            add(
                format!("partition.{index}.submit_max_time"),
                partition.cap(),
            );
        }
        for (index, partition) in self.partition.iter().enumerate() {
            add(format!("partition.{index}.assigns_qos"), partition.qos());
        }
        for (index, placement) in self.placement.iter().enumerate() {
            add(format!("placement.{index}"), placement.rule());
        }
        for (index, advice) in self.advice.iter().enumerate() {
            add(format!("advice.{index}"), Some(advice.rule(index)));
        }
        rules
    }

    /// One rule for all the partitions that require the same.
    fn requirements(&self) -> Vec<Moved> {
        let mut rules: BTreeMap<(Requirement, bool), Moved> = BTreeMap::new();
        for (index, partition) in self.partition.iter().enumerate() {
            for &requirement in &partition.requires {
                let illustrative =
                    partition.illustrative && requirement != Requirement::RestartSafe;
                let first = || Moved {
                    rule: SiteRule {
                        illustrative,
                        ..requirement.rule()
                    },
                    from: format!("partition.{index}.requires"),
                };
                let moved = rules
                    .entry((requirement, illustrative))
                    .or_insert_with(first);
                moved.rule.when.partition.0.push(partition.name.clone());
            }
        }
        rules.into_values().collect()
    }

    /// Those that would go unseen once the keys have become rules.
    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        let mut add = |key, message: &str| {
            let message = message.into();
            flaws.push(Flaw { key, message });
        };
        for (index, placement) in self.placement.iter().enumerate() {
            if placement.max_time.0 == 0 {
                add(format!("placement.{index}"), "a placement needs `max_time`");
            }
        }
        for (index, advice) in self.advice.iter().enumerate() {
            let is_many_short = advice.when == Occasion::ManyShortJobs;
            if (is_many_short || advice.when == Occasion::TimeAbove) && advice.time.is_none() {
                add(format!("advice.{index}.when"), "this advice needs a `time`");
            }
            if (is_many_short || advice.when == Occasion::CpusAbove) && advice.count.is_none() {
                add(
                    format!("advice.{index}.when"),
                    "this advice needs a `count`",
                );
            }
        }
        flaws
    }
}

impl Requirement {
    fn rule(self) -> SiteRule {
        let mut when = Condition::default();
        let fault = match self {
            Self::Batch => {
                when.kind = Some(JobKind::Interactive);
                "takes batch jobs only, which are submitted with sbatch"
            }
            Self::Time => {
                when.absent = JobOpt::Time.into();
                "needs an explicit time limit"
            }
            Self::Requeue => {
                when.kind = Some(JobKind::Batch);
                when.absent = JobOpt::Requeue.into();
                "needs an explicit `--requeue`"
            }
            Self::Gpu => {
                when.gpus = Some(Range::exactly(0));
                "needs an explicit GPU request"
            }
            Self::NoGpu => {
                when.gpus = Some(Range::at_least(1));
                "is for jobs without GPUs"
            }
            Self::Account => {
                when.absent = JobOpt::Account.into();
                "needs `--account`"
            }
            Self::RestartSafe => {
                return SiteRule {
                    then: Action::RefuseUnlessRestartSafe,
                    ..SiteRule::default()
                };
            }
        };
        SiteRule {
            when,
            then: Action::Refuse,
            message: Some(format!("`{PARTITION}` {fault}.")),
            ..SiteRule::default()
        }
    }
}

impl Partition {
    fn here(&self) -> Condition {
        Condition {
            partition: self.name.clone().into(),
            ..Condition::default()
        }
    }

    fn cap(&self) -> Option<SiteRule> {
        let cap = self.submit_max_time?;
        let limit = cap.value.in_words();
        Some(SiteRule {
            name: Some(cap_name(&self.name)),
            when: Condition {
                time: Some(Range::above(cap.value)),
                ..self.here()
            },
            then: Action::Refuse,
            message: Some(format!("A submit rule caps `{PARTITION}` at {limit}.")),
            illustrative: cap.is_illustrative(),
            ..SiteRule::default()
        })
    }

    fn qos(&self) -> Option<SiteRule> {
        Some(SiteRule {
            name: Some(qos_name(&self.name)),
            when: self.here(),
            then: Action::Set(Changes {
                qos: Some(self.assigns_qos.clone()?),
                ..Changes::default()
            }),
            docs: self.docs.clone(),
            ..SiteRule::default()
        })
    }
}

impl Placement {
    /// `None` for one that takes jobs from no partition.
    fn rule(&self) -> Option<SiteRule> {
        (!self.from.is_empty()).then(|| SiteRule {
            name: Some(self.label.clone()),
            when: Condition {
                partition: OneOrMore(self.from.clone()),
                kind: Some(JobKind::Batch),
                given: JobOpt::Time.into(),
                time: Some(Range::at_most(self.max_time)),
                gpus: Some(Range::exactly(0)),
                ..Condition::default()
            },
            then: Action::Spare(Spare {
                label: self.label.clone(),
                summary: self.summary.clone(),
                interruption: self.interruption,
            }),
            docs: self.docs.clone(),
            staged: self.staged,
            rollout: self.rollout.clone(),
            ..SiteRule::default()
        })
    }
}

impl Advice {
    fn rule(&self, position: usize) -> SiteRule {
        let mut when = Condition {
            partition: OneOrMore(self.partitions.clone()),
            ..Condition::default()
        };
        match self.when {
            Occasion::Always => {}
            Occasion::MemoryAboveDefault => when.habit = Some(Habit::MemoryAboveDefault),
            Occasion::TimeAbove => when.time = self.time.map(Range::above),
            Occasion::CpusAbove => when.cpus = self.count.map(Range::above),
            Occasion::ManyShortJobs => {
                when.array_tasks = self.count.map(Range::at_least);
                when.time = self.time.map(Range::at_most);
            }
            Occasion::Gpus => when.gpus = Some(Range::at_least(1)),
            Occasion::Exclusive => when.given = JobOpt::Exclusive.into(),
            Occasion::SeveralSteps => {
                when.habit = Some(Habit::SeveralSteps);
                when.cpus = Some(Range::above(1));
            }
            Occasion::WritesHome => when.habit = Some(Habit::WritesHome),
            Occasion::OutsideSlurm => when.habit = Some(Habit::OutsideSlurm),
        }
        SiteRule {
            name: Some(advice_name(position)),
            when,
            then: Action::Advise,
            message: Some(self.message.clone()),
            docs: self.docs.clone(),
            ..SiteRule::default()
        }
    }
}
