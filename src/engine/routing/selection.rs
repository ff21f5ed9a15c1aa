//! Picks nodes for a job, or finds what stands in the way.

use super::amounts::Resource;
use super::ceilings::{Ceiling, Ceilings};
use super::host::{Host, Misfit, PLENTY};
use super::limits::{self, OVER_QUOTA};
use super::outcome::Stage;
use super::{Allocation, Case, Trial, amounts, bounds, misfits, packing};
use crate::engine::finding::{Finding, Verdict};
use crate::engine::policy::{Node, Standing};
use crate::engine::request::Opt;
use crate::engine::request::shape::Shape;
use crate::engine::text::counted;

/// Each allocation that the job may get from one of the pools. Empty if it gets none.
pub(super) fn select(
    case: Case,
    trial: &mut Trial,
    shape: &Shape,
    ceilings: &Ceilings,
    pools: &[Vec<&Node>],
) -> Vec<Allocation> {
    let partition = trial.partition;
    let mut hosts: Vec<Vec<Host>> = Vec::new();
    for pool in pools {
        let each = pool
            .iter()
            .map(|node| Host::new(case, partition, shape, node));
        hosts.push(each.collect());
    }
    let pack = |most_nodes| -> Vec<Allocation> {
        let in_pool = |pool: &Vec<Host>| packing::pack(shape, pool, most_nodes);
        hosts.iter().flat_map(in_pool).collect()
    };
    let cap = Cap::of(case, trial, shape, ceilings);
    let allocations = pack(cap.nodes);
    if !allocations.is_empty() {
        return allocations;
    }
    let uncapped = pack(PLENTY);
    let Some(needed) = uncapped.iter().map(|each| each.nodes).min() else {
        report_misfit(case, trial, &hosts.concat());
        return Vec::new();
    };
    if is_explained(trial) || amounts::unplaced(shape).nodes > cap.nodes {
        return uncapped;
    }
    let mut finding = cap.finding(case, trial, needed);
    if cap.quota.is_none() && bounds::may_be_lifted(case, trial) {
        finding.message += " Its QOS lifts that for certain only if the job gives `--nodes`.";
        trial.raise(finding.making(Verdict::Depends));
        return uncapped;
    }
    trial.obstruct_if_published(partition.standing_of_nodes(), Stage::Selection, finding);
    Vec::new()
}

/// The most nodes that Slurm picks for the job.
struct Cap<'c> {
    nodes: u64,
    /// The limit that sets it, unless the partition does.
    quota: Option<&'c Ceiling<'c>>,
}

impl<'c> Cap<'c> {
    fn of(case: Case, trial: &Trial, shape: &Shape, ceilings: &'c Ceilings) -> Self {
        let of_partition = bounds::most_nodes(trial, shape).unwrap_or(PLENTY);
        let quota = limits::most_nodes(case, ceilings);
        let quota = quota.filter(|ceiling| ceiling.limit.value < of_partition);
        Self {
            nodes: quota.map_or(of_partition, |ceiling| ceiling.limit.value),
            quota,
        }
    }

    fn finding(&self, case: Case, trial: &Trial, needed: u64) -> Finding {
        let Some(ceiling) = self.quota else {
            return bounds::over_most_nodes(case, trial, self.nodes);
        };
        let message = format!(
            "The job needs {}, but {} allows {}.",
            counted(needed, "node"),
            ceiling.holder_in_words(trial),
            counted(self.nodes, "node")
        );
        let span = case.request.first_span(&[Opt::Nodes, Opt::Ntasks]);
        OVER_QUOTA.says(message).at(span)
    }
}

fn is_explained(trial: &Trial) -> bool {
    trial.meets(&[Stage::PartitionSize, Stage::PartitionNodes])
}

fn report_misfit(case: Case, trial: &mut Trial, hosts: &[Host]) {
    let standing = trial.partition.standing_of_nodes();
    if let Some(misfit) = nearest_misfit(hosts) {
        let stage = if !hosts.iter().any(Host::is_plausible) {
            Stage::NodeKinds
        } else if misfit == Misfit::Memory && hosts.iter().any(Host::counts_memory_late) {
            Stage::AfterSelection
        } else {
            Stage::Selection
        };
        let finding = misfits::explain(case, trial, hosts, misfit);
        let of_amount = match misfit {
            Misfit::Memory => trial.standing_of(Resource::Memory),
            Misfit::Cpus | Misfit::CpuShare => trial.standing_of(Resource::Cpus),
            _ => Standing::Published,
        };
        if standing == Standing::Illustrative {
            trial.obstruct_if_published(standing, stage, finding);
        } else {
            trial.obstruct_for_amount(of_amount, stage, finding);
        }
    } else if !hosts.is_empty() && !is_explained(trial) {
        let finding = misfits::does_not_spread(case, trial, hosts);
        trial.obstruct_if_published(standing, Stage::Selection, finding);
    }
}

/// `None` if some kind of node suits.
fn nearest_misfit(hosts: &[Host]) -> Option<Misfit> {
    let misfits: Option<Vec<Misfit>> = hosts.iter().map(|host| host.check().err()).collect();
    misfits?.into_iter().max()
}
