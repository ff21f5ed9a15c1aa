//! Whether a job fits a partition's nodes, and what it would be given.

use super::bounds;
use super::ceilings::Ceilings;
use super::controller::NOT_CHECKED;
use super::cost::{Bill, Cost};
use super::host::{Host, Misfit, PLENTY};
use super::limits::{self, OVER_QUOTA};
use super::outcome::Stage;
use super::{Allocation, Case, Grant, Trial, features, packing};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::policy::Node;
use crate::engine::request::Opt;
use crate::engine::request::shape::{MemoryRequest, Shape};
use crate::engine::text::{code, counted, listed};
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Memory;

rules! {
    /// `--cpus-per-task` and `--mem` must fit inside one node. A node sold as "192 GB" has less than `192G` to give.
    NO_SUCH_NODE = "no-such-node", Error, Refused, "No node of the partition is large enough.";
    /// GPUs live in their own partitions, and type names are exact. `sinfo -o "%P %G"` lists them.
    NO_SUCH_GPU = "no-such-gpu", Error, Refused, "The partition does not have this GPU or resource.";
    /// `sinfo -o "%P %f"` lists the features that `--constraint` can name.
    NO_SUCH_FEATURE = "no-such-feature", Error, Refused, "No node of the partition has this feature.";
    /// Under `MaxMemPerCPU` Slurm adds CPUs until the memory is covered, and bills them. Over `MaxMemPerNode` or
    /// `MaxCPUsPerNode` the job cannot run.
    NODE_SHARE = "node-share", Error, Refused, "The job asks for more of a node than the partition allows.";
}

const GPU_OPTIONS: &[Opt] = &[
    Opt::Gpus,
    Opt::Gres,
    Opt::GpusPerNode,
    Opt::GpusPerTask,
    Opt::GpusPerSocket,
    Opt::TresPerTask,
    Opt::CpusPerGpu,
];
const CPU_OPTIONS: &[Opt] = &[
    Opt::NtasksPerNode,
    Opt::CpusPerTask,
    Opt::CpusPerGpu,
    Opt::Mincpus,
    Opt::Ntasks,
];

/// Each allocation that the job may get. If it fits nowhere, or the nodes are not known, what it asks for.
pub(super) fn check(
    case: Case,
    trial: &mut Trial,
    shape: &Shape,
    ceilings: &Ceilings,
) -> Vec<Allocation> {
    let mut shape = shape.clone();
    let pools = features::pools(case, trial, &mut shape);
    let has_gpus = check_gpu_types(case, trial, &shape);
    let mut allocations = Vec::new();
    if trial.partition.nodes.is_empty() {
        check_cpu_share(case, trial, &shape);
    } else if has_gpus {
        allocations = select(case, trial, &shape, ceilings, &pools);
    }
    if !allocations.is_empty() {
        check_shards(case, trial, &shape);
    }
    let takes_all = shape.whole_nodes || shape.memory == Some(MemoryRequest::PerNode(Memory(0)));
    let is_sized = !allocations.is_empty() || !takes_all;
    if allocations.is_empty() {
        allocations.push(packing::unplaced(&shape));
    }
    for allocation in &mut allocations {
        allocation.billing = Bill::for_limits(case.policy, trial.partition, allocation);
    }
    let least = allocations
        .iter()
        .min_by_key(|each| (each.nodes, each.cpus));
    trial.allocation = least.cloned().unwrap_or_default();
    if is_sized {
        trial.grant = allocations.iter().map(Grant::of).reduce(Grant::joined);
        let costs = allocations
            .iter()
            .map(|each| Cost::of(case.policy, trial, each));
        let costs: Option<Vec<Cost>> = costs.collect();
        trial.cost = costs.and_then(|costs| costs.into_iter().reduce(Cost::joined));
    }
    list_what_is_missing(case, trial, &shape);
    allocations
}

