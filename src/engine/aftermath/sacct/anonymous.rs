//! The output of `sacct` as a link may carry it.

use super::cells::{GPU_USE, GPUS, mebibytes, resource, seconds, state_word};
use super::job_table;
use crate::engine::table::Column;
use crate::engine::text::number;
use crate::engine::units::Duration;

const STATES: &[&str] = &[
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "COMPLETING",
    "CONFIGURING",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PENDING",
    "PREEMPTED",
    "REQUEUED",
    "RESIZING",
    "REVOKED",
    "RUNNING",
    "SUSPENDED",
    "TIMEOUT",
];
/// Fewer letters than this are not taken for the start of a state.
const SHORTEST_STATE: usize = 4;
const RESOURCES: &[&str] = &["cpu", "mem", "node", GPUS, GPU_USE];

/// The same table with only its figures: no job, user or account names. `public_name` gives what
/// may be shown of a partition's.
pub fn anonymous(text: &str, public_name: impl Fn(&str) -> String) -> Option<String> {
    let table = job_table(text).ok()?;
    let columns = table.header.all_of(Column::SACCT);
    let mut lines = vec![Column::header_line(&columns)];
    for row in &table.rows {
        let shown = |&column: &Column| match (column, row.cell(column)) {
            (_, "") => String::new(),
            (Column::Partition, name) => public_name(name),
            (Column::JobId | Column::JobIdRaw, id) => anonymous_id(id),
            (Column::State, state) => known_state(state).into(),
            (Column::AllocTres | Column::TresUsageInAve, list) => known_resources(list),
            (_, figure) if is_figure(figure) => figure.into(),
            _ => String::new(),
        };
        let cells: Vec<String> = columns.iter().map(shown).collect();
        lines.push(cells.join("|"));
    }
    Some(lines.join("\n"))
}

/// A job's number, and which kind of step the row is.
fn anonymous_id(id: &str) -> String {
    let Some((job, step)) = id.split_once('.') else {
        return job_number(id);
    };
    let is_slurms_name = number(step).is_some() || matches!(step, "batch" | "extern");
    let step = if is_slurms_name { step } else { "step" };
    format!("{}.{step}", job_number(job))
}

/// With an array's indices or a component's offset.
fn job_number(id: &str) -> String {
    id.chars()
        .take_while(|&c| c.is_ascii_digit() || "_+-[],%:".contains(c))
        .collect()
}

/// The state that a cell names, perhaps cut short.
fn known_state(cell: &str) -> &'static str {
    let word = state_word(cell).to_ascii_uppercase();
    STATES
        .iter()
        .find(|state| word.len() >= SHORTEST_STATE && state.starts_with(&word))
        .unwrap_or(&"UNKNOWN")
}

fn known_resources(list: &str) -> String {
    let mut kept = Vec::new();
    for name in RESOURCES {
        if let Some(amount) = resource(list, name)
            && is_figure(amount)
        {
            kept.push(format!("{name}={amount}"));
        }
    }
    kept.join(",")
}

fn is_figure(cell: &str) -> bool {
    let bare = cell.trim_end_matches(['c', 'n']);
    seconds(bare).is_some() || mebibytes(bare).is_some() || Duration::from_slurm(bare).is_some()
}
