//! The value of `--licenses`.

use super::values::whole;
use std::collections::BTreeMap;

/// How many of each licence a list of `name` or `name:count` asks for. `None` for any other text.
pub fn parse(text: &str) -> Option<BTreeMap<String, u64>> {
    let mut licences = BTreeMap::<String, u64>::new();
    for item in text.split([',', ';']).filter(|item| !item.is_empty()) {
        let (name, count) = item.split_once([':', '=']).unwrap_or((item, "1"));
        if name.contains(['|', ' ', '*']) {
            return None;
        }
        let total = licences.entry(name.into()).or_default();
        *total = total.saturating_add(whole(count)?);
    }
    Some(licences)
}
