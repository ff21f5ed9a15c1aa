//! Automatic placement on spare capacity.

use super::reading::Reading;
use super::record::add_rollout;
use super::truth::Truth;
use super::words;
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::rule::Spare;
use crate::engine::policy::{Interruption, SiteRule};
use crate::engine::request::{Opt, Request};
use crate::engine::routing::{Decision, Reason};

rules! {
    /// Unless a site turns it off, Slurm may requeue every batch job. So a short job that is placed on reclaimable
    /// capacity can be stopped and run again from its first line, although nobody asked for that. `--no-requeue` keeps
    /// it off that capacity.
    REQUEUE_BY_DEFAULT = "requeue-by-default", Note, Runs, "The job can be restarted without having asked for it.";
}

/// Whether Slurm may put a job back in the queue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requeueing {
    Possible,
    Never,
}

/// What a rule for spare capacity says of a job in one of its partitions.
#[derive(Clone, Debug)]
pub(super) struct Chance<'a> {
    rule: &'a SiteRule,
    spare: &'a Spare,
    is_taken: bool,
    reason: String,
}

impl<'a> Chance<'a> {
    /// `reading` is the one in which the rule comes closest to firing. What may be counts, since it can interrupt.
    pub fn of(
        rule: &'a SiteRule,
        spare: &'a Spare,
        reading: Reading,
        requeueing: Requeueing,
    ) -> Option<Self> {
        let tests = rule.when.tests();
        let failed = tests
            .into_iter()
            .find(|&test| reading.passes(test) == Truth::No);
        let requeues = spare.interruption == Interruption::Requeue;
        let meant_for = match failed {
            Some(test) if test.is_scope() => return None,
            Some(test) => Some(words::jobs(test)),
            None if reading.fires(rule) == Truth::No => return None,
            None if requeues && requeueing == Requeueing::Never => {
                Some("jobs that may be requeued".into())
            }
            None => None,
        };
        let place = &spare.summary;
        let reason = match &meant_for {
            Some(_) if rule.staged => return None,
            Some(jobs) => format!("It is not placed on {place}: that is for {jobs}."),
            None if rule.staged => format!(
                "It would also qualify for {place}, which is announced but not yet enabled."
            ),
            None => words::sentences(&[
                &words::qualifies(spare),
                &rule.message_for(reading.partition.unwrap_or_default()),
                words::standing(rule),
            ]),
        };
        Some(Self {
            rule,
            spare,
            is_taken: meant_for.is_none() && !rule.staged,
            reason,
        })
    }

    pub fn add_to(self, decision: &mut Decision<'a>, findings: &mut Vec<Finding>) {
        decision.reasons.push(Reason {
            text: self.reason,
            docs: self.rule.docs.clone(),
        });
        // "Not preempted" needs evidence, which an illustrative rule takes away.
        if self.is_taken && self.rule.illustrative {
            let fate = self.spare.interruption.min(Interruption::Unknown);
            decision.interruption = decision.interruption.max(fate);
            return;
        }
        let is_known = |known: &&Spare| known.label == self.spare.label;
        if !self.is_taken || decision.spare_capacity.iter().any(is_known) {
            return;
        }
        decision.spare_capacity.push(self.spare);
        decision.interruption = decision.interruption.max(self.spare.interruption);
        add_rollout(self.rule, findings);
        let finding = requeue_by_default(self.spare, &decision.request);
        findings.extend(finding.map(|finding| finding.see(&self.rule.docs)));
    }

    /// A later rule may have forbidden requeueing.
    pub fn needs_requeue(&self) -> bool {
        self.is_taken && self.spare.interruption == Interruption::Requeue
    }
}

fn requeue_by_default(spare: &Spare, request: &Request) -> Option<Finding> {
    if spare.interruption != Interruption::Requeue || request.has(Opt::Requeue) {
        return None;
    }
    let message = format!(
        "Slurm lets batch jobs be requeued by default. On {} this job can be stopped and run again from its first line. If it cannot bear that, add `--no-requeue`.",
        spare.summary
    );
    let finding = REQUEUE_BY_DEFAULT.says(message);
    Some(finding.offer("Add `--no-requeue`", request.with_flag(Opt::NoRequeue)))
}
