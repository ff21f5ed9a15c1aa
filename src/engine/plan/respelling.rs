//! Other ways to ask for the same. Each is tried only where it could help, since the map makes thousands of attempts.

use super::attempt::{Attempt, Setup};
use super::header::{Spelling, Stance};
use super::wish::{Quantity, Work};
use crate::engine::policy::rule::{Amount, JobOpt, Label, Test};
use crate::engine::policy::{Limits, Policy};

#[derive(Clone, Copy)]
pub enum Respelling {
    Account,
    SessionName,
    Nodes,
    Memory,
    Gpus,
    Exclusive,
    Stance,
}

impl Respelling {
    pub const ALL: [Self; 7] = [
        Self::Account,
        Self::SessionName,
        Self::Nodes,
        Self::Memory,
        Self::Gpus,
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
                other.swaps_memory = true;
            }
            Self::Gpus if is_ruled_on(&[JobOpt::Gpus, JobOpt::Gres]) => other.swaps_gpus = true,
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

fn stances(setup: &Setup, best: &Attempt) -> Vec<Spelling> {
    let has_fault = best.faults().next().is_some();
    let is_demanded = best.trial().is_some_and(|it| it.restart_demand.is_some());
    let is_ruled_on = is_demanded || mentions(setup.policy, &[JobOpt::Requeue, JobOpt::NoRequeue]);
    let stances: &[Stance] = match (setup.is_unsafe(), has_fault) {
        (true, true) => &[Stance::Unsaid],
        (false, true) if is_ruled_on => &[Stance::Requeue, Stance::NoRequeue],
        (false, false) if best.interruption().stops() => &[Stance::Requeue, Stance::NoRequeue],
        _ => &[],
    };
    let with = |&stance: &Stance| Spelling {
        stance,
        ..best.spelling
    };
    stances.iter().map(with).collect()
}

/// Numbers of nodes for MPI: the fewest that hold the job, and more if something limits what one node may give.
fn spreads(setup: &Setup, best: &Attempt) -> Vec<Spelling> {
    let policy = setup.policy;
    let partition = best.place.partition;
    let is_on_nodes = |test| {
        use Amount::{CpusPerNode, GpusPerNode, MemoryPerNode, Nodes};
        matches!(
            test,
            Test::Within(Nodes | CpusPerNode | GpusPerNode | MemoryPerNode, _)
        )
    };
    let of_qos = policy.qos.iter().flat_map(|it| [&it.per_node, &it.minimum]);
    let mut by_node = of_qos.chain(policy.quotas.iter().map(|quota| &quota.per_node));
    let is_bounded = by_node.any(|limits| *limits != Limits::default())
        || partition.max_mem_per_node.is_some()
        || tests(policy).any(is_on_nodes);
    let options = [JobOpt::Nodes, JobOpt::Mem, JobOpt::MemPerCpu, JobOpt::Gpus];
    let factors: &[u64] = if is_bounded {
        &[1, 2, 4]
    } else if partition.min_nodes.is_some() || mentions(policy, &options) {
        &[1]
    } else {
        &[]
    };
    let placed = best.trial().map_or(1, |trial| trial.allocation.nodes);
    let fewest = placed.max(partition.min_nodes.unwrap_or(1));
    let counts = factors.iter().map(|factor| fewest.saturating_mul(*factor));
    let with = |nodes| Spelling {
        nodes: Some(nodes),
        ..best.spelling
    };
    let ranks = setup.wish.amount(Quantity::Cpus);
    counts.filter(|&nodes| nodes <= ranks).map(with).collect()
}
