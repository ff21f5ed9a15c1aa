//! A partition's bounds on the size of a job.

use super::controller::NOT_CHECKED;
use super::outcome::{Stage, is_enforcing};
use super::{Case, Named, Trial, amounts};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::policy::{Node, Partition, Selection};
use crate::engine::request::shape::Shape;
use crate::engine::request::{Opt, hosts};
use crate::engine::text::{code, counted};
use crate::engine::units::Version;

rules! {
    /// The job needs more nodes than the partition has or allows, or fewer than it demands. Change `--nodes` or
    /// `--ntasks` to fit, or use another partition.
    NODE_COUNT = "node-count", Error, NeverStarts, "The number of nodes does not suit the partition.";
}

/// From here on, a job that gives no number of nodes counts as asking for one.
const ASSUMES_ONE_NODE: Version = Version(23, 2);
const MAY_LIFT_MAX_NODES: Version = Version(26, 5);

impl<'a> Case<'a, '_> {
    /// The partition whose defaults a job gets on arrival: the first that it names.
    pub(super) fn leading(self, own: &'a Partition) -> &'a Partition {
        self.list.first().map_or(own, |named| named.partition)
    }

    pub(super) fn selection(self, partition: &Partition) -> Selection {
        let selection = partition.selection.or(self.policy.slurm.selection);
        selection.unwrap_or_default()
    }
}

/// The job's shape in this partition, which may add nodes to it or make them whole.
pub(super) fn check(case: Case, trial: &mut Trial) -> Shape {
    let mut shape = case.shape.clone();
    let partition = trial.partition;
    shape.whole_nodes |= case.policy.gives_whole_nodes(partition);
    check_least_nodes(case, trial, &mut shape);
    check_most_nodes(case, trial, &shape);
    check_size(case, trial, &shape);
    shape
}

fn too_many_or_few(case: Case, message: String) -> Finding {
    let options = [Opt::Nodes, Opt::Ntasks, Opt::CpusPerTask];
    NODE_COUNT
        .says(message)
        .at(case.request.first_span(&options))
}

fn check_least_nodes(case: Case, trial: &mut Trial, shape: &mut Shape) {
    let asked = amounts::unplaced(shape).nodes;
    let Some(least) = trial.partition.min_nodes.filter(|&least| asked < least) else {
        return;
    };
    // Of a list's partitions, only the lowest `MinNodes` is added to the job.
    let is_lowest = |named: &Named| named.partition.min_nodes >= Some(least);
    let can_grow =
        shape.max_nodes.is_none_or(|most| most >= least) && case.list.iter().all(is_lowest);
    if can_grow {
        shape.min_nodes = least;
    }
    let is_stated = shape.max_nodes.is_some() || case.policy.version() >= ASSUMES_ONE_NODE;
    let is_exempt = trial
        .qos_rules
        .is_some_and(|qos| qos.overrides_partition_min_nodes);
    if !is_exempt && (!can_grow || (is_stated && is_enforcing(case))) {
        let message = format!(
            "{} takes jobs of at least {}.",
            code(&trial.name),
            counted(least, "node")
        );
        trial.obstruct(Stage::PartitionNodes, too_many_or_few(case, message));
    }
}

/// `MaxNodes`, unless the job's QOS lifts it. That takes an explicit number of nodes.
pub(super) fn most_nodes(trial: &Trial, shape: &Shape) -> Option<u64> {
    let is_exempt = trial
        .qos_rules
        .is_some_and(|qos| qos.overrides_partition_max_nodes);
    let is_lifted = is_exempt && shape.max_nodes.is_some();
    trial.partition.max_nodes.filter(|_| !is_lifted)
}

/// The newest release has been seen to lift `MaxNodes` without a number of nodes, and not to.
pub(super) fn may_be_lifted(case: Case, trial: &Trial) -> bool {
    let qos = trial.qos_rules;
    qos.is_some_and(|qos| qos.overrides_partition_max_nodes)
        && case.policy.version() >= MAY_LIFT_MAX_NODES
}

pub(super) fn over_most_nodes(case: Case, trial: &Trial, most: u64) -> Finding {
    let message = format!(
        "{} allows {} for one job.",
        code(&trial.name),
        counted(most, "node")
    );
    too_many_or_few(case, message)
}

fn check_most_nodes(case: Case, trial: &mut Trial, shape: &Shape) {
    let asked = shape.max_nodes.unwrap_or(amounts::unplaced(shape).nodes);
    if let Some(most) = most_nodes(trial, shape).filter(|&most| asked > most) {
        trial.obstruct(Stage::PartitionNodes, over_most_nodes(case, trial, most));
    }
}

/// The policy has no names of nodes, so only their number can be compared.
fn check_excluded(case: Case, trial: &mut Trial, spare_nodes: u64) {
    let excluded = case.request.text(Opt::Exclude).and_then(hosts::count);
    if excluded > Some(spare_nodes) {
        let message = format!(
            "If the nodes in `--exclude` belong to {}, too few are left for the job.",
            code(&trial.name)
        );
        let finding = NOT_CHECKED.says(message).making(Verdict::Depends);
        trial.raise(finding.at(case.request.span(Opt::Exclude)));
    }
}

/// Slurm counts the CPUs that it keeps for itself here.
fn check_size(case: Case, trial: &mut Trial, shape: &Shape) {
    let partition = trial.partition;
    let name = code(&trial.name);
    if partition.empty {
        let finding = too_many_or_few(case, format!("{name} has no nodes."));
        return trial.obstruct(Stage::PartitionSize, finding);
    }
    let total = |each: fn(&Node) -> u64| {
        let mut nodes = partition.nodes.iter();
        nodes.try_fold(0_u64, |sum, node| {
            Some(sum.saturating_add(node.count?.saturating_mul(each(node))))
        })
    };
    let Some(nodes) = total(|_| 1).filter(|_| !partition.nodes.is_empty()) else {
        return;
    };
    let with_reserved = total(|node| node.cpus.saturating_add(node.reserved_cpus));
    let allowed = partition.max_cpus_per_node.unwrap_or(u64::MAX);
    let allowed = allowed.saturating_mul(nodes);
    let asked = amounts::unplaced(shape);
    let cpus = if shape.overcommit {
        asked.nodes
    } else {
        asked.tasks.saturating_mul(shape.cpus_per_task)
    };
    if asked.nodes <= nodes && Some(cpus) <= with_reserved && cpus <= allowed {
        return check_excluded(case, trial, nodes - asked.nodes);
    }
    let standing = partition.standing_of_nodes();
    let message = format!(
        "The job needs more than all of {name}: {} with {} CPUs{}.",
        counted(nodes, "node"),
        total(|node| node.cpus).unwrap_or(0).min(allowed),
        standing.suffix()
    );
    let finding = too_many_or_few(case, message);
    trial.obstruct_if_published(standing, Stage::PartitionSize, finding);
}
