//! A condition as a list of tests: the form in which it is judged, compared and exported.

use super::{Bounds, Condition, Habit, JobKind, JobOpt, Range};
use crate::engine::units::{Duration, Memory};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test<'a> {
    /// It fits one of these patterns.
    Named(Label, &'a [String]),
    Kind(JobKind),
    Given(&'a [JobOpt]),
    Absent(&'a [JobOpt]),
    Fact(&'a str, bool),
    /// In seconds, MiB or pieces.
    Within(Amount, Bounds<u64>),
    Habit(Habit),
}

/// A name that a job has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Partition,
    Qos,
    Account,
    Reservation,
    JobName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    Time,
    Nodes,
    Tasks,
    Cpus,
    Gpus,
    Memory,
    ArrayTasks,
    CpusPerNode,
    GpusPerNode,
    MemoryPerNode,
    MemoryPerCpu,
    CpusPerGpu,
    MemoryPerGpu,
}

impl Condition {
    /// Those that say whose rule it is come first.
    pub fn tests(&self) -> Vec<Test<'_>> {
        let mut tests = Vec::new();
        for (label, patterns) in [
            (Label::Partition, &self.partition),
            (Label::Qos, &self.qos),
            (Label::Account, &self.account),
            (Label::Reservation, &self.reservation),
            (Label::JobName, &self.job_name),
        ] {
            if !patterns.is_empty() {
                tests.push(Test::Named(label, patterns));
            }
        }
        for (name, &answer) in &self.facts {
            tests.push(Test::Fact(name, answer));
        }
        tests.extend(self.kind.map(Test::Kind));
        if !self.given.is_empty() {
            tests.push(Test::Given(&self.given));
        }
        if !self.absent.is_empty() {
            tests.push(Test::Absent(&self.absent));
        }
        for (amount, bounds) in self.ranges() {
            tests.extend(bounds.map(|bounds| Test::Within(amount, bounds)));
        }
        tests.extend(self.habit.map(Test::Habit));
        tests
    }

    fn ranges(&self) -> [(Amount, Option<Bounds<u64>>); 13] {
        let count = |range: Option<Range<u64>>| Some(range?.0);
        let size = |range: Option<Range<Memory>>| Some(range?.in_base_unit(|size| size.0));
        let time = |range: Option<Range<Duration>>| Some(range?.in_base_unit(|time| time.0));
        [
            (Amount::Time, time(self.time)),
            (Amount::Nodes, count(self.nodes)),
            (Amount::Tasks, count(self.tasks)),
            (Amount::Cpus, count(self.cpus)),
            (Amount::Gpus, count(self.gpus)),
            (Amount::Memory, size(self.memory)),
            (Amount::ArrayTasks, count(self.array_tasks)),
            (Amount::CpusPerNode, count(self.cpus_per_node)),
            (Amount::GpusPerNode, count(self.gpus_per_node)),
            (Amount::MemoryPerNode, size(self.memory_per_node)),
            (Amount::MemoryPerCpu, size(self.memory_per_cpu)),
            (Amount::CpusPerGpu, count(self.cpus_per_gpu)),
            (Amount::MemoryPerGpu, size(self.memory_per_gpu)),
        ]
    }
}

impl Label {
    /// Slurm ignores the letter case of QOS and accounts.
    pub fn fits(self, patterns: &[String], name: &str) -> bool {
        patterns.iter().any(|pattern| match self {
            Self::Qos | Self::Account => {
                fits(&pattern.to_ascii_lowercase(), &name.to_ascii_lowercase())
            }
            Self::Partition | Self::Reservation | Self::JobName => fits(pattern, name),
        })
    }
}

/// `*` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = pieces.next().and_then(|start| name.strip_prefix(start)) else {
        return false;
    };
    let Some(end) = pieces.next_back() else {
        return rest.is_empty();
    };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(end))
}
