//! The amounts at which a search asks first: round ones, and the policy's own figures.

use super::wish::{Quantity, Wish, Work};
use crate::engine::order::sort_by_rank;
use crate::engine::policy::rule::{Amount, Test};
use crate::engine::policy::{Limits, Partition, Policy, Preemption};
use crate::engine::units::{Duration, GIB};

/// In minutes.
pub const HOUR: u64 = 60;
pub const DAY: u64 = 24 * HOUR;
const TIMES: [u64; 17] = [
    5,
    15,
    30,
    HOUR,
    2 * HOUR,
    4 * HOUR,
    6 * HOUR,
    8 * HOUR,
    12 * HOUR,
    DAY,
    2 * DAY,
    3 * DAY,
    4 * DAY,
    7 * DAY,
    14 * DAY,
    30 * DAY,
    90 * DAY,
];

/// Round amounts from the least to the map's end. That is where the checker would start to doubt a slip.
pub fn ladder(wish: &Wish, quantity: Quantity) -> Vec<u64> {
    let is_spread = wish.work == Work::Mpi || wish.amount(Quantity::Nodes) > 1;
    let (first, on_one_node) = match quantity {
        Quantity::Time => return TIMES.to_vec(),
        Quantity::Memory => (GIB, 16 * GIB * GIB),
        Quantity::Gpus => (1, 16),
        Quantity::Cpus | Quantity::Tasks | Quantity::Nodes => (1, 1024),
    };
    let last = match wish.work {
        Work::Mpi => on_one_node * 16,
        _ if is_spread => on_one_node * wish.amount(Quantity::Nodes).min(16),
        _ => on_one_node,
    };
    let doubling = std::iter::successors(Some(first), |amount| Some(amount * 2));
    let mut amounts: Vec<u64> = doubling.take_while(|&amount| amount <= last).collect();
    if quantity == Quantity::Gpus && wish.work.least(quantity) == 0 {
        amounts.insert(0, 0);
    }
    amounts
}

/// In order, each once, and within the bounds, which are among them.
pub fn tidy(mut marks: Vec<u64>, least: u64, most: u64) -> Vec<u64> {
    marks.retain(|mark| (least..=most).contains(mark));
    marks.extend([least, most]);
    sort_by_rank(&mut marks, |&mark| mark);
    marks.dedup();
    marks
}

/// Both sides of each bound that a rule has on this amount.
fn of_rules(policy: &Policy, amounts: &[Amount], unit: u64) -> Vec<u64> {
    let mut marks = Vec::new();
    for test in policy.rules.iter().flat_map(|rule| rule.tests()) {
        if let Test::Within(amount, bounds) = test
            && amounts.contains(&amount)
        {
            let inclusive = [bounds.max, bounds.above].into_iter().flatten();
            marks.extend(inclusive.map(|bound| bound / unit));
            let exclusive = [bounds.min, bounds.below].into_iter().flatten();
            let exclusive = exclusive.map(|bound| bound.div_ceil(unit));
            marks.extend(exclusive.flat_map(|bound| [bound.saturating_sub(1), bound]));
        }
    }
    marks
}

/// The policy's own figures that bear on this quantity in this partition.
pub fn of(policy: &Policy, partition: &Partition, quantity: Quantity) -> Vec<u64> {
    match quantity {
        Quantity::Time => times(policy, partition),
        Quantity::Tasks | Quantity::Nodes => Vec::new(),
        size => sizes(policy, partition, size),
    }
}

/// The minutes after which anything but a limit on size times time can change in this partition.
fn times(policy: &Policy, partition: &Partition) -> Vec<u64> {
    let exempt = |preemption: &Option<Preemption>| preemption.as_ref()?.exempt_time;
    let mut times = vec![
        partition.max_time.map(|limit| limit.value),
        exempt(&partition.preemption),
    ];
    for qos in &policy.qos {
        let longest = qos.max_time.map(|limit| limit.value);
        times.extend([longest, qos.exempt_time, exempt(&qos.preemption)]);
    }
    times.extend(policy.quotas.iter().map(|quota| quota.max_time));
    let minutes = |time: Duration| time.0 / 60;
    let mut marks: Vec<u64> = times.into_iter().flatten().map(minutes).collect();
    // A rule that sets the time leaves only a job that asks for just that as it is.
    for rule in &policy.rules {
        let given = rule.then.changes().and_then(|all| all.time).map(minutes);
        marks.extend(given.into_iter().flat_map(|it| [it.saturating_sub(1), it]));
    }
    marks.extend(of_rules(policy, &[Amount::Time], 60));
    marks
}

/// Whether something limits a size times the time, or counts the time otherwise than as it is asked for.
pub fn has_curves(policy: &Policy) -> bool {
    let of_qos = policy.qos.iter().flat_map(|qos| {
        [
            &qos.per_job_minutes,
            &qos.per_user_running_minutes,
            &qos.per_group_running_minutes,
            &qos.total_running_minutes,
            &qos.total_minutes,
        ]
    });
    let of_quotas = policy.quotas.iter().flat_map(|quota| {
        [
            &quota.per_job_minutes,
            &quota.group_running_minutes,
            &quota.group_minutes,
        ]
    });
    let mut qos = policy.qos.iter();
    of_qos.chain(of_quotas).any(|it| *it != Limits::default())
        || qos.any(|qos| qos.total_time.is_some() || qos.usage_factor_safe)
        || policy.quotas.iter().any(|it| it.group_time.is_some())
}

/// The sizes at which a window could open that the ladder would step over.
fn sizes(policy: &Policy, partition: &Partition, axis: Quantity) -> Vec<u64> {
    let nodes = partition.nodes.iter();
    let least = policy.qos.iter().map(|qos| &qos.minimum);
    let (mut marks, amounts): (Vec<u64>, _) = match axis {
        Quantity::Memory => {
            let least = least.filter_map(|least| Some(least.memory?.value.0));
            let marks = nodes.map(|node| node.memory.0).chain(least);
            (marks.collect(), [Amount::Memory, Amount::MemoryPerNode])
        }
        Quantity::Gpus => {
            let least = least.filter_map(|least| Some(least.gpus?.value));
            let marks = nodes.map(|node| node.gpus).chain(least);
            (marks.collect(), [Amount::Gpus, Amount::GpusPerNode])
        }
        _ => {
            let least = least.filter_map(|least| Some(least.cpus?.value));
            let marks = nodes.map(|node| node.cpus).chain(least);
            (marks.collect(), [Amount::Cpus, Amount::CpusPerNode])
        }
    };
    marks.extend(of_rules(policy, &amounts, 1));
    marks
}
