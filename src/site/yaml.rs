//! YAML as MkDocs writes it, read into plain values. Python tags are names; nothing runs.

use crate::engine::limits;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};
use serde_json::{Map, Number, Value};
use std::collections::BTreeMap;
use std::{env, fmt, slice};

/// Aliases of aliases could otherwise fill the memory.
const MOST_BYTES: usize = 8 * limits::CONFIG_BYTES;
/// What a value counts for, apart from its text.
const BYTES_OF_A_VALUE: usize = 32;
/// The parser's number for the anchor of a value that has none.
const NO_ANCHOR: usize = 0;

pub struct YamlError {
    pub line: usize,
    cause: Cause,
}

enum Cause {
    Syntax(String),
    TooLarge,
}

impl fmt::Display for YamlError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.cause {
            Cause::Syntax(message) => f.write_str(message),
            Cause::TooLarge => write!(
                f,
                "this nests deeper than the limit of {} levels, or its aliases make it too large",
                limits::NESTING
            ),
        }
    }
}

pub fn parse(text: &str) -> Result<Value, YamlError> {
    let mut reader = Reader {
        parser: Parser::new_from_str(text),
        line: 0,
        anchors: BTreeMap::new(),
        bytes: 0,
    };
    Ok(reader.value(0)?.unwrap_or_default())
}

/// A scalar as its author would read it.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A scalar, unless it is empty or `false`, which is how a setting is switched off.
pub fn text(value: &Value) -> Option<String> {
    let is_given = value.is_string() || value.is_number();
    Some(text_of(value)).filter(|text| is_given && !text.is_empty())
}

/// The scalars of a list, or the one scalar.
pub fn texts(value: &Value) -> Vec<String> {
    one_or_many(value).iter().filter_map(text).collect()
}

/// The items of a list. Any other value has none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The items of a list, for a setting where any other value stands for a list of one.
pub fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        one => slice::from_ref(one),
    }
}

/// The entries of a map. Any other value has none.
pub fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let entries = value.as_object().into_iter().flatten();
    entries.map(|(key, value)| (key.as_str(), value))
}

pub fn keys(value: &Value) -> impl Iterator<Item = &str> {
    entries(value).map(|(key, _)| key)
}

/// Lays `over` onto `base`, map by map.
pub fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over,
    }
}

/// As `merge`, but `over` is ignored unless it is a map.
pub fn merge_map(base: &mut Value, over: &Value) {
    if over.is_object() {
        merge(base, over.clone());
    }
}

/// A value that an alias can repeat, with what each repetition costs.
struct Anchored {
    value: Value,
    bytes: usize,
    levels: usize,
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// Of the last event.
    line: usize,
    anchors: BTreeMap<usize, Anchored>,
    /// The size of all that has been read.
    bytes: usize,
}

impl<'a> Reader<'a> {
    fn next_event(&mut self) -> Result<Option<Event<'a>>, YamlError> {
        for parsed in &mut self.parser {
            let (event, span) = parsed.map_err(|error| YamlError {
                line: error.marker().line(),
                cause: Cause::Syntax(error.info().to_owned()),
            })?;
            if !matches!(event, Event::StreamStart | Event::DocumentStart(_)) {
                self.line = span.start.line();
                return Ok(Some(event));
            }
        }
        Ok(None)
    }

    /// `None` at the end of a list, a map or the text.
    fn value(&mut self, depth: usize) -> Result<Option<Value>, YamlError> {
        let Some(event) = self.next_event()? else {
            return Ok(None);
        };
        let bytes_before = self.bytes;
        self.pay_for(&event, depth)?;
        let (value, anchor, tag) = match event {
            Event::Alias(anchor) => (self.aliased(anchor), NO_ANCHOR, None),
            Event::Scalar(text, style, anchor, tag) => (self.scalar(&text, style), anchor, tag),
            Event::SequenceStart(anchor, tag) => (self.list(depth + 1)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.map(depth + 1)?, anchor, tag),
            _ => return Ok(None),
        };
        let value = match tag {
            Some(tag) => tagged(&tag, value),
            None => value,
        };
        if anchor != NO_ANCHOR {
            self.remember(anchor, &value, self.bytes - bytes_before);
        }
        Ok(Some(value))
    }

    /// Fails before a value is made that would pass a limit.
    fn pay_for(&mut self, event: &Event, mut depth: usize) -> Result<(), YamlError> {
        self.bytes += BYTES_OF_A_VALUE;
        if let Event::Alias(anchor) = event
            && let Some(aliased) = self.anchors.get(anchor)
        {
            self.bytes += aliased.bytes;
            depth += aliased.levels;
        }
        if depth > limits::NESTING || self.bytes > MOST_BYTES {
            return Err(YamlError {
                line: self.line,
                cause: Cause::TooLarge,
            });
        }
        Ok(())
    }

    fn remember(&mut self, anchor: usize, value: &Value, bytes: usize) {
        // The copy that is kept counts too.
        self.bytes += bytes;
        let anchored = Anchored {
            value: value.clone(),
            bytes,
            levels: levels(value),
        };
        self.anchors.insert(anchor, anchored);
    }

    fn aliased(&self, anchor: usize) -> Value {
        match self.anchors.get(&anchor) {
            Some(anchored) => anchored.value.clone(),
            None => Value::Null,
        }
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle) -> Value {
        self.bytes += text.len();
        match style {
            ScalarStyle::Plain => unquoted(text),
            _ => text.into(),
        }
    }

    fn list(&mut self, depth: usize) -> Result<Value, YamlError> {
        let mut items = Vec::new();
        while let Some(item) = self.value(depth)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn map(&mut self, depth: usize) -> Result<Value, YamlError> {
        let mut map = Map::new();
        while let Some(key) = self.value(depth)? {
            let key = text_of(&key);
            match self.value(depth)?.unwrap_or_default() {
                Value::Object(merged) if key == "<<" => {
                    for (key, value) in merged {
                        map.entry(key).or_insert(value);
                    }
                }
                value => _ = map.insert(key, value),
            }
        }
        Ok(map.into())
    }
}

fn levels(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(levels).max().unwrap_or(0),
        Value::Object(map) => 1 + map.values().map(levels).max().unwrap_or(0),
        _ => 0,
    }
}

fn unquoted(text: &str) -> Value {
    match text.to_ascii_lowercase().as_str() {
        "" | "~" | "null" => Value::Null,
        "true" | "yes" | "on" => true.into(),
        "false" | "no" | "off" => false.into(),
        _ => match text.parse::<Number>() {
            // `007` and `1.10` stay as they were written.
            Ok(number) if number.to_string() == text => number.into(),
            _ => text.into(),
        },
    }
}

fn tagged(tag: &Tag, value: Value) -> Value {
    match tag.suffix.as_str() {
        "ENV" => from_environment(&value).unwrap_or_default(),
        "python/object/apply:os.getenv" => from_environment(&value).unwrap_or_default(),
        "relative" => {
            let place = value.as_str().unwrap_or(".");
            place.replace("$config_dir", ".").into()
        }
        name if name.starts_with("python/") && value.is_null() => name.into(),
        _ => value,
    }
}

/// `!ENV NAME`, or `!ENV [NAME, OTHER_NAME, default]`.
fn from_environment(value: &Value) -> Option<Value> {
    let variable = |name: &Value| {
        let text = env::var(name.as_str()?).ok()?;
        Some(unquoted(&text))
    };
    match one_or_many(value) {
        [] => None,
        [name] => variable(name),
        [names @ .., default] => names.iter().find_map(variable).or(Some(default.clone())),
    }
}
