//! The job checker: from text and answers to a report.

use super::aftermath;
use super::finding::{self, Finding, Rule, Severity, Verdict, rules, worst};
use super::limits::{self, TOO_LARGE};
use super::policy::{Interruption, Occasion, Policy};
use super::request::directives::{Form, Script};
use super::request::paste::{self, Call, Paste};
use super::request::workflow::{self, Workflow};
use super::request::{Argument, Origin, Request, Setting, Tool, arguments, submission};
use super::restart::{self, Analysis, Answers, Budget, Suitability};
use super::routing::{self, Decision};
use super::rules::restart_answers::BODY_NOT_CHECKED;
use super::rules::{CHECKS, Subject, advice};
use super::sort_by_rank;
use super::text::{Excerpt, Span};
use super::unchecked::Unchecked;
use std::collections::BTreeMap;

rules! {
/// The checker reads Slurm options, an `sbatch`, `salloc` or `srun` command, `#SBATCH` lines, or a script that
/// starts with `#!`. It gives no verdict on text that it did not understand.
NOT_UNDERSTOOD = "not-understood", Warning, Depends, "No Slurm job was found in this text.";
}

#[derive(Clone, Debug, Default)]
pub struct Input {
    /// A file, read exactly as sbatch would.
    pub script: Option<String>,
    pub paste: String,
    pub answers: Answers,
    pub facts: Vec<(String, bool)>,
    /// What was found in text that a link left out.
    pub carried: Vec<&'static Rule>,
}

impl Input {
    /// The text that spans refer to: the script, a line feed, and the paste.
    pub fn text(&self) -> String {
        self.script.as_ref().map_or_else(
            || self.paste.clone(),
            |script| format!("{script}\n{}", self.paste),
        )
    }

    pub fn paste_start(&self) -> usize {
        self.script.as_ref().map_or(0, |script| script.len() + 1)
    }

    pub fn with_fixes(&self, fixes: &[&finding::Fix]) -> Self {
        let script = self
            .script
            .as_ref()
            .map(|script| finding::apply(script, 0, fixes.iter().copied()));
        Self {
            script,
            paste: finding::apply(&self.paste, self.paste_start(), fixes.iter().copied()),
            ..self.clone()
        }
    }
}

#[derive(Debug, Default)]
pub struct Report<'a> {
    pub verdict: Verdict,
    /// One for each component of each job.
    pub decisions: Vec<Decision<'a>>,
    /// The worst first, then in the order of the text.
    pub findings: Vec<Finding>,
    /// Those past the limit for one kind, which are not shown.
    pub surplus: Vec<Finding>,
    /// Each once.
    pub unchecked: Vec<Unchecked>,
    /// One for each job.
    pub submitted: Vec<Submitted>,
    pub restart: Suitability,
    pub body: Analysis,
    /// The text is Slurm's output, which another tool reads.
    pub output: Option<aftermath::Output>,
    /// What the restart analysis left of it.
    pub budget: Budget,
}

/// What was handed to sbatch, salloc or srun.
#[derive(Debug)]
pub struct Submitted {
    pub script: Option<Script>,
    pub arguments: Vec<Argument>,
    /// The last of the arguments: the script's name, or the program and its own arguments.
    pub program: Vec<Argument>,
}

type BodyReader = fn(&Policy, Option<&Setting>, Option<&Script>, &mut Budget) -> Analysis;

pub fn check<'a>(policy: &'a Policy, input: &Input) -> Report<'a> {
    check_with(policy, input, |policy, wrapped, script, budget| {
        match (wrapped, script) {
            (Some(wrap), _) => restart::analyse_command(&wrap.text, wrap.span, policy, budget),
            (None, Some(script)) => restart::analyse(&script.source, policy, budget),
            (None, None) => Analysis::default(),
        }
    })
}

/// Where the job goes and what it costs, with its body unread. It says nothing about restart safety, and a program
/// that needs no more is spared the analysis.
pub fn check_request<'a>(policy: &'a Policy, input: &Input) -> Report<'a> {
    check_with(policy, input, |_, _, _, _| Analysis::default())
}

