//! What each rule that fires adds to the answer.

use super::doubts::Open;
use super::narrowing::{self, Narrowing};
use super::reading::{Reading, closest};
use super::spare::{Chance, Requeueing};
use super::truth::Truth;
use super::{advice, change, refusal, words};
use crate::engine::finding::{Finding, Severity, worst};
use crate::engine::policy::rule::{Action, Change, JobOpt};
use crate::engine::policy::{Policy, SiteRule};
use crate::engine::request::{Opt, Request};
use crate::engine::routing::access::ROLLOUT;
use crate::engine::routing::charge::Unpriced;
use crate::engine::routing::{Decision, Reason, Trial};
use crate::engine::text::code;

/// A rule that wants the job to be safe to restart.
#[derive(Clone, Debug)]
pub struct RestartDemand<'a> {
    pub rule: &'a SiteRule,
    pub partition: String,
}

#[derive(Default)]
pub struct Record<'a> {
    /// Refusals and doubts, which stand against the job in each of its partitions.
    objections: Vec<Finding>,
    remarks: Vec<Finding>,
    reasons: Vec<Reason>,
    asks: Vec<String>,
    open: Vec<Open<'a>>,
    chances: Vec<Chance<'a>>,
    restart_demand: Option<RestartDemand<'a>>,
    dropped_partitions: Vec<String>,
    /// The options that a rule may give.
    open_options: Vec<JobOpt>,
}

/// The options that one rule changes.
#[derive(Default)]
pub(super) struct Amendment {
    pub certain: Vec<Change>,
    /// It is not known whether the rule fires.
    pub open: Vec<Change>,
}

impl<'a> Record<'a> {
    pub(super) fn apply(&mut self, rule: &'a SiteRule, readings: &[Reading]) -> Amendment {
        let Some((truth, reading)) = closest(rule, readings) else {
            return Amendment::default();
        };
        self.note_facts(rule, readings);
        let partition = reading.partition.unwrap_or_default();
        match (&rule.then, truth) {
            (Action::Spare(spare), _) => {
                let requeueing = self.requeueing(reading.case.policy, reading.case.request);
                self.chances
                    .extend(Chance::of(rule, spare, reading, requeueing));
            }
            (_, Truth::No) | (Action::Advise, Truth::Open(_)) => {}
            (Action::Advise, Truth::Yes) => {
                let mut note = advice::note(rule, reading.partition);
                note.is_from_body = advice::turns_on_body(rule);
                self.because(rule, format!("The site advises: {}", note.message));
                self.remarks.push(note.at(refusal::cause(rule, reading)));
            }
            (Action::Refuse, Truth::Yes) => {
                let finding = refusal::finding(rule, reading);
                self.because(
                    rule,
                    format!("A rule of the site applies: {}", finding.message),
                );
                self.objections.push(finding);
            }
            (Action::Refuse, Truth::Open(_)) => {
                let message = rule.message_for(partition);
                self.leave_open(
                    rule,
                    truth,
                    format!("This could stand in its way: {message}"),
                );
            }
            (Action::RefuseUnlessRestartSafe, Truth::Open(_)) => {
                self.leave_open(rule, truth, "It may have to be safe to restart.".into());
            }
            (Action::RefuseUnlessRestartSafe, Truth::Yes) => {
                self.demand_restart_safety(rule, partition)
            }
            (Action::Default(_) | Action::Set(_), _) => {
                return self.change(rule, truth, reading, readings);
            }
        }
        Amendment::default()
    }

    /// A fact bears on the answer if, without it, the rule might fire.
    fn note_facts(&mut self, rule: &SiteRule, readings: &[Reading]) {
        let names = || rule.conditions().flat_map(|its| its.facts.keys());
        if names().next().is_none() || !rule.is_in_force() {
            return;
        }
        let might_fire =
            |reading: &Reading| matches!(reading.unanswered().fires(rule), Truth::Open(_));
        if readings.iter().any(might_fire) {
            self.asks.extend(names().cloned());
        }
    }

    fn because(&mut self, rule: &SiteRule, text: String) {
        let docs = rule.docs.clone();
        self.reasons.push(Reason { text, docs });
        add_rollout(rule, &mut self.remarks);
    }

    fn leave_open(&mut self, rule: &'a SiteRule, truth: Truth<'a>, stake: String) {
        if let Truth::Open(doubt) = truth
            && rule.is_in_force()
            && self.open.iter().all(|open| open.doubt != doubt)
        {
            self.open.push(Open { doubt, rule, stake });
        }
    }

    fn demand_restart_safety(&mut self, rule: &'a SiteRule, partition: &str) {
        let demand = "A rule of the site asks that the job be safe to restart.";
        let message = rule.message_for(partition);
        self.because(
            rule,
            words::sentences(&[demand, &message, words::standing(rule)]),
        );
        if rule.is_in_force() && self.restart_demand.is_none() {
            let partition = partition.into();
            self.restart_demand = Some(RestartDemand { rule, partition });
        }
    }

