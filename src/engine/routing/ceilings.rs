//! The limits that bind a job, after Slurm's precedence.
//!
//! For each limit, the partition's QOS hides the job's, unless that has `OverPartQOS`. Either hides the account's.

use super::account::Membership;
use super::amounts::Resource;
use super::{Case, Trial};
use crate::engine::policy::{Enforced, Figure, Limits, Qos, Quota, Standing};
use crate::engine::text::code;
use crate::engine::units::Duration;

/// What a limit is held against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Most,
    MostOnANode,
    Least,
    /// The amount times the time limit, for one job.
    JobMinutes,
    /// The same, over the jobs that run.
    RunningMinutes,
    /// The same, over all jobs that have run.
    Budget,
}

/// Whose jobs count together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    Job,
    User,
    Group,
    /// All jobs of the QOS or account.
    All,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Holder<'a> {
    Qos(&'a Qos),
    Partition,
    Account,
}

#[derive(Clone, Debug)]
pub(super) struct Ceiling<'a> {
    pub holder: Holder<'a>,
    pub reach: Reach,
    pub measure: Measure,
    pub resource: Resource<'a>,
    pub limit: Figure<u64>,
    /// It binds only readers for whom this holds.
    pub fact: Option<&'a str>,
}

pub(super) struct Ceilings<'a> {
    pub all: Vec<Ceiling<'a>>,
    /// The one that takes precedence comes first.
    pub qos: Vec<&'a Qos>,
    pub quotas: Vec<&'a Quota>,
}

/// A table of limits, with what they are held against.
struct Table<'a>(Reach, Measure, &'a Limits);

/// Which of a quota's limits count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Whole,
    /// Those on the account as a whole. The others are inherited, so the reader's own row shows them.
    Shared,
}

impl<'a> Ceilings<'a> {
    pub fn of<'policy: 'a>(
        case: Case<'policy, '_>,
        trial: &Trial<'policy>,
        membership: Option<&Membership<'a>>,
    ) -> Self {
        let partition = trial.partition;
        let mut ceilings = Self {
            all: Vec::new(),
            qos: governing(case, trial),
            quotas: Vec::new(),
        };
        if case.policy.slurm.enforces(Enforced::Limits) {
            for qos in ceilings.qos.clone() {
                ceilings.add_qos(qos);
            }
            ceilings.add_accounts(&case.policy.quotas, membership);
        }
        for table in [
            Table(Reach::User, Measure::Most, &partition.per_user),
            Table(Reach::Group, Measure::Most, &partition.per_group),
        ] {
            ceilings.all.extend(table.ceilings(Holder::Partition));
        }
        ceilings
    }

    /// Whether a job over a limit is refused.
    pub fn deny(&self) -> bool {
        self.qos.iter().any(|qos| qos.deny_on_limit)
    }

    fn add_qos(&mut self, qos: &'a Qos) {
        use Measure::*;
        let holder = Holder::Qos(qos);
        let tables = [
            Table(Reach::Job, Most, &qos.per_job),
            Table(Reach::User, Most, &qos.per_user),
            Table(Reach::Group, Most, &qos.per_group),
            Table(Reach::All, Most, &qos.total),
            Table(Reach::Job, MostOnANode, &qos.per_node),
            Table(Reach::Job, Least, &qos.minimum),
            Table(Reach::Job, JobMinutes, &qos.per_job_minutes),
            Table(Reach::User, RunningMinutes, &qos.per_user_running_minutes),
            Table(Reach::Group, RunningMinutes, &qos.per_group_running_minutes),
            Table(Reach::All, RunningMinutes, &qos.total_running_minutes),
            Table(Reach::All, Budget, &qos.total_minutes),
        ];
        let mut found = wall_ceilings(holder, qos.max_time, qos.total_time);
        found.extend(tables.iter().flat_map(|table| table.ceilings(holder)));
        self.add_unless_hidden(found);
    }

    /// The reader's own rows take the place of the policy's quotas, as far as they reach.
    fn add_accounts(&mut self, quotas: &'a [Quota], membership: Option<&Membership<'a>>) {
        let Some(membership) = membership.filter(|membership| membership.all.shows_limits) else {
            // A limit that the rows do show binds all the same.
            if let Some(partial) = membership.filter(|membership| membership.is_only_row()) {
                self.add_quota(&partial.own.limits, Part::Whole);
            }
            for quota in quotas {
                self.add_quota(quota, Part::Whole);
            }
            return;
        };
        self.add_quota(&membership.own.limits, Part::Whole);
        for row in &membership.above {
            self.add_quota(&row.limits, Part::Shared);
        }
        for quota in quotas {
            let is_shown = if quota.of_parent {
                membership.knows_parents()
            } else {
                membership.knows_account()
            };
            if !is_shown {
                self.add_quota(quota, Part::Shared);
            }
        }
    }

