//! Data as Lua source. Whatever a text holds, it stays one string or one comment.

use serde_json::Value;

/// Stands for `math.huge`, which JSON lacks.
pub const ENDLESS: u64 = u64::MAX;
const WIDTH: usize = 110;
const INDENT: &str = "  ";

pub fn comment(text: &str) -> String {
    // The space keeps `[[` from opening a long comment.
    format!("-- {}\n", text.replace(char::is_control, " "))
}

/// On one line if that fits, `depth` levels in. A null is left out of its table.
pub fn value(data: &Value, depth: usize) -> String {
    let entries: Vec<String> = match data {
        Value::Null => return "nil".into(),
        Value::String(text) => return string(text),
        Value::Number(_) if *data == ENDLESS => return "math.huge".into(),
        Value::Number(_) | Value::Bool(_) => return data.to_string(),
        Value::Array(items) => items.iter().map(|item| value(item, depth + 1)).collect(),
        Value::Object(table) => table
            .iter()
            .filter(|(_, inner)| !inner.is_null())
            .map(|(name, inner)| format!("{} = {}", key(name), value(inner, depth + 1)))
            .collect(),
    };
    if entries.is_empty() {
        return "{}".into();
    }
    let line = format!("{{ {} }}", entries.join(", "));
    let margin = INDENT.repeat(depth);
    if margin.len() + line.len() <= WIDTH && !line.contains('\n') {
        return line;
    }
    let lines = entries
        .iter()
        .map(|entry| format!("{margin}{INDENT}{entry},\n"));
    format!("{{\n{}{margin}}}", lines.collect::<String>())
}

fn key(name: &str) -> String {
    const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word && KEYWORDS.split(' ').all(|keyword| keyword != name) {
        name.into()
    } else {
        format!("[{}]", string(name))
    }
}

/// In the escapes that Lua 5.1 knows.
fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            _ if c.is_ascii_control() => quoted += &format!("\\{:03}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
