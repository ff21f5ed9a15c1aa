//! Whether Slurm refuses a job that cannot run, or takes it and never starts it.
//!
//! That turns on which test the job fails first, on `EnforcePartLimits` and on the release.

use super::{Case, Trial};
use crate::engine::finding::{Finding, Verdict};
use crate::engine::policy::Enforcement;
use crate::engine::units::Version;

/// From here on, a job outside its partition's limits is still held against the nodes.
const TESTS_NODES_ANYWAY: Version = Version(24, 11);
/// From here on, one of the wrong size is not.
const SPARES_WRONG_SIZES: Version = Version(26, 5);

/// The controller's tests, in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// Failing it refuses the job, whichever other partitions it names.
    Entry,
    /// The job is larger than the whole partition.
    PartitionSize,
    /// `MinNodes` and `MaxNodes`.
    PartitionNodes,
    PartitionTime,
    PartitionMemory,
    /// The limits of a QOS or account that need no look at the nodes.
    BeforeSelection,
    /// The QOS and accounts that the partition takes.
    PartitionAccess,
    /// No kind of node has the features, or enough for one task.
    NodeKinds,
    /// A QOS or account allows fewer nodes than the job must have.
    NodeQuota,
    /// The nodes cannot hold the whole job.
    Selection,
    /// The limits of a QOS or account on what the job would be given.
    AfterSelection,
}

#[derive(Clone, Debug)]
pub(super) struct Obstacle {
    pub stage: Stage,
    pub finding: Finding,
}

/// What `EnforcePartLimits` is about.
const PARTITION_LIMITS: &[Stage] = &[
    Stage::PartitionSize,
    Stage::PartitionNodes,
    Stage::PartitionTime,
    Stage::PartitionMemory,
    Stage::PartitionAccess,
];
const MISFITS: &[Stage] = &[Stage::PartitionSize, Stage::NodeKinds, Stage::Selection];

/// What the controller makes of one partition while the job is being submitted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reply {
    Queued,
    OutsidePartition,
    NoNodes,
}

/// Turns the obstacles of all the partitions that a job names into findings.
pub(super) fn settle(case: Case, trials: &mut [Trial]) {
    let is_refused = is_refused(case, trials);
    let is_alone = case.list.is_empty();
    for trial in trials {
        for Obstacle { stage, mut finding } in trial.obstacles.clone() {
            if is_refused && can_refuse(case, stage) {
                trial.raise(finding.making(Verdict::Refused));
                continue;
            }
            if is_alone && !is_refused && PARTITION_LIMITS.contains(&stage) {
                finding.message += what_happens(case);
            }
            trial.raise(finding.making(Verdict::NeverStarts));
        }
    }
}

pub(super) fn is_enforcing(case: Case) -> bool {
    case.policy.slurm.enforce_part_limits > Some(Enforcement::No)
}

fn can_refuse(case: Case, stage: Stage) -> bool {
    stage == Stage::Entry
        || MISFITS.contains(&stage)
        || (is_enforcing(case) && PARTITION_LIMITS.contains(&stage))
}

fn what_happens(case: Case) -> &'static str {
    match case.policy.slurm.enforce_part_limits {
        Some(_) => " Slurm accepts the job and never starts it.",
        None => {
            " By default Slurm accepts such a job and never starts it; the site may have it refused instead."
        }
    }
}

/// Whether this partition has the job refused, whichever others it names.
pub(super) fn refuses_list(case: Case, trial: &Trial) -> bool {
    let needs_all = case.policy.slurm.enforce_part_limits == Some(Enforcement::All);
    let counts = case.list.is_empty() || !trial.partition.closed;
    counts && (trial.meets(&[Stage::Entry]) || (needs_all && trial.meets(PARTITION_LIMITS)))
}

fn is_refused(case: Case, trials: &[Trial]) -> bool {
    if trials.iter().any(|trial| refuses_list(case, trial)) {
        return true;
    }
    // The controller goes on until a partition takes the job, and otherwise answers for the last that it tried.
    let mut last = Reply::OutsidePartition;
    for trial in trials {
        if (is_enforcing(case) && trial.meets(PARTITION_LIMITS)) || skips_nodes(case, trial) {
            continue;
        }
        last = reply(case, trial);
        if last == Reply::Queued {
            return false;
        }
    }
    last == Reply::NoNodes || is_enforcing(case)
}

/// Whether the controller gets as far as picking nodes in this partition of a list.
pub(super) fn reaches_selection(case: Case, trial: &Trial) -> bool {
    let is_skipped = is_enforcing(case) && trial.meets(PARTITION_LIMITS);
    let has_no_count = trial.meets(&[Stage::PartitionNodes]) && case.shape.max_nodes.is_some();
    let mut stages = trial.obstacles.iter().map(|obstacle| obstacle.stage);
    let is_stopped =
        stages.any(|stage| (Stage::BeforeSelection..Stage::Selection).contains(&stage));
    !is_skipped && !has_no_count && !is_stopped
}

/// Whether a limit of the partition spares the job the test against its nodes.
fn skips_nodes(case: Case, trial: &Trial) -> bool {
    let size = [Stage::PartitionSize, Stage::PartitionNodes];
    match case.policy.slurm.version {
        Some(version) if version >= SPARES_WRONG_SIZES => trial.meets(&size),
        Some(version) if version < TESTS_NODES_ANYWAY && case.list.is_empty() => {
            trial.meets(&size) || trial.meets(&[Stage::PartitionTime, Stage::PartitionMemory])
        }
        _ => false,
    }
}

fn reply(case: Case, trial: &Trial) -> Reply {
    let meets = |stage| trial.meets(&[stage]);
    // Only a job that wants to start at once is held against the last limits this early.
    let wants_to_start = !case.request.is_batch() && !trial.meets(PARTITION_LIMITS);
    let is_over_limit = wants_to_start && meets(Stage::AfterSelection);
    if meets(Stage::BeforeSelection) {
        Reply::Queued
    } else if meets(Stage::PartitionAccess) {
        Reply::OutsidePartition
    } else if meets(Stage::NodeKinds) {
        Reply::NoNodes
    } else if meets(Stage::NodeQuota) {
        Reply::Queued
    } else if meets(Stage::PartitionNodes) {
        Reply::OutsidePartition
    } else if trial.meets(MISFITS) && !is_over_limit {
        Reply::NoNodes
    } else {
        Reply::Queued
    }
}
