//! The job checker: from text and answers to a report.

use super::finding::{self, Finding, Rule, Severity, Verdict, rules, worst};
use super::policy::{Interruption, Occasion, Policy};
use super::request::directives::{Form, Script};
use super::request::paste::{self, Call, Paste};
use super::request::workflow::{self, Workflow};
use super::request::{Origin, Request, Setting, Tool, arguments, submission};
use super::restart::{self, Analysis, Answers, Budget, Suitability};
use super::routing::{self, Decision};
use super::rules::{CHECKS, Subject, advice};
use super::sort_by_rank;
use super::text::{Excerpt, Span};
use super::{aftermath, limits};

rules! {
    /// The checker reads Slurm options, an `sbatch`, `salloc` or `srun` command, `#SBATCH` lines, or a script that
    /// starts with `#!`. It gives no verdict on text that it did not understand.
    NOT_UNDERSTOOD = "not-understood", Warning, Depends, "No Slurm job was found in this text.";
    /// A job may be 2 MiB long and hold 128 submissions. Paste less at a time.
    TOO_LARGE = "too-large", Error, Refused, "The text is larger than the checker's limit.";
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
        self.script.as_ref().map_or_else(|| self.paste.clone(), |script| format!("{script}\n{}", self.paste))
    }

    pub fn paste_start(&self) -> usize {
        self.script.as_ref().map_or(0, |script| script.len() + 1)
    }

    pub fn with_fixes(&self, fixes: &[&finding::Fix]) -> Self {
        let script = self.script.as_ref().map(|script| finding::apply(script, 0, fixes.iter().copied()));
        Self { script, paste: finding::apply(&self.paste, self.paste_start(), fixes.iter().copied()), ..self.clone() }
    }
}

#[derive(Debug, Default)]
pub struct Report<'a> {
    pub verdict: Verdict,
    /// One for each component of each job.
    pub decisions: Vec<Decision<'a>>,
    /// The worst first, then in the order of the text.
    pub findings: Vec<Finding>,
    pub restart: Suitability,
    pub body: Analysis,
    /// The text is Slurm's output, which another tool reads.
    pub output: Option<aftermath::Output>,
    budget: Budget,
}

type BodyReader = fn(&Policy, Option<&Setting>, Option<&Script>, &mut Budget) -> Analysis;

pub fn check<'a>(policy: &'a Policy, input: &Input) -> Report<'a> {
    check_with(policy, input, |policy, wrapped, script, budget| match (wrapped, script) {
        (Some(wrap), _) => restart::analyse_command(&wrap.text, wrap.span, policy, budget),
        (None, Some(script)) => restart::analyse(&script.source, policy, budget),
        (None, None) => Analysis::default(),
    })
}

/// Where the job goes and what it costs, with its body unread. It says nothing about restart safety, and a program
/// that needs no more is spared the analysis.
pub fn check_request<'a>(policy: &'a Policy, input: &Input) -> Report<'a> {
    check_with(policy, input, |_, _, _, _| Analysis::default())
}

fn check_with<'a>(policy: &'a Policy, input: &Input, read_body: BodyReader) -> Report<'a> {
    let text = input.text();
    let mut report = Report { budget: Budget::for_input(text.len()), ..Report::default() };
    if text.len() > limits::JOB_BYTES {
        report.output = aftermath::recognise(&input.paste);
        report.findings.push(TOO_LARGE.says(limits::too_large("The text", limits::JOB_BYTES) + "."));
    } else {
        read_and_decide(policy, input, (&text, read_body), &mut report);
    }
    let findings = &mut report.findings;
    for rule in input.carried.iter().filter(|rule| !restart::hazards::is_hazard(rule)) {
        if !findings.iter().any(|finding| finding.is(rule) && finding.verdict == rule.verdict) {
            findings.push(rule.raised());
        }
    }
    report.verdict = worst(findings);
    sort_by_rank(findings, |finding| {
        let gravity = (finding.severity as u64) << 8 | finding.verdict as u64;
        (!gravity, finding.span.map_or(u64::MAX, |span| span.start as u64))
    });
    findings.dedup_by(|one, other| one.span == other.span && one.message == other.message);
    let mut seen: Vec<(&str, usize)> = Vec::new();
    findings.retain(|finding| match seen.iter_mut().find(|(code, _)| *code == finding.rule.code) {
        Some((_, count)) => {
            *count += 1;
            *count <= limits::FINDINGS_OF_A_KIND
        }
        None => {
            seen.push((finding.rule.code, 1));
            true
        }
    });
    report
}

