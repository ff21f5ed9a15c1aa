//! The one gate that a fix passes before it is applied without asking.
//!
//! A rule only proposes. The proposal is applied, the result is checked like any job, and the two are compared.

use super::check::{Input, Report, Submitted, check};
use super::finding::{Finding, Fix, Severity, Verdict};
use super::policy::Policy;
use super::request::directives::Form;
use super::request::{Argument, Opt, Request, typography};
use super::routing::Decision;
use super::shell::{self, Kind};
use super::text::{BYTE_ORDER_MARK, Span};
use std::collections::BTreeMap;

/// Each try is a whole check, so a long or costly text gets fewer. What is not proved by then stays an offer.
const TRIED_BYTES: usize = 1 << 20;
/// Placing a job costs about as much as reading this many bytes.
const BYTES_FOR_A_JOB: usize = 2048;
const FEWEST_TRIES: usize = 3;
const MOST_TRIES: usize = 64;

/// The input with every safe fix applied, if it has one.
pub fn fixed(policy: &Policy, input: &Input, report: &Report) -> Option<Input> {
    let mut gate = Gate::new(policy, input, report);
    let mut current = gate.improve(input, report)?;
    while let Some(next) = gate.improve(&current.input, &current.report) {
        current = next;
    }
    Some(current.input)
}

pub fn has_safe_fix(policy: &Policy, input: &Input, report: &Report) -> bool {
    Gate::new(policy, input, report)
        .improve(input, report)
        .is_some()
}

/// The fixes that are safe each on its own, as far as the tries reach.
pub fn safe_alone<'r>(policy: &Policy, input: &Input, report: &'r Report) -> Vec<&'r Fix> {
    let mut gate = Gate::new(policy, input, report);
    let mut safe = Vec::new();
    for finding in report.findings.iter().filter(|it| is_mendable(it, report)) {
        // A proof may have needed further fixes.
        if let Some(fix) = finding.proposal()
            && let Some(proved) = gate.prove(input, report, &[finding])
            && proved.input.text() == input.with_fixes(&[fix]).text()
        {
            safe.push(fix);
        }
    }
    safe
}

struct Checked<'a> {
    input: Input,
    report: Report<'a>,
}

struct Gate<'a> {
    policy: &'a Policy,
    tries: usize,
}

impl<'a> Gate<'a> {
    fn new(policy: &'a Policy, input: &Input, report: &Report) -> Self {
        let length = input.length();
        let cost =
            length + report.budget.spent_on(length) + BYTES_FOR_A_JOB * report.decisions.len();
        Self {
            policy,
            tries: (TRIED_BYTES / cost.max(1)).clamp(FEWEST_TRIES, MOST_TRIES),
        }
    }

    /// Tries all proposals together, then those of each rule, then each alone.
    fn improve(&mut self, input: &Input, report: &Report) -> Option<Checked<'a>> {
        let mut mendable: Vec<&Finding> = findings(report)
            .filter(|finding| is_mendable(finding, report))
            .collect();
        mendable.sort_by_key(|finding| finding.rule.code);
        let mut groups = vec![mendable.as_slice()];
        groups.extend(
            mendable
                .chunk_by(|one, other| one.is(other.rule))
                .filter(|group| group.len() < mendable.len()),
        );
        groups.retain(|group| group.len() > 1);
        groups
            .into_iter()
            .chain(mendable.chunks(1))
            .find_map(|chosen| self.prove(input, report, chosen))
    }

    fn prove(
        &mut self,
        input: &Input,
        before: &Report,
        chosen: &[&Finding],
    ) -> Option<Checked<'a>> {
        let mut after = self.apply(input, before, chosen)?;
        if !is_no_worse(input, before, &after.report) {
            // A directive that is read for the first time can have a slip of its own.
            let known = tally(before);
            let is_new = |finding: &&Finding| {
                !known.contains_key(&kind(finding)) && is_mendable(finding, &after.report)
            };
            let uncovered: Vec<&Finding> = findings(&after.report).filter(is_new).collect();
            after = self.apply(&after.input, &after.report, &uncovered)?;
        }
        is_no_worse(input, before, &after.report).then_some(after)
    }

    /// The result, if each kind of finding is rarer in it and every other word reads as before.
    fn apply(
        &mut self,
        input: &Input,
        before: &Report,
        chosen: &[&Finding],
    ) -> Option<Checked<'a>> {
        if chosen.is_empty() {
            return None;
        }
        self.tries = self.tries.checked_sub(1)?;
        let fixes: Vec<&Fix> = chosen
            .iter()
            .filter_map(|finding| finding.proposal())
            .collect();
        let input = input.with_fixes(&fixes);
        let report = check(self.policy, &input);
        let had = tally(before);
        let has = tally(&report);
        let cured = chosen
            .iter()
            .all(|finding| has.get(&kind(finding)) < had.get(&kind(finding)));
        let edited: Vec<Span> = fixes
            .iter()
            .flat_map(|fix| &fix.edits)
            .map(|edit| edit.span)
            .collect();
        (cured && reads_as_before(before, &report, &edited)).then_some(Checked { input, report })
    }
}

