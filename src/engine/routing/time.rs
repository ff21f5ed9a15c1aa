//! The job's time limit, and the partition's bounds on it.

use super::amounts::Resource;
use super::ceilings::{Ceiling, Ceilings, Measure};
use super::outcome::{Stage, is_enforcing};
use super::{Allocation, Case, Trial};
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::{Figure, Standing};
use crate::engine::request::Opt;
use crate::engine::text::code;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Duration;

rules! {
    /// Seconds round up to a whole minute, so `02:00:01` is over a limit of two hours. A time of 0 means unlimited.
    /// Ask for less, split the work, or use a partition for longer jobs.
    TIME_LIMIT = "time-limit", Error, NeverStarts, "The job asks for more time than the partition allows.";
    /// A site can add rules that run when a job is submitted. `sinfo` does not show them. Keep within the figure that
    /// the finding names, or use another partition.
    SUBMIT_RULE = "submit-rule", Error, AgainstPolicy, "A submit rule allows less time than `sinfo` shows.";
    /// `--time-min` is the least time that the job can use, so it cannot be more than the limit. Lower it, or raise
    /// `--time`.
    TIME_MIN = "time-min", Error, Refused, "`--time-min` is above the job's time limit.";
}

pub(super) fn check(case: Case, trial: &mut Trial, ceilings: &Ceilings, asked: &Allocation) {
    let partition = trial.partition;
    trial.time = match case.request.time(Opt::Time) {
        Some(time) => Some(Figure::published(time)),
        None if case.request.has(Opt::Time) => None,
        None => default(case, trial, ceilings, asked),
    };
    let cap = case.policy.time_cap(partition);
    let is_bounded_by =
        |ceiling: &Ceiling| ceiling.resource == Resource::Time && ceiling.surely_binds(case);
    let stated = [partition.max_time, cap];
    if stated.iter().flatten().all(Figure::is_illustrative)
        && !ceilings.all.iter().any(is_bounded_by)
    {
        trial.unchecked.push(Unchecked::TimeLimit);
    }
    trial.longest_time = longest_under_all(case, trial, ceilings, asked);
    let Some(time) = trial.time else {
        return;
    };
    if case.request.time(Opt::TimeMin) > Some(time.value) {
        let finding = TIME_MIN.raised().at(case.request.span(Opt::TimeMin));
        trial.obstruct_for_amount(time.standing, Stage::Entry, finding);
    }
    // A job that a rule refuses for its time never meets the partition's limit.
    if cap.is_none_or(|cap| cap.is_illustrative() || time.value <= cap.value) {
        check_partition(case, trial, time);
    }
}

/// Without a default of the partition's, the job gets as much as the limits allow.
fn default(
    case: Case,
    trial: &mut Trial,
    ceilings: &Ceilings,
    asked: &Allocation,
) -> Option<Figure<Duration>> {
    let partition = trial.partition;
    let stated = case.leading(partition).default_time;
    if let Some(time) = stated.or(case.policy.defaults.time) {
        return Some(time);
    }
    let sets_time = |ceiling: &&Ceiling| {
        let is_denied = ceiling
            .fact
            .is_some_and(|fact| case.facts.answer(fact) == Some(false));
        !is_denied && (ceiling.resource == Resource::Time || ceilings.deny())
    };
    let allowed = |ceiling| Some((longest(case, ceiling, asked)?, ceiling));
    let all = ceilings.all.iter().filter(sets_time).filter_map(allowed);
    let limit = match all.min_by_key(|(time, _)| time.value) {
        Some((_, ceiling)) if ceiling.fact.is_some() && !ceiling.surely_binds(case) => return None,
        Some((time, _)) => time,
        None if partition.default_time.is_some() => return partition.default_time,
        None => {
            trial.is_timed_late = true;
            partition.max_time?
        }
    };
    Some(match limit.standing {
        Standing::Illustrative => limit,
        _ => Figure::slurm_default(limit.value),
    })
}

