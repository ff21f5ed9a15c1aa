//! All that the page shows of a paste, as plain data.

use super::{finished, waiting};
use crate::engine::aftermath::{self, Unexplained};
use crate::engine::finding::Finding;
use crate::engine::policy::Policy;
use crate::engine::table::Output;
use crate::widgets::parts::Tone;

pub const NOTHING_KNOWN: &str = "This text cannot show what happened to a job.";

#[derive(Clone, Default)]
pub enum Answer {
    #[default]
    Nothing,
    NothingKnown,
    /// With the cause.
    Unreadable(String),
    /// For another tool: the checker, if it is no output.
    Elsewhere(Option<Output>),
    Explained(Explained),
}

#[derive(Clone, Default)]
pub struct Explained {
    /// For screen readers.
    pub announcement: String,
    pub statements: Vec<Statement>,
    pub jobs: Vec<JobSummary>,
    pub findings: Vec<Finding>,
    /// Small print.
    pub remarks: Vec<String>,
}

/// What one card says.
#[derive(Clone)]
pub struct Statement {
    pub tone: Tone,
    pub label: String,
    pub sentence: String,
    /// The line that shows it.
    pub quote: Option<String>,
    pub paragraphs: Vec<String>,
    pub remedy: Option<String>,
    pub docs: Option<String>,
    pub next_time: Option<NextTime>,
}

impl Statement {
    /// Only the first sentence is the headline.
    pub fn new(tone: Tone, label: &str, text: &str) -> Self {
        let mut sentences = text.split_inclusive(". ");
        let sentence = sentences.next().unwrap_or_default().trim_end().into();
        let rest: String = sentences.collect();
        Self {
            tone,
            label: label.into(),
            sentence,
            quote: None,
            paragraphs: Vec::from_iter((!rest.is_empty()).then_some(rest)),
            remedy: None,
            docs: None,
            next_time: None,
        }
    }
}

/// A finished job, or an array.
#[derive(Clone)]
pub struct JobSummary {
    pub title: String,
    pub usage: String,
    pub next_time: Option<NextTime>,
    pub caveats: String,
}

#[derive(Clone)]
pub struct NextTime {
    pub lead: String,
    pub flags: String,
    /// With what the job had beside them, for the checker.
    pub request: String,
}

impl Answer {
    pub fn to(paste: &str, policy: &Policy) -> Self {
        if paste.trim().is_empty() {
            return Self::Nothing;
        }
        match aftermath::explain(paste, policy) {
            Ok(answer) => Self::Explained(Explained::of(answer, policy)),
            Err(Unexplained::Shares) => Self::Elsewhere(Some(Output::Shares)),
            Err(Unexplained::NothingKnown) if looks_like_a_job(paste) => Self::Elsewhere(None),
            Err(Unexplained::NothingKnown) => Self::NothingKnown,
            Err(why) => Self::Unreadable(why.to_string()),
        }
    }

    pub fn announcement(&self) -> String {
        match self {
            Self::Nothing => String::new(),
            Self::NothingKnown => NOTHING_KNOWN.into(),
            Self::Unreadable(cause) => cause.clone(),
            Self::Elsewhere(_) => "Another tool reads this.".into(),
            Self::Explained(explained) => explained.announcement.clone(),
        }
    }
}

impl Explained {
    fn of(answer: aftermath::Answer, policy: &Policy) -> Self {
        let mut explained = Self {
            announcement: answer.headline(),
            statements: waiting::statements(&answer.messages),
            ..Self::default()
        };
        if let Some(review) = answer.review {
            finished::add(review, policy, &mut explained);
        }
        if explained.statements.is_empty() {
            let sentence = explained.announcement.clone();
            explained
                .statements
                .push(Statement::new(Tone::Yes, "No reason to explain", &sentence));
        }
        explained
    }
}

fn looks_like_a_job(paste: &str) -> bool {
    paste.contains("sbatch ") || paste.contains("#SBATCH") || paste.starts_with('-')
}
