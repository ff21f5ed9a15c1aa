//! A policy's rules as the tables that the plugin reads.

use crate::engine::policy::rule::{Action, Amount, Change, Condition, JobOpt, Label, Test};
use crate::engine::policy::{Enforcement, Interruption, Policy, SiteRule};
use crate::engine::routing::site::words;
use crate::engine::units::{Duration, Memory};
use serde_json::{Map, Value, json};

/// Slurm's number for a time limit that is unlimited.
const INFINITE: u64 = 0xffff_ffff;

/// Why the plugin leaves a rule out.
pub enum Omission {
    Habit,
    NotInForce,
    AllLimitsBind,
}

pub fn table(policy: &Policy, rule: &SiteRule) -> Result<Value, Omission> {
    let mut message = rule.message.clone();
    let action = match &rule.then {
        _ if rule.conditions().any(|its| its.habit.is_some()) => return Err(Omission::Habit),
        Action::Refuse | Action::Advise if !rule.is_in_force() => {
            message = message.map(|own| words::sentences(&[&own, words::standing(rule)]));
            "advise"
        }
        _ if !rule.is_in_force() => return Err(Omission::NotInForce),
        Action::Refuse => "refuse",
        Action::RefuseUnlessRestartSafe => "demand-requeue",
        Action::Advise => "advise",
        Action::Default(_) => "default",
        Action::Set(_) => "set",
        Action::Spare(_) if policy.slurm.enforce_part_limits == Some(Enforcement::All) => {
            return Err(Omission::AllLimitsBind);
        }
        Action::Spare(_) => "spare",
    };
    let exceptions: Vec<Value> = rule.unless.iter().map(condition).collect();
    let changes = rule.then.changes();
    let mut table = json!({
        "when": condition(&rule.when),
        "unless": (!exceptions.is_empty()).then_some(exceptions),
        "action": action,
        "changes": changes.map(|all| Vec::from_iter(all.each().iter().map(change))),
        "gives_protected_qos": policy.gives_protected_qos(rule).then_some(true),
        "message": message,
    });
    if let Action::Spare(spare) = &rule.then {
        table["label"] = json!(spare.label);
        table["requeues"] = json!(spare.interruption == Interruption::Requeue);
        table["notice"] = json!(words::qualifies(spare));
    }
    Ok(table)
}

fn condition(condition: &Condition) -> Value {
    let mut keys = Map::new();
    for test in condition.tests() {
        let (key, wanted) = match test {
            Test::Named(label, patterns) => named(label, patterns),
            Test::Kind(kind) => ("kind", json!(kind)),
            Test::Given(options) => ("given", json!(options)),
            Test::Absent(options) => ("absent", json!(options)),
            Test::Fact(..) => ("facts", json!(condition.facts)),
            Test::Within(amount, bounds) => (key_of(amount), json!(bounds)),
            Test::Habit(_) => continue,
        };
        keys.insert(key.into(), wanted);
    }
    keys.into()
}

fn named(label: Label, patterns: &[String]) -> (&'static str, Value) {
    let lower = || {
        patterns
            .iter()
            .map(|its| its.to_ascii_lowercase())
            .collect()
    };
    match label {
        Label::Partition => ("partition", json!(patterns)),
        Label::Qos => ("qos", lower()),
        Label::Account => ("account", lower()),
        Label::Reservation => ("reservation", json!(patterns)),
        Label::JobName => ("job_name", json!(patterns)),
    }
}

fn key_of(amount: Amount) -> &'static str {
    match amount {
        Amount::Time => "time",
        Amount::Nodes => "nodes",
        Amount::Tasks => "tasks",
        Amount::Cpus => "cpus",
        Amount::Gpus => "gpus",
        Amount::Memory => "memory",
        Amount::ArrayTasks => "array_tasks",
        Amount::CpusPerNode => "cpus_per_node",
        Amount::GpusPerNode => "gpus_per_node",
        Amount::MemoryPerNode => "memory_per_node",
        Amount::MemoryPerCpu => "memory_per_cpu",
        Amount::CpusPerGpu => "cpus_per_gpu",
        Amount::MemoryPerGpu => "memory_per_gpu",
    }
}

/// With the value that Slurm's own field takes.
fn change(change: &Change) -> Value {
    let text = &change.text;
    let value = match change.option {
        JobOpt::Time => json!(Duration::from_slurm(text).map(minutes)),
        JobOpt::Mem | JobOpt::MemPerCpu => json!(Memory::from_slurm(text).map(|size| size.0)),
        JobOpt::Nodes | JobOpt::Ntasks | JobOpt::CpusPerTask => json!(text.parse::<u64>().ok()),
        JobOpt::Exclusive | JobOpt::NoRequeue => json!(0),
        JobOpt::Requeue => json!(1),
        _ => json!(text),
    };
    json!({ "option": change.option, "value": value, "spelled": words::change(change) })
}

fn minutes(time: Duration) -> u64 {
    time.0.div_ceil(60).min(INFINITE)
}
