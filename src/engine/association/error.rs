//! Why a text cannot be read as associations.

use crate::engine::limits;
use crate::engine::table::{Column, Row, TableError};
use crate::engine::text::code;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AssociationError {
    Table(TableError),
    Empty,
    /// No table, or that of another command.
    OtherText,
    NoHeader,
    FixedWidth,
    MissingColumn(Column),
    TooManyRows,
    Unreadable {
        line: usize,
        column: Column,
        cell: String,
    },
}

impl AssociationError {
    pub(super) fn unreadable(row: &Row, column: Column) -> Self {
        Self::Unreadable {
            line: row.line,
            column,
            cell: row.cell(column).into(),
        }
    }

    /// What is wrong, without what to do about it.
    pub fn cause(&self) -> String {
        match self {
            Self::Table(error) => error.to_string(),
            Self::Empty => "The text is empty.".into(),
            Self::OtherText => "The text is not a table of associations from `sacctmgr`.".into(),
            Self::NoHeader => "The rows have no header line to say which column is which. \
                               `-n` and `grep` leave it out."
                .into(),
            Self::FixedWidth => {
                "The output was made without `-P`, so `sacctmgr` cuts long values short with `+`."
                    .into()
            }
            Self::MissingColumn(column) => {
                format!("The output lacks the column {}.", code(column.title()))
            }
            Self::TooManyRows => format!(
                "The output has more rows than the limit of {}.",
                limits::ASSOCIATIONS
            ),
            Self::Unreadable { line, column, cell } => format!(
                "Line {line} has {} under {}, which cannot be read.",
                code(cell),
                code(column.title())
            ),
        }
    }
}

impl fmt::Display for AssociationError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cause = self.cause();
        let advice = match self {
            Self::TooManyRows | Self::Table(TableError::TooLarge) => {
                "Ask for one cluster: `sacctmgr -P show assoc cluster=NAME`."
            }
            _ => "Use the whole output of `sacctmgr -P show assoc`.",
        };
        write!(f, "{cause} {advice}")
    }
}

impl std::error::Error for AssociationError {}

impl From<TableError> for AssociationError {
    fn from(error: TableError) -> Self {
        Self::Table(error)
    }
}
