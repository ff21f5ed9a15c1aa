//! One kind of restart hazard a file, and their list.

pub mod append;
pub mod consume;
pub mod counter;
pub mod fresh;
pub mod insist;
pub mod local;
pub mod outward;
pub mod server;
pub mod skip;
pub mod unread;
pub mod workflow;

use super::trace::Trace;
use super::{Analysis, Evidence, Question};
use crate::engine::finding::{Finding, Rule};
use crate::engine::text::Span;

pub struct Hazard {
    pub rules: &'static [&'static Rule],
    /// The question that it speaks against.
    pub question: Question,
    pub(super) find: fn(&Trace, &mut Analysis),
}

pub static ALL: &[Hazard] = &[
    Hazard {
        rules: append::RULES,
        question: Question::Rerun,
        find: append::find,
    },
    Hazard {
        rules: counter::RULES,
        question: Question::Rerun,
        find: counter::find,
    },
    Hazard {
        rules: insist::RULES,
        question: Question::Rerun,
        find: insist::find,
    },
    Hazard {
        rules: outward::RULES,
        question: Question::Rerun,
        find: outward::find,
    },
    Hazard {
        rules: server::RULES,
        question: Question::Rerun,
        find: server::find,
    },
    Hazard {
        rules: unread::RULES,
        question: Question::Rerun,
        find: |_, _| {},
    },
    Hazard {
        rules: consume::RULES,
        question: Question::Storage,
        find: consume::find,
    },
    Hazard {
        rules: local::RULES,
        question: Question::Storage,
        find: local::find,
    },
    Hazard {
        rules: skip::RULES,
        question: Question::HalfWritten,
        find: skip::find,
    },
    Hazard {
        rules: fresh::RULES,
        question: Question::HalfWritten,
        find: fresh::find,
    },
    Hazard {
        rules: workflow::RULES,
        question: Question::HalfWritten,
        find: workflow::find,
    },
];

pub fn question(rule: &Rule) -> Option<Question> {
    ALL.iter()
        .find(|hazard| hazard.rules.iter().any(|known| known.code == rule.code))
        .map(|hazard| hazard.question)
}

pub fn is_hazard(rule: &Rule) -> bool {
    question(rule).is_some()
}

impl Analysis {
    /// Reports a hazard, with the shell code that is the safe way.
    fn against(&mut self, finding: Finding, span: Span, pattern: impl Into<String>) {
        self.hazards.push(Finding {
            pattern: Some(pattern.into()),
            ..finding.at(span)
        });
    }

    /// Points out a line that speaks for a yes.
    fn in_favour(&mut self, question: Question, span: Span, text: &'static str) {
        self.evidence.push(Evidence {
            question,
            span,
            text,
        });
    }
}
