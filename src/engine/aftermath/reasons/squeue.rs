//! Reads `squeue`, with any columns and with or without its header.

use super::Reader;
use super::listed::{Listed, PENDING, is_state, state_among};
use super::record::{Record, UNLISTED_QOS};
use crate::engine::aftermath::printed_partition;
use crate::engine::shell::after_prompt;
use crate::engine::table::{Column, Row, Table, TableError, filled_lines, has_queue_header};
use crate::engine::text::split_while;
use crate::engine::units::Duration;

const STATE: &[Column] = &[Column::ShortState, Column::State];
const TIME_LIMIT: &[Column] = &[Column::TimeLimitInQueue, Column::TimeLimitCut];
/// What `squeue` prints for an empty value.
const NULL: &str = "(null)";
/// A row with more words than this is searched no further.
const MOST_CELLS: usize = 200;

impl Reader<'_> {
    pub(super) fn read_squeue(&mut self, text: &str) -> Result<(), TableError> {
        if !has_queue_header(text) {
            self.read_bare_rows(text);
            return Ok(());
        }
        let Some(table) = Table::of_queue(text)? else {
            return Ok(());
        };
        self.waiting.is_list = table.header.has(Column::JobId);
        for row in &table.rows {
            if let Some(job) = self.job_in(&table, row) {
                self.taken.insert(row.line);
                match self.overlong(&table, row, &job) {
                    Some(record) => self.add_held_against_policy(&job, &record),
                    None => self.add_listed(&job),
                }
            }
        }
        Ok(())
    }

    fn job_in<'t>(&self, table: &Table<'t>, row: &Row<'t>) -> Option<Listed<'t>> {
        let header = &table.header;
        let cells = Cells::of(table, row);
        let near =
            |columns: &[Column]| Some(cells.near(header.position(header.first_of(columns)?)?));
        let id = match near(&[Column::JobId]) {
            Some(cells) => cells.iter().copied().find(|cell| is_job_id(cell))?,
            None => "",
        };
        let state = near(STATE).map(|near| state_among(near, cells.all));
        let reason = match (near(&[Column::Reason]), near(&[Column::NodeListOrReason])) {
            (Some(cells), _) => self.reason_among(cells),
            (None, Some(cells)) => bracketed(cells),
            (None, None) => String::new(),
        };
        let shows_nodes = reason.is_empty() && header.has(Column::NodeListOrReason);
        let state = match state {
            Some(Some(state)) => state.into(),
            // Prose below the table has no state.
            Some(None) if id.is_empty() || self.by_reason(&reason).is_none() => return None,
            None if id.is_empty() && !cells.fit() && self.by_reason(&reason).is_none() => {
                return None;
            }
            _ if shows_nodes => "RUNNING".into(),
            _ => String::new(),
        };
        let partitions = near(&[Column::Partition]).unwrap_or_default();
        Some(Listed {
            id,
            partition: self.partition_among(partitions),
            state,
            reason,
            exit: 0,
        })
    }

    /// The fields of a job that asks for more time than its partition allows. Its size is taken to be the least.
    fn overlong<'t>(&self, table: &Table<'t>, row: &Row<'t>, job: &Listed) -> Option<Record<'t>> {
        let cells = Cells::of(table, row);
        let near = |column| Some(cells.near(table.header.position(column)?));
        let limit = self
            .policy
            .time_limit(printed_partition(self.policy, job.partition)?)?;
        let is_over =
            |cell: &&&str| cell.contains(':') && Duration::from_slurm(cell) > Some(limit.value);
        let time = near(table.header.first_of(TIME_LIMIT)?)?
            .iter()
            .find(is_over)?;
        let qos = match near(Column::Qos) {
            Some(&[qos]) => qos,
            _ => UNLISTED_QOS,
        };
        Some(Record(vec![
            ("JobState", PENDING),
            ("TimeLimit", time),
            ("NumNodes", "1"),
            ("NumCPUs", "1"),
            ("QOS", qos),
        ]))
    }

    /// Rows without a header are told by their job's number, and a state or a reason in brackets.
    fn read_bare_rows(&mut self, text: &str) {
        let mut jobs = Vec::new();
        let mut other_lines = 0;
        let lines = filled_lines(text).filter(|line| !self.taken.contains(&line.number));
        for line in lines.filter(|line| after_prompt(line.text).is_none()) {
            match self.bare_row(line.text) {
                Some(job) => jobs.push((line.number, job)),
                None => other_lines += 1,
            }
        }
        // A log has such lines by chance.
        if jobs.len() < other_lines {
            return;
        }
        for (number, job) in jobs {
            self.taken.insert(number);
            let is_step = job.id.contains('.');
            if !is_step {
                self.add_listed(&job);
            }
        }
    }

    fn bare_row<'t>(&self, line: &'t str) -> Option<Listed<'t>> {
        // A line of a log can start with a number, and end in Slurm's `CANCELLED AT`.
        if line.contains("error: ") || line.ends_with("***") {
            return None;
        }
        let mut words = line.split([' ', '\t', '|']).filter(|word| !word.is_empty());
        let id = words.next().filter(|word| is_job_id(word))?;
        let cells: Vec<&str> = words.take(MOST_CELLS).collect();
        let state = cells.iter().position(|cell| is_state(cell));
        let mut reason = bracketed(&cells);
        if reason.is_empty() {
            let after_state = cells.get(state? + 1..).unwrap_or_default();
            reason = self.known_reason_among(after_state).unwrap_or_default();
        } else if state.is_none() {
            self.by_reason(&reason)?;
        }
        Some(Listed {
            id,
            partition: self.partition_among(&cells),
            state: state
                .and_then(|at| cells.get(at))
                .copied()
                .unwrap_or_default()
                .into(),
            reason,
            exit: 0,
        })
    }

    fn reason_among(&self, cells: &[&str]) -> String {
        let whole = || cells.join(" ").trim().to_owned();
        match cells {
            [_] => whole(),
            _ => self.known_reason_among(cells).unwrap_or_else(whole),
        }
    }

    /// The words from the first that starts a known reason.
    fn known_reason_among(&self, cells: &[&str]) -> Option<String> {
        let whole = cells.join(" ");
        let by_wording = self
            .by_reason(&whole)
            .filter(|its| self.codes.exactly(its.reason).is_none());
        if by_wording.is_some() {
            return Some(whole);
        }
        // A job's name is rarely spelled with Slurm's capitals.
        let is_code = |cell: &&&str| {
            let known = self.by_reason(cell);
            cell.starts_with(|c: char| c.is_ascii_uppercase()) && known.is_some()
        };
        cells.iter().find(is_code).map(|&cell| cell.into())
    }

    fn partition_among<'t>(&self, cells: &[&'t str]) -> &'t str {
        let mut cells = cells.iter().map(|cell| cell.trim());
        let is_listed = |cell: &&str| printed_partition(self.policy, cell).is_some();
        cells.find(is_listed).unwrap_or_default()
    }
}

