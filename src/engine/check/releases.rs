//! Where the policy names no release of Slurm, and releases disagree about a job.

use super::{Input, Report};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::policy::Policy;
use crate::engine::request::options::{self, Takes};
use crate::engine::request::{Request, Setting, Tool, Value};
use crate::engine::text::listed;
use crate::engine::units::Version;

rules! {
    /// Slurm changes from release to release, and the policy does not say which one the cluster runs. The answer is
    /// that of the newest release that takes the job. `sbatch --version` shows yours, and an admin settles this with
    /// `version` in the policy. Where you can, write the job so that every release takes it.
    RELEASES_DISAGREE = "releases-disagree", Warning, Depends, "Some releases of Slurm take this job, and the newest does not.";
    /// Older releases of Slurm refuse this option or value, and the policy does not say which one the cluster runs.
    /// `sbatch --version` shows it. If yours is older, leave the option out.
    RECENT_OPTION = "recent-option", Note, Runs, "An option needs a recent release of Slurm.";
}

/// The older releases that take a job which the newest does not.
pub(super) struct Dissent {
    pub newest_release: Version,
    /// The oldest first.
    releases: Vec<Version>,
    /// Why the newest does not.
    objection: Finding,
}

impl Dissent {
    /// `newest` is the answer under the newest release. A job that it takes costs no further check.
    pub fn find(policy: &Policy, input: &Input, newest: &Report) -> Option<Self> {
        let is_slurms_no = matches!(newest.verdict, Verdict::Refused | Verdict::NeverStarts);
        if !is_slurms_no || policy.slurm.version.is_some() {
            return None;
        }
        let mut findings = newest.findings.iter();
        let objection = findings.find(|finding| finding.verdict == newest.verdict)?;
        let takes_it = |&release: &Version| {
            release < Version::NEWEST && super::takes(&policy.with_release(release), input)
        };
        let releases: Vec<Version> = Version::ALL.into_iter().filter(takes_it).collect();
        Some(Self {
            newest_release: *releases.last()?,
            releases,
            objection: objection.clone(),
        })
    }

    /// It keeps the objection's fixes, which make the job fit for the newest release.
    pub fn into_finding(self) -> Finding {
        let message = format!(
            "This job works with Slurm {}, but not with {}. {} `sbatch --version` shows which release your cluster runs.",
            in_words(&self.releases),
            Version::NEWEST,
            self.objection.message
        );
        Finding {
            fixes: self.objection.fixes,
            ..RELEASES_DISAGREE.says(message).at(self.objection.span)
        }
    }
}

/// "22.05 to 24.11", or each by name if there is a gap.
fn in_words(releases: &[Version]) -> String {
    if let [first, _, .., last] = releases
        && Version::ALL
            .windows(releases.len())
            .any(|run| run == releases)
    {
        return format!("{first} to {last}");
    }
    let names: Vec<String> = releases.iter().map(Version::to_string).collect();
    listed(&names, "and")
}

/// People take a new option from their own cluster's manual, so it leaves the verdict as it is.
pub(super) fn recent_options(request: &Request) -> impl Iterator<Item = Finding> {
    request.settings.iter().filter_map(|setting| {
        let reads_it = |&release: &Version| is_read_in(release, request.tool, setting);
        let first = Version::ALL.into_iter().find(reads_it)?;
        (first > Version::OLDEST).then(|| {
            let message = format!(
                "As written, `{}` needs Slurm {first} or newer. `sbatch --version` shows which release your cluster runs.",
                setting.option
            );
            RECENT_OPTION.says(message).at(setting.span)
        })
    })
}

fn is_read_in(release: Version, tool: Tool, setting: &Setting) -> bool {
    let Some(spec) = options::named(setting.option.name(), tool, release) else {
        return false;
    };
    if setting.text.is_empty() || setting.value == Value::Open {
        return true;
    }
    spec.takes != Takes::Nothing && spec.grammar.read(&setting.text, tool, release).is_some()
}
