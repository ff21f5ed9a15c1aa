//! Changes a policy's text where import changed the policy, and so keeps its comments and all that is hand-written.

use super::comments::{keeping_comments, with_all_comments};
use super::format::PolicyFile;
use super::written::{Keys, pair, written};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::{fmt, mem};
use toml_edit::ser::ValueSerializer;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, TomlError};

#[derive(Debug)]
pub enum MergeError {
    Syntax(TomlError),
    NotTables { key: String },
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

/// `text` holds `old`, and the result holds `new`, with Unix line ends.
pub fn merge(text: &str, old: &PolicyFile, new: &PolicyFile) -> Result<String, MergeError> {
    let text = text.replace("\r\n", "\n");
    let mut document: DocumentMut = text.parse().map_err(MergeError::Syntax)?;
    let old = written(old);
    for (key, new) in &written(new) {
        let old = old.get(key).unwrap_or(&Value::Null);
        match new {
            _ if old == new => {}
            Value::Array(new) => {
                let old = old.as_array().map(Vec::as_slice).unwrap_or_default();
                update_list(list_of_tables(&mut document, key)?, old, new);
            }
            Value::Object(_) => match document.entry(key).or_insert(toml_edit::table()) {
                Item::Table(table) => keeping_comments(table, |table| update(table, old, new)),
                Item::Value(toml_edit::Value::InlineTable(table)) => update(table, old, new),
                _ => {}
            },
            _ => {}
        }
    }
    Ok(with_all_comments(&text, document.to_string()))
}

/// The `[[key]]` tables, into which an inline list is turned.
fn list_of_tables<'d>(
    document: &'d mut DocumentMut,
    key: &str,
) -> Result<&'d mut ArrayOfTables, MergeError> {
    let item = document.entry(key).or_insert(ArrayOfTables::new().into());
    *item = match mem::take(item).into_array_of_tables() {
        Ok(tables) => tables.into(),
        Err(empty) if empty.as_array().is_some_and(|list| list.is_empty()) => {
            ArrayOfTables::new().into()
        }
        Err(unchanged) => unchanged,
    };
    item.as_array_of_tables_mut()
        .ok_or_else(|| MergeError::NotTables { key: key.into() })
}

/// Tables that stay keep their order, and new ones follow them.
fn update_list(tables: &mut ArrayOfTables, old: &[Value], new: &[Value]) {
    let mut staying = BTreeMap::new();
    let mut added = Vec::new();
    for (entry, place) in new.iter().zip(pair(old, new)) {
        match place {
            Some(place) => _ = staying.insert(place, entry),
            None => added.push(entry),
        }
    }
    for (place, (mut table, old)) in mem::take(tables).into_iter().zip(old).enumerate() {
        if let Some(new) = staying.get(&place) {
            keeping_comments(&mut table, |table| update(table, old, new));
            tables.push(table);
        }
    }
    for entry in added {
        let mut table = Table::new();
        update(&mut table, &Value::Null, entry);
        tables.push(table);
    }
}

/// A value that is right already stays as it was written.
fn update(table: &mut dyn TableLike, old: &Value, new: &Value) {
    for key in old.as_object().into_iter().flat_map(Keys::keys) {
        if new.get(key).is_none() {
            table.remove(key);
        }
    }
    for (key, value) in new.as_object().into_iter().flatten() {
        if old[key] == *value {
            continue;
        }
        match table.get_mut(key).and_then(Item::as_table_like_mut) {
            Some(inner) if value.is_object() => update(inner, &old[key], value),
            _ => set(table, key, value),
        }
    }
}

fn set(table: &mut dyn TableLike, key: &str, value: &Value) {
    let Some(mut new) = as_toml(value) else {
        return;
    };
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => _ = table.insert(key, Item::Value(new)),
    }
}

/// A list of several tables gets a line for each.
fn as_toml(value: &Value) -> Option<toml_edit::Value> {
    let mut value = value.serialize(ValueSerializer::new()).ok()?;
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
