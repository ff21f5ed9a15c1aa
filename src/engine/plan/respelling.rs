//! Other ways to ask for the same. Each is tried only where it could help, since the map makes thousands of attempts.

use super::attempt::Attempt;
use super::header::{MemoryOption, Spelling, Stance};
use super::setup::Setup;
use super::wish::{Quantity, Wish, Work};
use crate::engine::policy::rule::{Amount, JobOpt, Label, Test};
use crate::engine::policy::{Limits, Node, Partition, Policy};

#[derive(Clone, Copy)]
pub enum Respelling {
    Account,
    SessionName,
    Nodes,
    Memory,
    Gpus,
    TasksPerNode,
    Tasks,
    Exclusive,
    Stance,
}

impl Respelling {
    pub const ALL: [Self; 9] = [
        Self::Account,
        Self::SessionName,
        Self::Nodes,
        Self::Memory,
        Self::Gpus,
        Self::TasksPerNode,
        Self::Tasks,
        Self::Exclusive,
        Self::Stance,
    ];

    pub fn of(self, setup: &Setup, best: &Attempt) -> Vec<Spelling> {
        let is_stuck = best.is_stuck();
        let is_ruled_on = |options: &[JobOpt]| is_stuck && mentions(setup.policy, options);
        let mut other = best.spelling;
        match self {
            Self::Account if is_ruled_on(&[JobOpt::Account]) => other.adds_account = true,
            Self::SessionName if is_stuck && turns_on_names(setup) => other.names_session = true,
            Self::Nodes if is_stuck && setup.wish.work == Work::Mpi => return spreads(setup, best),
            Self::Memory if is_ruled_on(&[JobOpt::Mem, JobOpt::MemPerCpu]) => {
                return memory_options(other);
            }
            Self::Gpus if is_ruled_on(&[JobOpt::Gpus, JobOpt::Gres]) => other.swaps_gpus = true,
            Self::TasksPerNode if is_ruled_on(&[JobOpt::NtasksPerNode]) => {
                other.gives_tasks_per_node = true;
            }
            Self::Tasks if is_ruled_on(&[JobOpt::Ntasks]) => other.omits_tasks = true,
            Self::Exclusive if is_ruled_on(&[JobOpt::Exclusive]) => other.is_exclusive = true,
            Self::Stance if setup.wish.work != Work::Shell => return stances(setup, best),
            _ => return Vec::new(),
        }
        vec![other]
    }
}

fn tests(policy: &Policy) -> impl Iterator<Item = Test<'_>> {
    policy.rules.iter().flat_map(|rule| rule.tests())
}

fn mentions(policy: &Policy, options: &[JobOpt]) -> bool {
    let conditions = policy.rules.iter().flat_map(|rule| rule.conditions());
    let mut named = conditions.flat_map(|it| it.given.iter().chain(it.absent.iter()));
    named.any(|option| options.contains(option))
}

fn turns_on_names(setup: &Setup) -> bool {
    let is_on_name = |test| matches!(test, Test::Named(Label::JobName, _));
    setup.wish.work == Work::Shell && tests(setup.policy).any(is_on_name)
}

fn memory_options(present: Spelling) -> Vec<Spelling> {
    let all = [
        MemoryOption::PerNode,
        MemoryOption::PerCpu,
        MemoryOption::None,
    ];
    let others = all.into_iter().filter(|&option| option != present.memory);
    others
        .map(|memory| Spelling { memory, ..present })
        .collect()
}

fn stances(setup: &Setup, best: &Attempt) -> Vec<Spelling> {
    let is_demanded = best.trial().is_some_and(|it| it.restart_demand.is_some());
    let is_ruled_on = is_demanded || mentions(setup.policy, &[JobOpt::Requeue, JobOpt::NoRequeue]);
    let could_help = match best.faults().next() {
        Some(_) => is_ruled_on,
        None => best.interruption().stops() && !setup.is_unsafe(),
    };
    let stances: &[Stance] = if !could_help {
        &[]
    } else if setup.is_unsafe() {
        &[Stance::Unsaid]
    } else {
        &[Stance::Requeue, Stance::NoRequeue]
    };
    let with = |&stance: &Stance| Spelling {
        stance,
        ..best.spelling
    };
    stances.iter().map(with).collect()
}

/// Numbers of nodes for MPI: the fewest that hold the job, and more if something limits what one node may give.
fn spreads(setup: &Setup, best: &Attempt) -> Vec<Spelling> {
    let partition = best.place.partition;
    let options = [
        JobOpt::Nodes,
        JobOpt::Mem,
        JobOpt::MemPerCpu,
        JobOpt::Gpus,
        JobOpt::NtasksPerNode,
    ];
    let factors: &[u64] = if partition.max_mem_per_node.is_some() || bounds_nodes(setup.policy) {
        &[1, 2, 4]
    } else if partition.min_nodes.is_some() || mentions(setup.policy, &options) {
        &[1]
    } else {
        &[]
    };
    let placed = best.trial().map_or(1, |trial| trial.allocation.nodes);
    let fewest = placed.max(partition.min_nodes.unwrap_or(1));
    let on = |nodes: u64, memory| Spelling {
        nodes: Some(nodes),
        memory,
        ..best.spelling
    };
    let with = |factor: &u64| on(fewest.saturating_mul(*factor), best.spelling.memory);
    let mut spellings: Vec<Spelling> = factors.iter().map(with).collect();
    // On whole nodes, `--mem-per-cpu` counts for the idle cores too.
    let counts = partition
        .nodes
        .iter()
        .map(|node| nodes_to_hold(&setup.wish, partition, node));
    if let Some(nodes) = counts
        .min()
        .filter(|_| setup.policy.gives_whole_nodes(partition))
    {
        spellings.push(on(nodes.max(fewest), MemoryOption::PerNode));
    }
    spellings.retain(|it| it.nodes <= Some(setup.wish.amount(Quantity::Cpus)));
    spellings
}

fn nodes_to_hold(wish: &Wish, partition: &Partition, node: &Node) -> u64 {
    let cpus = partition
        .max_cpus_per_node
        .unwrap_or(u64::MAX)
        .min(node.cpus);
    let allowed = partition.max_mem_per_node.filter(|most| most.0 > 0);
    let memory = allowed.unwrap_or(node.memory).min(node.memory);
    let needed = |quantity, each: u64| wish.amount(quantity).div_ceil(each.max(1));
    needed(Quantity::Cpus, cpus)
        .max(needed(Quantity::Memory, memory.0))
        .max(needed(Quantity::Gpus, node.gpus))
}

/// Whether a limit or a rule turns on the number of nodes, or on what each gives.
fn bounds_nodes(policy: &Policy) -> bool {
    use Amount::{CpusPerNode, GpusPerNode, MemoryPerNode, Nodes};
    let is_on_nodes = |test| {
        matches!(
            test,
            Test::Within(Nodes | CpusPerNode | GpusPerNode | MemoryPerNode, _)
        )
    };
    let of_qos = policy.qos.iter().flat_map(|it| [&it.per_node, &it.minimum]);
    let mut limits = of_qos.chain(policy.quotas.iter().map(|quota| &quota.per_node));
    limits.any(|limits| *limits != Limits::default()) || tests(policy).any(is_on_nodes)
}
