//! Who may use a partition, and which QOS the job gets.

use super::{Case, MEMBER, Trial, facts};
use crate::engine::finding::{Edit, Finding, Verdict, rules};
use crate::engine::policy::{Accounts, Enforcement};

use crate::engine::request::Opt;
use crate::engine::text::code;

rules! {
    /// The site does not know what your account is entitled to, and must not publish it. Answer the question under the
    /// verdict, or pass `--fact NAME=yes`. `sacctmgr show assoc user=$USER` lists your accounts and QOS.
    OPEN_FACT = "open-question", Warning, Depends, "The answer depends on something about your account.";
    /// By your own answer, your account may not use this partition or QOS. Use a shared partition, or ask support.
    NOT_ENTITLED = "not-entitled", Error, AgainstPolicy, "Your account may not use this.";
    /// Some QOS are assigned by the scheduler according to the partition. Leave `--qos` out.
    PROTECTED_QOS = "protected-qos", Error, AgainstPolicy, "This QOS is never chosen by hand.";
    /// `sacctmgr show assoc user=$USER format=account,qos` lists the QOS that you may use. `-q` is not the partition;
    /// that is `-p`.
    UNKNOWN_QOS = "unknown-qos", Warning, Depends, "The policy does not list this QOS.";
    /// A partition can admit only some QOS. Its own `QOS=` adds limits but does not become the job's.
    QOS_NOT_ALLOWED = "qos-not-allowed", Error, NeverStarts, "This partition does not take the job's QOS.";
    /// The site has announced this partition but not opened it, or has closed it for now.
    NOT_IN_SERVICE = "not-in-service", Warning, Depends, "This partition is not in service.";
    /// The answer follows the published policy, but the site is still bringing this part of it into force.
    ROLLOUT = "rollout", Note, Runs, "The answer relies on a part of the policy that is being rolled out.";
}

/// A job outside what its partition admits: queued for good, or refused if the cluster enforces that at submission.
pub(super) fn outside_partition(case: Case, trial: &mut Trial, finding: Finding) {
    let (verdict, outcome) = match case.policy.slurm.enforce_part_limits {
        Some(Enforcement::No) => (
            Verdict::NeverStarts,
            " Slurm accepts the job and never starts it.",
        ),
        Some(_) => (Verdict::Refused, ""),
        None => (
            Verdict::NeverStarts,
            " By default Slurm accepts such a job and never starts it; the site may have it refused instead.",
        ),
    };
    trial.breaks_list = true;
    let message = finding.message.clone() + outcome;
    trial.raise(Finding {
        message,
        ..finding.making(verdict)
    });
}

/// The reader's answer to a fact. While it is open, so is the verdict.
pub(super) fn ask(case: Case, trial: &mut Trial, name: &str, causes: &[Opt]) -> Option<bool> {
    trial.asks.push(name.into());
    let answer = case.facts.answer(name);
    if answer.is_none() {
        let question = facts::question(case.policy, name);
        trial.raise(
            OPEN_FACT
                .says(format!("Only you can tell: {question}"))
                .at(case.request.first_span(causes)),
        );
    }
    answer
}

pub(super) fn check<'a>(case: Case<'a, '_>, trial: &mut Trial<'a>) {
    let (partition, request) = (trial.partition, case.request);
    if let Some(summary) = &partition.summary {
        trial.because(format!("{}: {summary}", trial.shown_name()));
    }
    if partition.staged || partition.closed {
        let state = if partition.staged {
            "is announced but not yet enabled"
        } else {
            "was closed when the policy was written"
        };
        trial.raise(
            NOT_IN_SERVICE
                .says(format!("{} {state}.", code(&trial.name)))
                .at(request.span(Opt::Partition)),
        );
    }
    if let Some(note) = &partition.rollout {
        trial.raise(ROLLOUT.says(note));
    }
    let named_account = request
        .text(Opt::Account)
        .is_some_and(|account| !account.is_empty());
    if named_account
        && case.policy.slurm.accounts == Accounts::Asked
        && ask(case, trial, MEMBER, &[Opt::Account]) == Some(false)
    {
        trial.raise(
            NOT_ENTITLED
                .says("Slurm refuses an account that you do not belong to.")
                .at(request.span(Opt::Account))
                .making(Verdict::Refused),
        );
    }
    check_entitlement(case, trial);
    choose_qos(case, trial);
}