fn check_with<'a>(policy: &'a Policy, input: &Input, read_body: BodyReader) -> Report<'a> {
    let text = input.text();
    let mut report = Report {
        budget: Budget::for_input(text.len()),
        ..Report::default()
    };
    if text.len() > limits::JOB_BYTES {
        report.output = aftermath::recognise(&input.paste);
        report
            .findings
            .push(TOO_LARGE.says(limits::too_large("The text", limits::JOB_BYTES) + "."));
    } else {
        read_and_decide(policy, input, (&text, read_body), &mut report);
    }
    let findings = &mut report.findings;
    for rule in input
        .carried
        .iter()
        .filter(|rule| !restart::hazards::is_hazard(rule))
    {
        if !findings
            .iter()
            .any(|finding| finding.is(rule) && finding.verdict == rule.verdict)
        {
            findings.push(rule.raised());
        }
    }
    report.verdict = worst(findings);
    sort_by_rank(findings, |finding| {
        let gravity = (finding.severity as u64) << 8 | finding.verdict as u64;
        (
            !gravity,
            finding.span.map_or(u64::MAX, |span| span.start as u64),
        )
    });
    findings.dedup_by(|one, other| one.span == other.span && one.message == other.message);
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    (report.findings, report.surplus) = std::mem::take(findings).into_iter().partition(|finding| {
        let count = counts.entry(finding.rule.code).or_default();
        *count += 1;
        *count <= limits::FINDINGS_OF_A_KIND
    });
    for item in report
        .decisions
        .iter()
        .flat_map(|decision| &decision.unchecked)
    {
        if !report.unchecked.contains(item) {
            report.unchecked.push(item.clone());
        }
    }
    report
}

fn read_and_decide<'a>(
    policy: &'a Policy,
    input: &Input,
    reading: (&str, BodyReader),
    report: &mut Report<'a>,
) {
    let Paste {
        script: pasted,
        calls,
        unwrapped,
        second_script,
    } = paste::read(&input.paste, input.paste_start());
    let file = input.script.as_ref().map(|script| Script {
        source: Excerpt::whole(script, 0),
        form: Form::File,
        is_whole: true,
    });
    let ignored = second_script.or(pasted
        .as_ref()
        .filter(|_| file.is_some())
        .map(|script| Span::at(script.source.origin(0))));
    if let Some(span) = ignored {
        report.findings.push(
            NOT_UNDERSTOOD
                .says("This second script is not read. Check one script at a time.")
                .at(span),
        );
    }
    if calls.len() > limits::JOBS {
        return report
            .findings
            .push(TOO_LARGE.says(format!("The text holds more than {} jobs.", limits::JOBS)));
    }
    let script = file.or(pasted);
    let profile = script
        .is_none()
        .then(|| workflow::recognise(&unwrapped, &mut report.findings))
        .flatten();
    match profile {
        Some(Workflow::Unread) => {}
        Some(Workflow::Snakemake(options)) => {
            let mut request = Request::default();
            arguments::Reader {
                tool: Tool::Sbatch,
                version: policy.version(),
                findings: &mut report.findings,
            }
            .read(&options, Origin::Translated, &mut request);
            judge(policy, input, vec![request], Analysis::default(), report);
        }
        None if calls.is_empty() && script.is_none() => not_understood(policy, input, report),
        None if calls.is_empty() => submit(policy, input, reading, (None, script.as_ref()), report),
        None => {
            // The pasted script belongs to the first sbatch that brings none of its own.
            let owner = calls
                .iter()
                .position(|call| {
                    call.document.is_none() && call.tool.is_none_or(|tool| tool == Tool::Sbatch)
                })
                .unwrap_or(0);
            for (index, call) in calls.iter().enumerate() {
                submit(
                    policy,
                    input,
                    reading,
                    (
                        Some(call),
                        call.document
                            .as_ref()
                            .or(script.as_ref().filter(|_| index == owner)),
                    ),
                    report,
                );
            }
        }
    }
}

