//! The JSON Schema and the list of keys, both made from the policy's types.

use super::format::PolicyFile;
use serde_json::{Map, Value};

pub fn schema() -> Value {
    schemars::schema_for!(PolicyFile).to_value()
}

/// Every table and key, as Markdown.
pub fn keys() -> String {
    let schema = schema();
    let mut text = section("Top level", &schema).unwrap_or_default();
    if let Value::Object(definitions) = &schema["$defs"] {
        for (name, node) in definitions {
            text.extend(section(name, node));
        }
    }
    text
}

/// `None` for a type that has neither keys nor a fixed set of values.
fn section(name: &str, node: &Value) -> Option<String> {
    let table = match &node["properties"] {
        Value::Object(keys) => table_of_keys(keys),
        _ => table_of_values(node["oneOf"].as_array()?),
    };
    let mut text = format!("\n## {name}\n\n");
    let description = description(node);
    if !description.is_empty() {
        text += &format!("{description}\n\n");
    }
    Some(text + &table)
}

fn table_of_keys(keys: &Map<String, Value>) -> String {
    let mut table = String::from("| Key | Type | Meaning |\n|---|---|---|\n");
    for (key, node) in keys {
        table += &format!("| `{key}` | {} | {} |\n", kind(node), description(node));
    }
    table
}

fn table_of_values(values: &[Value]) -> String {
    let mut table = String::from("| Value | Meaning |\n|---|---|\n");
    for node in values {
        // A value that carries more is a table with one key.
        let value = match node["required"][0].as_str() {
            Some(key) => format!("`{key}` = {}", kind(&node["properties"][key])),
            None => format!("`{}`", node["const"].as_str().unwrap_or_default()),
        };
        table += &format!("| {value} | {} |\n", description(node));
    }
    table
}

/// Fit for a table's cell.
fn description(node: &Value) -> String {
    let text = node["description"].as_str().unwrap_or_default();
    text.replace('\n', " ").replace('|', "\\|")
}

/// The type of a key, in words.
fn kind(node: &Value) -> String {
    if let Some(path) = node["$ref"].as_str() {
        return named_kind(path.rsplit('/').next().unwrap_or(path));
    }
    if let Some(choices) = node["anyOf"].as_array() {
        let mut first = choices.first().map(kind).unwrap_or_default();
        let marks_a_guess = |choice: &Value| choice["required"][0] == "illustrative";
        let is_range = |choice: &Value| choice["properties"]["min"].is_object();
        if choices.iter().any(marks_a_guess) {
            first += " figure";
        } else if choices.iter().any(|choice| choice["type"] == "array") {
            first += ", or a list";
        } else if choices.iter().any(is_range) {
            first += " [range](policy.md#conditions)";
        }
        return first;
    }
    // An optional key has two types, of which the second is null.
    match node["type"].as_str().or(node["type"][0].as_str()) {
        Some("array") if node["items"].is_object() => format!("list of {}", kind(&node["items"])),
        Some("array") => "pair".into(),
        Some("object") => "table".into(),
        Some(other) => other.into(),
        None => "value".into(),
    }
}

/// With a link to its section, if it has one.
fn named_kind(name: &str) -> String {
    let lower = name.to_lowercase();
    match name {
        "Duration" | "Memory" | "Version" => lower,
        _ => format!("[{name}](#{lower})"),
    }
}
