//! Whether a job fits a partition's nodes, and what it would be given.

use super::ceilings::Ceilings;
use super::controller::NOT_CHECKED;
use super::cost::{Bill, Cost};
use super::outcome::Stage;
use super::unmodelled::hides_gpu_types;
use super::{Allocation, Case, Grant, Trial, amounts, charge, features, misfits, selection};
use crate::engine::finding::{Verdict, rules};
use crate::engine::policy::unmodelled::STAND_IN;
use crate::engine::policy::{Node, Standing};
use crate::engine::request::Opt;
use crate::engine::request::shape::{MemoryRequest, Shape};
use crate::engine::text::{code, listed};
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Memory;

rules! {
    /// `--cpus-per-task` and `--mem` must fit inside one node. A node sold as "192 GB" has less than `192G` to give.
    /// Ask for less, or use a partition with larger nodes.
    NO_SUCH_NODE = "no-such-node", Error, Refused, "No node of the partition is large enough.";
    /// GPUs live in their own partitions, and type names are exact. `sinfo -o "%P %G"` lists them. Name a partition
    /// that has the GPUs that you want.
    NO_SUCH_GPU = "no-such-gpu", Error, Refused, "The partition does not have this GPU or resource.";
    /// `sinfo -o "%P %f"` lists the features that `--constraint` can name. Choose one of those, or a partition whose
    /// nodes have yours.
    NO_SUCH_FEATURE = "no-such-feature", Error, Refused, "No node of the partition has this feature.";
    /// Under `MaxMemPerCPU` Slurm adds CPUs until the memory is covered, and bills them. Over `MaxMemPerNode` or
    /// `MaxCPUsPerNode` the job cannot run. Ask for less on each node, or use another partition.
    NODE_SHARE = "node-share", Error, Refused, "The job asks for more of a node than the partition allows.";
}

pub(super) const GPU_OPTIONS: &[Opt] = &[
    Opt::Gpus,
    Opt::Gres,
    Opt::GpusPerNode,
    Opt::GpusPerTask,
    Opt::GpusPerSocket,
    Opt::TresPerTask,
    Opt::CpusPerGpu,
];

/// Sizes the job, and returns each allocation that limits must be held against.
pub(super) fn check<'a>(
    case: Case<'a, '_>,
    trial: &mut Trial<'a>,
    mut shape: Shape,
    ceilings: &Ceilings,
    asked: &Allocation,
) -> Vec<Allocation> {
    let partition = trial.partition;
    let mut placed = place(case, trial, &mut shape, ceilings);
    let mut unplaced = vec![amounts::unplaced(&shape)];
    for allocation in placed.iter_mut().chain(&mut unplaced) {
        allocation.billing = Bill::for_limits(case.policy, partition, allocation);
    }
    let takes_all = shape.whole_nodes || shape.memory == Some(MemoryRequest::PerNode(Memory(0)));
    if !placed.is_empty() {
        set_size(case, trial, &placed);
    } else if takes_all {
        trial.allocation = amounts::unplaced(&shape);
    } else {
        set_size(case, trial, &unplaced);
    }
    trial.charge = charge::of(case, trial, &shape, &placed);
    list_what_is_missing(case, trial, &shape);
    if !placed.is_empty() && partition.standing_of_nodes() == Standing::Published {
        placed
    } else if trial.meets(&[Stage::Selection]) {
        vec![asked.clone()]
    } else {
        unplaced
    }
}

/// Empty if the job fits nowhere, or the nodes are not known.
fn place(case: Case, trial: &mut Trial, shape: &mut Shape, ceilings: &Ceilings) -> Vec<Allocation> {
    let pools = features::pools(case, trial, shape);
    if !check_gpu_types(case, trial, shape) {
        return Vec::new();
    }
    if trial.partition.nodes.is_empty() {
        check_cpu_share(case, trial, shape);
        return Vec::new();
    }
    let allocations = selection::select(case, trial, shape, ceilings, &pools);
    if !allocations.is_empty() {
        check_shards(case, trial, shape);
    }
    allocations
}

fn set_size(case: Case, trial: &mut Trial, allocations: &[Allocation]) {
    let least = allocations
        .iter()
        .min_by_key(|each| (each.nodes, each.cpus));
    trial.allocation = least.cloned().unwrap_or_default();
    trial.grant = allocations.iter().map(Grant::of).reduce(Grant::joined);
    let cost = |allocation| Cost::of(case.policy, trial, allocation);
    let costs: Option<Vec<Cost>> = allocations.iter().map(cost).collect();
    trial.cost = costs.and_then(|costs| costs.into_iter().reduce(Cost::joined));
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
    let layout = case
        .request
        .first(&[Opt::SocketsPerNode, Opt::CoresPerSocket]);
    if let Some(setting) = layout.filter(|_| some_lack(&|node| node.sockets.is_none())) {
        trial
            .unchecked
            .push(Unchecked::Option(setting.option.name()));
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
    let span = case.request.first_span(GPU_OPTIONS);
    let is_unlisted = |kind: &String| !types.contains(&kind.as_str()) || kind.starts_with(STAND_IN);
    if named.clone().any(is_unlisted) && partition.nodes.iter().any(hides_gpu_types) {
        let message = "The policy does not list every type of GPU, so only the cluster knows whether a node has this one.";
        trial.raise(NOT_CHECKED.says(message).making(Verdict::Depends).at(span));
        return false;
    }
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
    let finding = NO_SUCH_GPU.says(message).at(span);
    trial.obstruct_if_published(standing, Stage::Selection, finding);
    false
}

/// Slurm takes a job with more shards than one GPU has, but never finds them.
fn check_shards(case: Case, trial: &mut Trial, shape: &Shape) {
    let Some(&wanted) = shape.gres.get("shard") else {
        return;
    };
    let standing = trial.partition.standing_of_nodes();
    let on_one_gpu = |node: &Node| node.amount_of("shard")?.checked_div(node.gpus);
    let most = trial.partition.nodes.iter().filter_map(on_one_gpu).max();
    let most = most.filter(|&most| most > 0 && wanted > most);
    if let Some(most) = most.filter(|_| !case.policy.slurm.shards_span_gpus) {
        let message = format!(
            "A job's shards on a node all come from one GPU, and a GPU in {} has {most}{}.",
            code(&trial.name),
            standing.suffix()
        );
        let finding = NO_SUCH_GPU.says(message).at(case.request.span(Opt::Gres));
        trial.obstruct_if_published(standing, Stage::AfterSelection, finding);
    }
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
        trial.obstruct(Stage::Selection, misfits::over_cpu_share(case, trial));
    }
}
