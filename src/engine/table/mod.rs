//! What Slurm's commands print: which kind of output a paste is, and its table.

mod column;
mod error;
mod header;
mod layout;
mod output;
mod rows;

pub use column::Column;
pub use error::TableError;
pub use header::Header;
pub use output::{Output, find_refusal, has_queue_header, recognise};
pub use rows::{Row, Table, filled_lines};

const BYTE_ORDER_MARK: char = '\u{feff}';
