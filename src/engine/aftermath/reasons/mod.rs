//! Why the jobs in a paste wait, or were refused.

mod here;

use super::printed_partition;
use crate::engine::policy::{Partition, Policy};
use crate::engine::table::reasons::{self, Found, Outlook, Source};
use crate::engine::table::{Column, Header, Row, Table, TableError};
use std::collections::BTreeMap;

/// Of a paste that is not a table.
const MOST_LINES: usize = 10_000;
const MOST_EXPLANATIONS: usize = 100;
const MOST_UNKNOWN_REASONS: usize = 20;
const RUNNING_STATES: &[&str] = &["R", "RUNNING", "CG", "COMPLETING"];

/// One reason in one partition.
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

#[derive(Debug, Default)]
pub struct Waiting<'a> {
    pub explanations: Vec<Explanation<'a>>,
    pub running: u64,
    /// Reasons that the table does not have.
    pub unknown: Vec<String>,
}

/// Explains the output of `squeue`, or else each reason and error message in the text.
pub fn explain<'a>(text: &str, policy: &'a Policy) -> Result<Waiting<'a>, TableError> {
    Ok(match Table::find(text, Column::SQUEUE_MARKS)? {
        Some(table) => explain_queue(&table, policy),
        None => explain_messages(text, policy),
    })
}

fn explain_messages<'a>(text: &str, policy: &'a Policy) -> Waiting<'a> {
    let mut waiting = Waiting::default();
    let lines = text.split(['\n', '\r']);
    let filled = lines.filter(|line| !line.trim().is_empty());
    for line in filled.take(MOST_LINES) {
        if let Some(found) = reasons::find(line, Source::FreeText) {
            let mut words = line.split([' ', '=']);
            let partition = words.find_map(|word| policy.partition(word));
            waiting.explanation_of(&found, partition, policy);
        }
    }
    waiting
}

fn explain_queue<'a>(table: &Table, policy: &'a Policy) -> Waiting<'a> {
    let mut waiting = Waiting::default();
    // A long queue repeats a few reasons, so each is looked up once.
    let mut looked_up = BTreeMap::new();
    for row in &table.rows {
        let job = row.cell(Column::JobId);
        if table.header.has(Column::JobId) && !job.starts_with(|c: char| c.is_ascii_digit()) {
            continue;
        }
        let Some(reason) = printed_reason(&table.header, row) else {
            waiting.running += 1;
            continue;
        };
        let found = looked_up
            .entry(reason.clone())
            .or_insert_with(|| reasons::find(&reason, Source::ReasonCell));
        let Some(found) = found else {
            waiting.add_unknown(reason);
            continue;
        };
        let partition = printed_partition(policy, row.cell(Column::Partition));
        if let Some(explanation) = waiting.explanation_of(found, partition, policy)
            && !job.is_empty()
        {
            explanation.jobs.push(job.into());
        }
    }
    waiting
}

/// The row from its reason on. `None` if the job runs.
fn printed_reason(header: &Header, row: &Row) -> Option<String> {
    let column = header.first_of(&[Column::Reason, Column::NodeListOrReason]);
    let earliest = column.and_then(|column| header.position(column));
    let rest = row.cells.get(earliest.unwrap_or(0)..).unwrap_or_default();
    // A job's name can hold spaces, so the bracket is a surer mark than the column.
    if let Some(bracket) = rest.iter().position(|cell| cell.starts_with('(')) {
        return Some(rest.get(bracket..)?.join(" "));
    }
    let state = row.first_of(&[Column::ShortState, Column::State]);
    let is_waiting = header.has(Column::Reason) && !RUNNING_STATES.contains(&state);
    is_waiting.then(|| rest.join(" "))
}

impl<'a> Waiting<'a> {
    /// Adds the explanation if it is new. `None` if there is no room for it.
    fn explanation_of(
        &mut self,
        found: &Found,
        partition: Option<&'a Partition>,
        policy: &Policy,
    ) -> Option<&mut Explanation<'a>> {
        let name = |partition: Option<&'a Partition>| Some(&partition?.name);
        let position = self.explanations.iter().position(|known| {
            known.reason == found.words && name(known.partition) == name(partition)
        });
        if let Some(position) = position {
            return self.explanations.get_mut(position);
        }
        if self.explanations.len() >= MOST_EXPLANATIONS {
            return None;
        }
        let topic = found.topic();
        self.explanations.push(Explanation {
            reason: found.words.clone(),
            outlook: found.reason.outlook,
            meaning: found.reason.meaning,
            remedy: found.reason.remedy,
            jobs: Vec::new(),
            partition,
            here: topic.and_then(|topic| here::on_this_cluster(topic, partition, policy)),
        });
        self.explanations.last_mut()
    }

    fn add_unknown(&mut self, reason: String) {
        if self.unknown.len() < MOST_UNKNOWN_REASONS && !self.unknown.contains(&reason) {
            self.unknown.push(reason);
        }
    }
}
