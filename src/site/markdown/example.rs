//! What the build says of a page's Slurm examples, and of the cluster that the page names.

use super::document::{Document, Origin};
use super::tree::Code;
use crate::engine::finding::Severity;
use crate::site::attributes::Attributes;
use crate::site::checks::examples::Fault;
use crate::site::checks::marks::Clusters;
use crate::site::html::{Html, html};
use crate::site::urls;
use crate::widgets::Widget;

fn clusters<'a>(document: &Document<'a>) -> Clusters<'a> {
    let site = document.site;
    Clusters {
        policies: &site.policies,
        ids: site.cluster_ids,
        of_page: document.page.cluster(),
        has_default: site.config.default_cluster.is_some(),
    }
}

pub(super) fn check_cluster_name(document: &mut Document, name: &str, origin: Origin) {
    if let Some(Fault { code, message, .. }) = clusters(document).unknown(name) {
        document.report(Severity::Warning, code, origin, message);
    }
}

/// Returns the "check this job" link. `code` is the source as a reader copies it.
pub(super) fn check(
    document: &mut Document,
    source: &Code,
    code: &str,
    options: &Attributes,
) -> Option<Html> {
    let judged = clusters(document).judge(options, code);
    for fault in judged.faults {
        let origin = source.origin_at(code, fault.offset);
        document.report(Severity::Warning, fault.code, origin, fault.message);
    }
    if document.site.config.tools.is_off(Widget::Checker) {
        return None;
    }
    Some(html!(
        "<a class=\"check-job\" href=\"{}{}/#{}\">Check this job</a>",
        urls::root_from(&document.page.url),
        Widget::Checker.name(),
        judged.fragment?
    ))
}
