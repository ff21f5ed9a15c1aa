//! The costly part of an answer: the script's body, the proof of fixes, and the reader's associations. The browser
//! loads it only when it is needed.

use super::job::Job;
use crate::engine::association::{Associations, OwnError, read_own};
use crate::engine::check::{self, Input, Report};
use crate::engine::fixes;
use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::widgets::Host;
use crate::widgets::session::Tool;
use std::pin::Pin;

pub struct Analysed<'a> {
    pub report: Report<'a>,
    /// The text with every safe fix applied, if it has one.
    pub fixed: Option<String>,
}

pub type Analyse = for<'a> fn(&'a Policy, &Input) -> Analysed<'a>;

#[derive(Clone, Copy)]
pub struct Analysis {
    pub analyse: Analyse,
    pub read_associations: fn(&str, &Policy) -> Result<Associations, OwnError>,
}

pub const ANALYSIS: Analysis = Analysis {
    analyse,
    read_associations: |text, policy| read_own(text)?.for_policy(policy),
};

/// `None` if it did not arrive.
pub type Loading = Pin<Box<dyn Future<Output = Option<Analysis>>>>;

#[derive(Clone, Copy)]
pub enum Analyser {
    Ready(Analysis),
    ToLoad(fn() -> Loading),
}

fn analyse<'a>(policy: &'a Policy, input: &Input) -> Analysed<'a> {
    let report = check::check(policy, input);
    let fixed = fixes::fixed(policy, input, &report).map(|fixed| fixed.paste);
    Analysed { report, fixed }
}

/// Whether analysing would add to a report from `check_pending`.
pub(super) fn would_add_to(report: &Report) -> bool {
    let mut findings = report.findings.iter();
    report.is_pending || findings.any(|finding| finding.proposal().is_some())
}

/// Whether the generator needed it for this first answer. Hydrating that answer then needs it too.
pub fn needs_analyser(host: &Host, first: &State) -> bool {
    host.policy(first.text("cluster")).is_some_and(|chosen| {
        let input = Job::read(first, chosen, &mut Vec::new()).draft.input;
        let policy = check::policy_for(&host.policies, chosen, &input);
        would_add_to(&check::check_pending(policy, &input))
    })
}
