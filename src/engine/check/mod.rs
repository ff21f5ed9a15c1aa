//! The job checker: from text and answers to a report.

pub mod allowed;
mod carried;
pub mod clusters;
mod input;
mod reading;
pub mod releases;
mod report;

pub use carried::{Carried, Deed, JobDeed};
pub use clusters::policy_for;
pub use input::Input;
pub use reading::{NOT_UNDERSTOOD, RULES};
pub use report::{Outline, Report, Submitted};

use super::finding::{Finding, Severity, Verdict, worst};
use super::policy::{Interruption, Policy};
use super::request::{Opt, Request};
use super::restart::{self, Analysis, BODY_NOT_CHECKED, Budget};
use super::routing::controller::{ARRAY_INDEX, NOT_CHECKED};
use super::routing::partitions::UNLISTED_PARTITION;
use super::routing::{self, Breadth, Decision, Habits};
use super::rules::{self, Subject, unchecked_options};
use super::unchecked::Unchecked;
use allowed::Allowances;
use clusters::{Destination, OTHER_CLUSTER};
use reading::{Job, Reading};
use releases::Dissent;

pub fn check<'a>(policy: &'a Policy, input: &Input) -> Report<'a> {
    check_with(policy, input, Bodies::Fresh(analyse_body))
}

/// Where the job goes and what it costs, with its body unread. It says nothing about restart safety, and a program
/// that needs no more is spared the analysis.
pub fn check_request<'a>(policy: &'a Policy, input: &Input) -> Report<'a> {
    check_with(policy, input, Bodies::Fresh(skip_body))
}

/// As `check`, with the analysis of the body left for later, so that a page can answer before it has that code.
pub fn check_pending<'a>(policy: &'a Policy, input: &Input) -> Report<'a> {
    check_with(policy, input, Bodies::Fresh(postpone_body))
}

/// As `check`, for the jobs of an earlier report, whose bodies are not analysed again.
pub fn check_again<'a>(policy: &'a Policy, input: &Input, earlier: &Report) -> Report<'a> {
    check_with(policy, input, Bodies::Known(&earlier.outlines))
}

/// As `check`, without a look at other partitions or older releases. For whoever tries each place in turn.
pub fn check_alone<'a>(policy: &'a Policy, input: &Input) -> Report<'a> {
    let reading = reading::read(policy, input);
    answer(
        policy,
        input,
        reading,
        Bodies::Fresh(analyse_body),
        Breadth::Alone,
    )
}

/// The same for `check_request`.
pub fn check_request_alone<'a>(policy: &'a Policy, input: &Input) -> Report<'a> {
    let reading = reading::read(policy, input);
    answer(
        policy,
        input,
        reading,
        Bodies::Fresh(skip_body),
        Breadth::Alone,
    )
}

/// Where the analysis of each job's body comes from.
#[derive(Clone, Copy)]
enum Bodies<'a> {
    Fresh(fn(&Policy, &Job, &mut Budget) -> Analysis),
    Known(&'a [Outline]),
}

/// The answer under the policy's release. If it names none, under the newest release that takes the job.
fn check_with<'a>(policy: &'a Policy, input: &Input, bodies: Bodies) -> Report<'a> {
    let breadth = Breadth::WithAlternatives;
    let report = answer(policy, input, reading::read(policy, input), bodies, breadth);
    if let Some(dissent) = Dissent::find(policy, input, &report)
        && let Some(older) = policy.on_release(dissent.newest_release)
    {
        let mut reading = reading::read(older, input);
        reading.findings.push(dissent.into_finding());
        let mut second = answer(older, input, reading, bodies, breadth);
        if !second.verdict.is_no() {
            for decision in &mut second.decisions {
                decision.verdict = decision.verdict.max(Verdict::Depends);
            }
            return second;
        }
    }
    report
}

/// Whether nothing but the job's body could still stop it.
fn takes(policy: &Policy, input: &Input) -> bool {
    let reading = reading::read(policy, input);
    !worst(&reading.findings).is_no()
        && !answer(
            policy,
            input,
            reading,
            Bodies::Fresh(skip_body),
            Breadth::Alone,
        )
        .verdict
        .is_no()
}

/// The steps after reading the text: analyse each job's body, place it, and apply the rules.
fn answer<'a>(
    policy: &'a Policy,
    input: &Input,
    reading: Reading,
    bodies: Bodies,
    breadth: Breadth,
) -> Report<'a> {
    let mut report = Report {
        findings: reading.findings,
        output: reading.output,
        budget: Budget::for_input(input.length()),
        ..Report::default()
    };
    let jobs = reading.jobs.len();
    for (index, job) in reading.jobs.into_iter().enumerate() {
        let destination = Destination::of(&job, policy);
        let governing = destination.policy(policy);
        let mut body = match bodies {
            Bodies::Fresh(analyse) => analyse(governing, &job, &mut report.budget),
            Bodies::Known(outlines) => match outlines.get(index) {
                Some(outline) => outline.body.clone(),
                None => postpone_body(governing, &job, &mut report.budget),
            },
        };
        input.carried.add_deeds(index, jobs, &mut body);
        let allowances = Allowances::of(job.submitted.script.as_ref());
        let mut silenced = allowances.apply_to_hazards(&mut body);
        let mut parts = place(governing, input, &job, &body, breadth);
        for part in &mut parts {
            destination.amend(policy, &mut part.findings);
        }
        apply_rules(governing, input, &body, &mut parts);
        record(input, job, parts, body, &mut report);
        allowances.apply(&mut report.findings, &mut silenced);
        report.add_silenced(silenced);
    }
    if policy.is_of_any_cluster() {
        play_down_what_needs_a_policy(&mut report.findings);
    }
    if let Some(refusal) = reading.refusal {
        report.add_refusal(refusal);
    }
    report.conclude(&input.carried);
    report
}

