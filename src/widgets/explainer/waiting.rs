//! The answer for jobs that wait, or were refused.

use super::answer::{Explained, Statement};
use crate::engine::aftermath::reasons::{self, Explanation};
use crate::engine::policy::Policy;
use crate::engine::table::reasons::Outlook;
use crate::engine::text::{code, counted};
use crate::widgets::parts::Tone;

const JOBS_NAMED: usize = 8;

pub fn explain(paste: &str, policy: &Policy) -> Result<Explained, String> {
    let waiting = reasons::explain(paste, policy).map_err(|error| error.to_string())?;
    let unknown = |reason: &String| {
        let reason = code(reason);
        format!("The reason {reason} is not one that the explainer knows. Ask support.")
    };
    let notices: Vec<String> = waiting.unknown.iter().map(unknown).collect();
    let mut statements: Vec<Statement> = waiting.explanations.iter().map(statement).collect();
    let announcement = match (waiting.explanations.first(), notices.first()) {
        (Some(first), _) => format!("{} {}", first.meaning, first.outlook.in_words()),
        (None, Some(notice)) => notice.clone(),
        (None, None) => {
            let running = counted(waiting.running, "job");
            let sentence = format!("Nothing here is waiting; {running} running.");
            statements.push(Statement {
                tone: Tone::Yes,
                label: "No reason to explain".into(),
                sentence: sentence.clone(),
                paragraphs: Vec::new(),
                remedy: None,
            });
            sentence
        }
    };
    Ok(Explained {
        announcement,
        statements,
        notices,
        ..Explained::default()
    })
}

fn statement(entry: &Explanation) -> Statement {
    let mut paragraphs = vec![entry.meaning.to_owned()];
    paragraphs.extend(entry.here.clone());
    Statement {
        tone: match entry.outlook {
            Outlook::Helps => Tone::Yes,
            Outlook::MayHelp => Tone::Open,
            Outlook::Useless | Outlook::Refused => Tone::No,
        },
        label: label(entry),
        sentence: entry.outlook.in_words().into(),
        paragraphs,
        remedy: Some(entry.remedy.into()),
    }
}

fn label(entry: &Explanation) -> String {
    let named = entry.jobs.get(..JOBS_NAMED).unwrap_or(&entry.jobs);
    match named {
        [] => entry.reason.clone(),
        [job] => format!("{} · job {job}", entry.reason),
        jobs => format!("{} · jobs {}", entry.reason, jobs.join(", ")),
    }
}
