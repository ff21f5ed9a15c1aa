//! Fills `[[partition]]`, and the default partition.

use super::classes::{self, Gap, mark, tidy};
use super::cluster::Cluster;
use super::draft::Draft;
use super::memory::{GpuDefaults, MemoryRule};
use super::qos::Names;
use super::record::{Record, Result};
use super::source::{Sight, SourcePartition};
use super::visibility::Published;
use super::{billing, kinds, selection};
use crate::engine::policy::unmodelled::Scope;
use crate::engine::policy::{ACCOUNT, Figure, Interruption, Node, Partition, Selection};
use crate::engine::units::Duration;
use serde_json::{Value, json};

pub fn fill(
    cluster: &Cluster,
    public: &[Published],
    names: &Names,
    draft: &mut Draft,
) -> Result<()> {
    let old = draft.old;
    let mut done: Vec<&str> = Vec::new();
    for Published { name, .. } in public {
        if done.contains(&name.as_str()) {
            continue;
        }
        done.push(name);
        let place = old.partition.iter().position(|known| known.name == *name);
        let known = place.map(|place| &old.partition[place]);
        let mut members = Vec::new();
        for published in public.iter().filter(|other| other.name == *name) {
            members.push(translate(cluster, published, known, names, draft)?);
        }
        let partition = in_common(members, known);
        match place {
            Some(place) => draft.file.partition[place] = partition,
            None => draft.file.partition.push(partition),
        }
    }
    if !cluster.partitions.is_empty() {
        let is_gone = |known: &&Partition| !known.staged && !done.contains(&known.name.as_str());
        let gone = old.partition.iter().filter(is_gone);
        draft
            .notes
            .gone
            .extend(gone.map(|known| format!("partition {}", known.name)));
        fill_default(cluster, public, draft);
    }
    Ok(())
}

fn fill_default(cluster: &Cluster, public: &[Published], draft: &mut Draft) {
    // Of several, Slurm takes the last.
    let default = cluster.partitions.iter().rfind(|source| source.is_default);
    let name = default.map(|source| source.name);
    if let Some(published) = public.iter().find(|one| Some(one.name.as_str()) == name) {
        draft.file.defaults.partition = Some(Figure::published(published.name.clone()));
    } else if !cluster.survey.may_have_plugin() {
        draft.file.defaults.partition = None;
    }
}

fn translate(
    cluster: &Cluster,
    published: &Published,
    known: Option<&Partition>,
    names: &Names,
    draft: &mut Draft,
) -> Result<Partition> {
    let source = published.source;
    let mut partition = known.cloned().unwrap_or_default();
    partition.name = published.name.clone();
    if source.sight == Sight::Glimpsed {
        fill_glimpse(source.record, &mut partition)?;
    } else {
        partition.unchecked = classes::unchecked(Scope::Partition, source.record);
        fill_limits(source, &mut partition)?;
        fill_memory(cluster, source.record, &mut partition)?;
        fill_selection(source.record, draft, &mut partition);
        fill_qos(source, names, &mut partition);
        // Without a fact, a pattern is for its owners alone.
        if known.is_none() || published.name == source.name {
            fill_access(source, draft, &mut partition);
        }
    }
    let has_private_features = |node: &Node| node.unchecked.contains(&Gap::WithheldFeatures.name());
    let would_reveal =
        partition.nodes.iter().any(has_private_features) && draft.knew_more_names(cluster.survey);
    match cluster.hardware.of_partition(source) {
        Some(_) if would_reveal => {
            let note = format!(
                "which features of {} are private: add `sacctmgr -P show assoc tree`",
                source.name
            );
            draft.notes.unseen.push(note);
        }
        Some(nodes) => {
            partition.empty = nodes.is_empty();
            partition.nodes = kinds::merged(nodes);
        }
        None => {
            let note = format!("the nodes of {}: add `scontrol -a show node`", source.name);
            draft.notes.unseen.push(note);
        }
    }
    let seen = cluster.preemptions.of_partition(source)?;
    partition.preemption = match known {
        None => seen,
        Some(known) if source.sight == Sight::Glimpsed => known.preemption.clone(),
        Some(known) => {
            let place = format!("partition {}", source.name);
            let old = known.preemption.as_ref();
            cluster.preemptions.settle(old, seen, &place, draft)
        }
    };
    Ok(partition)
}

/// The little that `sinfo` shows.
fn fill_glimpse(row: &Record, partition: &mut Partition) -> Result<()> {
    if row.has("TIMELIMIT") {
        partition.max_time = row.time("TIMELIMIT")?.map(Figure::published);
    }
    if row.has("DEFAULTTIME") {
        partition.default_time = row.time("DEFAULTTIME")?.map(Figure::published);
    }
    if row.has("AVAIL") {
        partition.closed = !row.is("AVAIL", "up");
    }
    Ok(())
}

