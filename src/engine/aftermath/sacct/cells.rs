//! How `sacct` writes times, sizes, states and resources.

use crate::engine::aftermath::messages::SIGNAL_OFFSET;
use crate::engine::text::number;
use crate::engine::units::Memory;

pub const GPUS: &str = "gres/gpu";
pub const GPU_USE: &str = "gres/gpuutil";

pub const UNKNOWN_STATE: &str = "UNKNOWN";
pub const CANCELLED_BY_SLURM: &str = "CANCELLED by 0";

const STATES: &[&str] = &[
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "COMPLETING",
    "CONFIGURING",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PENDING",
    "PREEMPTED",
    "REQUEUED",
    "RESIZING",
    "REVOKED",
    "RUNNING",
    "SUSPENDED",
    "TIMEOUT",
];
/// Fewer letters than this are not taken for the start of a state.
const SHORTEST_STATE: usize = 4;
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

/// The state that a cell names, such as `CANCELLED by 1000` or `OUT_OF_ME+`. Empty for an empty cell.
pub fn known_state(cell: &str) -> &'static str {
    let word = cell
        .split(|c: char| c.is_whitespace() || c == '+')
        .next()
        .unwrap_or_default();
    let word = word.to_ascii_uppercase();
    let is_it = |state: &&str| word.len() >= SHORTEST_STATE && state.starts_with(&word);
    let otherwise = if cell.is_empty() { "" } else { UNKNOWN_STATE };
    STATES.iter().copied().find(is_it).unwrap_or(otherwise)
}

/// The user's number in `CANCELLED by 1000`.
pub fn canceller(state: &str) -> Option<u32> {
    state.split_once(" by ")?.1.parse().ok()
}

/// `CODE:SIGNAL`, as a shell would report it.
pub fn exit_code(cell: &str) -> Option<u32> {
    let (code, signal) = cell.split_once(':')?;
    match (code.parse().ok()?, signal.parse::<u8>().ok()?) {
        (code, 0) => Some(code),
        (_, signal) => Some(SIGNAL_OFFSET + u32::from(signal)),
    }
}

/// `YYYY-MM-DDTHH:MM:SS`, as seconds since a fixed day.
pub fn moment(cell: &str) -> Option<f64> {
    let (date, clock) = cell.split_once('T')?;
    let mut fields = date
        .splitn(3, '-')
        .map(|its| its.parse::<u16>().ok().map(u64::from));
    let (year, month, day) = (fields.next()??, fields.next()??, fields.next()??);
    // In years that start in March, the leap day comes last.
    let months = (year * 12 + month).checked_sub(3)?;
    let (year, month) = (months / 12, months % 12);
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    let clock = seconds(clock).filter(|&its| its <= SECONDS_IN_A_DAY)?;
    Some(days as f64 * SECONDS_IN_A_DAY + clock)
}

/// An amount in a list such as `cpu=4,mem=8G`, unless it was cut short.
pub fn resource<'a>(list: &'a str, name: &str) -> Option<&'a str> {
    list.split(',')
        .find_map(|item| item.strip_prefix(name)?.strip_prefix('='))
        .filter(|amount| !amount.ends_with('+'))
}
