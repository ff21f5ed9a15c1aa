//! What Slurm's commands print: which kind of output a paste is, its table, and its reasons.

mod column;
mod error;
mod header;
mod layout;
mod output;
pub mod reasons;
pub mod rows;
mod untyped;

pub use column::Column;
pub use error::TableError;
pub use header::Header;
pub use output::{Output, recognise};
pub use rows::Row;
pub use untyped::Table;

const BYTE_ORDER_MARK: char = '\u{feff}';
