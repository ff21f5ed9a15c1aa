//! Holds a job against the limits of its QOS and account.
//!
//! `DenyOnLimit` tests what the job asks for. The scheduler tests what it would be given, which can be more.

use super::access::ask;
use super::amounts::Resource;
use super::ceilings::{Ceiling, Ceilings, Holder, Measure, Reach};
use super::outcome::Stage;
use super::{Allocation, Case, Trial, time};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::order::sort_by_rank;
use crate::engine::policy::{Enforced, Limits, Standing};
use crate::engine::request::Opt;
use crate::engine::text::counted;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Duration;

rules! {
    /// A job that is over a quota all by itself cannot start, however long it waits. Ask for less, split the work into
    /// several jobs, or use another QOS.
    OVER_QUOTA = "over-quota", Error, NeverStarts, "The job alone exceeds a limit of its QOS, user or group.";
    /// A QOS can be reserved for large jobs. Use another QOS for a small job, and ask for more only if the job can use
    /// it.
    UNDER_MINIMUM = "under-minimum", Error, NeverStarts, "The job asks for less than its QOS demands.";
    /// Slurm rounds a job up to whole cores or nodes, and takes its memory from the node. Where a partition's nodes
    /// differ, the job can be within a limit on one kind and over it on another. Slurm does not look for the kind that
    /// suits, so the job may wait for good. Pick a kind with `--constraint`, or ask for less.
    LIMIT_BY_NODE = "limit-by-node", Warning, Depends, "Whether the job is within a limit turns on the nodes that it gets.";
}

const MOST_OF_A_BUDGET: f64 = 0.9;

struct Breach {
    outcome: Outcome,
    finding: Finding,
}

/// In the order in which they are worth telling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Stopped(Stage),
    /// The job is within the limit on some of the nodes that it may get.
    TurnsOnNodes,
}

impl Outcome {
    /// The lower, the sooner Slurm comes to it.
    fn rank(self) -> u64 {
        match self {
            Self::Stopped(stage) => stage as u64,
            Self::TurnsOnNodes => u64::MAX,
        }
    }
}

pub(super) fn check(
    case: Case,
    trial: &mut Trial,
    ceilings: &Ceilings,
    asked: &Allocation,
    allocations: &[Allocation],
) {
    let mut breaches = Vec::new();
    for ceiling in &ceilings.all {
        let test = Test {
            case,
            trial,
            ceilings,
            ceiling,
        };
        let breach = test.on_arrival(asked).or(test.when_scheduled(allocations));
        breaches.extend(breach.map(|breach| (ceiling, breach)));
    }
    // One finding for each resource is enough: the one that Slurm comes to first.
    sort_by_rank(&mut breaches, |(_, breach)| breach.outcome.rank());
    sort_by_rank(&mut breaches, |(ceiling, _)| {
        (!ceiling.surely_binds(case)).into()
    });
    let mut told: Vec<&Ceiling> = Vec::new();
    for (ceiling, breach) in breaches {
        let is_alike = |other: &&Ceiling| {
            other.resource == ceiling.resource
                && other.measure.is_of_minutes() == ceiling.measure.is_of_minutes()
        };
        if !told.iter().any(is_alike) && binds(case, trial, ceiling) {
            told.push(ceiling);
            report(trial, ceiling, breach);
        }
    }
    note_what_else_binds(case, trial, ceilings);
}

fn binds(case: Case, trial: &mut Trial, ceiling: &Ceiling) -> bool {
    let options = ceiling.resource.options();
    let Some(fact) = ceiling.fact else {
        return true;
    };
    // No answer could help a job that is stopped already.
    if !trial.obstacles.is_empty() && case.facts.answer(fact).is_none() {
        return false;
    }
    ask(case, trial, fact, options) == Some(true)
}

fn report(trial: &mut Trial, ceiling: &Ceiling, Breach { outcome, finding }: Breach) {
    if let Outcome::Stopped(stage) = outcome {
        let mut standing = trial.standing_of(ceiling.resource);
        if ceiling.measure.is_of_minutes() && standing != Standing::Illustrative {
            standing = trial.standing_of(Resource::Time);
        }
        if ceiling.limit.is_illustrative() {
            return trial.obstruct_if_published(Standing::Illustrative, stage, finding);
        }
        return trial.obstruct_for_amount(standing, stage, finding);
    }
    let message = format!(
        "It turns on the nodes that Slurm picks. On some: {}",
        finding.message
    );
    let doubt = LIMIT_BY_NODE.says(message).at(finding.span);
    trial.raise(if ceiling.limit.is_illustrative() {
        doubt.making(Verdict::Runs)
    } else {
        doubt
    });
}

