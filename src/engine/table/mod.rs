//! What Slurm's commands print: which kind of output a paste is, its table, and its reasons.

mod column;
mod error;
mod header;
mod layout;
mod output;
pub mod reasons;
mod rows;

pub use column::Column;
pub use error::TableError;
pub use header::Header;
pub use output::{Output, recognise};
pub use rows::{Row, Table};

const BYTE_ORDER_MARK: char = '\u{feff}';
