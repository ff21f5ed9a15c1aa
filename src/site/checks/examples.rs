//! Checks the Slurm examples in a page against the policy.

use crate::engine::check::{self, Input, Report};
use crate::engine::finding::{Finding, Verdict};
use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::engine::request::late::LATE_DIRECTIVE;
use crate::engine::request::{Opt, Request, Tool, typography};
use crate::engine::routing::{fit, partitions, requirements};
use crate::engine::text::LineIndex;
use regex::Regex;
use std::sync::LazyLock;

pub struct Checked {
    /// The line within the example, from 1, with the rule and message.
    pub faults: Vec<(usize, &'static str, String)>,
    pub fragment: String,
}

/// Gaps that authors leave for the reader: `[options]`, `{name}`, `YOUR_ACCOUNT`, `d-hh:mm`, `...`.
static GAP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[<{…]|=$|\.\.\.|(^|[ =:])\[|(^|[ =:,_-])[A-Z][A-Z_]*[A-Z]($|[ :,_-])|[ =:][A-Z]$|[Xx]{2}|hh:mm|(?i:your|--option|name\b|my_?(part|acc|proj)|[ =]partition$)").expect("a valid pattern")
});

fn differs_in_case(policy: &Policy, name: &str) -> bool {
    policy.partition(name).is_none()
        && policy
            .partitions
            .iter()
            .any(|known| known.name.eq_ignore_ascii_case(name))
}

/// `srun` without a partition or terminal is a step inside some job, which the example does not show.
fn is_step(request: &Request) -> bool {
    request.tool == Tool::Srun && !request.has_any(&[Opt::Partition, Opt::Pty])
}

fn is_fault(finding: &Finding, policy: &Policy, report: &Report, text: &str) -> bool {
    let written = finding.span.map(|span| span.of(text)).unwrap_or_default();
    let in_group =
        |rules: &[&crate::engine::finding::Rule]| rules.iter().any(|rule| finding.is(rule));
    let own = |request: &&Request| {
        finding
            .span
            .is_none_or(|span| request.settings.iter().any(|setting| setting.span == span))
    };
    let request = report
        .decisions
        .iter()
        .map(|decision| &decision.request)
        .find(own);
    let placing = crate::engine::registry::is_about_placing(finding.rule);
    // A few lines of a header leave out whatever is not their point.
    let partial = !text.contains("#!") && text.contains("#SBATCH");
    let unplaced = request
        .is_some_and(|request| is_step(request) || (partial && !request.has(Opt::Partition)));
    let wrong = finding.verdict.is_no()
        || finding.is(&LATE_DIRECTIVE) && text.contains("#!")
        || finding.is(&typography::TYPOGRAPHIC);
    let misspelt = finding.is(&partitions::UNLISTED_PARTITION)
        && request
            .and_then(|request| request.text(Opt::Partition))
            .is_some_and(|list| list.split(',').any(|name| differs_in_case(policy, name)));
    let excused = (placing && unplaced)
        || (partial && (in_group(requirements::RULES) || finding.is(&fit::NODE_COUNT)))
        || finding.is(&crate::engine::rules::restart_answers::NOT_RESTART_SAFE) && partial;
    (wrong || misspelt) && !excused && (finding.is(&LATE_DIRECTIVE) || !GAP.is_match(written))
}

/// `None` if the text is not a Slurm job.
pub fn check(policy: &Policy, text: &str) -> Option<Checked> {
    if !["#SBATCH", "sbatch", "salloc", "srun"]
        .iter()
        .any(|word| text.contains(word))
    {
        return None;
    }
    let input = Input {
        paste: text.into(),
        ..Input::default()
    };
    let report = check::check(policy, &input);
    report.decisions.iter().find(|decision| {
        !decision.request.settings.is_empty() || decision.request.tool != Tool::Srun
    })?;
    let lines = LineIndex::new(text);
    let faults = report
        .findings
        .iter()
        .filter(|finding| {
            finding.verdict > Verdict::Runs
                || finding.severity > crate::engine::finding::Severity::Note
        })
        .filter(|finding| is_fault(finding, policy, &report, text));
    let faults = faults
        .map(|finding| {
            (
                finding.span.map_or(1, |span| lines.line(span.start)),
                finding.rule.code,
                finding.message.clone(),
            )
        })
        .collect();
    // The example is public already, so its link can hold all of it.
    Some(Checked {
        faults,
        fragment: State::default()
            .with("paste", text.trim_end())
            .with("cluster", &policy.id)
            .to_fragment(),
    })
}
