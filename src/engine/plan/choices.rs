//! Every place that takes the job, the best first, and why the others do not.

use super::attempt::Attempt;
use super::changes::{self, Change};
use super::command::{Command, Remark};
use super::effort::TooLarge;
use super::header::{MemoryOption, Spelling, Stance};
use super::rating::Objection;
use super::setup::Setup;
use super::wish::Brief;
use crate::engine::check::{Input, Report, check_alone};
use crate::engine::finding::Verdict;
use crate::engine::limits;
use crate::engine::policy::rule::Spare;
use crate::engine::policy::{Interruption, Partition, Policy, Qos};
use crate::engine::routing::access::OPEN_FACT;
use crate::engine::routing::catches::Catch;
use crate::engine::routing::charge::Charge;
use crate::engine::routing::ranking::{Merit, sort_by_merit};
use crate::engine::routing::suiting::Mismatch;
use crate::engine::routing::{Decision, Trial};

#[derive(Default)]
pub struct Plan<'a> {
    /// The best first.
    pub choices: Vec<Choice<'a>>,
    pub rejections: Vec<Rejection<'a>>,
    /// What would open an ordinary place, or else any, where the job has none.
    pub changes: Vec<Change>,
    /// The search for those ran out of effort, so there may be more.
    pub lacks_changes: bool,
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
        let catches = self.merit.catches;
        match catches.has(Catch::Account)
            || catches.has(Catch::OwnNodes)
            || catches.has(Catch::Doubt)
        {
            true => Verdict::Depends,
            false => self.report.verdict,
        }
    }

    pub fn is_ordinary(&self) -> bool {
        self.merit.catches.are_ordinary()
    }
}

pub fn plan<'a>(policy: &'a Policy, brief: &Brief) -> Result<Plan<'a>, TooLarge> {
    let command = Command::of(policy, brief);
    let setup = Setup {
        has_hazard: command.has_hazard,
        ..Setup::of(policy, brief, limits::CHECKS_OF_A_PLAN)
    };
    let mut plan = Plan {
        asks_about_restart: setup.answers.has_no(),
        ..Plan::default()
    };
    for partition in &policy.partitions {
        plan.try_partition(&setup, &command, partition);
    }
    setup.effort.sufficed()?;
    sort_by_merit(&mut plan.choices, |choice| choice.merit);
    match plan.choices.first() {
        Some(first) if first.is_ordinary() => set_whole_nodes_aside(&mut plan),
        Some(_) => plan.changes = changes::to_an_ordinary_place(&setup),
        None => plan.changes = changes::to_any_place(&setup),
    }
    plan.lacks_changes = setup.effort.is_spent();
    Ok(plan)
}

impl<'a> Plan<'a> {
    fn try_partition(&mut self, setup: &Setup<'a>, command: &Command, partition: &'a Partition) {
        let mut given_qos = Vec::new();
        for attempt in setup.attempts_in(partition) {
            // A name that the job gets anyway, or that a rule replaces, is no further choice.
            let qos = attempt.trial().and_then(|trial| trial.qos.clone());
            if qos.is_some() && given_qos.contains(&qos) {
                continue;
            }
            match choice(setup, command, &attempt) {
                Ok(choice) => {
                    given_qos.push(qos);
                    self.choices.push(choice);
                    self.choices
                        .extend(on_spare_capacity(setup, command, &attempt));
                    self.note_open_questions(setup, &attempt);
                }
                Err(objection) => {
                    self.note_barring_answers(setup, &attempt);
                    self.reject(&attempt, objection);
                }
            }
        }
    }

    fn ask(&mut self, fact: &str) {
        if self.facts.iter().all(|known| known != fact) {
            self.facts.push(fact.into());
        }
    }

