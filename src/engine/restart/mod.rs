//! Checks the four restart-safety answers against a script's body.
//!
//! `interpret` follows the script once and records what it does as a `Trace`; each file in `hazards` looks for one
//! pattern in that trace.

mod budget;
mod builtins;
mod clash;
mod conditions;
mod expand;
mod files;
pub mod hazards;
mod index;
mod interpret;
mod paths;
mod patterns;
mod programs;
mod questions;
mod strings;
mod trace;

pub use budget::Budget;
pub use questions::{Answers, AnswersError, Question};

use super::finding::{Finding, rules};
use super::policy::Policy;
use super::request::{Opt, Request, shebang};
use crate::engine::order::sort_by_rank;

use super::shell;
use super::text::{Excerpt, Span, code};
use budget::Gap;
use std::collections::BTreeSet;
use trace::{Act, Trace};

rules! {
    /// The restart analysis reads shell scripts. It cannot read Python, R or other languages. The answers about
    /// restarting are then yours alone. Go through the program with each question in mind before you say yes.
    BODY_NOT_CHECKED = "body-not-checked", Note, Runs, "The script's body was not checked.";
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
    pub signal_trap: Option<Span>,
    /// The signals that have a handler, as `signal_name` writes them.
    pub trapped: BTreeSet<String>,
    /// A foreground program that keeps that trap from running.
    pub blocks_trap: Option<Span>,
    pub first_step: Option<Span>,
    pub programs: usize,
    pub writes_home: bool,
}

impl Analysis {
    pub fn has_hazard(&self) -> bool {
        !self.hazards.is_empty()
    }

    /// Something of the body was not read, whatever the cause.
    pub fn has_gap(&self) -> bool {
        self.hazards
            .iter()
            .chain(&self.remarks)
            .any(|finding| finding.is(&hazards::unread::UNREAD) || finding.is(&BODY_NOT_CHECKED))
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

pub fn analyse(source: &Excerpt, policy: &Policy, budget: &mut Budget) -> Analysis {
    if let Some(language) = shebang::other_language(&source.text) {
        let note = BODY_NOT_CHECKED.says(format!(
            "Body not checked: the script is run by {}, and only Bourne-style shells are read.",
            code(language)
        ));
        let first_line = Span::new(0, source.text.lines().next().unwrap_or_default().len());
        return Analysis {
            remarks: vec![note.at(source.span(first_line))],
            ..Analysis::default()
        };
    }
    let errexit = shebang::words(&source.text)
        .iter()
        .any(|word| word.starts_with('-') && !word.starts_with("--") && word.contains('e'));
    follow(&source.text, errexit, policy, budget, &|span| {
        source.span(span)
    })
}

/// For `--wrap`, where every finding points at the option.
pub fn analyse_command(
    command: &str,
    span: Span,
    policy: &Policy,
    budget: &mut Budget,
) -> Analysis {
    follow(command, false, policy, budget, &|_| span)
}

fn follow(
    text: &str,
    errexit: bool,
    policy: &Policy,
    budget: &mut Budget,
    locate: &dyn Fn(Span) -> Span,
) -> Analysis {
    let script = shell::parse(text);
    let for_hazards = budget.reserve();
    let trace = interpret::run(text, &script, errexit, policy, budget.clone());
    let ran_out_following = trace.budget.is_spent();
    trace.budget.restore(for_hazards);
    let mut analysis = summarise(&trace);
    for hazard in hazards::ALL {
        (hazard.find)(&trace, &mut analysis);
    }
    let ran_out =
        (ran_out_following || trace.budget.is_spent()).then_some((Span::at(0), Gap::TooMuch));
    let gap = script
        .problem
        .map(|problem| (problem.span, Gap::Syntax(problem.error)))
        .or(trace.gap)
        .or(ran_out);
    *budget = trace.budget;
    analysis.checked = gap.is_none() && !script.commands.is_empty();
    if let Some((span, gap)) = gap {
        // What was not read may hold anything, so it counts against the script.
        let message = format!("Body not checked to its end: {}.", gap.in_words());
        analysis
            .hazards
            .push(hazards::unread::UNREAD.says(message).at(span));
    }
    sort_by_rank(&mut analysis.hazards, |hazard| {
        hazard.span.map_or(0, |span| span.start as u64)
    });
    analysis
        .hazards
        .dedup_by(|one, other| one.span == other.span && one.is(other.rule));
    analysis.evidence.dedup_by_key(|evidence| evidence.span);
    for finding in analysis.hazards.iter_mut().chain(&mut analysis.remarks) {
        finding.span = finding.span.map(locate);
    }
    for evidence in &mut analysis.evidence {
        evidence.span = locate(evidence.span);
    }
    for span in [
        &mut analysis.signal_trap,
        &mut analysis.blocks_trap,
        &mut analysis.first_step,
    ] {
        *span = span.map(locate);
    }
    analysis
}

fn summarise(trace: &Trace) -> Analysis {
    let programs = || {
        trace
            .events
            .iter()
            .filter(|event| event.act == Act::Work && !event.in_trap)
    };
    let blocker = |&(_, set_at): &(Span, usize)| {
        trace
            .events
            .iter()
            .skip(set_at)
            .find(|event| event.act == Act::Work && !event.in_trap && !event.background)
    };
    Analysis {
        signal_trap: trace.signal_trap.map(|(span, _)| span),
        blocks_trap: trace
            .signal_trap
            .as_ref()
            .and_then(blocker)
            .map(|event| event.span),
        trapped: trace.trapped.clone(),
        first_step: trace.first_step,
        programs: programs().count(),
        writes_home: trace
            .events
            .iter()
            .any(|event| event.writes() && event.path.starts_with("${HOME}")),
        ..Analysis::default()
    }
}
