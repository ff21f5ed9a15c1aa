//! Reads `sacct` into jobs with their attempts.

mod anonymous;
mod cells;
mod job;

pub use anonymous::anonymous;
pub use job::{Attempt, Job};

use crate::engine::table::{Column, Header, Row, Table, TableError};
use crate::engine::text::{code, number};
use crate::engine::units::{Duration, Memory};
use cells::{GPU_USE, GPUS, mebibytes, resource, seconds, state_word};
use std::collections::BTreeMap;
use std::fmt;

pub const COMMAND: &str = "sacct -D -P -S now-7days -o JobID,Partition,State,Elapsed,Timelimit,\
    TotalCPU,AllocCPUS,ReqMem,MaxRSS,NTasks,AllocTRES,TRESUsageInAve";

const ID: &[Column] = &[Column::JobId, Column::JobIdRaw];
const ELAPSED: &[Column] = &[Column::Elapsed, Column::ElapsedRaw];
const CPUS: &[Column] = &[Column::AllocCpus, Column::NCpus];

/// What the comparison needs: each column, followed by those that can stand in for it.
const NEEDED: &[&[Column]] = &[
    &[Column::State],
    ELAPSED,
    &[Column::TimeLimit],
    &[Column::TotalCpu],
    &[Column::AllocCpus, Column::NCpus, Column::AllocTres],
    &[Column::ReqMem, Column::AllocTres],
    &[Column::MaxRss],
];

#[derive(Debug)]
pub struct Records<'a> {
    pub jobs: Vec<Job<'a>>,
    pub missing_columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SacctError {
    Table(TableError),
    NoHeader,
    NotAFigure { line: usize, cell: String },
}

impl fmt::Display for SacctError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Table(error) => error.fmt(f),
            Self::NoHeader => write!(
                f,
                "No `sacct` header with a JobID column was found. Run `{COMMAND}`."
            ),
            Self::NotAFigure { line, cell } => write!(
                f,
                "Line {line}: {} is not a figure that `sacct` prints. Paste its output unchanged.",
                code(cell)
            ),
        }
    }
}

impl std::error::Error for SacctError {}

pub fn parse(text: &str) -> Result<Records<'_>, SacctError> {
    let table = job_table(text)?;
    let mut jobs: Vec<Job> = Vec::new();
    let mut positions: BTreeMap<&str, usize> = BTreeMap::new();
    for row in &table.rows {
        let printed = row.first_of(ID);
        let (id, step) = printed.split_once('.').unwrap_or((printed, ""));
        let known = positions.get(id).and_then(|&at| jobs.get_mut(at));
        if !step.is_empty() {
            if let Some(job) = known {
                add_step(&mut job.last, step, row)?;
            }
            continue;
        }
        let attempt = read_attempt(row)?;
        match known {
            // Ids that were cut short may differ in what is lost.
            Some(job) if !id.ends_with('+') => job.add(attempt),
            _ => {
                positions.insert(id, jobs.len());
                jobs.push(Job::new(id, attempt));
            }
        }
    }
    Ok(Records {
        jobs,
        missing_columns: missing_columns(&table.header),
    })
}

/// The table, with only the rows of jobs and their steps.
fn job_table(text: &str) -> Result<Table<'_>, SacctError> {
    let mut table = Table::find(text, Column::SACCT)
        .map_err(SacctError::Table)?
        .filter(|table| table.header.has_any(ID))
        .ok_or(SacctError::NoHeader)?;
    table.rows.retain(|row| is_job_id(row.first_of(ID)));
    Ok(table)
}

fn is_job_id(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains(' ')
}

fn missing_columns(header: &Header) -> Vec<Column> {
    NEEDED
        .iter()
        .filter(|columns| !header.has_any(columns))
        .filter_map(|columns| columns.first().copied())
        .collect()
}

fn read_attempt<'a>(row: &Row<'a>) -> Result<Attempt<'a>, SacctError> {
    let allocated = |name| resource(row.cell(Column::AllocTres), name).and_then(number);
    let cpus = figure(row, CPUS, number)?.or(allocated("cpu"));
    let nodes = number(row.cell(Column::NNodes))
        .or(allocated("node"))
        .unwrap_or(1.0);
    let out_of_memory = is_out_of_memory(row);
    let state = if out_of_memory {
        "OUT_OF_MEMORY"
    } else {
        state_word(row.cell(Column::State))
    };
    let limit = Duration::from_slurm(row.cell(Column::TimeLimit));
    Ok(Attempt {
        state,
        partition: row.cell(Column::Partition),
        elapsed: figure(row, ELAPSED, seconds)?,
        limit: limit.filter(|&limit| limit != Duration::UNLIMITED),
        cpus,
        cpu_seconds: figure(row, &[Column::TotalCpu], seconds)?,
        nodes: nodes.max(1.0),
        gpus: allocated(GPUS).unwrap_or(0.0),
        requested_memory: requested_memory(row, cpus, nodes)?,
        peak_memory: figure(row, &[Column::MaxRss], mebibytes)?,
        out_of_memory,
        ..Attempt::default()
    })
}

/// For the whole job.
fn requested_memory(row: &Row, cpus: Option<f64>, nodes: f64) -> Result<Option<f64>, SacctError> {
    // Before Slurm 21.08, ReqMem ended in `c` for each CPU or `n` for each node.
    let times = match row.cell(Column::ReqMem).chars().next_back() {
        Some('c') => cpus.unwrap_or(1.0),
        Some('n') => nodes,
        _ => 1.0,
    };
    let each = figure(row, &[Column::ReqMem], |cell| {
        Memory::fractional(cell.trim_end_matches(['c', 'n']))
    })?;
    let requested = each.map(|size| size * times).filter(|&size| size > 0.0);
    let allocated = resource(row.cell(Column::AllocTres), "mem").and_then(Memory::fractional);
    Ok(requested.or(allocated))
}

fn add_step(attempt: &mut Attempt, step: &str, row: &Row) -> Result<(), SacctError> {
    let tasks = number(row.cell(Column::NTasks));
    let largest_task = figure(row, &[Column::MaxRss], mebibytes)?;
    let memory = largest_task.map(|size| size * tasks.unwrap_or(1.0).max(1.0));
    if memory > attempt.peak_memory {
        attempt.peak_memory = memory;
    }
    let gpu_use = resource(row.cell(Column::TresUsageInAve), GPU_USE).and_then(number);
    if gpu_use > attempt.gpu_use {
        attempt.gpu_use = gpu_use;
    }
    let is_from_srun = number(step).is_some();
    attempt.tasks_unknown |= tasks.is_none() && is_from_srun && attempt.cpus > Some(1.0);
    attempt.several_tasks |= tasks > Some(1.0);
    attempt.out_of_memory |= is_out_of_memory(row);
    Ok(())
}

/// The default width cuts the state to `OUT_OF_ME+`.
fn is_out_of_memory(row: &Row) -> bool {
    let state = row.cell(Column::State).to_ascii_uppercase();
    state.starts_with("OUT_OF_ME")
}

/// The figure in the first of these columns. `None` where `sacct` has none, or has cut it short.
fn figure(
    row: &Row,
    columns: &[Column],
    read: fn(&str) -> Option<f64>,
) -> Result<Option<f64>, SacctError> {
    let cell = row.first_of(columns);
    if matches!(cell, "" | "INVALID") || cell.ends_with(['+', '?']) {
        return Ok(None);
    }
    match read(cell) {
        Some(figure) => Ok(Some(figure)),
        None => Err(SacctError::NotAFigure {
            line: row.line,
            cell: cell.into(),
        }),
    }
}
