//! The cluster's partitions under their real names, before any is withheld.

use super::record::{Record, Result};
use super::survey::Survey;
use crate::admin::hosts::{MOST_HOSTS, expand_hosts};
use std::collections::BTreeSet;

/// For all partitions together.
const MOST_MEMBERS: usize = 4 * MOST_HOSTS;
const MOST_GLIMPSED: usize = 1000;

/// What keeps a partition from some users.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restriction {
    Accounts,
    Groups,
    RootOnly,
    DeniedAccounts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Whole,
    /// Only `sinfo` shows it, which does not say who may use it.
    Glimpsed,
}

pub struct SourcePartition<'a> {
    pub name: &'a str,
    /// Its keys, or its first row of `sinfo`.
    pub record: &'a Record,
    pub sight: Sight,
    pub hosts: BTreeSet<String>,
    pub is_default: bool,
    pub is_hidden: bool,
    pub restriction: Option<Restriction>,
    pub tier: u64,
    /// In lower case, like the two lists.
    pub limits_qos: Option<String>,
    pub allow_qos: Option<Vec<String>>,
    pub deny_qos: Vec<String>,
}

impl<'a> SourcePartition<'a> {
    pub fn all(survey: &'a Survey) -> Result<Vec<Self>> {
        let mut room = MOST_MEMBERS;
        let mut all = Vec::new();
        for record in &survey.partitions {
            let name = record.text("PartitionName").unwrap_or_default();
            let mut partition = Self::read(name, record)?;
            let expected = format!(
                "a list such as `node[1-4,7]`, within the limit of {MOST_MEMBERS} nodes for all partitions together"
            );
            let hosts = record.parsed("Nodes", &expected, |list| hosts(survey, list, &mut room))?;
            partition.hosts = hosts.unwrap_or_default();
            all.push(partition);
        }
        let mut names: BTreeSet<&str> = all.iter().map(|partition| partition.name).collect();
        for row in &survey.sinfo {
            let name = name_in_sinfo(row);
            if names.insert(name) {
                let room = all.len() < survey.partitions.len() + MOST_GLIMPSED;
                let expected = format!("no more partitions than the limit of {MOST_GLIMPSED}");
                row.parsed("Partition", &expected, |_| room.then_some(()))?;
                all.push(Self {
                    sight: Sight::Glimpsed,
                    is_default: row.text("Partition") != Some(name),
                    ..Self::read(name, row)?
                });
            }
        }
        Ok(all)
    }

    fn read(name: &'a str, record: &'a Record) -> Result<Self> {
        let is_limited = |key| record.text(key).is_some() && !record.is(key, "ALL");
        let restrictions = [
            (is_limited("AllowAccounts"), Restriction::Accounts),
            (is_limited("AllowGroups"), Restriction::Groups),
            (record.is_on("RootOnly")?, Restriction::RootOnly),
            (
                record.text("DenyAccounts").is_some(),
                Restriction::DeniedAccounts,
            ),
        ];
        let names = |key| record.list(key).map(str::to_lowercase).collect();
        let allow_qos: Option<Vec<String>> = is_limited("AllowQos").then(|| names("AllowQos"));
        let tier = record.number(record.which(&["PriorityTier", "Priority"]))?;
        Ok(Self {
            name,
            record,
            sight: Sight::Whole,
            hosts: BTreeSet::new(),
            is_default: record.is_on("Default")?,
            is_hidden: record.is_on("Hidden")?,
            restriction: restrictions
                .into_iter()
                .find_map(|(holds, restriction)| holds.then_some(restriction)),
            tier: tier.unwrap_or(1),
            limits_qos: record.text("QOS").map(str::to_lowercase),
            // Slurm ignores the one where the other is set.
            deny_qos: match allow_qos {
                Some(_) => Vec::new(),
                None => names("DenyQos"),
            },
            allow_qos,
        })
    }

    /// The QOS that its jobs have, or whose limits they meet.
    pub fn used_qos(&self) -> impl Iterator<Item = &String> {
        self.allow_qos.iter().flatten().chain(&self.limits_qos)
    }
}

/// Without the star that marks the default.
pub fn name_in_sinfo(row: &Record) -> &str {
    let listed = row.text("Partition").unwrap_or_default();
    listed.trim_end_matches('*')
}

/// Follows `ALL` and node sets. `room` is how many more nodes may be looked at.
fn hosts(survey: &Survey, list: &str, room: &mut usize) -> Option<BTreeSet<String>> {
    let mut hosts = BTreeSet::new();
    for name in expand_hosts(&list.replace(char::is_whitespace, ",")).ok()? {
        let members = match survey.node_sets.get(&name) {
            Some(set) => members(survey, set)?,
            None if name.eq_ignore_ascii_case("all") => survey.nodes.keys().cloned().collect(),
            None if name.is_empty() => Vec::new(),
            None => vec![name],
        };
        *room = room.checked_sub(members.len())?;
        hosts.extend(members);
    }
    Some(hosts)
}

fn members(survey: &Survey, set: &Record) -> Option<Vec<String>> {
    let mut members = match set.text("Nodes") {
        Some(all) if all.eq_ignore_ascii_case("all") => survey.nodes.keys().cloned().collect(),
        Some(list) => expand_hosts(list).ok()?,
        None => Vec::new(),
    };
    if let Some(feature) = set.text("Feature") {
        let has_feature =
            |line: &Record| line.is("Feature", feature) || line.is("Features", feature);
        let fits: Vec<bool> = survey.node_lines.iter().map(has_feature).collect();
        let fitting = survey.nodes.iter().filter(|(_, line)| fits[**line]);
        members.extend(fitting.map(|(host, _)| host.clone()));
    }
    Some(members)
}
