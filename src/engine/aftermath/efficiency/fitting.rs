//! Runs a suggestion through the checker, and holds it back where the cluster would not take it.

use super::Group;
use super::suggestion::{Caveat, Flags, Suggestion, as_asked, longest};
use crate::engine::aftermath::sacct::{Attempt, NEARLY_ALL};
use crate::engine::aftermath::{printed_partition, public_name};
use crate::engine::check::{Input, check_request};
use crate::engine::finding::Verdict;
use crate::engine::policy::{Partition, Policy};
use crate::engine::text::decimal;
use crate::engine::units::{Duration, Memory};
use std::collections::BTreeMap;

/// Different requests in one paste. Further suggestions say that they were not checked.
const MOST_CHECKS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Time,
    Memory,
}

/// A job needs more of something than it can have where it ran.
#[derive(Clone, Debug, PartialEq)]
pub struct Ceiling {
    pub resource: Resource,
    /// In words.
    pub most: String,
    /// A partition that would take the whole suggestion.
    pub elsewhere: Option<String>,
}

impl Resource {
    /// In minutes or MiB, the steps in which Slurm counts it.
    fn of(self, flags: Flags) -> Option<u64> {
        match self {
            Self::Time => flags.time.map(|time| time.0.div_ceil(60)),
            Self::Memory => flags.memory.map(|memory| memory.0),
        }
    }

    fn set(self, mut flags: Flags, amount: Option<u64>) -> Flags {
        match self {
            Self::Time => flags.time = amount.map(Duration::minutes),
            Self::Memory => flags.memory = amount.map(Memory),
        }
        flags
    }

    fn in_words(self, amount: u64) -> String {
        match self {
            Self::Time => Duration::minutes(amount).in_words(),
            Self::Memory => Memory(amount).in_words(),
        }
    }

    fn was_nearly_used_up(self, group: &Group) -> bool {
        let used = match self {
            Self::Time => group.highest(|run| run.time_efficiency()),
            Self::Memory => group.memory_efficiency(),
        };
        used >= Some(NEARLY_ALL) && group.last_runs().all(Attempt::ended_well)
    }

    fn has_run_out(self, group: &Group) -> bool {
        match self {
            Self::Time => group.any(|run| run.timed_out()),
            Self::Memory => group.any(|run| run.ran_out_of_memory()),
        }
    }
}

pub struct Fitter<'p> {
    policy: &'p Policy,
    /// The codes of the findings that stop each request.
    obstacles: BTreeMap<String, Vec<&'static str>>,
}

impl<'p> Fitter<'p> {
    pub fn new(policy: &'p Policy) -> Self {
        Self {
            policy,
            obstacles: BTreeMap::new(),
        }
    }

    pub fn fit(&mut self, group: &mut Group) {
        self.hold_back(group);
        let Some(partition) = printed_partition(self.policy, group.partition()) else {
            return;
        };
        self.drop_what_no_node_has(group, partition);
        let limit = self.policy.time_limit(partition);
        if limit.is_some_and(|limit| group.suggestion.flags.time > Some(limit.value)) {
            group.suggestion.caveats.push(Caveat::AboveLimit);
        }
    }

    /// Without the number of nodes, the whole job's CPUs and memory were taken for those of one.
    fn drop_what_no_node_has(&mut self, group: &mut Group, partition: &Partition) {
        let flags = group.suggestion.flags;
        let time_alone = Flags {
            time: flags.time,
            ..Flags::default()
        };
        if flags != time_alone
            && self.obstacles.len() < MOST_CHECKS
            && !self.fits(group, &[partition], time_alone, flags)
        {
            group.suggestion.flags = time_alone;
        }
    }

    fn hold_back(&mut self, group: &mut Group) {
        let wanted = group.suggestion.flags;
        let had = as_it_ran(group, wanted);
        if wanted == had {
            return;
        }
        let places = match self.obstacles.len() {
            ..MOST_CHECKS => self.places(group, had),
            _ => Vec::new(),
        };
        if places.is_empty() {
            let is_raised = wanted.time > had.time || wanted.memory > had.memory;
            group
                .suggestion
                .caveats
                .extend(is_raised.then_some(Caveat::NotChecked));
            return;
        }
        if self.fits(group, &places, had, wanted) {
            return;
        }
        let is_assumed =
            group.partition().is_empty() && places.iter().any(|its| self.is_default(its));
        let mut caveats = Vec::from_iter(is_assumed.then_some(Caveat::DefaultPartition));
        let mut fitted = had;
        let mut exhausted = Vec::new();
        for resource in [Resource::Time, Resource::Memory] {
            let (Some(from), Some(to)) = (resource.of(had), resource.of(wanted)) else {
                continue;
            };
            let takes = |amount| self.fits(group, &places, had, resource.set(fitted, Some(amount)));
            let reached = farthest(from, to, takes);
            fitted = resource.set(fitted, Some(reached));
            if reached > to && !caveats.contains(&Caveat::AtTheLeast) {
                caveats.push(Caveat::AtTheLeast);
            }
            let has_run_out = resource.has_run_out(group);
            if reached < to && (has_run_out || resource.was_nearly_used_up(group)) {
                let ceiling = Ceiling {
                    resource,
                    most: resource.in_words(reached),
                    elsewhere: self.elsewhere(group, wanted),
                };
                group.ceilings.push(ceiling);
                exhausted.extend((has_run_out && reached == from).then_some(resource));
            }
        }
        // Fewer CPUs need the time that was worked out for them.
        let with_cpus = Flags {
            cpus_per_task: wanted.cpus_per_task,
            ..fitted
        };
        if fitted.time >= wanted.time && self.fits(group, &places, had, with_cpus) {
            fitted = with_cpus;
        }
        if fitted == had && !exhausted.is_empty() {
            // The same request would end the same way.
            let flags = Flags::default();
            group.suggestion = Suggestion { flags, caveats };
            return;
        }
        for resource in exhausted {
            fitted = resource.set(fitted, None);
        }
        group.suggestion.flags = fitted;
        group.suggestion.caveats.extend(caveats);
        if !group.ceilings.is_empty() {
            group
                .suggestion
                .caveats
                .retain(|&caveat| caveat != Caveat::Doubled);
        }
    }

