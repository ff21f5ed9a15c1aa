//! Whether a job fits a partition's nodes, and what it would be given.

use super::access::outside_partition;
use super::limits::{NOT_CHECKED, OVER_QUOTA, resting_on};
use super::packing::{self, Misfit};
use super::{Case, Trial};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::policy::{Enforcement, Figure, Node, Standing};
use crate::engine::request::Opt;
use crate::engine::request::shape::{MemoryRequest, Shape};
use crate::engine::text::{code, counted, listed};
use crate::engine::unchecked::Unchecked;
use crate::engine::units::{Memory, Version};

rules! {
    /// `--cpus-per-task` and `--mem` must fit inside one node. A node sold as "192 GB" has less than `192G` to give.
    NO_SUCH_NODE = "no-such-node", Error, Refused, "No node of the partition is large enough.";
    /// GPUs live in their own partitions, and type names are exact. `sinfo -o "%P %G"` lists them.
    NO_SUCH_GPU = "no-such-gpu", Error, Refused, "The partition does not have this GPU or resource.";
    /// The job needs more nodes than the partition has or allows, or fewer than it demands.
    NODE_COUNT = "node-count", Error, NeverStarts, "The number of nodes does not suit the partition.";
    /// `sinfo -o "%P %f"` lists the features that `--constraint` can name.
    NO_SUCH_FEATURE = "no-such-feature", Error, Refused, "No node of the partition has this feature.";
    /// Under `MaxMemPerCPU` Slurm adds CPUs until the memory is covered, and bills them. Over `MaxMemPerNode` or
    /// `MaxCPUsPerNode` the job cannot run.
    NODE_SHARE = "node-share", Error, Refused, "The job asks for more of a node than the partition allows.";
}

/// What a job is given, over all its nodes.
#[derive(Clone, Debug, Default)]
pub struct Allocation {
    pub nodes: u64,
    pub tasks: u64,
    pub cpus_per_task: u64,
    pub cpus: u64,
    /// As asked for, before rounding up to cores or nodes.
    pub requested_cpus: u64,
    pub memory: Option<Memory>,
    pub gpus: u64,
    pub requested_gpus: u64,
    pub gpu_type: Option<String>,
    /// It turns on node sizes that the policy lacks.
    pub uncertain: bool,
    pub illustrative: bool,
}

const GPU_OPTIONS: &[Opt] = &[
    Opt::Gpus,
    Opt::Gres,
    Opt::GpusPerNode,
    Opt::GpusPerTask,
    Opt::GpusPerSocket,
    Opt::TresPerTask,
];

