//! The cards for pending reasons, errors and the messages in a log.

use super::answer::Statement;
use crate::engine::aftermath::messages::{Outlook, Role};
use crate::engine::aftermath::reasons::{Explanation, Unknown, Waiting};
use crate::widgets::parts::Tone;

const JOBS_NAMED: usize = 8;

pub fn statements(waiting: &Waiting) -> Vec<Statement> {
    let explanations = waiting.explanations.iter().enumerate();
    let mut statements: Vec<Statement> = explanations.map(statement).collect();
    statements.extend(waiting.unknown.iter().map(unknown));
    if let (Some(sentence), Some(first)) = (waiting.summary(), statements.first()) {
        statements.insert(0, Statement::new(first.tone, "In short", &sentence));
    }
    statements
}

fn statement((rank, entry): (usize, &Explanation)) -> Statement {
    let tone = match (entry.outlook, entry.role) {
        (Outlook::Helps, _) => Tone::Yes,
        (Outlook::MayHelp | Outlook::Unknown, _) => Tone::Open,
        (_, Role::Note) => Tone::Idle,
        (_, Role::Hint | Role::Unanswered | Role::Interruption) => Tone::Open,
        _ if rank > 0 && entry.role.is_of_a_run() && entry.jobs.is_empty() => Tone::Idle,
        _ => Tone::No,
    };
    let outlook = entry
        .outlook
        .in_words()
        .filter(|_| entry.role == Role::Pending);
    let lead = outlook.or(entry.hedge());
    let mut statement = Statement::new(tone, &label(rank, entry), lead.unwrap_or(entry.meaning));
    statement
        .paragraphs
        .extend(lead.map(|_| entry.meaning.into()));
    statement.paragraphs.extend(entry.here.clone());
    let quote = entry.quote.as_ref();
    Statement {
        quote: quote.map(|quote| format!("Line {}: {}", quote.line, quote.text)),
        remedy: Some(entry.remedy.clone()),
        docs: entry.docs.map(String::from),
        ..statement
    }
}

fn label(rank: usize, entry: &Explanation) -> String {
    let kind = match entry.role {
        Role::Pending => entry.title,
        Role::Refusal | Role::GeneralRefusal => "Refused, so waiting will not help",
        Role::Unanswered => "No answer from Slurm",
        Role::Note => "Note",
        _ if rank > 0 && entry.jobs.is_empty() => "Also in the log",
        Role::Ending | Role::Interruption => "Why it stopped",
        Role::Hint => "No sure cause",
        _ => "What went wrong",
    };
    let (named, others) = entry.jobs.split_at(entry.jobs.len().min(JOBS_NAMED));
    match (named, others.len()) {
        ([], _) => kind.into(),
        ([job], _) => format!("{kind} · job {job}"),
        (jobs, 0) => format!("{kind} · jobs {}", jobs.join(", ")),
        (jobs, more) => format!("{kind} · jobs {} and {more} more", jobs.join(", ")),
    }
}

fn unknown(unknown: &Unknown) -> Statement {
    Statement {
        quote: Some(unknown.text.clone()),
        ..Statement::new(Tone::Open, "Not explained", unknown.advice())
    }
}
