//! `clusterdocs check`.

use super::{
    Answer, Outcome, PolicyChoice, complain, complain_of_error, job_text, print, report_json,
    terminal,
};
use crate::diagnostic::{read_bytes, read_text};
use crate::engine::association::{Associations, read_own};
use crate::engine::check::{self, Input};
use crate::engine::finding::Verdict;
use crate::engine::policy::Policy;
use crate::engine::restart::Answers;
use crate::engine::routing::{Facts, is_fact};
use crate::engine::text::code;
use crate::engine::{fixes, limits};
use anyhow::{anyhow, bail, ensure};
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
    /// One letter for each restart question: y, n or -
    #[arg(long, value_parser = Answers::parse, allow_hyphen_values = true, value_name = "yyn-")]
    answers: Option<Answers>,
    /// An answer to one of the policy's questions about your account
    #[arg(long, value_name = "NAME=yes|no", value_parser = fact)]
    fact: Vec<(String, bool)>,
    /// Your accounts, QOS and limits, as `sacctmgr -P show assoc user=$USER` prints them; - reads standard input
    #[arg(long, value_name = "FILE")]
    assoc: Option<PathBuf>,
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

fn fact(text: &str) -> Result<(String, bool), &'static str> {
    let (name, answer) = text.split_once('=').unwrap_or_default();
    match answer.to_lowercase().as_str() {
        "yes" => Ok((name.into(), true)),
        "no" => Ok((name.into(), false)),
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

fn associations(path: &Path, text: &str, policy: &Policy) -> anyhow::Result<Associations> {
    let own = read_own(text).and_then(|own| own.for_policy(policy));
    let own = own.map_err(|why| anyhow!("cannot use {}: {why}", path.display()))?;
    if let (None, [cluster]) = (own.cluster_of(policy), own.clusters().as_slice())
        && !policy.id.is_empty()
    {
        complain(format!(
            "note: the associations are of the cluster {}, which is taken to be {}",
            code(cluster),
            code(&policy.cluster.name)
        ));
    }
    Ok(own)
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
    let assoc_text = read_assoc(arguments)?;
    let input = command_line(arguments)?;
    // Each job can name its own cluster, and what is known of the reader differs between clusters.
    let mut facts_by_cluster: BTreeMap<String, Facts> = BTreeMap::new();
    let mut check_one = |mut input: Input, path: Option<&Path>| -> Outcome {
        let policy = check::policy_for(&site, usual, &input);
        input.facts = match facts_by_cluster.get(&policy.id) {
            Some(known) => known.clone(),
            None => facts(arguments, assoc_text.as_deref(), policy)?,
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

fn facts(
    arguments: &Arguments,
    assoc_text: Option<&str>,
    policy: &Policy,
) -> anyhow::Result<Facts> {
    for (name, _) in &arguments.fact {
        if !is_fact(policy, name) {
            let known: Vec<&str> = policy.facts.iter().map(|fact| fact.name.as_str()).collect();
            bail!(
                "the policy has no fact `{name}`; it has: {}",
                known.join(", ")
            );
        }
    }
    let mut facts: Facts = arguments.fact.iter().cloned().collect();
    if let (Some(path), Some(text)) = (&arguments.assoc, assoc_text) {
        facts.associations = Some(associations(path, text, policy)?);
    }
    Ok(facts)
}

fn read_assoc(arguments: &Arguments) -> anyhow::Result<Option<String>> {
    let Some(path) = &arguments.assoc else {
        return Ok(None);
    };
    ensure!(
        path != Path::new("-") || !arguments.takes_job_from_standard_input(),
        "standard input cannot hold both the job and the associations; save one in a file"
    );
    Ok(Some(read_text(path, limits::OUTPUT_BYTES)?))
}

/// The input, apart from a script file and the facts.
fn command_line(arguments: &Arguments) -> anyhow::Result<Input> {
    let paste = match arguments.paste.as_deref() {
        Some("-") => read_job(Path::new("-"), arguments.format)?,
        paste => paste.unwrap_or_default().into(),
    };
    Ok(Input {
        paste,
        answers: arguments.answers.unwrap_or_default(),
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
