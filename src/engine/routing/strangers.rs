//! Partitions that the policy does not describe, and what to offer in place of one that does not do.

use super::alternatives::Offers;
use super::partitions::{RETIRED_PARTITION, UNKNOWN_PARTITION, UNLISTED_PARTITION};
use super::{Case, Trial};
use crate::engine::finding::{Applicability, Edit, Finding};
use crate::engine::policy::{ACCOUNT, Retired};
use crate::engine::request::{Opt, typography};
use crate::engine::text::{closest, code};

pub(super) fn unknown<'a>(case: Case<'a, '_>, name: &str, others: &[Trial<'a>]) -> Finding {
    let mut retired = case.policy.retired.iter();
    match retired.find(|retired| retired.name == name) {
        Some(retired) => was_retired(case, retired, others),
        None => never_heard_of(case, name, others),
    }
}

fn was_retired<'a>(case: Case<'a, '_>, retired: &Retired, others: &[Trial<'a>]) -> Finding {
    let name = &retired.name;
    let finding = RETIRED_PARTITION
        .says(format!("{} is retired. {}", code(name), retired.note))
        .at(case.request.span(Opt::Partition))
        .see(&retired.docs);
    match retired.instead.as_ref().filter(|to| would_do(others, to)) {
        Some(to) => finding.propose(format!("Use `{to}`"), renaming(case, name, to)),
        None => Offers::of(case, &[], others).add_to(case.request, finding),
    }
}

fn never_heard_of(case: Case, name: &str, others: &[Trial]) -> Finding {
    let policy = case.policy;
    let plain = typography::plain_value(name);
    let bare = plain.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    let known = policy.partitions.iter().map(|known| known.name.as_str());
    let near = closest(bare, known.filter(|known| !known.contains(ACCOUNT)));
    let mut finding = if policy.is_of_any_cluster() && !is_malformed(name) {
        UNLISTED_PARTITION.says(format!(
            "Without a policy, nothing is known of {}.",
            code(name)
        ))
    } else if policy.cluster.unlisted_partitions && !is_malformed(name) {
        UNLISTED_PARTITION.says(format!(
            "{} is not in the public policy. It may be a restricted partition, or not exist.",
            code(name)
        ))
    } else {
        UNKNOWN_PARTITION.says(format!("There is no partition {}.", code(name)))
    };
    finding = finding.at(case.request.span(Opt::Partition));
    let Some(near) = near else {
        return finding;
    };
    finding.message += &format!(" Did you mean `{near}`?");
    if !would_do(others, near) {
        return finding;
    }
    let is_sure = near.eq_ignore_ascii_case(bare) && !name.contains('$');
    let edits = renaming(case, name, near);
    finding.with_fix(
        Applicability::if_sure(is_sure),
        format!("Use `{near}`"),
        edits,
    )
}

fn is_malformed(name: &str) -> bool {
    name.is_empty() || name.starts_with(['=', '-']) || name.contains([' ', '$']) || !name.is_ascii()
}

fn would_do(others: &[Trial], name: &str) -> bool {
    let mut others = others.iter();
    others.any(|trial| trial.name == name && trial.would_do())
}

fn renaming(case: Case, from: &str, to: &str) -> Vec<Edit> {
    let listed = case.request.written(Opt::Partition).unwrap_or_default();
    let renamed = |name| if name == from { to } else { name };
    let list: Vec<&str> = listed.split(',').map(renamed).collect();
    case.request.with_value(Opt::Partition, &list.join(","))
}
