//! The wrong and the right example on a finding's page, as Markdown.

use super::fixtures::{Case, Fixture, made_up_policy};
use crate::admin::file;
use crate::engine::check::{Input, check};
use crate::engine::finding::{Finding, Rule};
use crate::engine::policy::Policy;
use crate::engine::request::typography::is_odd_space;
use crate::engine::restart::Question;
use crate::engine::routing;
use std::path::Path;
use std::sync::LazyLock;

const MADE_UP: &str = "The cluster in this example is made up. Yours has other names and limits.";

/// Of a cluster about which nothing is known.
static BLANK: LazyLock<Option<Policy>> = LazyLock::new(|| parsed(made_up_policy("blank")?));

/// `None` if the rule's fixture is broken, which the tests rule out.
pub fn of(rule: &Rule) -> Option<String> {
    let fixture = Fixture::of(rule.code)?.ok()?;
    let wrong = marked(&fixture.raises).or(fixture.raises.first())?;
    let near_miss = marked(&fixture.quiet).or(fixture.quiet.first())?;
    if let (Some(before), Some(after)) = (&wrong.sacct, &near_miss.sacct) {
        let before = caption(wrong) + &block("text", "Output of sacct", before);
        let after = caption(near_miss) + &block("text", "Output of sacct", after);
        return Some(sections(&before, &after));
    }

    let policy = parsed(&fixture.policy_text(wrong)?)?;
    let mut before = caption(wrong);
    if let Some(times) = wrong.repeat {
        // Too long to show, and slow to check.
        before += &block(
            "bash",
            &format!("This, {times} times"),
            wrong.paste.as_ref()?,
        );
        return Some(sections(&before, &near(&fixture, near_miss)?));
    }
    let input = wrong.input().ok()?;
    let finding = raised(rule, &policy, &input)?;
    if turns_on_cluster(&finding, &input) {
        before = format!("{MADE_UP}\n\n{before}");
    }
    before += &job(&policy, &input);
    before += &format!(
        "The checker says:\n\n> {}\n\n",
        as_markdown(&finding.message)
    );
    let after = match fixed(&finding, &policy, &input) {
        Some(after) if !near_miss.shown => after,
        _ => near(&fixture, near_miss)?,
    };
    Some(sections(&before, &after))
}

fn sections(wrong: &str, right: &str) -> String {
    format!("## Wrong\n\n{wrong}## Right\n\n{right}")
}

fn marked(cases: &[Case]) -> Option<&Case> {
    cases.iter().find(|case| case.shown)
}

fn caption(case: &Case) -> String {
    let caption = case.caption.as_ref();
    caption.map_or_else(String::new, |text| format!("{text}\n\n"))
}

fn parsed(text: &str) -> Option<Policy> {
    Some(file::parse(Path::new("example.toml"), text).ok()?.policy)
}

fn raised(rule: &Rule, policy: &Policy, input: &Input) -> Option<Finding> {
    let mut findings = check(policy, input).findings.into_iter();
    findings.find(|finding| finding.is(rule))
}

fn turns_on_cluster(finding: &Finding, input: &Input) -> bool {
    let anywhere = BLANK
        .as_ref()
        .and_then(|blank| raised(finding.rule, blank, input));
    anywhere.is_none_or(|same| same.message != finding.message)
}

/// The job after the first fix that cures it.
fn fixed(finding: &Finding, policy: &Policy, input: &Input) -> Option<String> {
    finding.fixes.iter().find_map(|fix| {
        let after = input.with_fixes(&[fix]);
        let report = check(policy, &after);
        let is_cured = !report.found(finding.rule) && !report.verdict.is_no();
        let label = as_markdown(&fix.label);
        is_cured.then(|| format!("After the fix “{label}”:\n\n{}", job(policy, &after)))
    })
}

fn near(fixture: &Fixture, case: &Case) -> Option<String> {
    let input = case.input().ok()?;
    if case.facts.is_empty() {
        return Some(caption(case) + &texts(&input) + &restart_answers(&input));
    }
    let policy = parsed(&fixture.policy_text(case)?)?;
    Some(caption(case) + &job(&policy, &input))
}

fn job(policy: &Policy, input: &Input) -> String {
    let mut text = texts(input);
    for (name, answer) in input.facts.entries() {
        let question = routing::question(policy, name);
        text += &format!("“{question}” is answered with {}.\n\n", yes_or_no(answer));
    }
    text + &restart_answers(input)
}

fn texts(input: &Input) -> String {
    match &input.script {
        Some(script) if input.paste.is_empty() => block("bash", "", script),
        Some(script) => block("bash", "Script", script) + &block("bash", "Command", &input.paste),
        None => block("bash", "", &input.paste),
    }
}

fn restart_answers(input: &Input) -> String {
    if input.answers.vouch() {
        return "The questions about restarting are all answered with yes.\n\n".into();
    }
    let mut text = String::new();
    for question in Question::ALL {
        if input.answers.to(question) == Some(false) {
            text += &format!("“{}” is answered with no.\n\n", question.text());
        }
    }
    text
}

fn yes_or_no(answer: bool) -> &'static str {
    if answer { "yes" } else { "no" }
}

/// The site's own policy has no say in these examples.
fn block(language: &str, title: &str, text: &str) -> String {
    let title = match title {
        "" => String::new(),
        title => format!(" title=\"{title}\""),
    };
    let text = visible(text.trim_end_matches('\n'));
    format!("````{language} check=skip{title}\n{text}\n````\n\n")
}

/// Writes out the characters that the eye would miss.
fn visible(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '\r' => shown += "^M",
            '\n' | '\t' => shown.push(c),
            _ if c.is_control() || is_odd_space(c) => shown += &format!("‹U+{:04X}›", u32::from(c)),
            _ => shown.push(c),
        }
    }
    shown
}

/// In a message only backticks are markup.
fn as_markdown(message: &str) -> String {
    let mut text = String::new();
    let mut is_code = false;
    for c in visible(message).chars() {
        is_code ^= c == '`';
        if !is_code && "\\<*_[".contains(c) {
            text.push('\\');
        }
        text.push(c);
    }
    text
}
