//! The command line: files, terminal and dev server. One file a command.

mod build;
mod check;
mod explain;
mod fairshare;
mod init;
mod job_json;
mod job_text;
mod policy;
mod serve;
mod terminal;

pub use job_json::report_json;

use crate::admin::file;

use crate::engine::policy::{Cluster, Policy};
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use terminal::{complain, complain_of, complain_of_error, print, print_diagnostic};

/// Documentation, a job checker and calculators for a Slurm cluster, from one policy file.
#[derive(Parser)]
#[command(
    name = "clusterdocs",
    version,
    after_help = "Exit status: 0 fine; 1 the answer is no, or the build failed; 2 bad usage or unreadable input."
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
    /// Say where a job would run, why, and what to change
    Check(check::Arguments),
    /// Forecast fair-share from the output of sshare
    Fairshare(fairshare::Arguments),
    /// Explain the output of sacct or squeue, or an error from sbatch
    Explain(explain::Arguments),
    /// Import, compare and test policy files
    #[command(subcommand)]
    Policy(policy::Command),
    /// Start a site, or add a policy to an existing one
    Init(init::Arguments),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Whether the answer was yes.
type Outcome = Result<bool>;

pub fn run() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => {
            terminal::finish(help.print());
            return ExitCode::SUCCESS;
        }
    };
    let outcome = match arguments.command {
        Command::Build(arguments) => build::run(&arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Fairshare(arguments) => fairshare::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Policy(command) => policy::run(&command),
        Command::Init(arguments) => init::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "clusterdocs", &mut script);
            print(String::from_utf8_lossy(&script));
            Ok(true)
        }
    };
    ExitCode::from(match outcome {
        Ok(yes) => u8::from(!yes),
        Err(error) => {
            complain_of_error(&error);
            2
        }
    })
}

#[derive(clap::Args)]
struct PolicyChoice {
    /// The policy file [default: that of the site in this folder or in content/]
    #[arg(long, value_name = "FILE", env = "CLUSTERDOCS_POLICY")]
    policy: Option<PathBuf>,
}

impl PolicyChoice {
    /// Without a policy, only what holds on every cluster can be said.
    fn load(&self) -> Result<Policy> {
        let found = match (&self.policy, site_folder(None)) {
            (Some(path), _) => Some(file::load(path)?.policy),
            (None, Ok(folder)) => crate::site::Project::open(&folder, None)?
                .policies
                .into_iter()
                .next()
                .map(|loaded| loaded.policy),
            (None, Err(_)) => None,
        };
        Ok(found.unwrap_or_else(|| Policy {
            cluster: Cluster {
                unlisted_partitions: true,
                ..Cluster::default()
            },
            ..Policy::default()
        }))
    }
}

fn site_folder(given: Option<&Path>) -> Result<PathBuf> {
    let candidates = given.map_or(vec![Path::new("."), Path::new("content")], |folder| {
        vec![folder]
    });
    let found = candidates
        .iter()
        .find(|folder| crate::site::config_file(folder).is_some());
    found.map(|folder| folder.to_path_buf()).ok_or_else(|| {
        anyhow::anyhow!(
            "there is no mkdocs.yml in `{}`; `clusterdocs init DIR` starts a site",
            candidates[0].display()
        )
    })
}

/// Slurm's output as saved, without the colours that `grep` may have added.
fn read_output(path: &std::path::Path) -> anyhow::Result<String> {
    let text = crate::diagnostic::read_text(path, crate::engine::limits::OUTPUT_BYTES)?;
    Ok(anstream::adapter::strip_str(&text).to_string())
}
