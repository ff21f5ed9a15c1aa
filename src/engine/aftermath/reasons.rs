//! Why a job waits or was refused.

use super::efficiency::partition;
use crate::engine::policy::{Partition, Policy};
use crate::engine::table::{Table, cell};
use crate::engine::text::{among, code, glob_matches};

pub const SQUEUE_COLUMNS: &str = "st nodelist reason";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    Helps,
    MayHelp,
    Useless,
    Refused,
}

impl Outlook {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Helps => "Waiting will help.",
            Self::MayHelp => "Waiting may help.",
            Self::Useless => "Waiting will not help.",
            Self::Refused => "The job was refused, so waiting will not help.",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Explanation<'a> {
    /// Slurm's own words, without any name in them.
    pub reason: String,
    pub outlook: Outlook,
    pub meaning: &'static str,
    pub remedy: &'static str,
    pub jobs: Vec<String>,
    pub partition: Option<&'a Partition>,
    /// What the policy adds.
    pub here: Option<String>,
}

const TABLE: &str = include_str!("reasons.txt");

/// The table's first column, so that the job checker can tell a reason without downloading what each means.
#[expect(clippy::indexing_slicing, reason = "runs at compile time")]
static NAMES: [u8; TABLE.len()] = {
    let (mut names, mut from, mut to, mut in_name) = ([b'\n'; TABLE.len()], 0, 0, true);
    while from < TABLE.len() {
        let byte = TABLE.as_bytes()[from];
        in_name = byte == b'\n' || (in_name && byte != b'|');
        if in_name {
            names[to] = byte;
            to += 1;
        }
        from += 1;
    }
    names
};

pub fn is_in_line(line: &str) -> bool {
    row_for(
        line,
        false,
        str::from_utf8(&NAMES).unwrap_or_default().trim_end(),
    )
    .is_some()
}

/// The row for a line, and the reason as the line has it. Everyday words such as "Priority" count only where a reason
/// would stand, unless `expected`.
fn row_for<'a>(
    line: &'a str,
    expected: bool,
    table: &'static str,
) -> Option<(&'static str, &'a str)> {
    let lower = line
        .get(..line.len().min(2000))
        .unwrap_or(line)
        .to_ascii_lowercase();
    let placed = |word: &str| {
        expected
            || lower.trim() == word
            || ["(", "reason=", "reason: ", "error: "]
                .iter()
                .any(|lead| lower.contains(&format!("{lead}{word}")))
    };
    let camel = |word: &str| {
        word.chars().skip(1).any(|c| c.is_ascii_uppercase())
            && word.chars().any(|c| c.is_ascii_lowercase())
            && word != "TimeLimit"
    };
    let words = line
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| word.len() > 3)
        .take(200)
        .map(|word| (word, word.to_ascii_lowercase()));
    let words: Vec<(&str, String)> = words
        .filter(|(word, lower)| {
            placed(lower) || (camel(word) && !line.contains(&format!("{word}=")))
        })
        .collect();
    table
        .lines()
        .filter(|row| !row.starts_with('#'))
        .find_map(|row| {
            let name = row.split('|').next()?;
            let pattern = name.to_ascii_lowercase();
            let reason = if name.contains(' ') {
                lower.contains(&pattern).then_some(name)?
            } else {
                // A job's name can fit a wildcard too, and would then be shown and shared as a reason.
                let is_limit = |word: &str| {
                    ["qos", "assoc", "max"]
                        .iter()
                        .any(|start| word.starts_with(start))
                };
                words
                    .iter()
                    .find(|(_, word)| {
                        *word == pattern || (is_limit(word) && glob_matches(&pattern, word))
                    })?
                    .0
            };
            Some((row, reason))
        })
}

pub fn in_line(line: &str, expected: bool) -> Option<Explanation<'static>> {
    let (row, reason) = row_for(line, expected, TABLE)?;
    let mut cells = row.split('|').skip(1);
    let outlook = match cells.next()? {
        "yes" => Outlook::Helps,
        "maybe" => Outlook::MayHelp,
        "no" => Outlook::Useless,
        _ => Outlook::Refused,
    };
    Some(Explanation {
        reason: reason.into(),
        outlook,
        meaning: cells.next()?,
        remedy: cells.next()?,
        jobs: Vec::new(),
        partition: None,
        here: None,
    })
}

#[derive(Debug, Default)]
pub struct Waiting<'a> {
    pub explanations: Vec<Explanation<'a>>,
    pub running: u64,
    /// Reasons that the table does not have.
    pub unknown: Vec<String>,
}

