//! What the controller checks of every job, whatever its partition.

use super::fit::{NO_SUCH_FEATURE, NO_SUCH_GPU};
use super::{Case, Decision, features};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::limits::{LIST_BYTES, TOO_LARGE};
use crate::engine::policy::{Partition, Policy, Selection};
use crate::engine::request::constraint::Constraint;
use crate::engine::request::shape::{CONFLICT, Shape};
use crate::engine::request::{Opt, Request, Value, licences};
use crate::engine::text::{before, code};
use crate::engine::units::Version;
use std::collections::BTreeSet;

rules! {
    /// `MaxArraySize` bounds the highest index, not the number of tasks. Use smaller indices and add an offset in the
    /// script.
    ARRAY_INDEX = "array-index", Error, Refused, "An array index is above the cluster's highest.";
    /// `scontrol show licenses` lists the licences that Slurm hands out, and how many there are of each. Ask for one of
    /// those, and for no more than there are.
    NO_SUCH_LICENCE = "no-such-licence", Error, Refused, "The cluster does not have these licences.";
    /// The public policy holds no node names, reservations or queued jobs, and may leave out features and licences.
    /// Slurm refuses the job if the name is wrong. Where the option could well stop this job, the verdict is `depends`.
    /// `sbatch --test-only` asks Slurm itself, without submitting the job.
    NOT_CHECKED = "cluster-only", Warning, Runs, "Only the cluster can check this option.";
}

/// The highest index under Slurm's default `MaxArraySize`.
const USUAL_HIGHEST_INDEX: u64 = 1000;
const TESTS_RESERVING_SIGNAL: Version = Version(24, 11);

/// Each item of these is held against every kind of node.
pub(super) fn drop_long_lists(request: &mut Request, findings: &mut Vec<Finding>) {
    let lists = [
        Opt::Constraint,
        Opt::Prefer,
        Opt::Licenses,
        Opt::TresPerTask,
    ];
    for &option in lists.iter().chain(Opt::GPUS) {
        if request
            .text(option)
            .is_some_and(|text| text.len() > LIST_BYTES)
        {
            let message =
                format!("`{option}` is longer than the limit of {LIST_BYTES} characters.");
            findings.push(TOO_LARGE.says(message).at(request.span(option)));
            request.unset(option);
        }
    }
}

pub(super) fn check(policy: &Policy, decision: &mut Decision, findings: &mut Vec<Finding>) {
    let request = &decision.request;
    findings.extend(array_index(policy, request));
    findings.extend(unknown_licence(policy, request));
    findings.extend(unknown_gres(policy, request, &decision.shape));
    findings.extend(gpus_on_whole_nodes(policy, request));
    findings.extend(gpu_and_shard(request, &decision.shape));
    findings.extend(several_gpu_types(request));
    findings.extend(reserving_signal(policy, request));
    findings.extend(cpus_without_tasks(policy, request, &decision.shape));
    for option in [Opt::Constraint, Opt::Prefer] {
        if let Some(finding) = unknown_feature(policy, request, option) {
            // It says more than that one partition lacks the feature.
            findings.retain(|known| !known.is(&NO_SUCH_FEATURE) || known.span != finding.span);
            findings.push(finding);
        }
    }
}

fn array_index(policy: &Policy, request: &Request) -> Option<Finding> {
    let Value::Array(array) = request.value(Opt::Array)? else {
        return None;
    };
    let finding = match policy.slurm.max_array_size {
        Some(size) if array.highest() >= size => {
            let last = size.saturating_sub(1);
            ARRAY_INDEX.says(format!("The highest array index here is {last}."))
        }
        None if array.highest() > USUAL_HIGHEST_INDEX => {
            let message = "Slurm's default allows indices up to 1000, and the policy does not say whether this cluster allows more.";
            ARRAY_INDEX.says(message).making(Verdict::Depends)
        }
        _ => return None,
    };
    Some(finding.at(request.span(Opt::Array)))
}

fn unknown_licence(policy: &Policy, request: &Request) -> Option<Finding> {
    let text = request
        .text(Opt::Licenses)
        .filter(|text| !text.is_empty())?;
    let span = request.span(Opt::Licenses);
    let open = NOT_CHECKED.says("Only the cluster knows whether these licences exist.");
    // Those of a server are kept in the accounting database.
    let asked = licences::parse(text).filter(|_| !text.contains('@'));
    let Some((asked, known)) = asked.zip(policy.slurm.licences.as_ref()) else {
        return Some(open.at(span));
    };
    let message = asked
        .iter()
        .find_map(|(name, count)| match known.get(name) {
            None => Some(format!("The cluster has no licence {}.", code(name))),
            Some(has) if has < count => {
                Some(format!("The cluster has only {has} of {}.", code(name)))
            }
            Some(_) => None,
        })?;
    Some(NO_SUCH_LICENCE.says(message).at(span))
}

fn lacks_gres(policy: &Policy, name: &str) -> bool {
    let types = policy.slurm.gres_types.as_ref();
    types.is_some_and(|types| types.iter().all(|known| known != before(name, ':')))
}

impl Case<'_, '_> {
    pub(super) fn may_have_gres(self, name: &str) -> bool {
        !lacks_gres(self.policy, name)
    }
}

