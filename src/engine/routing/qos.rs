//! Which QOS the job gets, and whether it may have it.

use super::access::{NOT_ENTITLED, OPEN_FACT, ask, demand_reservation};
use super::account::Membership;
use super::outcome::Stage;
use super::{Case, Trial};
use crate::engine::finding::{Edit, Verdict, rules};
use crate::engine::policy::{Accounts, Enforced, Policy, Qos};
use crate::engine::request::Opt;
use crate::engine::text::{code, decimal};
use crate::engine::units::Version;

rules! {
    /// Some QOS are assigned by the scheduler according to the partition. Leave `--qos` out.
    PROTECTED_QOS = "protected-qos", Error, AgainstPolicy, "This QOS is never chosen by hand.";
    /// `sacctmgr show assoc user=$USER format=account,qos` lists the QOS that you may use. `-q` is not the partition;
    /// that is `-p`. Name one from that list, or leave `--qos` out.
    UNKNOWN_QOS = "unknown-qos", Warning, Depends, "The policy does not list this QOS.";
    /// A partition can admit only some QOS. Its own `QOS=` adds limits but does not become the job's. Name one that it
    /// admits with `--qos`, or use another partition.
    QOS_NOT_ALLOWED = "qos-not-allowed", Error, NeverStarts, "This partition does not take the job's QOS.";
}

/// The default of an account that has no other.
const SLURMS_DEFAULT: &str = "normal";
const TAKES_LISTS: Version = Version(24, 11);
const LONGEST_LIST: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Assigned,
    Asked,
    Default,
}

/// A QOS that the job may get.
pub(super) struct Choice<'a> {
    /// `None` if it is private, or not known.
    name: Option<String>,
    rules: Option<&'a Qos>,
    source: Source,
}

/// Never empty.
pub(super) fn choices<'a>(case: Case<'a, '_>, membership: Option<&Membership>) -> Vec<Choice<'a>> {
    let policy = case.policy;
    let asked = asked_names(case);
    let mut choices = Vec::new();
    if case.request.is_open(Opt::Qos) {
        // Nothing can be said of a variable.
    } else if !asked.is_empty() {
        let source = if case.request.is_imposed(Opt::Qos) {
            Source::Assigned
        } else {
            Source::Asked
        };
        for name in asked {
            choices.extend(named(policy, name, source));
        }
    } else if let Some(name) = default_name(policy, membership) {
        choices = named(policy, name, Source::Default);
    } else {
        let defaults = policy.qos.iter().filter(|qos| qos.default_for_some);
        choices.extend(defaults.map(|qos| Choice {
            name: (!qos.withheld).then(|| qos.name.clone()),
            rules: Some(qos),
            source: Source::Default,
        }));
    }
    if choices.is_empty() {
        choices.push(Choice {
            name: None,
            rules: None,
            source: Source::Default,
        });
    }
    choices
}

/// As the site's rules have left them.
pub(super) fn asked_names<'job>(case: Case<'_, 'job>) -> Vec<&'job str> {
    let text = case.request.text(Opt::Qos).unwrap_or_default();
    let mut names: Vec<&str> = text.split(',').collect();
    if case.policy.version() < TAKES_LISTS || names.len() > LONGEST_LIST {
        names = vec![text];
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Whether the QOS that the job gets unasked passes a test. `None` if that is not known.
pub(super) fn default_fits(
    case: Case,
    partition: Option<&str>,
    fits: &dyn Fn(&str) -> bool,
) -> Option<bool> {
    let membership = case.membership(partition.unwrap_or_default());
    if let Some(name) = default_name(case.policy, membership.as_ref()) {
        return Some(fits(name));
    }
    let defaults = case.policy.qos.iter().filter(|qos| qos.default_for_some);
    let mut answers = defaults.map(|qos| (!qos.withheld).then(|| fits(&qos.name)));
    let first = answers.next()?;
    first.filter(|_| answers.all(|other| other == first))
}

fn default_name<'b>(policy: &'b Policy, membership: Option<&'b Membership>) -> Option<&'b str> {
    let general = policy.defaults.qos.as_deref();
    let Some(Membership { own, all, .. }) = membership else {
        return general;
    };
    match (&own.default_qos, own.qos.as_deref()) {
        (Some(name), _) => Some(name),
        (None, Some([only])) => Some(only),
        (None, _) if all.shows_default_qos => Some(SLURMS_DEFAULT),
        (None, _) => general,
    }
}

/// A name that the policy lacks may be that of any QOS which it withholds.
fn named<'a>(policy: &'a Policy, name: &str, source: Source) -> Vec<Choice<'a>> {
    let choice = |name: &str, rules| Choice {
        name: Some(name.into()),
        rules,
        source,
    };
    let listed = policy.find_qos(name);
    if let Some(qos) = listed.filter(|qos| !qos.withheld || source != Source::Asked) {
        let name = (!qos.withheld).then(|| qos.name.clone());
        return vec![Choice {
            name,
            rules: Some(qos),
            source,
        }];
    }
    let may_be_it =
        |qos: &&Qos| qos.withheld && (source != Source::Default || qos.default_for_some);
    let stand_ins = policy.qos.iter().filter(may_be_it);
    let mut choices: Vec<Choice> = stand_ins.map(|qos| choice(name, Some(qos))).collect();
    if choices.is_empty() || !policy.cluster.all_qos_listed {
        choices.push(choice(name, None));
    }
    choices
}