/// Where spaces separate the cells, a name can add some and an empty value takes one away.
struct Cells<'r, 't> {
    all: &'r [&'t str],
    titles: usize,
}

impl<'r, 't> Cells<'r, 't> {
    fn of(table: &Table, row: &'r Row<'t>) -> Self {
        Self {
            all: row.cells.get(..MOST_CELLS).unwrap_or(&row.cells),
            titles: table.header.titles.len(),
        }
    }

    fn fit(&self) -> bool {
        self.all.len() == self.titles
    }

    /// Those that may belong to the column at this position.
    fn near(&self, position: usize) -> &'r [&'t str] {
        let count = self.all.len();
        let first = position.saturating_sub(self.titles.saturating_sub(count));
        let last = if position == 0 {
            0
        } else {
            position + count.saturating_sub(self.titles)
        };
        self.all.get(first..count.min(last + 1)).unwrap_or_default()
    }
}

pub(super) fn is_job_id(cell: &str) -> bool {
    let (number, rest) = split_while(cell.trim(), |c| c.is_ascii_digit());
    let is_in_id = |c: char| c.is_ascii_digit() || "_+-[],%:.".contains(c);
    let ends_well = rest.is_empty() || rest.starts_with(['_', '+', '.']);
    !number.is_empty() && ends_well && rest.chars().all(is_in_id)
}

/// What stands in the brackets that end a row, or nothing.
fn bracketed(cells: &[&str]) -> String {
    let opens = |cell: &&str| cell.trim().starts_with('(') && cell.trim() != NULL;
    let from_bracket = cells.iter().position(opens).and_then(|at| cells.get(at..));
    let text = from_bracket.unwrap_or_default().join(" ");
    // A name can have brackets of its own, which a figure then follows.
    let last = match text.rsplit_once(") ") {
        Some((_, rest)) if rest.contains(" (") => rest.split_once(" (").map(|(_, last)| last),
        _ => None,
    };
    last.unwrap_or(&text).trim().trim_matches(['(', ')']).into()
}