    /// The job's partition. If the output has none, the default one if it would have taken the job, or else each that would.
    fn places(&mut self, group: &Group, had: Flags) -> Vec<&'p Partition> {
        if !group.partition().is_empty() {
            return Vec::from_iter(printed_partition(self.policy, group.partition()));
        }
        let all = self.policy.partitions.iter();
        let possible: Vec<&Partition> = all.filter(|its| self.takes(group, its, had)).collect();
        match possible.iter().find(|its| self.is_default(its)) {
            Some(&default) => vec![default],
            None => possible,
        }
    }

    fn is_default(&self, partition: &Partition) -> bool {
        let default = self.policy.defaults.partition.as_ref();
        default.is_some_and(|its| its.value == partition.name)
    }

    fn elsewhere(&mut self, group: &Group, wanted: Flags) -> Option<String> {
        let all = self.policy.partitions.iter();
        let mut plain = all.filter(|its| {
            its.preemption.is_none() && its.interactive != Some(true) && its.access.is_none()
        });
        Some(
            plain
                .find(|partition| self.takes(group, partition, wanted))?
                .name
                .clone(),
        )
    }

    fn takes(&mut self, group: &Group, partition: &Partition, flags: Flags) -> bool {
        self.obstacles_to(group, partition, flags).is_empty()
    }

    /// The job did run, so what the checker holds against it as it was comes from options that `sacct` does not show.
    fn fits(&mut self, group: &Group, places: &[&Partition], had: Flags, flags: Flags) -> bool {
        places.iter().any(|partition| {
            let before = self.obstacles_to(group, partition, had);
            let after = self.obstacles_to(group, partition, flags);
            after.iter().all(|code| before.contains(code))
        })
    }

    fn obstacles_to(
        &mut self,
        group: &Group,
        partition: &Partition,
        flags: Flags,
    ) -> Vec<&'static str> {
        let paste = group.request(self.policy, Some(partition), flags);
        if let Some(known) = self.obstacles.get(&paste) {
            return known.clone();
        }
        let input = Input {
            paste,
            ..Input::default()
        };
        let findings = check_request(self.policy, &input).findings;
        let stopping = findings.iter().filter(|its| its.verdict > Verdict::Depends);
        let codes: Vec<&str> = stopping.map(|finding| finding.rule.code).collect();
        self.obstacles.insert(input.paste, codes.clone());
        codes
    }
}

/// The flags of `wanted`, with the figures that the job had, or else used.
fn as_it_ran(group: &Group, wanted: Flags) -> Flags {
    let asked = as_asked(group);
    // Slurm stops a job a little after its limit.
    let ran = longest(group).map(|seconds| Duration::minutes((seconds as u64 / 60).max(1)));
    let held = group
        .highest(|run| run.memory.least)
        .map(|size| Memory(size.ceil() as u64));
    Flags {
        time: wanted.time.and(asked.time.or(ran)),
        cpus_per_task: wanted.cpus_per_task.and(asked.cpus_per_task),
        memory: wanted.memory.and(asked.memory.or(held)),
    }
}

/// The amount nearest to `to` that is taken, where `from` is.
fn farthest(from: u64, to: u64, mut takes: impl FnMut(u64) -> bool) -> u64 {
    if takes(to) {
        return to;
    }
    let (mut good, mut bad) = (from, to);
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        match takes(middle) {
            true => good = middle,
            false => bad = middle,
        }
    }
    good
}

impl Group<'_> {
    /// These flags, with the rest of the job as far as `sacct` shows it.
    pub fn request(&self, policy: &Policy, partition: Option<&Partition>, flags: Flags) -> String {
        let mut options = Vec::new();
        options.extend(partition.map(|its| format!("--partition={}", public_name(its))));
        let qos = self
            .last_runs()
            .next()
            .and_then(|run| policy.find_qos(run.qos));
        options.extend(
            qos.filter(|qos| !qos.protected)
                .map(|qos| format!("--qos={}", qos.name)),
        );
        let tasks = self
            .highest(|run| run.cpus)
            .filter(|_| flags.cpus_per_task.is_none());
        let counts = [
            ("nodes", self.highest(|run| Some(run.nodes)), 1.0),
            ("ntasks", tasks, 1.0),
            ("gpus", self.highest(|run| Some(run.gpus)), 0.0),
        ];
        for (option, count, usual) in counts {
            if let Some(count) = count.filter(|&count| count > usual) {
                options.push(format!("--{option}={}", decimal(count, 0)));
            }
        }
        options.push(flags.to_string());
        options.join(" ")
    }
}
