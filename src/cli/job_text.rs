//! The checker's report in a terminal.

use super::print;
use crate::diagnostic::Diagnostic;
use crate::engine::check::{Input, Report};
use crate::engine::finding::Finding;
use crate::engine::policy::Policy;
use crate::engine::request::Opt;
use crate::engine::restart::Question;
use crate::engine::routing::{self, Decision};
use crate::engine::rules::restart_answers::RESTART_UNSETTLED;
use crate::engine::text::Span;
use crate::widgets::wording;
use std::collections::BTreeSet;

pub struct Answer<'a> {
    pub policy: &'a Policy,
    pub input: &'a Input,
    pub report: &'a Report<'a>,
    pub file: Option<&'a str>,
    pub shows_reasons: bool,
}

impl Answer<'_> {
    /// The components of a heterogeneous job can raise the same one.
    pub fn diagnostics(&self, findings: &[&Finding]) -> impl Iterator<Item = Diagnostic> {
        let mut seen = BTreeSet::new();
        let all = findings.iter().map(|it| self.diagnostic(it));
        all.filter(move |it| seen.insert(it.short()))
    }

    /// What follows the findings.
    pub fn print_summary(&self) {
        let report = self.report;
        let mut headline = format!("{}: {}", report.verdict.label(), wording::headline(report));
        if let Some(file) = self.file {
            headline = format!("{}: {headline}", file.replace('\n', "\\n"));
        }
        print(headline);
        for decision in &report.decisions {
            self.print_decision(decision);
        }
        if let Some(unchecked) = wording::not_checked(report) {
            print(format!("  Not checked: {unchecked}"));
        }
        self.print_restart();
    }

    fn diagnostic(&self, finding: &Finding) -> Diagnostic {
        let paste_start = self.input.paste_start();
        let is_in_paste = finding.span.is_some_and(|span| span.start >= paste_start);
        let (name, text, base) = match &self.input.script {
            Some(script) if !is_in_paste => (self.file.unwrap_or("-"), script, 0),
            _ => ("<paste>", &self.input.paste, paste_start),
        };
        let mut diagnostic =
            Diagnostic::new(finding.severity, finding.rule.code, name, &finding.message);
        for fix in &finding.fixes {
            diagnostic.help.push(fix.label.clone());
        }
        if let Some(pattern) = &finding.pattern {
            diagnostic
                .help
                .push(format!("a safe way to write it:\n{pattern}"));
        }
        match finding.span {
            Some(span) => diagnostic.at(text, Span::new(span.start - base, span.end - base)),
            None => diagnostic,
        }
    }

    fn print_decision(&self, decision: &Decision) {
        if !self.report.verdict.is_no() {
            for (name, value) in wording::placement(decision) {
                print(format!("  {name}: {value}"));
            }
        }
        if self.shows_reasons {
            for reason in &decision.reasons {
                print(format!("  - {}", reason.text));
            }
        }
        for name in decision.asks() {
            if self.input.facts.answer(name).is_none() {
                let question = routing::question(self.policy, name);
                print(format!(
                    "  Answer with --fact {name}=yes or =no: {question}"
                ));
            }
        }
    }

    fn print_restart(&self) {
        let report = self.report;
        let asks_for_it = |decision: &Decision| decision.request.has(Opt::Requeue);
        if report.decisions.iter().any(asks_for_it) {
            let extent = if report.body.checked {
                "the script was read"
            } else {
                "body not checked"
            };
            print(format!("  Restart: {} ({extent})", report.restart.label()));
        }
        if let Some(programs) = wording::programs(report) {
            print(format!("  {programs}"));
        }
        if report.found(&RESTART_UNSETTLED) && !report.body.has_hazard() {
            for question in Question::FOR_THE_READER {
                print(format!("  {}. {}", question.number(), question.text()));
            }
            print("  Answer with --answers, one letter each: y, n or -");
        }
    }
}
