//! What a public policy withholds, and an export needs.

use std::collections::BTreeMap;

/// The content of `NAME.private.toml`. Without that file it is empty, and protected paths stay shut.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PrivateTable {
    /// The accounts behind `{account}` in a partition's name.
    pub owners: Vec<String>,
    /// The accounts for which each fact holds.
    pub facts: BTreeMap<String, Holders>,
    /// The hidden partitions behind each label of spare capacity.
    pub spare: BTreeMap<String, Vec<String>>,
    /// A QOS's real name, where the policy's only stands in for it.
    pub qos: BTreeMap<String, String>,
}

/// The accounts for which a fact holds. In an account's name, `*` stands for any text.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(
    untagged,
    expecting = "write a list of accounts, or a table with such a list for each partition"
)]
pub enum Holders {
    Everywhere(Vec<String>),
    /// By the partition's name in Slurm, with `{account}` filled in.
    ByPartition(BTreeMap<String, Vec<String>>),
}

impl PrivateTable {
    /// The accounts for which the fact holds in the partition of this name.
    pub fn holders(&self, fact: &str, partition: &str) -> &[String] {
        match self.facts.get(fact) {
            Some(Holders::Everywhere(accounts)) => accounts,
            Some(Holders::ByPartition(lists)) => lists.get(partition).map_or(&[], Vec::as_slice),
            None => &[],
        }
    }

    /// What Slurm calls a QOS of the policy.
    pub fn real_qos<'a>(&'a self, name: &'a str) -> &'a str {
        let mut renamed = self.qos.iter();
        let found = renamed.find(|(public, _)| public.eq_ignore_ascii_case(name));
        found.map_or(name, |(_, real)| real)
    }
}
