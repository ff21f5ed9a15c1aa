//! The settings of slurm.conf that hold for the whole cluster.

use super::hardware::{further_weights, unit_word};
use super::preemption::{Plan, Scheme};
use super::qos::{limited_resources, needs_tracking};
use super::setting::{Settings, unchecked};
use super::sheet::Sheet;
use crate::engine::policy::{
    ACCOUNT, Accounts, Algorithm, Enforced, Enforcement, FairShare, Partition, Policy, Selection,
};
use crate::engine::text::before;
use crate::engine::units::Version;
use std::collections::BTreeSet;

const HAS_PREEMPT_PARAMETERS: Version = Version(23, 2);

pub fn write(policy: &Policy, plan: &Plan, sheet: &mut Sheet) {
    let groups = [
        ("Jobs", jobs(policy)),
        ("Resources", resources(policy)),
        ("Accounting", accounting(policy)),
        ("Priority", priority(policy)),
        ("Preemption", preemption(policy, plan)),
    ];
    for (title, settings) in groups {
        if settings.firm.is_empty() && settings.illustrative.is_empty() {
            continue;
        }
        sheet.gap();
        sheet.comment(title);
        settings.comment_on_illustrative(sheet);
        for setting in &settings.firm {
            sheet.line(setting.to_string());
        }
    }
    if plan.scheme == Scheme::ByTier {
        sheet.comment("A job preempts those of lower tiers on its nodes. Give `PreemptMode=OFF` to each further partition of yours whose jobs are never preempted.");
    }
    if plan.lift > 0 {
        sheet.comment("Each tier is one above the policy's, to leave room for spare capacity.");
    }
    sheet.notes(policy.fairshare.iter().flat_map(gaps_in_fairshare));
    sheet.notes(unchecked("[slurm]", &policy.slurm.unchecked));
}

/// Whether slurm.conf alone would fall short of the policy.
pub fn needs_plugin(policy: &Policy) -> bool {
    let is_guarded = |one: &Partition| one.access.is_some() || one.name.contains(ACCOUNT);
    let mut qos = policy.qos.iter();
    policy.rules.iter().any(|rule| rule.when.habit.is_none())
        || !policy.retired.is_empty()
        || policy.defaults.interactive_partition.is_some()
        || policy.partitions.iter().any(is_guarded)
        || qos.any(|qos| qos.protected || qos.access.is_some())
}

/// Those that the checker always relies on are set even where the policy leaves them to Slurm.
fn jobs(policy: &Policy) -> Settings {
    let slurm = &policy.slurm;
    let mut settings = Settings::default();
    settings.optional("ClusterName", slurm.cluster_name.as_ref());
    if needs_plugin(policy) {
        settings.set("JobSubmitPlugins", "lua");
    }
    let enforcement = match slurm.enforce_part_limits.unwrap_or_default() {
        Enforcement::No => "NO",
        Enforcement::Any => "ANY",
        Enforcement::All => "ALL",
    };
    settings.set("EnforcePartLimits", enforcement);
    settings.set("JobRequeue", u8::from(policy.job_requeue().value));
    settings.optional("JobFileAppend", slurm.job_file_append.map(u8::from));
    settings.optional("MaxArraySize", slurm.max_array_size);
    settings.optional("KillWait", slurm.kill_wait.map(|time| time.0));
    settings
}

fn resources(policy: &Policy) -> Settings {
    let (slurm, defaults) = (&policy.slurm, &policy.defaults);
    let mut settings = Settings::default();
    let unit = slurm.selection.unwrap_or_default();
    let plugin = match unit {
        Selection::Nodes => "select/linear",
        _ => "select/cons_tres",
    };
    settings.set("SelectType", plugin);
    let flags = [
        slurm.one_task_per_core.then_some("CR_ONE_TASK_PER_CORE"),
        slurm.shards_span_gpus.then_some("MULTIPLE_SHARING_GRES_PJ"),
    ];
    let flags = flags.into_iter().flatten().map(String::from);
    let unit = unit_word(policy, unit).into_iter();
    settings.list("SelectTypeParameters", unit.chain(flags));
    match &slurm.gres_types {
        Some(types) => settings.list("GresTypes", types),
        None => settings.list("GresTypes", implied_gres_types(policy)),
    }
    let licences = slurm.licences.iter().flatten();
    let licences = licences.map(|(name, count)| format!("{name}:{count}"));
    settings.list("Licenses", licences);
    match defaults.mem_per_cpu {
        Some(size) => settings.size("DefMemPerCPU", Some(size)),
        None => settings.size("DefMemPerNode", defaults.mem_per_node),
    }
    settings.size("DefMemPerGPU", defaults.mem_per_gpu);
    settings.figure("DefCpuPerGPU", defaults.cpus_per_gpu);
    settings
}

