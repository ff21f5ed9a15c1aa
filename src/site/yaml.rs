//! YAML as MkDocs writes it, read into plain values. Python tags are names; nothing runs.

use crate::engine::limits;
use saphyr_parser::{Event, Parser, ScalarStyle, Tag};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// Aliases of aliases could otherwise fill the memory.
const MOST_BYTES: usize = 8 * limits::CONFIG_BYTES;

/// An event or an error, with its place.
type Parsed<'a> = Result<(Event<'a>, usize), (usize, String)>;

struct Anchored {
    value: Value,
    bytes: usize,
    levels: usize,
}

fn levels(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(levels).max().unwrap_or(0),
        Value::Object(map) => 1 + map.values().map(levels).max().unwrap_or(0),
        _ => 0,
    }
}

struct Reader<'a> {
    events: Box<dyn Iterator<Item = Parsed<'a>> + 'a>,
    anchors: BTreeMap<usize, Anchored>,
    bytes: usize,
}

/// The value, or the line and cause of the failure.
pub fn parse(text: &str) -> Result<Value, (usize, String)> {
    let events = Parser::new_from_str(text).map(|event| {
        event
            .map(|(event, span)| (event, span.start.line()))
            .map_err(|error| (error.marker().line(), error.info().to_owned()))
    });
    Ok(Reader {
        events: Box::new(events),
        anchors: BTreeMap::new(),
        bytes: 0,
    }
    .value(0)?
    .unwrap_or_default())
}

fn scalar(text: &str) -> Value {
    match text.to_ascii_lowercase().as_str() {
        "" | "~" | "null" => Value::Null,
        "true" | "yes" | "on" => true.into(),
        "false" | "no" | "off" => false.into(),
        _ => text
            .parse::<i64>()
            .ok()
            .filter(|number| number.to_string() == text)
            .map_or_else(|| text.into(), Value::from),
    }
}

fn tagged(tag: Option<&Tag>, value: Value) -> Value {
    let variable = |name: &Value| std::env::var(name.as_str()?).ok().map(|text| scalar(&text));
    match (tag.map_or("", |tag| tag.suffix.as_str()), value) {
        ("ENV", Value::Array(mut names)) => {
            let default = if names.len() > 1 { names.pop() } else { None };
            names
                .iter()
                .find_map(variable)
                .or(default)
                .unwrap_or_default()
        }
        ("ENV", name) => variable(&name).unwrap_or_default(),
        ("relative", place) => place
            .as_str()
            .unwrap_or(".")
            .replace("$config_dir", ".")
            .into(),
        (name, Value::Null) if name.starts_with("python/") => name.into(),
        (_, value) => value,
    }
}

impl Reader<'_> {
    /// `None` at the end of a list, a map or the text.
    fn value(&mut self, depth: usize) -> Result<Option<Value>, (usize, String)> {
        let Some((event, line)) = self
            .events
            .find(|event| !matches!(event, Ok((Event::StreamStart | Event::DocumentStart(_), _))))
            .transpose()?
        else {
            return Ok(None);
        };
        let before = self.bytes;
        let aliased = if let Event::Alias(anchor) = event {
            self.anchors.get(&anchor)
        } else {
            None
        };
        self.bytes += 32 + aliased.map_or(0, |aliased| aliased.bytes);
        if depth + aliased.map_or(0, |aliased| aliased.levels) > limits::NESTING
            || self.bytes > MOST_BYTES
        {
            return Err((
                line,
                format!(
                    "this nests deeper than the limit of {} levels, or its aliases make it too large",
                    limits::NESTING
                ),
            ));
        }
        let (value, anchor, tag) = match event {
            Event::Alias(_) => (
                aliased
                    .map(|aliased| aliased.value.clone())
                    .unwrap_or_default(),
                0,
                None,
            ),
            Event::Scalar(text, style, anchor, tag) => {
                self.bytes += text.len();
                (
                    if style == ScalarStyle::Plain {
                        scalar(&text)
                    } else {
                        text.into()
                    },
                    anchor,
                    tag,
                )
            }
            Event::SequenceStart(anchor, tag) => (
                std::iter::from_fn(|| self.value(depth + 1).transpose())
                    .collect::<Result<_, _>>()?,
                anchor,
                tag,
            ),
            Event::MappingStart(anchor, tag) => {
                let mut map = Map::new();
                while let Some(key) = self.value(depth + 1)? {
                    match (text_of(&key), self.value(depth + 1)?.unwrap_or_default()) {
                        (key, Value::Object(merged)) if key == "<<" => merged
                            .into_iter()
                            .for_each(|(key, value)| _ = map.entry(key).or_insert(value)),
                        (key, value) => _ = map.insert(key, value),
                    }
                }
                (map.into(), anchor, tag)
            }
            _ => return Ok(None),
        };
        let value = tagged(tag.as_deref(), value);
        if anchor > 0 {
            let bytes = self.bytes - before;
            // The copy that is kept counts too.
            self.bytes += bytes;
            self.anchors.insert(
                anchor,
                Anchored {
                    value: value.clone(),
                    bytes,
                    levels: levels(&value),
                },
            );
        }
        Ok(Some(value))
    }
}

/// A scalar as its author would read it.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Lays `over` onto `base`, map by map.
pub fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => over
            .into_iter()
            .for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value)),
        (base, over) => *base = over,
    }
}
