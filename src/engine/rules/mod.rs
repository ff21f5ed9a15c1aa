//! The list of all findings, and the checks that run once a job is placed.

pub mod advice;
pub mod logs;
pub mod restart_answers;
pub mod signals;
pub mod surprises;

use super::finding::{Finding, Rule};
use super::policy::Policy;
use super::restart::{Analysis, Answers, hazards};
use super::routing::Decision;
use super::{aftermath, check, request, routing};

/// What a rule looks at.
pub struct Subject<'a> {
    pub policy: &'a Policy,
    pub decision: &'a Decision<'a>,
    pub body: &'a Analysis,
    pub answers: Answers,
}

pub const CHECKS: [fn(&Subject, &mut Vec<Finding>); 5] = [
    restart_answers::check,
    signals::check,
    logs::check,
    surprises::check,
    advice::check,
];

/// Every rule, under the headings of the reference.
pub fn groups() -> [(&'static str, Vec<&'static Rule>); 5] {
    use request::{
        arguments, directives, foreign, late, shape, shebang, stray, submission, typography,
        workflow,
    };
    use routing::{access, fit, limits, partitions, placement, plausibility, requirements};
    [
        (
            "Reading the job",
            [
                check::RULES,
                super::limits::RULES,
                arguments::RULES,
                shebang::RULES,
                directives::RULES,
                late::RULES,
                stray::RULES,
                typography::RULES,
                submission::RULES,
                foreign::RULES,
                workflow::RULES,
                shape::RULES,
                surprises::RULES,
            ]
            .concat(),
        ),
        (
            "Placing it",
            [
                partitions::RULES,
                access::RULES,
                requirements::RULES,
                limits::RULES,
                fit::RULES,
                plausibility::RULES,
                placement::RULES,
                advice::RULES,
            ]
            .concat(),
        ),
        (
            "Restart hazards",
            hazards::ALL
                .iter()
                .flat_map(|hazard| hazard.rules)
                .copied()
                .collect(),
        ),
        (
            "Being interrupted",
            [restart_answers::RULES, signals::RULES, logs::RULES].concat(),
        ),
        ("After the job", aftermath::efficiency::RULES.to_vec()),
    ]
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    groups().into_iter().flat_map(|(_, rules)| rules)
}
