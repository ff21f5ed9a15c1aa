//! `clusterdocs embed`.

use super::policy_choice::PoliciesOfDocs;
use super::{Answer, Outcome, complain, complain_of};
use crate::admin::file::Loaded;
use crate::diagnostic::{Diagnostic, Failure};
use crate::site::{self, Staging};
use anyhow::bail;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    policies: PoliciesOfDocs,
    /// A folder of its own, among the files that your generator copies
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let policies = arguments.policies.load()?.policies;
    let Some(first) = policies.first() else {
        bail!("the tools need a policy; name one with --policy");
    };
    match write(&policies, Path::new(&first.name), &arguments.out) {
        Ok(notes) => complain_of(&notes),
        Err(failure) => {
            complain_of(&failure.0);
            complain("Nothing was written.");
            return Ok(Answer::No);
        }
    }
    complain(format!(
        "Wrote {}. Load it on a page as a module, and put <clusterdocs-check></clusterdocs-check> there.",
        arguments.out.join("clusterdocs.js").display()
    ));
    Ok(Answer::Yes)
}

fn write(policies: &[Loaded], source: &Path, out: &Path) -> Result<Vec<Diagnostic>, Failure> {
    let staging = Staging::beside(out, source)?;
    let notes = site::embed(policies, &staging)?;
    staging.publish()?;
    Ok(notes)
}
