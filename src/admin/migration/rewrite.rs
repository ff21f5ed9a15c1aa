//! A format 1 file's text in format 2, with all its comments.

use super::{FORMER_PARTITION_KEYS, FORMER_TABLES, Moved, remove_former_keys};
use crate::admin::comments::{comments_in, keeping_comments, with_all_comments};
use crate::admin::format::FORMAT;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, Item, Table, TomlError};

/// `rules` are those of this text, which has Unix line ends. They follow its last table.
pub fn rewrite(text: &str, rules: &[Moved]) -> Result<String, TomlError> {
    let mut document: DocumentMut = text.parse()?;
    let mut comments = comments_of_former_tables(&document);
    let partitions = document.get_mut("partition");
    for partition in partitions
        .and_then(Item::as_array_of_tables_mut)
        .into_iter()
        .flat_map(|all| all.iter_mut())
    {
        keeping_comments(partition, |table| {
            table.retain(|key, _| !FORMER_PARTITION_KEYS.contains(&key));
        });
    }
    remove_former_keys(&mut document);
    if let Some(format) = document.get_mut("format").and_then(Item::as_value_mut) {
        let decor = format.decor().clone();
        *format = FORMAT.into();
        *format.decor_mut() = decor;
    }
    let mut new = document.to_string().trim_end().to_owned() + "\n";
    for Moved { rule, from } in rules {
        let comments = comments.remove(from).unwrap_or_default();
        new += &format!("\n{comments}[[rule]]\n{}", keys(json!(rule)));
    }
    Ok(with_all_comments(text, new))
}

/// By places such as `advice.2`, a line each.
fn comments_of_former_tables(document: &DocumentMut) -> BTreeMap<String, String> {
    let mut comments = BTreeMap::new();
    for key in FORMER_TABLES {
        let tables = document.get(key).and_then(Item::as_array_of_tables);
        for (index, table) in tables.into_iter().flatten().enumerate() {
            let mut alone = DocumentMut::new();
            alone.insert(key, Item::Table(table.clone()));
            let lines = comments_in(&alone.to_string()).into_iter();
            let lines = lines.map(|comment| comment + "\n").collect();
            comments.insert(format!("{key}.{index}"), lines);
        }
    }
    comments
}

fn keys(rule: Value) -> String {
    let mut table = Table::new();
    if let Some(Value::Object(keys)) = shortest(rule) {
        for (key, value) in keys {
            table.extend(
                value
                    .serialize(ValueSerializer::new())
                    .ok()
                    .map(|value| (&key, value)),
            );
        }
    }
    table.to_string()
}

/// As an admin would write it. `None` for what can be left out.
fn shortest(value: Value) -> Option<Value> {
    match value {
        Value::Null | Value::Bool(false) => None,
        Value::Array(mut items) if items.len() <= 1 => items.pop(),
        Value::Object(table)
            if !table.get("min").is_none_or(Value::is_null)
                && table.get("min") == table.get("max") =>
        {
            table.get("min").cloned()
        }
        Value::Object(table) => {
            let kept = table
                .into_iter()
                .filter_map(|(key, inner)| Some((key, shortest(inner)?)));
            Some(Value::Object(kept.collect())).filter(|kept| *kept != json!({}))
        }
        other => Some(other),
    }
}