pub(super) fn check<'a>(
    case: Case<'a, '_>,
    trial: &mut Trial<'a>,
    membership: Option<&Membership>,
    choice: &Choice<'a>,
) {
    trial.qos.clone_from(&choice.name);
    trial.qos_rules = choice.rules;
    if let Some(name) = &choice.name {
        trial.because(explanation(name, choice));
    }
    let factor = choice.rules.and_then(|qos| qos.usage_factor);
    if let Some(factor) = factor.filter(|&factor| factor != 1.0) {
        trial.because(format!(
            "Its QOS multiplies usage by {}, and the cost includes that.",
            decimal(factor, 2)
        ));
    }
    let granted = membership.and_then(|membership| membership.own.qos.as_deref());
    check_admitted(case, trial);
    let is_protested = protest(case, trial);
    match (choice.source, &choice.name) {
        _ if is_protested => {}
        (Source::Assigned | Source::Asked, Some(name)) => check_name(case, trial, name, granted),
        (Source::Default, Some(name)) if granted.is_some() => {
            check_name(case, trial, name, granted);
        }
        _ => {}
    }
    if let Some(qos) = choice.rules.filter(|qos| qos.partition_only) {
        let message = format!(
            "The QOS {} only holds a partition's limits, and no job may have it. Leave `--qos` out, or name another.",
            code(&qos.name)
        );
        let finding = QOS_NOT_ALLOWED
            .says(message)
            .at(case.request.span(Opt::Qos));
        trial.obstruct(Stage::Entry, finding);
    }
    if choice.rules.is_some_and(|qos| qos.needs_reservation) {
        demand_reservation(case, trial, "The job's QOS");
    }
}

fn explanation(name: &str, choice: &Choice) -> String {
    let how = match choice.source {
        Source::Assigned => "is assigned automatically, by a rule of the site",
        Source::Asked => "is the one that the job asks for",
        Source::Default => "is the default, assigned automatically",
    };
    let label = if choice.rules.is_some_and(|qos| qos.illustrative) {
        " (an illustrative label)"
    } else {
        ""
    };
    format!("QOS {}{label} {how}.", code(name))
}

fn lists(names: &[String], name: &str) -> bool {
    names.iter().any(|listed| listed.eq_ignore_ascii_case(name))
}

/// Whether the QOS exists, and the reader may use it.
fn check_name(case: Case, trial: &mut Trial, name: &str, granted: Option<&[String]>) {
    let rules = case.policy.find_qos(name).filter(|qos| !qos.withheld);
    if case.policy.slurm.accounts == Accounts::Unchecked {
        return;
    }
    let is_label = case.request.is_imposed(Opt::Qos) && rules.is_some_and(|qos| qos.illustrative);
    // Whoever gets a protected QOS from a rule is meant to have it.
    let access = rules.and_then(|qos| qos.access.as_ref().filter(|_| !qos.protected));
    let is_granted = match (granted, access) {
        _ if !case.enforces(Enforced::Qos) => None,
        // The reader's rows hold its real name, which the policy does not give.
        (Some(_), _) if is_label => None,
        (Some(granted), _) => Some(lists(granted, name)),
        (None, Some(fact)) => ask(case, trial, fact, &[Opt::Qos]),
        (None, None) => None,
    };
    let is_any_withheld = case.policy.qos.iter().any(|qos| qos.withheld);
    let is_listing_whole = case.policy.cluster.all_qos_listed && !is_any_withheld;
    let span = case.request.span(Opt::Qos);
    let name = code(name);
    if rules.is_none() && is_listing_whole && is_granted != Some(true) {
        return does_not_exist(case, trial, &name);
    }
    let doubt = match is_granted {
        Some(false) => {
            let finding = NOT_ENTITLED.says(format!("The QOS {name} is not granted to you."));
            return trial.obstruct(Stage::Entry, finding.at(span));
        }
        Some(true) if trial.qos_rules.is_none() => "Its limits are not known.",
        None if rules.is_none() => "The job runs only if it exists and is granted to you.",
        _ => return,
    };
    let message = format!("The policy lists no QOS {name}. {doubt}");
    trial.raise(UNKNOWN_QOS.says(message).at(span));
}