fn read_and_decide<'a>(policy: &'a Policy, input: &Input, reading: (&str, BodyReader), report: &mut Report<'a>) {
    let Paste { script: pasted, calls, unwrapped, second_script } = paste::read(&input.paste, input.paste_start());
    let file = input.script.as_ref().map(|script| Script { source: Excerpt::whole(script, 0), form: Form::File });
    let ignored =
        second_script.or(pasted.as_ref().filter(|_| file.is_some()).map(|script| Span::at(script.source.origin(0))));
    if let Some(span) = ignored {
        report
            .findings
            .push(NOT_UNDERSTOOD.says("This second script is not read. Check one script at a time.").at(span));
    }
    if calls.len() > limits::JOBS {
        return report.findings.push(TOO_LARGE.says(format!("The text holds more than {} jobs.", limits::JOBS)));
    }
    let script = file.or(pasted);
    let profile = script.is_none().then(|| workflow::recognise(&unwrapped, &mut report.findings)).flatten();
    match profile {
        Some(Workflow::Unread) => {}
        Some(Workflow::Snakemake(options)) => {
            let mut request = Request::default();
            arguments::Reader { tool: Tool::Sbatch, version: policy.version(), findings: &mut report.findings }.read(
                &options,
                Origin::Translated,
                &mut request,
            );
            judge(policy, input, vec![request], Analysis::default(), report);
        }
        None if calls.is_empty() && script.is_none() => not_understood(policy, input, report),
        None if calls.is_empty() => submit(policy, input, reading, (None, script.as_ref()), report),
        None => {
            // The pasted script belongs to the first sbatch that brings none of its own.
            let owner = calls
                .iter()
                .position(|call| call.document.is_none() && call.tool.is_none_or(|tool| tool == Tool::Sbatch))
                .unwrap_or(0);
            for (index, call) in calls.iter().enumerate() {
                submit(
                    policy,
                    input,
                    reading,
                    (Some(call), call.document.as_ref().or(script.as_ref().filter(|_| index == owner))),
                    report,
                );
            }
        }
    }
}

fn not_understood(policy: &Policy, input: &Input, report: &mut Report) {
    report.output = aftermath::recognise(&input.paste);
    let message = match report.output {
        Some(aftermath::Output::Shares) => "This is `sshare` output, not a job. The fair-share calculator reads it.",
        Some(_) => "This is output from Slurm, not a job. The explainer reads it.",
        None => {
            "No Slurm job was found here. Paste options, an `sbatch` command, `#SBATCH` lines, or a whole script from its `#!` line."
        }
    };
    report.findings.push(NOT_UNDERSTOOD.says(message));
    if report.output.is_none() && !input.paste.trim().is_empty() {
        report.findings.extend(advice::for_occasion(policy, Occasion::OutsideSlurm).map(advice::note));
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
        return report.findings.push(TOO_LARGE.says(format!("The text holds more than {} jobs.", limits::JOBS)));
    }
    let wrapped = submission.components.first().and_then(|request| request.get("wrap"));
    let body = read_body(policy, wrapped, script, &mut report.budget);
    judge(policy, input, submission.components, body, report);
}

fn judge<'a>(policy: &'a Policy, input: &Input, components: Vec<Request>, mut body: Analysis, report: &mut Report<'a>) {
    let first = report.decisions.is_empty();
    if first {
        body.hazards
            .extend(input.carried.iter().filter(|rule| restart::hazards::is_hazard(rule)).map(|rule| rule.raised()));
    }
    let mut interruptible = false;
    for request in components {
        let mut findings = Vec::new();
        let mut decision = routing::decide(policy, request, &input.facts, &mut findings);
        for check in CHECKS {
            check(&Subject { policy, decision: &decision, body: &body, answers: input.answers }, &mut findings);
        }
        interruptible |= decision.interruption != Interruption::None || decision.trials.is_empty();
        decision.verdict = worst(&findings);
        let suitability = restart::suitability(input.answers, &decision.request, &body);
        report.restart = if report.decisions.is_empty() { suitability } else { report.restart.max(suitability) };
        report.findings.append(&mut findings);
        report.decisions.push(decision);
    }
    let severity = |finding: &Finding| if interruptible { finding.severity } else { Severity::Note };
    report.findings.extend(
        body.hazards
            .iter()
            .chain(&body.remarks)
            .map(|finding| Finding { severity: severity(finding), ..finding.clone() }),
    );
    if first {
        report.body = body;
    } else {
        report.body.hazards.append(&mut body.hazards);
    }
}

/// The input with every certain fix applied, if there is one.
pub fn fixed(policy: &Policy, input: &Input, report: &Report) -> Option<Input> {
    let step = |input: &Input, report: &Report| {
        let fixes: Vec<_> =
            report.findings.iter().filter_map(|finding| finding.fixes.iter().find(|fix| fix.certain)).collect();
        Some(input.with_fixes(&fixes)).filter(|next| next.script != input.script || next.paste != input.paste)
    };
    let mut current = step(input, report)?;
    // One fix can uncover the next: a moved directive is read for the first time.
    for _ in 0..12 {
        let Some(next) = step(&current, &check(policy, &current)) else { break };
        current = next;
    }
    Some(current)
}
