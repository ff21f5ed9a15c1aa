//! Every place that takes the job, the best first, and why the others do not.

use super::attempt::{Attempt, Objection, Setup};
use super::changes::{self, Aim, Change};
use super::command::{Command, Remark};
use super::header::{Spelling, Stance};
use super::places::{self, TooManyPlaces};
use super::script;
use super::wish::{Brief, Work};
use crate::engine::check::{Input, Report, check_alone};
use crate::engine::finding::Verdict;
use crate::engine::limits;
use crate::engine::policy::rule::Spare;
use crate::engine::policy::{Interruption, Partition, Policy, Qos};
use crate::engine::routing::access::OPEN_FACT;
use crate::engine::routing::charge::Charge;
use crate::engine::routing::ranking::{Catch, Merit, sort_by_merit};
use crate::engine::routing::suiting::Mismatch;
use crate::engine::routing::{Decision, Trial};

#[derive(Default)]
pub struct Plan<'a> {
    /// The best first.
    pub choices: Vec<Choice<'a>>,
    pub rejections: Vec<Rejection<'a>>,
    /// What would open an ordinary place, or else any, where the job has none.
    pub changes: Vec<Change>,
    /// The facts whose answers bear on the choices.
    pub facts: Vec<String>,
    pub asks_about_restart: bool,
    pub asks_for_account: bool,
}

pub struct Choice<'a> {
    /// The script, with the reader's answers.
    pub input: Input,
    /// The checker's answer to that. It has one decision, with one trial.
    pub report: Report<'a>,
    /// The one that the script names.
    pub qos: Option<&'a Qos>,
    pub stance: Stance,
    /// The mildest first.
    pub catches: Vec<Catch>,
    pub merit: Merit<'a>,
    /// What `--no-requeue` keeps the job off.
    pub forgone: Vec<&'a Spare>,
    pub remarks: Vec<Remark>,
}

pub struct Rejection<'a> {
    pub partition: &'a Partition,
    pub qos: Option<&'a Qos>,
    pub objection: Objection,
    /// Only if that is what speaks against it.
    pub charge: Option<Charge<'a>>,
}

impl<'a> Choice<'a> {
    pub fn script(&self) -> &str {
        self.input.script.as_ref().unwrap_or(&self.input.paste)
    }

    pub fn decision(&self) -> Option<&Decision<'a>> {
        self.report.decisions.first()
    }

    pub fn trial(&self) -> Option<&Trial<'a>> {
        self.decision()?.trial()
    }

    /// The checker takes a reader's word for an account and an owner's partition, but here they are guessed.
    pub fn verdict(&self) -> Verdict {
        let is_guess = |catch: &Catch| matches!(catch, Catch::Account | Catch::OwnNodes);
        match self.catches.iter().any(is_guess) {
            true => Verdict::Depends,
            false => self.report.verdict,
        }
    }

    pub fn is_ordinary(&self) -> bool {
        self.catches.iter().all(|catch| catch.is_ordinary())
    }
}

pub fn plan<'a>(policy: &'a Policy, brief: &Brief) -> Result<Plan<'a>, TooManyPlaces> {
    places::count_within(policy, limits::PLANNED_PLACES)?;
    let command = Command::of(policy, brief);
    let mut planner = Planner {
        setup: Setup {
            has_hazard: command.has_hazard,
            ..Setup::of(policy, brief)
        },
        command,
        plan: Plan::default(),
    };
    for partition in &policy.partitions {
        planner.try_partition(partition);
    }
    let Planner {
        setup, mut plan, ..
    } = planner;
    sort_by_merit(&mut plan.choices, |choice| choice.merit);
    match plan.choices.first() {
        Some(first) if first.is_ordinary() => set_whole_nodes_aside(&mut plan),
        Some(_) => plan.changes = changes::nearest(&setup, Aim::OrdinaryPlace),
        None => plan.changes = changes::nearest(&setup, Aim::AnyPlace),
    }
    plan.asks_about_restart |= brief.wish.work != Work::Shell && brief.answers.has_no();
    Ok(plan)
}

struct Planner<'a> {
    setup: Setup<'a>,
    command: Command,
    plan: Plan<'a>,
}

impl<'a> Planner<'a> {
    fn try_partition(&mut self, partition: &'a Partition) {
        let first_rejection = self.plan.rejections.len();
        let mut given_qos = Vec::new();
        let attempts: Vec<Attempt> = self.setup.attempts_in(partition).collect();
        for attempt in attempts {
            // A name that the job gets anyway, or that a rule replaces, is no further choice.
            let qos = attempt.trial().and_then(|trial| trial.qos.clone());
            if qos.is_some() && given_qos.contains(&qos) {
                continue;
            }
            let objection = self.objection(&attempt);
            if objection.is_none() {
                given_qos.push(qos);
            }
            self.note_questions(&attempt, objection.is_none());
            match objection {
                Some(objection) => self.reject(&attempt, objection, first_rejection),
                None => self.offer_with_variants(attempt, first_rejection),
            }
        }
    }

