//! The command line: files, terminal and dev server. One file a command.

mod build;
mod check;
mod cost_json;
mod embed;
mod explain;
mod export;
mod fairshare;
mod init;
mod job_json;
mod job_text;
mod lint;
mod live;
mod plan;
mod plan_json;
mod plan_text;
mod policy;
mod policy_choice;
mod reader;
mod serve;
mod submission;
mod terminal;

pub use job_json::report_json;

use crate::diagnostic::read_text;
use crate::engine::limits;
use crate::site;
use anyhow::{Result, bail};
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use policy_choice::PolicyChoice;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use terminal::{complain, complain_of, complain_of_error, print, print_diagnostic};

const SHELL_FUNCTION: &str = include_str!("sbatch.sh");
const ANSWER_IS_NO: u8 = 1;
const CANNOT_ANSWER: u8 = 2;

/// Documentation, a job checker and calculators for a Slurm cluster, from one policy file.
#[derive(Parser)]
#[command(
    name = "clusterdocs",
    version,
    after_help = "Exit status: 0 fine; 1 the answer is no, or the build failed; 2 bad usage or \
        unreadable input."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compile a folder with mkdocs.yml into a static site
    Build(build::Arguments),
    /// Preview a site on this machine, and reload it on every edit
    Serve(serve::Arguments),
    /// Write the tools as custom elements, for a site that another generator builds
    Embed(embed::Arguments),
    /// Check the Slurm examples in Markdown, MDX and reStructuredText
    Lint(lint::Arguments),
    /// Say where a job would run, why, and what to change
    Check(check::Arguments),
    /// Find the best place for what a job needs, and write its script
    Plan(plan::Arguments),
    /// Forecast fair-share from the output of sshare
    Fairshare(fairshare::Arguments),
    /// Explain a job's log, an error from sbatch, or the output of squeue, scontrol, sacct or seff
    Explain(explain::Arguments),
    /// Import, compare, test and export policy files
    #[command(subcommand)]
    Policy(policy::Command),
    /// Start a site, or add a policy to an existing one
    Init(init::Arguments),
    /// Print a shell function that checks each job before sbatch submits it
    ShellFunction,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// What the exit status says of a command that did its work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    Yes,
    /// The job cannot run, the build or an example fails, or policy and cluster differ.
    No,
}

type Outcome = Result<Answer>;

pub fn run() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => {
            terminal::finish(help.print());
            return ExitCode::SUCCESS;
        }
    };
    match arguments.command.run() {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(ANSWER_IS_NO),
        Err(error) => {
            complain_of_error(&error);
            ExitCode::from(CANNOT_ANSWER)
        }
    }
}

impl Command {
    fn run(self) -> Outcome {
        match self {
            Self::Build(arguments) => build::run(&arguments),
            Self::Serve(arguments) => serve::run(arguments),
            Self::Embed(arguments) => embed::run(&arguments),
            Self::Lint(arguments) => lint::run(&arguments),
            Self::ShellFunction => {
                print(SHELL_FUNCTION.trim_end());
                Ok(Answer::Yes)
            }
            Self::Check(arguments) => check::run(&arguments),
            Self::Plan(arguments) => plan::run(&arguments),
            Self::Fairshare(arguments) => fairshare::run(&arguments),
            Self::Explain(arguments) => explain::run(&arguments),
            Self::Policy(command) => policy::run(&command),
            Self::Init(arguments) => init::run(&arguments),
            Self::Completions { shell } => print_completions(shell),
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "clusterdocs", &mut script);
    print(String::from_utf8_lossy(&script));
    Ok(Answer::Yes)
}

/// The given folder, or else this one or `content`, if it holds a site.
fn site_folder(given: Option<&Path>) -> Result<PathBuf> {
    let holds_site = |folder| site::config_file(folder).is_some();
    let folder = given.unwrap_or(Path::new("."));
    if holds_site(folder) {
        return Ok(folder.into());
    }
    let content = Path::new("content");
    if given.is_none() && holds_site(content) {
        return Ok(content.into());
    }
    bail!(
        "there is no mkdocs.yml in `{}`; `clusterdocs init DIR` starts a site",
        folder.display()
    )
}

/// Slurm's output as saved, without the colours that `grep` may have added.
fn read_output(path: &Path) -> Result<String> {
    let text = read_text(path, limits::OUTPUT_BYTES)?;
    Ok(anstream::adapter::strip_str(&text).to_string())
}
