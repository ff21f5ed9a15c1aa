//! All that the page shows of a job, as plain data.

use super::analyser::{self, Analyse, Analysed};
use super::details::Details;
use super::job::Job;
use super::questions::Questions;
use super::summary::Summary;
use super::wording;
use crate::engine::association::{Associations, OwnError};
use crate::engine::check::{self, Input, NOT_UNDERSTOOD, Report};
use crate::engine::finding::{Finding, Severity};
use crate::engine::link::{State, job_state, whole_job_state};
use crate::engine::plan::typed;
use crate::engine::policy::Policy;
use crate::engine::request::directives::NOT_A_DIRECTIVE;
use crate::engine::request::late::LATE_DIRECTIVE;
use crate::engine::table::Output;
use crate::engine::text::LineIndex;
use std::sync::Arc;

/// `None` if the reader gave none, or they are not read yet.
pub type OwnRows = Option<Result<Associations, OwnError>>;

#[derive(Clone, Default)]
pub struct Answer {
    /// That of the job.
    pub edition: u32,
    pub content: Content,
    pub summary: Summary,
    /// Without those that only ask a question which the page asks itself.
    pub findings: Vec<Placed>,
    pub questions: Questions,
    /// These follow at the first pause.
    pub details: Arc<Details>,
    /// The text with every safe fix applied.
    pub fixed: Option<String>,
    /// The analyser has more to say.
    pub is_partial: bool,
    /// `None` while the reader types, or the analyser is missing.
    pub shares: Option<Shares>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Content {
    #[default]
    Nothing,
    Job,
    /// What a job needs, in words, for the planner.
    Needs,
    /// For another tool.
    Output(Output),
}

#[derive(Clone)]
pub struct Placed {
    pub finding: Finding,
    pub line: Option<usize>,
}

impl Placed {
    /// In a report: the gravest first, and then by line.
    fn comes_before(&self, other: &Self) -> bool {
        let gravity = |placed: &Self| (placed.finding.severity, placed.finding.verdict);
        let is_above = self.line.is_some() && self.line <= other.line;
        gravity(self) > gravity(other) || (gravity(self) == gravity(other) && is_above)
    }
}

#[derive(Clone)]
pub struct Shares {
    /// Stamped, and without the reader's text.
    pub link: State,
    pub link_with_text: State,
    pub ticket: String,
}

/// How far to go.
#[derive(Clone, Copy)]
pub enum Effort {
    /// Between two keystrokes: only what is quick.
    Typing,
    Paused(Option<Analyse>),
}

/// What an answer is made from.
pub(super) struct Checked<'a> {
    pub policy: &'a Policy,
    pub input: &'a Input,
    pub report: &'a Report<'a>,
    /// The reader's associations are given, but not read yet.
    pub awaits_rows: bool,
    pub lines: LineIndex,
}

impl Checked<'_> {
    pub fn line_of(&self, finding: &Finding) -> Option<usize> {
        finding.span.map(|span| self.lines.line(span.start))
    }
}

