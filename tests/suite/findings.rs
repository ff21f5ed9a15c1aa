//! Every rule has a fixture that raises it, a near miss that does not, and a snapshot of what it says.
//!
//! tests/findings/README.md describes the files.

use crate::support::*;
use clusterdocs::engine::check::{Input, check};
use clusterdocs::engine::finding::{Applicability, Finding, Rule};
use clusterdocs::engine::registry;
use clusterdocs::engine::restart::hazards::is_hazard;
use clusterdocs::site::fixtures::{Case, Fixture};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{fs, panic};

const OPTION_TEMPLATE: &str = r#"
[[raises]]
paste = "sbatch --an-option=that-raises-it job.sh"

[[quiet]]
paste = "sbatch --an-option=that-nearly-does job.sh"
"#;

const HAZARD_TEMPLATE: &str = r#"
policy = "preempting"

[[raises]]
script = '''
#!/bin/bash
a command that raises it
'''

[[quiet]]
script = '''
#!/bin/bash
a command that nearly does
'''
"#;

/// What the product made of a case.
struct Outcome {
    is_understood: bool,
    codes: BTreeSet<String>,
    /// The lines for the snapshot.
    shown: Vec<String>,
}

fn folder() -> PathBuf {
    root().join("tests/findings")
}

fn how_to_write_a_fixture(rule: &Rule) -> String {
    let template = if is_hazard(rule) {
        HAZARD_TEMPLATE
    } else {
        OPTION_TEMPLATE
    };
    format!(
        "the rule `{}` has no fixture. Write this file, like so:\n{template}\n\
         tests/findings/README.md has all the keys.",
        rule.code
    )
}

fn read_fixture(rule: &Rule) -> Result<Fixture, String> {
    let code = rule.code;
    let fixture = Fixture::of(code).ok_or_else(|| how_to_write_a_fixture(rule))?;
    let fixture = fixture.map_err(|why| why.to_string())?;
    if fixture.raises.is_empty() {
        return Err(format!("add a [[raises]] case that raises `{code}`."));
    }
    if fixture.quiet.is_empty() {
        return Err(format!(
            "add a [[quiet]] case: a near miss that does not raise `{code}`."
        ));
    }
    Ok(fixture)
}

fn run(fixture: &Fixture, case: &Case, code: &str) -> Outcome {
    let policy_text = fixture
        .policy_text(case)
        .expect("a policy in tests/policies");
    match &case.sacct {
        Some(sacct) => explain(sacct, &policy_text, code),
        None => check_job(&case.input().unwrap(), &policy_text, code),
    }
}

/// The case itself, so that the snapshot can be read without the fixture.
fn show_case(case: &Case) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(policy) = &case.policy {
        lines.push(format!("policy: {policy}"));
    }
    if !case.policy_lines.is_empty() {
        lines.extend(block("policy lines", case.policy_lines.trim_end()));
    }
    for (title, text) in [
        ("script", &case.script),
        ("paste", &case.paste),
        ("sacct", &case.sacct),
    ] {
        if let Some(text) = text {
            lines.extend(block(title, text));
        }
    }
    if let Some(times) = case.repeat {
        lines.push(format!("repeat: {times}"));
    }
    if !case.answers.is_empty() {
        lines.push(format!("answers: {}", case.answers));
    }
    for (name, holds) in &case.facts {
        lines.push(format!("fact: {name} = {holds}"));
    }
    lines
}

fn check_job(input: &Input, policy_text: &str, code: &str) -> Outcome {
    let policy = parsed_policy(policy_text);
    let mut shown = Vec::new();
    for finding in check(&policy, input).findings {
        if finding.rule.code == code {
            shown.extend(show_finding(&finding, input));
        }
    }
    let got = answer(&policy, input);
    shown.push(format!("job's verdict: {}", text(&got["verdict"])));
    if let Some(fixed) = got["fixed"].as_str() {
        shown.extend(block("fixed without asking", fixed));
    }
    let has_job = got["job"].as_object().is_some_and(|job| !job.is_empty());
    Outcome {
        is_understood: has_job && !codes(&got).contains(&"not-understood"),
        codes: codes(&got).into_iter().map(String::from).collect(),
        shown,
    }
}

fn explain(sacct: &str, policy_text: &str, code: &str) -> Outcome {
    let folder = Folder::with(&[("sacct.txt", sacct), ("policy.toml", policy_text)]);
    let run = folder.run("explain sacct.txt --policy policy.toml --format json");
    let got: Value = serde_json::from_str(&run.out).unwrap_or_default();
    let mut shown: Vec<String> = run.err.lines().map(String::from).collect();
    for finding in items(&got["findings"]) {
        if finding["code"] == code {
            let severity = text(&finding["severity"]);
            shown.push(format!("{severity}: {}", text(&finding["message"])));
        }
    }
    Outcome {
        is_understood: !items(&got["jobs"]).is_empty(),
        codes: codes(&got).into_iter().map(String::from).collect(),
        shown,
    }
}

