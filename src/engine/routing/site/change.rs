//! A rule that sets an option, or gives it a default.

use super::reading::Reading;
use super::{options, words};
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::Policy;
use crate::engine::policy::rule::{Action, Change, JobOpt};
use crate::engine::request::shape::Shape;
use crate::engine::request::{Opt, Request, Tool};
use crate::engine::routing::Case;
use crate::engine::text::listed;
use crate::engine::units::Version;

rules! {
    /// A site's rule can replace an option when the job is submitted. The job then runs with the site's value, not
    /// yours. Check that it can do its work with that.
    OPTION_REPLACED = "option-replaced", Warning, Runs, "A rule of the site replaces one of the job's options.";
}

/// Those of the action's changes that make a difference to this job.
pub(super) fn effective(action: &Action, reading: Reading) -> Vec<Change> {
    let case = reading.case;
    let mut changes = action.changes().map(|all| all.each()).unwrap_or_default();
    changes.retain(|change| match action {
        _ if is_about_requeue(change) && !case.request.is_batch() => false,
        Action::Default(_) => !has_own(reading, change.option),
        _ => !is_so_already(case, change),
    });
    changes
}

fn is_about_requeue(change: &Change) -> bool {
    matches!(change.option, JobOpt::Requeue | JobOpt::NoRequeue)
}

fn has_own(reading: Reading, option: JobOpt) -> bool {
    let usual = options::usual(option);
    let mut rivals = usual.rivals().iter().filter(|&&rival| rival != usual);
    options::has(reading.case, option)
        || rivals.any(|&rival| reading.case.request.has(rival))
        || match option {
            JobOpt::Time | JobOpt::Exclusive => reading.case.request.has(usual),
            JobOpt::Nodes => reading.nodes > 1,
            _ => false,
        }
}

fn is_so_already(case: Case, change: &Change) -> bool {
    let option = options::usual(change.option);
    let mut changed = Request::default();
    changed.impose(option, &change.text);
    match change.option {
        JobOpt::Exclusive | JobOpt::Requeue | JobOpt::NoRequeue => {
            options::has(case, change.option)
        }
        JobOpt::Qos => {
            (case.request.text(option)).is_some_and(|own| own.eq_ignore_ascii_case(&change.text))
        }
        JobOpt::Partition | JobOpt::Constraint | JobOpt::Reservation => {
            case.request.text(option) == Some(&change.text)
        }
        _ => case.request.value(option) == changed.value(option),
    }
}

/// The command has worked some counts of tasks out before a rule can change the nodes. srun, and an old sbatch, also
/// multiply out `--ntasks-per-node`.
pub(super) fn keep_tasks(policy: &Policy, request: &mut Request, shape: &Shape) {
    let is_multiplied = request.tool == Tool::Srun || policy.version() == Version::OLDEST;
    let is_fixed = shape.max_nodes.is_none_or(|most| most == shape.min_nodes);
    let each = request
        .count(Opt::NtasksPerNode)
        .filter(|_| is_multiplied && is_fixed);
    let multiplied = each.map(|each| each.saturating_mul(shape.min_nodes));
    let counted = shape
        .tasks
        .filter(|_| !request.has_any(&[Opt::NtasksPerGpu, Opt::GpusPerTask]));
    if let Some(tasks) = multiplied.or(counted)
        && !request.has(Opt::Ntasks)
    {
        request.impose(Opt::Ntasks, &tasks.to_string());
    }
}

/// "`--qos=long` in place of `--qos=normal`".
pub(super) fn in_words(request: &Request, changes: &[Change]) -> String {
    let one = |change: &Change| {
        let option = options::usual(change.option);
        let new = words::change(change);
        let mut rivals = option.rivals().iter();
        match rivals.find_map(|&rival| Some(words::spelled(rival, request.text(rival)?))) {
            Some(old) => format!("{new} in place of {old}"),
            None => new,
        }
    };
    listed(&Vec::from_iter(changes.iter().map(one)), "and")
}

/// A finding for a change to what the reader wrote. Another partition or QOS takes nothing from the job.
pub(super) fn replacement(request: &Request, changes: &[Change], text: &str) -> Option<Finding> {
    let replaced = |change: &Change| request.first(options::usual(change.option).rivals());
    let settings: Vec<_> = changes.iter().filter_map(replaced).collect();
    let mut losses = settings.iter();
    let loss = losses.find(|setting| !matches!(setting.option, Opt::Partition | Opt::Qos));
    let finding = OPTION_REPLACED.says(text);
    Some(match loss {
        Some(setting) => finding.at(setting.span),
        None => finding.at(settings.first()?.span).into_note(),
    })
}
