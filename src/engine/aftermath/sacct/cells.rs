//! How `sacct` writes times, sizes, states and resources.

use crate::engine::text::number;
use crate::engine::units::Memory;

pub const GPUS: &str = "gres/gpu";
pub const GPU_USE: &str = "gres/gpuutil";

const SECONDS_IN_A_DAY: f64 = 86_400.0;
const BYTES_IN_A_MEBIBYTE: f64 = 1_048_576.0;

/// `[D-]HH:MM:SS` or `MM:SS.mmm`.
pub fn seconds(cell: &str) -> Option<f64> {
    let (days, clock) = cell.split_once('-').unwrap_or(("0", cell));
    let mut seconds = 0.0;
    for field in clock.split(':') {
        seconds = seconds * 60.0 + number(field)?;
    }
    Some(number(days)? * SECONDS_IN_A_DAY + seconds)
}

/// Without a unit, `sacct` prints bytes.
pub fn mebibytes(cell: &str) -> Option<f64> {
    match number(cell) {
        Some(bytes) => Some(bytes / BYTES_IN_A_MEBIBYTE),
        None => Memory::fractional(cell),
    }
}

/// `CANCELLED` of `CANCELLED by 1000` or `CANCELLED+`.
pub fn state_word(cell: &str) -> &str {
    cell.split([' ', '+']).next().unwrap_or_default()
}

/// An amount in a list such as `cpu=4,mem=8G`, unless it was cut short.
pub fn resource<'a>(list: &'a str, name: &str) -> Option<&'a str> {
    list.split(',')
        .find_map(|item| item.strip_prefix(name)?.strip_prefix('='))
        .filter(|amount| !amount.ends_with('+'))
}
