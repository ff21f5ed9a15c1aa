//! A job that names several partitions, of which Slurm takes the first that can start it.

use super::access::{NOT_IN_SERVICE, OPEN_FACT};
use super::outcome::{self, Stage};
use super::partitions::USELESS_PARTITION;
use super::{Case, Named, Trial};
use crate::engine::finding::{Finding, Verdict};
use crate::engine::order::{descending, sort_by_rank};
use crate::engine::policy::Enforcement;
use crate::engine::request::Opt;
use crate::engine::request::shape::Shape;
use crate::engine::text::code;
use crate::engine::units::Version;

const FORGETS_WHOLE_NODES: Version = Version(24, 5);

/// Slurm tries the highest tier first.
pub(super) fn try_each<'a>(case: Case<'a, '_>, known: &[Named<'a>]) -> Vec<Trial<'a>> {
    let each = known.iter().map(|named| Trial::unsettled(case, named));
    let mut trials: Vec<Trial> = each.collect();
    sort_by_rank(&mut trials, |trial| descending(trial.partition.tier()));
    if case.policy.version() < FORGETS_WHOLE_NODES {
        keep_whole_nodes(case, &mut trials);
    }
    outcome::settle(case, &mut trials);
    trials
}

/// Once it has been held against the nodes of an exclusive partition, a job goes on asking for whole nodes.
fn keep_whole_nodes<'a>(case: Case<'a, '_>, trials: &mut [Trial<'a>]) {
    let is_exclusive =
        |trial: &Trial| trial.partition.whole_nodes && outcome::reaches_selection(case, trial);
    let Some(first) = trials.iter().position(is_exclusive) else {
        return;
    };
    let needs_all = case.policy.slurm.enforce_part_limits == Some(Enforcement::All);
    let is_tried_everywhere = needs_all && case.request.is_batch();
    let shape = &Shape {
        whole_nodes: true,
        ..case.shape.clone()
    };
    let unaffected = if is_tried_everywhere { 0 } else { first };
    for trial in trials.iter_mut().skip(unaffected) {
        let named = Named {
            name: trial.name.clone(),
            partition: trial.partition,
        };
        *trial = Trial::unsettled(Case { shape, ..case }, &named);
    }
}

/// A partition that takes the job wins, unless another has the whole job refused.
pub(super) fn verdict(trials: &[Trial]) -> Verdict {
    let verdicts = trials.iter().map(Trial::verdict);
    let binding = verdicts
        .clone()
        .filter(|&verdict| verdict > Verdict::NeverStarts);
    binding.chain(verdicts.min()).max().unwrap_or_default()
}

/// Where every listed partition must admit the job, a question about one that cannot run it still matters.
fn open_access(case: Case, trial: &Trial) -> Option<Finding> {
    let needs_all = case.policy.slurm.enforce_part_limits == Some(Enforcement::All);
    let fact = trial.partition.access.as_ref().filter(|_| needs_all)?;
    let is_open = trial.asks.contains(fact) && case.facts.answer(fact).is_none();
    let mut findings = trial.findings.iter();
    findings
        .find(|found| is_open && found.is(&OPEN_FACT))
        .cloned()
}

/// Whether the verdict stands even if a further partition would take the job.
pub(super) fn is_binding(case: Case, trials: &[Trial], verdict: Verdict) -> bool {
    verdict == Verdict::AgainstPolicy
        || trials
            .iter()
            .any(|trial| outcome::refuses_list(case, trial))
}

/// Slurm drops a draining partition from a list, but not one that is down. The policy does not tell them apart.
fn closed_but_barring(trial: &Trial) -> Option<Finding> {
    let mut findings = trial.findings.iter();
    let closed = findings.find(|found| found.is(&NOT_IN_SERVICE))?;
    trial.meets(&[Stage::Entry]).then(|| closed.clone())
}

/// What to say of a partition that does worse by the job than another in the list.
pub(super) fn remarks(case: Case, trial: &Trial) -> Vec<Finding> {
    let all = [
        useless(case, trial),
        closed_but_barring(trial),
        open_access(case, trial),
    ];
    all.into_iter().flatten().collect()
}

fn useless(case: Case, trial: &Trial) -> Option<Finding> {
    let verdict = trial.verdict();
    let mut findings = trial.findings.iter();
    let why = findings.find(|finding| finding.verdict == verdict && verdict > Verdict::Runs)?;
    let how_sure = if verdict.is_no() { "cannot" } else { "may not" };
    let message = format!(
        "It {how_sure} start in {}. {}",
        code(&trial.name),
        why.message
    );
    let span = case.request.span(Opt::Partition);
    Some(USELESS_PARTITION.says(message).at(span))
}
