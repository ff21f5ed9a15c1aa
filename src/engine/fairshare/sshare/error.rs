//! Why a paste cannot be read as the output of `sshare`.

use super::COMMAND;
use crate::engine::limits;
use crate::engine::table::{Column, TableError};
use crate::engine::text::code;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SshareError {
    Table(TableError),
    NoHeader,
    MissingColumns,
    NoRows,
    NotAWholeNumber {
        line: usize,
        column: Column,
        cell: String,
    },
    NestedTooDeeply {
        line: usize,
    },
    RowOutsideTree,
}

impl fmt::Display for SshareError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Table(error) => error.fmt(f),
            Self::NoHeader => write!(
                f,
                "No `sshare` header was found. Paste the output of `{COMMAND}` with its first line."
            ),
            Self::MissingColumns => write!(
                f,
                "The forecast needs the columns Account, RawShares and RawUsage. Run `{COMMAND}`."
            ),
            Self::NoRows => f.write_str("The `sshare` output has a header but no rows."),
            Self::NotAWholeNumber { line, column, cell } => write!(
                f,
                "Line {line}: {} is {}, which is not a plain whole number. \
                 Paste the output as `{COMMAND}` prints it.",
                column.title(),
                code(cell)
            ),
            Self::NestedTooDeeply { line } => write!(
                f,
                "Line {line}: accounts are nested deeper than the limit of {}.",
                limits::NESTING
            ),
            Self::RowOutsideTree => write!(
                f,
                "A row stands outside the tree: it was added, or the spaces in front of the \
                 account names are gone. Paste the output of `{COMMAND}` unchanged."
            ),
        }
    }
}

impl std::error::Error for SshareError {}