struct Test<'t> {
    case: Case<'t, 't>,
    trial: &'t Trial<'t>,
    ceilings: &'t Ceilings<'t>,
    ceiling: &'t Ceiling<'t>,
}

impl Test<'_> {
    fn on_arrival(&self, asked: &Allocation) -> Option<Breach> {
        let resource = self.ceiling.resource;
        let stage = match (resource, self.ceiling.measure) {
            (Resource::SubmittedJobs, _) => Stage::Entry,
            (Resource::RunningJobs, _) => Stage::BeforeSelection,
            _ if self.ceilings.deny() => Stage::Entry,
            (Resource::Nodes, Measure::Most) => Stage::NodeQuota,
            _ => return None,
        };
        let time = self.trial.time.map(|time| time.value);
        Some(Breach {
            outcome: Outcome::Stopped(stage),
            finding: self.breach(asked, time)?,
        })
    }

    fn when_scheduled(&self, allocations: &[Allocation]) -> Option<Breach> {
        let ceiling = self.ceiling;
        let is_spent_freely = !self.case.policy.slurm.enforces(Enforced::Safe);
        if ceiling.measure == Measure::Budget && is_spent_freely && ceiling.limit.value > 0 {
            return None;
        }
        let stage = match ceiling.resource {
            Resource::Time => Stage::BeforeSelection,
            _ => Stage::AfterSelection,
        };
        let fills_gaps =
            self.trial.qos_rules.is_some_and(|qos| qos.no_reserve) && self.case.policy.preempts();
        if ceiling.measure.is_of_minutes() && stage == Stage::AfterSelection && fills_gaps {
            return None;
        }
        if ceiling.measure.is_of_minutes() && self.trial.is_timed_late {
            return Some(Breach {
                outcome: Outcome::Stopped(stage),
                finding: self.endless()?,
            });
        }
        let time = self.scheduled_time(stage);
        let mut findings = allocations.iter().map(|each| self.breach(each, time));
        let is_certain = findings.clone().all(|finding| finding.is_some());
        Some(Breach {
            outcome: if is_certain {
                Outcome::Stopped(stage)
            } else {
                Outcome::TurnsOnNodes
            },
            finding: findings.find_map(|finding| finding)?,
        })
    }

    fn endless(&self) -> Option<Finding> {
        let (case, trial) = (self.case, self.trial);
        let longest = time::longest(case, self.ceiling, &trial.allocation)?.value;
        let finding = OVER_QUOTA.says(format!(
            "Without a time limit the job counts as endless, and {} limits how long it may use its resources. Add `--time`.",
            self.ceiling.holder_in_words(trial)
        ));
        Some(time::with_shorter_time(case, trial, finding, longest))
    }

    /// The time limit as the scheduler holds it against a limit.
    fn scheduled_time(&self, stage: Stage) -> Option<Duration> {
        let least = self.case.request.time(Opt::TimeMin);
        let least = least.filter(|_| stage == Stage::AfterSelection);
        let time = least.or(self.trial.time.map(|time| time.value))?;
        let weighing = self.trial.qos_rules.filter(|qos| qos.usage_factor_safe);
        Some(match weighing.and_then(|qos| qos.usage_factor) {
            Some(factor) if factor >= 0.0 => Duration((time.seconds() * factor) as u64),
            _ => time,
        })
    }

    fn breach(&self, allocation: &Allocation, time: Option<Duration>) -> Option<Finding> {
        let Ceiling {
            resource, limit, ..
        } = *self.ceiling;
        if self.ceiling.measure.is_of_minutes() {
            return self.too_long(allocation, time?);
        }
        let mut amount = resource.amount(self.case, allocation)?;
        let words = |amount: &u64| resource.in_words(*amount);
        let finding = match self.ceiling.measure {
            Measure::Least if amount >= limit.value => return None,
            Measure::Least => {
                UNDER_MINIMUM.says(format!("Its QOS demands at least {}.", limit.shown(words)))
            }
            measure => {
                let mut place = "";
                if measure == Measure::MostOnANode {
                    amount /= allocation.nodes.max(1);
                    place = " on each node";
                }
                if amount <= limit.value {
                    return None;
                }
                OVER_QUOTA.says(format!(
                    "The job needs {}{place}, but {} {}.",
                    words(&amount),
                    self.who_allows(),
                    limit.shown(words)
                ))
            }
        };
        Some(finding.at(self.case.request.first_span(resource.options())))
    }

    fn too_long(&self, allocation: &Allocation, time: Duration) -> Option<Finding> {
        let (case, trial, ceiling) = (self.case, self.trial, self.ceiling);
        let longest = time::longest(case, ceiling, allocation)?;
        if time <= longest.value {
            return None;
        }
        let mut message = format!(
            "{}, but {} allows {}",
            time::asks_for(case, trial.time?.value),
            ceiling.holder_in_words(trial),
            time::in_words(longest)
        );
        if ceiling.resource != Resource::Time {
            let amount = ceiling.resource.amount(case, allocation)?;
            message += &format!(" with {}", ceiling.resource.in_words(amount));
        }
        let finding = OVER_QUOTA.says(message + ".");
        Some(time::with_shorter_time(case, trial, finding, longest.value))
    }

    fn who_allows(&self) -> String {
        let whom = match (self.ceiling.holder, self.ceiling.reach) {
            (Holder::Account, Reach::All) => return "the account's quota is".into(),
            (_, Reach::Job) => "one job",
            (_, Reach::User) => "one user",
            (_, Reach::Group) => "one group",
            (_, Reach::All) => "everyone together",
        };
        format!("{} allows {whom}", self.ceiling.holder_in_words(self.trial))
    }
}

