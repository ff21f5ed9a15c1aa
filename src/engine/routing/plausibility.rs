//! Requests that no ordinary cluster could meet, where the policy has no figure to hold them against.

use super::{Case, Trial, amounts};
use crate::engine::finding::rules;
use crate::engine::request::Opt;
use crate::engine::request::shape::{MemoryRequest, Shape};
use crate::engine::text::code;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::{Duration, Memory};

rules! {
    /// The policy has no figure for this limit, and the request is beyond almost any cluster's. Look for a slip, such
    /// as `T` for `G` or days for hours. `sinfo -o "%P %l %D %c %m %G"` shows the real limits and nodes.
    IMPLAUSIBLE = "implausible-request", Warning, Depends, "The job asks for more than almost any cluster has.";
}

const TIB: u64 = 1 << 20;
const LONGEST: Duration = Duration::days(90);

struct Amounts {
    nodes: u64,
    cpus: u64,
    gpus: u64,
    memory: Memory,
}

const LARGEST_NODE: Amounts = Amounts {
    nodes: 1,
    cpus: 1024,
    gpus: 16,
    memory: Memory(16 * TIB),
};
const LARGEST_JOB: Amounts = Amounts {
    nodes: 4096,
    cpus: 200_000,
    gpus: 4096,
    memory: Memory(1024 * TIB),
};

impl Amounts {
    fn in_all(shape: &Shape) -> Self {
        let asked = amounts::unplaced(shape);
        Self {
            nodes: asked.nodes,
            cpus: asked.cpus,
            gpus: asked.gpus,
            memory: asked.memory.unwrap_or_default(),
        }
    }

    /// The least that one node must hold, however the job is spread.
    fn on_one_node(shape: &Shape) -> Self {
        let whole = Self::in_all(shape);
        let most_nodes = most_nodes(shape, whole.nodes).max(1);
        let gpus = whole.gpus.div_ceil(most_nodes).max(shape.gpus_per_node);
        let cpus = whole
            .cpus
            .div_ceil(most_nodes)
            .max(shape.cpus_per_task)
            .max(shape.min_cpus_per_node)
            .max(shape.layout.threads());
        let memory = match shape.memory {
            Some(MemoryRequest::PerNode(size)) => size,
            Some(MemoryRequest::PerCpu(size)) => size.times(cpus),
            Some(MemoryRequest::PerGpu(size)) => size.times(gpus),
            None => Memory(0),
        };
        Self {
            nodes: 1,
            cpus,
            gpus,
            memory,
        }
    }

    /// The first amount that is above `most`, and the options that ask for it.
    fn above(&self, most: &Self) -> Option<(String, &'static [Opt])> {
        if self.nodes > most.nodes {
            Some((format!("{} nodes", self.nodes), &[Opt::Nodes, Opt::Ntasks]))
        } else if self.cpus > most.cpus {
            Some((
                format!("{} CPUs", self.cpus),
                &[
                    Opt::CpusPerTask,
                    Opt::CpusPerGpu,
                    Opt::NtasksPerNode,
                    Opt::Ntasks,
                    Opt::Mincpus,
                ],
            ))
        } else if self.gpus > most.gpus {
            Some((format!("{} GPUs", self.gpus), Opt::GPUS))
        } else if self.memory > most.memory {
            Some((format!("{} of memory", self.memory.in_words()), Opt::MEMORY))
        } else {
            None
        }
    }
}

/// Over how many nodes the job can be spread, if it needs at least `least`.
fn most_nodes(shape: &Shape, least: u64) -> u64 {
    if shape.tasks_per_node.is_some() {
        return least;
    }
    let by_gpus = Some(shape.gpus).filter(|&gpus| gpus > 0);
    shape.max_nodes.or(shape.tasks).or(by_gpus).unwrap_or(least)
}

pub(super) fn check(case: Case, trial: &mut Trial) {
    let name = code(&trial.name);
    let sizes_unknown = trial.unchecked.contains(&Unchecked::NodeSizes);
    let on_one_node = Amounts::on_one_node(case.shape)
        .above(&LARGEST_NODE)
        .filter(|_| sizes_unknown);
    let in_all = Amounts::in_all(case.shape)
        .above(&LARGEST_JOB)
        .filter(|_| sizes_unknown || trial.unchecked.contains(&Unchecked::NodeCount));
    let excess = on_one_node
        .map(|(amount, options)| (amount + " on one node", options))
        .or(in_all);
    if let Some((amount, options)) = excess {
        let message = format!(
            "The job needs {amount}, more than almost any cluster has, and the policy has no figure for {name} to check that against."
        );
        trial.raise(
            IMPLAUSIBLE
                .says(message)
                .at(case.request.first_span(options)),
        );
    }
    let endless = case.request.time(Opt::Time).filter(|&time| time > LONGEST);
    if let Some(time) = endless.filter(|_| trial.unchecked.contains(&Unchecked::TimeLimit)) {
        let amount = if time == Duration::UNLIMITED {
            "unlimited time".into()
        } else {
            time.in_words()
        };
        let message = format!(
            "The job asks for {amount}, more than almost any cluster allows, and the policy has no time limit for {name} to check that against."
        );
        trial.raise(IMPLAUSIBLE.says(message).at(case.request.span(Opt::Time)));
    }
}
