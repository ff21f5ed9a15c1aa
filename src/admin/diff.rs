//! Says in words how a policy differs from what importing again would make of it.

use super::file::PolicyFile;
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
        Some(Value::Array(items)) => format!("[{}]", items.iter().map(shown).collect::<Vec<_>>().join("; ")),
        Some(other) => other.to_string(),
    }
}

fn compare(place: &str, key: &str, policy: &Value, cluster: &Value, differences: &mut Vec<String>) {
    match (policy, cluster) {
        _ if policy == cluster => {}
        (Value::Object(_), Value::Object(table)) => table.iter().for_each(|(inner, value)| {
            compare(place, format!("{key}.{inner}").trim_start_matches('.'), &policy[inner], value, differences)
        }),
        _ => differences.push(format!(
            "{place}: {} is {} in the policy, but {} on the cluster",
            if key.is_empty() { "the table" } else { key },
            shown(policy),
            shown(cluster)
        )),
    }
}

pub fn differences(policy: &PolicyFile, updated: &PolicyFile) -> Vec<String> {
    let (policy, cluster) =
        (serde_json::to_value(policy).unwrap_or_default(), serde_json::to_value(updated).unwrap_or_default());
    let mut differences = Vec::new();
    for table in ["slurm", "defaults", "fairshare"] {
        compare(&format!("[{table}]"), "", &policy[table], &cluster[table], &mut differences);
    }
    for (table, noun) in [("partition", "partition"), ("qos", "QOS")] {
        for (index, entry) in cluster[table].as_array().into_iter().flatten().enumerate() {
            let place = format!("{noun} {}", shown(&entry["name"]));
            match policy[table].get(index) {
                Some(known) => compare(&place, "", known, entry, &mut differences),
                None => differences.push(format!("{place} is on the cluster, but not in the policy")),
            }
        }
    }
    differences
}
