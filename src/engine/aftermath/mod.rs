//! What comes after submission: waiting, preemption and waste.

mod answer;
pub mod efficiency;
pub mod interruption;
pub mod messages;
pub mod queue;
pub mod reasons;
pub mod sacct;

pub use answer::{Answer, Unexplained, explain};

use super::policy::{Partition, Policy};

/// `squeue` and `sacct` print at least this much of a partition's name.
const SHORTEST_CUT_NAME: usize = 9;

/// The partition that a name, perhaps cut by a narrow column, stands for.
pub fn printed_partition<'a>(policy: &'a Policy, printed: &str) -> Option<&'a Partition> {
    if let Some(partition) = policy.partition(printed) {
        return Some(partition);
    }
    let start = printed.trim_end_matches('+');
    if start.len() < SHORTEST_CUT_NAME {
        return None;
    }
    let partitions = policy.partitions.iter();
    let mut fitting = partitions.filter(|partition| partition.name.starts_with(start));
    let first = fitting.next()?;
    fitting.next().is_none().then_some(first)
}

/// As a link may have it. An owner partition's name holds the group's.
fn public_name(partition: &Partition) -> String {
    partition.name_for(Some("group"))
}
