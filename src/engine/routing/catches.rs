//! What a place asks of a job in return for taking it.

use super::Trial;
use super::suiting::{self, Mismatch};
use crate::engine::finding::Finding;
use crate::engine::policy::{Capacity, Interruption, Policy};
use crate::engine::request::Tool;

/// From the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Catch {
    /// The job must name a QOS, whose priority the policy does not show.
    OtherQos,
    /// The job must name an account, and the reader has given none.
    Account,
    ForTests,
    WholeNodes,
    Borrowed,
    Pause,
    UnknownPreemption,
    /// The partition exists only for a group that has nodes of its own.
    OwnNodes,
    /// The reader has yet to answer something.
    Question,
    /// Something that only the cluster knows could stop the job.
    Doubt,
    Restart,
    Cancel,
    NotInForce,
}

impl Catch {
    const GRAVEST_FIRST: [Self; 13] = [
        Self::NotInForce,
        Self::Cancel,
        Self::Restart,
        Self::Doubt,
        Self::Question,
        Self::OwnNodes,
        Self::UnknownPreemption,
        Self::Pause,
        Self::Borrowed,
        Self::WholeNodes,
        Self::ForTests,
        Self::Account,
        Self::OtherQos,
    ];

    /// Whether a place with no graver catch is still an ordinary one.
    pub fn is_ordinary(self) -> bool {
        self <= Self::Account
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::OtherQos => "other-qos",
            Self::Account => "account",
            Self::ForTests => "for-tests",
            Self::WholeNodes => "whole-nodes",
            Self::Borrowed => "borrowed",
            Self::OwnNodes => "own-nodes",
            Self::Pause => "pause",
            Self::UnknownPreemption => "unknown-preemption",
            Self::Question => "question",
            Self::Doubt => "doubt",
            Self::Restart => "restart",
            Self::Cancel => "cancel",
            Self::NotInForce => "not-in-force",
        }
    }

    fn of_interruption(interruption: Interruption) -> Option<Self> {
        match interruption {
            Interruption::None => None,
            Interruption::Suspend => Some(Self::Pause),
            Interruption::Unknown => Some(Self::UnknownPreemption),
            Interruption::Requeue => Some(Self::Restart),
            Interruption::Cancel => Some(Self::Cancel),
        }
    }
}

/// One bit for each, so that a graver catch outweighs all milder ones together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Catches(u16);

impl Catches {
    /// Those that follow from the partition and from what was found there.
    pub fn of(
        policy: &Policy,
        trial: &Trial,
        tool: Tool,
        interruption: Interruption,
        findings: &[Finding],
    ) -> Self {
        let partition = trial.partition;
        let is_out_of_service = partition.staged || partition.closed;
        let mut catches = Self::from_iter(Catch::of_interruption(interruption));
        let mut note = |catch, holds: bool| {
            if holds {
                catches.add(catch);
            }
        };
        let is_batch = tool == Tool::Sbatch;
        note(
            Catch::ForTests,
            is_batch && suiting::is_for_tests(policy, partition),
        );
        note(
            Catch::WholeNodes,
            trial.mismatch == Some(Mismatch::ForWholeNodes),
        );
        // Being stopped says all that there is to say of borrowing.
        note(
            Catch::Borrowed,
            partition.capacity == Capacity::Borrowed && !interruption.stops(),
        );
        note(Catch::OwnNodes, partition.is_pattern());
        note(
            Catch::Question,
            findings.iter().any(|it| it.question.is_some()),
        );
        note(
            Catch::Doubt,
            !is_out_of_service && findings.iter().any(Finding::is_doubt),
        );
        note(
            Catch::NotInForce,
            is_out_of_service || partition.rollout.is_some(),
        );
        catches
    }

    pub fn add(&mut self, catch: Catch) {
        self.0 |= 1 << catch as u16;
    }

    pub fn has(self, catch: Catch) -> bool {
        self.0 & (1 << catch as u16) != 0
    }

    /// The gravest first.
    pub fn each(self) -> impl Iterator<Item = Catch> {
        let all = Catch::GRAVEST_FIRST.into_iter();
        all.filter(move |&catch| self.has(catch))
    }

    pub fn gravest(self) -> Option<Catch> {
        self.each().next()
    }

    pub fn are_ordinary(self) -> bool {
        self.gravest().is_none_or(Catch::is_ordinary)
    }

    pub fn can_stop_the_job(self) -> bool {
        self.has(Catch::Restart) || self.has(Catch::Cancel)
    }

    pub(super) fn rank(self) -> u64 {
        self.0.into()
    }
}

impl FromIterator<Catch> for Catches {
    fn from_iter<I: IntoIterator<Item = Catch>>(each: I) -> Self {
        let mut catches = Self::default();
        for catch in each {
            catches.add(catch);
        }
        catches
    }
}