pub fn explain<'a>(text: &str, policy: &'a Policy) -> Result<Waiting<'a>, String> {
    let mut waiting = Waiting::default();
    let Some(table) = Table::find(text, SQUEUE_COLUMNS)? else {
        for line in text
            .split(['\n', '\r'])
            .filter(|line| !line.trim().is_empty())
            .take(10_000)
        {
            let named = line
                .split([' ', '='])
                .find_map(|word| policy.partition(word));
            waiting.add(in_line(line, false), "", named, policy);
        }
        return Ok(waiting);
    };
    let (id, named, state) = (
        table.column("jobid"),
        table.column("partition"),
        table.column("st state"),
    );
    let last = table.column("reason nodelist(reason)");
    let mut known = std::collections::BTreeMap::new();
    for (_, cells) in table.rows.iter().filter(|(_, cells)| {
        id.is_none() || cell(cells, id).starts_with(|c: char| c.is_ascii_digit())
    }) {
        // A job's name can hold spaces, so the bracket is a surer mark than the column.
        let bracket = cells
            .iter()
            .enumerate()
            .position(|(at, cell)| Some(at) >= last && cell.starts_with('('));
        let reason = cells
            .get(bracket.or(last).unwrap_or(0)..)
            .unwrap_or_default()
            .join(" ");
        if bracket.is_none()
            && (table.column("reason").is_none()
                || among(cell(cells, state), "R RUNNING CG COMPLETING"))
        {
            waiting.running += 1;
            continue;
        }
        let entry = known
            .entry(reason.clone())
            .or_insert_with(|| in_line(&reason, true))
            .clone();
        if entry.is_none() && waiting.unknown.len() < 20 && !waiting.unknown.contains(&reason) {
            waiting.unknown.push(reason);
        }
        waiting.add(
            entry,
            cell(cells, id),
            partition(policy, cell(cells, named)),
            policy,
        );
    }
    Ok(waiting)
}

impl<'a> Waiting<'a> {
    fn add(
        &mut self,
        entry: Option<Explanation<'a>>,
        job: &str,
        partition: Option<&'a Partition>,
        policy: &Policy,
    ) {
        let Some(entry) = entry else { return };
        let same = |known: &Explanation| {
            known.reason == entry.reason
                && known.partition.map(|known| &known.name)
                    == partition.map(|partition| &partition.name)
        };
        if !self.explanations.iter().any(same) && self.explanations.len() < 100 {
            self.explanations.push(Explanation {
                partition,
                here: on_this_cluster(&entry.reason, partition, policy),
                ..entry.clone()
            });
        }
        if let Some(known) = self.explanations.iter_mut().find(|known| same(known)) {
            known.jobs.extend((!job.is_empty()).then(|| job.into()));
        }
    }
}

fn on_this_cluster(reason: &str, partition: Option<&Partition>, policy: &Policy) -> Option<String> {
    let reason = reason.to_ascii_lowercase();
    let about = |words: &str| words.split(',').any(|word| reason.contains(word));
    let each = |figure: &dyn Fn(&Partition) -> Option<String>, lead: &str| {
        let relevant = policy
            .partitions
            .iter()
            .filter(|known| partition.is_none_or(|named| named.name == known.name));
        let parts: Vec<String> = relevant
            .filter_map(|partition| {
                Some(format!("{}: {}", code(&partition.name), figure(partition)?))
            })
            .collect();
        (!parts.is_empty()).then(|| format!("{lead} {}.", parts.join("; ")))
    };
    if about("partitiontimelimit,time limit is") {
        each(
            &|partition| {
                Some(
                    partition
                        .submit_max_time
                        .or(partition.max_time)?
                        .shown(|time| time.in_words()),
                )
            },
            "The time limits here are",
        )
    } else if about("invalid partition") {
        each(
            &|partition| {
                partition
                    .summary
                    .as_ref()
                    .map(|summary| summary.trim_end_matches('.').into())
            },
            "The partitions here are",
        )
    } else if about("peruser") {
        each(
            &|partition| partition.per_user.in_words(),
            "One user may hold, in",
        )
    } else if about("peraccount,grp") {
        each(
            &|partition| partition.per_group.in_words(),
            "One group may hold, in",
        )
    } else if about("begintime")
        && partition.is_some_and(|partition| partition.preemption.is_some())
    {
        Some(
            "Jobs in this partition can be preempted, so it was probably requeued. It will start from its first line."
                .into(),
        )
    } else if reason == "priority" {
        Some(
            if policy.fairshare.is_some() {
                "Fair-share is part of priority here: recent heavy use lowers it, but never blocks a job."
            } else {
                "This cluster's policy describes no fair-share."
            }
            .into(),
        )
    } else {
        None
    }
}