impl Answer {
    /// `earlier` lends what the analyser said a moment ago, so that it does not flicker.
    pub fn to(
        job: &Job,
        policy: &Policy,
        associations: OwnRows,
        effort: Effort,
        earlier: Option<&Self>,
    ) -> Self {
        let mut input = job.draft.input.clone();
        let awaits_rows = associations.is_none() && job.associations_in_use().is_some();
        input.facts.associations = associations.and_then(Result::ok);
        let mut report = check::check_pending(policy, &input);
        let mut fixed = None;
        let mut is_partial = analyser::would_add_to(&report) || awaits_rows;
        if is_partial && let Effort::Paused(Some(analyse)) = effort {
            Analysed { report, fixed } = analyse(policy, &input);
            is_partial = false;
        }
        let checked = Checked {
            policy,
            input: &input,
            awaits_rows,
            report: &report,
            lines: LineIndex::new(&input.paste),
        };
        let earlier = earlier.filter(|earlier| earlier.edition == job.draft.edition);
        let details = match (effort, earlier) {
            (Effort::Typing, Some(earlier)) => earlier.details.clone(),
            _ => Arc::new(Details::of(&checked)),
        };
        let earlier = earlier.filter(|_| is_partial);
        let questions = Questions::of(&checked, earlier.map(|earlier| &earlier.questions));
        let findings = shown_findings(&checked, &questions, earlier);
        let is_settled = !is_partial && matches!(effort, Effort::Paused(_));
        Self {
            edition: job.draft.edition,
            content: content(&checked),
            summary: Summary::of(&checked, &findings, earlier.map(|earlier| &earlier.summary)),
            details,
            fixed: fixed.or_else(|| earlier?.fixed.clone()),
            shares: is_settled.then(|| shares(&checked)),
            findings,
            questions,
            is_partial,
        }
    }

    /// The class of each line that has a warning or an error, the worst last.
    pub fn marks(&self) -> impl Iterator<Item = (usize, &'static str)> {
        self.findings
            .iter()
            .rev()
            .filter_map(|Placed { finding, line }| {
                let is_ignored = finding.is(&LATE_DIRECTIVE) || finding.is(&NOT_A_DIRECTIVE);
                let class = if is_ignored {
                    "ignored"
                } else {
                    finding.severity.label()
                };
                Some((line.filter(|_| finding.severity > Severity::Note)?, class))
            })
    }
}

fn content(checked: &Checked) -> Content {
    match checked.report.output {
        Some(output) => Content::Output(output),
        None if checked.input.paste.trim().is_empty() && checked.input.carried.is_empty() => {
            Content::Nothing
        }
        None if checked.report.decisions.is_empty()
            && checked.report.found(&NOT_UNDERSTOOD)
            && typed::in_sentence(&checked.input.paste).len() > 1 =>
        {
            Content::Needs
        }
        None => Content::Job,
    }
}

fn shown_findings(
    checked: &Checked,
    questions: &Questions,
    earlier: Option<&Answer>,
) -> Vec<Placed> {
    let is_asked = |finding: &Finding| {
        finding
            .question
            .as_ref()
            .is_some_and(|its| questions.holds(its))
    };
    let is_pending = checked.report.is_pending;
    let own = checked.report.findings.iter();
    let mut shown: Vec<Placed> = own
        .filter(|finding| !is_asked(finding))
        .filter(|finding| !(is_pending && finding.is_from_body))
        .map(|finding| Placed {
            finding: finding.clone(),
            line: checked.line_of(finding),
        })
        .collect();
    let lent = earlier
        .filter(|_| is_pending)
        .map(|earlier| &earlier.findings);
    for placed in lent
        .into_iter()
        .flatten()
        .filter(|its| its.finding.is_from_body)
    {
        let position = shown.partition_point(|other| other.comes_before(placed));
        shown.insert(position, placed.clone());
    }
    hide_repeated_patterns(&mut shown);
    shown
}

/// The safe way to write something is shown with the first finding of its kind.
fn hide_repeated_patterns(shown: &mut [Placed]) {
    let mut seen = Vec::new();
    for Placed { finding, .. } in shown {
        if seen.contains(&finding.pattern) {
            finding.pattern = None;
        } else {
            seen.push(finding.pattern.clone());
        }
    }
}

fn shares(checked: &Checked) -> Shares {
    let Checked {
        policy,
        input,
        report,
        ..
    } = *checked;
    let (link, link_with_text) = match content(checked) {
        Content::Nothing => Default::default(),
        _ => (
            job_state(policy, input, report),
            whole_job_state(policy, input, report),
        ),
    };
    Shares {
        link: link.stamped(policy),
        link_with_text: link_with_text.stamped(policy),
        ticket: wording::ticket(policy, input, report),
    }
}
