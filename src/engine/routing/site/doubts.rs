//! What the reader is asked where a rule turns on something unknown.

use super::truth::Doubt;
use super::words;
use crate::engine::finding::{Asked, Finding};
use crate::engine::policy::{Policy, SiteRule};
use crate::engine::request::{Opt, Request};
use crate::engine::routing::access::OPEN_FACT;
use crate::engine::routing::facts;

/// A rule that may fire.
pub(super) struct Open<'a> {
    pub doubt: Doubt<'a>,
    pub rule: &'a SiteRule,
    /// What it would then do, in sentences.
    pub stake: String,
}

impl Open<'_> {
    /// `None` if another finding leaves the verdict open for the same cause.
    pub fn finding(&self, policy: &Policy, request: &Request) -> Option<Finding> {
        let lead = "A rule of the site turns on";
        let question = match self.doubt {
            Doubt::Fact(name) => format!("Only you can tell: {}", facts::question(policy, name)),
            Doubt::DefaultAccount => format!("{lead} your account. Name it with `--account`."),
            Doubt::DefaultJobName => {
                format!(
                    "{lead} the job's name, which Slurm takes from its script or command. Add `--job-name`."
                )
            }
            Doubt::DefaultQos => format!("{lead} your default QOS. Name one with `--qos`."),
            Doubt::DefaultTime => {
                format!("{lead} the time limit, whose default is not known. Add `--time`.")
            }
            Doubt::DefaultPartition if request.has(Opt::Partition) => {
                format!("{lead} the default partition, which is not known. Add `--partition`.")
            }
            Doubt::DefaultPartition | Doubt::OpenValue => return None,
        };
        let mut finding = OPEN_FACT.says(words::sentences(&[&question, &self.stake]));
        if let Doubt::Fact(name) = self.doubt {
            finding = finding.asking(Asked::Fact(name.into()));
        }
        Some(
            finding
                .at(request.span(Opt::Partition))
                .see(&self.rule.docs),
        )
    }
}