    fn objection(&mut self, attempt: &Attempt<'a>) -> Option<Objection> {
        let objection = self.setup.objection(attempt);
        let is_owned = attempt.place.partition.is_pattern();
        if objection.is_none() && self.setup.lacks_account(attempt) {
            self.plan.asks_for_account = true;
            return is_owned.then_some(Objection::NeedsOwner);
        }
        objection
    }

    /// A question counts if the place is offered, or would be with the other answer.
    fn note_questions(&mut self, attempt: &Attempt<'a>, is_offered: bool) {
        let Some((decision, trial)) = attempt.decision().zip(attempt.trial()) else {
            return;
        };
        let would_be_offered =
            |setup: Setup<'a>| setup.objection(&setup.attempt(attempt.place)).is_none();
        for name in decision.asks() {
            let is_known = self.plan.facts.iter().any(|known| known == name);
            let mut other = self.setup.clone();
            other.facts.forget(name);
            let is_answered = self.setup.facts.answer(name).is_some();
            if !is_known && (is_offered || (is_answered && would_be_offered(other))) {
                self.plan.facts.push(name.into());
            }
        }
        let can_be_restarted = trial.restart_demand.is_some()
            || attempt.interruption() == Interruption::Requeue
            || !attempt.forgone().is_empty();
        let is_batch = decision.request.is_batch();
        self.plan.asks_about_restart |= is_offered && is_batch && can_be_restarted;
        let mut findings = attempt.report.findings.iter();
        let is_open = findings.any(|it| it.is(&OPEN_FACT) && it.question.is_none());
        self.plan.asks_for_account |= is_offered && is_open && self.setup.turns_on_account();
    }

    /// Each cause once for a partition. Its rejections start at `first`.
    fn reject(&mut self, attempt: &Attempt<'a>, objection: Objection, first: usize) {
        let mut earlier = self.plan.rejections.iter().skip(first);
        if earlier.any(|rejection| rejection.objection.is_like(&objection)) {
            return;
        }
        self.plan.rejections.push(Rejection {
            partition: attempt.place.partition,
            qos: attempt.place.qos,
            charge: None,
            objection,
        });
    }

    /// A job that is vouched for may also use what `--no-requeue` keeps it off.
    fn offer_with_variants(&mut self, attempt: Attempt<'a>, first_rejection: usize) {
        self.offer(&attempt, first_rejection);
        if attempt.forgone().is_empty() || !self.setup.answers.vouch() {
            return;
        }
        let spelling = Spelling {
            stance: Stance::Requeue,
            ..attempt.spelling
        };
        let bold = self.setup.spelled(attempt.place, spelling);
        if self.setup.objection(&bold).is_none() {
            self.offer(&bold, first_rejection);
        }
    }

    fn offer(&mut self, attempt: &Attempt<'a>, first_rejection: usize) {
        let setup = &self.setup;
        let stance = attempt.spelling.stance;
        let body = script::body(&setup.wish, stance, self.command.text(stance));
        let input = setup.input(&attempt.lines, &body);
        let report = check_alone(setup.policy, &input);
        // The command itself can be something that sbatch refuses.
        if let Some(fault) = report.findings.iter().find(|it| it.verdict.is_no()) {
            return self.reject(attempt, Objection::Finding(fault.clone()), first_rejection);
        }
        let catches = setup.catches(attempt, &report.findings);
        let Some(merit) = setup.merit(attempt, &catches) else {
            return;
        };
        self.plan.choices.push(Choice {
            qos: attempt.place.qos,
            forgone: attempt.forgone(),
            remarks: self.command.remarks(stance),
            input,
            report,
            stance,
            catches,
            merit,
        });
    }
}

/// Nodes that the job cannot fill are offered only for want of an ordinary place.
fn set_whole_nodes_aside(plan: &mut Plan) {
    let is_wasteful = |choice: &mut Choice| choice.catches.contains(&Catch::WholeNodes);
    let mut set_aside: Vec<Rejection> = Vec::new();
    for choice in plan.choices.extract_if(.., is_wasteful) {
        let Some(trial) = choice.trial() else {
            continue;
        };
        if set_aside.iter().all(|its| its.partition != trial.partition) {
            set_aside.push(Rejection {
                partition: trial.partition,
                qos: choice.qos,
                objection: Objection::Mismatch(Mismatch::ForWholeNodes),
                charge: trial.charge.clone().ok(),
            });
        }
    }
    plan.rejections.splice(..0, set_aside);
}
