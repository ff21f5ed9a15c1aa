//! Sorts nodes into kinds, which have no names.

use super::classes::{self, Gap, mark};
use super::gres::{self, Amounts};
use super::record::{Record, Result};
use super::secrets::Secrets;
use super::source::{SourcePartition, name_in_sinfo};
use super::survey::Survey;
use crate::admin::written::identity;
use crate::engine::policy::Node;
use crate::engine::policy::unmodelled::Scope;
use crate::engine::units::Memory;
use std::collections::{BTreeMap, BTreeSet};

/// Slurm counts a node's CPUs in 16 bits.
const MOST_CPUS: u64 = u16::MAX as u64;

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

/// How a node's CPUs are arranged.
struct Layout {
    cpus: u64,
    sockets: u64,
    /// The CPUs in each core: 1 where threads do not count.
    threads: u64,
}

impl Layout {
    /// Fills in what is missing, and corrects a number of CPUs that fits nothing, as Slurm does.
    fn read(record: &Record) -> Result<Self> {
        let count = |key| -> Result<Option<u64>> {
            Ok(record.number(key)?.map(|count| count.clamp(1, MOST_CPUS)))
        };
        let stated = count(record.which(&["CPUTot", "CPUs", "Procs"]))?;
        let boards = count("Boards")?.unwrap_or(1);
        let cores = count("CoresPerSocket")?.unwrap_or(1);
        let threads = count("ThreadsPerCore")?.unwrap_or(1);
        let on_boards = count("SocketsPerBoard")?.map(|sockets| sockets * boards);
        let inferred = stated
            .filter(|cpus| cpus.is_multiple_of(cores * threads))
            .map(|cpus| cpus / (cores * threads));
        let sockets = on_boards
            .or(count("Sockets")?)
            .or(inferred)
            .unwrap_or(boards);

        let all_cores = sockets.saturating_mul(cores);
        let all_threads = all_cores.saturating_mul(threads);
        let fits = |cpus: &u64| record.has("CPUTot") || [sockets, all_cores].contains(cpus);
        let cpus = stated.filter(fits).unwrap_or(all_threads).min(MOST_CPUS);
        Ok(Self {
            cpus,
            sockets,
            threads: if cpus > all_cores { threads } else { 1 },
        })
    }

    /// Slurm keeps whole cores for the system.
    fn reserved(&self, record: &Record) -> Result<u64> {
        let listed = record.parsed("CpuSpecList", "a list such as `0-1,32`", |list| {
            self.cores_of(list)
        })?;
        let cores = listed.or(record.number("CoreSpecCount")?).unwrap_or(0);
        let effective = record.number("CPUEfctv")?.unwrap_or(self.cpus);
        let reserved = (cores * self.threads).max(self.cpus.saturating_sub(effective));
        Ok(reserved.min(self.cpus - 1))
    }

    /// How many cores a list of CPUs touches.
    fn cores_of(&self, list: &str) -> Option<u64> {
        let mut ranges = BTreeSet::new();
        for range in list.split(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let core = |cpu: &str| Some(u64::from(cpu.parse::<u16>().ok()?) / self.threads);
            ranges.insert((core(first)?, core(last)? + 1));
        }
        let (mut count, mut counted_to) = (0, 0);
        for (start, end) in ranges {
            count += end.saturating_sub(start.max(counted_to));
            counted_to = end.max(counted_to);
        }
        Some(count)
    }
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