fn findings<'r>(report: &'r Report) -> impl Iterator<Item = &'r Finding> {
    report.findings.iter().chain(&report.surplus)
}

/// A string or here-document is text that the reader's own shell handles, so changes to it are left to them.
fn is_mendable(finding: &Finding, report: &Report) -> bool {
    let documents = report
        .submitted
        .iter()
        .filter_map(|job| job.script.as_ref())
        .filter(|script| matches!(script.form, Form::Document | Form::Expanded))
        .map(|script| script.source.span(Span::new(0, script.source.text.len())));
    let is_in_document = |span: Span| documents.clone().any(|document| document.contains(span));
    finding
        .proposal()
        .is_some_and(|fix| !fix.edits.iter().any(|edit| is_in_document(edit.span)))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FindingKind {
    code: &'static str,
    severity: Severity,
    verdict: Verdict,
}

fn kind(finding: &Finding) -> FindingKind {
    FindingKind {
        code: finding.rule.code,
        severity: finding.severity,
        verdict: finding.verdict,
    }
}

fn tally(report: &Report) -> BTreeMap<FindingKind, usize> {
    let mut counts = BTreeMap::new();
    for finding in findings(report) {
        *counts.entry(kind(finding)).or_default() += 1;
    }
    counts
}

fn is_no_worse(input: &Input, before: &Report, after: &Report) -> bool {
    let had = tally(before);
    let nothing_new = tally(after)
        .iter()
        .all(|(kind, count)| kind.severity == Severity::Note || Some(count) <= had.get(kind));
    let mut decisions = before.decisions.iter().zip(&after.decisions);
    let opts_in = decisions.any(|(old, new)| opts_into_restarts(old, new));
    let may_opt_in = input.answers.vouch() && !after.body.has_hazard();
    after.verdict <= before.verdict && nothing_new && (may_opt_in || !opts_in)
}

fn opts_into_restarts(before: &Decision, after: &Decision) -> bool {
    let gains_flag = after.request.has(Opt::Requeue) && !before.request.has(Opt::Requeue);
    gains_flag || (after.may_requeue && !before.may_requeue)
}

fn reads_as_before(before: &Report, after: &Report, edited: &[Span]) -> bool {
    let mut requests = before.decisions.iter().zip(&after.decisions);
    let mut jobs = before.submitted.iter().zip(&after.submitted);
    before.decisions.len() == after.decisions.len()
        && before.submitted.len() == after.submitted.len()
        && requests.all(|(old, new)| keeps_options(&old.request, &new.request, edited))
        && jobs.all(|(old, new)| keeps_program(old, new) && commands(old) == commands(new))
}

/// No option is lost, overridden or changed, apart from those that were edited.
fn keeps_options(before: &Request, after: &Request, edited: &[Span]) -> bool {
    before.settings.iter().all(|setting| {
        after
            .get(setting.option)
            .is_some_and(|kept| kept.text == setting.text)
            || edited.iter().any(|edit| edit.touches(setting.span))
    })
}

/// A fix may show that a word was an option, or split words at a no-break space. The program that is left must have
/// been there, letter for letter.
fn keeps_program(before: &Submitted, after: &Submitted) -> bool {
    let words = written(&before.arguments);
    let program = written(&after.program);
    if words.is_empty() {
        // A no-break space after the command's name hid all the rest.
        return true;
    }
    if program.is_empty() {
        return !is_swallowed(before, after);
    }
    let split: Vec<&str> = words
        .iter()
        .flat_map(|word| word.split(typography::is_odd_space))
        .filter(|word| !word.is_empty())
        .collect();
    words.ends_with(&program) || split.ends_with(&program)
}

/// Whether the name of a file, which was the program, has become an option's value.
fn is_swallowed(before: &Submitted, after: &Submitted) -> bool {
    let (Some(old), Some(new)) = (before.program.last(), after.arguments.last()) else {
        return false;
    };
    old.written.contains('.') && new.written == old.written
}

fn written(words: &[Argument]) -> Vec<&str> {
    words.iter().map(|word| word.written.as_str()).collect()
}

/// The text of each simple command and here-document of the script, as a file with Unix line ends would have it.
fn commands(job: &Submitted) -> Vec<String> {
    let Some(script) = &job.script else {
        return Vec::new();
    };
    let text = script
        .source
        .text
        .trim_start_matches(BYTE_ORDER_MARK)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let parsed = shell::parse(&text);
    let documents = parsed.documents.iter().map(|document| document.span);
    let simple = parsed
        .all_commands()
        .into_iter()
        .filter(|command| matches!(command.kind, Kind::Simple(_)))
        .map(|command| command.span);
    documents
        .chain(simple)
        .map(|span| span.of(&text).to_owned())
        .collect()
}
