//! Reads `sacct` into jobs with their attempts.

mod anonymous;
mod cells;
mod ending;
mod job;
mod memory;
pub mod seff;
mod step;

pub use anonymous::anonymous;
pub use cells::exit_code;
pub use ending::NEARLY_ALL;
pub use job::{Attempt, Job};
pub use memory::SHORTEST_SAMPLED;

use crate::engine::table::{Column, Header, Row, Table, TableError};
use crate::engine::text::{before, code, number};
use crate::engine::units::{Duration, Memory};
use cells::{
    CANCELLED_BY_SLURM, GPU_USE, GPUS, UNKNOWN_STATE, canceller, known_state, mebibytes, moment,
    resource, seconds,
};
use std::collections::BTreeMap;
use std::fmt;
use step::{Kind, Sorter, Step};

pub const COMMAND: &str = "sacct -D -P -S now-7days -o JobID,Partition,State,Elapsed,Timelimit,\
    TotalCPU,AllocCPUS,ReqMem,MaxRSS,NTasks,AllocTRES,TRESUsageInAve,ExitCode,Start,End";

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
    /// The numbers of the lines that they were read from.
    pub(super) lines: Vec<usize>,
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
    let mut sorter = Sorter::default();
    let mut latest = 0;
    for row in &table.rows {
        let id = before(row.first_of(ID), '.');
        // Ids that were cut short may differ in what is lost.
        let is_cut = id.ends_with('+');
        let position = positions.get(id).copied().filter(|_| !is_cut);
        if let Some(kind) = sorter.step_in(row) {
            let position = position.or(is_cut.then_some(latest));
            if let Some(job) = position.and_then(|at| jobs.get_mut(at)) {
                add_step(&mut job.last, kind, row)?;
            }
            continue;
        }
        let attempt = read_attempt(row)?;
        latest = position.unwrap_or(jobs.len());
        match jobs.get_mut(latest) {
            Some(job) => job.add(attempt),
            None => {
                positions.insert(id, latest);
                jobs.push(Job::new(id, attempt));
            }
        }
    }
    for job in &mut jobs {
        for run in job.earlier.iter_mut().chain([&mut job.last]) {
            run.measure_memory();
        }
    }
    Ok(Records {
        jobs,
        missing_columns: missing_columns(&table.header),
        lines: table.rows.iter().map(|row| row.line).collect(),
    })
}

/// The table, with only the rows of jobs and their steps.
fn job_table(text: &str) -> Result<Table<'_>, SacctError> {
    let mut table = Table::find(text, Column::SACCT_MARKS)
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
    let cpus = cpus(row)?;
    let nodes = nodes(row).unwrap_or(1.0).max(1.0);
    let limit = Duration::from_slurm(row.cell(Column::TimeLimit));
    let requested_memory = requested_memory(row, cpus, nodes)?;
    let is_even = nodes <= 1.0 || row.cell(Column::ReqMem).ends_with('n');
    let mut attempt = Attempt {
        state: match known_state(row.cell(Column::State)) {
            UNKNOWN_STATE => row.cell(Column::State),
            known => known,
        },
        partition: row.cell(Column::Partition),
        qos: row.cell(Column::Qos),
        exit: exit_code(row.cell(Column::ExitCode)),
        cancelled_by: canceller(row.cell(Column::State)),
        elapsed: elapsed(row)?,
        limit: limit.filter(|&limit| limit != Duration::UNLIMITED),
        cpus,
        cpu_seconds: figure(row, &[Column::TotalCpu], seconds)?,
        nodes,
        gpus: allocated(row, GPUS).unwrap_or(0.0),
        requested_memory,
        memory_of_each_node: requested_memory.filter(|_| is_even).map(|all| all / nodes),
        ..Attempt::default()
    };
    // Some tools put the largest step's MaxRSS on the job's own row.
    attempt.memory.least = figure(row, &[Column::MaxRss], mebibytes)?;
    attempt.memory.total = attempt.memory.least;
    Ok(attempt)
}

fn allocated(row: &Row, name: &str) -> Option<f64> {
    resource(row.cell(Column::AllocTres), name).and_then(number)
}

fn allocated_memory(row: &Row) -> Option<f64> {
    resource(row.cell(Column::AllocTres), "mem").and_then(Memory::fractional)
}

fn cpus(row: &Row) -> Result<Option<f64>, SacctError> {
    Ok(figure(row, CPUS, number)?.or(allocated(row, "cpu")))
}

fn nodes(row: &Row) -> Option<f64> {
    number(row.cell(Column::NNodes)).or(allocated(row, "node"))
}

fn period(row: &Row) -> Option<(f64, f64)> {
    moment(row.cell(Column::Start)).zip(moment(row.cell(Column::End)))
}

fn elapsed(row: &Row) -> Result<Option<f64>, SacctError> {
    let by_period = period(row).map(|(start, end)| (end - start).max(0.0));
    Ok(figure(row, ELAPSED, seconds)?.or(by_period))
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
    // A job gets more where memory goes by the CPU, and it is given more CPUs than it asked for.
    Ok(requested
        .into_iter()
        .chain(allocated_memory(row))
        .reduce(f64::max))
}

fn add_step<'a>(attempt: &mut Attempt<'a>, kind: Kind, row: &Row<'a>) -> Result<(), SacctError> {
    let average = |name| resource(row.cell(Column::TresUsageInAve), name);
    let gpu_use = average(GPU_USE).and_then(number);
    if gpu_use > attempt.gpu_use {
        attempt.gpu_use = gpu_use;
    }
    // The script has all of its node's memory.
    let on_first_node = allocated_memory(row).filter(|_| kind == Kind::Batch);
    if on_first_node.is_some_and(|its| Some(its * attempt.nodes) == attempt.requested_memory) {
        attempt.memory_of_each_node = on_first_node;
    }
    let average_task = figure(row, &[Column::AverageRss], mebibytes)?;
    attempt.steps.push(Step {
        kind,
        number: step::number_in(row.first_of(ID)),
        state: known_state(row.cell(Column::State)),
        is_cancelled_by_slurm: row
            .cell(Column::State)
            .eq_ignore_ascii_case(CANCELLED_BY_SLURM),
        exit: exit_code(row.cell(Column::ExitCode)),
        elapsed: elapsed(row)?,
        period: period(row),
        cpus: cpus(row)?,
        cpu_seconds: figure(row, &[Column::TotalCpu], seconds)?,
        tasks: number(row.cell(Column::NTasks)),
        nodes: nodes(row),
        largest_task: figure(row, &[Column::MaxRss], mebibytes)?,
        average_task: average_task.or(average("mem").and_then(mebibytes)),
    });
    Ok(())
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
