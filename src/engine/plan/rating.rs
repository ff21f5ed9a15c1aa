//! Whether an attempt is fit to offer, and how it ranks.

use super::attempt::{Attempt, Enough};
use super::setup::Setup;
use crate::engine::finding::Finding;
use crate::engine::policy::{Interruption, Partition};
use crate::engine::routing::catches::{Catch, Catches};
use crate::engine::routing::ranking::Merit;
use crate::engine::routing::site::refusal::REQUEUE_REQUIRED;
use crate::engine::routing::suiting::Mismatch;

/// Why a place is not offered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objection {
    /// In the checker's words.
    Fault(String),
    Mismatch(Mismatch),
    /// It is only for jobs that may be restarted, and this one may not.
    Restarts,
    /// Its name is made from the account, and the reader has given none.
    NeedsOwner,
    /// It takes no option for memory, and gives less than was wanted.
    TooLittleMemory,
}

/// An attempt that the place takes.
pub struct Rating<'a> {
    pub attempt: Attempt<'a>,
    pub merit: Merit<'a>,
}

impl<'a> Setup<'a> {
    pub fn ratings_in(&self, partition: &'a Partition) -> impl Iterator<Item = Rating<'a>> {
        let attempts = self.attempts_in(partition);
        let taken = attempts.filter(|attempt| self.objection(attempt).is_none());
        taken.filter_map(|attempt| {
            let merit = self.merit(&attempt, &attempt.report.findings)?;
            Some(Rating { attempt, merit })
        })
    }

    /// `None` if the place takes the job. Whether whole nodes suit it turns on the other places.
    pub fn objection(&self, attempt: &Attempt) -> Option<Objection> {
        let trial = attempt.trial();
        let is_restarted = attempt.interruption() == Interruption::Requeue
            || trial.is_some_and(|trial| trial.restart_demand.is_some())
            || attempt.report.found(&REQUEUE_REQUIRED);
        let mismatch = trial.and_then(|trial| trial.mismatch);
        if self.is_unsafe() && is_restarted {
            Some(Objection::Restarts)
        } else if self.is_sent_on(attempt) {
            Some(Objection::Mismatch(Mismatch::Redirected))
        } else if let Some(purpose @ (Mismatch::ForGpus | Mismatch::ForSessions)) = mismatch {
            Some(Objection::Mismatch(purpose))
        } else if let Some(fault) = attempt.faults().next() {
            Some(Objection::Fault(fault.message.clone()))
        } else if attempt.memory == Enough::No {
            Some(Objection::TooLittleMemory)
        } else {
            let mismatch = mismatch.filter(|&its| its != Mismatch::ForWholeNodes);
            mismatch.map(Objection::Mismatch)
        }
    }

    fn is_sent_on(&self, attempt: &Attempt) -> bool {
        let Some(decision) = attempt.decision() else {
            return false;
        };
        match decision.named.as_slice() {
            [only] => self.policy.partition(only) != Some(attempt.place.partition),
            _ => true,
        }
    }

    /// `findings` are those of the options, or of the whole script.
    pub fn merit(&self, attempt: &Attempt<'a>, findings: &[Finding]) -> Option<Merit<'a>> {
        let trial = attempt.trial()?;
        let tool = self.wish.work.tool();
        let mut catches = Catches::of(self.policy, trial, tool, attempt.interruption(), findings);
        if attempt.place.qos.is_some() {
            catches.add(Catch::OtherQos);
        }
        if self.lacks_account(attempt) {
            catches.add(Catch::Account);
        }
        if attempt.spelling.is_exclusive && !trial.fills_nodes(&attempt.decision()?.request) {
            catches.add(Catch::WholeNodes);
        }
        if attempt.memory == Enough::Unknown {
            catches.add(Catch::Doubt);
        }
        Some(Merit::of(self.policy, trial, catches, tool))
    }
}
