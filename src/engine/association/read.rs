//! Reads the table that `sacctmgr` prints.

use super::{Association, AssociationError, Associations, quota};
use crate::engine::limits;
use crate::engine::table::{Column, Header, Row, Table};
use crate::engine::text::BYTE_ORDER_MARK;

/// Any two of these make a header.
const MARKS: &[Column] = &[
    Column::Account,
    Column::Cluster,
    Column::Partition,
    Column::Qos,
    Column::Share,
    Column::User,
];

/// The most that Slurm's database holds of an account's name.
const LONGEST_NAME: usize = 255;

/// Reads the rows of any number of users and clusters.
pub fn read_rows(text: &str) -> Result<Associations, AssociationError> {
    let table = find_table(text)?;
    let header = &table.header;
    let mut rows = Vec::new();
    let mut tree = Tree::default();
    for row in &table.rows {
        if row.cell(Column::Account).is_empty() {
            // `show user` prints such a row for a user without associations.
            continue;
        }
        let mut association = read_row(row, header)?;
        if association.user.is_none() {
            let above = tree.enter(row);
            association.parent = association.parent.or(above);
        }
        rows.push(association);
    }
    Ok(Associations {
        default_account: default_account(&rows),
        rows,
        shows_default_qos: header.has(Column::DefaultQos),
        shows_limits: header.has(Column::Partition) && quota::shows_all(header),
    })
}

/// `None` unless the rows agree on one.
pub(super) fn default_account(rows: &[Association]) -> Option<String> {
    let mut defaults = rows.iter().filter(|row| row.is_default);
    let first = &defaults.next()?.account;
    defaults
        .all(|row| row.account == *first)
        .then(|| first.clone())
}

fn find_table(text: &str) -> Result<Table<'_>, AssociationError> {
    let Some(table) = Table::find(text, MARKS)? else {
        return Err(why_no_table(text));
    };
    let header = &table.header;
    if header.has_any(Column::SSHARE_MARKS) || header.has_any(&[Column::JobId, Column::State]) {
        return Err(AssociationError::OtherText);
    }
    if !table.is_delimited {
        return Err(AssociationError::FixedWidth);
    }
    for column in [Column::Account, Column::User] {
        if !header.has(column) {
            return Err(AssociationError::MissingColumn(column));
        }
    }
    // A row that is lost would read as an account that the user does not have.
    if let Some(fault) = table.doubt {
        return Err(fault.into());
    }
    if table.rows.len() > limits::ASSOCIATIONS {
        return Err(AssociationError::TooManyRows);
    }
    Ok(table)
}

fn why_no_table(text: &str) -> AssociationError {
    let text = text.trim_start_matches(BYTE_ORDER_MARK).trim();
    if text.is_empty() {
        AssociationError::Empty
    } else if text.lines().any(|line| line.matches('|').count() > 1) {
        AssociationError::NoHeader
    } else {
        AssociationError::OtherText
    }
}

fn read_row(row: &Row, header: &Header) -> Result<Association, AssociationError> {
    let filled = |column| Some(row.cell(column)).filter(|cell| !cell.is_empty());
    let name = |column| filled(column).map(str::to_ascii_lowercase);
    let account = row.cell(Column::Account).to_ascii_lowercase();
    let qos = header.has(Column::Qos).then(|| granted_qos(row));
    Ok(Association {
        cluster: name(Column::Cluster),
        user: name(Column::User),
        partition: filled(Column::Partition).map(String::from),
        parent: name(Column::ParentName).filter(|_| filled(Column::User).is_none()),
        qos: qos.transpose()?,
        default_qos: name(Column::DefaultQos),
        is_default: name(Column::DefaultAccount).as_ref() == Some(&account),
        limits: quota::read(row, header)?,
        account,
    })
}

fn granted_qos(row: &Row) -> Result<Vec<String>, AssociationError> {
    let names = row.cell(Column::Qos).split(',').map(str::trim);
    // `WithRawQOSLevel` prints `+high`, a change to a list that it does not show. `nor+` is cut short.
    let is_partial = |name: &str| name.starts_with(['+', '-']) || name.ends_with('+');
    if names.clone().any(is_partial) {
        return Err(AssociationError::unreadable(row, Column::Qos));
    }
    let names = names.filter(|name| !name.is_empty());
    Ok(names.map(str::to_ascii_lowercase).collect())
}

/// The accounts above the current row, each with its indentation, by which `tree` shows depth.
#[derive(Default)]
struct Tree<'a>(Vec<(usize, &'a str)>);

impl<'a> Tree<'a> {
    /// Returns the parent of this row's account.
    fn enter(&mut self, row: &Row<'a>) -> Option<String> {
        let depth = row.indent(Column::Account).len();
        let above = self.0.partition_point(|&(other, _)| other < depth);
        self.0.truncate(above);
        let parent = self.0.last().map(|&(_, account)| account);
        self.0.push((depth, row.cell(Column::Account)));
        // Each child holds a copy, so a name without bound would make the work quadratic.
        let parent = parent.filter(|name| name.len() <= LONGEST_NAME)?;
        Some(parent.to_ascii_lowercase())
    }
}
