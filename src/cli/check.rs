//! `clusterdocs check`.

use super::reader::ReaderArguments;
use super::{
    Answer, Outcome, PolicyChoice, complain, complain_of_error, job_text, print, report_json,
    terminal,
};
use crate::diagnostic::read_bytes;
use crate::engine::check::{self, Input};
use crate::engine::finding::Verdict;
use crate::engine::policy::Policy;
use crate::engine::routing::Facts;
use crate::engine::{fixes, limits};
use anyhow::ensure;
use std::collections::BTreeMap;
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
    #[command(flatten)]
    reader: ReaderArguments,
    /// Also give the rules that decided
    #[arg(long)]
    why: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Arguments {
    fn takes_job_from_standard_input(&self) -> bool {
        self.paste.as_deref() == Some("-") || self.scripts.iter().any(|path| path == Path::new("-"))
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
    let site = arguments.policy.load_all()?;
    let any_cluster = Policy::of_any_cluster();
    let usual = site.first().unwrap_or(&any_cluster);
    if site.is_empty() {
        complain(
            "note: there is no policy, so only the reading of the job is checked; name one with --policy",
        );
    }
    ensure!(
        !(arguments.reader.reads_standard_input() && arguments.takes_job_from_standard_input()),
        "standard input cannot hold both the job and the associations; save one in a file"
    );
    let assoc_text = arguments.reader.read_assoc()?;
    let input = command_line(arguments)?;
    // Each job can name its own cluster, and what is known of the reader differs between clusters.
    let mut facts_by_cluster: BTreeMap<String, Facts> = BTreeMap::new();
    let mut check_one = |mut input: Input, path: Option<&Path>| -> Outcome {
        let policy = check::policy_for(&site, usual, &input);
        input.facts = match facts_by_cluster.get(&policy.id) {
            Some(known) => known.clone(),
            None => arguments.reader.facts(assoc_text.as_deref(), policy)?,
        };
        facts_by_cluster.insert(policy.id.clone(), input.facts.clone());
        let verdict = answer(arguments, policy, input, path);
        Ok(if verdict.is_no() {
            Answer::No
        } else {
            Answer::Yes
        })
    };
    if arguments.scripts.is_empty() {
        return check_one(input, None);
    }
    let mut worst = Answer::Yes;
    let mut unreadable = Vec::new();
    for path in &arguments.scripts {
        match read_job(path, arguments.format) {
            Ok(text) => {
                let input = Input {
                    script: Some(text),
                    ..input.clone()
                };
                worst = worst.max(check_one(input, Some(path))?);
            }
            Err(error) => unreadable.push(error),
        }
    }
    // The caller reports the last.
    let Some(last) = unreadable.pop() else {
        return Ok(worst);
    };
    for error in &unreadable {
        complain_of_error(error);
    }
    Err(last)
}

/// The input, apart from a script file and the facts.
fn command_line(arguments: &Arguments) -> anyhow::Result<Input> {
    let paste = match arguments.paste.as_deref() {
        Some("-") => read_job(Path::new("-"), arguments.format)?,
        paste => paste.unwrap_or_default().into(),
    };
    Ok(Input {
        paste,
        answers: arguments.reader.answers(),
        ..Input::default()
    })
}

/// Checks one job, and prints the result.
fn answer(arguments: &Arguments, policy: &Policy, input: Input, path: Option<&Path>) -> Verdict {
    let report = check::check(policy, &input);
    let file = path.map(|path| path.display().to_string());
    match arguments.format {
        Format::Json => {
            let mut json = report_json(policy, &input, &report);
            json["file"] = file.into();
            print(json);
        }
        Format::Fixed => {
            let fixed = fixes::fixed(policy, &input, &report).unwrap_or(input);
            terminal::print_unchanged(&fixed.script.unwrap_or(fixed.paste));
        }
        Format::Text => {
            let answer = job_text::Answer {
                policy,
                input: &input,
                report: &report,
                file: file.as_deref(),
                shows_reasons: arguments.why,
            };
            answer.print();
        }
    }
    report.verdict
}
