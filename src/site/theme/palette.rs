//! The site's colour, from Material's `palette`.

/// Material's colour names, in shades that a white logo shows on.
const COLOURS: &[(&str, &str)] = &[
    ("red", "#c62828"),
    ("pink", "#ad1457"),
    ("purple", "#6a1b9a"),
    ("deep purple", "#4527a0"),
    ("indigo", "#303f9f"),
    ("blue", "#1565c0"),
    ("light blue", "#0277bd"),
    ("cyan", "#00838f"),
    ("teal", "#00695c"),
    ("green", "#2e7d32"),
    ("light green", "#558b2f"),
    ("lime", "#827717"),
    ("yellow", "#f9a825"),
    ("amber", "#ff8f00"),
    ("orange", "#ef6c00"),
    ("deep orange", "#d84315"),
    ("brown", "#4e342e"),
    ("blue grey", "#37474f"),
    ("white", "#ffffff"),
];

/// As CSS, from a name or a hex code.
pub fn colour(written: &str) -> Option<String> {
    let name = written.to_lowercase().replace('-', " ");
    if let Some((_, hex)) = COLOURS.iter().find(|(known, _)| *known == name) {
        return Some((*hex).into());
    }
    let digits = name.strip_prefix('#')?;
    let is_hex = digits.chars().all(|c| c.is_ascii_hexdigit());
    is_hex.then_some(name)
}
