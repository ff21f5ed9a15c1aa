//! Checks the Slurm examples in a page against the policy.

use super::gaps::{self, Readable};
use crate::engine::check::clusters::OTHER_CLUSTER;
use crate::engine::check::{self, Input, Report};
use crate::engine::finding::{Finding, Rule, Severity, Verdict};
use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::engine::registry::is_about_placing;
use crate::engine::request::arguments::UNKNOWN_OPTION;
use crate::engine::request::command_line::STRAY_SCRIPT;
use crate::engine::request::late::LATE_DIRECTIVE;
use crate::engine::request::shebang::NO_SHEBANG;
use crate::engine::request::typography::TYPOGRAPHIC;
use crate::engine::request::{Opt, Request, Tool};
use crate::engine::routing::bounds::NODE_COUNT;
use crate::engine::routing::controller::NOT_CHECKED;
use crate::engine::routing::partitions::UNLISTED_PARTITION;
use crate::engine::routing::site::refusal;
use crate::engine::rules::restart_answers::NOT_RESTART_SAFE;
use crate::engine::text::before;

/// Text without any of these is no job.
const SIGNS_OF_A_JOB: &[&str] = &["#SBATCH", "sbatch", "salloc", "srun"];

pub struct Checked {
    pub faults: Vec<Fault>,
    /// Warnings that leave the example usable.
    pub doubts: Vec<Fault>,
    /// Why a part of it was not checked.
    pub unread: Vec<Fault>,
    /// Of the link that opens the example in the checker.
    pub fragment: String,
    /// The policy does not list the partition, and so cannot object to much.
    is_elsewhere: bool,
}

impl Checked {
    pub fn is_taken(&self) -> bool {
        self.faults.is_empty() && !self.is_elsewhere
    }

    pub fn is_beyond_doubt(&self) -> bool {
        self.faults.is_empty() && self.doubts.is_empty() && self.unread.is_empty()
    }
}

pub struct Fault {
    /// In the example's text. None for its fence.
    pub offset: Option<usize>,
    pub code: &'static str,
    pub message: String,
}

/// `None` if the text is not a Slurm job. `usual` is the page's policy, among those of the `site`.
pub fn check(site: &[Policy], usual: &Policy, text: &str) -> Option<Checked> {
    if !SIGNS_OF_A_JOB.iter().any(|sign| text.contains(sign)) {
        return None;
    }
    let readable = gaps::readable(text);
    let input = Input {
        paste: readable.text.clone(),
        ..Input::default()
    };
    let policy = check::policy_for(site, usual, &input);
    let report = &check::check(policy, &input);
    if requests(report).all(is_bare_srun) && !report.found(&UNKNOWN_OPTION) {
        return None;
    }
    let example = Example {
        site,
        policy,
        readable: &readable,
        report,
    };
    // The example is public already, so its link can hold all of it.
    let state = State::default()
        .with("paste", text.trim_end())
        .with("cluster", &policy.id);
    Some(Checked {
        faults: example.list(|it| example.is_fault(it)),
        doubts: example.list(|it| example.is_doubt(it)),
        unread: example.list(|it| example.is_unread(it)),
        fragment: state.to_fragment(),
        is_elsewhere: report.findings.iter().any(|it| it.is(&UNLISTED_PARTITION)),
    })
}

struct Example<'a> {
    site: &'a [Policy],
    policy: &'a Policy,
    readable: &'a Readable,
    report: &'a Report<'a>,
}

