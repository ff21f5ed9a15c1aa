//! Runs a policy's `[[example]]` jobs.

use super::file::Loaded;
use super::format::Example;
use super::source::locate;
use crate::diagnostic::Diagnostic;
use crate::engine::check::{self, Input, Report};
use crate::engine::policy::Policy;
use crate::engine::restart::Answers;
use crate::widgets::wording;

/// A key of an example that does not hold.
struct Miss {
    key: &'static str,
    message: String,
}

impl Loaded {
    /// Runs the examples, and reports each that gets another answer than its author wrote.
    pub fn failing_examples(&self) -> Vec<Diagnostic> {
        let mut failures = Vec::new();
        for (index, example) in self.file.example.iter().enumerate() {
            for Miss { key, message } in run(&self.policy, example) {
                let span = locate(&self.text, &format!("example.{index}.{key}"));
                let diagnostic = Diagnostic::error("example", &self.name, message);
                failures.push(diagnostic.at(&self.text, span));
            }
        }
        failures
    }
}

fn run(policy: &Policy, example: &Example) -> Vec<Miss> {
    let mut misses = Vec::new();
    let mut input = Input {
        paste: example.paste.clone(),
        facts: example.facts.clone().into_iter().collect(),
        ..Input::default()
    };
    match Answers::parse(&example.answers) {
        Ok(answers) => input.answers = answers,
        Err(why) => misses.push(Miss {
            key: "answers",
            message: why.to_string(),
        }),
    }
    misses.extend(compare(example, &check::check(policy, &input)));
    misses
}

fn compare(example: &Example, report: &Report) -> Vec<Miss> {
    let decision = report.decisions.first();
    let trial = decision.and_then(|decision| decision.trial());
    let partition = trial.map(|trial| trial.name.as_str());
    let qos = trial.and_then(|trial| trial.qos.as_deref());
    let interruption = decision.map(|decision| decision.interruption.label());
    let mut codes = report.findings.iter().map(|finding| finding.rule.code);
    let finding = codes.find(|code| example.finding.as_deref() == Some(code));

    let mut misses = Vec::new();
    let mut expect = |key, expected: &Option<String>, got: Option<&str>| {
        if let Some(expected) = expected
            && got != Some(expected)
        {
            let got = got.unwrap_or("none");
            let headline = wording::headline(report);
            let message = format!("expected {key} `{expected}`, but got `{got}`. {headline}");
            misses.push(Miss { key, message });
        }
    };
    expect("verdict", &example.verdict, Some(report.verdict.label()));
    expect("partition", &example.partition, partition);
    expect("qos", &example.qos, qos);
    expect("interruption", &example.interruption, interruption);
    expect("finding", &example.finding, finding);
    misses
}
