//! Sorts nodes into kinds, which have no names.

use super::classes::{self, Gap, mark};
use super::gres::{self, Amounts};
use super::layout::Layout;
use super::record::{Record, Result};
use super::secrets::Secrets;
use super::source::{SourcePartition, name_in_sinfo};
use super::survey::Survey;
use crate::admin::written::identity;
use crate::engine::policy::Node;
use crate::engine::policy::unmodelled::Scope;
use crate::engine::units::Memory;
use std::collections::BTreeMap;

pub struct Hardware<'a> {
    survey: &'a Survey,
    kinds: Vec<Node>,
    /// Where each distinct kind is in `kinds`.
    places: BTreeMap<Vec<u8>, usize>,
    /// The kind of each of the survey's node lines. `None` for nodes that are only planned.
    of_lines: Vec<Option<usize>>,
    /// The kinds that `sinfo` shows in each partition, each with a count. `None` where a row is too vague.
    in_sinfo: BTreeMap<&'a str, Vec<Option<(usize, u64)>>>,
}

impl<'a> Hardware<'a> {
    pub fn of(survey: &'a Survey, secrets: &Secrets) -> Result<Self> {
        let mut hardware = Self {
            survey,
            kinds: Vec::new(),
            places: BTreeMap::new(),
            of_lines: Vec::new(),
            in_sinfo: BTreeMap::new(),
        };
        for line in &survey.node_lines {
            let kind = hardware.place(configured(line, secrets)?);
            let exists = !line.is("State", "FUTURE");
            hardware.of_lines.push(exists.then_some(kind));
        }
        // Without that column a row would claim that there are no GPUs.
        for row in survey.sinfo.iter().filter(|row| row.has("GRES")) {
            let count = row.number("NODES").ok().flatten().unwrap_or(1);
            let kind = glimpsed(row, secrets).map(|node| (hardware.place(node), count));
            let rows = hardware.in_sinfo.entry(name_in_sinfo(row)).or_default();
            rows.push(kind);
        }
        Ok(hardware)
    }

    fn place(&mut self, node: Node) -> usize {
        *self.places.entry(identity(&node)).or_insert_with(|| {
            self.kinds.push(node);
            self.kinds.len() - 1
        })
    }

    /// The kinds of node in a partition, if every one is known.
    pub fn of_partition(&self, partition: &SourcePartition) -> Option<Vec<Node>> {
        let is_described = partition.record.has("PartitionName");
        let described = self.of_hosts(&partition.hosts).filter(|_| is_described);
        described.or_else(|| {
            let rows = self.in_sinfo.get(partition.name)?.iter().copied();
            Some(self.counted(rows.collect::<Option<_>>()?))
        })
    }

    pub fn of_cluster(&self) -> Option<Vec<Node>> {
        let nodes = self.of_hosts(self.survey.nodes.keys());
        nodes.filter(|nodes| !nodes.is_empty())
    }

    fn of_hosts<'h>(&self, hosts: impl IntoIterator<Item = &'h String>) -> Option<Vec<Node>> {
        let mut hosts = Vec::from_iter(hosts);
        hosts.sort_by_cached_key(|host| slurm_order(host));
        let mut kinds = Vec::new();
        for host in hosts {
            let kind = self.of_lines[*self.survey.nodes.get(host)?];
            kinds.extend(kind.map(|kind| (kind, 1)));
        }
        Some(self.counted(kinds))
    }

    /// Each kind once, in the order of its first node.
    fn counted(&self, kinds: Vec<(usize, u64)>) -> Vec<Node> {
        let mut totals = BTreeMap::new();
        for &(kind, count) in &kinds {
            *totals.entry(kind).or_default() += count;
        }
        let with_total = |(kind, _)| {
            Some(Node {
                count: Some(totals.remove(&kind)?),
                ..self.kinds[kind].clone()
            })
        };
        kinds.into_iter().filter_map(with_total).collect()
    }
}