fn list_what_is_missing(case: Case, trial: &mut Trial, shape: &Shape) {
    let nodes = &trial.partition.nodes;
    let some_lack = |lacks: &dyn Fn(&Node) -> bool| nodes.is_empty() || nodes.iter().any(lacks);
    if some_lack(&|node| node.illustrative) {
        trial.unchecked.push(Unchecked::NodeSizes);
    } else if trial.allocation.nodes > 1 && some_lack(&|node| node.count.is_none()) {
        trial.unchecked.push(Unchecked::NodeCount);
    }
    if shape.tmp_disk.is_some() && some_lack(&|node| node.tmp_disk.is_none()) {
        let finding = NOT_CHECKED.says("Only the cluster knows whether a node has this much disk.");
        trial.raise(finding.at(case.request.span(Opt::Tmp)));
    }
    for name in shape.gres.keys() {
        if some_lack(&|node| node.amount_of(name).is_none()) && case.may_have_gres(name) {
            let message = format!(
                "Only the cluster knows whether it has a resource {}. A GPU is `gpu:1` or `gpu:type:1`.",
                code(name)
            );
            trial.raise(NOT_CHECKED.says(message).at(case.request.span(Opt::Gres)));
        }
    }
}

/// Whether the partition may have the GPUs that the job names.
fn check_gpu_types(case: Case, trial: &mut Trial, shape: &Shape) -> bool {
    let partition = trial.partition;
    let Some(types) = partition
        .known_gpu_types()
        .filter(|_| shape.needs_gpu_nodes())
    else {
        return true;
    };
    let name = code(&trial.name);
    let standing = partition.standing_of_nodes();
    let mark = standing.suffix();
    let of_options = GPU_OPTIONS
        .iter()
        .filter_map(|&option| case.request.gpus(option));
    let named = of_options.flat_map(|gpus| gpus.kinds.keys().flatten());
    let mut named = named.chain(&shape.gpu_type);
    let message = if types.is_empty() && partition.nodes.iter().all(|node| node.gpus == 0) {
        format!("{name} has no GPUs{mark}.")
    } else if let Some(wanted) = named.find(|kind| !types.contains(&kind.as_str())) {
        let known: Vec<String> = types.into_iter().map(code).collect();
        let has = if known.is_empty() {
            "Its GPUs have no type".into()
        } else {
            format!("It has {}", listed(&known, "and"))
        };
        format!("{name} has no GPU of type {}. {has}{mark}.", code(wanted))
    } else {
        return true;
    };
    let span = case.request.first_span(GPU_OPTIONS);
    let finding = NO_SUCH_GPU.says(message).at(span);
    trial.obstruct_if_published(standing, Stage::Selection, finding);
    false
}

/// Slurm takes a job with more shards than one GPU has, but never finds them.
fn check_shards(case: Case, trial: &mut Trial, shape: &Shape) {
    let Some(&wanted) = shape.gres.get("shard") else {
        return;
    };
    let on_one_gpu = |node: &Node| node.amount_of("shard")?.checked_div(node.gpus);
    let most = trial.partition.nodes.iter().filter_map(on_one_gpu).max();
    let most = most.filter(|&most| most > 0 && wanted > most);
    if let Some(most) = most.filter(|_| !case.policy.slurm.shards_span_gpus) {
        let message = format!(
            "A job's shards on a node all come from one GPU, and a GPU in {} has {most}.",
            code(&trial.name)
        );
        let finding = NO_SUCH_GPU.says(message).at(case.request.span(Opt::Gres));
        trial.obstruct(Stage::AfterSelection, finding);
    }
}

