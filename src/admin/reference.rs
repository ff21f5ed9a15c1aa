//! The JSON Schema and the list of keys, both made from the policy's types.

use super::file::PolicyFile;
use serde_json::Value;

pub fn schema() -> Value {
    schemars::schema_for!(PolicyFile).to_value()
}

fn described(node: &Value) -> String {
    node["description"]
        .as_str()
        .unwrap_or_default()
        .replace('\n', " ")
        .replace('|', "\\|")
}

fn kind(node: &Value) -> String {
    if let Some(name) = node["$ref"]
        .as_str()
        .and_then(|path| path.rsplit('/').next())
    {
        return if matches!(name, "Duration" | "Memory" | "Version") {
            name.to_lowercase()
        } else {
            format!("[{name}](#{})", name.to_lowercase())
        };
    }
    if let Some(choices) = node["anyOf"].as_array() {
        let is_figure = choices
            .iter()
            .any(|choice| choice["required"][0] == "illustrative");
        return format!(
            "{}{}",
            choices.first().map(kind).unwrap_or_default(),
            if is_figure { " figure" } else { "" }
        );
    }
    match node["type"]
        .as_str()
        .or(node["type"][0].as_str())
        .unwrap_or("value")
    {
        "array" if node["items"].is_object() => format!("list of {}", kind(&node["items"])),
        "array" => "pair".into(),
        "object" => "table".into(),
        other => other.into(),
    }
}

/// Every table and key, as Markdown.
pub fn keys() -> String {
    let schema = schema();
    let mut text = String::new();
    let definitions = schema["$defs"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, node)| (name.as_str(), node));
    for (name, node) in [("Top level", &schema)].into_iter().chain(definitions) {
        let rows: String = match (node["properties"].as_object(), node["oneOf"].as_array()) {
            (Some(keys), _) => keys.iter().fold(
                "| Key | Type | Meaning |\n|---|---|---|\n".into(),
                |rows, (key, node)| {
                    rows + &format!("| `{key}` | {} | {} |\n", kind(node), described(node))
                },
            ),
            (_, Some(values)) => {
                values
                    .iter()
                    .fold("| Value | Meaning |\n|---|---|\n".into(), |rows, value| {
                        rows + &format!(
                            "| `{}` | {} |\n",
                            value["const"].as_str().unwrap_or_default(),
                            described(value)
                        )
                    })
            }
            _ => continue,
        };
        text +=
            &format!("\n## {name}\n\n{}\n\n{rows}", described(node)).replace("\n\n\n\n", "\n\n");
    }
    text
}
