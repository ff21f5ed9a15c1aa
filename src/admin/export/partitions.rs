//! The line of slurm.conf for a public partition.

use super::hardware::{node_in_words, unit_word, weights};
use super::layout::{EVERYONE, Instance, Layout, where_to_list};
use super::preemption::{Plan, Scheme, mode_word};
use super::setting::{Settings, joined, unchecked};
use super::sheet::Sheet;
use crate::engine::policy::{Enforced, Figure, Partition, Policy, Qos, Selection};
use crate::engine::text::code;
use crate::engine::units::{Duration, Memory};

/// No node has this name, so slurmctld stops at a line that still holds it.
pub const PLACEHOLDER: &str = "FILL_IN";
pub const ALLOW_ACCOUNTS: &str = "AllowAccounts";

pub struct Line<'a> {
    pub instance: &'a Instance<'a>,
    /// What it takes and gives a job, which spare capacity must not undo.
    pub terms: Settings,
    /// Its place among the partitions.
    rank: Settings,
    /// Nobody may use it.
    is_shut: bool,
    notes: Vec<String>,
}

impl<'a> Line<'a> {
    /// `own_qos` holds the limits that a partition's line has no key for.
    pub fn of(
        layout: &Layout,
        plan: &Plan,
        instance: &'a Instance<'a>,
        own_qos: Option<&Qos>,
    ) -> Self {
        let mut line = Self {
            instance,
            terms: Settings::default(),
            rank: Settings::default(),
            is_shut: false,
            notes: Vec::new(),
        };
        line.add_bounds(layout.policy);
        line.add_resources(layout.policy);
        line.add_limits(layout, own_qos);
        line.add_admitted_qos(layout);
        line.add_accounts(layout);
        line.add_rank(layout.policy, plan);
        line.add_gaps();
        line
    }

    fn name(&self) -> String {
        code(&self.instance.name)
    }

    fn add_bounds(&mut self, policy: &Policy) {
        let partition = self.instance.partition;
        let as_limit = |time: Figure<Duration>| match time.value {
            Duration::UNLIMITED => time,
            _ => time.map(Duration::as_limit),
        };
        let longest = partition.max_time.map(as_limit);
        let usual = partition.default_time.or(policy.defaults.time);
        let usual = usual.map(as_limit);
        self.terms.figure("MaxTime", longest);
        self.terms.figure("DefaultTime", usual);
        if let Some((usual, longest)) = usual.zip(longest)
            && !longest.is_illustrative()
            && usual.value > longest.value
        {
            self.notes.push(format!(
                "The default time of {} is above its `max_time`, so Slurm ignores it.",
                self.name()
            ));
        }
        self.terms.optional("MinNodes", partition.min_nodes);
        self.terms.optional("MaxNodes", partition.max_nodes);
        self.terms
            .optional("MaxCPUsPerNode", partition.max_cpus_per_node);
        if partition.needs_reservation {
            self.terms.set("ReqResv", "YES");
        }
    }

    fn add_resources(&mut self, policy: &Policy) {
        let partition = self.instance.partition;
        let name = self.name();
        let terms = &mut self.terms;
        match (
            partition.default_mem_per_cpu,
            partition.default_mem_per_node,
        ) {
            (Some(size), _) => terms.size("DefMemPerCPU", Some(size)),
            // Slurm reads `DefMemPerNode=0` as the cluster's default, not as all of a node.
            (None, Some(size)) if size.value == Memory(0) => terms.size("DefMemPerCPU", Some(size)),
            (None, size) => terms.size("DefMemPerNode", size),
        }
        terms.size("DefMemPerGPU", partition.default_mem_per_gpu);
        terms.figure("DefCpuPerGPU", partition.default_cpus_per_gpu);
        match (partition.max_mem_per_node, partition.max_mem_per_cpu) {
            (Some(size), None) => terms.set("MaxMemPerNode", size.0),
            (Some(size), Some(_)) => {
                terms.set("MaxMemPerNode", size.0);
                self.notes.push(format!(
                    "`max_mem_per_cpu` of {name} is not exported: Slurm takes only one cap on memory."
                ));
            }
            (None, size) => terms.optional("MaxMemPerCPU", size.map(|size| size.0)),
        }
        if partition.whole_nodes {
            terms.set("OverSubscribe", "EXCLUSIVE");
        }
        match partition.selection {
            None => {}
            Some(unit @ (Selection::Cores | Selection::Sockets)) => {
                terms.optional("SelectTypeParameters", unit_word(policy, unit));
            }
            Some(_) => self.notes.push(format!(
                "`selection` of {name} is not exported: a partition can choose only cores or sockets."
            )),
        }
        terms.figure(
            "TRESBillingWeights",
            partition.billing.as_ref().map(weights),
        );
    }

    fn add_limits(&mut self, layout: &Layout, own_qos: Option<&Qos>) {
        let name = self.name();
        let named = self.instance.partition.limits_qos.as_ref();
        if let Some(qos) = own_qos {
            self.terms.set("QOS", &qos.name);
            self.notes.extend(named.map(|named| format!(
                "A partition has one QOS, so {name} gets a copy of {} with its own limits added. Its jobs no longer count with those of other partitions.",
                code(named)
            )));
        } else if let Some(named) = named {
            let real = self.real_qos(layout, "QOS", std::slice::from_ref(named));
            self.terms.list("QOS", real);
        }
    }

