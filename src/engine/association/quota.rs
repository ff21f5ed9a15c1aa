//! The columns that hold limits.

use super::AssociationError;
use crate::engine::policy::{Figure, Limits, Quota};
use crate::engine::table::{Column, Header, Row};
use crate::engine::text::starts_with_any;
use crate::engine::units::{Duration, Memory};

/// Those that `sacctmgr show assoc` prints unless it is given a format.
const USUAL: &[Column] = &[
    Column::GrpJobs,
    Column::GrpSubmit,
    Column::GrpTres,
    Column::GrpTresMins,
    Column::GrpTresRunMins,
    Column::GrpWall,
    Column::MaxJobs,
    Column::MaxSubmit,
    Column::MaxTres,
    Column::MaxTresMins,
    Column::MaxTresPerNode,
    Column::MaxWall,
];

/// Each repeats one of the usual columns, or one resource of it.
const REPEATS: &[Column] = &[
    Column::GrpCpuMins,
    Column::GrpCpuRunMins,
    Column::GrpCpus,
    Column::GrpMem,
    Column::GrpNodes,
    Column::MaxCpuMins,
    Column::MaxCpus,
    Column::MaxJobsPerUser,
    Column::MaxNodes,
    Column::MaxSubmitPerUser,
];

/// Anything longer is no title of Slurm's.
const LONGEST_TITLE: usize = 32;

pub fn shows_all(header: &Header) -> bool {
    USUAL.iter().all(|&column| header.has(column))
}

pub fn read(row: &Row, header: &Header) -> Result<Quota, AssociationError> {
    let mut quota = Quota {
        max_time: time(row, Column::MaxWall)?,
        group_time: time(row, Column::GrpWall)?,
        per_job: resources(row, Column::MaxTres)?,
        per_node: resources(row, Column::MaxTresPerNode)?,
        per_group: resources(row, Column::GrpTres)?,
        per_job_minutes: resources(row, Column::MaxTresMins)?,
        group_running_minutes: resources(row, Column::GrpTresRunMins)?,
        group_minutes: resources(row, Column::GrpTresMins)?,
        unchecked: unmodelled(row, header),
        ..Quota::default()
    };
    let fill = |limit: &mut Option<Figure<u64>>, column| {
        count(row, column).map(|count| *limit = limit.or(count.map(Figure::published)))
    };
    fill(&mut quota.per_user.running, Column::MaxJobs)?;
    fill(&mut quota.per_user.running, Column::MaxJobsPerUser)?;
    fill(&mut quota.per_user.submitted, Column::MaxSubmit)?;
    fill(&mut quota.per_user.submitted, Column::MaxSubmitPerUser)?;
    fill(&mut quota.per_group.running, Column::GrpJobs)?;
    fill(&mut quota.per_group.submitted, Column::GrpSubmit)?;
    fill(&mut quota.per_group.cpus, Column::GrpCpus)?;
    fill(&mut quota.per_group.nodes, Column::GrpNodes)?;
    fill(&mut quota.per_job.cpus, Column::MaxCpus)?;
    fill(&mut quota.per_job.nodes, Column::MaxNodes)?;
    fill(&mut quota.per_job_minutes.cpus, Column::MaxCpuMins)?;
    fill(&mut quota.group_minutes.cpus, Column::GrpCpuMins)?;
    fill(&mut quota.group_running_minutes.cpus, Column::GrpCpuRunMins)?;
    let memory = parsed(row, Column::GrpMem, Memory::parse)?;
    quota.per_group.memory = quota.per_group.memory.or(memory.map(Figure::published));
    Ok(quota)
}

/// The titles of the other limits that are set, those of later releases included.
fn unmodelled(row: &Row, header: &Header) -> Vec<String> {
    let filled = header.titles.iter().zip(&row.cells);
    filled
        .filter(|(title, cell)| !cell.trim().is_empty() && is_unmodelled_limit(title))
        .map(|(title, _)| title.clone())
        .collect()
}

fn is_unmodelled_limit(title: &str) -> bool {
    let mut modelled = USUAL.iter().chain(REPEATS);
    title.len() <= LONGEST_TITLE
        && starts_with_any(&title.to_ascii_lowercase(), &["grp", "max", "min"])
        && !modelled.any(|column| column.title().eq_ignore_ascii_case(title))
}

fn resources(row: &Row, column: Column) -> Result<Limits, AssociationError> {
    Limits::from_tres(row.cell(column)).map_err(|_| AssociationError::unreadable(row, column))
}

fn time(row: &Row, column: Column) -> Result<Option<Duration>, AssociationError> {
    let time = parsed(row, column, Duration::from_slurm)?;
    Ok(time.filter(|&time| time != Duration::UNLIMITED))
}

fn count(row: &Row, column: Column) -> Result<Option<u64>, AssociationError> {
    parsed(row, column, |cell| cell.parse().ok())
}

/// `None` for an empty cell.
fn parsed<T>(
    row: &Row,
    column: Column,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, AssociationError> {
    let cell = row.cell(column);
    if cell.is_empty() {
        return Ok(None);
    }
    match parse(cell) {
        Some(value) => Ok(Some(value)),
        None => Err(AssociationError::unreadable(row, column)),
    }
}
