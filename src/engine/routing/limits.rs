//! Time limits, quotas, and what only the controller can check.

use super::access::{ask, outside_partition};
use super::fit::NO_SUCH_GPU;
use super::{Case, Trial};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::policy::{Figure, Limits, Policy, Qos, Standing};
use crate::engine::request::shape::CONFLICT;
use crate::engine::request::{Opt, Request, Value};
use crate::engine::text::{code, counted};
use crate::engine::unchecked::Unchecked;
use crate::engine::units::{Duration, Memory, Version};

rules! {
    /// Seconds round up to a whole minute, so `02:00:01` is over a limit of two hours. A time of 0 means unlimited.
    /// Ask for less, split the work, or use a partition for longer jobs.
    TIME_LIMIT = "time-limit", Error, NeverStarts, "The job asks for more time than the partition allows.";
    /// A site can add rules that run when a job is submitted. `sinfo` does not show them.
    SUBMIT_RULE = "submit-rule", Error, AgainstPolicy, "A submit rule allows less time than `sinfo` shows.";
    /// A job that is over a quota all by itself cannot start, however long it waits.
    OVER_QUOTA = "over-quota", Error, NeverStarts, "The job alone exceeds a limit of its QOS, user or group.";
    /// A QOS can be reserved for large jobs.
    UNDER_MINIMUM = "under-minimum", Error, NeverStarts, "The job asks for less than its QOS demands.";
    /// `MaxArraySize` bounds the highest index, not the number of tasks. Use smaller indices and add an offset in the
    /// script.
    ARRAY_INDEX = "array-index", Error, Refused, "An array index is above the cluster's highest.";
    /// `--time-min` is the least time that the job can use, so it cannot be more than the limit.
    TIME_MIN = "time-min", Error, Refused, "`--time-min` is above the job's time limit.";
    /// The public policy holds no node names, reservations, licences or queued jobs. Slurm refuses the job if the name
    /// is wrong.
    NOT_CHECKED = "cluster-only", Warning, Runs, "Only the cluster can check this option.";
}

/// An illustrative figure can warn, never refuse.
pub(super) fn resting_on(finding: Finding, standing: Standing) -> Finding {
    if standing == Standing::Illustrative {
        finding.making(Verdict::Runs)
    } else {
        finding
    }
}

/// The QOS whose limits apply, the one that takes precedence first.
fn governing<'a>(case: Case<'a, '_>, trial: &Trial<'a>) -> Vec<&'a Qos> {
    let of_partition = trial
        .partition
        .limits_qos
        .as_ref()
        .and_then(|name| case.policy.find_qos(name));
    let mut both: Vec<&Qos> = of_partition.into_iter().chain(trial.qos_rules).collect();
    if trial
        .qos_rules
        .is_some_and(|qos| qos.overrides_partition_qos)
    {
        both.reverse();
    }
    both
}

fn over_quota(finding: Finding, denied: bool) -> Finding {
    if denied {
        finding.making(Verdict::Refused)
    } else {
        finding
    }
}

pub(super) fn check_time<'a>(case: Case<'a, '_>, trial: &mut Trial<'a>) {
    let (request, partition, name) = (case.request, trial.partition, code(&trial.name));
    let qos = governing(case, trial);
    let wall = qos
        .iter()
        .find_map(|qos| qos.max_time.map(|limit| (qos, limit)));
    let ceiling = wall.map(|(_, limit)| limit).or(partition.max_time);
    let default = partition
        .default_time
        .or(case.policy.defaults.time)
        .or(ceiling.map(|limit| {
            if limit.is_illustrative() {
                limit
            } else {
                Figure::slurm_default(limit.value)
            }
        }));
    trial.time = request
        .time(Opt::Time)
        .map(Figure::published)
        .or(default.filter(|_| !request.has(Opt::Time)));
    if [partition.max_time, partition.submit_max_time, ceiling]
        .iter()
        .flatten()
        .all(Figure::is_illustrative)
    {
        trial.unchecked.push(Unchecked::TimeLimit);
    }
    let Some(time) = trial.time else { return };
    let span = request.first_span(&[Opt::Time, Opt::Qos, Opt::Partition]);
    let asks = format!(
        "The job {} {}",
        if request.has(Opt::Time) {
            "asks for"
        } else {
            "gets a default of"
        },
        if time.value == Duration::UNLIMITED {
            "unlimited time".into()
        } else {
            time.value.in_words()
        }
    );
    let shorten = |finding: Finding, limit: Figure<Duration>| {
        finding.at(span).offer(
            format!("Ask for {}", limit.value.in_words()),
            request.with_value(Opt::Time, &limit.value.to_string()),
        )
    };
    let exceeds = |limit: &Figure<Duration>| time.value > limit.value;
    let words = |limit: Figure<Duration>| limit.shown(|limit| limit.in_words());
    if request
        .time(Opt::TimeMin)
        .is_some_and(|least| least > time.value)
    {
        trial.raise(TIME_MIN.raised().at(request.span(Opt::TimeMin)));
    }
    if let Some(limit) = partition.submit_max_time.filter(exceeds) {
        let shown = partition
            .max_time
            .map(|limit| {
                format!(
                    " `sinfo` shows {}, because it cannot see that rule.",
                    words(limit)
                )
            })
            .unwrap_or_default();
        trial.raise(resting_on(
            shorten(
                SUBMIT_RULE.says(format!(
                    "{asks}, but a submit rule caps {name} at {}.{shown}",
                    words(limit)
                )),
                limit,
            ),
            limit.standing,
        ));
    } else if let Some(limit) = partition
        .max_time
        .filter(|_| !qos.iter().any(|qos| qos.overrides_partition_time))
    {
        let finding = shorten(
            TIME_LIMIT.says(format!("{asks}, but {name} allows {}.", words(limit))),
            limit,
        );
        match (exceeds(&limit), limit.is_illustrative()) {
            (true, true) => trial.raise(resting_on(finding, limit.standing)),
            (true, false) => outside_partition(case, trial, finding),
            (false, _) => trial.because(format!("{asks}; {name} allows {}.", words(limit))),
        }
    }
    if let Some((limiting, limit)) = wall.filter(|(_, limit)| exceeds(limit)) {
        let finding = shorten(
            OVER_QUOTA.says(format!(
                "{asks}, but QOS `{}` allows {}.",
                limiting.name,
                words(limit)
            )),
            limit,
        );
        trial.raise(resting_on(
            over_quota(finding, qos.iter().any(|qos| qos.deny_on_limit)),
            limit.standing,
        ));
    }
}

