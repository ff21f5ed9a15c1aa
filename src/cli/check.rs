//! `clusterdocs check`.

use super::reader::ReaderArguments;
use super::submission::{self, Script, Submission};
use super::terminal::Listing;
use super::{
    Answer, Outcome, PolicyChoice, complain, complain_of_error, job_text, print, report_json,
    terminal,
};
use crate::diagnostic::read_bytes;
use crate::engine::check::{self, Input, Report};
use crate::engine::finding::{Finding, Severity};
use crate::engine::policy::Policy;
use crate::engine::request::arguments::MISPLACED_VALUE;
use crate::engine::routing::Facts;
use crate::engine::{fixes, limits};
use anyhow::ensure;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// The text with every safe fix applied
    Fixed,
    /// One line for each finding: file:line:column: severity[code]: message
    Short,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Batch scripts, read exactly as sbatch reads them
    #[arg(required_unless_present_any = ["paste", "command"], value_name = "SCRIPT")]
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
    /// Print only errors and warnings, and nothing if there are none
    #[arg(long, short, conflicts_with = "why")]
    quiet: bool,
    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,
    /// `sbatch` and its arguments. Reads the script and the SBATCH_* variables, and submits nothing
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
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

/// None if nothing is piped in.
fn piped_job(format: Format) -> anyhow::Result<Option<String>> {
    if io::stdin().is_terminal() {
        return Ok(None);
    }
    Ok(Some(read_job(Path::new("-"), format)?).filter(|text| !text.is_empty()))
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
    let mut input = command_line(arguments)?;
    let mut scripts = arguments.scripts.clone();
    match Submission::of(&arguments.command) {
        Some(submission) if submission.only_asks_for_help() => return Ok(Answer::Yes),
        Some(submission) => {
            ensure!(
                scripts.is_empty() && arguments.paste.is_none(),
                "give either a command after `--`, or scripts and --paste, but not both"
            );
            input.paste = submission.as_typed();
            let request = check::check_request(check::policy_for(&site, usual, &input), &input);
            match submission::script_of(&request)? {
                Script::File(path) => scripts.push(path),
                Script::StandardInput if !arguments.reader.reads_standard_input() => {
                    input.script = piped_job(arguments.format)?;
                    // So that the answer lists the script as not checked.
                    if input.script.is_none() && !request.found(&MISPLACED_VALUE) {
                        input.paste += " /dev/stdin";
                    }
                }
                Script::StandardInput | Script::NotRead => {}
            }
        }
        // As for any program, `--` also lets a file's name start with a dash.
        None => scripts.extend(arguments.command.iter().map(PathBuf::from)),
    }
    // Each job can name its own cluster, and what is known of the reader differs between clusters.
    let mut facts_by_cluster: BTreeMap<String, Facts> = BTreeMap::new();
    let mut check_one = |mut input: Input, path: Option<&Path>| -> Outcome {
        let policy = check::policy_for(&site, usual, &input);
        input.facts = match facts_by_cluster.get(&policy.id) {
            Some(known) => known.clone(),
            None => arguments.reader.facts(assoc_text.as_deref(), policy)?,
        };
        facts_by_cluster.insert(policy.id.clone(), input.facts.clone());
        Ok(answer(arguments, policy, input, path))
    };
    if scripts.is_empty() {
        return check_one(input, None);
    }
    let mut worst = Answer::Yes;
    let mut unreadable = Vec::new();
    for path in &scripts {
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

fn is_problem(finding: &Finding) -> bool {
    finding.severity > Severity::Note
}

/// `--quiet` leaves out what an answer does not know, so on a login node it lists only what is sure.
fn findings_to_list<'r>(arguments: &Arguments, report: &'r Report) -> Vec<&'r Finding> {
    let mut findings: Vec<&Finding> = report.findings.iter().collect();
    if !arguments.quiet {
        return findings;
    }
    findings.retain(|finding| is_problem(finding));
    let is_unsure = |finding: &&Finding| submission::script_may_settle(report, finding);
    if Submission::of(&arguments.command).is_some() && findings.iter().any(is_unsure) {
        complain("note: a script in a pipe is not read, so this job is not fully checked");
        findings.retain(|finding| !is_unsure(finding));
    }
    findings
}

/// Checks one job, and prints the result.
fn answer(arguments: &Arguments, policy: &Policy, input: Input, path: Option<&Path>) -> Answer {
    let report = check::check(policy, &input);
    let file = path.map(|path| path.display().to_string());
    let text = job_text::Answer {
        policy,
        input: &input,
        report: &report,
        file: file.as_deref(),
        shows_reasons: arguments.why,
    };
    let list = |listing: Listing| {
        for diagnostic in text.diagnostics(&findings_to_list(arguments, &report)) {
            listing.print(&diagnostic);
        }
    };
    match arguments.format {
        Format::Json => {
            let mut json = report_json(policy, &input, &report);
            json["file"] = file.as_deref().into();
            if Submission::of(&arguments.command).is_some() {
                json["paste"] = input.paste.as_str().into();
            }
            print(json);
        }
        Format::Fixed => {
            let fixed = fixes::fixed(policy, &input, &report);
            let fixed = fixed.as_ref().unwrap_or(&input);
            if fixed.script.is_some() && fixed.paste != input.paste {
                complain(format!("note: change the command line to: {}", fixed.paste));
            }
            terminal::print_unchanged(fixed.script.as_ref().unwrap_or(&fixed.paste));
        }
        Format::Short => list(Listing::Short),
        Format::Github => list(Listing::Github),
        Format::Text => {
            list(Listing::Text);
            if !arguments.quiet {
                text.print_summary();
            }
        }
    }
    let has_problem = report.findings.iter().any(is_problem);
    match report.verdict.is_no() || (arguments.strict && has_problem) {
        true => Answer::No,
        false => Answer::Yes,
    }
}
