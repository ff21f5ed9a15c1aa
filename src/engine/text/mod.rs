//! Positions in a text, and small helpers for reading and writing it.

mod position;
mod reading;
mod unit;
mod wording;

pub use position::*;
pub use reading::*;
pub use unit::Unit;
pub use wording::*;

/// What some editors put at the start of a file.
pub const BYTE_ORDER_MARK: char = '\u{feff}';