/// Slurm sorts its nodes by name, with `n9` before `n10`.
fn slurm_order(host: &str) -> Vec<u8> {
    const DIGITS: usize = 10;
    let mut key = Vec::new();
    let runs = host.as_bytes();
    for run in runs.chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()) {
        if run.iter().all(u8::is_ascii_digit) {
            key.resize(key.len() + DIGITS.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}

/// From slurm.conf or scontrol.
fn configured(record: &Record, secrets: &Secrets) -> Result<Node> {
    let layout = Layout::read(record)?;
    let reserved_cpus = layout.reserved(record)?;
    let memory = record.number("RealMemory")?.unwrap_or(1).max(1);
    let reserved_memory = record
        .number("MemSpecLimit")?
        .filter(|&limit| limit < memory);
    let mut node = Node {
        cpus: layout.cpus - reserved_cpus,
        reserved_cpus,
        memory: Memory(memory - reserved_memory.unwrap_or(0)),
        reserved_memory: Memory(reserved_memory.unwrap_or(0)),
        tmp_disk: Some(Memory(record.number("TmpDisk")?.unwrap_or(0))),
        sockets: Some(layout.sockets),
        threads_per_core: Some(layout.threads).filter(|&threads| threads > 1),
        unchecked: classes::unchecked(Scope::Node, record),
        ..Node::default()
    };
    let gres = record.parsed("Gres", "a list such as `gpu:a100:4`", gres::amounts)?;
    add_gres(&mut node, gres.unwrap_or_default());
    let key = record.which(&["AvailableFeatures", "Features", "Feature"]);
    add_features(&mut node, record.list(key), secrets);
    Ok(node)
}

/// From a row of `sinfo`, in which `48+` stands for several sizes.
fn glimpsed(row: &Record, secrets: &Secrets) -> Option<Node> {
    let number = |key| row.number(key).ok().flatten().filter(|&number| number > 0);
    let mut node = Node {
        cpus: number("CPUS")?,
        memory: Memory(number("MEMORY")?),
        ..Node::default()
    };
    let layout = row.text("S:C:T").unwrap_or_default().split(':');
    let layout: Vec<u64> = layout
        .filter_map(|count| count.parse::<u16>().ok().map(u64::from))
        .collect();
    if let [sockets, cores, threads] = layout[..] {
        node.sockets = Some(sockets);
        node.threads_per_core = (threads > 1 && node.cpus > sockets * cores).then_some(threads);
    }
    add_gres(
        &mut node,
        gres::amounts(row.text("GRES").unwrap_or_default())?,
    );
    if row.has("AVAIL_FEATURES") {
        add_features(&mut node, row.list("AVAIL_FEATURES"), secrets);
    }
    Some(node)
}

fn add_gres(node: &mut Node, amounts: Amounts) {
    let mut others = Amounts::new();
    for (name, count) in amounts.into_iter().filter(|&(_, count)| count > 0) {
        let kind = name.strip_prefix("gpu:");
        if name == "gpu" || kind.is_some() {
            node.gpus = node.gpus.saturating_add(count);
            node.gpu_types.extend(kind.map(|kind| (kind.into(), count)));
        } else {
            others.insert(name, count);
        }
    }
    if node.gpu_types.values().eq([&node.gpus]) {
        node.gpu_type = node.gpu_types.pop_first().map(|(kind, _)| kind);
    }
    node.gres = Some(others);
}

fn add_features<'a>(node: &mut Node, all: impl Iterator<Item = &'a str>, secrets: &Secrets) {
    let (private, public): (Vec<_>, Vec<_>) = all.partition(|name| secrets.are_in(name));
    node.features = Some(classes::tidy(
        public.into_iter().map(String::from).collect(),
    ));
    mark(
        &mut node.unchecked,
        Gap::WithheldFeatures,
        !private.is_empty(),
    );
}
