//! Why a job does not fit a partition's nodes, in words.

use super::fit::{GPU_OPTIONS, NO_SUCH_GPU, NO_SUCH_NODE, NODE_SHARE};
use super::host::{Host, Misfit};
use super::{Case, Trial};
use crate::engine::finding::Finding;
use crate::engine::request::Opt;
use crate::engine::text::{code, counted};
use crate::engine::units::Memory;

const CPU_OPTIONS: &[Opt] = &[
    Opt::NtasksPerNode,
    Opt::CpusPerTask,
    Opt::CpusPerGpu,
    Opt::Mincpus,
    Opt::Ntasks,
];

pub(super) fn over_cpu_share(case: Case, trial: &Trial) -> Finding {
    let most = trial.partition.max_cpus_per_node.unwrap_or(0);
    let message = format!(
        "{} allows {} on one node.",
        code(&trial.name),
        counted(most, "CPU")
    );
    let options = [
        Opt::Exclusive,
        Opt::CpusPerTask,
        Opt::NtasksPerNode,
        Opt::Ntasks,
    ];
    NODE_SHARE
        .says(message)
        .at(case.request.first_span(&options))
}

pub(super) fn does_not_spread(case: Case, trial: &Trial, hosts: &[Host]) -> Finding {
    let standing = trial.partition.standing_of_nodes();
    let mut message = format!(
        "The job's tasks, memory and GPUs do not fit on the nodes that it can have in {}{}.",
        code(&trial.name),
        standing.suffix()
    );
    if let Some(tasks) = hosts.iter().filter_map(Host::tasks_by_gpus).max() {
        message += &format!(
            " The CPUs that come with its GPUs serve at most {} on a node; `--cpus-per-task` would take their place.",
            counted(tasks, "task")
        );
    }
    let span = case
        .request
        .first_span(&[Opt::Nodes, Opt::Ntasks, Opt::Gpus]);
    NO_SUCH_NODE.says(message).at(span)
}

pub(super) fn explain(case: Case, trial: &Trial, hosts: &[Host], misfit: Misfit) -> Finding {
    let request = case.request;
    let mut name = code(&trial.name);
    if hosts.len() < trial.partition.nodes.len() {
        name += " with these features";
    }
    let mark = trial.partition.standing_of_nodes().suffix();
    let nearest = || hosts.iter().filter(|host| host.check() == Err(misfit));
    let largest = |size: fn(&Host) -> u64| nearest().map(size).max().unwrap_or(0);
    let finding =
        |message: String, options| NO_SUCH_NODE.says(message).at(request.first_span(options));
    match misfit {
        Misfit::Layout => finding(
            format!("No node of {name} has that many sockets, cores or threads{mark}."),
            &[
                Opt::ThreadsPerCore,
                Opt::CoresPerSocket,
                Opt::SocketsPerNode,
                Opt::ExtraNodeInfo,
            ],
        ),
        Misfit::Disk => {
            let most = Memory(largest(|host| host.node.tmp_disk.unwrap_or_default().0));
            let message = match most {
                Memory(0) => format!("Slurm knows of no local disk on the nodes of {name}{mark}."),
                _ => format!(
                    "No node of {name} has more than {} of disk{mark}.",
                    most.in_words()
                ),
            };
            finding(message, &[Opt::Tmp])
        }
        Misfit::Gres => NO_SUCH_GPU
            .says(format!(
                "No node of {name} has all that `--gres` asks for{mark}."
            ))
            .at(request.first_span(&[Opt::Gres, Opt::GpusPerNode])),
        Misfit::Gpus => finding(
            format!(
                "No node of {name} has that many suitable GPUs; the most is {}{mark}.",
                largest(|host| host.gpus())
            ),
            GPU_OPTIONS,
        ),
        Misfit::Cpus => finding(
            format!(
                "The largest node of {name} has {} CPUs{mark}, and the job needs more on one node.",
                largest(|host| host.usable_cpus())
            ),
            CPU_OPTIONS,
        ),
        Misfit::CpuShare => over_cpu_share(case, trial),
        Misfit::Memory => {
            let most = Memory(largest(|host| host.memory().0));
            let message = format!(
                "The largest node of {name} has {} MiB ({}){mark}, and the job needs more on one node.",
                most.0,
                most.in_words()
            );
            let options = &[
                Opt::Mem,
                Opt::MemPerCpu,
                Opt::MemPerGpu,
                Opt::Exclusive,
                Opt::CpusPerTask,
            ];
            let setting = request.get(Opt::Mem);
            let edits = setting.map(|setting| setting.with_value(&most.to_string()));
            finding(message, options).offer(format!("Ask for `{most}`"), edits.unwrap_or_default())
        }
    }
}
