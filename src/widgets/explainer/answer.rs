//! All that the page shows of a paste, as plain data.

use super::{finished, waiting};
use crate::engine::finding::Finding;
use crate::engine::policy::Policy;
use crate::engine::table::{Output, recognise};
use crate::widgets::parts::Tone;

const NOT_KNOWN: &str = "This is not output that the explainer knows. Paste it with its header line, or the whole error message.";

#[derive(Clone, Default)]
pub enum Answer {
    #[default]
    Nothing,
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
    pub notices: Vec<String>,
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
    pub paragraphs: Vec<String>,
    pub remedy: Option<String>,
}

/// A finished job, or an array.
#[derive(Clone)]
pub struct JobSummary {
    pub title: String,
    pub usage: String,
    pub next_time: Option<NextTime>,
}

#[derive(Clone)]
pub struct NextTime {
    pub flags: String,
    /// With what the job had beside them, for the checker.
    pub request: String,
}

impl Answer {
    pub fn to(paste: &str, policy: &Policy) -> Self {
        if paste.trim().is_empty() {
            return Self::Nothing;
        }
        let explained = match recognise(paste) {
            Some(Output::Accounting) => finished::explain(paste, policy),
            Some(Output::Waiting) => waiting::explain(paste, policy),
            None if !looks_like_a_job(paste) => Err(NOT_KNOWN.into()),
            other => return Self::Elsewhere(other),
        };
        explained.map_or_else(Self::Unreadable, Self::Explained)
    }

    pub fn announcement(&self) -> String {
        match self {
            Self::Nothing => String::new(),
            Self::Unreadable(cause) => cause.clone(),
            Self::Elsewhere(_) => "Another tool reads this.".into(),
            Self::Explained(explained) => explained.announcement.clone(),
        }
    }
}

fn looks_like_a_job(paste: &str) -> bool {
    paste.contains("sbatch ") || paste.contains("#SBATCH") || paste.starts_with('-')
}
