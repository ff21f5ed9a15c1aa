//! The job in one place, in the spelling that fares best there.

use super::header::{self, Line, STAND_IN_ACCOUNT, Spelling, Stance};
use super::places::Place;
use super::respelling::Respelling;
use super::script;
use super::wish::{Brief, Wish, Work};
use crate::engine::check::{Input, Report, check_request_alone};
use crate::engine::finding::{Finding, Severity, Verdict};
use crate::engine::order::sort_by_rank;
use crate::engine::policy::rule::Spare;
use crate::engine::policy::{Interruption, Partition, Policy};
use crate::engine::restart::Answers;
use crate::engine::routing::fit::{NO_SUCH_GPU, NO_SUCH_NODE};
use crate::engine::routing::preemption::LOST_IF_PREEMPTED;
use crate::engine::routing::ranking::{Catch, Merit};
use crate::engine::routing::site::refusal::REQUEUE_REQUIRED;
use crate::engine::routing::suiting::Mismatch;
use crate::engine::routing::{Decision, Facts, Trial};

/// Why a place is not offered.
#[derive(Clone, Debug)]
pub enum Objection {
    Finding(Finding),
    Mismatch(Mismatch),
    /// It is only for jobs that may be restarted, and this one may not.
    Restarts,
    /// Its name is made from the account, and the reader has given none.
    NeedsOwner,
}

impl Objection {
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Finding(one), Self::Finding(other)) => one.message == other.message,
            (Self::Mismatch(one), Self::Mismatch(other)) => one == other,
            (Self::Restarts, Self::Restarts) | (Self::NeedsOwner, Self::NeedsOwner) => true,
            _ => false,
        }
    }
}

/// All that an attempt turns on, but for the place.
#[derive(Clone)]
pub struct Setup<'a> {
    pub policy: &'a Policy,
    pub wish: Wish,
    pub answers: Answers,
    pub facts: Facts,
    /// The command speaks against restarting it.
    pub has_hazard: bool,
}

pub struct Attempt<'a> {
    pub place: Place<'a>,
    pub spelling: Spelling,
    pub lines: Vec<Line>,
    /// Of the options alone.
    pub report: Report<'a>,
    /// Where the job could also start if it may be requeued.
    pub spare_capacity: Vec<&'a Spare>,
}

/// An attempt that the place takes.
pub struct Rating<'a> {
    pub attempt: Attempt<'a>,
    pub catches: Vec<Catch>,
    pub merit: Merit<'a>,
}

impl Rating<'_> {
    pub fn is_ordinary(&self) -> bool {
        self.catches.iter().all(|catch| catch.is_ordinary())
    }
}

/// Less is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Trouble {
    faults: usize,
    doubts: usize,
    interruption: Interruption,
    /// It can be restarted, and is not written for that.
    is_unprepared: bool,
}

impl<'a> Setup<'a> {
    /// Without a look at the command.
    pub fn of(policy: &'a Policy, brief: &Brief) -> Self {
        Self {
            policy,
            wish: brief.wish.clone(),
            answers: brief.answers,
            facts: brief.facts.clone(),
            has_hazard: false,
        }
    }

    /// Whether naming an account could settle anything.
    pub fn turns_on_account(&self) -> bool {
        let mut conditions = self.policy.rules.iter().flat_map(|rule| rule.conditions());
        self.facts.associations.is_some() || conditions.any(|its| !its.account.is_empty())
    }

