//! `clusterdocs build`.

use super::{Answer, Outcome, complain, complain_of, site_folder};
use crate::diagnostic::Failure;
use crate::site::{self, Project, Staging, Warnings};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder with mkdocs.yml [default: . or content]
    dir: Option<PathBuf>,
    /// Where the site goes [default: the config's site_dir]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Use this policy instead of those in policies/
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Fail on warnings, such as a broken link or a wrong example
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let folder = site_folder(arguments.dir.as_deref())?;
    if let Err(failure) = build(&folder, arguments) {
        complain_of(&failure.0);
        complain("The build failed. Any earlier site is untouched.");
        return Ok(Answer::No);
    }
    Ok(Answer::Yes)
}

fn build(folder: &Path, arguments: &Arguments) -> Result<(), Failure> {
    let warnings = if arguments.strict {
        Warnings::Fail
    } else {
        Warnings::Pass
    };
    let project = Project::open(folder, arguments.policy.as_deref())?;
    let out = arguments.out.as_ref().unwrap_or(&project.config.site_dir);
    let staging = Staging::beside(out, &project.config.docs_dir)?;
    let built = site::build(&project, &staging, warnings)?;
    staging.publish()?;
    complain_of(&built.diagnostics);
    complain(format!(
        "Built {} pages into {}",
        built.pages,
        out.display()
    ));
    Ok(())
}
