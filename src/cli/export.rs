//! `clusterdocs policy export`.

use super::{Answer, Outcome, complain, print};
use crate::admin::export::{self, PrivateTable, private_file};
use crate::admin::file;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The policy
    file: PathBuf,
    /// What to print
    #[arg(long = "as", value_name = "FORM")]
    form: Form,
    /// The private table [default: NAME.private.toml beside the policy, if there is one]
    #[arg(long, value_name = "FILE")]
    private: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// A job_submit.lua that applies the policy's rules
    JobSubmit,
    /// The partitions and settings, as lines of slurm.conf
    SlurmConf,
    /// A shell script that makes and grants the QOS
    Sacctmgr,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let loaded = file::load(&arguments.file)?;
    let policy = &loaded.policy;
    let given = arguments.private.clone();
    let table = match given.or_else(|| private_file::found_beside(&arguments.file)) {
        Some(path) => private_file::load(&path, policy)?,
        None => PrivateTable::default(),
    };
    let export = match arguments.form {
        Form::JobSubmit => Ok(export::plugin(policy, &table)),
        Form::SlurmConf => export::slurm_conf(policy, &table),
        Form::Sacctmgr => export::sacctmgr(policy, &table),
    };
    let export = export.map_err(|flaws| loaded.failure(&flaws))?;
    print(export.text.trim_end());
    for note in &export.notes {
        complain(format!("note: {note}"));
    }
    Ok(Answer::Yes)
}
