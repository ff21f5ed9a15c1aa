//! Small helpers for writing messages.

/// A user's text as code inside a message: on one line, and cut if long.
pub fn code(text: &str) -> String {
    const LONGEST: usize = 80;
    let visible = |c: char| match c {
        '`' => '\'',
        _ if c.is_control() => '·',
        _ => c,
    };
    let mut chars = text.chars();
    let mut shown: String = chars.by_ref().take(LONGEST).map(visible).collect();
    if chars.next().is_some() {
        shown.push('…');
    }
    format!("`{shown}`")
}

/// "a, b and c".
pub fn listed(items: &[String], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
        None => String::new(),
    }
}

pub fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// A number with at most `places` decimals. Integer arithmetic spares the browser the float formatter.
pub fn decimal(value: f64, places: u32) -> String {
    if !value.is_finite() {
        return "∞".into();
    }
    let scale = 10_u64.pow(places);
    let scaled = (value.abs() * scale as f64).round() as u64;
    let sign = if value < 0.0 && scaled > 0 { "-" } else { "" };
    let text = format!(
        "{sign}{}.{:0width$}",
        scaled / scale,
        scaled % scale,
        width = places as usize
    );
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
