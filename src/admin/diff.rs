//! Says in words how a policy differs from what importing again would make of it. Every key is compared.

use super::format::PolicyFile;
use super::written::{pair, written};
use serde_json::Value;
use std::collections::BTreeSet;

enum Difference {
    Figure {
        place: String,
        key: String,
        old: Value,
        new: Value,
    },
    Added(String),
    Removed(String),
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
            let (old, new) = (shown(&old), shown(&new));
            format!("{place}: {key} is {old} in the policy, but {new} on the cluster")
        }
        Difference::Added(place) => format!("{place} is on the cluster, but not in the policy"),
        Difference::Removed(place) => format!("{place} is in the policy, but not on the cluster"),
    };
    between(policy, updated).into_iter().map(in_words).collect()
}

/// What importing does to the policy.
pub fn changes(policy: &PolicyFile, updated: &PolicyFile) -> Vec<String> {
    let in_words = |difference| match difference {
        Difference::Figure {
            place,
            key,
            old,
            new,
        } => match new {
            Value::Null => format!("{place}: {key} was {}, and is removed", shown(&old)),
            _ => format!(
                "{place}: {key} was {}, and is now {}",
                shown(&old),
                shown(&new)
            ),
        },
        Difference::Added(place) => format!("{place} is added"),
        Difference::Removed(place) => format!("{place} is removed"),
    };
    between(policy, updated).into_iter().map(in_words).collect()
}

fn between(policy: &PolicyFile, updated: &PolicyFile) -> Vec<Difference> {
    let (old, new) = (Value::Object(written(policy)), written(updated));
    let mut differences = Vec::new();
    // A fact comes and goes with the key that names it, which is reported.
    for (table, new) in new.iter().filter(|(table, _)| *table != "fact") {
        match (&old[table], new) {
            (Value::Array(old), Value::Array(new)) => {
                compare_lists(table, old, new, &mut differences);
            }
            (old, new) => compare(&format!("[{table}]"), "", old, new, &mut differences),
        }
    }
    differences
}

fn compare_lists(table: &str, old: &[Value], new: &[Value], differences: &mut Vec<Difference>) {
    let noun = if table == "qos" { "QOS" } else { table };
    let place = |entry: &Value| match entry.get("name") {
        Some(name) => format!("{noun} {}", shown(name)),
        None => format!("the {noun} ({})", shown(entry)),
    };
    let pairs = pair(old, new);
    for (entry, known) in new.iter().zip(&pairs) {
        match known {
            Some(known) => compare(&place(entry), "", &old[*known], entry, differences),
            None => differences.push(Difference::Added(place(entry))),
        }
    }
    let staying: BTreeSet<usize> = pairs.into_iter().flatten().collect();
    for (index, entry) in old.iter().enumerate() {
        if !staying.contains(&index) {
            differences.push(Difference::Removed(place(entry)));
        }
    }
}

fn compare(place: &str, key: &str, old: &Value, new: &Value, differences: &mut Vec<Difference>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(before), Value::Object(after)) => {
            let added = after.keys().filter(|key| !before.contains_key(*key));
            for inner in before.keys().chain(added) {
                let path = format!("{key}.{inner}");
                let path = path.trim_start_matches('.');
                compare(place, path, &old[inner], &new[inner], differences);
            }
        }
        (Value::Array(old), Value::Array(new)) if key == "nodes" => {
            compare_nodes(place, old, new, differences);
        }
        _ => differences.push(Difference::Figure {
            place: place.into(),
            key: if key.is_empty() { "the table" } else { key }.into(),
            old: old.clone(),
            new: new.clone(),
        }),
    }
}

/// Leaves out the kinds that are the same in both.
fn compare_nodes(place: &str, old: &[Value], new: &[Value], differences: &mut Vec<Difference>) {
    let pairs = pair(old, new);
    let staying: BTreeSet<usize> = pairs.iter().flatten().copied().collect();
    let gone = old
        .iter()
        .enumerate()
        .filter(|(index, _)| !staying.contains(index));
    let gone: Vec<(usize, &Value)> = gone.collect();
    let come = new.iter().zip(&pairs).filter(|(_, known)| known.is_none());
    let come: Vec<&Value> = come.map(|(kind, _)| kind).collect();
    if gone.len() != come.len() {
        let named = |kind| format!("{place}: the kind of node ({})", shown(kind));
        differences.extend(come.into_iter().map(named).map(Difference::Added));
        differences.extend(
            gone.into_iter()
                .map(|(_, kind)| Difference::Removed(named(kind))),
        );
    } else if gone.is_empty() {
        differences.push(Difference::Figure {
            place: place.into(),
            key: "the order of the kinds of node".into(),
            old: (1..=old.len()).collect(),
            new: pairs.iter().flatten().map(|index| index + 1).collect(),
        });
    } else {
        for ((index, before), after) in gone.into_iter().zip(come) {
            let place = format!("{place}, nodes of kind {}", index + 1);
            compare(&place, "", before, after, differences);
        }
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "not set".into(),
        Value::String(text) => text.clone(),
        Value::Object(table) if table.is_empty() => "none".into(),
        Value::Object(table) => {
            let keys = table.iter();
            let keys = keys.map(|(key, value)| format!("{key} {}", shown(value)));
            keys.collect::<Vec<_>>().join(", ")
        }
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(shown).collect();
            format!("[{}]", items.join("; "))
        }
        other => other.to_string(),
    }
}
