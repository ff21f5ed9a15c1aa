//! Checks that the types alone cannot make.

use super::{ACCOUNT, Occasion, Policy};
use crate::engine::text::{closest, code};
use std::collections::BTreeSet;

/// A mistake at a key such as `partition.2.access`.
#[derive(Debug)]
pub struct Flaw {
    pub key: String,
    pub message: String,
}

#[derive(Default)]
struct Flaws(Vec<Flaw>);

impl Flaws {
    fn unless(&mut self, holds: bool, key: String, message: &str) {
        if !holds {
            self.0.push(Flaw {
                key,
                message: message.into(),
            });
        }
    }

    fn unique(&mut self, table: &str, names: &[&str]) {
        let mut seen = BTreeSet::new();
        for (index, name) in names.iter().enumerate() {
            self.unless(
                !name.is_empty(),
                format!("{table}.{index}"),
                &format!("this {table} needs a name"),
            );
            self.unless(
                seen.insert(name),
                format!("{table}.{index}.name"),
                &format!("{} is defined twice", code(name)),
            );
        }
    }

    fn known<'a>(
        &mut self,
        key: String,
        used: impl IntoIterator<Item = &'a String>,
        table: &str,
        names: &BTreeSet<&str>,
    ) {
        for name in used
            .into_iter()
            .filter(|name| !names.contains(name.as_str()))
        {
            if self.0.len() >= crate::engine::limits::FINDINGS_OF_A_KIND {
                return;
            }
            let hint = closest(name, names.iter().copied())
                .map(|near| format!("; did you mean `{near}`?"))
                .unwrap_or_default();
            self.0.push(Flaw {
                key: key.clone(),
                message: format!("no [[{table}]] is named {}{hint}", code(name)),
            });
        }
    }
}

impl Policy {
    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = Flaws::default();
        let partitions: Vec<&str> = self
            .partitions
            .iter()
            .map(|partition| partition.name.as_str())
            .collect();
        let qos: Vec<&str> = self.qos.iter().map(|qos| qos.name.as_str()).collect();
        let facts: Vec<&str> = self.facts.iter().map(|fact| fact.name.as_str()).collect();
        flaws.unless(
            !self.cluster.name.is_empty(),
            "cluster".into(),
            "[cluster] needs a `name`",
        );
        flaws.unique("partition", &partitions);
        flaws.unique("qos", &qos);
        flaws.unique("fact", &facts);
        let [partitions, qos, facts] = [partitions, qos, facts].map(BTreeSet::from_iter);
        for (key, default) in [
            ("partition", &self.defaults.partition),
            (
                "interactive_partition",
                &self.defaults.interactive_partition,
            ),
        ] {
            flaws.known(
                format!("defaults.{key}"),
                default.iter().map(|figure| &figure.value),
                "partition",
                &partitions,
            );
        }
        flaws.known("defaults.qos".into(), &self.defaults.qos, "qos", &qos);
        for (index, fact) in self.facts.iter().enumerate() {
            let free = !crate::engine::link::RESERVED_KEYS.contains(&fact.name.as_str());
            flaws.unless(
                free,
                format!("fact.{index}.name"),
                "links use this name for something else",
            );
            flaws.unless(
                !fact.question.is_empty(),
                format!("fact.{index}"),
                "this fact needs a `question`",
            );
        }
        for (index, partition) in self.partitions.iter().enumerate() {
            let key = |name: &str| format!("partition.{index}.{name}");
            flaws.known(key("access"), &partition.access, "fact", &facts);
            flaws.known(key("assigns_qos"), &partition.assigns_qos, "qos", &qos);
            flaws.known(key("limits_qos"), &partition.limits_qos, "qos", &qos);
            flaws.known(
                key("allow_qos"),
                partition.allow_qos.iter().flatten(),
                "qos",
                &qos,
            );
            flaws.known(key("deny_qos"), &partition.deny_qos, "qos", &qos);
            let plain = !partition
                .name
                .replacen(ACCOUNT, "", 1)
                .contains(['{', '}', ',', ' ']);
            flaws.unless(
                plain,
                key("name"),
                "a name has no spaces or commas, and no pattern but one `{account}`",
            );
            let sized = partition
                .nodes
                .iter()
                .all(|node| node.cpus > 0 && node.memory.0 > 0 && node.threads_per_core != Some(0));
            flaws.unless(
                sized,
                key("nodes"),
                "each kind of node needs `cpus` and `memory` above 0",
            );
            let weights = partition
                .billing
                .iter()
                .flat_map(|weights| [weights.cpu, weights.memory_gib, weights.gpu, weights.node]);
            let sane = weights
                .chain(partition.usage_factor)
                .all(|weight| weight.is_finite() && weight >= 0.0);
            flaws.unless(
                sane,
                key("billing"),
                "weights and factors are numbers from 0 up",
            );
        }
        for (index, entry) in self.qos.iter().enumerate() {
            flaws.known(format!("qos.{index}.access"), &entry.access, "fact", &facts);
        }
        for (index, quota) in self.quotas.iter().enumerate() {
            flaws.known(format!("quota.{index}.fact"), &quota.fact, "fact", &facts);
        }
        for (index, placement) in self.placements.iter().enumerate() {
            flaws.known(
                format!("placement.{index}.from"),
                &placement.from,
                "partition",
                &partitions,
            );
            let complete = !placement.label.is_empty()
                && !placement.summary.is_empty()
                && placement.max_time.0 > 0;
            flaws.unless(
                complete,
                format!("placement.{index}"),
                "a placement needs `label`, `summary` and `max_time`",
            );
        }
        for (index, retired) in self.retired.iter().enumerate() {
            flaws.known(
                format!("retired.{index}.instead"),
                &retired.instead,
                "partition",
                &partitions,
            );
        }
        for (index, advice) in self.advice.iter().enumerate() {
            flaws.known(
                format!("advice.{index}.partitions"),
                &advice.partitions,
                "partition",
                &partitions,
            );
            let timed = advice.time.is_some()
                || !matches!(advice.when, Occasion::TimeAbove | Occasion::ManyShortJobs);
            flaws.unless(
                timed,
                format!("advice.{index}.when"),
                "this advice needs a `time`",
            );
            let counted = advice.count.is_some()
                || !matches!(advice.when, Occasion::CpusAbove | Occasion::ManyShortJobs);
            flaws.unless(
                counted,
                format!("advice.{index}.when"),
                "this advice needs a `count`",
            );
        }
        let dampening = self
            .fairshare
            .as_ref()
            .and_then(|fairshare| fairshare.dampening);
        flaws.unless(
            dampening.is_none_or(|factor| factor > 0.0),
            "fairshare.dampening".into(),
            "the factor must be above 0",
        );
        flaws.0
    }
}
