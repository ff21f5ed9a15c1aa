//! One message, with what it means here.

use super::here;
use crate::engine::aftermath::messages::{Code, Message, Outlook, Role, Topic};
use crate::engine::aftermath::public_name;
use crate::engine::policy::{Partition, Policy};

/// In a link, this and a name from the table stand for a line.
pub(super) const STAND_IN: &str = "Known message:";
/// What a refusal's line starts with.
pub(super) const REFUSING: &str = "sbatch: error:";
/// In characters.
const LONGEST_QUOTE: usize = 240;

#[derive(Clone, Debug)]
pub struct Explanation<'a> {
    /// That of the table's entry. Empty for a message of the policy's.
    pub name: &'static str,
    /// Slurm's code or wording, or else a name. It is never the reader's text.
    pub reason: &'a str,
    pub role: Role,
    pub outlook: Outlook,
    pub meaning: &'a str,
    pub remedy: String,
    pub jobs: Vec<String>,
    pub partition: Option<&'a Partition>,
    /// What the policy adds.
    pub here: Option<String>,
    /// The section of the site that explains it.
    pub docs: Option<&'a str>,
    pub quote: Option<Quote>,
    /// A line without the reader's text that is explained alike, for a link.
    pub stand_in: String,
    /// The number of the line that decides its rank. 0 for a listed job.
    pub(in crate::engine::aftermath) position: usize,
    pub(super) topic: Option<Topic>,
}

/// The line that shows it.
#[derive(Clone, Debug)]
pub struct Quote {
    pub line: usize,
    pub text: String,
}

impl Quote {
    /// Of a long line, the end: Slurm appends its words to an unfinished one.
    pub(super) fn of(line: usize, text: &str) -> Self {
        let text = text.trim();
        let start = text.char_indices().nth_back(LONGEST_QUOTE);
        let shown = match start.and_then(|(at, _)| text.get(at..)) {
            Some(end) => format!("…{end}"),
            None => text.into(),
        };
        let text = shown.replace(char::is_control, " ");
        Self { line, text }
    }
}

impl<'a> Explanation<'a> {
    pub(super) fn of(message: &'static Message) -> Self {
        let wording = message.wordings().next();
        let is_by_wording = !message.role.is_of_a_run() && message.role != Role::Note;
        Self {
            name: message.name,
            reason: wording.filter(|_| is_by_wording).unwrap_or(message.name),
            role: message.role,
            outlook: message.outlook,
            meaning: message.cause,
            remedy: message.remedy.into(),
            jobs: Vec::new(),
            partition: None,
            here: None,
            docs: None,
            quote: None,
            stand_in: format!("{STAND_IN} {}", message.name),
            position: 0,
            topic: message.topic,
        }
    }

    pub(super) fn of_code(code: Code) -> Self {
        Self {
            reason: code.word,
            stand_in: format!("({})", code.word),
            ..Self::of(code.message)
        }
    }

    /// For a code that Slurm gives as the ground of a refusal.
    pub(super) fn of_refusing_code(code: Code) -> Self {
        let remedy = match code.message.if_refused {
            "" if code.message.outlook == Outlook::Helps => "Submit it again when that has passed.",
            "" => code.message.remedy,
            remedy => remedy,
        };
        Self {
            role: Role::Refusal,
            outlook: Outlook::Refused,
            remedy: remedy.into(),
            stand_in: format!("{REFUSING} {}", code.word),
            ..Self::of_code(code)
        }
    }

    pub(super) fn in_partition(mut self, partition: Option<&'a Partition>) -> Self {
        if let Some(partition) = partition {
            self.stand_in += &format!(" {}", public_name(partition));
        }
        Self { partition, ..self }
    }

    pub(super) fn add_what_holds_here(&mut self, policy: &Policy) {
        if let (None, Some(topic)) = (&self.here, self.topic) {
            self.here = here::on_this_cluster(topic, self.partition, policy);
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.stand_in == other.stand_in
    }

    pub(super) fn absorb(&mut self, later: Self) {
        self.jobs.extend(later.jobs);
        // Of a job that was stopped several times, the last time counts.
        if self.role <= Role::Interruption {
            self.position = self.position.max(later.position);
        }
    }

    /// Its meaning, and whether waiting helps.
    pub fn in_short(&self) -> String {
        match self.outlook.in_words() {
            Some(outlook) => format!("{} {outlook}", self.meaning),
            None => self.meaning.into(),
        }
    }
}
