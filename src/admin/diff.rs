//! Says in words how a policy differs from what importing again would make of it.

use super::format::PolicyFile;
use super::merge::without_nulls;
use serde_json::Value;

fn shown(value: &Value) -> String {
    match without_nulls(value) {
        None => "not set".into(),
        Some(Value::String(text)) => text,
        Some(Value::Object(table)) => table
            .iter()
            .filter(|(_, value)| **value != false && **value != 0)
            .map(|(key, value)| format!("{key} {}", shown(value)))
            .collect::<Vec<_>>()
            .join(", "),
        Some(Value::Array(items)) => format!(
            "[{}]",
            items.iter().map(shown).collect::<Vec<_>>().join("; ")
        ),
        Some(other) => other.to_string(),
    }
}

enum Difference {
    Figure {
        place: String,
        key: String,
        old: Value,
        new: Value,
    },
    Added {
        place: String,
    },
}

fn compare(place: &str, key: &str, old: &Value, new: &Value, differences: &mut Vec<Difference>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(_), Value::Object(table)) => {
            for (inner, value) in table {
                compare(
                    place,
                    format!("{key}.{inner}").trim_start_matches('.'),
                    &old[inner],
                    value,
                    differences,
                );
            }
        }
        _ => differences.push(Difference::Figure {
            place: place.into(),
            key: if key.is_empty() { "the table" } else { key }.into(),
            old: old.clone(),
            new: new.clone(),
        }),
    }
}

fn between(policy: &PolicyFile, updated: &PolicyFile, tables: &[&str]) -> Vec<Difference> {
    let old = serde_json::to_value(policy).unwrap_or_default();
    let new = serde_json::to_value(updated).unwrap_or_default();
    let mut differences = Vec::new();
    for table in tables {
        compare(
            &format!("[{table}]"),
            "",
            &old[table],
            &new[table],
            &mut differences,
        );
    }
    for (table, noun) in [("partition", "partition"), ("qos", "QOS")] {
        for (index, entry) in new[table].as_array().into_iter().flatten().enumerate() {
            let place = format!("{noun} {}", shown(&entry["name"]));
            match old[table].get(index) {
                Some(known) => compare(&place, "", known, entry, &mut differences),
                None => differences.push(Difference::Added { place }),
            }
        }
    }
    differences
}

/// Where the cluster is not as the policy says.
pub fn differences(policy: &PolicyFile, updated: &PolicyFile) -> Vec<String> {
    let in_words = |difference| match difference {
        Difference::Figure {
            place,
            key,
            old,
            new,
        } => {
            format!(
                "{place}: {key} is {} in the policy, but {} on the cluster",
                shown(&old),
                shown(&new)
            )
        }
        Difference::Added { place } => format!("{place} is on the cluster, but not in the policy"),
    };
    between(policy, updated, &["slurm", "defaults", "fairshare"])
        .into_iter()
        .map(in_words)
        .collect()
}

/// What importing does to the policy.
pub fn changes(policy: &PolicyFile, updated: &PolicyFile) -> Vec<String> {
    let in_words = |difference| match difference {
        Difference::Figure {
            place,
            key,
            old,
            new: Value::Null,
        } => {
            format!("{place}: {key} was {}, and is removed", shown(&old))
        }
        Difference::Figure {
            place,
            key,
            old,
            new,
        } => {
            format!(
                "{place}: {key} was {}, and is now {}",
                shown(&old),
                shown(&new)
            )
        }
        Difference::Added { place } => format!("{place} is added"),
    };
    between(
        policy,
        updated,
        &["cluster", "slurm", "defaults", "fairshare"],
    )
    .into_iter()
    .map(in_words)
    .collect()
}