fn longest_under_all(
    case: Case,
    trial: &Trial,
    ceilings: &Ceilings,
    asked: &Allocation,
) -> Duration {
    let binding = ceilings
        .all
        .iter()
        .filter(|ceiling| ceiling.surely_binds(case));
    let of_limits = binding.filter_map(|ceiling| longest(case, ceiling, asked));
    let all = of_limits
        .chain(of_partition(trial))
        .chain(case.policy.time_cap(trial.partition));
    let published = all.filter(|limit| !limit.is_illustrative());
    published.fold(Duration::UNLIMITED, |least, limit| least.min(limit.value))
}

/// `MaxTime`, unless the job's QOS lifts it.
fn of_partition(trial: &Trial) -> Option<Figure<Duration>> {
    let qos = trial.qos_rules;
    let is_lifted = qos.is_some_and(|qos| qos.overrides_partition_time);
    trial.partition.max_time.filter(|_| !is_lifted)
}

/// How long a job of this size may run under a limit on minutes.
pub(super) fn longest(
    case: Case,
    ceiling: &Ceiling,
    allocation: &Allocation,
) -> Option<Figure<Duration>> {
    if !ceiling.measure.is_of_minutes() {
        return None;
    }
    let amount = ceiling.resource.amount(case, allocation)?;
    let minutes = ceiling.limit.value.checked_div(amount)?;
    Some(ceiling.limit.map(|_| Duration(minutes.saturating_mul(60))))
}

impl Measure {
    pub(super) fn is_of_minutes(self) -> bool {
        matches!(self, Self::JobMinutes | Self::RunningMinutes | Self::Budget)
    }
}

/// The start of a sentence about the job's time.
pub(super) fn asks(case: Case) -> &'static str {
    if case.request.is_imposed(Opt::Time) {
        "By a rule of the site, the job gets"
    } else if case.request.has(Opt::Time) {
        "The job asks for"
    } else {
        "The job gets a default of"
    }
}

pub(super) fn asks_for(case: Case, time: Duration) -> String {
    if time == Duration::UNLIMITED {
        format!("{} unlimited time", asks(case))
    } else {
        format!("{} {}", asks(case), time.in_words())
    }
}

pub(super) fn in_words(limit: Figure<Duration>) -> String {
    limit.shown(|time| time.in_words())
}

pub(super) fn with_shorter_time(
    case: Case,
    trial: &Trial,
    finding: Finding,
    limit: Duration,
) -> Finding {
    let finding = finding.at(case.request.first_span(Resource::Time.options()));
    offering(case, finding, limit.min(trial.longest_time))
}

pub(super) fn offering(case: Case, finding: Finding, limit: Duration) -> Finding {
    // A time of 0 would ask for no limit at all.
    if limit.0 == 0 {
        return finding;
    }
    let edits = case.request.with_value(Opt::Time, &limit.to_string());
    finding.offer(format!("Ask for {}", limit.in_words()), edits)
}

fn check_partition(case: Case, trial: &mut Trial, time: Figure<Duration>) {
    let Some(limit) = of_partition(trial) else {
        return;
    };
    let asks = asks_for(case, time.value);
    let allows = format!("{} allows {}", code(&trial.name), in_words(limit));
    if time.value <= limit.value {
        return trial.because(format!("{asks}; {allows}."));
    }
    let stage = match case.request.time(Opt::TimeMin) {
        Some(least) if least > limit.value && case.list.is_empty() => Stage::Entry,
        Some(least) if least <= limit.value && !is_enforcing(case) => {
            return trial.because(format!("{asks}; {allows}, which `--time-min` accepts."));
        }
        _ => Stage::PartitionTime,
    };
    let finding = TIME_LIMIT.says(format!("{asks}, but {allows}."));
    let finding = with_shorter_time(case, trial, finding, limit.value);
    if time.is_illustrative() {
        trial.obstruct_for_amount(time.standing, stage, finding);
    } else {
        trial.obstruct_if_published(limit.standing, stage, finding);
    }
}
