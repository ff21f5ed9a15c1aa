//! Partitions that the policy does not describe, and what to offer in place of one that does not do.

use super::partitions::{RETIRED_PARTITION, UNKNOWN_PARTITION, UNLISTED_PARTITION};
use super::{Case, Trial, fit};
use crate::engine::finding::{Applicability, Finding};
use crate::engine::request::{Opt, Request, typography};
use crate::engine::text::{closest, code};

pub(super) fn unknown(case: Case, name: &str, others: &[Trial]) -> Finding {
    let Case {
        policy, request, ..
    } = case;
    let listed = request.text(Opt::Partition).unwrap_or_default();
    let renaming = |finding: Finding, applicability, to: &str| {
        if !others
            .iter()
            .any(|trial| trial.name == to && trial.would_do())
        {
            return finding;
        }
        let list: Vec<&str> = listed
            .split(',')
            .map(|listed| if listed == name { to } else { listed })
            .collect();
        finding.with_fix(
            applicability,
            format!("Use `{to}`"),
            request.with_value(Opt::Partition, &list.join(",")),
        )
    };
    let span = request.span(Opt::Partition);
    if let Some(retired) = policy.retired.iter().find(|retired| retired.name == name) {
        let finding = RETIRED_PARTITION
            .says(format!("{} is retired. {}", code(name), retired.note))
            .at(span)
            .see(&retired.docs);
        let finding = renaming(
            finding,
            Applicability::IfProved,
            retired.instead.as_deref().unwrap_or_default(),
        );
        return if finding.fixes.is_empty() {
            with_alternatives(finding, request, others, listed.split(',').count())
        } else {
            finding
        };
    }
    let malformed = name.is_empty()
        || name.starts_with(['=', '-'])
        || name.contains([' ', '$'])
        || !name.is_ascii();
    let plain = typography::plain_value(name);
    let bare = plain.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    let near = closest(
        bare,
        policy
            .partitions
            .iter()
            .map(|partition| partition.name.as_str())
            .filter(|name| !name.contains('{')),
    );
    let hint = near
        .map(|near| format!(" Did you mean `{near}`?"))
        .unwrap_or_default();
    let finding = if policy.cluster.unlisted_partitions && !malformed {
        UNLISTED_PARTITION.says(format!(
            "{} is not in the public policy. It may be a restricted partition, or not exist.{hint}",
            code(name)
        ))
    } else {
        UNKNOWN_PARTITION.says(format!("There is no partition {}.{hint}", code(name)))
    };
    match near {
        Some(near) => {
            let is_sure = near.eq_ignore_ascii_case(bare) && !name.contains('$');
            renaming(finding.at(span), Applicability::if_sure(is_sure), near)
        }
        None => finding.at(span),
    }
}

/// Offers the partitions that would take a job which this one does not.
pub(super) fn with_alternatives(
    finding: Finding,
    request: &Request,
    others: &[Trial],
    listed: usize,
) -> Finding {
    if !finding.verdict.is_no() || listed > 1 {
        return finding;
    }
    let fitting: Vec<&Trial> = others
        .iter()
        .filter(|trial| trial.is_alternative())
        .take(3)
        .collect();
    let is_sure =
        fitting.len() == 1 && finding.is(&fit::NO_SUCH_GPU) && !request.has(Opt::Partition);
    fitting.iter().fold(finding, |finding, trial| {
        let edits = request.with_value(Opt::Partition, &trial.name);
        finding.with_fix(
            Applicability::if_sure(is_sure),
            format!("Use `{}`", trial.name),
            edits,
        )
    })
}