fn not_understood(policy: &Policy, input: &Input, report: &mut Report) {
    report.output = aftermath::recognise(&input.paste);
    let message = match report.output {
        Some(aftermath::Output::Shares) => {
            "This is `sshare` output, not a job. The fair-share calculator reads it."
        }
        Some(_) => "This is output from Slurm, not a job. The explainer reads it.",
        None => {
            "No Slurm job was found here. Paste options, an `sbatch` command, `#SBATCH` lines, or a whole script from its `#!` line."
        }
    };
    report.findings.push(NOT_UNDERSTOOD.says(message));
    if report.output.is_none() && !input.paste.trim().is_empty() {
        report
            .findings
            .extend(advice::for_occasion(policy, Occasion::OutsideSlurm).map(advice::note));
    }
}

fn submit<'a>(
    policy: &'a Policy,
    input: &Input,
    (text, read_body): (&str, BodyReader),
    (call, script): (Option<&Call>, Option<&Script>),
    report: &mut Report<'a>,
) {
    let submission = submission::read(call, script, text, policy.version(), &mut report.findings);
    if report.decisions.len() + submission.components.len() > limits::JOBS {
        return report
            .findings
            .push(TOO_LARGE.says(format!("The text holds more than {} jobs.", limits::JOBS)));
    }
    let wrapped = submission
        .components
        .first()
        .and_then(|request| request.get("wrap"));
    let body = read_body(policy, wrapped, script, &mut report.budget);
    let is_batch = submission.components.first().is_some_and(Request::is_batch);
    let missing = submission
        .program
        .first()
        .filter(|_| is_batch && script.is_none() && wrapped.is_none());
    let missing = missing.map(|name| Unchecked::Script(name.text.clone()));
    judge(policy, input, submission.components, body, report);
    if let Some(decision) = report.decisions.last_mut() {
        decision.unchecked.extend(missing);
    }
    let arguments = call.map(|call| call.arguments.clone()).unwrap_or_default();
    report.submitted.push(Submitted {
        script: script.cloned(),
        arguments,
        program: submission.program,
    });
}

fn judge<'a>(
    policy: &'a Policy,
    input: &Input,
    components: Vec<Request>,
    mut body: Analysis,
    report: &mut Report<'a>,
) {
    let first = report.decisions.is_empty();
    if first {
        body.hazards.extend(
            input
                .carried
                .iter()
                .filter(|rule| restart::hazards::is_hazard(rule))
                .map(|rule| rule.raised()),
        );
    }
    let mut interruptible = false;
    for request in components {
        let mut findings = Vec::new();
        let mut decision = routing::decide(policy, request, &input.facts, &mut findings);
        for check in CHECKS {
            check(
                &Subject {
                    policy,
                    decision: &decision,
                    body: &body,
                    answers: input.answers,
                },
                &mut findings,
            );
        }
        interruptible |= decision.interruption != Interruption::None || decision.trials.is_empty();
        decision.verdict = worst(&findings);
        if body.has_gap()
            || input
                .carried
                .iter()
                .any(|rule| rule.code == BODY_NOT_CHECKED.code)
        {
            decision.unchecked.push(Unchecked::Body);
        }
        let suitability = restart::suitability(input.answers, &decision.request, &body);
        report.restart = if report.decisions.is_empty() {
            suitability
        } else {
            report.restart.max(suitability)
        };
        report.findings.append(&mut findings);
        report.decisions.push(decision);
    }
    let severity = |finding: &Finding| {
        if interruptible {
            finding.severity
        } else {
            Severity::Note
        }
    };
    report.findings.extend(
        body.hazards
            .iter()
            .chain(&body.remarks)
            .map(|finding| Finding {
                severity: severity(finding),
                ..finding.clone()
            }),
    );
    if first {
        report.body = body;
    } else {
        report.body.hazards.append(&mut body.hazards);
    }
}