fn over_cpu_share(case: Case, trial: &Trial) -> Finding {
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

/// `MaxCPUsPerNode` binds even where the nodes are not known.
fn check_cpu_share(case: Case, trial: &mut Trial, shape: &Shape) {
    let tasks = shape.tasks_per_node.unwrap_or(1);
    let cpus = shape.cpus_per_task.saturating_mul(tasks);
    if trial
        .partition
        .max_cpus_per_node
        .is_some_and(|most| cpus > most)
    {
        trial.obstruct(Stage::Selection, over_cpu_share(case, trial));
    }
}

fn select(
    case: Case,
    trial: &mut Trial,
    shape: &Shape,
    ceilings: &Ceilings,
    pools: &[Vec<&Node>],
) -> Vec<Allocation> {
    let partition = trial.partition;
    let host = |node| Host::new(case, partition, shape, node);
    let pack = |most_nodes| -> Vec<Allocation> {
        let in_pool = |pool: &Vec<&Node>| {
            let hosts = pool
                .iter()
                .map(|node| Host::new(case, partition, shape, node));
            let suiting: Vec<Host> = hosts.filter(|host| host.check().is_ok()).collect();
            packing::pack(shape, &suiting, most_nodes)
        };
        pools.iter().flat_map(in_pool).collect()
    };
    let of_partition = bounds::most_nodes(trial, shape).unwrap_or(PLENTY);
    let quota = limits::most_nodes(case, ceilings);
    let of_quota = quota.map_or(PLENTY, |ceiling| ceiling.limit.value);
    let allocations = pack(of_partition.min(of_quota));
    if !allocations.is_empty() {
        return allocations;
    }

    let unbounded = pack(PLENTY);
    let hosts: Vec<Host> = pools.iter().flatten().copied().map(host).collect();
    let is_explained = trial.meets(&[Stage::PartitionSize, Stage::PartitionNodes]);
    let mut stage = Stage::Selection;
    let finding = if let Some(nodes) = unbounded.iter().map(|each| each.nodes).min() {
        match quota {
            _ if is_explained || packing::unplaced(shape).nodes > of_quota => return unbounded,
            Some(ceiling) if of_quota < of_partition => {
                let message = format!(
                    "The job needs {}, but {} allows {}.",
                    counted(nodes, "node"),
                    ceiling.holder_in_words(trial),
                    counted(of_quota, "node")
                );
                let span = case.request.first_span(&[Opt::Nodes, Opt::Ntasks]);
                OVER_QUOTA.says(message).at(span)
            }
            _ if bounds::may_be_lifted(case, trial) => {
                let finding = bounds::over_most_nodes(case, trial, of_partition);
                let message = finding.message
                    + " Its QOS lifts that for certain only if the job gives `--nodes`.";
                trial.raise(Finding { message, ..finding }.making(Verdict::Depends));
                return unbounded;
            }
            _ => bounds::over_most_nodes(case, trial, of_partition),
        }
    } else if let Some(misfit) = nearest_misfit(&hosts) {
        if !hosts.iter().any(Host::is_plausible) {
            stage = Stage::NodeKinds;
        }
        explain(case, trial, &hosts, misfit)
    } else if is_explained || hosts.is_empty() {
        return Vec::new();
    } else {
        does_not_spread(case, trial, &hosts)
    };
    trial.obstruct_if_published(partition.standing_of_nodes(), stage, finding);
    Vec::new()
}

/// `None` if some kind of node suits.
fn nearest_misfit(hosts: &[Host]) -> Option<Misfit> {
    let misfits: Option<Vec<Misfit>> = hosts.iter().map(|host| host.check().err()).collect();
    misfits?.into_iter().max()
}

fn does_not_spread(case: Case, trial: &Trial, hosts: &[Host]) -> Finding {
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

fn explain(case: Case, trial: &Trial, hosts: &[Host], misfit: Misfit) -> Finding {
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
            let message = format!(
                "No node of {name} has more than {} of disk{mark}.",
                most.in_words()
            );
            finding(message, &[Opt::Tmp])
        }
        Misfit::Gres => NO_SUCH_GPU
            .says(format!(
                "No node of {name} has all that `--gres` asks for{mark}."
            ))
            .at(request.first_span(&[Opt::Gres, Opt::GpusPerNode])),
        Misfit::Gpus => finding(
            format!(
                "No node of {name} has that many GPUs of the type asked for; the most is {}{mark}.",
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
            let most = Memory(largest(|host| host.node.memory.0));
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