pub(super) fn check(case: Case, trial: &mut Trial) {
    let (partition, request, name) = (trial.partition, case.request, code(&trial.name));
    let shape = with_defaults(case, trial);
    let standing = if partition.nodes.iter().any(|node| node.illustrative) {
        Standing::Illustrative
    } else {
        Standing::Published
    };
    let packed = packing::pack(&shape, &partition.nodes);
    trial.allocation = packed.clone().unwrap_or_else(|_| packing::unplaced(&shape));
    trial.allocation.illustrative = standing == Standing::Illustrative
        || trial.memory.is_some_and(|memory| memory.is_illustrative());
    if partition.nodes.is_empty() || standing == Standing::Illustrative {
        trial.unchecked.push(Unchecked::NodeSizes);
    } else if trial.allocation.nodes > 1 && partition.nodes.iter().any(|node| node.count.is_none())
    {
        trial.unchecked.push(Unchecked::NodeCount);
    }
    let types: Option<Vec<&String>> = match &partition.gpu_types {
        Some(types) => Some(types.iter().collect()),
        None => (!partition.nodes.is_empty()).then(|| {
            partition
                .nodes
                .iter()
                .filter_map(|node| node.gpu_type.as_ref())
                .collect()
        }),
    };
    let has_gpus = partition
        .gpu_types
        .as_ref()
        .map(|types| !types.is_empty())
        .or(types
            .as_ref()
            .map(|_| partition.nodes.iter().any(|node| node.gpus > 0)));
    let largest = |size: fn(&Node) -> u64| partition.nodes.iter().map(size).max().unwrap_or(0);
    let mark = standing.suffix();
    // Slurm does not look at the nodes for a job that a limit keeps waiting, except a listed partition's own limit.
    let lenient = case.policy.slurm.enforce_part_limits == Some(Enforcement::No);
    let one_of_several = request
        .text(Opt::Partition)
        .is_some_and(|list| list.trim_end_matches(',').contains(','));
    let size_is_a_limit = standing == Standing::Published
        && case.policy.version() < Version(23, 2)
        && !(lenient && one_of_several);
    let over_qos_time = trial
        .findings
        .iter()
        .any(|finding| finding.is(&OVER_QUOTA) && finding.verdict == Verdict::NeverStarts);
    let over_partition = (trial.verdict() == Verdict::NeverStarts && trial.breaks_list)
        || (size_is_a_limit && matches!(packed, Err(Misfit::TooFew { .. })));
    let waiting = over_qos_time || (lenient && !one_of_several && over_partition);
    let finding = match (&shape.gpu_type, &types, packed) {
        _ if shape.wants_gpus() && has_gpus == Some(false) => NO_SUCH_GPU
            .says(format!("{name} has no GPUs{mark}."))
            .at(request.first_span(GPU_OPTIONS)),
        (Some(wanted), Some(types), _) if !types.contains(&wanted) => {
            let mut known: Vec<String> = types.iter().map(|kind| code(kind)).collect();
            known.dedup();
            let has = if known.is_empty() {
                "Its GPUs have no type".into()
            } else {
                format!("It has {}", listed(&known, "and"))
            };
            NO_SUCH_GPU
                .says(format!(
                    "{name} has no GPU of type {}. {has}{mark}.",
                    code(wanted)
                ))
                .at(request.first_span(GPU_OPTIONS))
        }
        (_, _, Ok(_)) => return check_bounds(case, trial, &shape),
        (_, _, Err(Misfit::TooFew { nodes, cpus })) => {
            let finding = NODE_COUNT
                .says(format!(
                    "The job needs more than all of {name}: {} with {cpus} CPUs{mark}.",
                    counted(nodes, "node")
                ))
                .at(request.first_span(&[Opt::Nodes, Opt::Ntasks, Opt::CpusPerTask]));
            if size_is_a_limit {
                return outside_partition(case, trial, finding);
            }
            trial.breaks_list = standing == Standing::Published;
            finding.making(Verdict::Refused)
        }
        (_, _, Err(Misfit::Cpus)) => NO_SUCH_NODE
            .says(format!(
                "The largest node of {name} has {} CPUs{mark}, and the job needs more on one node.",
                largest(|node| node.cpus)
            ))
            .at(request.first_span(&[
                Opt::NtasksPerNode,
                Opt::CpusPerTask,
                Opt::CpusPerGpu,
                Opt::Mincpus,
            ])),
        (_, _, Err(Misfit::Memory)) => {
            let most = Memory(largest(|node| node.memory.0));
            let finding = NO_SUCH_NODE.says(format!(
                "The largest node of {name} has {} MiB ({}){mark}, and the job needs more on one node.",
                most.0,
                most.in_words()
            ));
            let edits = request
                .get(Opt::Mem)
                .map(|setting| setting.with_value(&most.to_string()))
                .unwrap_or_default();
            finding
                .at(request.first_span(&[
                    Opt::Mem,
                    Opt::MemPerCpu,
                    Opt::MemPerGpu,
                    Opt::Exclusive,
                    Opt::CpusPerTask,
                ]))
                .offer(format!("Ask for `{most}`"), edits)
        }
        (_, _, Err(Misfit::Gpus)) => NO_SUCH_NODE
            .says(format!(
                "No node of {name} has that many GPUs of the type asked for; the most is {}{mark}.",
                largest(|node| node.gpus)
            ))
            .at(request.first_span(GPU_OPTIONS)),
        (_, _, Err(Misfit::Layout)) => NO_SUCH_NODE
            .says(format!(
                "No node of {name} has that many sockets, cores or threads{mark}."
            ))
            .at(request.first_span(&[
                Opt::ThreadsPerCore,
                Opt::CoresPerSocket,
                Opt::SocketsPerNode,
                Opt::ExtraNodeInfo,
            ])),
        (_, _, Err(Misfit::Spread)) => {
            let message = format!(
                "The job's tasks, memory and GPUs do not fit on the nodes that it can have in {name}{mark}."
            );
            NO_SUCH_NODE
                .says(message)
                .at(request.first_span(&[Opt::Nodes, Opt::Ntasks, Opt::Gpus]))
        }
    };
    trial.raise(resting_on(
        if waiting {
            finding.making(Verdict::NeverStarts)
        } else {
            finding
        },
        standing,
    ));
}