    fn add_quota(&mut self, quota: &'a Quota, part: Part) {
        use Measure::*;
        let holder = Holder::Account;
        let tables = [
            Table(Reach::All, Most, &quota.per_group),
            Table(Reach::All, RunningMinutes, &quota.group_running_minutes),
            Table(Reach::All, Budget, &quota.group_minutes),
            Table(Reach::Job, Most, &quota.per_job),
            Table(Reach::User, Most, &quota.per_user),
            Table(Reach::Job, MostOnANode, &quota.per_node),
            Table(Reach::Job, JobMinutes, &quota.per_job_minutes),
        ];
        let max_time = quota.max_time.map(Figure::published);
        let mut found = wall_ceilings(holder, max_time, quota.group_time);
        found.extend(tables.iter().flat_map(|table| table.ceilings(holder)));
        found.retain(|ceiling| part == Part::Whole || ceiling.reach == Reach::All);
        let factor = self.qos.iter().find_map(|qos| qos.limit_factor);
        for ceiling in &mut found {
            ceiling.fact = quota.fact.as_deref();
            if let Some(factor) = factor.filter(|_| ceiling.is_scaled()) {
                ceiling.limit.value = (ceiling.limit.value as f64 * factor) as u64;
            }
        }
        self.quotas.push(quota);
        self.add_unless_hidden(found);
    }

    fn add_unless_hidden(&mut self, mut found: Vec<Ceiling<'a>>) {
        let of_qos = || {
            let all = self.all.iter();
            all.take_while(|known| matches!(known.holder, Holder::Qos(_)))
        };
        found.retain(|ceiling| !of_qos().any(|known| known.hides(ceiling)));
        self.all.extend(found);
    }
}

fn governing<'a>(case: Case<'a, '_>, trial: &Trial<'a>) -> Vec<&'a Qos> {
    let name = trial.partition.limits_qos.as_ref();
    let of_partition = name.and_then(|name| case.policy.find_qos(name));
    let of_job = trial.qos_rules;
    let mut both: Vec<&Qos> = of_partition.into_iter().chain(of_job).collect();
    if of_job.is_some_and(|qos| qos.overrides_partition_qos) {
        both.reverse();
    }
    both
}

/// `MaxWall` and `GrpWall`, in minutes.
fn wall_ceilings(
    holder: Holder,
    of_job: Option<Figure<Duration>>,
    in_all: Option<Duration>,
) -> Vec<Ceiling> {
    let ceiling = |reach, measure, time: Figure<Duration>| Ceiling {
        holder,
        reach,
        measure,
        resource: Resource::Time,
        limit: time.map(|time| time.0 / 60),
        fact: None,
    };
    let of_job = of_job.map(|time| ceiling(Reach::Job, Measure::JobMinutes, time));
    let in_all = in_all.map(|time| ceiling(Reach::All, Measure::Budget, Figure::published(time)));
    of_job.into_iter().chain(in_all).collect()
}

impl<'a> Table<'a> {
    fn ceilings(&self, holder: Holder<'a>) -> Vec<Ceiling<'a>> {
        let &Self(reach, measure, limits) = self;
        let memory = limits.memory.map(|size| size.map(|size| size.0));
        let named = [
            (Resource::Cpus, limits.cpus),
            (Resource::Memory, memory),
            (Resource::Gpus, limits.gpus),
            (Resource::Nodes, limits.nodes),
            (Resource::Billing, limits.billing),
            (Resource::RunningJobs, limits.running),
            (Resource::SubmittedJobs, limits.submitted),
        ];
        let other = |(name, &count): (&'a String, &u64)| {
            (Resource::Other(name), Some(Figure::published(count)))
        };
        let ceiling = |(resource, limit): (_, Option<_>)| {
            Some(Ceiling {
                holder,
                reach,
                measure,
                resource,
                limit: limit?,
                fact: None,
            })
        };
        let all = named.into_iter().chain(limits.other.iter().map(other));
        all.filter_map(ceiling).collect()
    }
}

impl Ceiling<'_> {
    fn counts_jobs(&self) -> bool {
        matches!(
            self.resource,
            Resource::RunningJobs | Resource::SubmittedJobs
        )
    }

    /// Whether `LimitFactor` applies.
    fn is_scaled(&self) -> bool {
        self.measure == Measure::Most && !self.counts_jobs()
    }

    fn hides(&self, other: &Self) -> bool {
        // A QOS's limit on each account's jobs also hides an account's limit on each user's.
        let is_wider = self.counts_jobs()
            && matches!(other.holder, Holder::Account)
            && (self.reach, other.reach) == (Reach::Group, Reach::User);
        !self.limit.is_illustrative()
            && self.resource == other.resource
            && self.measure == other.measure
            && (self.reach == other.reach || is_wider)
    }

    /// Whether it is known to bind this reader, and rests on a published figure.
    pub fn surely_binds(&self, case: Case) -> bool {
        let holds = |fact| case.facts.answer(fact) == Some(true);
        self.fact.is_none_or(holds) && self.limit.standing != Standing::Illustrative
    }

    pub fn holder_in_words(&self, trial: &Trial) -> String {
        match self.holder {
            Holder::Qos(qos) if !qos.withheld => format!("QOS {}", code(&qos.name)),
            Holder::Qos(qos) if trial.qos_rules == Some(qos) => "its QOS".into(),
            Holder::Qos(_) | Holder::Partition => code(&trial.name),
            Holder::Account => "its account".into(),
        }
    }
}