    fn change(
        &mut self,
        rule: &'a SiteRule,
        truth: Truth<'a>,
        reading: Reading,
        readings: &[Reading],
    ) -> Amendment {
        let request = reading.case.request;
        let mut changes =
            change::effective(&rule.then, readings.first().map_or(reading, |its| *its));
        if changes.is_empty() {
            return Amendment::default();
        }
        let verb = match truth {
            Truth::Yes if rule.is_in_force() => "gives",
            Truth::Yes => "would give",
            _ => "may give",
        };
        let what = change::in_words(request, &changes);
        let text = words::sentences(&[
            &format!("A rule of the site {verb} the job {what}."),
            &rule.message_for(reading.partition.unwrap_or_default()),
            words::standing(rule),
        ]);
        self.because(rule, text.clone());
        if truth == Truth::Yes {
            let replacement = change::replacement(request, &changes, &text);
            self.remarks
                .extend(replacement.map(|found| found.see(&rule.docs)));
        }
        if !rule.is_in_force() {
            return Amendment::default();
        }
        if truth != Truth::Yes {
            self.leave_open(rule, truth, format!("It may get {what}."));
            self.open_options
                .extend(changes.iter().map(|change| change.option));
            return Amendment {
                open: changes,
                ..Amendment::default()
            };
        }
        let gives = |option| changes.iter().any(|change| change.option == option);
        if gives(JobOpt::Qos) && !gives(JobOpt::Partition) {
            changes.extend(self.narrow(rule, readings));
        }
        self.forget_spare_capacity(&changes);
        Amendment {
            certain: changes,
            ..Amendment::default()
        }
    }

    fn narrow(&mut self, rule: &'a SiteRule, readings: &[Reading]) -> Option<Change> {
        let narrowing = Narrowing::of(rule, readings)?;
        if let Some((truth, name)) = narrowing.open {
            self.leave_open(rule, truth, format!("It may not start in {}.", code(name)));
        }
        let (finding, change) = narrowing.effect(readings.first()?.case.request)?;
        self.remarks.push(finding);
        let dropped = narrowing.dropped.into_iter().map(String::from);
        self.dropped_partitions.extend(dropped);
        Some(change)
    }

    /// Spare capacity was offered to the job as it stood.
    fn forget_spare_capacity(&mut self, changes: &[Change]) {
        for change in changes {
            match change.option {
                JobOpt::Partition => self.chances.clear(),
                JobOpt::NoRequeue => self.chances.retain(|chance| !chance.needs_requeue()),
                _ => {}
            }
        }
    }

    /// After the last rule, since that may settle what an earlier one left open.
    pub(super) fn raise_doubts(&mut self, policy: &Policy, request: &Request) {
        let findings = self
            .open
            .iter()
            .filter_map(|open| open.finding(policy, request));
        self.objections.extend(findings);
    }

    /// What may be counts, since it can interrupt.
    pub fn requeueing(&self, policy: &Policy, request: &Request) -> Requeueing {
        let is_allowed = request.has(Opt::Requeue) || policy.job_requeue().value;
        let is_certain = is_allowed && !request.has(Opt::NoRequeue);
        if request.is_batch() && (is_certain || self.open_options.contains(&JobOpt::Requeue)) {
            Requeueing::Possible
        } else {
            Requeueing::Never
        }
    }

    /// Whether a rule replaces the time, size or another such option that the reader chose.
    pub fn takes_something_away(&self) -> bool {
        let mut remarks = self.remarks.iter();
        remarks.any(|found| found.is(&change::OPTION_REPLACED) && found.severity > Severity::Note)
    }

    pub fn add_to_trial(&self, trial: &mut Trial<'a>) {
        trial.findings.splice(..0, self.objections.iter().cloned());
        trial.asks.extend(self.asks.iter().cloned());
        trial.restart_demand.clone_from(&self.restart_demand);
        if trial.charge.is_ok() && self.open_options.contains(&JobOpt::Exclusive) {
            trial.charge = Err(Unpriced::OpenValue(Opt::Exclusive));
            trial.cost = None;
        }
    }

    pub fn add_to_decision(mut self, decision: &mut Decision<'a>, findings: &mut Vec<Finding>) {
        decision.reasons.splice(..0, self.reasons);
        decision.asks_of_rules = self.asks;
        findings.append(&mut self.remarks);
        if decision.trials.is_empty() {
            findings.append(&mut self.objections);
        }
        if !worst(findings).is_no() {
            narrowing::warn_of_preemption(&self.dropped_partitions, decision);
            for chance in self.chances {
                chance.add_to(decision, findings);
            }
        }
    }
}

pub(super) fn add_rollout(rule: &SiteRule, findings: &mut Vec<Finding>) {
    if let Some(note) = &rule.rollout
        && findings.iter().all(|finding| finding.message != *note)
    {
        findings.push(ROLLOUT.says(note).see(&rule.docs));
    }
}
