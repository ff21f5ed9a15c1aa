//! A policy with its private table filled in: the names that Slurm will have, and who may use what.

use super::private::{Holders, PrivateTable};
use crate::engine::policy::rule::{Label, SiteRule};
use crate::engine::policy::{ACCOUNT, Partition, Policy, Qos};
use crate::engine::text::code;
use std::collections::BTreeSet;

/// Names of accounts, in which `*` stands for any text.
pub type Accounts = BTreeSet<String>;

pub const EVERYONE: &str = "*";

/// A public partition of Slurm's. A pattern has one for each owner.
pub struct Instance<'a> {
    pub partition: &'a Partition,
    pub name: String,
    pub owner: Option<&'a str>,
}

impl Instance<'_> {
    pub fn is_in_scope_of(&self, rule: &SiteRule) -> bool {
        let patterns = &rule.when.partition;
        let fits = |name| Label::Partition.fits(patterns, name);
        patterns.is_empty() || fits(&self.name) || fits(&self.partition.name)
    }
}

pub struct Layout<'a> {
    pub policy: &'a Policy,
    pub table: &'a PrivateTable,
    pub instances: Vec<Instance<'a>>,
}

impl<'a> Layout<'a> {
    pub fn of(policy: &'a Policy, table: &'a PrivateTable) -> Self {
        let mut instances = Vec::new();
        for partition in &policy.partitions {
            let instance = |owner| Instance {
                partition,
                name: partition.name_for(owner),
                owner,
            };
            if partition.name.contains(ACCOUNT) {
                instances.extend(table.owners.iter().map(|owner| instance(Some(owner))));
            } else {
                instances.push(instance(None));
            }
        }
        Self {
            policy,
            table,
            instances,
        }
    }

    /// `None` for a stand-in whose real name is not given.
    pub fn name_of(&self, qos: &Qos) -> Option<String> {
        let own = (!qos.withheld).then_some(&qos.name);
        let name = self.table.qos.get(&qos.name).or(own)?;
        Some(name.to_ascii_lowercase())
    }

    /// The same, by the policy's name.
    pub fn qos_named(&self, name: &str) -> Option<String> {
        self.name_of(self.policy.find_qos(name)?)
    }

    pub fn admitted_to(&self, instance: &Instance) -> Accounts {
        let mut accounts: Accounts = instance.owner.map(String::from).into_iter().collect();
        match &instance.partition.access {
            Some(fact) => accounts.extend(self.table.holders(fact, &instance.name).to_vec()),
            None if instance.owner.is_none() => _ = accounts.insert(EVERYONE.into()),
            None => {}
        }
        accounts
    }

    /// Those for which the fact holds in any partition.
    pub fn holders_of(&self, fact: &str) -> Accounts {
        match self.table.facts.get(fact) {
            Some(Holders::Everywhere(accounts)) => accounts.iter().cloned().collect(),
            Some(Holders::ByPartition(lists)) => lists.values().flatten().cloned().collect(),
            None => Accounts::new(),
        }
    }
}

/// Ends a sentence about what is shut.
pub fn where_to_list(fact: &str) -> String {
    format!(
        "list the accounts for {} under [facts] in the private table",
        code(fact)
    )
}
