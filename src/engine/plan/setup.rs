//! Makes the attempts for one wish, each in the spelling that fares best.

use super::attempt::{Attempt, Enough, Place};
use super::effort::Effort;
use super::header::{self, Line, MemoryOption, STAND_IN_ACCOUNT, Spelling, Stance};
use super::respelling::Respelling;
use super::script;
use super::wish::{Brief, Quantity, Wish, Work};
use crate::engine::check::{Input, Report, check_request_alone};
use crate::engine::policy::{Partition, Policy};
use crate::engine::restart::Answers;
use crate::engine::routing::Facts;
use crate::engine::routing::fit::{NO_SUCH_GPU, NO_SUCH_NODE};
use crate::engine::routing::suiting::Mismatch;

/// All that an attempt turns on, but for the place.
#[derive(Clone)]
pub struct Setup<'a> {
    pub policy: &'a Policy,
    pub wish: Wish,
    pub answers: Answers,
    pub facts: Facts,
    /// The command speaks against restarting it.
    pub has_hazard: bool,
    pub effort: Effort,
}

impl<'a> Setup<'a> {
    /// Without a look at the command.
    pub fn of(policy: &'a Policy, brief: &Brief, checks: usize) -> Self {
        Self {
            policy,
            wish: brief.wish.clone(),
            // A session is never restarted.
            answers: match brief.wish.work {
                Work::Shell => Answers::default(),
                _ => brief.answers,
            },
            facts: brief.facts.clone(),
            has_hazard: false,
            effort: Effort::of(policy, checks),
        }
    }

    pub fn with_wish(&self, wish: Wish) -> Self {
        Self {
            wish,
            ..self.clone()
        }
    }

    pub fn is_unsafe(&self) -> bool {
        self.answers.has_no() || self.has_hazard
    }

    /// The one that the reader names, or else their default if their associations show it.
    fn known_account(&self) -> Option<&str> {
        let own = self.facts.associations.as_ref();
        let named = self.wish.account.as_deref();
        named.or_else(|| own?.usual_account())
    }

    pub fn lacks_account(&self, attempt: &Attempt) -> bool {
        attempt.spelling.adds_account && self.known_account().is_none()
    }

    /// Its name is made from the account, which is not known. A map shows it, but no plan can offer it.
    pub fn lacks_owner_of(&self, partition: &Partition) -> bool {
        partition.is_pattern() && self.known_account().is_none()
    }

    /// With each QOS, starting with none, for as long as another could make a difference.
    pub fn attempts_in(&self, partition: &'a Partition) -> impl Iterator<Item = Attempt<'a>> {
        let mut is_hopeless = false;
        Place::all_in(self.policy, partition).map_while(move |place| {
            if is_hopeless || self.effort.is_spent() {
                return None;
            }
            let attempt = self.attempt(place);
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

    pub fn attempt(&self, place: Place<'a>) -> Attempt<'a> {
        let first = Spelling {
            stance: match self.is_unsafe() {
                true => Stance::NoRequeue,
                false => Stance::Unsaid,
            },
            memory: match self.wish.work {
                Work::Mpi => MemoryOption::PerCpu,
                _ => MemoryOption::PerNode,
            },
            adds_account: place.partition.is_pattern(),
            ..Spelling::default()
        };
        let mut best = self.spelled(place, first);
        for respelling in Respelling::ALL {
            for spelling in respelling.of(self, &best) {
                let mut other = self.spelled(place, spelling);
                if other.trouble() >= best.trouble() {
                    continue;
                }
                if spelling.stance == Stance::NoRequeue {
                    other.spare_capacity = best.spare_capacity;
                }
                best = other;
            }
        }
        best
    }

    pub fn spelled(&self, place: Place<'a>, spelling: Spelling) -> Attempt<'a> {
        self.effort.spend();
        let account = match spelling.adds_account {
            true => self.known_account().or(Some(STAND_IN_ACCOUNT)),
            false => self.wish.account.as_deref(),
        };
        let lines = header::lines(&self.wish, place, spelling, account);
        let report = check_request_alone(self.policy, &self.input(&lines, ":"));
        let decision = report.decisions.first();
        Attempt {
            spare_capacity: decision.map_or(Vec::new(), |its| its.spare_capacity.clone()),
            memory: match spelling.memory {
                MemoryOption::None => self.default_memory(&report),
                _ => Enough::Yes,
            },
            place,
            spelling,
            lines,
            report,
        }
    }

    fn default_memory(&self, report: &Report) -> Enough {
        let given = report
            .decisions
            .first()
            .and_then(|it| it.allocation().memory);
        match given {
            Some(given) if given.0 >= self.wish.amount(Quantity::Memory) => Enough::Yes,
            Some(_) => Enough::No,
            None => Enough::Unknown,
        }
    }

    pub fn input(&self, lines: &[Line], body: &str) -> Input {
        Input {
            answers: self.answers,
            facts: self.facts.clone(),
            ..script::as_input(&self.wish, script::whole(&self.wish, lines, body))
        }
    }
}
