//! Reads a private table, and says where it does not fit its policy.

use super::layout::Layout;
use super::names::{Flaws, Kind};
use super::private::{Holders, PrivateTable};
use crate::admin::file::{self, PRIVATE_ENDING};
use crate::admin::source::Source;
use crate::diagnostic::{Diagnostic, Failure, read_text};
use crate::engine::limits;
use crate::engine::policy::rule::Action;
use crate::engine::policy::{ACCOUNT, Policy};
use crate::engine::text::{closest, code};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A policy's private table, if it has one. A broken link counts, so that it is reported.
pub fn found_beside(policy: &Path) -> Option<PathBuf> {
    let mut name = policy.file_stem().unwrap_or_default().to_owned();
    name.push(PRIVATE_ENDING);
    Some(policy.with_file_name(name)).filter(|path| path.symlink_metadata().is_ok())
}

/// Checks `NAME.private.toml` against the `NAME.toml` beside it, and returns that policy's path.
pub fn check(path: &Path) -> Result<PathBuf, Failure> {
    let policy = path.with_extension("").with_extension("toml");
    if !policy.exists() {
        let message = format!(
            "this private table belongs to {}, which does not exist",
            policy.display()
        );
        return Err(Diagnostic::error("policy", path.display(), message).into());
    }
    load(path, &file::load(&policy)?.policy)?;
    Ok(policy)
}

pub fn load(path: &Path, policy: &Policy) -> Result<PrivateTable, Failure> {
    parse(path, &read_text(path, limits::CONFIG_BYTES)?, policy)
}

pub fn parse(path: &Path, text: &str, policy: &Policy) -> Result<PrivateTable, Failure> {
    let source = Source {
        name: &path.display().to_string(),
        text: &text.replace("\r\n", "\n"),
    };
    let mut table: PrivateTable = source.read()?;
    lower_names(&mut table);
    let mut flaws = Flaws::default();
    check_owners(&mut flaws, policy, &table);
    if flaws.0.is_empty() {
        check_facts(&mut flaws, policy, &table);
        check_spare(&mut flaws, policy, &table);
        check_qos(&mut flaws, policy, &table);
    }
    if flaws.0.is_empty() {
        Ok(table)
    } else {
        Err(source.failure(&flaws.0))
    }
}

/// Slurm keeps the names of accounts and QOS in lower case.
fn lower_names(table: &mut PrivateTable) {
    let mut names: Vec<&mut String> = table.owners.iter_mut().collect();
    names.extend(table.qos.values_mut());
    for holders in table.facts.values_mut() {
        match holders {
            Holders::Everywhere(accounts) => names.extend(accounts),
            Holders::ByPartition(lists) => names.extend(lists.values_mut().flatten()),
        }
    }
    for name in names {
        name.make_ascii_lowercase();
    }
}

fn check_owners(flaws: &mut Flaws, policy: &Policy, table: &PrivateTable) {
    let all = policy.partitions.iter();
    let patterns: Vec<_> = all.filter(|one| one.name.contains(ACCOUNT)).collect();
    if patterns.is_empty() && !table.owners.is_empty() {
        let message = "no partition of the policy has `{account}` in its name, so none has owners";
        return flaws.add("owners", message);
    }
    if patterns.len() * table.owners.len() > limits::EXPORTED {
        let limit = limits::EXPORTED;
        let message = format!("these owners make more than the limit of {limit} partitions");
        return flaws.add("owners", message);
    }
    let all = policy.partitions.iter();
    let mut taken: BTreeSet<String> = all.map(|one| one.name.clone()).collect();
    for (index, owner) in table.owners.iter().enumerate() {
        let key = format!("owners.{index}");
        if let Some(message) = Kind::Account.fault(owner) {
            flaws.add(&key, message);
            continue;
        }
        for pattern in &patterns {
            let name = pattern.name_for(Some(owner));
            flaws.check(&key, Kind::Partition, &name);
            if !taken.insert(name.clone()) {
                let message = format!("this makes a second partition named {}", code(&name));
                flaws.add(&key, message);
            }
        }
    }
}

fn check_facts(flaws: &mut Flaws, policy: &Policy, table: &PrivateTable) {
    let facts = policy.facts.iter().map(|fact| fact.name.as_str()).collect();
    let layout = Layout::of(policy, table);
    let partitions = layout.instances.iter().map(|one| one.name.as_str());
    let partitions = partitions.collect();
    for (fact, holders) in &table.facts {
        let key = format!("facts.{fact}");
        refer(flaws, &key, "the policy has no fact", fact, &facts);
        match holders {
            Holders::Everywhere(accounts) => check_accounts(flaws, &key, accounts),
            Holders::ByPartition(lists) => {
                for (partition, accounts) in lists {
                    let key = format!("{key}.{partition}");
                    let lack = "the policy and `owners` give no partition";
                    refer(flaws, &key, lack, partition, &partitions);
                    check_accounts(flaws, &key, accounts);
                }
            }
        }
    }
}

fn check_accounts(flaws: &mut Flaws, key: &str, accounts: &[String]) {
    for (index, account) in accounts.iter().enumerate() {
        flaws.check(&format!("{key}.{index}"), Kind::AccountPattern, account);
    }
}

fn check_spare(flaws: &mut Flaws, policy: &Policy, table: &PrivateTable) {
    let mut labels = BTreeSet::new();
    for rule in &policy.rules {
        if let Action::Spare(spare) = &rule.then {
            labels.insert(spare.label.as_str());
        }
    }
    let mut seen = BTreeSet::new();
    for (label, partitions) in &table.spare {
        let key = format!("spare.{label}");
        refer(flaws, &key, "no rule has spare capacity", label, &labels);
        for (index, name) in partitions.iter().enumerate() {
            if seen.len() >= limits::EXPORTED {
                let message = format!("the limit is {} hidden partitions", limits::EXPORTED);
                return flaws.add(&key, message);
            }
            let key = format!("{key}.{index}");
            flaws.check(&key, Kind::Partition, name);
            if !seen.insert(name) {
                flaws.add(&key, format!("{} is listed twice", code(name)));
            } else if let Some(public) = policy.partition(name) {
                let message = format!(
                    "a hidden partition needs a name of its own, and this is that of the public {}",
                    code(&public.name)
                );
                flaws.add(&key, message);
            }
        }
    }
}

fn check_qos(flaws: &mut Flaws, policy: &Policy, table: &PrivateTable) {
    let public: BTreeSet<&str> = policy.qos.iter().map(|qos| qos.name.as_str()).collect();
    let kept = public.iter().filter(|name| !table.qos.contains_key(**name));
    let mut taken: BTreeSet<String> = kept.map(|name| name.to_ascii_lowercase()).collect();
    for (name, real) in &table.qos {
        let key = format!("qos.{name}");
        refer(flaws, &key, "the policy has no QOS", name, &public);
        flaws.check(&key, Kind::Qos, real);
        if !taken.insert(real.clone()) {
            flaws.add(&key, format!("two QOS would be named {}", code(real)));
        }
    }
}

fn refer(flaws: &mut Flaws, key: &str, lack: &str, name: &str, known: &BTreeSet<&str>) {
    if known.contains(name) || flaws.0.len() >= limits::FINDINGS_OF_A_KIND {
        return;
    }
    let mut message = format!("{lack} named {}", code(name));
    if let Some(near) = closest(name, known.iter().copied()) {
        message += &format!("; did you mean {}?", code(near));
    }
    flaws.add(key, message);
}
