//! A report in words, for the page, the terminal and a ticket alike. Backticks mark code.

use super::cost;
use crate::engine::check::{Input, Report};
use crate::engine::finding::Verdict;
use crate::engine::policy::{Interruption, Policy};
use crate::engine::routing::Decision;
use crate::engine::text::{LineIndex, code, listed};
use crate::engine::unchecked::Unchecked;

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Runs => "Runs",
        Verdict::Depends => "It depends",
        Verdict::NeverStarts => "Never starts",
        Verdict::AgainstPolicy => "Against policy",
        Verdict::Refused => "Refused",
    }
}

fn partitions(decision: &Decision) -> String {
    listed(
        &decision
            .trials
            .iter()
            .map(|trial| trial.shown_name())
            .collect::<Vec<_>>(),
        "or",
    )
}

/// The answer in a sentence or two.
pub fn headline(report: &Report) -> String {
    let cause = report
        .findings
        .iter()
        .find(|finding| finding.verdict == report.verdict)
        .map_or("", |finding| &finding.message);
    match (report.verdict, destination(report)) {
        (Verdict::Runs, Some(place)) => format!("Runs {place}"),
        (Verdict::Depends, Some(place)) => format!("Would run {place} {cause}"),
        (Verdict::Runs | Verdict::Depends, None) => cause.into(),
        (no, _) => format!("{} {cause}", refusal(no)),
    }
}

/// What follows "Runs": where, and whether it can be interrupted.
pub fn destination(report: &Report) -> Option<String> {
    let decision = report.decisions.first()?;
    let qos = decision.trial()?.named_qos();
    let qos = qos.map(|qos| format!(" with QOS {}", code(qos)));
    let fates = report.decisions.iter().map(|its| its.interruption);
    let fate = match fates.max()? {
        Interruption::None => "It is not preempted.",
        Interruption::Suspend => "It may be paused.",
        Interruption::Unknown => "Whether it can be preempted is not known.",
        Interruption::Requeue => "It may be restarted.",
        Interruption::Cancel => "It may be stopped for good.",
    };
    let partitions = partitions(decision);
    Some(format!(
        "on {partitions}{}. {fate}",
        qos.unwrap_or_default()
    ))
}

/// Empty for a verdict that is no refusal.
pub fn refusal(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Runs | Verdict::Depends => "",
        Verdict::NeverStarts => "This job would never start.",
        Verdict::AgainstPolicy => "This job breaks a rule of the site.",
        Verdict::Refused => "Slurm refuses this job.",
    }
}

/// Partition, QOS, interruption and cost, each with its name.
pub fn placement(decision: &Decision) -> Vec<(&'static str, String)> {
    let cost = ("Cost", cost::in_words(decision));
    let Some(trial) = decision.trial() else {
        // Without a cluster or a job that runs, no reader expects a cost.
        let is_expected = !decision.others.is_empty() && !decision.verdict.is_no();
        return Vec::from_iter(is_expected.then_some(cost));
    };
    let mut facts = vec![("Partition", partitions(decision))];
    facts.extend(trial.named_qos().map(|qos| {
        (
            "QOS",
            code(qos)
                + if trial.qos_rules.is_some_and(|rules| rules.illustrative) {
                    " (illustrative)"
                } else {
                    ""
                },
        )
    }));
    let fate = match decision.interruption {
        Interruption::None => "None",
        Interruption::Suspend => "May be paused",
        Interruption::Unknown => "Not known",
        Interruption::Requeue => "May be restarted",
        Interruption::Cancel => "May be cancelled",
    };
    facts.push(("Interruption", fate.into()));
    if !decision.spare_capacity.is_empty() {
        facts.push((
            "May also use",
            listed(
                &decision
                    .spare_capacity
                    .iter()
                    .map(|placement| placement.summary.clone())
                    .collect::<Vec<_>>(),
                "and",
            ),
        ));
    }
    facts.push(cost);
    facts
}

/// What follows "Not checked:". A job that cannot run needs no such warning.
pub fn not_checked(report: &Report) -> Option<String> {
    if report.unchecked.is_empty() || report.verdict.is_no() {
        return None;
    }
    let items: Vec<String> = report.unchecked.iter().map(Unchecked::in_words).collect();
    let lacks_script = report
        .unchecked
        .iter()
        .any(|item| matches!(item, Unchecked::Script(_)));
    let advice = if lacks_script {
        " A script's own `#SBATCH` lines can change this answer, so check it too."
    } else {
        ""
    };
    Some(format!("{}.{advice}", listed(&items, "and")))
}

/// Plain text for a ticket.
pub fn ticket(policy: &Policy, input: &Input, report: &Report) -> String {
    let lines = LineIndex::new(&input.text());
    let mut text = format!("{}: {}\n", policy.cluster.name, headline(report));
    if let Some(unchecked) = not_checked(report) {
        text += &format!("Not checked: {unchecked}\n");
    }
    for finding in &report.findings {
        let place = finding
            .span
            .map(|span| format!(", line {}", lines.line(span.start)))
            .unwrap_or_default();
        text += &format!(
            "\n- {}{place}: {}",
            finding.severity.label(),
            finding.message
        );
        for fix in &finding.fixes {
            text += &format!("\n  Fix: {}", fix.label);
        }
    }
    text += "\n\nWhy:";
    for reason in report.reasons() {
        text += &format!("\n- {}", reason.text);
    }
    text + "\n"
}
