//! The rows of `sshare` as they are printed, each with the parent that its indent shows.

use super::{PARENT_SHARES, ROOT, SshareError};
use crate::engine::fairshare::Row;
use crate::engine::limits;
use crate::engine::table::{self, Column, Table};
use crate::engine::text::number;

/// Only ratios of shares count, so either column will do.
const SHARES: &[Column] = &[Column::RawShares, Column::NormShares];

pub struct Entry {
    pub row: Row,
    pub printed: Printed,
}

/// The figures that Slurm printed beside the raw ones.
#[derive(Clone, Copy, Default)]
pub struct Printed {
    pub share: Option<f64>,
    pub norm_usage: Option<f64>,
    pub effective_usage: Option<f64>,
    pub fair_share: Option<f64>,
}

/// An account that the next row may belong to.
struct OpenAccount {
    indent: usize,
    index: usize,
}

pub fn read(table: &Table) -> Result<Vec<Entry>, SshareError> {
    let header = &table.header;
    if !(header.has(Column::Account) && header.has(Column::RawUsage) && header.has_any(SHARES)) {
        return Err(SshareError::MissingColumns);
    }
    let mut entries = Vec::new();
    let mut open: Vec<OpenAccount> = Vec::new();
    for (index, cells) in table.rows.iter().enumerate() {
        let indent = cells.indent(Column::Account).len();
        open.retain(|account| account.indent < indent);
        let account = cells.cell(Column::Account);
        let user = Some(cells.cell(Column::User)).filter(|user| !user.is_empty());
        let is_root = index == 0 && account == ROOT && user.is_none();
        let row = Row {
            account: account.into(),
            user: user.map(String::from),
            parent: open.last().map(|account| account.index),
            shares: if is_root { None } else { shares(cells)? },
            usage: usage(cells)?,
            ..Row::default()
        };
        if !row.is_user() {
            open.push(OpenAccount { indent, index });
        }
        if open.len() > limits::NESTING {
            return Err(SshareError::NestedTooDeeply { line: cells.line });
        }
        let printed = printed(cells);
        entries.push(Entry { row, printed });
    }
    Ok(entries)
}

/// `None` for `parent` shares.
fn shares(cells: &table::Row) -> Result<Option<f64>, SshareError> {
    let raw = cells.cell(Column::RawShares);
    if raw.eq_ignore_ascii_case(PARENT_SHARES) {
        return Ok(None);
    }
    match number(cells.first_of(SHARES)) {
        Some(shares) => Ok(Some(shares)),
        None => Err(unreadable(cells, Column::RawShares)),
    }
}

fn usage(cells: &table::Row) -> Result<f64, SshareError> {
    let cell = cells.cell(Column::RawUsage);
    match number(cell) {
        // Slurm prints whole numbers, so a point is a spreadsheet's thousands separator.
        Some(usage) if !cell.contains('.') => Ok(usage),
        _ => Err(unreadable(cells, Column::RawUsage)),
    }
}

fn printed(cells: &table::Row) -> Printed {
    Printed {
        share: number(cells.cell(Column::NormShares)),
        norm_usage: number(cells.cell(Column::NormUsage)),
        effective_usage: number(cells.cell(Column::EffectiveUsage)),
        fair_share: number(cells.cell(Column::FairShare)),
    }
}

fn unreadable(cells: &table::Row, column: Column) -> SshareError {
    SshareError::NotAWholeNumber {
        line: cells.line,
        column,
        cell: cells.cell(column).into(),
    }
}
