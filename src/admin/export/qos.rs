//! The limits and flags of a QOS or an account, in sacctmgr's words.

use super::names::{tables_of, tables_of_quota};
use super::preemption::{Plan, mode_word};
use super::setting::Settings;
use crate::engine::policy::{Figure, Limits, Policy, Qos, Quota};
use crate::engine::units::Duration;
use std::collections::BTreeSet;

const GPUS: &str = "gres/gpu";

pub fn settings(qos: &Qos, plan: &Plan) -> Settings {
    let mut settings = Settings::default();
    // With `+`, flags that the policy does not model stay.
    settings.list("Flags+", flags(qos));
    let is_limit = |time: &Duration| *time != Duration::UNLIMITED;
    settings.figure("MaxWall", qos.max_time.filter(|time| is_limit(&time.value)));
    settings.optional("GrpWall", qos.total_time.filter(is_limit));
    for (key, limits) in [
        ("MaxTRESPerJob", &qos.per_job),
        ("MaxTRESPerNode", &qos.per_node),
        ("MinTRESPerJob", &qos.minimum),
        ("MaxTRESPerUser", &qos.per_user),
        ("MaxTRESPerAccount", &qos.per_group),
        ("GrpTRES", &qos.total),
        ("MaxTRESMinsPerJob", &qos.per_job_minutes),
        ("MaxTRESRunMinsPU", &qos.per_user_running_minutes),
        ("MaxTRESRunMinsPA", &qos.per_group_running_minutes),
        ("GrpTRESRunMins", &qos.total_running_minutes),
        ("GrpTRESMins", &qos.total_minutes),
    ] {
        add_resources(&mut settings, key, limits);
    }
    settings.figure("MaxJobsPerUser", qos.per_user.running);
    settings.figure("MaxSubmitJobsPerUser", qos.per_user.submitted);
    settings.figure("MaxJobsPerAccount", qos.per_group.running);
    settings.figure("MaxSubmitJobsPerAccount", qos.per_group.submitted);
    settings.figure("GrpJobs", qos.total.running);
    settings.figure("GrpSubmitJobs", qos.total.submitted);
    settings.optional("LimitFactor", qos.limit_factor);
    settings.optional("UsageFactor", qos.usage_factor);

    let preemption = plan.of_qos(qos);
    if let Some(preemption) = preemption {
        settings.optional("PreemptMode", mode_word(preemption.mode));
        let seconds = preemption.grace.map(|grace| grace.map(|time| time.0));
        settings.figure("GraceTime", seconds);
    }
    let exempt_time = qos.exempt_time.or(plan.own_exempt_time(preemption));
    settings.optional("PreemptExemptTime", exempt_time);
    settings
}

fn flags(qos: &Qos) -> impl Iterator<Item = &'static str> {
    let all = [
        ("DenyOnLimit", qos.deny_on_limit),
        ("PartitionTimeLimit", qos.overrides_partition_time),
        ("PartitionMinNodes", qos.overrides_partition_min_nodes),
        ("PartitionMaxNodes", qos.overrides_partition_max_nodes),
        ("OverPartQOS", qos.overrides_partition_qos),
        ("NoReserve", qos.no_reserve),
        ("RequiresReservation", qos.needs_reservation),
        ("UsageFactorSafe", qos.usage_factor_safe),
    ];
    all.into_iter()
        .filter_map(|(flag, is_set)| is_set.then_some(flag))
}

/// Slurm counts jobs only for a user, an account and a whole QOS.
pub fn has_stray_job_count(qos: &Qos) -> bool {
    let counts_jobs = |limits: &&Limits| limits.running.or(limits.submitted).is_some();
    let fitting = [&qos.per_user, &qos.per_group, &qos.total];
    tables_of(qos).into_iter().filter(counts_jobs).count()
        > fitting.into_iter().filter(counts_jobs).count()
}

pub fn settings_of_quota(quota: &Quota) -> Settings {
    let mut settings = Settings::default();
    settings.optional("MaxWall", quota.max_time);
    settings.optional("GrpWall", quota.group_time);
    for (key, limits) in [
        ("MaxTRESPerJob", &quota.per_job),
        ("MaxTRESPerNode", &quota.per_node),
        ("GrpTRES", &quota.per_group),
        ("MaxTRESMinsPerJob", &quota.per_job_minutes),
        ("GrpTRESRunMins", &quota.group_running_minutes),
        ("GrpTRESMins", &quota.group_minutes),
    ] {
        add_resources(&mut settings, key, limits);
    }
    settings.figure("MaxJobs", quota.per_user.running);
    settings.figure("MaxSubmitJobs", quota.per_user.submitted);
    settings.figure("GrpJobs", quota.per_group.running);
    settings.figure("GrpSubmitJobs", quota.per_group.submitted);
    settings
}

/// Each resource by Slurm's name, with its amount as sacctmgr takes it.
fn resources(limits: &Limits) -> Vec<(&str, Figure<String>)> {
    let count = |count: Option<Figure<u64>>| Some(count?.map(|count| count.to_string()));
    let memory = limits.memory.map(|size| size.map(|size| size.to_string()));
    let named = [
        ("cpu", count(limits.cpus)),
        ("mem", memory),
        ("node", count(limits.nodes)),
        ("billing", count(limits.billing)),
        (GPUS, count(limits.gpus)),
    ];
    let named = named.into_iter();
    let mut all: Vec<_> = named.filter_map(|(name, it)| Some((name, it?))).collect();
    for (name, amount) in &limits.other {
        all.push((name, Figure::published(amount.to_string())));
    }
    all
}

fn add_resources(settings: &mut Settings, key: &'static str, limits: &Limits) {
    let (mut firm, mut illustrative) = (Vec::new(), Vec::new());
    for (name, amount) in resources(limits) {
        let entry = format!("{name}={}", amount.value);
        if amount.is_illustrative() {
            illustrative.push(entry);
        } else {
            firm.push(entry);
        }
    }
    settings.list(key, firm);
    let illustrative = (!illustrative.is_empty()).then(|| illustrative.join(","));
    settings.figure(key, illustrative.map(Figure::illustrative));
}

/// Whether Slurm counts a resource only if `AccountingStorageTRES` lists it.
pub fn needs_tracking(name: &str) -> bool {
    name.contains('/') && name != "fs/disk"
}

/// Those of the resources that the policy's limits name.
pub fn limited_resources(policy: &Policy) -> BTreeSet<String> {
    let mut tables: Vec<&Limits> = policy.qos.iter().flat_map(tables_of).collect();
    tables.extend(policy.quotas.iter().flat_map(tables_of_quota));
    for partition in policy.partitions.iter().filter(|one| !one.staged) {
        tables.extend([&partition.per_user, &partition.per_group]);
    }
    let all = tables.into_iter().flat_map(resources);
    all.filter(|(name, amount)| needs_tracking(name) && !amount.is_illustrative())
        .map(|(name, _)| name.into())
        .collect()
}