    /// For an attempt that is offered.
    fn note_open_questions(&mut self, setup: &Setup, attempt: &Attempt) {
        let Some((decision, trial)) = attempt.decision().zip(attempt.trial()) else {
            return;
        };
        for fact in decision.asks() {
            self.ask(fact);
        }
        let can_be_restarted = trial.restart_demand.is_some()
            || attempt.interruption() == Interruption::Requeue
            || !attempt.forgone().is_empty();
        self.asks_about_restart |= decision.request.is_batch() && can_be_restarted;
        let mut findings = attempt.report.findings.iter();
        let is_open = findings.any(|it| it.is(&OPEN_FACT) && it.is_doubt());
        self.asks_for_account |=
            setup.lacks_account(attempt) || (is_open && turns_on_account(setup));
    }

    /// An answer that alone rules a place out must stay in view, so that it can be taken back.
    fn note_barring_answers(&mut self, setup: &Setup<'a>, attempt: &Attempt<'a>) {
        let facts = attempt.decision().map(Decision::asks).unwrap_or_default();
        for fact in facts
            .into_iter()
            .filter(|it| setup.facts.answer(it).is_some())
        {
            let mut unanswered = setup.clone();
            unanswered.facts.forget(fact);
            if unanswered
                .objection(&unanswered.attempt(attempt.place))
                .is_none()
            {
                self.ask(fact);
            }
        }
    }

    /// Each cause once for a partition.
    fn reject(&mut self, attempt: &Attempt<'a>, objection: Objection) {
        let partition = attempt.place.partition;
        self.asks_for_account |= objection == Objection::NeedsOwner;
        let earlier = self.rejections.iter().rev();
        let mut own = earlier.take_while(|it| it.partition.name == partition.name);
        if !own.any(|rejection| rejection.objection == objection) {
            self.rejections.push(Rejection {
                partition,
                qos: attempt.place.qos,
                objection,
                charge: None,
            });
        }
    }
}

/// Whether naming an account could settle anything.
fn turns_on_account(setup: &Setup) -> bool {
    let mut conditions = setup.policy.rules.iter().flat_map(|rule| rule.conditions());
    setup.facts.associations.is_some() || conditions.any(|its| !its.account.is_empty())
}

fn choice<'a>(
    setup: &Setup<'a>,
    command: &Command,
    attempt: &Attempt<'a>,
) -> Result<Choice<'a>, Objection> {
    if let Some(objection) = setup.objection(attempt) {
        return Err(objection);
    }
    if setup.lacks_owner_of(attempt.place.partition) {
        return Err(Objection::NeedsOwner);
    }
    let stance = attempt.spelling.stance;
    let input = setup.input(&attempt.lines, command.body(stance));
    let report = check_alone(setup.policy, &input);
    // The command itself can be something that sbatch refuses.
    if let Some(fault) = report.findings.iter().find(|it| it.verdict.is_no()) {
        return Err(Objection::Fault(fault.message.clone()));
    }
    let merit = setup.merit(attempt, &report.findings);
    let mut remarks = command.remarks(stance);
    if attempt.spelling.memory == MemoryOption::None {
        remarks.push(Remark::NoMemoryOption);
    }
    Ok(Choice {
        merit: merit.ok_or(Objection::Mismatch(Mismatch::Redirected))?,
        qos: attempt.place.qos,
        forgone: attempt.forgone(),
        input,
        report,
        stance,
        remarks,
    })
}

/// A job that is vouched for may also use what `--no-requeue` keeps it off.
fn on_spare_capacity<'a>(
    setup: &Setup<'a>,
    command: &Command,
    careful: &Attempt<'a>,
) -> Option<Choice<'a>> {
    if careful.forgone().is_empty() || !setup.answers.vouch() {
        return None;
    }
    let spelling = Spelling {
        stance: Stance::Requeue,
        ..careful.spelling
    };
    choice(setup, command, &setup.spelled(careful.place, spelling)).ok()
}

/// Nodes that the job cannot fill are offered only for want of an ordinary place.
fn set_whole_nodes_aside(plan: &mut Plan) {
    let is_wasteful = |choice: &mut Choice| choice.merit.catches.has(Catch::WholeNodes);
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
