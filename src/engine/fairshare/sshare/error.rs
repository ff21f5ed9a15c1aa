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
    NoWhole,
    NoRows,
    NotAFigure {
        line: usize,
        column: Column,
        cell: String,
    },
    LostCells {
        line: usize,
    },
    RightAligned,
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
                "The forecast needs the column Account, one for the share (RawShares or NormShares), and one for \
                 the usage (RawUsage, NormUsage, EffectvUsage or LevelFS). Run `{COMMAND}`."
            ),
            Self::NoWhole => write!(
                f,
                "These rows have nothing to be compared with. Without the row of `root`, the forecast needs \
                 NormShares, and one of NormUsage, EffectvUsage and LevelFS. Run `{COMMAND}`."
            ),
            Self::NotAFigure { line, column, cell } => write!(
                f,
                "Line {line}: {} is {}, which is not a figure of Slurm's. \
                 Paste the output as `{COMMAND}` prints it.",
                column.title(),
                shown(cell)
            ),
            Self::LostCells { line } => write!(
                f,
                "Line {line} does not have a value under each title, and without the line of dashes they cannot \
                 be matched. Paste the output as `{COMMAND}` prints it."
            ),
            Self::RightAligned => write!(
                f,
                "The account names are aligned on the right, which hides how they are nested. Run `{COMMAND}`."
            ),
            Self::NoRows => f.write_str("The `sshare` output has a header but no rows."),
            Self::NotAWholeNumber { line, column, cell } => write!(
                f,
                "Line {line}: {} is {}, which is not a plain whole number. \
                 Paste the output as `{COMMAND}` prints it.",
                column.title(),
                shown(cell)
            ),
            Self::NestedTooDeeply { line } => write!(
                f,
                "Line {line}: accounts are nested deeper than the limit of {}.",
                limits::NESTING
            ),
            Self::RowOutsideTree => write!(
                f,
                "A row stands outside the tree: two outputs were joined, or the spaces in front of the \
                 account names are gone. Paste the output of `{COMMAND}` unchanged."
            ),
        }
    }
}

fn shown(cell: &str) -> String {
    if cell.is_empty() {
        "empty".into()
    } else {
        code(cell)
    }
}

impl std::error::Error for SshareError {}