/// The shape with the partition's defaults and its memory-per-CPU rule applied.
fn with_defaults(case: Case, trial: &mut Trial) -> Shape {
    let (partition, defaults, mut shape) =
        (trial.partition, &case.policy.defaults, case.shape.clone());
    let kind = |figure: Option<Figure<Memory>>, kind: fn(Memory) -> MemoryRequest| {
        figure.map(|size| Figure {
            value: kind(size.value),
            standing: size.standing,
        })
    };
    let default = kind(
        partition.default_mem_per_gpu.filter(|_| shape.wants_gpus()),
        MemoryRequest::PerGpu,
    )
    .or(kind(partition.default_mem_per_cpu, MemoryRequest::PerCpu))
    .or(kind(partition.default_mem_per_node, MemoryRequest::PerNode))
    .or(kind(defaults.mem_per_cpu, MemoryRequest::PerCpu))
    .or(kind(defaults.mem_per_node, MemoryRequest::PerNode));
    trial.memory = shape
        .memory
        .map(Figure::published)
        .or(default.filter(|_| !case.request.has_any(Opt::MEMORY)));
    shape.memory = trial.memory.map(|memory| memory.value);
    shape.whole_nodes |= partition.whole_nodes;
    if let Some(default) = partition.default_cpus_per_gpu.filter(|_| {
        shape.wants_gpus() && !case.request.has_any(&[Opt::CpusPerTask, Opt::CpusPerGpu])
    }) {
        shape.cpus_per_gpu = Some(default.value);
        trial.because(format!(
            "Each GPU comes with {} by default.",
            default.shown(|&count| counted(count, "CPU"))
        ));
    }
    let Some(most) = partition.max_mem_per_cpu.filter(|most| most.0 > 0) else {
        return shape;
    };
    match shape.memory {
        Some(MemoryRequest::PerCpu(size)) if size > most => {
            let ratio = size.0.div_ceil(most.0).min(0xffff);
            shape.cpus_per_task = shape
                .cpus_per_task
                .saturating_mul(ratio)
                .min(u32::MAX.into());
            shape.memory = Some(MemoryRequest::PerCpu(Memory(size.0.div_ceil(ratio))));
            trial.memory = shape.memory.map(Figure::published);
        }
        Some(MemoryRequest::PerNode(size)) if size > most.times(shape.cpus_per_task) => {
            shape.min_cpus_per_node = shape.min_cpus_per_node.max(size.0.div_ceil(most.0))
        }
        _ => return shape,
    }
    trial.because(format!(
        "One CPU comes with at most {} here, so Slurm adds CPUs to cover the memory.",
        most.in_words()
    ));
    shape
}

fn check_bounds(case: Case, trial: &mut Trial, shape: &Shape) {
    let (partition, request, name, allocation) = (
        trial.partition,
        case.request,
        code(&trial.name),
        trial.allocation.clone(),
    );
    let nodes = |message: String| {
        NODE_COUNT
            .says(message)
            .at(request.first_span(&[Opt::Nodes, Opt::Ntasks]))
    };
    if let Some(most) = partition.max_nodes.filter(|&most| allocation.nodes > most) {
        outside_partition(
            case,
            trial,
            nodes(format!(
                "{name} allows {} for one job.",
                counted(most, "node")
            )),
        );
    }
    if let Some(least) = partition
        .min_nodes
        .filter(|&least| shape.max_nodes.is_some_and(|most| most < least))
    {
        outside_partition(
            case,
            trial,
            nodes(format!(
                "{name} takes jobs of at least {}.",
                counted(least, "node")
            )),
        );
    }
    if let Some(most) = partition
        .max_mem_per_node
        .filter(|most| allocation.memory > Some(most.times(allocation.nodes)))
    {
        trial.raise(
            NODE_SHARE
                .says(format!("{name} allows {} on one node.", most.in_words()))
                .at(request.first_span(&[Opt::Mem, Opt::MemPerCpu])),
        );
    }
    if let Some(most) = partition.max_cpus_per_node.filter(|&most| {
        shape
            .cpus_per_task
            .saturating_mul(shape.tasks_per_node.unwrap_or(1))
            > most
    }) {
        trial.raise(
            NODE_SHARE
                .says(format!(
                    "{name} allows {} on one node.",
                    counted(most, "CPU")
                ))
                .at(request.first_span(&[Opt::CpusPerTask, Opt::NtasksPerNode])),
        );
    }
    trial.findings.extend(check_features(case, trial));
}

fn check_features(case: Case, trial: &Trial) -> Option<Finding> {
    let (constraint, span) = (
        case.request
            .text(Opt::Constraint)
            .filter(|text| !text.is_empty())?,
        case.request.span(Opt::Constraint),
    );
    let Some(features) = &trial.partition.features else {
        return Some(
            NOT_CHECKED
                .says("Only the cluster knows whether a node has this feature.")
                .at(span),
        );
    };
    let named = constraint
        .split(['&', '|', ',', '(', ')', '[', ']'])
        .filter_map(|term| term.split('*').next())
        .filter(|name| !name.is_empty());
    let (known, missing): (Vec<&str>, Vec<&str>) =
        named.partition(|name| features.iter().any(|feature| feature == name));
    let finding = NO_SUCH_FEATURE
        .says(format!(
            "No node of {} has the feature {}.",
            code(&trial.name),
            code(missing.first()?)
        ))
        .at(span);
    // With alternatives it is enough that the missing name exists somewhere on the cluster.
    Some(if constraint.contains('|') && !known.is_empty() {
        finding.making(Verdict::Depends)
    } else {
        finding
    })
}
