//! A report in words, for the page, the terminal and a ticket alike. Backticks mark code.

use super::cost;
use crate::engine::check::{Input, Report};
use crate::engine::finding::Verdict;
use crate::engine::policy::{Interruption, Policy};
use crate::engine::registry;
use crate::engine::request::Opt;
use crate::engine::restart::{Answers, Question, flags_allow};
use crate::engine::routing::{self, Decision};
use crate::engine::rules::restart_answers::RESTART_UNSETTLED;
use crate::engine::text::{LineIndex, code, listed};
use crate::engine::unchecked::Unchecked;
use std::collections::BTreeSet;

/// The notice for `Carried::by_associations`.
pub const BY_ASSOCIATIONS: &str = "Whoever made this link got another answer with their own associations (their accounts and limits). A link never holds those, so this is the answer without them.";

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
    if decision.trial().is_none() {
        // Without a cluster or a job that runs, no reader expects a cost.
        let is_expected = !decision.others.is_empty() && !decision.verdict.is_no();
        return Vec::from_iter(is_expected.then(|| ("Cost", cost::in_words(decision))));
    }
    let mut facts = vec![("Partition", partitions(decision))];
    facts.extend(terms(decision));
    facts
}

/// The same without the partition.
pub fn terms(decision: &Decision) -> Vec<(&'static str, String)> {
    let Some(trial) = decision.trial() else {
        return Vec::new();
    };
    let mut facts = Vec::new();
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
    facts.push(("Cost", cost::in_words(decision)));
    facts
}

/// What follows "Not checked:". A job that cannot run needs no such warning.
pub fn not_checked(report: &Report) -> Option<String> {
    let is_script = |item: &Unchecked| matches!(item, Unchecked::Script(_));
    // Nothing else that is unchecked could turn a no into a yes.
    let matters = |item: &&Unchecked| {
        !report.verdict.is_no() || (is_script(item) && is_only_misplaced(report))
    };
    let items = report.unchecked.iter().filter(matters);
    let items: Vec<String> = items.map(Unchecked::in_words).collect();
    if items.is_empty() {
        return None;
    }
    let lacks_script = report.unchecked.iter().any(is_script);
    let advice = if lacks_script {
        " A script's own `#SBATCH` lines can change this answer, so check it too."
    } else {
        ""
    };
    Some(format!("{}.{advice}", listed(&items, "and")))
}

/// Whether all that stops the job turns on where it goes.
fn is_only_misplaced(report: &Report) -> bool {
    let mut causes = report.findings.iter().filter(|it| it.verdict.is_no());
    causes.all(|cause| registry::is_about_placing(cause.rule))
}

/// Which of the script's programs the checker knows, and which not, if the job may be restarted.
pub fn programs(report: &Report) -> Option<String> {
    const MOST: usize = 8;
    let is_at_stake = |decision: &Decision| {
        decision.request.has(Opt::Requeue) || decision.interruption > Interruption::Suspend
    };
    if report.verdict.is_no() || !report.decisions.iter().any(is_at_stake) {
        return None;
    }
    let body = &report.body;
    let list = |names: &BTreeSet<String>, shown: fn(&str) -> String| {
        let mut items: Vec<String> = names.iter().take(MOST).map(|name| shown(name)).collect();
        if names.len() > MOST {
            items.push(format!("{} more", names.len() - MOST));
        }
        listed(&items, "and")
    };
    let mut sentences = Vec::new();
    if !body.known.is_empty() {
        let known = list(&body.known, |name| name.into());
        sentences.push(format!("Known programs: {known}."));
    }
    if !body.unknown.is_empty() {
        let unknown = list(&body.unknown, code);
        sentences.push(format!(
            "Not known, so only you can tell what a second run does: {unknown}."
        ));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// A line for each question that the reader answered, or that the verdict waits for.
fn answers(policy: &Policy, input: &Input, report: &Report) -> String {
    let mut text = String::new();
    let mut add = |question: &str, answer| {
        let answer = match answer {
            Some(true) => "Yes",
            Some(false) => "No",
            None => "Not answered",
        };
        text += &format!("- {question} {answer}.\n");
    };
    let asked = report.decisions.iter().flat_map(Decision::asks);
    let mut listed = Vec::new();
    for name in asked.chain(input.facts.entries().map(|(name, _)| name)) {
        if !listed.contains(&name) {
            listed.push(name);
            add(routing::question(policy, name), input.facts.answer(name));
        }
    }
    if input.answers != Answers::default() || report.found(&RESTART_UNSETTLED) {
        let has_flags = report.decisions.iter().all(|its| flags_allow(&its.request));
        for question in Question::ALL {
            let answer = match (question, input.answers.to(question)) {
                (Question::Flags, None | Some(true)) => Some(has_flags),
                (_, answer) => answer,
            };
            add(
                &format!("{}. {}", question.number(), question.text()),
                answer,
            );
        }
    }
    if input.facts.associations.is_some() {
        text += "- The answer uses my own associations, which are not shown here.\n";
    }
    text
}

/// Plain text for a ticket.
pub fn ticket(policy: &Policy, input: &Input, report: &Report) -> String {
    let lines = LineIndex::new(&input.text());
    let mut text = format!("{}: {}\n", policy.cluster.name, headline(report));
    for (index, decision) in report.decisions.iter().enumerate() {
        if report.decisions.len() > 1 {
            text += &format!("Part {}: {}\n", index + 1, verdict(decision.verdict));
        }
        for (name, value) in placement(decision) {
            text += &format!("{name}: {value}\n");
        }
    }
    if let Some(unchecked) = not_checked(report) {
        text += &format!("Not checked: {unchecked}\n");
    }
    if input.carried.by_associations {
        text += &format!("{BY_ASSOCIATIONS}\n");
    }
    let answers = answers(policy, input, report);
    if !answers.is_empty() {
        text += &format!("\nAnswers:\n{answers}");
    }
    for finding in &report.findings {
        let place = finding
            .span
            .map(|span| format!(", line {}", lines.line(span.start)))
            .unwrap_or_default();
        let origin = if finding.is_carried {
            ", from the original script"
        } else {
            ""
        };
        text += &format!(
            "\n- {}{place}{origin}: {}",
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