fn check_entitlement(case: Case, trial: &mut Trial) {
    let (partition, request) = (trial.partition, case.request);
    let owner = partition.owner_in(&trial.name).map(str::to_owned);
    let account = request
        .text(Opt::Account)
        .map(|account| account.to_ascii_lowercase().replace('-', "_"));
    if owner.is_some() && owner == account {
        return trial.because(format!("The job's account owns {}.", code(&trial.name)));
    }
    let allowed = partition
        .access
        .as_ref()
        .map_or(Some(owner.is_none()), |fact| {
            ask(case, trial, fact, &[Opt::Partition])
        });
    trial.breaks_list |= allowed.is_none();
    if allowed != Some(false) {
        return;
    }
    let finding = NOT_ENTITLED
        .says(format!("This account may not use {}.", code(&trial.name)))
        .at(request.span(Opt::Partition));
    if owner.is_some() && account.is_none() {
        trial.raise(
            OPEN_FACT
                .says(format!(
                    "{} is for its owning account. Name yours with `--account`.",
                    code(&trial.name)
                ))
                .at(request.span(Opt::Partition)),
        );
    } else if case.policy.slurm.enforce_part_limits.is_some() {
        outside_partition(case, trial, finding);
    } else {
        trial.raise(finding);
    }
}

fn choose_qos<'a>(case: Case<'a, '_>, trial: &mut Trial<'a>) {
    let (policy, partition, span) = (case.policy, trial.partition, case.request.span(Opt::Qos));
    let asked = case.request.text(Opt::Qos).filter(|name| !name.is_empty());
    let Some(name) = partition
        .assigns_qos
        .as_deref()
        .or(asked)
        .or(policy.defaults.qos.as_deref())
        .filter(|_| !case.request.is_open(Opt::Qos))
    else {
        return;
    };
    trial.qos_rules = policy.find_qos(name);
    trial.qos = Some(trial.qos_rules.map_or(name, |qos| &qos.name).into());
    let how = if partition.assigns_qos.is_some() {
        "is assigned automatically in this partition"
    } else if asked.is_some() {
        "is the one that the job asks for"
    } else {
        "is the default, assigned automatically"
    };
    let label = if trial.qos_rules.is_some_and(|qos| qos.illustrative) {
        " (an illustrative label)"
    } else {
        ""
    };
    trial.because(format!("QOS {}{label} {how}.", code(name)));
    match asked.map(|asked| (asked, policy.find_qos(asked))) {
        Some((asked, Some(qos))) if qos.protected => {
            // Cutting a variable out of `export` would leave another command.
            let option = case
                .request
                .get(Opt::Qos)
                .filter(|qos| qos.origin.is_an_option());
            let removal = Vec::from_iter(option.map(|qos| Edit::new(qos.span, "")));
            let finding = PROTECTED_QOS.says(format!(
                "Nobody may choose the QOS {}; the scheduler assigns it.",
                code(asked)
            ));
            trial.raise(
                finding
                    .at(span)
                    .see(&qos.docs)
                    .propose("Remove `--qos`", removal),
            );
        }
        Some((asked, Some(qos))) => {
            let granted = qos
                .access
                .as_ref()
                .and_then(|fact| ask(case, trial, fact, &[Opt::Qos]));
            if granted == Some(false) {
                trial.raise(
                    NOT_ENTITLED
                        .says(format!("The QOS {} is not granted to you.", code(asked)))
                        .at(span)
                        .making(Verdict::Refused),
                );
            }
        }
        Some((asked, None)) if policy.slurm.accounts != Accounts::Unchecked => {
            let finding = if policy.cluster.all_qos_listed {
                UNKNOWN_QOS
                    .says(format!("There is no QOS {}.", code(asked)))
                    .making(Verdict::Refused)
            } else {
                UNKNOWN_QOS.says(format!(
                    "The policy lists no QOS {}. The job runs only if it exists and is granted to you.",
                    code(asked)
                ))
            };
            trial.raise(finding.at(span));
        }
        _ => {}
    }
    let listed = |names: &[String]| names.iter().any(|listed| listed.eq_ignore_ascii_case(name));
    let allowed = partition
        .allow_qos
        .as_deref()
        .map_or(!listed(&partition.deny_qos), listed);
    if !allowed {
        let finding = QOS_NOT_ALLOWED
            .says(format!(
                "{} does not take jobs with QOS {}.",
                code(&trial.name),
                code(name)
            ))
            .at(case.request.first_span(&[Opt::Qos, Opt::Partition]));
        let choices = partition
            .allow_qos
            .iter()
            .flatten()
            .filter(|qos| policy.find_qos(qos).is_none_or(|qos| !qos.protected))
            .take(3);
        outside_partition(
            case,
            trial,
            choices.fold(finding, |finding, qos| {
                finding.offer(
                    format!("Use QOS `{qos}`"),
                    case.request.with_value(Opt::Qos, qos),
                )
            }),
        );
    }
}
