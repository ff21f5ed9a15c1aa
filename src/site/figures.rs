//! The figures that a page can take from a policy: `{{ policy.partitions.NAME.max_time }}`.

use super::literal::shielded;
use crate::engine::policy::{Figure, Interruption, Partition, Policy};
use crate::engine::text::closest;
use crate::engine::units::{Duration, Memory};
use serde_json::Value;

/// The figure as Markdown: in words, or as an option's value if `for_flag`.
pub fn lookup(policy: &Policy, path: &str, for_flag: bool) -> Result<String, String> {
    if path == "partition_table" {
        return Ok(partition_table(policy));
    }
    let whole = serde_json::to_value(policy).map_err(|why| why.to_string())?;
    let (mut node, mut rest, mut key, mut illustrative) = (&whole, path, "", false);
    while !rest.is_empty() {
        let children: Vec<(String, &Value)> = match node {
            Value::Object(table) => table
                .iter()
                .map(|(key, value)| (key.clone(), value))
                .collect(),
            Value::Array(items) => items
                .iter()
                .enumerate()
                .map(|(index, item)| {
                    (
                        item["name"]
                            .as_str()
                            .or(item["label"].as_str())
                            .map_or(index.to_string(), Into::into),
                        item,
                    )
                })
                .collect(),
            _ => Vec::new(),
        };
        // A name can hold dots, so the longest that fits is meant.
        let fitting = children.iter().filter(|(name, _)| {
            rest.strip_prefix(name.as_str())
                .is_some_and(|after| after.is_empty() || after.starts_with('.'))
        });
        let Some((name, child)) = fitting.max_by_key(|(name, _)| name.len()) else {
            let step = rest.split('.').next().unwrap_or_default();
            let hint = closest(step, children.iter().map(|(name, _)| name.as_str()))
                .map(|near| format!("; did you mean `{near}`?"))
                .unwrap_or_default();
            return Err(format!(
                "the policy `{}` has no `{step}` here{hint}",
                policy.id
            ));
        };
        // On a partition or QOS, `illustrative` is about its name alone.
        illustrative |= node["illustrative"] == true && (node["name"].is_null() || name == "name");
        (key, rest) = (
            &rest[..name.len()],
            rest[name.len()..].trim_start_matches('.'),
        );
        node = child;
    }
    let guess = node
        .as_object()
        .filter(|table| table.len() == 1)
        .and_then(|table| table.get("illustrative"));
    let text = match guess.unwrap_or(node) {
        Value::String(text) if for_flag => text.clone(),
        Value::String(text) if text.contains(':') || text == "UNLIMITED" => {
            Duration::from_slurm(text).map_or(text.clone(), Duration::in_words)
        }
        Value::String(text) if key.contains("mem") => {
            Memory::parse(text).map_or(text.clone(), Memory::in_words)
        }
        Value::String(text) => text.clone(),
        Value::Null => {
            return Err(format!(
                "the policy `{}` gives no figure for `{path}`",
                policy.id
            ));
        }
        Value::Object(_) | Value::Array(_) => {
            return Err(format!(
                "`{path}` is a table or list; name one figure in it"
            ));
        }
        other => other.to_string(),
    };
    Ok(shielded(&text)
        + if (illustrative || guess.is_some()) && !for_flag {
            " (illustrative)"
        } else {
            ""
        })
}

fn nodes(partition: &Partition) -> String {
    let kinds = partition.nodes.iter().map(|node| {
        let count = node
            .count
            .map(|count| format!("{count} × "))
            .unwrap_or_default();
        let gpus = if node.gpus > 0 {
            format!(
                ", {} {}",
                node.gpus,
                node.gpu_type
                    .as_ref()
                    .map_or("GPUs".into(), |kind| format!("`{}`", shielded(kind)))
            )
        } else {
            String::new()
        };
        format!(
            "{count}{} CPUs, {}{gpus}{}",
            node.cpus,
            node.memory.in_words(),
            if node.illustrative {
                " (illustrative)"
            } else {
                ""
            }
        )
    });
    if partition.nodes.len() > 4 {
        format!("{} kinds", partition.nodes.len())
    } else {
        kinds.collect::<Vec<_>>().join("<br>")
    }
}

/// A column that is empty for every partition is left out.
fn partition_table(policy: &Policy) -> String {
    let time = |time: Option<Figure<Duration>>| time.map(|time| time.shown(|time| time.in_words()));
    let name = |partition: &Partition| {
        let default = policy
            .defaults
            .partition
            .as_ref()
            .filter(|default| default.value == partition.name)
            .map(|default| format!(", the default{}", default.standing.suffix()));
        format!(
            "`{}`{}{}",
            shielded(&partition.name_for(None)),
            if partition.illustrative {
                " (illustrative)"
            } else {
                ""
            },
            default.unwrap_or_default()
        )
    };
    let preempted = |partition: &Partition| match partition
        .preemption
        .as_ref()
        .map(|preemption| preemption.mode)
    {
        Some(Interruption::Requeue) => "Requeued".into(),
        Some(Interruption::Cancel) => "Cancelled".into(),
        _ => String::new(),
    };
    type Cell<'a> = &'a dyn Fn(&Partition) -> String;
    let columns: [(&str, Cell); 8] = [
        ("Partition", &name),
        ("For", &|partition| {
            shielded(partition.summary.as_deref().unwrap_or_default())
        }),
        ("Time limit", &|partition| {
            time(partition.submit_max_time.or(partition.max_time)).unwrap_or("Not published".into())
        }),
        ("Default time", &|partition| {
            time(partition.default_time).unwrap_or_default()
        }),
        ("Nodes", &nodes),
        ("Per user", &|partition| {
            partition.per_user.in_words().unwrap_or_default()
        }),
        ("Per group", &|partition| {
            partition.per_group.in_words().unwrap_or_default()
        }),
        ("If reclaimed", &preempted),
    ];
    let used: Vec<_> = columns
        .iter()
        .filter(|(_, cell)| {
            policy
                .partitions
                .iter()
                .any(|partition| !cell(partition).is_empty())
        })
        .collect();
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let head = row(used.iter().map(|(title, _)| (*title).into()).collect())
        + &row(vec!["---".into(); used.len()]);
    policy.partitions.iter().fold(head, |table, partition| {
        table + &row(used.iter().map(|(_, cell)| cell(partition)).collect())
    })
}
