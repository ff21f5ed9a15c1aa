//! The job in one place and one spelling, with the checker's answer.

use super::header::{Line, Spelling, Stance};
use crate::engine::check::Report;
use crate::engine::finding::{Finding, Severity, Verdict};
use crate::engine::policy::rule::Spare;
use crate::engine::policy::{Interruption, Partition, Policy, Qos};
use crate::engine::routing::preemption::LOST_IF_PREEMPTED;
use crate::engine::routing::{Decision, Trial};

#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub partition: &'a Partition,
    /// `None` leaves the QOS to the site.
    pub qos: Option<&'a Qos>,
}

impl<'a> Place<'a> {
    /// The one without a QOS comes first.
    pub fn all_in(policy: &'a Policy, partition: &'a Partition) -> impl Iterator<Item = Self> {
        let is_open = |qos: &&Qos| qos.can_be_chosen() && partition.admits(&qos.name);
        let named = policy.qos.iter().filter(is_open);
        let each = std::iter::once(None).chain(named.map(Some));
        each.map(move |qos| Self { partition, qos })
    }
}

pub struct Attempt<'a> {
    pub place: Place<'a>,
    pub spelling: Spelling,
    pub lines: Vec<Line>,
    /// Of the options alone.
    pub report: Report<'a>,
    /// Where the job could also start if it may be requeued.
    pub spare_capacity: Vec<&'a Spare>,
    pub memory: Enough,
}

/// Whether the job gets the memory that was wanted. That is in doubt only where it may not ask for any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enough {
    Yes,
    No,
    Unknown,
}

/// Less is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Trouble {
    faults: usize,
    doubts: usize,
    interruption: Interruption,
    /// It can be restarted, and is not written for that.
    is_unprepared: bool,
}

impl<'a> Attempt<'a> {
    pub fn decision(&self) -> Option<&Decision<'a>> {
        self.report.decisions.first()
    }

    pub fn trial(&self) -> Option<&Trial<'a>> {
        self.decision()?.trial()
    }

    pub fn interruption(&self) -> Interruption {
        let decision = self.decision();
        decision.map_or(Interruption::Unknown, |decision| decision.interruption)
    }

    /// What `--no-requeue` keeps the job off.
    pub fn forgone(&self) -> Vec<&'a Spare> {
        let is_kept_off = |spare: &&Spare| {
            self.spelling.stance == Stance::NoRequeue && spare.interruption == Interruption::Requeue
        };
        let all = self.spare_capacity.iter().copied();
        all.filter(is_kept_off).collect()
    }

    /// Errors, and warnings that another place or size would not have, such as one about an illustrative limit.
    pub fn faults(&self) -> impl Iterator<Item = &Finding> {
        self.report.findings.iter().filter(|finding| {
            finding.severity > Severity::Note
                && finding.verdict != Verdict::Depends
                && !finding.is(&LOST_IF_PREEMPTED)
        })
    }

    /// Something stands against it that is no question to the reader.
    pub fn is_stuck(&self) -> bool {
        let trouble = self.trouble();
        trouble.faults + trouble.doubts > 0
    }

    pub fn trouble(&self) -> Trouble {
        let doubts = self.report.findings.iter().filter(|it| it.is_doubt());
        let interruption = self.interruption();
        Trouble {
            faults: self.faults().count() + usize::from(self.memory == Enough::No),
            doubts: doubts.count() + usize::from(self.memory == Enough::Unknown),
            interruption,
            is_unprepared: interruption == Interruption::Requeue
                && self.spelling.stance != Stance::Requeue,
        }
    }
}