impl Example<'_> {
    fn list(&self, is_listed: impl Fn(&Finding) -> bool) -> Vec<Fault> {
        let fault = |finding: &Finding| Fault {
            offset: Some(self.start_of(finding)),
            code: finding.rule.code,
            message: finding.message.clone(),
        };
        let findings = self.report.findings.iter();
        findings.filter(|it| is_listed(it)).map(fault).collect()
    }

    /// A finding about a whole job stands where its command's line begins.
    fn start_of(&self, finding: &Finding) -> usize {
        if let Some(span) = finding.span {
            return span.start;
        }
        let request = self.request_of(finding);
        let opening = request.and_then(|it| it.on_command_line.as_ref());
        let before = opening.and_then(|it| self.readable.text.get(..it.at));
        before
            .and_then(|it| it.rfind('\n'))
            .map_or(0, |end| end + 1)
    }

    /// What only the reader or the cluster can settle is none.
    fn is_doubt(&self, finding: &Finding) -> bool {
        finding.severity == Severity::Warning
            && (finding.verdict == Verdict::Runs || finding.is(&STRAY_SCRIPT))
            && finding.span.is_some()
            && !finding.is_from_body
            && !finding.is(&NOT_CHECKED)
            && !(finding.is(&NO_SHEBANG) && self.readable.starts_with_markup)
            && (self.has_shebang() || !finding.is(&LATE_DIRECTIVE))
            && !self.is_fault(finding)
            && !self.comes_from_what_is_not_shown(finding)
            && !self.is_about_a_gap(finding)
    }

    fn is_unread(&self, finding: &Finding) -> bool {
        // An excerpt may show directives and commands in any order.
        let is_below_a_command = finding.is(&LATE_DIRECTIVE) && !self.has_shebang();
        let is_for_another_cluster = finding.is(&OTHER_CLUSTER)
            && finding.severity == Severity::Warning
            && !self.is_about_a_gap(finding);
        is_below_a_command || is_for_another_cluster
    }

    fn is_fault(&self, finding: &Finding) -> bool {
        let matters = finding.verdict > Verdict::Runs || finding.severity > Severity::Note;
        matters
            && (self.is_wrong(finding) || self.is_misspelt_partition(finding))
            && !self.comes_from_what_is_not_shown(finding)
            && !self.is_about_a_gap(finding)
    }

    fn is_wrong(&self, finding: &Finding) -> bool {
        finding.verdict.is_no()
            || finding.is(&TYPOGRAPHIC)
            || (finding.is(&LATE_DIRECTIVE) && self.has_shebang())
    }

    /// A partition that the policy does not list may exist, but hardly one that differs only in
    /// case.
    fn is_misspelt_partition(&self, finding: &Finding) -> bool {
        finding.is(&UNLISTED_PARTITION) && self.is_miscased(finding)
    }

    /// Whether it points at a partition that the site has in another case.
    fn is_miscased(&self, finding: &Finding) -> bool {
        let differs_in_case = |name: &str| {
            let mut known = self.site.iter().flat_map(|policy| &policy.partitions);
            self.policy.partition(name).is_none()
                && known.any(|known| known.name.eq_ignore_ascii_case(name))
        };
        let request = self.request_of(finding);
        let named = request.filter(|it| it.span(Opt::Partition) == finding.span);
        let list = named.and_then(|request| request.text(Opt::Partition));
        list.is_some_and(|list| list.split(',').any(differs_in_case))
    }

    fn comes_from_what_is_not_shown(&self, finding: &Finding) -> bool {
        // A few lines of a header leave out whatever is not their point.
        let is_header = !self.has_shebang() && self.readable.text.contains("#SBATCH");
        let is_excerpt = is_header || self.readable.is_abridged;
        let needs_the_rest =
            is_any(finding, refusal::RULES) || is_any(finding, &[&NODE_COUNT, &NOT_RESTART_SAFE]);
        let is_unplaced = self.request_of(finding).is_some_and(|request| {
            is_step(request) || (is_excerpt && !request.has(Opt::Partition))
        });
        (is_excerpt && needs_the_rest) || (is_unplaced && is_about_placing(finding.rule))
    }

    /// A directive comes too late whatever the reader fills in.
    fn is_about_a_gap(&self, finding: &Finding) -> bool {
        let written = finding.span.map_or("", |span| span.of(&self.readable.text));
        // An option that is nearly a real one is misspelt, whatever its value.
        if finding.is(&UNKNOWN_OPTION) && !finding.fixes.is_empty() {
            return gaps::has_gap(before(written, '='));
        }
        !finding.is(&LATE_DIRECTIVE) && !self.is_miscased(finding) && gaps::has_gap(written)
    }

    fn has_shebang(&self) -> bool {
        self.readable.text.contains("#!")
    }

    /// The job with the option that a finding points at; if it points nowhere, the job that raised it.
    fn request_of(&self, finding: &Finding) -> Option<&Request> {
        let Some(span) = finding.span else {
            return requests(self.report).nth(finding.decision.unwrap_or(0));
        };
        requests(self.report)
            .find(|request| request.settings.iter().any(|setting| setting.span == span))
    }
}

fn requests<'r>(report: &'r Report) -> impl Iterator<Item = &'r Request> {
    report.decisions.iter().map(|decision| &decision.request)
}

fn is_bare_srun(request: &Request) -> bool {
    request.tool == Tool::Srun && request.settings.is_empty()
}

/// `srun` without a partition or terminal is a step inside some job, which the example does not
/// show.
fn is_step(request: &Request) -> bool {
    request.tool == Tool::Srun && !request.has(Opt::Partition) && !request.has(Opt::Pty)
}

fn is_any(finding: &Finding, rules: &[&Rule]) -> bool {
    rules.iter().any(|rule| finding.is(rule))
}
