//! What the widgets need of the browser. It compiles everywhere, but only effects and event handlers call it, and those
//! never run in the generator.

pub mod clipboard;
pub mod early;
pub mod files;
pub mod scrolling;
pub mod tab;
pub mod timer;

const MS_IN_A_MINUTE: f64 = 60_000.0;
const MS_IN_A_DAY: f64 = 86_400_000.0;

/// Days since 1970, in the reader's time zone.
pub fn today() -> i64 {
    let now = js_sys::Date::new_0();
    let local = now.get_time() - now.get_timezone_offset() * MS_IN_A_MINUTE;
    (local / MS_IN_A_DAY).floor() as i64
}