fn unknown_gres(policy: &Policy, request: &Request, shape: &Shape) -> Option<Finding> {
    if shape.wants_gpus() && lacks_gres(policy, "gpu") {
        let finding = NO_SUCH_GPU.says("The cluster has no GPUs.");
        return Some(finding.at(request.first_span(Opt::GPUS)));
    }
    let name = shape.gres.keys().find(|name| lacks_gres(policy, name))?;
    let message = format!(
        "The cluster has no resource {}. A GPU is `gpu:1` or `gpu:type:1`.",
        code(before(name, ':'))
    );
    Some(NO_SUCH_GPU.says(message).at(request.span(Opt::Gres)))
}

/// `select/linear` knows GPUs only by the node.
fn gpus_on_whole_nodes(policy: &Policy, request: &Request) -> Option<Finding> {
    let setting = request.first(&[
        Opt::Gpus,
        Opt::GpusPerTask,
        Opt::GpusPerSocket,
        Opt::CpusPerGpu,
        Opt::MemPerGpu,
    ])?;
    let message = format!(
        "This cluster hands out whole nodes, and does not take `{}`. Ask for GPUs with `--gres=gpu:1`.",
        setting.option
    );
    let is_linear = policy.slurm.selection == Some(Selection::Nodes);
    is_linear.then(|| CONFLICT.says(message).at(setting.span))
}

fn gpu_and_shard(request: &Request, shape: &Shape) -> Option<Finding> {
    let mut names = shape.gres.keys();
    let wants_part = names.any(|name| matches!(before(name, ':'), "shard" | "mps"));
    let finding = CONFLICT.says("A job can have whole GPUs or parts of one, but not both.");
    (wants_part && shape.needs_gpu_nodes()).then(|| finding.at(request.span(Opt::Gres)))
}

/// Several types are followed only within one count for each node.
fn several_gpu_types(request: &Request) -> Option<Finding> {
    let given = Opt::GPUS.iter().filter_map(|&option| request.gpus(option));
    let kinds: BTreeSet<&String> = given.flat_map(|gpus| gpus.kinds.keys().flatten()).collect();
    let setting = request.first(&[Opt::Gpus, Opt::GpusPerTask])?;
    let finding =
        NOT_CHECKED.says("Only the cluster knows whether it has these types of GPU together.");
    (kinds.len() > 1).then(|| finding.at(setting.span).making(Verdict::Depends))
}

fn reserving_signal(policy: &Policy, request: &Request) -> Option<Finding> {
    let (prefix, _) = request.text(Opt::Signal)?.split_once(':')?;
    let is_refused = prefix.contains(['R', 'r'])
        && !policy.preempts()
        && policy.version() >= TESTS_RESERVING_SIGNAL;
    let finding =
        CONFLICT.says("`--signal=R:` needs preemption, which this cluster does not have.");
    is_refused.then(|| finding.at(request.span(Opt::Signal)))
}

/// Newer releases count only the CPUs that a node's tasks can use, in some layouts and not in others.
fn cpus_without_tasks(policy: &Policy, request: &Request, shape: &Shape) -> Option<Finding> {
    let beside_gpus = shape
        .tasks
        .filter(|_| shape.gpus > 0 || shape.gpus_per_task > 0);
    let tasks = shape
        .tasks_per_node
        .or(beside_gpus.map(|all| all / shape.min_nodes.max(1)))?;
    let is_in_doubt = shape.min_cpus_per_node > tasks.saturating_mul(shape.cpus_per_task)
        && (!shape.whole_nodes || shape.wants_gpus())
        && policy.version() > Version::OLDEST;
    let message = "`--mincpus` asks for more CPUs than the tasks on a node use, which Slurm often refuses. Ask for them with `--cpus-per-task`.";
    let finding = NOT_CHECKED.says(message).making(Verdict::Depends);
    is_in_doubt.then(|| finding.at(request.span(Opt::Mincpus)))
}

fn lists_features(policy: &Policy, partition: &Partition) -> bool {
    if features::may_have_more(policy, partition) {
        return false;
    }
    let by_node = partition.nodes.iter().all(|node| node.features.is_some());
    partition.features.is_some() || partition.empty || (by_node && !partition.nodes.is_empty())
}

/// Every name must be that of a feature somewhere on the cluster, even among alternatives.
fn unknown_feature(policy: &Policy, request: &Request, option: Opt) -> Option<Finding> {
    let text = request.text(option).filter(|text| !text.is_empty())?;
    let span = request.span(option);
    let Some(constraint) = Constraint::parse(text) else {
        let message = "Slurm cannot read these features. Join them with `&` or `|`, without spaces, and close each bracket.";
        return Some(NO_SUCH_FEATURE.says(message).at(span));
    };
    let features = constraint.features();
    let missing = features.iter().find(|name| !policy.has_feature(name))?;
    let is_listed = !policy.partitions.is_empty()
        && policy
            .partitions
            .iter()
            .all(|partition| lists_features(policy, partition));
    let mut of_nodes = policy
        .nodes()
        .filter_map(|node| node.features.as_ref())
        .peekable();
    if !is_listed && of_nodes.peek().is_none() {
        let finding = NOT_CHECKED.says("Only the cluster knows whether these features exist.");
        return (option == Opt::Prefer).then(|| finding.at(span));
    }
    let meets =
        |features: &Vec<String>| (0..constraint.ways()).any(|way| constraint.admits(features, way));
    let is_dispensable = option == Opt::Prefer || of_nodes.any(meets);
    let message = format!("No node in the policy has the feature {}.", code(missing));
    let finding = NO_SUCH_FEATURE.says(message).at(span);
    if is_listed && !policy.cluster.unlisted_partitions {
        Some(finding)
    } else if is_dispensable {
        Some(finding.making(Verdict::Depends))
    } else {
        None
    }
}
