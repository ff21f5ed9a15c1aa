//! A job has one QOS, which must not follow it into partitions that the rule which gives it is not for.

use super::reading::{Reading, closest};
use super::truth::Truth;
use crate::engine::finding::Finding;
use crate::engine::policy::rule::{Change, JobOpt};
use crate::engine::policy::{Interruption, SiteRule};
use crate::engine::request::{Opt, Request};
use crate::engine::routing::partitions::USELESS_PARTITION;
use crate::engine::routing::{Decision, Reason, strangers};
use crate::engine::text::{code, listed};

#[derive(Default)]
pub(super) struct Narrowing<'a, 'job> {
    kept: Vec<&'job str>,
    pub dropped: Vec<&'job str>,
    /// One that is kept, although the rule may not be for it.
    pub open: Option<(Truth<'a>, &'job str)>,
}

impl<'a, 'job> Narrowing<'a, 'job> {
    pub fn of(rule: &'a SiteRule, readings: &[Reading<'job>]) -> Option<Self> {
        let mut narrowing = Self::default();
        for same in readings.chunk_by(|one, other| one.partition == other.partition) {
            let (truth, reading) = closest(rule, same)?;
            let name = reading.partition?;
            // Dropping a name that Slurm refuses would hide the mistake.
            if strangers::is_refused(reading.case.policy, name) {
                return None;
            }
            match truth {
                Truth::No => narrowing.dropped.push(name),
                Truth::Yes => narrowing.kept.push(name),
                Truth::Open(_) => {
                    narrowing.kept.push(name);
                    narrowing.open = Some((truth, name));
                }
            }
        }
        Some(narrowing)
    }

    /// `None` if the list stays whole.
    pub fn effect(&self, request: &Request) -> Option<(Finding, Change)> {
        if self.dropped.is_empty() {
            return None;
        }
        let dropped: Vec<String> = self.dropped.iter().map(|name| code(name)).collect();
        let text = self.kept.join(",");
        let message = format!(
            "It cannot start in {}. A job has one QOS, and the site gives this one for {} only.",
            listed(&dropped, "or"),
            code(&text)
        );
        let finding = USELESS_PARTITION.says(message);
        let option = JobOpt::Partition;
        Some((
            finding.at(request.span(Opt::Partition)),
            Change { option, text },
        ))
    }
}

/// The exported plugin drops those partitions, but a site's own may keep them.
pub(super) fn warn_of_preemption(dropped: &[String], decision: &mut Decision) {
    let mut others = decision.others.iter();
    let risky = others.find(|trial| dropped.contains(&trial.name) && trial.preemption.is_some());
    if let Some(trial) = risky.filter(|_| decision.interruption < Interruption::Unknown) {
        let text = format!(
            "If the cluster does start it in {}, it can be preempted there. To be sure, take that out of the list.",
            code(&trial.name)
        );
        let docs = trial.partition.docs.clone();
        decision.reasons.push(Reason { text, docs });
        decision.interruption = Interruption::Unknown;
    }
}
