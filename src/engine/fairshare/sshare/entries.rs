//! The rows of `sshare` as they are printed, each with the parent that its indent shows.

use super::nesting::{Nesting, indent, is_right_aligned};
use super::printed::Printed;
use super::{PARENT_SHARES, ROOT, SshareError};
use crate::engine::fairshare::Row;
use crate::engine::limits;
use crate::engine::table::{self, Column, Header, Table};
use crate::engine::text::number;
use std::rc::Rc;

const SHARES: &[Column] = &[Column::RawShares, Column::NormShares];
const USAGES: &[Column] = &[
    Column::RawUsage,
    Column::NormUsage,
    Column::EffectiveUsage,
    Column::LevelFs,
];

pub struct Entry {
    pub row: Row,
    pub printed: Printed,
}

pub struct Listing {
    pub header: Rc<Header>,
    pub entries: Vec<Entry>,
    /// The output of `sshare -U` and `sshare -A` starts below it.
    pub has_root: bool,
}

/// The table, with only the rows that have a figure.
pub fn table(text: &str) -> Result<Table<'_>, SshareError> {
    let mut table = Table::find(text, Column::SSHARE)
        .map_err(SshareError::Table)?
        .ok_or(SshareError::NoHeader)?;
    let header = &table.header;
    let has_level = header.has(Column::LevelFs) && header.has(Column::EffectiveUsage);
    if !(header.has(Column::Account)
        && header.has_any(USAGES)
        && (header.has_any(SHARES) || has_level))
    {
        return Err(SshareError::MissingColumns);
    }
    let figures = match header.has(Column::RawUsage) {
        true => vec![Column::RawUsage],
        false => [SHARES, USAGES].concat(),
    };
    let is_row = |row: &table::Row| {
        let has_figure = figures.iter().any(|&column| !row.cell(column).is_empty());
        let is_greeting = row.cells.len() != header.titles.len()
            && !row.cells.iter().any(|cell| number(cell).is_some());
        row.cell(Column::Account) == ROOT || (has_figure && !is_greeting)
    };
    table.rows.retain(is_row);
    let is_cut_wrongly =
        |row: &&table::Row| !table.is_delimited && row.cells.len() != header.titles.len();
    match table.rows.iter().find(is_cut_wrongly) {
        Some(row) => Err(SshareError::LostCells { line: row.line }),
        None => Ok(table),
    }
}

impl Listing {
    pub fn read(text: &str) -> Result<Self, SshareError> {
        Self::of(&table(text)?)
    }

    /// With an entry for each of the table's rows.
    pub fn of(table: &Table) -> Result<Self, SshareError> {
        let first = table.rows.first().ok_or(SshareError::NoRows)?;
        let has_root = first.cell(Column::Account) == ROOT && first.cell(Column::User).is_empty();
        let has_depth = !is_right_aligned(table);
        if has_root && !has_depth {
            return Err(SshareError::RightAligned);
        }
        let mut entries: Vec<Entry> = Vec::new();
        let mut nesting = Nesting::new(table, has_root);
        for (index, cells) in table.rows.iter().enumerate() {
            let mut row = match index {
                0 if has_root => named(cells),
                _ => Row {
                    shares: shares(cells, &table.header)?,
                    ..named(cells)
                },
            };
            if table.header.has(Column::RawUsage) {
                row.usage = whole_number(cells, Column::RawUsage)?;
            }
            let indent = if has_depth { indent(cells) } else { 0 };
            nesting.place(&mut row, index, indent);
            if nesting.depth() > limits::NESTING {
                return Err(SshareError::NestedTooDeeply { line: cells.line });
            }
            let printed = Printed::read(cells)?;
            entries.push(Entry { row, printed });
        }
        let listing = Self {
            header: Rc::clone(&table.header),
            entries,
            has_root,
        };
        listing.check_shape()?;
        Ok(listing)
    }

    /// The rows whose parent is not shown.
    pub fn orphans(&self) -> impl Iterator<Item = &Entry> {
        let below_root = self.entries.iter().skip(self.has_root.into());
        below_root.filter(|entry| entry.row.parent.is_none())
    }

    /// Each row that has its account shown, after that account.
    pub fn pairs(&self) -> impl Iterator<Item = (&Entry, &Entry)> {
        self.entries
            .iter()
            .filter_map(|entry| Some((self.entries.get(entry.row.parent?)?, entry)))
    }

    /// A second root is that of a second output, and a root with nothing below it has lost its indents.
    fn check_shape(&self) -> Result<(), SshareError> {
        let is_flat = self.pairs().next().is_none();
        let is_astray = |entry: &Entry| {
            let is_root = entry.row.account == ROOT && !entry.row.is_user();
            is_root || (self.has_root && is_flat)
        };
        if self.orphans().any(is_astray) {
            return Err(SshareError::RowOutsideTree);
        }
        Ok(())
    }
}

fn named(cells: &table::Row) -> Row {
    let filled = |column| {
        Some(cells.cell(column))
            .filter(|cell| !cell.is_empty())
            .map(String::from)
    };
    Row {
        account: cells.cell(Column::Account).into(),
        user: filled(Column::User),
        partition: filled(Column::Partition),
        // Slurm rounds RawUsage down.
        rounding: 1.0,
        ..Row::default()
    }
}

/// `None` for `parent` shares. Without RawShares, they are filled in later.
fn shares(cells: &table::Row, header: &Header) -> Result<Option<f64>, SshareError> {
    if !header.has(Column::RawShares) {
        return Ok(Some(0.0));
    }
    if cells
        .cell(Column::RawShares)
        .eq_ignore_ascii_case(PARENT_SHARES)
    {
        return Ok(None);
    }
    let shares = number(cells.cell(Column::RawShares));
    shares
        .map(Some)
        .ok_or_else(|| unreadable(cells, Column::RawShares))
}

fn whole_number(cells: &table::Row, column: Column) -> Result<f64, SshareError> {
    let cell = cells.cell(column);
    // Slurm prints whole numbers, so a point is a spreadsheet's thousands separator.
    let value = number(cell).filter(|_| !cell.contains('.'));
    value.ok_or_else(|| unreadable(cells, column))
}

fn unreadable(cells: &table::Row, column: Column) -> SshareError {
    SshareError::NotAWholeNumber {
        line: cells.line,
        column,
        cell: cells.cell(column).into(),
    }
}