fn show_finding(finding: &Finding, input: &Input) -> Vec<String> {
    let mut details = Vec::new();
    if let Some(span) = finding.span {
        let whole = input.text();
        let before = &whole[..span.start];
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        let covered = visible(&whole[span.start..span.end]);
        details.push(format!("at {line}:{column} «{covered}»"));
    }
    if let Some(docs) = &finding.docs {
        details.push(format!("see {docs}"));
    }
    for fix in &finding.fixes {
        let grade = match fix.applicability {
            Applicability::Offer => "offers",
            Applicability::IfProved => "proposes",
        };
        let title = format!("{grade} «{}»", visible(&fix.label));
        details.extend(block(&title, &text_after(input, fix)));
    }
    if let Some(pattern) = &finding.pattern {
        details.extend(block("safe pattern", pattern));
    }
    let mut lines = vec![format!(
        "{}, {}: {}",
        finding.severity.label(),
        finding.verdict.label(),
        visible(&finding.message)
    )];
    lines.extend(details.iter().map(|detail| format!("  {detail}")));
    lines
}

/// Text under a title. A last line that is empty stands for a final line feed.
fn block(title: &str, text: &str) -> Vec<String> {
    let mut lines = vec![format!("{title}:")];
    for line in text.split('\n') {
        let line = visible(line);
        lines.push(match line.strip_suffix(' ') {
            // Editors strip a space at the end of a line.
            Some(start) => format!("  | {start}\\u{{20}}"),
            None if line.is_empty() => "  |".into(),
            None => format!("  | {line}"),
        });
    }
    lines
}

/// Writes out the characters that the eye would miss.
fn visible(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '"' | '\'' | '\\' => shown.push(c),
            _ => shown.extend(c.escape_debug()),
        }
    }
    shown
}

fn section(heading: &str, case: &Case, outcome: Outcome, code: &str) -> String {
    let mut lines = vec![format!("== {heading}")];
    lines.extend(show_case(case));
    lines.extend(outcome.shown);
    let mut others = Vec::from_iter(outcome.codes);
    others.retain(|other| other != code);
    if !others.is_empty() {
        lines.push(format!("other findings: {}", others.join(", ")));
    }
    lines.join("\n")
}

/// The text of a rule's snapshot, or what is wrong with its fixture.
fn snapshot(rule: &Rule) -> Result<String, String> {
    let code = rule.code;
    let fixture = read_fixture(rule)?;
    let mut sections = Vec::new();
    let mut faults = Vec::new();
    for case in &fixture.raises {
        let outcome = run(&fixture, case, code);
        let is_raised = outcome.codes.contains(code);
        let shown = section("raises", case, outcome, code);
        if !is_raised {
            faults.push(format!("this case does not raise `{code}`:\n{shown}"));
        }
        sections.push(shown);
    }
    for case in &fixture.quiet {
        let outcome = run(&fixture, case, code);
        let is_raised = outcome.codes.contains(code);
        let is_understood = outcome.is_understood;
        let shown = section("quiet", case, outcome, code);
        if is_raised {
            faults.push(format!("this near miss raises `{code}`:\n{shown}"));
        } else if !is_understood {
            faults.push(format!(
                "this near miss is not understood as a job, so it proves nothing:\n{shown}"
            ));
        }
        sections.push(shown);
    }
    if faults.is_empty() {
        Ok(sections.join("\n\n"))
    } else {
        Err(faults.join("\n\n"))
    }
}

/// insta prints the difference and panics. The panic is caught, so that one run shows every change.
fn matches_stored(code: &str, snapshot: &str) -> bool {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(folder());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| panic::catch_unwind(|| insta::assert_snapshot!(code, snapshot)).is_ok())
}

#[test]
fn every_rule_has_a_fixture_a_near_miss_and_a_snapshot() {
    let mut failures = Vec::new();
    for rule in registry::all() {
        let code = rule.code;
        match snapshot(rule) {
            Err(fault) => failures.push(format!("tests/findings/{code}.toml: {fault}\n")),
            Ok(snapshot) if matches_stored(code, &snapshot) => {}
            Ok(_) => failures.push(format!(
                "tests/findings/{code}.snap is missing or differs, as shown above. \
                 If the new text is right, run this test with INSTA_UPDATE=always."
            )),
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn every_fixture_and_snapshot_has_a_rule() {
    let mut failures = Vec::new();
    for entry in fs::read_dir(folder()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if let Some((code, "toml" | "snap")) = name.rsplit_once('.')
            && !registry::all().any(|rule| rule.code == code)
        {
            failures.push(format!(
                "tests/findings/{name}: no rule has the code `{code}`. \
                 List the rule as CONTRIBUTING.md says, or rename or delete this file."
            ));
        }
    }
    none_of(&failures);
}

#[test]
fn no_two_rules_share_a_code() {
    let mut seen = BTreeSet::new();
    for rule in registry::all() {
        assert!(seen.insert(rule.code), "`{}` is listed twice", rule.code);
    }
}