/// What can hold the job back although it is within every limit by itself.
fn note_what_else_binds(case: Case, trial: &mut Trial, ceilings: &Ceilings) {
    let may_bind = |ceiling: &&Ceiling| {
        let answer = ceiling.fact.and_then(|fact| case.facts.answer(fact));
        answer != Some(false)
    };
    for ceiling in ceilings.all.iter().filter(may_bind) {
        let amount = ceiling.resource.amount(case, &trial.allocation);
        if ceiling.measure == Measure::Budget && amount != Some(0) {
            trial.unchecked.push(Unchecked::Budget);
            doubt_budget(case, trial, ceiling);
        }
        let lacks_sizes = trial.unchecked.contains(&Unchecked::NodeSizes);
        if amount.is_none() && !lacks_sizes && !case.policy.slurm.ignores_memory {
            trial.unchecked.push(Unchecked::MemoryLimit);
        }
    }
    let running = ceilings.all.iter().find(|ceiling| {
        let kind = (ceiling.resource, ceiling.reach);
        kind == (Resource::RunningJobs, Reach::User) && ceiling.fact.is_none()
    });
    if let Some(ceiling) = running {
        trial.because(format!(
            "One user may run {} at a time here; further ones wait.",
            ceiling.limit.shown(|&count| counted(count, "job"))
        ));
    }
    if trial.partition.per_group != Limits::default() {
        let text = "The group's quota is shared, so the job also waits while colleagues fill it.";
        trial.because(text.into());
    }
}

/// A job that needs nearly all of a budget starts only if hardly any has been used.
fn doubt_budget(case: Case, trial: &mut Trial, ceiling: &Ceiling) {
    let longest = time::longest(case, ceiling, &trial.allocation);
    let Some((time, longest)) = trial.time.zip(longest) else {
        return;
    };
    let share = time.value.seconds() / longest.value.seconds();
    let must_last = case.policy.slurm.enforces(Enforced::Safe) && ceiling.surely_binds(case);
    if must_last && (MOST_OF_A_BUDGET..=1.0).contains(&share) {
        let message = format!(
            "The job needs nearly all the budget of {}, so it starts only if earlier jobs have left that much.",
            ceiling.holder_in_words(trial)
        );
        let finding = OVER_QUOTA.says(message).making(Verdict::Depends);
        trial.raise(finding.at(case.request.span(Opt::Time)));
    }
}

/// The lowest limit on the job's nodes. Slurm picks no more than that.
pub(super) fn most_nodes<'c>(case: Case, ceilings: &'c Ceilings) -> Option<&'c Ceiling<'c>> {
    let bounds_nodes = |ceiling: &&Ceiling| {
        (ceiling.resource, ceiling.measure) == (Resource::Nodes, Measure::Most)
            && !matches!(ceiling.holder, Holder::Partition)
            && ceiling.surely_binds(case)
    };
    let all = ceilings.all.iter().filter(bounds_nodes);
    all.min_by_key(|ceiling| ceiling.limit.value)
}
