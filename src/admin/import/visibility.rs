//! Decides which partitions and QOS are published under their names.

use super::accounts::NORMAL;
use super::cluster::Cluster;
use super::draft::Draft;
use super::record::Result;
use super::secrets::REVEALING;
use super::source::{Restriction, Sight, SourcePartition};
use crate::diagnostic::Diagnostic;
use crate::engine::policy::{ACCOUNT, Partition};
use crate::engine::text::glob_matches;
use std::collections::BTreeSet;

pub const MAY_BE_PRIVATE: &str =
    "it may be one that was left out before; add `sacctmgr -P show assoc tree`";

pub struct Published<'a> {
    /// Its own, or a pattern that it shares with others.
    pub name: String,
    pub source: &'a SourcePartition<'a>,
}

/// `publish` holds the names and patterns that the admin wants published.
pub fn partitions<'a>(
    cluster: &'a Cluster,
    publish: &[String],
    draft: &mut Draft,
) -> Vec<Published<'a>> {
    let is_in_doubt =
        draft.old.cluster.unlisted_partitions && draft.knew_more_names(cluster.survey);
    let doubt = is_in_doubt.then_some(MAY_BE_PRIVATE);
    let mut public = Vec::new();
    for source in &cluster.partitions {
        let chosen = chosen(cluster, source, &draft.old.partition, publish);
        match (chosen, obstacle(cluster, source).or(doubt)) {
            (Some(name), _) => public.push(Published { name, source }),
            (None, None) => public.push(Published {
                name: source.name.into(),
                source,
            }),
            (None, Some(why)) => {
                let note = format!("partition {}: {why}", source.name);
                draft.notes.withheld.push(note);
                draft.file.cluster.unlisted_partitions = true;
            }
        }
    }
    public
}

/// The checker would take any mistyped name for somebody's partition.
pub fn refuse_bare_pattern(publish: &[String]) -> Result<()> {
    if publish.iter().any(|name| name == ACCOUNT) {
        let why = "`{account}` alone fits every name, even a mistyped one; give the text around it, \
                   as in `owner_{account}`, or leave these partitions out";
        return Err(Diagnostic::error("import", "--publish", why).into());
    }
    Ok(())
}

/// The name under which the admin has published a partition, or now asks to. Its own wins over a pattern.
fn chosen(
    cluster: &Cluster,
    source: &SourcePartition,
    known: &[Partition],
    publish: &[String],
) -> Option<String> {
    let name = source.name;
    if known.iter().any(|known| known.name == name) {
        return Some(name.into());
    }
    let takes = |pattern: &&String| {
        let owner = owner_in(pattern, name);
        owner.is_some_and(|owner| cluster.secrets.is_account(owner))
            && obstacle(cluster, source).is_some()
    };
    // Without the associations, nothing may show why the policy's pattern took it.
    let took = |pattern: &&String| cluster.accounts.is_none() && owner_in(pattern, name).is_some();
    let mut known = known.iter().map(|known| &known.name);
    let pattern = known.find(|pattern| takes(pattern) || took(pattern));
    let pattern = pattern.or_else(|| publish.iter().find(takes)).cloned();
    pattern.or_else(|| is_asked_for(name, publish).then(|| name.into()))
}

fn owner_in<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    let pattern = Partition {
        name: pattern.into(),
        ..Partition::default()
    };
    pattern.owner_in(name)
}

pub fn is_asked_for(name: &str, publish: &[String]) -> bool {
    publish.iter().any(|wanted| glob_matches(wanted, name))
}

fn obstacle(cluster: &Cluster, partition: &SourcePartition) -> Option<&'static str> {
    match partition.restriction {
        Some(Restriction::Accounts) => Some("it is restricted to accounts"),
        Some(Restriction::Groups) => Some("it is restricted to groups"),
        Some(Restriction::RootOnly) => Some("it is for root only"),
        _ if partition.is_hidden => Some("it is hidden"),
        _ if partition.sight == Sight::Glimpsed && !partition.is_default => {
            Some("sinfo does not show who may use it; add `scontrol -a show partition`")
        }
        _ => cluster.secrets.are_in(partition.name).then_some(REVEALING),
    }
}

/// Which partitions use each QOS.
pub struct QosUses<'a> {
    cluster: &'a Cluster<'a>,
    /// By those that are published under their own names.
    open: BTreeSet<&'a str>,
    any: BTreeSet<&'a str>,
}

impl<'a> QosUses<'a> {
    pub fn of(cluster: &'a Cluster, public: &[Published<'a>]) -> Self {
        let named = public.iter().filter(|one| one.name == one.source.name);
        let open = named.flat_map(|one| one.source.used_qos());
        let any = cluster
            .partitions
            .iter()
            .flat_map(SourcePartition::used_qos);
        Self {
            cluster,
            open: open.map(String::as_str).collect(),
            any: any.map(String::as_str).collect(),
        }
    }

    /// Why the name of a QOS is private, if it is.
    pub fn obstacle(&self, name: &str) -> Option<&'static str> {
        let cluster = self.cluster;
        if cluster.secrets.are_in(name) {
            return Some(REVEALING);
        }
        if name == NORMAL || self.open.contains(name) {
            return None;
        }
        if let Some(grants) = &cluster.grants {
            match grants.accounts_with(name) {
                _ if grants.is_everyones(name) => return None,
                0 => {}
                1 => return Some("it is granted to a single account"),
                _ => return None,
            }
        } else if cluster.survey.partitions.is_empty() {
            return Some("nothing shows who uses it; add `sacctmgr -P show assoc tree`");
        }
        let is_used = self.any.contains(name);
        is_used.then_some("only partitions that were left out use it")
    }
}
