//! The policy that import is changing, and what it has to tell the admin.

use super::classes::Gap;
use super::survey::Survey;
use crate::admin::format::PolicyFile;
use crate::engine::policy::{Accounts, Fact, Interruption};
use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub struct Notes {
    /// What was left out, with its name. Never part of the policy.
    pub withheld: Vec<String>,
    /// What these sources cannot show.
    pub unseen: Vec<String>,
    /// In the existing policy, but not on the cluster.
    pub gone: Vec<String>,
    /// In the existing policy and not in the configuration, but a plugin can bring it about.
    pub kept: Vec<String>,
}

/// Import sets the keys that its sources show. Any other keeps the value that it has in `old`.
pub struct Draft<'a> {
    pub old: &'a PolicyFile,
    pub file: PolicyFile,
    pub notes: Notes,
    /// `old` says of some QOS that its jobs are preempted.
    pub had_qos_preemption: bool,
    facts: BTreeSet<String>,
}

impl<'a> Draft<'a> {
    pub fn of(old: &'a PolicyFile) -> Self {
        Self {
            old,
            file: old.clone(),
            notes: Notes::default(),
            had_qos_preemption: old
                .qos
                .iter()
                .filter_map(|qos| qos.preemption.as_ref())
                .any(|preemption| preemption.mode != Interruption::Unknown),
            facts: old.fact.iter().map(|fact| fact.name.clone()).collect(),
        }
    }

    /// Every valid policy names its cluster.
    pub fn is_new(&self) -> bool {
        self.old.cluster.name.is_empty()
    }

    /// Whether the policy was imported with the associations, and so with private names that these sources lack.
    pub fn knew_more_names(&self, survey: &Survey) -> bool {
        let slurm = &self.old.slurm;
        survey.associations.is_empty()
            && slurm.enforces.is_some()
            && slurm.accounts != Accounts::Unchecked
            && !slurm.unchecked.contains(&Gap::UnseenAssociations.name())
    }

    pub fn has_fact(&self, name: &str) -> bool {
        self.facts.contains(name)
    }

    /// Declares a fact, unless the policy has it in words of its own.
    pub fn ask(&mut self, name: String, question: String) -> String {
        if self.facts.insert(name.clone()) {
            self.file.fact.push(Fact {
                name: name.clone(),
                question,
                help: None,
            });
        }
        name
    }

    /// Drops the facts whose last use import has removed.
    pub fn finish(mut self) -> (PolicyFile, Notes) {
        let dropped = &used_facts(self.old) - &used_facts(&self.file);
        self.file.fact.retain(|fact| !dropped.contains(&fact.name));
        (self.file, self.notes)
    }
}

fn used_facts(file: &PolicyFile) -> BTreeSet<String> {
    let partitions = file.partition.iter().map(|partition| &partition.access);
    let qos = file.qos.iter().map(|qos| &qos.access);
    let quotas = file.quota.iter().map(|quota| &quota.fact);
    partitions
        .chain(qos)
        .chain(quotas)
        .flatten()
        .cloned()
        .collect()
}
