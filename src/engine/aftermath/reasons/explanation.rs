//! One message, with what it means here.

use super::here;
use crate::engine::aftermath::messages::{Code, Message, Outlook, Role, Topic};
use crate::engine::aftermath::public_name;
use crate::engine::policy::{Partition, Policy};

/// What the key of a refusing code starts with.
pub(super) const REFUSED: &str = "refused:";
const HEDGE: &str = "This may be harmless: a job can go on after such a line.";
/// Parts of Slurm's codes, and what they stand for. A code can end in `PerNode`, so nodes come last.
const RESOURCES: &[(&str, &str)] = &[
    ("Cpu", "number of CPUs"),
    ("Mem", "memory"),
    ("GRES", "number of GPUs, or other `--gres`"),
    ("License", "number of licences"),
    ("BB", "burst buffer"),
    ("Node", "number of nodes"),
];
/// In characters.
const LONGEST_QUOTE: usize = 240;

#[derive(Clone, Debug)]
pub struct Explanation<'a> {
    /// That of the table's entry. Empty for a message of the policy's.
    pub name: &'static str,
    /// Slurm's code or wording, or else a name. It is never the reader's text.
    pub reason: &'a str,
    pub title: &'a str,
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
    /// What a link knows it by. It has none of the reader's text.
    pub(super) key: String,
    /// The number of the line that decides its rank. 0 for a listed job.
    pub(super) position: usize,
    /// How many lines above it are a program's own output.
    pub(super) output_above: usize,
    /// The program did not get past its line.
    pub(super) is_fatal: bool,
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
        let reason = wording.filter(|_| is_by_wording).unwrap_or(message.name);
        Self {
            name: message.name,
            reason,
            title: if message.title.is_empty() {
                reason
            } else {
                message.title
            },
            role: message.role,
            outlook: message.outlook,
            meaning: message.cause,
            remedy: with_resource(message.remedy, ""),
            jobs: Vec::new(),
            partition: None,
            here: None,
            docs: None,
            quote: None,
            key: message.name.into(),
            position: 0,
            output_above: 0,
            is_fatal: message.role == Role::Crash,
            topic: message.topic,
        }
    }

    pub(super) fn of_code(code: Code) -> Self {
        Self {
            reason: code.word,
            title: code.word,
            remedy: with_resource(code.message.remedy, code.word),
            key: format!("({})", code.word),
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
            remedy: with_resource(remedy, code.word),
            key: format!("{REFUSED} {}", code.word),
            ..Self::of_code(code)
        }
    }

    pub(super) fn in_partition(mut self, partition: Option<&'a Partition>) -> Self {
        if let Some(partition) = partition {
            self.key += &format!(" {}", public_name(partition));
        }
        Self { partition, ..self }
    }

    pub(super) fn add_what_holds_here(&mut self, policy: &Policy) {
        if let (None, Some(topic)) = (&self.here, self.topic) {
            self.here = here::on_this_cluster(topic, self.partition, policy);
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.key == other.key
    }

    pub(super) fn absorb(&mut self, later: Self) {
        self.jobs.extend(later.jobs);
        // Of a job that was stopped several times, the last time counts.
        if self.role <= Role::Interruption {
            self.position = self.position.max(later.position);
        }
        let is_exception = later.is_fatal && later.role == Role::Fault;
        if later.role < self.role || is_exception {
            self.role = later.role;
            self.is_fatal = later.is_fatal;
            self.position = later.position;
            self.output_above = later.output_above;
            self.quote = later.quote;
        }
    }

    /// What must be said before its meaning.
    pub fn hedge(&self) -> Option<&'static str> {
        (self.role == Role::Hint).then_some(HEDGE)
    }

    /// Its meaning, and whether waiting helps.
    pub fn in_short(&self) -> String {
        let sentences = [self.hedge(), Some(self.meaning), self.outlook.in_words()];
        Vec::from_iter(sentences.into_iter().flatten()).join(" ")
    }
}

fn with_resource(remedy: &str, code: &str) -> String {
    let named = RESOURCES.iter().find(|(part, _)| code.contains(part));
    remedy.replace("RESOURCE", named.map_or("request", |&(_, words)| words))
}
