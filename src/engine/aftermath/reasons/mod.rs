//! Why the jobs in a paste wait, were refused, or ended.

mod explanation;
mod here;
mod lines;
mod listed;
mod ranking;
mod record;
mod scontrol;
mod shared;
mod site;
mod squeue;
mod weight;

pub use explanation::{Explanation, Quote};

use super::messages::{Codes, Index, MESSAGES, Outlook, Role, with_job};
use crate::engine::policy::Policy;
use crate::engine::table::TableError;
use crate::engine::text;
use std::collections::BTreeSet;

const MOST_EXPLANATIONS: usize = 100;
const MOST_UNKNOWN_REASONS: usize = 20;

#[derive(Debug, Default)]
pub struct Waiting<'a> {
    /// The answer first.
    pub explanations: Vec<Explanation<'a>>,
    pub running: u64,
    pub unknown: Vec<Unknown>,
    /// The listed jobs whose reason is among those.
    unexplained_jobs: usize,
    /// It lists jobs, or has the header of such a list.
    pub is_list: bool,
}

/// A reason or error that the table does not have.
#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    pub text: String,
    /// It may be the start of several that the table has.
    pub is_cut: bool,
}

impl Unknown {
    pub fn advice(&self) -> &'static str {
        match self.is_cut {
            true => "This reason is cut short. Run `squeue --me -o \"%i %P %T %r\"`.",
            false => "This reason is not known here. Ask support.",
        }
    }
}

/// The state of reading one paste.
struct Reader<'a> {
    policy: &'a Policy,
    codes: Codes,
    wordings: Index,
    /// The numbers of the lines that are rows or records, whose words are no messages.
    taken: BTreeSet<usize>,
    /// How many listed jobs have been held against the policy.
    checks: usize,
    waiting: Waiting<'a>,
}

/// Explains the jobs that `squeue` or `scontrol` lists, and each message in the rest of the text.
pub fn explain<'a>(text: &str, policy: &'a Policy) -> Result<Waiting<'a>, TableError> {
    explain_beside(text, BTreeSet::new(), policy)
}

/// As `explain`, without the lines of these numbers.
pub(super) fn explain_beside<'a>(
    text: &str,
    taken: BTreeSet<usize>,
    policy: &'a Policy,
) -> Result<Waiting<'a>, TableError> {
    let numbered = MESSAGES.iter().enumerate();
    let mut wordings =
        numbered.flat_map(|(owner, message)| message.wordings().map(move |text| (owner, text)));
    let mut reader = Reader {
        policy,
        codes: Codes::all(),
        wordings: Index::new(&mut wordings),
        taken,
        checks: 0,
        waiting: Waiting::default(),
    };
    reader.read_shared(text);
    let shared = std::mem::take(&mut reader.waiting.explanations);
    let table = reader.read_squeue(text);
    reader.read_scontrol(text);
    reader.read_lines(text);
    ranking::settle(&mut reader.waiting);
    reader.waiting.explanations.splice(..0, shared);
    for explanation in &mut reader.waiting.explanations {
        explanation.add_what_holds_here(policy);
        if let [id] = explanation.jobs.as_slice() {
            explanation.remedy = with_job(&explanation.remedy, id);
        }
    }
    // A log can hold anything, also what looks like a broken table.
    if !reader.waiting.is_of_a_log() {
        table?;
    }
    Ok(reader.waiting)
}

impl<'a> Waiting<'a> {
    pub fn is_empty(&self) -> bool {
        self.explanations.is_empty() && self.unknown.is_empty() && !self.is_list
    }

    /// For a queue with several reasons, how many jobs need their owner's help.
    pub fn summary(&self) -> Option<String> {
        let listed = self.explanations.iter();
        let pending = listed.filter(|its| its.role == Role::Pending && !its.jobs.is_empty());
        pending.clone().nth(1)?;
        let count = |outlook| {
            let of_outlook = pending.clone().filter(|its| its.outlook == outlook);
            let explained: usize = of_outlook.map(|its| its.jobs.len()).sum();
            match outlook {
                Outlook::Unknown => explained + self.unexplained_jobs,
                _ => explained,
            }
        };
        let kinds = [
            (Outlook::Useless, "will not start by waiting"),
            (Outlook::MayHelp, "may start by waiting"),
            (Outlook::Unknown, "cannot be judged from this output"),
            (Outlook::Helps, "will start by waiting"),
        ];
        let all: usize = kinds.iter().map(|&(outlook, _)| count(outlook)).sum();
        let part =
            |(outlook, words)| (count(outlook) > 0).then(|| format!("{} {words}", count(outlook)));
        let parts: Vec<String> = kinds.into_iter().filter_map(part).collect();
        Some(format!(
            "Of {all} waiting jobs, {}.",
            text::listed(&parts, "and")
        ))
    }

    /// In a line, not of a listed job. An interrupted job may have run again.
    pub(super) fn shows_an_error(&self) -> bool {
        let of_lines = self.explanations.iter().filter(|its| its.jobs.is_empty());
        let mut roles = of_lines.map(|its| its.role);
        roles.any(|role| role.is_of_a_run() && !matches!(role, Role::Interruption | Role::Hint))
    }

    pub(super) fn is_of_a_log(&self) -> bool {
        let mut all = self.explanations.iter();
        all.any(|its| its.role.is_of_a_run() && its.position > 0)
    }

    /// One that is there already only gains its jobs.
    fn add(&mut self, new: Explanation<'a>) {
        let has_room = self.explanations.len() < MOST_EXPLANATIONS;
        match self.explanations.iter_mut().find(|its| its.is_like(&new)) {
            Some(known) => known.absorb(new),
            None if has_room => self.explanations.push(new),
            None => {}
        }
    }

    fn add_unknown(&mut self, unknown: Unknown) {
        if self.unknown.len() < MOST_UNKNOWN_REASONS && !self.unknown.contains(&unknown) {
            self.unknown.push(unknown);
        }
    }
}
