//! Jobs that `--clusters` sends to a cluster by name.

use super::Input;
use super::reading::{self, Job};
use crate::engine::finding::{Finding, Verdict, rules};
use crate::engine::policy::Policy;
use crate::engine::request::{Opt, Setting, Value};
use crate::engine::text::code;

rules! {
    /// `--clusters` (`-M`) hands the job to another cluster, or to whichever of several starts it first. Each has its
    /// own partitions and limits, so only the reading of the job is checked. If the name is this cluster's, an admin
    /// can say so with `cluster_name` in the policy.
    OTHER_CLUSTER = "other-cluster", Warning, Depends, "The job may go to a cluster that the policy does not describe.";
    /// `--clusters` (`-M`) names a cluster that the site has a policy for, so the answer follows that policy. If that
    /// is the cluster that you meant, there is nothing to do.
    CHOSEN_CLUSTER = "chosen-cluster", Note, Runs, "The answer is for the cluster that the job names.";
}

/// The site's policy for the cluster that every job in the text names, or else `usual`.
pub fn policy_for<'a>(site: &'a [Policy], usual: &'a Policy, input: &Input) -> &'a Policy {
    if site.len() < 2 {
        return usual;
    }
    let jobs = reading::read(usual, input).jobs;
    let is_named_by_all = |policy: &&Policy| {
        jobs.iter()
            .all(|job| matches!(Destination::of(job, policy), Destination::Named(_)))
    };
    let mut candidates = [usual].into_iter().chain(site);
    candidates.find(is_named_by_all).unwrap_or(usual)
}

/// Where a job goes, as seen from one policy.
#[derive(Clone, Copy)]
pub(super) enum Destination<'a> {
    Here,
    /// Here, by name.
    Named(&'a Setting),
    Elsewhere(&'a Setting),
}

impl<'a> Destination<'a> {
    pub fn of(job: &'a Job, policy: &Policy) -> Self {
        let mut components = job.components.iter();
        match components.find_map(|request| request.get(Opt::Clusters)) {
            None => Self::Here,
            Some(setting) if setting.value == Value::Open => Self::Elsewhere(setting),
            Some(setting) if setting.text.is_empty() => Self::Here,
            Some(setting) if setting.text.split(',').all(|name| policy.is_called(name)) => {
                Self::Named(setting)
            }
            Some(setting) => Self::Elsewhere(setting),
        }
    }

    /// The policy that holds there.
    pub fn policy(self, here: &Policy) -> &Policy {
        match self {
            Self::Here | Self::Named(_) => here,
            Self::Elsewhere(_) => here.elsewhere(),
        }
    }

    /// Adds where the job goes to what placing it has found.
    pub fn amend(self, here: &Policy, findings: &mut Vec<Finding>) {
        match self {
            Self::Here => {}
            Self::Named(setting) => {
                let message = format!(
                    "`--clusters` sends the job to {}, so this answer follows its policy.",
                    here.cluster.name
                );
                findings.push(CHOSEN_CLUSTER.says(message).at(setting.span));
            }
            Self::Elsewhere(setting) => {
                // Whatever else is open is so for this one reason.
                findings.retain(|finding| finding.verdict != Verdict::Depends);
                let message = format!(
                    "`--clusters` lets the job go to {}, whose partitions and limits were not checked. Look them up in that cluster's own guide.",
                    code(&setting.text)
                );
                findings.push(OTHER_CLUSTER.says(message).at(setting.span));
            }
        }
    }
}