/// Without a policy, every name of a cluster's is unknown, and that is no sign of a mistake.
fn play_down_what_needs_a_policy(findings: &mut [Finding]) {
    let rules = [
        &UNLISTED_PARTITION,
        &NOT_CHECKED,
        &ARRAY_INDEX,
        &OTHER_CLUSTER,
    ];
    for finding in findings {
        if !finding.verdict.is_no() && rules.iter().any(|rule| finding.is(rule)) {
            finding.severity = Severity::Note;
        }
    }
}

/// A component of a job, with what has been found about it.
struct Part<'a> {
    decision: Decision<'a>,
    findings: Vec<Finding>,
}

fn place<'a>(
    policy: &'a Policy,
    input: &Input,
    job: &Job,
    body: &Analysis,
    breadth: Breadth,
) -> Vec<Part<'a>> {
    let habits = Habits {
        several_steps: body.programs > 1,
        writes_home: body.writes_home,
    };
    let decide = |request: &Request| {
        let mut findings = Vec::new();
        let decision = routing::decide(
            policy,
            request.clone(),
            &input.facts,
            habits,
            breadth,
            &mut findings,
        );
        Part { decision, findings }
    };
    job.components.iter().map(decide).collect()
}

fn skip_body(_: &Policy, _: &Job, _: &mut Budget) -> Analysis {
    Analysis::default()
}

fn postpone_body(_: &Policy, job: &Job, _: &mut Budget) -> Analysis {
    Analysis {
        is_pending: job.has_body(),
        ..Analysis::default()
    }
}

fn analyse_body(policy: &Policy, job: &Job, budget: &mut Budget) -> Analysis {
    match (job.wrapped(), &job.submitted.script) {
        (Some(wrap), _) => restart::analyse_command(&wrap.text, wrap.span, policy, budget),
        (None, Some(script)) => restart::analyse(&script.source, policy, budget),
        (None, None) => Analysis::default(),
    }
}

fn apply_rules(policy: &Policy, input: &Input, body: &Analysis, parts: &mut [Part]) {
    for Part { decision, findings } in parts {
        let subject = Subject {
            policy,
            decision,
            body,
            answers: input.answers,
            facts: &input.facts,
        };
        rules::apply(&subject, findings);
        if policy.slurm.version.is_none() {
            findings.extend(releases::recent_options(&decision.request));
        }
        decision.verdict = worst(findings);
        decision
            .unchecked
            .extend(unchecked_options::listed(&decision.request));
        if body.has_gap() || input.carried.has(&BODY_NOT_CHECKED) {
            decision.unchecked.push(Unchecked::Body);
        }
    }
}

fn record<'a>(
    input: &Input,
    job: Job,
    parts: Vec<Part<'a>>,
    body: Analysis,
    report: &mut Report<'a>,
) {
    let is_first = report.decisions.is_empty();
    let is_interruptible = parts.iter().any(|part| may_be_interrupted(&part.decision));
    let is_likely = parts
        .iter()
        .any(|part| expects_interruption(&part.decision));
    report.outlines.push(Outline {
        components: parts.len(),
        body: body.clone(),
    });
    for Part {
        decision,
        mut findings,
    } in parts
    {
        for finding in &mut findings {
            // Without a body, only a link can have told of one.
            finding.is_carried = finding.is_from_body && !job.has_body();
            finding.decision = Some(report.decisions.len());
        }
        let suitability = restart::suitability(input.answers, &decision.request, &body);
        if report.decisions.is_empty() || suitability > report.restart {
            report.restart = suitability;
        }
        report.findings.extend(findings);
        report.decisions.push(decision);
    }
    if let (Some(name), Some(last)) = (job.missing_script(), report.decisions.last_mut()) {
        last.unchecked.push(Unchecked::Script(name.into()));
    }
    report.submitted.push(job.submitted);
    report.is_pending |= body.is_pending;

    for (findings, matter) in [
        (&body.hazards, is_interruptible),
        (&body.remarks, is_likely),
    ] {
        for finding in findings {
            let finding = finding.clone().due_to_body();
            report
                .findings
                .push(if matter { finding } else { finding.into_note() });
        }
    }
    if is_first {
        report.body = body;
    } else {
        report.body.hazards.extend(body.hazards);
        report.body.known.extend(body.known);
        report.body.unknown.extend(body.unknown);
    }
}

/// A pause does the script no harm, but what is not known might.
fn may_be_interrupted(decision: &Decision) -> bool {
    decision.interruption > Interruption::Suspend
}

/// What costs only time is no cause for alarm while nothing shows that the job gets interrupted.
fn expects_interruption(decision: &Decision) -> bool {
    decision.interruption.stops()
        || (may_be_interrupted(decision) && decision.request.has(Opt::Requeue))
}
