//! From what a rule speaks of to the options that a reader writes.

use super::truth::Doubt;
use crate::engine::policy::rule::{Amount, Habit, JobOpt, Label, Test};
use crate::engine::request::Opt;
use crate::engine::request::shape::MemoryRequest;
use crate::engine::routing::Case;
use crate::engine::routing::amounts::Resource;
use crate::engine::units::Memory;

/// The usual spelling comes first.
pub(super) fn spellings(option: JobOpt) -> &'static [Opt] {
    match option {
        JobOpt::Account => &[Opt::Account],
        JobOpt::Array => &[Opt::Array],
        JobOpt::Constraint => &[Opt::Constraint],
        JobOpt::CpusPerGpu => &[Opt::CpusPerGpu],
        JobOpt::CpusPerTask => &[Opt::CpusPerTask],
        JobOpt::Dependency => &[Opt::Dependency],
        JobOpt::Exclude => &[Opt::Exclude],
        JobOpt::Exclusive => &[Opt::Exclusive],
        JobOpt::Gpus => &[Opt::Gpus],
        JobOpt::GpusPerTask => &[Opt::GpusPerTask],
        JobOpt::Gres => &[Opt::Gres, Opt::GpusPerNode],
        JobOpt::Licenses => &[Opt::Licenses],
        JobOpt::Mem => &[Opt::Mem],
        JobOpt::AllMemory => &[Opt::Mem, Opt::MemPerCpu],
        JobOpt::MemPerCpu => &[Opt::MemPerCpu],
        JobOpt::MemPerGpu => &[Opt::MemPerGpu],
        JobOpt::NoRequeue => &[Opt::NoRequeue],
        JobOpt::Nodelist => &[Opt::Nodelist, Opt::Nodefile],
        JobOpt::Nodes => &[Opt::Nodes],
        JobOpt::Ntasks => &[
            Opt::Ntasks,
            Opt::NtasksPerNode,
            Opt::NtasksPerGpu,
            Opt::GpusPerTask,
        ],
        JobOpt::NtasksPerNode => &[Opt::NtasksPerNode],
        JobOpt::Partition => &[Opt::Partition],
        JobOpt::Qos => &[Opt::Qos],
        JobOpt::Requeue => &[Opt::Requeue],
        JobOpt::Reservation => &[Opt::Reservation],
        JobOpt::Time => &[Opt::Time],
        JobOpt::TimeMin => &[Opt::TimeMin],
        JobOpt::Tmp => &[Opt::Tmp],
        JobOpt::Wckey => &[Opt::Wckey],
    }
}

pub(super) fn usual(option: JobOpt) -> Opt {
    spellings(option).first().copied().unwrap_or(Opt::Partition)
}

pub(super) fn of_label(label: Label) -> Opt {
    match label {
        Label::Partition => Opt::Partition,
        Label::Qos => Opt::Qos,
        Label::Account => Opt::Account,
        Label::Reservation => Opt::Reservation,
        Label::JobName => Opt::JobName,
    }
}

/// The options that a finding about this test can point at.
pub(super) fn behind(test: Test) -> Vec<Opt> {
    let of_amount = |amount| match amount {
        Amount::Time => &[Opt::Time],
        Amount::Nodes => Resource::Nodes.options(),
        Amount::Tasks => spellings(JobOpt::Ntasks),
        Amount::Cpus | Amount::CpusPerNode => Resource::Cpus.options(),
        Amount::CpusPerGpu => &[Opt::CpusPerGpu, Opt::CpusPerTask, Opt::Ntasks],
        Amount::Gpus | Amount::GpusPerNode => Opt::GPUS,
        Amount::ArrayTasks => &[Opt::Array],
        Amount::Memory | Amount::MemoryPerNode | Amount::MemoryPerCpu | Amount::MemoryPerGpu => {
            Opt::MEMORY
        }
    };
    match test {
        Test::Named(label, _) => vec![of_label(label)],
        Test::Given(options) => options
            .iter()
            .flat_map(|&its| spellings(its))
            .copied()
            .collect(),
        Test::Within(amount, _) => of_amount(amount).to_vec(),
        Test::Habit(Habit::MemoryAboveDefault) => Opt::MEMORY.to_vec(),
        Test::Absent(_) | Test::Kind(_) | Test::Fact(..) | Test::Habit(_) => Vec::new(),
    }
}

pub(super) fn has_any(case: Case, options: &[JobOpt]) -> Result<bool, Doubt<'static>> {
    if options.iter().any(|&option| has(case, option)) {
        return Ok(true);
    }
    let may_be_zero = case.request.is_open(Opt::Mem) || case.request.is_open(Opt::MemPerCpu);
    if may_be_zero && options.contains(&JobOpt::AllMemory) {
        return Err(Doubt::OpenValue);
    }
    Ok(false)
}

/// As far as a plugin can tell: sbatch works some options out from others, and drops those that are empty.
pub(super) fn has(case: Case, option: JobOpt) -> bool {
    let Case { request, shape, .. } = case;
    let has_value = |&its: &Opt| request.has(its) && request.text(its) != Some("");
    match option {
        JobOpt::AllMemory => shape.memory == Some(MemoryRequest::PerNode(Memory(0))),
        JobOpt::Exclusive => shape.whole_nodes,
        JobOpt::Requeue | JobOpt::NoRequeue => request.has(usual(option)),
        JobOpt::Time => request.is_time_limited(),
        JobOpt::Nodes if shape.max_nodes.is_some() => true,
        JobOpt::Ntasks if shape.tasks.is_some() => true,
        JobOpt::CpusPerTask if shape.cpus_per_task > 1 => true,
        JobOpt::GpusPerTask | JobOpt::Ntasks if shape.gpus_per_task > 0 => true,
        JobOpt::Gres if request.text(Opt::Gres) == Some("none") => request.has(Opt::GpusPerNode),
        _ => spellings(option).iter().any(has_value),
    }
}