fn does_not_exist(case: Case, trial: &mut Trial, name: &str) {
    let finding = UNKNOWN_QOS.says(format!("There is no QOS {name}."));
    let mut finding = finding.at(case.request.span(Opt::Qos));
    if case.enforces(Enforced::Qos) {
        return trial.obstruct(Stage::Entry, finding);
    }
    finding.message += " This cluster overlooks that, and gives the job none.";
    trial.raise(finding.making(Verdict::Runs));
    trial.qos = Some(String::new());
}

/// A plugin takes a list apart, even where Slurm does not.
fn written_names<'job>(case: Case<'_, 'job>) -> impl Iterator<Item = &'job str> {
    let text = case.request.written(Opt::Qos).unwrap_or_default();
    text.split(',').filter(|name| !name.is_empty())
}

/// The name that a rule replaces may be the real one of a protected QOS, which is refused first.
fn doubt_replaced_name(case: Case, trial: &mut Trial) {
    let has_other_name = |qos: &Qos| qos.protected && (qos.illustrative || qos.withheld);
    let unlisted = written_names(case).find(|name| case.policy.find_qos(name).is_none());
    if let Some(name) = unlisted
        && case.request.is_imposed(Opt::Qos)
        && case.policy.qos.iter().any(has_other_name)
    {
        let message = format!(
            "The policy lists no QOS {}. The job is refused if that is one which only the scheduler assigns. Leave `--qos` out.",
            code(name)
        );
        trial.raise(UNKNOWN_QOS.says(message).at(case.request.span(Opt::Qos)));
    }
}

/// Whether the reader names a QOS that only a rule may give.
fn protest(case: Case, trial: &mut Trial) -> bool {
    let protected = |name| {
        let qos = case.policy.find_qos(name)?;
        (qos.protected && !qos.withheld).then_some((name, qos))
    };
    let Some((name, qos)) = written_names(case).find_map(protected) else {
        doubt_replaced_name(case, trial);
        return false;
    };
    // Cutting a variable out of `export` would leave another command.
    let setting = case.request.get(Opt::Qos);
    let option = setting.filter(|qos| qos.origin.is_an_option());
    let removal = Vec::from_iter(option.map(|qos| Edit::new(qos.span, "")));
    let message = format!(
        "Nobody may choose the QOS {}; the scheduler assigns it.",
        code(name)
    );
    let finding = PROTECTED_QOS
        .says(message)
        .at(case.request.span(Opt::Qos))
        .see(&qos.docs);
    trial.raise(finding.propose("Remove `--qos`", removal));
    true
}

fn check_admitted(case: Case, trial: &mut Trial) {
    let partition = trial.partition;
    let listed_as = trial.qos_rules.map(|qos| &qos.name);
    let Some(name) = listed_as.or(trial.qos.as_ref()) else {
        if partition.allow_qos.is_some() && !case.request.is_open(Opt::Qos) {
            let message = format!(
                "{} takes only some QOS, and the policy does not say which is your default. Name one with `--qos`.",
                code(&trial.name)
            );
            trial.raise(
                OPEN_FACT
                    .says(message)
                    .at(case.request.span(Opt::Partition)),
            );
        }
        return;
    };
    if partition.admits(name) {
        return;
    }
    let which = match &trial.qos {
        Some(name) => format!("QOS {}", code(name)),
        None => "your default QOS".into(),
    };
    let message = format!("{} does not take jobs with {which}.", code(&trial.name));
    let span = case.request.first_span(&[Opt::Qos, Opt::Partition]);
    let finding = QOS_NOT_ALLOWED.says(message).at(span);
    trial.obstruct(Stage::PartitionAccess, finding);
}