    fn add_admitted_qos(&mut self, layout: &Layout) {
        let partition = self.instance.partition;
        let Some(allowed) = &partition.allow_qos else {
            let denied = self.real_qos(layout, "DenyQos", &partition.deny_qos);
            return self.terms.list("DenyQos", denied);
        };
        let allowed = self.real_qos(layout, "AllowQos", allowed);
        if allowed.is_empty() {
            self.shut("it takes no QOS that this export can name");
        }
        self.terms.list("AllowQos", allowed);
    }

    fn real_qos(&mut self, layout: &Layout, key: &str, names: &[String]) -> Vec<String> {
        let mut all = Vec::new();
        for name in names {
            match layout.qos_named(name) {
                Some(real) => all.push(real),
                None => self.notes.push(format!(
                    "`{key}` of {} lacks the stand-in {}. Give its real name under [qos] in the private table.",
                    self.name(),
                    code(name)
                )),
            }
        }
        all
    }

    fn add_accounts(&mut self, layout: &Layout) {
        let accounts = layout.admitted_to(self.instance);
        if accounts.contains(EVERYONE) {
            return;
        }
        let name = self.name();
        let fact = self.instance.partition.access.as_deref();
        if let Some(fact) = fact.filter(|_| accounts.is_empty()) {
            return self.shut(&where_to_list(fact));
        }
        if let Some(fact) = fact.filter(|&fact| !layout.table.facts.contains_key(fact)) {
            let remedy = where_to_list(fact);
            self.notes.push(format!(
                "Only its owner may use {name}. For others, {remedy}."
            ));
        }
        if !layout.policy.slurm.enforces(Enforced::Associations) {
            self.notes.push(format!(
                "The cluster does not enforce associations, so anyone can name an account that may use {name}."
            ));
        }
        if accounts.iter().any(|account| account.contains('*')) {
            self.notes.push(format!(
                "`AllowAccounts` takes no `*`, so only the plugin keeps other accounts out of {name}."
            ));
        } else {
            self.terms.list(ALLOW_ACCOUNTS, accounts);
        }
    }

    fn shut(&mut self, why: &str) {
        self.is_shut = true;
        self.notes.push(format!("{} is shut: {why}.", self.name()));
    }

    fn add_rank(&mut self, policy: &Policy, plan: &Plan) {
        let partition = self.instance.partition;
        let default = policy.defaults.partition.as_ref();
        // Even an illustrative default is set, since Slurm refuses jobs where there is none.
        if default.is_some_and(|name| name.value == self.instance.name) {
            self.rank.set("Default", "YES");
        }
        let preemption = plan.of_partition(partition);
        if plan.scheme == Scheme::ByTier || preemption.is_some() || partition.tier.is_some() {
            self.rank.set("PriorityTier", plan.tier(partition));
        }
        if plan.scheme == Scheme::ByTier {
            let mode = preemption.and_then(|preemption| mode_word(preemption.mode));
            self.rank.set("PreemptMode", mode.unwrap_or("OFF"));
            let grace = preemption.and_then(|preemption| preemption.grace);
            let seconds = grace.map(|grace| grace.map(|time| time.0));
            self.rank.figure("GraceTime", seconds);
        }
        if self.is_shut {
            self.rank.set("State", "INACTIVE");
        } else if partition.closed {
            self.rank.set("State", "DOWN");
        }
    }

    fn add_gaps(&mut self) {
        let partition = self.instance.partition;
        let name = self.name();
        self.notes.extend(unchecked(&name, &partition.unchecked));
        for node in &partition.nodes {
            let holder = format!("A kind of node in {name}");
            self.notes.extend(unchecked(&holder, &node.unchecked));
        }
        if partition.usage_factor.is_some_and(|factor| factor != 1.0) {
            self.notes.push(format!(
                "`usage_factor` of {name} is not exported: Slurm takes it only from a job's own QOS. Move it to a QOS that a rule gives."
            ));
        }
    }

    pub fn write(&self, sheet: &mut Sheet) {
        let partition = self.instance.partition;
        self.terms.comment_on_illustrative(sheet);
        self.rank.comment_on_illustrative(sheet);
        let nodes = if partition.empty { "\"\"" } else { PLACEHOLDER };
        let settings = [self.rank.firm.as_slice(), &self.terms.firm].concat();
        let name = &self.instance.name;
        let line = format!("PartitionName={name} Nodes={nodes} {}", joined(&settings));
        if partition.staged {
            sheet.comment("Staged, so not in force:");
            sheet.disabled(line.trim_end());
        } else {
            sheet.notes(&self.notes);
            sheet.line(line.trim_end());
        }
    }
}

/// What the admin needs in order to pick its nodes.
pub fn describe(partition: &Partition, sheet: &mut Sheet) {
    match &partition.summary {
        Some(summary) => sheet.comment(format!("{}: {summary}", partition.name)),
        None => sheet.comment(&partition.name),
    }
    if partition.illustrative {
        sheet.comment("This name is illustrative.");
    }
    for node in &partition.nodes {
        sheet.comment(node_in_words(node));
    }
}
