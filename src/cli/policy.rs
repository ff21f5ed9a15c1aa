//! `clusterdocs policy`.

use super::{Answer, Outcome, complain, export, live, print, print_diagnostic};
use crate::admin::export::private_file;
use crate::admin::file::{self, Loaded};
use crate::admin::format::{FORMAT, PolicyFile};
use crate::admin::import::{Notes, import};
use crate::admin::{Survey, diff, merge, reference};
use crate::site::inherit;
use anyhow::{Context, Result};
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Of a new policy.
const FIRST_LINES: &str = "\
# Imported from Slurm. Add summaries and the site's own rules by hand: importing again keeps them.
format = 2
";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a policy made from Slurm's configuration, without anything restricted
    Import(ImportArguments),
    /// Say where a policy and the cluster differ; exits 1 if they do
    Diff {
        #[command(flatten)]
        sources: Sources,
        /// The policy to compare
        #[arg(long, value_name = "FILE")]
        policy: PathBuf,
    },
    /// Validate policies, look for rules that can never fire, and run the examples
    Check {
        #[arg(required_unless_present = "policy", value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The same as naming it as FILE
        #[arg(long, value_name = "FILE")]
        policy: Option<PathBuf>,
    },
    /// Print what Slurm needs to enforce a policy; changes nothing
    Export(export::Arguments),
    /// Print a policy in today's format, with its comments
    Migrate {
        /// The policy
        file: PathBuf,
        /// Write the result to that file instead of printing it
        #[arg(long)]
        write: bool,
    },
    /// Print the JSON Schema of policy files, for editors
    Schema,
}

#[derive(clap::Args)]
pub struct ImportArguments {
    #[command(flatten)]
    sources: Sources,
    /// Update this policy's figures, keeping its comments and hand-written rules
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Write the result to that policy file instead of printing it
    #[arg(long, requires = "policy")]
    write: bool,
    /// Publish a partition or QOS that would be left out: its name, or a pattern such as
    /// 'owned_{account}'
    #[arg(long, value_name = "NAME")]
    publish: Vec<String>,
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

pub fn run(command: &Command) -> Outcome {
    match command {
        Command::Import(arguments) => run_import(arguments),
        Command::Diff { sources, policy } => run_diff(sources, policy),
        Command::Check { files, policy } => run_check(files.iter().chain(policy)),
        Command::Export(arguments) => export::run(arguments),
        Command::Migrate { file, write: false } => {
            print(file::load(file)?.migrated()?.trim_end());
            Ok(Answer::Yes)
        }
        Command::Migrate { file, write: true } => migrate_in_place(file),
        Command::Schema => {
            print(format!("{:#}", reference::schema()));
            Ok(Answer::Yes)
        }
    }
}

fn run_import(arguments: &ImportArguments) -> Outcome {
    let path = arguments.policy.as_deref();
    let existing = path.map(file::load).transpose()?;
    let existing = existing.as_ref();
    let (updated, notes) = arguments.sources.import(existing, &arguments.publish)?;
    if let Some(existing) = existing {
        report("Changed", &diff::changes(&existing.file, &updated.file));
    }
    report_gaps(&notes);
    if arguments.write
        && let Some(path) = path
        && let Some(existing) = existing
    {
        replace(path, &with_line_ends_of(&existing.text, updated.text))
            .with_context(|| format!("cannot write {}; it is as it was", path.display()))?;
    } else {
        print(updated.text.trim_end());
    }
    Ok(Answer::Yes)
}

fn run_diff(sources: &Sources, policy: &Path) -> Outcome {
    let existing = file::load(policy)?;
    let (updated, notes) = sources.import(Some(&existing), &[])?;
    let mut differences = diff::differences(&existing.file, &updated.file);
    for what in &notes.gone {
        differences.push(format!("{what} is in the policy, but not on the cluster"));
    }
    if differences.is_empty() {
        print("The policy and the cluster agree.");
    } else {
        print(differences.join("\n"));
    }
    Ok(if differences.is_empty() {
        Answer::Yes
    } else {
        Answer::No
    })
}

fn run_check<'p>(paths: impl Iterator<Item = &'p PathBuf>) -> Outcome {
    let mut answer = Answer::Yes;
    for path in paths {
        if file::is_private_table(path) {
            let policy = private_file::check(path)?;
            let (path, policy) = (path.display(), policy.display());
            print(format!("{path}: a valid private table for {policy}"));
            continue;
        }
        let loaded = file::load(path)?;
        if let Some(table) = private_file::found_beside(path) {
            private_file::load(&table, &loaded.policy)?;
        }
        let mut failures = loaded.dead_rules();
        failures.extend(loaded.failing_examples());
        if failures.is_empty() {
            let count = loaded.file.example.len();
            print(format!(
                "{}: valid; examples that pass: {count}",
                loaded.name
            ));
        }
        for failure in &failures {
            print_diagnostic(failure);
            answer = Answer::No;
        }
    }
    Ok(answer)
}

fn migrate_in_place(path: &Path) -> Outcome {
    let loaded = file::load(path)?;
    if !loaded.is_outdated() {
        print(format!("{}: already in format {FORMAT}", loaded.name));
        return Ok(Answer::Yes);
    }
    let migrated = file::parse(path, &loaded.migrated()?)?;
    replace(path, &with_line_ends_of(&loaded.text, migrated.text))
        .with_context(|| format!("cannot write {}; it is as it was", path.display()))?;
    print(format!("{}: now in format {FORMAT}", loaded.name));
    Ok(Answer::Yes)
}

impl Sources {
    /// The policy that importing gives, which is checked like any other, and the import's notes.
    fn import(&self, existing: Option<&Loaded>, publish: &[String]) -> Result<(Loaded, Notes)> {
        let blank = PolicyFile::default();
        let (old, old_text) = match existing {
            Some(loaded) => (&loaded.file, loaded.text.as_str()),
            None => (&blank, FIRST_LINES),
        };
        let imported = import(&self.survey()?, old, publish)?;
        let new_text = merge::merge(old_text, old, &imported.file)?;
        let updated = file::parse(Path::new("<imported policy>"), &new_text)?;
        Ok((updated, imported.notes))
    }

    fn survey(&self) -> Result<Survey> {
        let mut survey = Survey::default();
        for path in &self.files {
            survey.read_file(path)?;
        }
        if self.live {
            live::read(&mut survey)?;
        }
        Ok(survey)
    }
}

/// Says where the policy does not follow from the sources.
fn report_gaps(notes: &Notes) {
    report(
        "Left out; publish one with --publish NAME, or several as --publish 'prefix_{account}'",
        &notes.withheld,
    );
    report("In the policy but not on the cluster; kept", &notes.gone);
    report(
        "In the policy, and perhaps the work of a submit plugin; kept",
        &notes.kept,
    );
    report("Not seen", &notes.unseen);
}

fn report(title: &str, items: &[String]) {
    if !items.is_empty() {
        complain(format!("{title}:\n  - {}", items.join("\n  - ")));
    }
}

fn with_line_ends_of(old: &str, new: String) -> String {
    if old.contains("\r\n") {
        new.replace('\n', "\r\n")
    } else {
        new
    }
}

/// Never leaves half a policy behind.
fn replace(path: &Path, text: &str) -> Result<()> {
    let path = path.canonicalize()?;
    let mut draft = NamedTempFile::new_in(path.with_file_name(""))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    inherit(draft.path(), &path.metadata()?).context(
        "its owner and group cannot be kept; \
         run this as its owner, or leave out --write and save the output",
    )?;
    draft.persist(&path)?;
    Ok(())
}
