//! A QOS for each partition that has limits which only a QOS can hold.

use super::layout::{Instance, Layout};
use super::preemption::Plan;
use crate::engine::policy::{Figure, Limits, Qos};
use std::collections::{BTreeMap, BTreeSet};

/// By the partition's name in Slurm. Each QOS has its real name.
pub fn all(layout: &Layout, plan: &Plan) -> BTreeMap<String, Qos> {
    let listed = layout.policy.qos.iter();
    let mut taken: BTreeSet<String> = listed.filter_map(|qos| layout.name_of(qos)).collect();
    let mut all = BTreeMap::new();
    for instance in &layout.instances {
        let Some(mut qos) = unnamed(layout, plan, instance) else {
            continue;
        };
        let usual = format!("part_{}", instance.name.to_ascii_lowercase());
        qos.name.clone_from(&usual);
        let mut number = 1;
        while !taken.insert(qos.name.clone()) {
            number += 1;
            qos.name = format!("{usual}_{number}");
        }
        all.insert(instance.name.clone(), qos);
    }
    all
}

/// A partition has one `QOS=`, so this takes over the limits of its `limits_qos`.
fn unnamed(layout: &Layout, plan: &Plan, instance: &Instance) -> Option<Qos> {
    let partition = instance.partition;
    let exempt_time = plan.own_exempt_time(plan.of_partition(partition));
    let none = Limits::default();
    if partition.per_user == none && partition.per_group == none && exempt_time.is_none() {
        return None;
    }
    let base = partition.limits_qos.as_ref();
    let base = base.and_then(|name| layout.policy.find_qos(name));
    let base = base.cloned().unwrap_or_default();
    Some(Qos {
        per_user: tighter(&base.per_user, &partition.per_user),
        per_group: tighter(&base.per_group, &partition.per_group),
        exempt_time: base.exempt_time.or(exempt_time),
        preemption: None,
        ..base
    })
}

fn tighter(one: &Limits, other: &Limits) -> Limits {
    let mut rest = one.other.clone();
    for (name, &amount) in &other.other {
        let least = rest.entry(name.clone()).or_insert(amount);
        *least = amount.min(*least);
    }
    Limits {
        cpus: least(one.cpus, other.cpus),
        memory: least(one.memory, other.memory),
        gpus: least(one.gpus, other.gpus),
        nodes: least(one.nodes, other.nodes),
        billing: least(one.billing, other.billing),
        other: rest,
        running: least(one.running, other.running),
        submitted: least(one.submitted, other.submitted),
    }
}

/// A published figure wins over an illustrative one.
fn least<T: Copy + Ord>(one: Option<Figure<T>>, other: Option<Figure<T>>) -> Option<Figure<T>> {
    let both = one.into_iter().chain(other);
    both.min_by_key(|figure| (figure.is_illustrative(), figure.value))
}
