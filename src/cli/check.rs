//! `clusterdocs check`.

use super::{
    Outcome, PolicyChoice, complain, complain_of_error, print, print_diagnostic, report_json,
    terminal,
};
use crate::diagnostic::{Diagnostic, read_bytes};
use crate::engine::check::{self, Input, Report};
use crate::engine::finding::Finding;
use crate::engine::policy::Policy;
use crate::engine::restart::{Answers, QUESTIONS};
use crate::engine::routing::access::MEMBER;
use crate::engine::rules::restart_answers::RESTART_UNSETTLED;
use crate::engine::text::Span;
use crate::engine::{fixes, limits};
use crate::widgets::wording;
use anyhow::{bail, ensure};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// The text with every safe fix applied
    Fixed,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Batch scripts, read exactly as sbatch reads them
    #[arg(required_unless_present = "paste", value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,
    /// Options, a command, a script or a transcript; - reads standard input. With a SCRIPT, its command line
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    paste: Option<String>,
    #[command(flatten)]
    policy: PolicyChoice,
    /// One letter for each restart question: y, n or -
    #[arg(long, value_parser = Answers::parse, allow_hyphen_values = true, value_name = "yyn-")]
    answers: Option<Answers>,
    /// An answer to one of the policy's questions about your account
    #[arg(long, value_name = "NAME=yes|no", value_parser = fact)]
    fact: Vec<(String, bool)>,
    /// Also give the rules that decided
    #[arg(long)]
    why: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

fn fact(text: &str) -> Result<(String, bool), &'static str> {
    match text
        .split_once('=')
        .map(|(name, answer)| (name, answer.to_lowercase()))
    {
        Some((name, answer)) if answer == "yes" || answer == "no" => {
            Ok((name.into(), answer == "yes"))
        }
        _ => Err("write NAME=yes or NAME=no"),
    }
}

/// Unlike other inputs, a job keeps its byte order mark: sbatch refuses it.
fn read_job(path: &Path, format: Format) -> anyhow::Result<String> {
    let bytes = read_bytes(path, limits::JOB_BYTES)?;
    ensure!(
        format != Format::Fixed || str::from_utf8(&bytes).is_ok(),
        "{} is not UTF-8, so it cannot be fixed without changing other bytes",
        path.display()
    );
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn run(arguments: &Arguments) -> Outcome {
    let policy = arguments.policy.load()?;
    if policy.id.is_empty() {
        complain(
            "note: there is no policy, so only the reading of the job is checked; name one with --policy",
        );
    }
    if let Some((name, _)) = arguments
        .fact
        .iter()
        .find(|(name, _)| policy.fact(name).is_none() && name != MEMBER)
    {
        bail!(
            "the policy has no fact `{name}`; it has: {}",
            policy
                .facts
                .iter()
                .map(|fact| fact.name.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        );
    }
    let paste = match arguments.paste.as_deref() {
        Some("-") => read_job(Path::new("-"), arguments.format)?,
        paste => paste.unwrap_or_default().into(),
    };
    let scripts = if arguments.scripts.is_empty() {
        vec![None]
    } else {
        arguments.scripts.iter().map(Some).collect()
    };
    let (mut all_fine, mut unreadable) = (true, Vec::new());
    for path in scripts {
        let script = match path
            .map(|path| read_job(path, arguments.format))
            .transpose()
        {
            Ok(script) => script,
            Err(error) => {
                unreadable.push(error);
                continue;
            }
        };
        let input = Input {
            script,
            paste: paste.clone(),
            answers: arguments.answers.unwrap_or_default(),
            facts: arguments.fact.clone(),
            carried: Vec::new(),
        };
        let (report, name) = (
            check::check(&policy, &input),
            path.map(|path| path.display().to_string()),
        );
        all_fine &= !report.verdict.is_no();
        match arguments.format {
            Format::Json => {
                let mut json = report_json(&policy, &input, &report);
                json["file"] = name.into();
                print(json);
            }
            Format::Fixed => {
                let fixed = fixes::fixed(&policy, &input, &report).unwrap_or(input);
                terminal::print_unchanged(&fixed.script.unwrap_or(fixed.paste));
            }
            Format::Text => describe(&policy, &input, &report, name.as_deref(), arguments.why),
        }
    }
    let last = unreadable.pop();
    unreadable.iter().for_each(complain_of_error);
    last.map_or(Ok(all_fine), Err)
}

fn diagnostic(finding: &Finding, input: &Input, file: Option<&str>) -> Diagnostic {
    let in_script = input.script.as_deref().filter(|_| {
        finding
            .span
            .is_none_or(|span| span.start < input.paste_start())
    });
    let (name, text, base) = in_script.map_or(
        ("<paste>", input.paste.as_str(), input.paste_start()),
        |script| (file.unwrap_or_default(), script, 0),
    );
    let mut diagnostic =
        Diagnostic::new(finding.severity, finding.rule.code, name, &finding.message);
    diagnostic
        .help
        .extend(finding.fixes.iter().map(|fix| fix.label.clone()));
    diagnostic.help.extend(
        finding
            .pattern
            .iter()
            .map(|pattern| format!("a safe way to write it:\n{pattern}")),
    );
    finding
        .span
        .into_iter()
        .fold(diagnostic, |diagnostic, span| {
            diagnostic.at(text, Span::new(span.start - base, span.end - base))
        })
}

fn describe(policy: &Policy, input: &Input, report: &Report, file: Option<&str>, why: bool) {
    for finding in &report.findings {
        print_diagnostic(&diagnostic(finding, input, file));
    }
    print(format!(
        "{}{}: {}",
        file.map(|file| format!("{}: ", file.replace('\n', "\\n")))
            .unwrap_or_default(),
        report.verdict.label(),
        wording::headline(report)
    ));
    for decision in &report.decisions {
        wording::placement(decision)
            .iter()
            .filter(|_| !report.verdict.is_no())
            .for_each(|(name, value)| print(format!("  {name}: {value}")));
        wording::reasons(decision)
            .iter()
            .filter(|_| why)
            .for_each(|(reason, _)| print(format!("  - {reason}")));
        let open = decision
            .trials
            .iter()
            .flat_map(|trial| &trial.asks)
            .filter(|name| !input.facts.iter().any(|(given, _)| given == *name));
        open.for_each(|name| {
            print(format!(
                "  Answer with --fact {name}=yes or =no: {}",
                policy
                    .fact(name)
                    .map_or("Do you belong to this account?", |fact| &fact.question)
            ))
        });
    }
    if let Some(unchecked) = wording::not_checked(report) {
        print(format!("  Not checked: {unchecked}"));
    }
    if report
        .decisions
        .iter()
        .any(|decision| decision.request.has("requeue"))
    {
        print(format!(
            "  Restart: {} ({})",
            report.restart.label(),
            if report.body.checked {
                "the script was read, the programs that it calls were not"
            } else {
                "body not checked"
            }
        ));
    }
    if report
        .findings
        .iter()
        .any(|finding| finding.is(&RESTART_UNSETTLED))
        && !report.body.has_hazard()
    {
        QUESTIONS
            .iter()
            .take(3)
            .zip(1..)
            .for_each(|((question, _), number)| print(format!("  {number}. {question}")));
        print("  Answer with --answers, one letter each: y, n or -");
    }
}
