//! The output of `sacct` as a link may carry it.

use super::cells::{
    CANCELLED_BY_SLURM, GPU_USE, GPUS, exit_code, known_state, mebibytes, moment, resource, seconds,
};
use super::job_table;
use super::step::{Kind, Sorter, number_in};
use crate::engine::aftermath::{printed_partition, public_name};
use crate::engine::policy::Policy;
use crate::engine::table::Column;
use crate::engine::text::before;
use crate::engine::units::Duration;

const RESOURCES: &[&str] = &["cpu", "mem", "node", GPUS, GPU_USE];

/// The same table with only its figures, and the names that the policy has made public.
pub fn anonymous(text: &str, policy: &Policy) -> Option<String> {
    let table = job_table(text).ok()?;
    let columns = table.header.all_of(Column::SACCT);
    let mut lines = vec![Column::header_line(&columns)];
    let mut sorter = Sorter::default();
    for row in &table.rows {
        let step = sorter.step_in(row);
        let shown = |&column: &Column| match (column, row.cell(column)) {
            (_, "") => String::new(),
            (Column::Partition, name) => {
                printed_partition(policy, name).map_or("unlisted".into(), public_name)
            }
            (Column::Qos, name) => policy
                .find_qos(name)
                .map_or("unlisted", |qos| &qos.name)
                .into(),
            (Column::JobId | Column::JobIdRaw, id) => anonymous_id(id, step),
            (Column::State, CANCELLED_BY_SLURM) => CANCELLED_BY_SLURM.into(),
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

/// A job's number, and which step the row is.
fn anonymous_id(id: &str, step: Option<Kind>) -> String {
    let job = job_number(before(id, '.'));
    match (step, number_in(id)) {
        (Some(_), Some(number)) => format!("{job}.{number}"),
        (Some(step), None) => format!("{job}.{}", step.name()),
        (None, _) => job,
    }
}

/// With an array's indices or a component's offset.
fn job_number(id: &str) -> String {
    id.chars()
        .take_while(|&c| c.is_ascii_digit() || "_+-[],%:".contains(c))
        .collect()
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
    exit_code(cell).is_some()
        || moment(cell).is_some()
        || seconds(bare).is_some()
        || mebibytes(bare).is_some()
        || Duration::from_slurm(bare).is_some()
}
