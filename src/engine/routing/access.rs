//! Whether a partition is open, and to whom.

use super::outcome::Stage;
use super::{Case, Trial, facts};
use crate::engine::finding::{Asked, rules};
use crate::engine::request::Opt;
use crate::engine::text::code;

rules! {
    /// The site does not know what your account is entitled to, and must not publish it. Answer the question on the
    /// checker's page, or pass `--fact NAME=yes`. With `--assoc`, one paste settles your accounts, QOS and limits.
    OPEN_FACT = "open-question", Warning, Depends, "The answer depends on something about your account.";
    /// By your own answer or associations, you may not use this account, partition or QOS. Use a shared partition, or
    /// ask support.
    NOT_ENTITLED = "not-entitled", Error, AgainstPolicy, "Your account may not use this.";
    /// A partition or QOS can be kept for jobs in a reservation. Name yours with `--reservation`;
    /// `scontrol show reservation` lists them.
    RESERVATION_REQUIRED = "reservation-required", Error, Refused, "The job needs a reservation.";
    /// The site has announced this partition but not opened it, or has closed it for now. Use another until it opens.
    /// `sinfo -s` shows whether it is up.
    NOT_IN_SERVICE = "not-in-service", Warning, Depends, "This partition is not in service.";
    /// The answer follows the published policy, but the site is still bringing this part of it into force. You need
    /// change nothing, but the cluster may not act this way yet. Ask support if that matters to you.
    ROLLOUT = "rollout", Note, Runs, "The answer relies on a part of the policy that is being rolled out.";
}

/// The reader's answer to a fact. While it is open, so is the verdict.
pub(super) fn ask(case: Case, trial: &mut Trial, name: &str, causes: &[Opt]) -> Option<bool> {
    let answer = case.facts.answer(name);
    if trial.asks.iter().any(|asked| asked == name) {
        return answer;
    }
    trial.asks.push(name.into());
    if answer.is_none() {
        let question = facts::question(case.policy, name);
        let finding = OPEN_FACT.says(format!("Only you can tell: {question}"));
        let finding = finding.asking(Asked::Fact(name.into()));
        trial.raise(finding.at(case.request.first_span(causes)));
    }
    answer
}

pub(super) fn check(case: Case, trial: &mut Trial) {
    let partition = trial.partition;
    if let Some(summary) = &partition.summary {
        trial.because(format!("{}: {summary}", trial.shown_name()));
    }
    check_state(case, trial);
    if let Some(note) = &partition.rollout {
        trial.raise(ROLLOUT.says(note));
    }
    if partition.needs_reservation {
        demand_reservation(case, trial, &code(&trial.name));
    }
    check_entitlement(case, trial);
}

pub(super) fn demand_reservation(case: Case, trial: &mut Trial, who: &str) {
    if !case.request.has(Opt::Reservation) {
        let message = format!("{who} is only for jobs in a reservation. Add `--reservation`.");
        let span = case.request.first_span(&[Opt::Qos, Opt::Partition]);
        trial.obstruct(Stage::Entry, RESERVATION_REQUIRED.says(message).at(span));
    }
}

fn check_state(case: Case, trial: &mut Trial) {
    let state = if trial.partition.staged {
        "is announced but not yet enabled"
    } else if trial.partition.closed {
        "was closed when the policy was written"
    } else {
        return;
    };
    let finding = NOT_IN_SERVICE.says(format!("{} {state}.", code(&trial.name)));
    trial.raise(finding.at(case.request.span(Opt::Partition)));
}

fn check_entitlement(case: Case, trial: &mut Trial) {
    let partition = trial.partition;
    let name = code(&trial.name);
    let span = case.request.span(Opt::Partition);
    let owner = partition.owner_in(&trial.name).map(str::to_owned);
    let account = case.account().map(|account| account.replace('-', "_"));
    if owner.is_some() && owner == account {
        return trial.because(format!("The job's account owns {name}."));
    }
    let is_allowed = match &partition.access {
        Some(fact) => ask(case, trial, fact, &[Opt::Partition]),
        None => Some(owner.is_none()),
    };
    if is_allowed != Some(false) {
        return;
    }
    if owner.is_some() && account.is_none() {
        let message = format!("{name} is for its owning account. Name yours with `--account`.");
        return trial.raise(OPEN_FACT.says(message).at(span));
    }
    let finding = NOT_ENTITLED
        .says(format!("This account may not use {name}."))
        .at(span);
    if case.policy.slurm.enforce_part_limits.is_some() {
        trial.obstruct(Stage::PartitionAccess, finding);
    } else {
        trial.raise(finding);
    }
}
