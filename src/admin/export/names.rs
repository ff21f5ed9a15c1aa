//! The names that slurm.conf and sacctmgr can take.

use crate::engine::limits;
use crate::engine::policy::{ACCOUNT, Flaw, Limits, Policy, Qos, Quota};
use crate::engine::text::code;

const LONGEST: usize = 255;
const HIGHEST_TIER: u64 = 65_532;
const RESET_PERIODS: [&str; 7] = [
    "NONE",
    "NOW",
    "DAILY",
    "WEEKLY",
    "MONTHLY",
    "QUARTERLY",
    "YEARLY",
];

#[derive(Clone, Copy)]
pub enum Kind {
    Cluster,
    Partition,
    Qos,
    Account,
    /// With `*` for any text.
    AccountPattern,
    Resource,
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Cluster => "a cluster",
            Self::Partition => "a partition",
            Self::Qos => "a QOS",
            Self::Account | Self::AccountPattern => "an account",
            Self::Resource => "a resource",
        }
    }

    fn allows(self, c: char) -> bool {
        match c {
            '_' | '-' | '.' | '+' | '@' | ':' => true,
            '*' => matches!(self, Self::AccountPattern),
            '/' => matches!(self, Self::Resource),
            _ => c.is_alphanumeric(),
        }
    }

    /// What Slurm would take the name for.
    fn other_meaning(self, name: &str) -> Option<&'static str> {
        match (self, name.to_ascii_lowercase().as_str()) {
            (Self::Partition, "default") => Some("the defaults of all partitions"),
            (Self::Qos, "all") => Some("every QOS"),
            (Self::Account | Self::AccountPattern, "all" | "root") => Some("every account"),
            _ => None,
        }
    }

    /// Why Slurm cannot be given this name.
    pub fn fault(self, name: &str) -> Option<String> {
        let cause = if name.is_empty() {
            "it is empty".into()
        } else if let Some(c) = name.chars().find(|&c| !self.allows(c)) {
            format!("it holds {c:?}; use letters, digits, `_`, `-` and `.`")
        } else if name.starts_with(['-', '+']) {
            "Slurm reads a sign at its start as an order to add or remove".into()
        } else if name.len() > LONGEST {
            format!("it is longer than {LONGEST} bytes")
        } else {
            format!("Slurm reads it as {}", self.other_meaning(name)?)
        };
        let (name, noun) = (code(name), self.noun());
        Some(format!("{name} cannot name {noun} in Slurm: {cause}"))
    }
}

#[derive(Default)]
pub struct Flaws(pub Vec<Flaw>);

impl Flaws {
    pub fn add(&mut self, key: &str, message: impl Into<String>) {
        self.0.push(Flaw {
            key: key.into(),
            message: message.into(),
        });
    }

    pub fn check(&mut self, key: &str, kind: Kind, name: &str) {
        if let Some(message) = kind.fault(name) {
            self.add(key, message);
        }
    }

    fn check_resources<'a>(&mut self, key: &str, names: impl IntoIterator<Item = &'a String>) {
        for name in names {
            self.check(key, Kind::Resource, name);
        }
    }

    fn check_limits<'a>(&mut self, key: &str, tables: impl IntoIterator<Item = &'a Limits>) {
        for limits in tables {
            self.check_resources(key, limits.other.keys());
        }
    }

    fn check_cluster(&mut self, policy: &Policy) {
        let slurm = &policy.slurm;
        if let Some(name) = &slurm.cluster_name {
            self.check("slurm.cluster_name", Kind::Cluster, name);
        }
        self.check_resources("slurm.gres_types", slurm.gres_types.iter().flatten());
        let licences = slurm.licences.iter().flat_map(|all| all.keys());
        self.check_resources("slurm.licences", licences);
        for period in policy.fairshare.iter().flat_map(|all| &all.reset_period) {
            if !RESET_PERIODS.contains(&period.to_ascii_uppercase().as_str()) {
                let message = format!("Slurm knows only {}", RESET_PERIODS.join(", "));
                self.add("fairshare.reset_period", message);
            }
        }
    }

    fn check_partitions(&mut self, policy: &Policy) {
        for (index, partition) in policy.partitions.iter().enumerate() {
            let key = |name: &str| format!("partition.{index}.{name}");
            let name = partition.name.replace(ACCOUNT, "ACCOUNT");
            self.check(&key("name"), Kind::Partition, &name);
            if partition.tier() > HIGHEST_TIER {
                self.add(&key("tier"), format!("use a tier up to {HIGHEST_TIER}"));
            }
            self.check_limits(&key("per_user"), [&partition.per_user]);
            self.check_limits(&key("per_group"), [&partition.per_group]);
            if let Some(weights) = &partition.billing {
                let types = weights.gpu_types.iter().map(|(kind, _)| kind);
                self.check_resources(&key("billing"), types.chain(weights.other.keys()));
            }
            let gres = partition.nodes.iter().flat_map(|node| &node.gres);
            self.check_resources(&key("nodes"), gres.flat_map(|all| all.keys()));
        }
    }

    fn check_qos(&mut self, policy: &Policy) {
        for (index, qos) in policy.qos.iter().enumerate() {
            let key = format!("qos.{index}.name");
            self.check(&key, Kind::Qos, &qos.name);
            self.check_limits(&format!("qos.{index}"), tables_of(qos));
            if policy.find_qos(&qos.name).map(|first| &first.name) != Some(&qos.name) {
                self.add(&key, "another QOS differs from this only in letter case");
            }
        }
        for (index, quota) in policy.quotas.iter().enumerate() {
            self.check_limits(&format!("quota.{index}"), tables_of_quota(quota));
        }
        for (index, rule) in policy.rules.iter().enumerate() {
            let changes = rule.then.changes();
            if changes.is_some_and(|changes| changes.qos.is_some()) {
                let key = format!("rule.{index}.when.account");
                for pattern in rule.when.account.iter() {
                    self.check(&key, Kind::AccountPattern, pattern);
                }
            }
        }
    }
}

/// Everything of a policy that gets outside a comment must have passed here.
pub fn check(policy: &Policy) -> Result<(), Vec<Flaw>> {
    let mut flaws = Flaws::default();
    for (table, count) in [
        ("partition", policy.partitions.len()),
        ("qos", policy.qos.len()),
        ("rule", policy.rules.len()),
    ] {
        if count > limits::EXPORTED {
            let message = format!("export takes at most {} [[{table}]]", limits::EXPORTED);
            flaws.add(table, message);
            return Err(flaws.0);
        }
    }
    flaws.check_cluster(policy);
    flaws.check_partitions(policy);
    flaws.check_qos(policy);
    if flaws.0.is_empty() {
        Ok(())
    } else {
        Err(flaws.0)
    }
}

pub fn tables_of(qos: &Qos) -> [&Limits; 11] {
    [
        &qos.per_job,
        &qos.per_node,
        &qos.minimum,
        &qos.per_user,
        &qos.per_group,
        &qos.total,
        &qos.per_job_minutes,
        &qos.per_user_running_minutes,
        &qos.per_group_running_minutes,
        &qos.total_running_minutes,
        &qos.total_minutes,
    ]
}

pub fn tables_of_quota(quota: &Quota) -> [&Limits; 7] {
    [
        &quota.per_job,
        &quota.per_node,
        &quota.per_user,
        &quota.per_group,
        &quota.per_job_minutes,
        &quota.group_running_minutes,
        &quota.group_minutes,
    ]
}
