//! One answer for anything that Slurm printed about a job.

use super::efficiency::{self, Review};
use super::messages::Role;
use super::reasons::{self, Waiting};
use super::sacct::{self, SacctError, seff};
use crate::engine::limits;
use crate::engine::policy::Policy;
use crate::engine::table::{Output, TableError, recognise};
use crate::engine::text::counted;
use std::fmt;

/// A log can end with a table of what the job used, so there can be both parts.
#[derive(Debug)]
pub struct Answer<'a> {
    pub messages: Waiting<'a>,
    pub review: Option<Review<'a>>,
}

#[derive(Debug)]
pub enum Unexplained {
    Table(TableError),
    Sacct(SacctError),
    Shares,
    NothingKnown,
}

impl fmt::Display for Unexplained {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Table(error) => error.fmt(f),
            Self::Sacct(error) => error.fmt(f),
            Self::Shares => {
                f.write_str("This is `sshare` output; `clusterdocs fairshare` reads it.")
            }
            Self::NothingKnown => write!(
                f,
                "This text cannot show what happened to a job: it has no message that is known here, and is not the \
                 output of `sacct`, `squeue`, `seff` or `scontrol show job`. If it is a log, the job may have ended \
                 well, or a restart may have overwritten the cause. To see how each attempt ended, run `{}`.",
                sacct::COMMAND
            ),
        }
    }
}

impl std::error::Error for Unexplained {}

pub fn explain<'a>(text: &'a str, policy: &'a Policy) -> Result<Answer<'a>, Unexplained> {
    if text.len() > limits::OUTPUT_BYTES {
        return Err(Unexplained::Table(TableError::TooLarge));
    }
    let (mut records, fault) = match recognise(text) {
        Some(Output::Shares) => return Err(Unexplained::Shares),
        Some(Output::Accounting) => match sacct::parse(text) {
            Ok(records) => (Some(records), None),
            Err(error) => (None, Some(Unexplained::Sacct(error))),
        },
        _ => (seff::parse(text), None),
    };
    let taken = records.iter().flat_map(|its| its.lines.clone()).collect();
    let messages = reasons::explain_beside(text, taken, policy).map_err(Unexplained::Table)?;
    if let Some(fault) = fault.filter(|_| !messages.is_of_a_log()) {
        return Err(fault);
    }
    if records.is_none() && messages.is_empty() {
        return Err(Unexplained::NothingKnown);
    }
    let has_error_in_log = messages.shows_an_error();
    for job in records.iter_mut().flat_map(|its| &mut its.jobs) {
        job.last.has_error_in_log = has_error_in_log;
    }
    let review = records.map(|records| efficiency::review(records, policy));
    Ok(Answer { messages, review })
}

impl Answer<'_> {
    pub fn headline(&self) -> String {
        let first = self.messages.explanations.first();
        match (first, &self.review, self.messages.unknown.first()) {
            (Some(first), None, _) => first.in_short(),
            (Some(first), Some(_), _) if first.role < Role::Hint => first.in_short(),
            (_, Some(review), _) => review.headline(),
            (None, None, Some(unknown)) => unknown.advice().into(),
            (None, None, None) if self.messages.running == 0 => "This output lists no job.".into(),
            (None, None, None) => {
                let running = counted(self.messages.running, "job");
                format!("No job here is waiting; {running} running.")
            }
        }
    }

    /// A text that is explained alike, and has no name and no line of `text`, which this is the answer to.
    pub fn anonymous(&self, text: &str, policy: &Policy) -> String {
        let mut lines = self.messages.anonymous();
        if self.review.is_some() {
            lines.extend(match recognise(text) {
                Some(Output::Accounting) => sacct::anonymous(text, policy),
                _ => seff::anonymous(text),
            });
        }
        lines.join("\n")
    }
}
