//! Which cluster a page or fence names, and what the build says of its Slurm examples.

use super::document::{Document, Origin};
use super::tree::Code;
use crate::engine::finding::Severity;
use crate::engine::policy::Policy;
use crate::engine::text::closest;
use crate::site::attributes::Attributes;
use crate::site::checks::examples::{self, Checked};
use crate::site::html::{Html, html};
use crate::site::urls;
use crate::widgets::Widget;

pub(super) struct Example<'a> {
    pub options: &'a Attributes,
    /// As a reader copies it.
    pub code: &'a str,
    pub source: &'a Code<'a>,
}

/// A name that no policy has would switch the checks off.
pub(super) fn check_cluster_name(document: &mut Document, name: &str, origin: Origin) {
    let ids = document.site.cluster_ids;
    if ids.is_empty() || ids.iter().any(|id| id == name) {
        return;
    }
    let advice = match closest(name, ids.iter().map(String::as_str)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("name one of: {}", ids.join(", ")),
    };
    let message =
        format!("no policy is named `{name}`, so nothing is checked against it; {advice}");
    document.report(Severity::Warning, "example", origin, message);
}

/// Returns the "check this job" link.
pub(super) fn check(document: &mut Document, example: &Example) -> Option<Html> {
    let checked = match example.options.get("check") {
        Some("skip") => return None,
        Some("wrong") => check_wrong(document, example)?,
        Some(other) => {
            let message =
                format!("`check={other}` is unknown; write `check=wrong` or `check=skip`");
            document.report(Severity::Warning, "example", example.source.origin, message);
            check_right(document, example)?
        }
        None => check_right(document, example)?,
    };
    if document.site.config.tools.is_off(Widget::Checker) {
        return None;
    }
    Some(html!(
        "<a class=\"check-job\" href=\"{}{}/#{}\">Check this job</a>",
        urls::root_from(&document.page.url),
        Widget::Checker.name(),
        checked.fragment
    ))
}

fn check_right(document: &mut Document, example: &Example) -> Option<Checked> {
    let checked = on_any_cluster(document, example)?;
    for fault in &checked.faults {
        let origin = example.source.origins.get(fault.line.saturating_sub(1));
        let origin = origin.copied().unwrap_or(example.source.origin);
        document.report(Severity::Warning, fault.code, origin, &fault.message);
    }
    Some(checked)
}

/// Another cluster's refusal would show nothing: it may just lack the partition.
fn check_wrong(document: &mut Document, example: &Example) -> Option<Checked> {
    let checked = on_usual_cluster(document, example)?;
    if checked.faults.is_empty() {
        let origin = example.source.origin;
        let message = "this example is marked as wrong, but the policy takes it";
        document.report(Severity::Warning, "example", origin, message);
    }
    Some(checked)
}

fn on_usual_cluster(document: &Document, example: &Example) -> Option<Checked> {
    let policy = document.policy(example.options.get("cluster"))?;
    examples::check(&document.site.policies, policy, example.code)
}

/// The check on the first cluster that takes the example, else on the usual one.
fn on_any_cluster(document: &Document, example: &Example) -> Option<Checked> {
    let usual = on_usual_cluster(document, example)?;
    if usual.is_taken() || is_cluster_named(document, example) {
        return Some(usual);
    }
    let policies = &document.site.policies;
    let check = |policy: &Policy| examples::check(policies, policy, example.code);
    let mut others = policies.iter().skip(1).filter_map(check);
    Some(others.find(Checked::is_taken).unwrap_or(usual))
}

fn is_cluster_named(document: &Document, example: &Example) -> bool {
    example.options.get("cluster").is_some()
        || document.page.cluster().is_some()
        || document.site.config.default_cluster.is_some()
}