fn fill_limits(source: &SourcePartition, partition: &mut Partition) -> Result<()> {
    let record = source.record;
    let max_time = record
        .time("MaxTime")?
        .map_or(Duration::UNLIMITED, Duration::as_limit);
    let default_time = record.time("DefaultTime")?.map(Duration::as_limit);
    partition.max_time = Some(Figure::published(max_time));
    partition.default_time = default_time.map(Figure::published);
    partition.min_nodes = record.number("MinNodes")?.filter(|&count| count > 1);
    partition.max_nodes = record.number("MaxNodes")?;
    partition.max_cpus_per_node = record.number("MaxCPUsPerNode")?;
    partition.tier = Some(source.tier).filter(|&tier| tier != 1);
    partition.closed = record.is_any("State", &["DOWN", "DRAIN", "INACTIVE"]);
    partition.needs_reservation = record.is_on("ReqResv")?;
    partition.billing = billing::weights(record)?;
    Ok(())
}

fn fill_memory(cluster: &Cluster, record: &Record, partition: &mut Partition) -> Result<()> {
    let default = MemoryRule::default_of(record)?;
    partition.default_mem_per_cpu = default.per_cpu().map(Figure::published);
    partition.default_mem_per_node = default.per_node().map(Figure::published);
    let for_each_gpu = GpuDefaults::of(record)?;
    partition.default_cpus_per_gpu = for_each_gpu.cpus;
    partition.default_mem_per_gpu = for_each_gpu.memory;

    let survey = cluster.survey;
    let limit = match MemoryRule::limit_of(record)? {
        MemoryRule::Unset if survey.shows("MaxMemPerCPU") || survey.shows("MaxMemPerNode") => {
            MemoryRule::limit_of(&survey.settings)?
        }
        MemoryRule::Unset => return Ok(()),
        own => own,
    };
    partition.max_mem_per_cpu = limit.per_cpu();
    partition.max_mem_per_node = limit.per_node();
    Ok(())
}

fn fill_selection(record: &Record, draft: &Draft, partition: &mut Partition) {
    partition.whole_nodes = record.is(record.which(&["OverSubscribe", "Shared"]), "EXCLUSIVE")
        || record.is_any("Exclusive", &["NODE", "TOPO"]);
    // Slurm lets a partition choose only between cores and sockets.
    let slurm = &draft.file.slurm;
    let may_choose = matches!(
        slurm.selection.unwrap_or_default(),
        Selection::Cores | Selection::Sockets
    );
    partition.selection = selection::unit(record).filter(|_| may_choose);
    let differs = selection::counts_memory(record) == slurm.ignores_memory;
    mark(
        &mut partition.unchecked,
        Gap::OwnMemoryRule,
        partition.selection.is_some() && differs,
    );
}

fn fill_qos(source: &SourcePartition, names: &Names, partition: &mut Partition) {
    let really_allowed = source.allow_qos.iter().flatten();
    let allowed = names.of(really_allowed.clone(), partition.allow_qos.iter().flatten());
    let mut denied = names.of(&source.deny_qos, &partition.deny_qos);
    let mut limiting = names.of(&source.limits_qos, &partition.limits_qos);
    let is_lost = names.has_lost(really_allowed, &allowed)
        || names.has_lost(&source.deny_qos, &denied)
        || names.has_lost(&source.limits_qos, &limiting);
    mark(&mut partition.unchecked, Gap::WithheldQOS, is_lost);

    denied.retain(|name| !names.is_lump(name));
    partition.allow_qos = source.allow_qos.is_some().then_some(allowed);
    partition.deny_qos = denied;
    partition.limits_qos = limiting.pop();
}

/// A fact of the admin's own stays.
fn fill_access(source: &SourcePartition, draft: &mut Draft, partition: &mut Partition) {
    let shown = partition.name.replace(ACCOUNT, "GROUP");
    let fact = format!("may-use-{}", shown.to_lowercase());
    if source.restriction.is_none() {
        partition.access.take_if(|access| *access == fact);
    } else if partition.access.is_none() {
        partition.access = Some(draft.ask(fact, format!("May your account use `{shown}`?")));
    }
}

/// Partitions under one pattern keep what they have in common. Any other key stays as it was, or else is marked.
fn in_common(mut members: Vec<Partition>, known: Option<&Partition>) -> Partition {
    if members.len() < 2 {
        return members.pop().unwrap_or_default();
    }
    let lists = members
        .iter_mut()
        .map(|member| std::mem::take(&mut member.unchecked));
    let mut unchecked: Vec<String> = lists.flatten().collect();
    let access = members.iter().find_map(|member| member.access.clone());
    let tables: Vec<Value> = members.iter().map(|member| json!(member)).collect();
    let blank = json!(Partition::default());
    let mut common = json!(known.cloned().unwrap_or_default());
    for (key, value) in common.as_object_mut().into_iter().flatten() {
        if tables.iter().all(|table| table[key] == tables[0][key]) {
            *value = tables[0][key].clone();
        } else if *value == blank[key] {
            match key.as_str() {
                "access" => *value = json!(access),
                "preemption" => *value = json!({ "mode": Interruption::Unknown }),
                "limits_qos" | "allow_qos" | "deny_qos" => unchecked.push(Gap::VaryingQOS.name()),
                // Every answer says so where these are missing.
                "nodes" | "max_time" => {}
                _ => unchecked.push(Gap::VaryingFigures.name()),
            }
        }
    }
    Partition {
        unchecked: tidy(unchecked),
        ..serde_json::from_value(common).unwrap_or_default()
    }
}
