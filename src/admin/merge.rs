//! Writes imported tables into a policy's text, keeping its comments and all that is hand-written.

use super::comments::{keeping_comments, with_all_comments};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::{fmt, mem};
use toml_edit::ser::ValueSerializer;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, TomlError};

/// The tables that an import can have, in the order in which a new policy gets them.
const ORDER: &[&str] = &[
    "cluster",
    "slurm",
    "defaults",
    "fairshare",
    "fact",
    "partition",
    "qos",
    "quota",
];

#[derive(Debug)]
pub enum MergeError {
    Syntax(TomlError),
    NotTables { key: &'static str },
}

impl fmt::Display for MergeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Syntax(why) => why.fmt(f),
            Self::NotTables { key } => write!(f, "write `{key}` as [[{key}]] tables"),
        }
    }
}

impl std::error::Error for MergeError {}

/// `existing` is a valid policy, or the first lines of a new one. The result has Unix line ends.
pub fn merge(existing: &str, tables: &Value) -> Result<String, MergeError> {
    let existing = existing.replace("\r\n", "\n");
    let mut document: DocumentMut = existing.parse().map_err(MergeError::Syntax)?;
    for &key in ORDER {
        match &tables[key] {
            Value::Array(entries) if !entries.is_empty() => {
                update_entries(list_of_tables(&mut document, key)?, entries);
            }
            figures @ Value::Object(_) => update_top_table(&mut document, key, figures),
            _ => {}
        }
    }
    Ok(with_all_comments(&existing, document.to_string()))
}

/// The value without nulls and the tables that only held nulls.
pub fn without_nulls(value: &Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::Array(items) => Some(items.iter().filter_map(without_nulls).collect()),
        Value::Object(table) => {
            let kept: Map<_, _> = table
                .iter()
                .filter_map(|(key, value)| Some((key.clone(), without_nulls(value)?)))
                .collect();
            (!kept.is_empty()).then_some(Value::Object(kept))
        }
        other => Some(other.clone()),
    }
}

/// The `[[key]]` tables, into which an inline list is turned.
fn list_of_tables<'d>(
    document: &'d mut DocumentMut,
    key: &'static str,
) -> Result<&'d mut ArrayOfTables, MergeError> {
    let item = document.entry(key).or_insert(ArrayOfTables::new().into());
    *item = match mem::take(item).into_array_of_tables() {
        Ok(tables) => tables.into(),
        Err(unchanged) => unchanged,
    };
    item.as_array_of_tables_mut()
        .ok_or(MergeError::NotTables { key })
}

fn update_top_table(document: &mut DocumentMut, key: &str, figures: &Value) {
    if !document.contains_key(key) && without_nulls(figures).is_none() {
        return;
    }
    match document.entry(key).or_insert(toml_edit::table()) {
        Item::Table(table) => keeping_comments(table, |table| update(table, figures)),
        Item::Value(toml_edit::Value::InlineTable(table)) => update(table, figures),
        _ => {}
    }
}

/// An entry updates the table of its name, or else is added.
fn update_entries(known: &mut ArrayOfTables, entries: &[Value]) {
    let mut positions = BTreeMap::new();
    for (position, table) in known.iter().enumerate() {
        if let Some(name) = table.get("name").and_then(Item::as_str) {
            positions.insert(name.to_owned(), position);
        }
    }
    for entry in entries {
        if let Some(name) = entry["name"].as_str()
            && let Some(&position) = positions.get(name)
            && let Some(table) = known.get_mut(position)
        {
            keeping_comments(table, |table| update(table, entry));
        } else {
            let mut table = Table::new();
            update(&mut table, entry);
            known.push(table);
        }
    }
}

fn update(table: &mut dyn TableLike, figures: &Value) {
    let Value::Object(figures) = figures else {
        return;
    };
    for (key, figure) in figures {
        if figure.is_object()
            && let Some(inner) = table.get_mut(key).and_then(Item::as_table_like_mut)
        {
            // The cluster's own word replaces a guess.
            inner.remove("illustrative");
            update(inner, figure);
        } else {
            set(table, key, figure);
        }
    }
}

/// A null removes the key. A value that is right already stays as it was written.
fn set(table: &mut dyn TableLike, key: &str, figure: &Value) {
    let Some(mut new) = as_toml(figure) else {
        table.remove(key);
        return;
    };
    let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) else {
        table.insert(key, Item::Value(new));
        return;
    };
    let old_figure = Value::deserialize(old.clone().into_deserializer()).ok();
    if old_figure != without_nulls(figure) {
        *new.decor_mut() = old.decor().clone();
        *old = new;
    }
}

/// A list of several tables gets a line for each.
fn as_toml(figure: &Value) -> Option<toml_edit::Value> {
    let figure = without_nulls(figure)?;
    let mut value = figure.serialize(ValueSerializer::new()).ok()?;
    if let Some(array) = value.as_array_mut()
        && array.len() > 1
        && array.iter().all(toml_edit::Value::is_inline_table)
    {
        for item in array.iter_mut() {
            item.decor_mut().set_prefix("\n  ");
        }
        array.set_trailing("\n");
        array.set_trailing_comma(true);
    }
    Some(value)
}
