//! `clusterdocs policy export`.

use super::{Answer, Outcome, complain, print};
use crate::admin::export::Export;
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
    /// The partitions and settings, as lines of slurm.conf
    SlurmConf,
    /// A shell script that makes and grants the QOS
    Sacctmgr,
}

pub fn run(arguments: &Arguments) -> Outcome {
    file::load(&arguments.file)?;
    let export = match arguments.form {
        Form::SlurmConf | Form::Sacctmgr => Export::default(),
    };
    print(export.text.trim_end());
    for note in &export.notes {
        complain(format!("note: {note}"));
    }
    Ok(Answer::Yes)
}
