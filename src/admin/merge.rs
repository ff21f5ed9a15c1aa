//! Writes imported tables into a policy's text, keeping its comments and everything written by hand.

use super::comments::{keeping_comments, with_all_comments};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::Value;
use std::collections::BTreeMap;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike};

const ORDER: [&str; 8] = [
    "cluster",
    "slurm",
    "defaults",
    "fairshare",
    "fact",
    "partition",
    "qos",
    "quota",
];

/// The value without nulls and the tables that only held nulls.
pub fn without_nulls(value: &Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::Array(items) => Some(items.iter().filter_map(without_nulls).collect()),
        Value::Object(table) => Some(
            table
                .iter()
                .filter_map(|(key, value)| Some((key.clone(), without_nulls(value)?)))
                .collect(),
        )
        .filter(|table: &serde_json::Map<_, _>| !table.is_empty())
        .map(Value::Object),
        other => Some(other.clone()),
    }
}

fn toml(value: &Value) -> Option<toml_edit::Value> {
    let mut value = serde::Serialize::serialize(
        &without_nulls(value)?,
        toml_edit::ser::ValueSerializer::new(),
    )
    .ok()?;
    if let Some(array) = value
        .as_array_mut()
        .filter(|array| array.len() > 1 && array.iter().all(toml_edit::Value::is_inline_table))
    {
        array
            .iter_mut()
            .for_each(|item| item.decor_mut().set_prefix("\n  "));
        array.set_trailing("\n");
        array.set_trailing_comma(true);
    }
    Some(value)
}

fn update(table: &mut dyn TableLike, figures: &Value) {
    for (key, figure) in figures.as_object().into_iter().flatten() {
        if let Some(inner) = table
            .get_mut(key)
            .and_then(Item::as_table_like_mut)
            .filter(|_| figure.is_object())
        {
            // The cluster's own word replaces a guess.
            inner.remove("illustrative");
            update(inner, figure);
            continue;
        }
        match (
            toml(figure),
            table.get_mut(key).and_then(Item::as_value_mut),
        ) {
            (None, _) => _ = table.remove(key),
            (Some(mut new), Some(old)) => {
                *new.decor_mut() = old.decor().clone();
                if Value::deserialize(old.clone().into_deserializer()).ok() != without_nulls(figure)
                {
                    *old = new;
                }
            }
            (Some(new), None) => _ = table.insert(key, Item::Value(new)),
        }
    }
}

fn update_entries(known: &mut ArrayOfTables, entries: &[Value]) {
    let named = |(position, table): (usize, &Table)| {
        Some((table.get("name")?.as_str()?.to_owned(), position))
    };
    let positions: BTreeMap<String, usize> = known.iter().enumerate().filter_map(named).collect();
    for entry in entries {
        match entry["name"]
            .as_str()
            .and_then(|name| known.get_mut(*positions.get(name)?))
        {
            Some(table) => keeping_comments(table, |table| update(table, entry)),
            None => {
                let mut table = Table::new();
                update(&mut table, entry);
                known.push(table);
            }
        }
    }
}

/// `existing` is a valid policy, or the first lines of a new one. The result has Unix line ends.
pub fn merge(existing: &str, tables: &Value) -> Result<String, String> {
    let existing = existing.replace("\r\n", "\n");
    let mut document: DocumentMut = existing.parse().map_err(|why| format!("{why}"))?;
    for key in ORDER {
        match &tables[key] {
            Value::Array(entries) if !entries.is_empty() => {
                let item = document
                    .entry(key)
                    .or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
                *item = std::mem::take(item)
                    .into_array_of_tables()
                    .map_or_else(|other| other, Item::ArrayOfTables);
                let known = item
                    .as_array_of_tables_mut()
                    .ok_or_else(|| format!("write `{key}` as [[{key}]] tables"))?;
                update_entries(known, entries);
            }
            figures @ Value::Object(_)
                if document.contains_key(key) || without_nulls(figures).is_some() =>
            {
                match document.entry(key).or_insert(toml_edit::table()) {
                    Item::Table(table) => keeping_comments(table, |table| update(table, figures)),
                    Item::Value(toml_edit::Value::InlineTable(table)) => update(table, figures),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    Ok(with_all_comments(&existing, document.to_string()))
}