    /// With each QOS, starting with none, for as long as another could make a difference.
    pub fn attempts_in(&self, partition: &'a Partition) -> impl Iterator<Item = Attempt<'a>> {
        let mut is_hopeless = false;
        Place::all_in(self.policy, partition).map_while(move |place| {
            let attempt = (!is_hopeless).then(|| self.attempt(place))?;
            is_hopeless = self.fails_with_any_qos(&attempt);
            Some(attempt)
        })
    }

    fn fails_with_any_qos(&self, attempt: &Attempt) -> bool {
        use Mismatch::{ForGpus, ForSessions, GpusUnknown};
        let mismatch = attempt.trial().and_then(|trial| trial.mismatch);
        // A QOS can change over how many nodes MPI is spread.
        let is_too_large = self.wish.work != Work::Mpi && attempt.report.found(&NO_SUCH_NODE);
        matches!(mismatch, Some(ForGpus | ForSessions | GpusUnknown))
            || attempt.report.found(&NO_SUCH_GPU)
            || is_too_large
    }

    /// `None` if the place does not take the job.
    pub fn rate(&self, attempt: Attempt<'a>) -> Option<Rating<'a>> {
        if self.objection(&attempt).is_some() {
            return None;
        }
        let catches = self.catches(&attempt, &attempt.report.findings);
        Some(Rating {
            merit: self.merit(&attempt, &catches)?,
            attempt,
            catches,
        })
    }

    pub fn is_unsafe(&self) -> bool {
        self.wish.work != Work::Shell && (self.answers.has_no() || self.has_hazard)
    }

    pub fn attempt(&self, place: Place<'a>) -> Attempt<'a> {
        let first = Spelling {
            stance: match self.is_unsafe() {
                true => Stance::NoRequeue,
                false => Stance::Unsaid,
            },
            adds_account: place.partition.is_pattern(),
            ..Spelling::default()
        };
        let mut best = self.spelled(place, first);
        for respelling in Respelling::ALL {
            for spelling in respelling.of(self, &best) {
                let mut other = self.spelled(place, spelling);
                if other.trouble() < best.trouble() {
                    other.spare_capacity = match spelling.stance {
                        Stance::NoRequeue => best.spare_capacity,
                        _ => other.spare_capacity,
                    };
                    best = other;
                }
            }
        }
        best
    }

    pub fn spelled(&self, place: Place<'a>, spelling: Spelling) -> Attempt<'a> {
        let added = spelling.adds_account.then(|| self.account_to_add());
        let account = self.wish.account.as_deref().or(added);
        let lines = header::lines(&self.wish, place, spelling, account);
        let report = check_request_alone(self.policy, &self.input(&lines, ":"));
        let decision = report.decisions.first();
        Attempt {
            spare_capacity: decision.map_or(Vec::new(), |its| its.spare_capacity.clone()),
            place,
            spelling,
            lines,
            report,
        }
    }

    pub fn input(&self, lines: &[Line], body: &str) -> Input {
        let is_batch = self.wish.work != Work::Shell;
        Input {
            answers: if is_batch {
                self.answers
            } else {
                Answers::default()
            },
            facts: self.facts.clone(),
            ..script::as_input(&self.wish, script::whole(&self.wish, lines, body))
        }
    }

    /// The reader's default, if their associations show it.
    fn account_to_add(&self) -> &str {
        let own = self.facts.associations.as_ref();
        let usual = own.and_then(|own| own.usual_account());
        usual.unwrap_or(STAND_IN_ACCOUNT)
    }

    pub fn lacks_account(&self, attempt: &Attempt) -> bool {
        let is_added = attempt.spelling.adds_account && self.wish.account.is_none();
        is_added && self.account_to_add() == STAND_IN_ACCOUNT
    }

    /// `None` if the place takes the job. Whether whole nodes suit it turns on the other places.
    pub fn objection(&self, attempt: &Attempt) -> Option<Objection> {
        let report = &attempt.report;
        let trial = attempt.trial();
        let is_restarted = attempt.interruption() == Interruption::Requeue
            || trial.is_some_and(|trial| trial.restart_demand.is_some())
            || report.found(&REQUEUE_REQUIRED);
        let mismatch = trial.and_then(|trial| trial.mismatch);
        let is_sent_on = attempt.decision().is_some_and(|decision| {
            let named = self
                .policy
                .partition(decision.named.first().map_or("", |it| it));
            decision.named.len() != 1 || named != Some(attempt.place.partition)
        });
        if self.is_unsafe() && is_restarted {
            Some(Objection::Restarts)
        } else if is_sent_on {
            Some(Objection::Mismatch(Mismatch::Redirected))
        } else if let Some(purpose @ (Mismatch::ForGpus | Mismatch::ForSessions)) = mismatch {
            Some(Objection::Mismatch(purpose))
        } else if let Some(fault) = attempt.faults().next() {
            Some(Objection::Finding(fault.clone()))
        } else {
            let mismatch = mismatch.filter(|&its| its != Mismatch::ForWholeNodes);
            mismatch.map(Objection::Mismatch)
        }
    }

    /// The mildest first. `findings` are those of the options, or of the whole script.
    pub fn catches(&self, attempt: &Attempt, findings: &[Finding]) -> Vec<Catch> {
        let Some(trial) = attempt.trial() else {
            return vec![Catch::Doubt];
        };
        let mut catches = Catch::all_of(trial, attempt.interruption(), findings);
        if attempt.place.qos.is_some() {
            catches.push(Catch::OtherQos);
        }
        if self.lacks_account(attempt) {
            catches.push(Catch::Account);
        }
        if attempt.spelling.is_exclusive && !trial.fills_nodes() {
            catches.push(Catch::WholeNodes);
        }
        sort_by_rank(&mut catches, |&catch| catch as u64);
        catches.dedup();
        catches
    }

    pub fn merit(&self, attempt: &Attempt<'a>, catches: &[Catch]) -> Option<Merit<'a>> {
        let tool = self.wish.work.tool();
        Some(Merit::of(self.policy, attempt.trial()?, catches, tool))
    }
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
        self.spare_capacity
            .iter()
            .copied()
            .filter(is_kept_off)
            .collect()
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

    fn trouble(&self) -> Trouble {
        let is_doubt = |it: &&Finding| it.verdict == Verdict::Depends && it.question.is_none();
        let interruption = self.interruption();
        Trouble {
            faults: self.faults().count(),
            doubts: self.report.findings.iter().filter(is_doubt).count(),
            interruption,
            is_unprepared: interruption == Interruption::Requeue
                && self.spelling.stance != Stance::Requeue,
        }
    }
}
