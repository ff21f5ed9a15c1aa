//! `clusterdocs policy`.

use super::{Outcome, complain, print, print_diagnostic};
use crate::admin::file::{self, Loaded};
use crate::admin::import::{Import, import};
use crate::admin::{Survey, diff, merge, reference};
use crate::site::inherit;
use anyhow::{Context, Error, Result, ensure};
use std::path::{Path, PathBuf};

/// All of them only read.
const LIVE: [&str; 5] = [
    "scontrol show config",
    "scontrol -a -o show partition",
    "scontrol -a -o show node",
    "sacctmgr -P show qos",
    "sacctmgr -P show assoc format=account,user,qos",
];
const FIRST_LINES: &str = "# Imported from Slurm. Add summaries and the site's own rules by hand: importing again keeps them.\nformat = 1\n";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a policy made from Slurm's configuration, without anything restricted
    Import {
        #[command(flatten)]
        sources: Sources,
        /// Update this policy's figures, keeping its comments and hand-written rules
        #[arg(long, value_name = "FILE")]
        policy: Option<PathBuf>,
        /// Write the result to that policy file instead of printing it
        #[arg(long, requires = "policy")]
        write: bool,
        /// Publish a partition or QOS that would be left out: its name, or a pattern such as 'owned_{account}'
        #[arg(long, value_name = "NAME")]
        publish: Vec<String>,
    },
    /// Say where a policy and the cluster differ; exits 1 if they do
    Diff {
        #[command(flatten)]
        sources: Sources,
        /// The policy to compare
        #[arg(long, value_name = "FILE")]
        policy: PathBuf,
    },
    /// Validate policies, and run their examples
    Check {
        #[arg(required_unless_present = "policy", value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The same as naming it as FILE
        #[arg(long, value_name = "FILE")]
        policy: Option<PathBuf>,
    },
    /// Print the JSON Schema of policy files, for editors
    Schema,
}

#[derive(clap::Args)]
pub struct Sources {
    /// slurm.conf, or saved output of scontrol, sinfo and sacctmgr
    #[arg(required_unless_present = "live", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run scontrol and sacctmgr here
    #[arg(long)]
    live: bool,
}

impl Sources {
    fn survey(&self) -> Result<Survey> {
        let mut survey = Survey::default();
        self.files
            .iter()
            .try_for_each(|path| survey.read_file(path, 0))?;
        for line in LIVE.into_iter().filter(|_| self.live) {
            let (program, arguments) = line.split_once(' ').unwrap_or_default();
            if program == "sacctmgr"
                && !survey
                    .settings
                    .is("accountingstoragetype", "accounting_storage/slurmdbd")
            {
                continue;
            }
            let output = std::process::Command::new(program)
                .args(arguments.split(' '))
                .output()
                .with_context(|| {
                    format!("cannot run `{line}`; use --live on a machine with Slurm's commands")
                })?;
            ensure!(
                output.status.success(),
                "`{line}` failed: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            survey.read(Path::new(line), &String::from_utf8_lossy(&output.stdout), 0)?;
        }
        Ok(survey)
    }

    /// The policy that importing gives, which is checked like any other.
    fn import(&self, existing: Option<&Loaded>, publish: &[String]) -> Result<(Loaded, Import)> {
        let imported = import(
            &self.survey()?,
            existing.map(|loaded| &loaded.policy),
            publish,
        )
        .map_err(Error::msg)?;
        let text = merge::merge(
            existing.map_or(FIRST_LINES, |loaded| &loaded.text),
            &imported.tables,
        )
        .map_err(Error::msg)?;
        Ok((
            file::parse(Path::new("<imported policy>"), &text)?,
            imported,
        ))
    }
}

pub fn run(command: &Command) -> Outcome {
    match command {
        Command::Import {
            sources,
            policy,
            write,
            publish,
        } => {
            let existing = policy.as_deref().map(file::load).transpose()?;
            let (updated, imported) = sources.import(existing.as_ref(), publish)?;
            let changes = existing
                .as_ref()
                .map(|existing| diff::changes(&existing.file, &updated.file))
                .unwrap_or_default();
            let lists = [
                ("Changed", &changes),
                (
                    "Left out; publish one with --publish NAME, or several as --publish 'prefix_{account}'",
                    &imported.withheld,
                ),
                ("In the policy but not on the cluster; kept", &imported.gone),
                (
                    "In the policy, and perhaps the work of a submit plugin; kept",
                    &imported.kept,
                ),
                ("Not seen", &imported.unseen),
            ];
            lists
                .iter()
                .filter(|(_, items)| !items.is_empty())
                .for_each(|(title, items)| {
                    complain(format!("{title}:\n  - {}", items.join("\n  - ")))
                });
            match policy.as_ref().filter(|_| *write) {
                Some(path) => {
                    let has_windows_line_ends =
                        existing.is_some_and(|existing| existing.text.contains("\r\n"));
                    let text = if has_windows_line_ends {
                        updated.text.replace('\n', "\r\n")
                    } else {
                        updated.text
                    };
                    replace(path, &text).with_context(|| {
                        format!("cannot write {}; it is as it was", path.display())
                    })?;
                }
                None => print(updated.text.trim_end()),
            }
            Ok(true)
        }
        Command::Diff { sources, policy } => {
            let existing = file::load(policy)?;
            let (updated, imported) = sources.import(Some(&existing), &[])?;
            let mut differences = diff::differences(&existing.file, &updated.file);
            differences.extend(
                imported
                    .gone
                    .iter()
                    .map(|what| format!("{what} is in the policy, but not on the cluster")),
            );
            print(if differences.is_empty() {
                "The policy and the cluster agree.".into()
            } else {
                differences.join("\n")
            });
            Ok(differences.is_empty())
        }
        Command::Check { files, policy } => {
            let mut all_fine = true;
            for path in files.iter().chain(policy) {
                let loaded = file::load(path)?;
                let failures = loaded.failing_examples();
                all_fine &= failures.is_empty();
                failures.iter().for_each(print_diagnostic);
                if failures.is_empty() {
                    print(format!(
                        "{}: valid; examples that pass: {}",
                        loaded.name,
                        loaded.file.example.len()
                    ));
                }
            }
            Ok(all_fine)
        }
        Command::Schema => {
            print(format!("{:#}", reference::schema()));
            Ok(true)
        }
    }
}

/// Never leaves half a policy behind.
fn replace(path: &Path, text: &str) -> Result<()> {
    let path = path.canonicalize()?;
    let mut draft = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    std::io::Write::write_all(&mut draft, text.as_bytes())?;
    draft.as_file().sync_all()?;
    inherit(draft.path(), &path.metadata()?).context(
        "its owner and group cannot be kept; run this as its owner, or leave out --write and save the output",
    )?;
    draft.persist(&path)?;
    Ok(())
}
