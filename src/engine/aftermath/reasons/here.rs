//! What a cluster's policy adds to the meaning of a reason.

use crate::engine::aftermath::messages::Topic;
use crate::engine::policy::{Partition, Policy};
use crate::engine::text::code;

/// Speaks of the job's partition where that is known, and otherwise of all.
pub fn on_this_cluster(
    topic: Topic,
    partition: Option<&Partition>,
    policy: &Policy,
) -> Option<String> {
    let partitions = partition.map_or(policy.partitions.as_slice(), std::slice::from_ref);
    match topic {
        Topic::TimeLimits => list("The time limits here are", partitions, |partition| {
            Some(policy.time_limit(partition)?.shown(|time| time.in_words()))
        }),
        Topic::Partitions => list("The partitions here are", partitions, summary),
        Topic::UserLimits => list("One user may hold, in", partitions, |partition| {
            partition.per_user.in_words()
        }),
        Topic::GroupLimits => list("One group may hold, in", partitions, |partition| {
            partition.per_group.in_words()
        }),
        Topic::Preemption => partition?.preemption.is_some().then(|| {
            "Jobs in this partition can be preempted, so it was probably requeued. \
             It will start from its first line."
                .into()
        }),
        Topic::FairShare => Some(fair_share(policy).into()),
    }
}

/// A sentence with each partition's figure. `None` if none has one.
fn list(
    lead: &str,
    partitions: &[Partition],
    figure: impl Fn(&Partition) -> Option<String>,
) -> Option<String> {
    let mut parts = Vec::new();
    for partition in partitions {
        if let Some(figure) = figure(partition) {
            parts.push(format!("{}: {figure}", code(&partition.name)));
        }
    }
    (!parts.is_empty()).then(|| format!("{lead} {}.", parts.join("; ")))
}

fn summary(partition: &Partition) -> Option<String> {
    Some(partition.summary.as_ref()?.trim_end_matches('.').into())
}

fn fair_share(policy: &Policy) -> &'static str {
    if policy.fairshare.is_some() {
        "Fair-share is part of priority here: recent heavy use lowers it, but never blocks a job."
    } else {
        "This cluster's policy describes no fair-share."
    }
}
