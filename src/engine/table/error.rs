//! Why a paste cannot be read as a table.

use crate::engine::limits;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableError {
    TooLarge,
    ColourCodes,
    WrongCellCount { line: usize },
    Misaligned { line: usize },
}

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => {
                let too_large = limits::too_large("The output", limits::OUTPUT_BYTES);
                write!(f, "{too_large}.")
            }
            Self::ColourCodes => f.write_str(
                "The output holds a terminal's colour codes. \
                 Copy it from the screen, or save it without colour.",
            ),
            Self::WrongCellCount { line } => {
                write!(f, "Line {line} has more or fewer cells than the header.")
            }
            Self::Misaligned { line } => write!(
                f,
                "Line {line} does not line up with the header. \
                 Paste it with its spaces intact, or add `-P` to the command."
            ),
        }
    }
}

impl std::error::Error for TableError {}