fn implied_gres_types(policy: &Policy) -> BTreeSet<String> {
    let tracked = tracked_resources(policy);
    let tracked = tracked.iter().filter_map(|name| name.strip_prefix("gres/"));
    let mut names: Vec<&str> = tracked.collect();
    let of_nodes = policy.nodes().flat_map(|node| &node.gres).flatten();
    names.extend(of_nodes.map(|(name, _)| name.as_str()));
    let mut types = policy.partitions.iter().flat_map(|one| &one.gpu_types);
    if policy.nodes().any(|node| node.gpus > 0) || types.any(|types| !types.is_empty()) {
        names.push("gpu");
    }
    names.iter().map(|name| before(name, ':').into()).collect()
}

/// Those that a limit or a weight names.
fn tracked_resources(policy: &Policy) -> BTreeSet<String> {
    let mut names = limited_resources(policy);
    let in_force = policy.partitions.iter().filter(|one| !one.staged);
    let weights = in_force.flat_map(|partition| &partition.billing);
    let weighted = weights.filter(|all| !all.illustrative);
    names.extend(weighted.flat_map(further_weights).map(|(name, _)| name));
    names.retain(|name| needs_tracking(name));
    names
}

fn accounting(policy: &Policy) -> Settings {
    let mut settings = Settings::default();
    if policy.slurm.accounts == Accounts::Unchecked {
        return settings;
    }
    settings.set("AccountingStorageType", "accounting_storage/slurmdbd");
    let words = [
        (Enforced::Associations, "associations"),
        (Enforced::Limits, "limits"),
        (Enforced::Qos, "qos"),
        (Enforced::Safe, "safe"),
    ];
    let enforced = |(what, word)| policy.slurm.enforces(what).then_some(word);
    let words = words.into_iter().filter_map(enforced);
    settings.list("AccountingStorageEnforce", words);
    settings.list("AccountingStorageTRES", tracked_resources(policy));
    settings
}

fn priority(policy: &Policy) -> Settings {
    let mut settings = Settings::default();
    let mut flags = Vec::new();
    flags.extend(policy.slurm.max_tres.then_some("MAX_TRES"));
    flags.extend(policy.slurm.max_tres_gres.then_some("MAX_TRES_GRES"));
    if let Some(fairshare) = &policy.fairshare {
        flags.extend(match fairshare.algorithm.unwrap_or_default() {
            Algorithm::FairTree => None,
            Algorithm::Classic => Some("NO_FAIR_TREE"),
            Algorithm::DepthOblivious => Some("DEPTH_OBLIVIOUS"),
        });
        settings.set("PriorityType", "priority/multifactor");
        settings.optional("PriorityWeightFairShare", fairshare.weight);
        settings.optional("PriorityWeightAge", fairshare.age_weight);
        settings.figure("PriorityDecayHalfLife", fairshare.half_life);
        settings.optional("PriorityCalcPeriod", fairshare.calc_period);
        settings.optional("PriorityUsageResetPeriod", fairshare.reset_period.as_ref());
        let dampening = fairshare.dampening.filter(|factor| factor.fract() == 0.0);
        settings.optional("FairShareDampeningFactor", dampening);
    }
    settings.list("PriorityFlags", flags);
    settings
}

fn gaps_in_fairshare(fairshare: &FairShare) -> Vec<&'static str> {
    let mut notes = Vec::new();
    if fairshare.weight.is_none() {
        notes.push("[fairshare] has no `weight`. Set `PriorityWeightFairShare` yourself, or fair-share has no effect.");
    }
    if fairshare.dampening.is_some_and(|it| it.fract() != 0.0) {
        notes.push("`dampening` is not exported: Slurm takes only a whole number.");
    }
    notes
}

fn preemption(policy: &Policy, plan: &Plan) -> Settings {
    let mut settings = Settings::default();
    let plugin = match plan.scheme {
        Scheme::Off => "preempt/none",
        Scheme::ByTier => "preempt/partition_prio",
        Scheme::ByQos => "preempt/qos",
    };
    settings.set("PreemptType", plugin);
    settings.set("PreemptMode", plan.cluster_mode());
    settings.optional("PreemptExemptTime", plan.exempt_time);
    if policy.slurm.send_user_signal && policy.version() >= HAS_PREEMPT_PARAMETERS {
        settings.set("PreemptParameters", "send_user_signal");
    } else if policy.slurm.send_user_signal {
        settings.set("SlurmctldParameters", "preempt_send_user_signal");
    }
    settings
}
