//! The names that a policy must not hold: those of accounts, groups, users and nodes.

use super::source::SourcePartition;
use super::survey::Survey;
use std::collections::BTreeSet;

pub const REVEALING: &str = "its name holds that of an account, group, user or node";
/// A name of more words than this is withheld unread.
const MOST_WORDS: usize = 32;

pub struct Secrets {
    all: BTreeSet<String>,
    accounts: BTreeSet<String>,
}

impl Secrets {
    pub fn of(survey: &Survey, partitions: &[SourcePartition]) -> Self {
        let mut names: BTreeSet<&str> = survey.nodes.keys().map(String::as_str).collect();
        let mut accounts = BTreeSet::new();
        for partition in partitions {
            accounts.extend(partition.record.list("AllowAccounts").map(folded));
            names.extend(partition.hosts.iter().map(String::as_str));
            for key in ["AllowAccounts", "DenyAccounts", "AllowGroups"] {
                names.extend(partition.record.list(key));
            }
        }
        for row in survey.associations.iter().flat_map(|table| &table.rows) {
            accounts.insert(folded(&row.account));
            names.insert(&row.account);
            names.extend(row.user.as_deref());
        }
        let names = names.into_iter().map(folded);
        let all: BTreeSet<String> = names
            .filter(|name| name != "all" && name != "root")
            .collect();
        accounts.retain(|name| all.contains(name));
        Self { all, accounts }
    }

    pub fn is_account(&self, name: &str) -> bool {
        self.accounts.contains(&folded(name))
    }

    /// Whether a name is a secret, or is built from one.
    pub fn are_in(&self, name: &str) -> bool {
        let name = folded(name);
        let words: Vec<&str> = name.split('_').collect();
        let is_secret = |run: &[&str]| {
            let name = run.join("_");
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            self.all.contains(&name) || self.all.contains(stem)
        };
        words.len() > MOST_WORDS
            || (1..=words.len()).any(|length| words.windows(length).any(is_secret))
    }
}

fn folded(name: &str) -> String {
    name.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "_")
}
