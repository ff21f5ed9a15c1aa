//! Checks the four restart-safety answers against a script's body.
//!
//! `interpret` follows the script once, with the `symbolic` values of what it does not show. `commands` knows what
//! each program does, mostly from the `catalogue`. The result is a `Trace`, in which each file of `hazards` looks for
//! one pattern.

mod analysis;
mod budget;
mod call;
pub mod catalogue;
mod commands;
pub mod hazards;
mod interpret;
mod patterns;
mod questions;
mod signs;
mod symbolic;
mod trace;

pub use analysis::{analyse, analyse_command};
pub use budget::Budget;
pub use questions::{Answers, AnswersError, Question};

use super::finding::{Finding, Rule, rules};
use super::request::{Opt, Request};
use super::text::Span;
use hazards::unread::{UNREAD, UNSEEN_COMMANDS};
use hazards::wrapper::ONLY_SUBMITS;
use std::collections::BTreeSet;

rules! {
    /// The restart analysis reads shell scripts. It cannot read Python, R or other languages. The answers about
    /// restarting are then yours alone. Go through the program with each question in mind before you say yes.
    BODY_NOT_CHECKED = "body-not-checked", Note, Runs, "The script's body was not checked.";
    /// The program can go on from where it stopped, but only if it is told to. No result is harmed, so the job stays
    /// suitable; but one that is often interrupted may never finish. [The page of programs](../programs/index.md) shows
    /// how to make each resume. Where that is set in a file which the checker cannot see, this is only a note.
    LOSES_PROGRESS = "loses-progress", Warning, Runs, "A restart can make the program start from the beginning.";
}

/// May the job use capacity that can be reclaimed? From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Suitability {
    Suitable,
    #[default]
    Unanswered,
    Doubtful,
    Unsuitable,
}

impl Suitability {
    pub fn label(self) -> &'static str {
        match self {
            Self::Suitable => "suitable",
            Self::Unanswered => "unanswered",
            Self::Doubtful => "doubtful",
            Self::Unsuitable => "unsuitable",
        }
    }
}

/// The flags' answer to the fourth question.
pub fn flags_allow(request: &Request) -> bool {
    request.is_time_limited() && request.has(Opt::Requeue)
}

pub fn suitability(answers: Answers, request: &Request, body: &Analysis) -> Suitability {
    if answers.has_no() || !flags_allow(request) || body.starts_server() {
        Suitability::Unsuitable
    } else if body.only_submits() {
        Suitability::Unanswered
    } else if body.has_hazard() {
        Suitability::Doubtful
    } else if answers.vouch() && !body.is_pending {
        Suitability::Suitable
    } else {
        Suitability::Unanswered
    }
}

/// A line that speaks for a yes.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub question: Question,
    pub span: Span,
    pub text: &'static str,
}

/// A command that starts a program which does work.
#[derive(Clone, Debug)]
pub struct Launch {
    pub span: Span,
    /// The name of its row in the table.
    pub program: Option<String>,
    /// What it lacks in order to resume, if that can simply be added.
    pub resume_option: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// A shell script's body was followed to its end.
    pub checked: bool,
    /// There is a body, and its analysis is left for later.
    pub is_pending: bool,
    pub hazards: Vec<Finding>,
    /// Worth knowing, but no danger to results.
    pub remarks: Vec<Finding>,
    pub evidence: Vec<Evidence>,
    /// The hazards that comments have silenced.
    pub silenced: Vec<&'static Rule>,
    pub signal_trap: Option<Span>,
    /// The signals that have a handler, as `signal_name` writes them.
    pub trapped: BTreeSet<String>,
    /// A foreground program that keeps that trap from running.
    pub blocks_trap: Option<Span>,
    pub first_step: Option<Span>,
    pub programs: usize,
    /// In the order of the text, each once.
    pub launches: Vec<Launch>,
    pub writes_home: bool,
    /// The last name of each folder that it makes.
    pub made_folders: BTreeSet<String>,
    /// The programs that it runs and that the table describes, and those that it does not.
    pub known: BTreeSet<String>,
    pub unknown: BTreeSet<String>,
}

impl Analysis {
    pub fn has_hazard(&self) -> bool {
        !self.hazards.is_empty()
    }

    /// Something of the body was not read, whatever the cause.
    pub fn has_gap(&self) -> bool {
        let gaps = [&UNREAD, &UNSEEN_COMMANDS, &ONLY_SUBMITS, &BODY_NOT_CHECKED];
        let mut findings = self.hazards.iter().chain(&self.remarks);
        findings.any(|finding| gaps.iter().any(|gap| finding.is(gap)))
    }

    pub fn only_submits(&self) -> bool {
        matches!(self.hazards.as_slice(), [only] if only.is(&ONLY_SUBMITS))
    }

    pub fn starts_server(&self) -> bool {
        self.hazards
            .iter()
            .any(|hazard| hazard.is(&hazards::server::SERVER))
    }
}

/// One spelling for a signal: `USR1` for `10` and `sigusr1`.
pub fn signal_name(written: &str) -> String {
    match written.to_ascii_uppercase().trim_start_matches("SIG") {
        "10" => "USR1",
        "12" => "USR2",
        "15" => "TERM",
        name => name,
    }
    .into()
}