/// What `Limits` can bound.
struct Resource {
    options: &'static [Opt],
    figure: fn(&Limits) -> Option<Figure<u64>>,
    words: fn(&u64) -> String,
    /// Slurm refuses a job that is over this limit, whatever the QOS's flags.
    always_denied: bool,
}

type Scope = (&'static str, fn(&Qos) -> &Limits);

const RESOURCES: [Resource; 5] = [
    Resource {
        options: &[
            Opt::CpusPerTask,
            Opt::Ntasks,
            Opt::NtasksPerNode,
            Opt::Nodes,
            Opt::Exclusive,
        ],
        figure: |limits| limits.cpus,
        words: |&count| counted(count, "CPU"),
        always_denied: false,
    },
    Resource {
        options: Opt::MEMORY,
        figure: |limits| {
            limits.memory.map(|size| Figure {
                value: size.value.0,
                standing: size.standing,
            })
        },
        words: |&mib| format!("{} of memory", Memory(mib).in_words()),
        always_denied: false,
    },
    Resource {
        options: Opt::GPUS,
        figure: |limits| limits.gpus,
        words: |&count| counted(count, "GPU"),
        always_denied: false,
    },
    Resource {
        options: &[Opt::Nodes, Opt::Ntasks],
        figure: |limits| limits.nodes,
        words: |&count| counted(count, "node"),
        always_denied: false,
    },
    Resource {
        options: &[Opt::Array],
        figure: |limits| limits.submitted,
        words: |&count| counted(count, "submitted job"),
        always_denied: true,
    },
];
const SCOPES: [Scope; 4] = [
    ("one job", |qos| &qos.per_job),
    ("one user", |qos| &qos.per_user),
    ("one group", |qos| &qos.per_group),
    ("everyone together", |qos| &qos.total),
];

pub(super) fn check_quotas<'a>(case: Case<'a, '_>, trial: &mut Trial<'a>) {
    let (qos, partition, allocation) = (
        governing(case, trial),
        trial.partition,
        trial.allocation.clone(),
    );
    let denied = qos.iter().any(|qos| qos.deny_on_limit);
    let amounts = [
        allocation.cpus,
        allocation.memory.unwrap_or_default().0,
        allocation.gpus,
        allocation.nodes,
        case.request.array_tasks().unwrap_or(1),
    ];
    for (resource, amount) in RESOURCES.into_iter().zip(amounts) {
        let Resource {
            options,
            figure,
            words,
            always_denied,
        } = resource;
        let of_qos = SCOPES.iter().filter_map(|(whom, limits)| {
            qos.iter().find_map(|qos| {
                Some((
                    format!("QOS `{}` allows {whom}", qos.name),
                    figure(limits(qos))?,
                    None,
                ))
            })
        });
        let of_partition = [
            ("one user", &partition.per_user),
            ("one group", &partition.per_group),
        ]
        .into_iter()
        .filter_map(|(whom, limits)| {
            Some((
                format!("{} allows {whom}", code(&trial.name)),
                figure(limits)?,
                None,
            ))
        });
        let of_accounts = case.policy.quotas.iter().filter_map(|quota| {
            Some((
                "the account's quota is".into(),
                figure(&quota.per_group)?,
                quota.fact.as_ref(),
            ))
        });
        for (who, limit, fact) in of_qos
            .chain(of_partition)
            .chain(of_accounts)
            .collect::<Vec<_>>()
        {
            if amount > limit.value
                && fact.is_none_or(|fact| ask(case, trial, fact, options) == Some(true))
            {
                let finding = OVER_QUOTA
                    .says(format!(
                        "The job needs {}, but {who} {}.",
                        words(&amount),
                        limit.shown(words)
                    ))
                    .at(case.request.first_span(options));
                trial.raise(resting_on(
                    over_quota(finding, denied || always_denied),
                    limit.standing,
                ));
                break;
            }
        }
        if let Some(least) = qos
            .iter()
            .find_map(|qos| figure(&qos.minimum))
            .filter(|least| amount < least.value)
        {
            let finding = UNDER_MINIMUM
                .says(format!("Its QOS demands at least {}.", least.shown(words)))
                .at(case.request.first_span(options));
            trial.raise(resting_on(over_quota(finding, denied), least.standing));
        }
    }
    let running = qos
        .iter()
        .map(|qos| &qos.per_user)
        .chain([&partition.per_user])
        .find_map(|limits| limits.running);
    if let Some(limit) = running {
        trial.because(format!(
            "One user may run {} at a time here; further ones wait.",
            limit.shown(|&count| counted(count, "job"))
        ));
    }
    if partition.per_group != Limits::default() {
        trial.because(
            "The group's quota is shared, so the job also waits while colleagues fill it.".into(),
        );
    }
}

