//! This cluster's associations: who has which QOS, and which is their default.

use super::survey::Survey;
use crate::engine::association::Association;
use std::collections::{BTreeMap, BTreeSet};

pub const ROOT: &str = "root";
/// Slurm's default QOS, where nothing names another.
pub const NORMAL: &str = "normal";

pub struct Accounts<'a> {
    /// The row of each account itself.
    pub by_name: BTreeMap<&'a str, &'a Association>,
    /// The rows under which researchers submit.
    pub members: Vec<&'a Association>,
    pub shows_limits: bool,
    shows_default_qos: bool,
}

/// Who has each QOS.
pub struct Grants<'a> {
    members: usize,
    holders: BTreeMap<&'a str, Holders<'a>>,
    /// Each QOS that is, or could be, somebody's default.
    pub defaults: BTreeSet<&'a str>,
}

#[derive(Default)]
struct Holders<'a> {
    members: usize,
    accounts: BTreeSet<&'a str>,
}

impl<'a> Accounts<'a> {
    /// `None` if the sources show no association.
    pub fn of(survey: &'a Survey) -> Option<Self> {
        let tables = &survey.associations;
        let mut rows: Vec<&Association> = tables.iter().flat_map(|table| &table.rows).collect();
        // One database can serve several clusters.
        let cluster = survey.settings.text("ClusterName").map(str::to_lowercase);
        if cluster.is_some() && rows.iter().any(|row| row.cluster == cluster) {
            rows.retain(|row| row.cluster.is_none() || row.cluster == cluster);
        }
        let (users, accounts): (Vec<&Association>, Vec<_>) =
            rows.iter().partition(|row| row.user.is_some());
        let by_name = accounts.iter().map(|&row| (row.account.as_str(), row));
        let researchers = users.iter().filter(|row| row.user.as_deref() != Some(ROOT));
        let groups = accounts.iter().filter(|row| row.account != ROOT);
        let choices = [
            researchers.copied().collect(),
            groups.copied().collect(),
            rows,
        ];
        Some(Self {
            by_name: by_name.collect(),
            members: choices.into_iter().find(|rows: &Vec<_>| !rows.is_empty())?,
            shows_limits: tables.iter().all(|table| table.shows_limits),
            shows_default_qos: tables.iter().all(|table| table.shows_default_qos),
        })
    }

    /// `None` if the sources lack the column.
    pub fn grants(&self) -> Option<Grants<'a>> {
        let mut grants = Grants {
            members: self.members.len(),
            holders: BTreeMap::new(),
            defaults: BTreeSet::new(),
        };
        for &row in &self.members {
            let granted: BTreeSet<&str> = row.qos.as_ref()?.iter().map(String::as_str).collect();
            for &name in &granted {
                let holders = grants.holders.entry(name).or_default();
                holders.members += 1;
                holders.accounts.insert(&row.account);
            }
            match &row.default_qos {
                Some(name) => _ = grants.defaults.insert(name),
                None if granted.len() == 1 || !self.shows_default_qos => {
                    grants.defaults.extend(granted);
                }
                None => _ = grants.defaults.insert(self.fallback_qos()),
            }
        }
        Some(grants)
    }

    fn fallback_qos(&self) -> &'a str {
        let root = self.by_name.get(ROOT);
        root.and_then(|root| root.default_qos.as_deref())
            .unwrap_or(NORMAL)
    }
}

impl<'a> Grants<'a> {
    /// The default, if everyone has the same.
    pub fn general_default(&self) -> Option<&'a str> {
        self.defaults
            .first()
            .copied()
            .filter(|_| self.defaults.len() == 1)
    }

    pub fn is_default_for_some(&self, qos: &str) -> bool {
        self.defaults.len() > 1 && self.defaults.contains(qos)
    }

    pub fn is_everyones(&self, qos: &str) -> bool {
        let holders = self.holders.get(qos);
        holders.is_some_and(|holders| holders.members == self.members)
    }

    /// The number of accounts in which somebody has it.
    pub fn accounts_with(&self, qos: &str) -> usize {
        let holders = self.holders.get(qos);
        holders.map_or(0, |holders| holders.accounts.len())
    }
}
