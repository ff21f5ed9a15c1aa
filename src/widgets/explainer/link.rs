//! What a link may carry of a paste.

use super::PASTE;
use crate::engine::aftermath::reasons::{self, Explanation};
use crate::engine::aftermath::{printed_partition, sacct};
use crate::engine::link::State;
use crate::engine::policy::{Partition, Policy};
use crate::engine::table::{Output, recognise};

pub fn shared(paste: &str, policy: &Policy) -> State {
    let shared = match recognise(paste) {
        Some(Output::Accounting) => sacct::anonymous(paste, |name| {
            printed_partition(policy, name).map_or("unlisted".into(), public_name)
        }),
        Some(Output::Waiting) => reasons_alone(paste, policy),
        Some(Output::Shares) | None => None,
    };
    State::default().with(PASTE, shared.unwrap_or_default().trim_end())
}

/// An owner partition's name holds the group's.
fn public_name(partition: &Partition) -> String {
    partition.name_for(Some("group"))
}

fn reasons_alone(paste: &str, policy: &Policy) -> Option<String> {
    let line = |entry: &Explanation| {
        let partition = entry.partition.map(public_name).unwrap_or_default();
        format!("({}) {partition}", entry.reason)
    };
    let waiting = reasons::explain(paste, policy).ok()?;
    let lines: Vec<String> = waiting.explanations.iter().map(line).collect();
    Some(lines.join("\n"))
}
