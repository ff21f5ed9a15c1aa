//! Which kinds of node meet a job's `--constraint`.

use super::controller::NOT_CHECKED;
use super::fit::NO_SUCH_FEATURE;
use super::outcome::Stage;
use super::unmodelled::hide_features;
use super::{Case, Trial};
use crate::engine::finding::Verdict;
use crate::engine::policy::unmodelled::Scope;
use crate::engine::policy::{Node, Partition, Policy};
use crate::engine::request::Opt;
use crate::engine::request::constraint::{Constraint, Term};
use crate::engine::request::shape::Shape;
use crate::engine::text::{code, counted};

/// The sets of kinds from one of which the job's nodes come. Counts in the constraint can raise its number of nodes.
pub(super) fn pools<'a>(
    case: Case,
    trial: &mut Trial<'a>,
    shape: &mut Shape,
) -> Vec<Vec<&'a Node>> {
    let partition = trial.partition;
    let all = || vec![partition.nodes.iter().collect()];
    let Some(constraint) = &case.shape.constraint else {
        return all();
    };
    let is_known = |node: &Node| node.features.is_some();
    let are_known = !partition.nodes.is_empty() && partition.nodes.iter().all(is_known);
    if constraint.has_count() && (!are_known || constraint.counts().is_none()) {
        let message =
            "Only the cluster knows whether it has these numbers of nodes with each feature.";
        let finding = NOT_CHECKED.says(message).making(Verdict::Depends);
        trial.raise(finding.at(case.request.span(Opt::Constraint)));
        return all();
    }
    if !are_known {
        check_names(case, trial, constraint);
        return all();
    }
    let is_unlisted = |name: &&str| !has(partition, name);
    if may_have_more(case.policy, partition) && constraint.features().iter().any(is_unlisted) {
        let message = "The policy does not list every feature, so only the cluster knows whether a node has this one.";
        let finding = NOT_CHECKED.says(message).making(Verdict::Depends);
        trial.raise(finding.at(case.request.span(Opt::Constraint)));
        return all();
    }
    if let Some(counts) = constraint.counts() {
        return vec![with_counts(case, trial, shape, counts)];
    }
    let pool = |way| -> Vec<&Node> {
        let nodes = partition.nodes.iter();
        nodes
            .filter(|node| constraint.admits(features(node), way))
            .collect()
    };
    let ways = (0..constraint.ways()).map(pool);
    let mut pools: Vec<Vec<&Node>> = Vec::new();
    for pool in ways {
        if !pool.is_empty() && !pools.contains(&pool) {
            pools.push(pool);
        }
    }
    if pools.is_empty() {
        let finding = NO_SUCH_FEATURE.says(none_has(trial, constraint));
        let span = case.request.span(Opt::Constraint);
        trial.obstruct(Stage::NodeKinds, finding.at(span));
    }
    pools
}

/// Whether its nodes may have features beside those in the policy.
pub(super) fn may_have_more(policy: &Policy, partition: &Partition) -> bool {
    let mut nodes = partition.nodes.iter();
    hide_features(Scope::Cluster, &policy.slurm.unchecked)
        || nodes.any(|node| hide_features(Scope::Node, &node.unchecked))
}

fn features(node: &Node) -> &[String] {
    node.features.as_deref().unwrap_or_default()
}

fn has(partition: &Partition, name: &str) -> bool {
    let of_nodes = partition.nodes.iter().flat_map(features);
    let mut all = partition.features.iter().flatten().chain(of_nodes);
    all.any(|known| known == name)
}

fn none_has(trial: &Trial, constraint: &Constraint) -> String {
    let partition = code(&trial.name);
    let mut named = constraint.features().into_iter();
    match named.find(|name| !has(trial.partition, name)) {
        Some(name) => format!("No node of {partition} has the feature {}.", code(name)),
        None => format!("No node of {partition} has these features together."),
    }
}

/// Where the policy lists a partition's features, but not which nodes have them.
fn check_names(case: Case, trial: &mut Trial, constraint: &Constraint) {
    let span = case.request.span(Opt::Constraint);
    let Some(features) = &trial.partition.features else {
        let message = "Only the cluster knows whether a node has this feature.";
        return trial.raise(NOT_CHECKED.says(message).at(span));
    };
    let named = constraint.features();
    if named.iter().all(|name| has(trial.partition, name)) {
        if !(0..constraint.ways()).any(|way| admits_one(constraint, &named, way)) {
            let message = "Only the cluster knows whether a node has these features together.";
            trial.raise(NOT_CHECKED.says(message).at(span));
        }
        return;
    }
    let finding = NO_SUCH_FEATURE.says(none_has(trial, constraint)).at(span);
    if (0..constraint.ways()).any(|way| constraint.admits(features, way)) {
        // Among alternatives, it is enough that the missing name exists somewhere on the cluster.
        if !named.iter().all(|name| case.policy.has_feature(name)) {
            trial.raise(finding.making(Verdict::Depends));
        }
    } else {
        trial.obstruct(Stage::NodeKinds, finding);
    }
}

/// Whether the first feature alone would do.
fn admits_one(constraint: &Constraint, named: &[&str], way: usize) -> bool {
    let first = named.first().map(|&name| name.to_owned());
    constraint.admits(first.as_slice(), way)
}

fn with_counts<'a>(
    case: Case,
    trial: &mut Trial<'a>,
    shape: &mut Shape,
    terms: &[Term],
) -> Vec<&'a Node> {
    let nodes = &trial.partition.nodes;
    let standing = trial.partition.standing_of_nodes();
    let mut in_all = 0_u64;
    for term in terms {
        let wanted = term.count.unwrap_or(1);
        in_all = in_all.saturating_add(wanted);
        let meeting = nodes.iter().filter(|node| term.admits(features(node)));
        let counts = meeting.map(|node| node.count.unwrap_or(u64::MAX));
        if counts.fold(0, u64::saturating_add) < wanted {
            let message = format!(
                "{} does not have {} with these features{}.",
                code(&trial.name),
                counted(wanted, "node"),
                standing.suffix()
            );
            let span = case.request.span(Opt::Constraint);
            let finding = NO_SUCH_FEATURE.says(message).at(span);
            trial.obstruct_if_published(standing, Stage::Selection, finding);
            return Vec::new();
        }
    }
    if shape.max_nodes.is_some_and(|most| most < in_all) {
        let message = "`--constraint` counts more nodes than `--nodes` allows, which works only where a node meets several counts.";
        let finding = NO_SUCH_FEATURE.says(message).making(Verdict::Depends);
        trial.raise(finding.at(case.request.span(Opt::Constraint)));
    }
    let has_spare_tasks = shape.tasks_per_node.is_none() && shape.tasks > Some(in_all);
    if has_spare_tasks {
        let message = "With a count of nodes in `--constraint`, Slurm may never start a job that has more tasks than that. Leave the count out, or use `--ntasks-per-node`.";
        let finding = NO_SUCH_FEATURE.says(message).making(Verdict::Depends);
        trial.raise(finding.at(case.request.span(Opt::Constraint)));
    }
    if shape.max_nodes.is_none() {
        shape.min_nodes = shape.min_nodes.max(in_all);
    }
    let is_counted = |node: &&Node| terms.iter().any(|term| term.admits(features(node)));
    let has_others = shape.max_nodes.unwrap_or(shape.min_nodes) > in_all || shape.tasks > Some(1);
    nodes
        .iter()
        .filter(|node| has_others || is_counted(node))
        .collect()
}
