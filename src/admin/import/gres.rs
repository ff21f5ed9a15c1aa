//! Lists of things with counts: a node's `Gres`, and `Licenses`.

use std::collections::BTreeMap;

/// Amounts by name, such as `gpu:a100` or `shard`.
pub type Amounts = BTreeMap<String, u64>;

/// Reads `gpu:a100:4(S:0,1),shard:16`. An item without a count is one.
pub fn amounts(list: &str) -> Option<Amounts> {
    let mut amounts = Amounts::new();
    for item in without_brackets(list).split([',', ';', '|']) {
        let mut parts: Vec<&str> = item.trim().split([':', '*']).collect();
        parts.retain(|part| !part.is_empty() && *part != "no_consume");
        let stated = parts
            .get(1..)
            .and_then(<[_]>::last)
            .and_then(|last| count(last));
        if stated.is_some() {
            parts.pop();
        }
        let is_name = |part: &&str| !part.contains(['$', '{', '=', ' ']);
        if parts.len() > 2 || !parts.iter().all(is_name) {
            return None;
        }
        if !parts.is_empty() {
            let amount = amounts.entry(parts.join(":")).or_default();
            *amount = amount.checked_add(stated.unwrap_or(1))?;
        }
    }
    Some(amounts)
}

/// scontrol adds the sockets in brackets, which can hold commas.
fn without_brackets(list: &str) -> String {
    let pieces = list.split('(');
    pieces
        .filter_map(|piece| piece.rsplit(')').next())
        .collect()
}

fn count(text: &str) -> Option<u64> {
    let (digits, power) = split_unit(text);
    digits.parse::<u64>().ok()?.checked_mul(1024_u64.pow(power))
}

/// `4G` is 4 times 1024 to the power of 3.
pub fn split_unit(text: &str) -> (&str, u32) {
    let mut units = (1..).zip(['K', 'M', 'G', 'T', 'P']);
    let split = units.find_map(|(power, unit)| {
        let number = text.strip_suffix([unit, unit.to_ascii_lowercase()])?;
        Some((number, power))
    });
    split.unwrap_or((text, 0))
}
