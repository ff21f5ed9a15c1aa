//! The site's own advice.

use super::words;
use crate::engine::finding::{Finding, rules};
use crate::engine::policy::rule::{Action, Habit};
use crate::engine::policy::{Policy, SiteRule};

rules! {
    /// The site asks this of jobs like yours. It does not change whether the job runs. Follow it where it fits your
    /// work.
    ADVICE = "site-advice", Note, Runs, "The site has advice for this kind of job.";
}

pub(super) fn note(rule: &SiteRule, partition: Option<&str>) -> Finding {
    let message = rule.message_for(partition.unwrap_or("the partition"));
    let message = words::sentences(&[&message, words::standing(rule)]);
    ADVICE.says(message).see(&rule.docs)
}

pub(super) fn turns_on_body(rule: &SiteRule) -> bool {
    let mut habits = rule.conditions().filter_map(|its| its.habit);
    habits.any(|habit| matches!(habit, Habit::SeveralSteps | Habit::WritesHome))
}

/// For where there is no request to hold a rule against: a paste without a job, or what `sacct` shows.
pub fn chosen(policy: &Policy, is_apt: impl Fn(&SiteRule) -> bool) -> Vec<Finding> {
    let rules = policy.rules.iter();
    rules
        .filter(|rule| rule.then == Action::Advise && is_apt(rule))
        .map(|rule| note(rule, None))
        .collect()
}
