//! How a node's CPUs are arranged, and how many are kept for the system.

use super::record::{Record, Result};
use std::collections::BTreeSet;

/// Slurm counts a node's CPUs in 16 bits.
const MOST_CPUS: u64 = u16::MAX as u64;

pub struct Layout {
    pub cpus: u64,
    pub sockets: u64,
    /// The CPUs in each core: 1 where threads do not count.
    pub threads: u64,
}

impl Layout {
    /// Fills in what is missing, and corrects a number of CPUs that fits nothing, as Slurm does.
    pub fn read(record: &Record) -> Result<Self> {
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
    pub fn reserved(&self, record: &Record) -> Result<u64> {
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