pub(super) fn check_controller(policy: &Policy, request: &Request, findings: &mut Vec<Finding>) {
    if let Some(Value::Array(array)) = request.value(Opt::Array) {
        let highest = array.highest();
        let finding = |message: String| ARRAY_INDEX.says(message).at(request.span(Opt::Array));
        match policy.slurm.max_array_size {
            Some(size) if highest >= size => {
                let last = size.saturating_sub(1);
                findings.push(finding(format!("The highest array index here is {last}.")));
            }
            None if highest > 1000 => {
                let message = "Slurm's default allows indices up to 1000, and the policy does not say whether this cluster allows more.";
                findings.push(finding(message.into()).making(Verdict::Depends));
            }
            _ => {}
        }
    }
    let unknowable = [
        (Opt::Nodelist, "these nodes exist"),
        (Opt::Exclude, "these nodes exist"),
        (Opt::Nodefile, "this file and its nodes exist"),
        (Opt::Reservation, "this reservation exists"),
        (Opt::Licenses, "these licences exist"),
        (Opt::Tmp, "a node has this much disk"),
        (Opt::Clusters, "that cluster's policy is this one"),
        (Opt::Prefer, "these features exist"),
        (Opt::Deadline, "this deadline can be met"),
        (Opt::CoreSpec, "cores may be set aside"),
        (Opt::ThreadSpec, "threads may be set aside"),
        (Opt::Bb, "burst buffers exist"),
        (Opt::Bbf, "burst buffers exist"),
    ];
    for (option, what) in unknowable
        .into_iter()
        .filter(|&(option, _)| request.text(option).is_some_and(|text| !text.is_empty()))
    {
        findings.push(
            NOT_CHECKED
                .says(format!("Only the cluster knows whether {what}."))
                .at(request.span(option)),
        );
    }
    if policy.version() >= Version(26, 5)
        && request
            .text(Opt::Dependency)
            .is_some_and(|text| text.contains("ok:"))
    {
        findings.push(
            NOT_CHECKED
                .says("Slurm refuses this dependency if it no longer knows that job.")
                .at(request.span(Opt::Dependency)),
        );
    }
    let reserved = request
        .text(Opt::Signal)
        .and_then(|signal| signal.split_once(':'))
        .is_some_and(|(prefix, _)| prefix.contains(['R', 'r']));
    let preempts = policy
        .partitions
        .iter()
        .any(|partition| partition.preemption.is_some())
        || policy.qos.iter().any(|qos| qos.preemption.is_some());
    if reserved && !preempts && policy.version() >= Version(24, 11) {
        findings.push(
            CONFLICT
                .says("`--signal=R:` needs preemption, which this cluster does not have.")
                .at(request.span(Opt::Signal)),
        );
    }
    let Some(Value::Gpus(gres)) = request.value(Opt::Gres) else {
        return;
    };
    for resource in &gres.others {
        let name = code(resource);
        let hint = "A GPU is `gpu:1` or `gpu:type:1`.";
        let finding = match &policy.slurm.gres_types {
            Some(types) if !types.contains(resource) => {
                NO_SUCH_GPU.says(format!("The cluster has no resource {name}. {hint}"))
            }
            _ => NOT_CHECKED.says(format!(
                "Only the cluster knows whether it has a resource {name}. {hint}"
            )),
        };
        findings.push(finding.at(request.span(Opt::Gres)));
    }
}
