//! The checks that run once a job is placed and its body analysed.

mod elsewhere;
pub mod logs;
pub mod overpaying;
pub mod restart_answers;
pub mod signals;
pub mod surprises;
pub mod unchecked_options;

use super::finding::Finding;
use super::policy::Policy;
use super::restart::{Analysis, Answers};
use super::routing::{Decision, Facts};

/// What a rule looks at.
pub struct Subject<'a> {
    pub policy: &'a Policy,
    pub decision: &'a Decision<'a>,
    pub body: &'a Analysis,
    pub answers: Answers,
    pub facts: &'a Facts,
}

/// `findings` holds what placing the job has found.
pub fn apply(subject: &Subject, findings: &mut Vec<Finding>) {
    restart_answers::check(subject, findings);
    signals::check(subject, findings);
    logs::check(subject, findings);
    surprises::check(subject, findings);
    overpaying::check(subject, findings);
    unchecked_options::check(subject, findings);
}
