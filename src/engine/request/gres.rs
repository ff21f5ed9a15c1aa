//! The values of `--gres` and of the options that count GPUs.

use super::values::{scaled, whole};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gpus {
    /// How many of each type. Those of any type stand under `None`.
    pub kinds: BTreeMap<Option<String>, u64>,
    /// Other generic resources named beside them, such as `shard` or `nic:ib`.
    pub others: BTreeMap<String, u64>,
}

impl Gpus {
    pub fn count(&self) -> u64 {
        self.kinds.values().copied().fold(0, u64::saturating_add)
    }

    /// Their type, if they all have the same.
    pub fn kind(&self) -> Option<&str> {
        let (kind, _) = self.kinds.first_key_value()?;
        kind.as_deref().filter(|_| self.kinds.len() == 1)
    }

    /// A list of `count`, `type` or `type:count`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut gpus = Self::default();
        for item in text.split(',').filter(|item| !item.is_empty()) {
            gpus.add(item)?;
        }
        Some(gpus)
    }

    /// A list of `name`, `name:count` or `name:type:count`.
    pub(super) fn parse_gres(text: &str) -> Option<Self> {
        let mut gpus = Self::default();
        if text.eq_ignore_ascii_case("none") {
            return Some(gpus);
        }
        for item in text.split(',') {
            let item = item
                .strip_prefix("gres:")
                .or_else(|| item.strip_prefix("gres/"))
                .unwrap_or(item);
            match item.split_once(':').unwrap_or((item, "1")) {
                ("", _) | (_, "") => return None,
                ("gpu", rest) => gpus.add(rest)?,
                (name, _) if is_a_slip(name) => return None,
                (name, rest) => gpus.add_other(name, rest)?,
            }
        }
        Some(gpus)
    }

    /// The same type again replaces its count.
    fn add(&mut self, item: &str) -> Option<()> {
        let (kind, count) = typed_count(item)?;
        let kind = kind.map(String::from);
        if count == 0 {
            self.kinds.remove(&kind);
        } else {
            self.kinds.insert(kind, count);
        }
        Some(())
    }

    /// Its count is often a size, such as `10GB`.
    fn add_other(&mut self, name: &str, item: &str) -> Option<()> {
        let unit = item.strip_suffix("iB").or(item.strip_suffix(['B', 'b']));
        let size = unit.and_then(scaled).map(|count| (None, count));
        let (kind, count) = size.or_else(|| typed_count(item))?;
        let name = kind.map_or(name.into(), |kind| format!("{name}:{kind}"));
        self.others.insert(name, count);
        Some(())
    }
}

fn typed_count(item: &str) -> Option<(Option<&str>, u64)> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == '-';
    Some(match item.split_once(':') {
        Some((kind, count)) => (Some(kind), scaled(count)?),
        None if item.chars().all(is_numeric) => (None, whole(item)?),
        None => scaled(item).map_or((Some(item), 1), |count| (None, count)),
    })
}

fn is_a_slip(name: &str) -> bool {
    name.eq_ignore_ascii_case("gpu") || name.starts_with("gpu=") || whole(name).is_some()
}
