//! A figure with its standing.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What an answer rested on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Published,
    SlurmDefault,
    Illustrative,
}

impl Standing {
    /// As `suffix`, for where Slurm's default goes without saying.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Illustrative => self.suffix(),
            _ => "",
        }
    }

    /// What follows a figure wherever a reader sees it.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Published => "",
            Self::SlurmDefault => " (Slurm's default)",
            Self::Illustrative => " (illustrative)",
        }
    }
}

/// Written as `key = value`, or as `key = { illustrative = value }` if the site has not published it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure<T> {
    pub value: T,
    pub standing: Standing,
}

impl<T> Figure<T> {
    pub fn published(value: T) -> Self {
        Self {
            value,
            standing: Standing::Published,
        }
    }

    pub fn slurm_default(value: T) -> Self {
        Self {
            value,
            standing: Standing::SlurmDefault,
        }
    }

    pub fn illustrative(value: T) -> Self {
        Self {
            value,
            standing: Standing::Illustrative,
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Figure<U> {
        Figure {
            value: change(self.value),
            standing: self.standing,
        }
    }

    pub fn is_illustrative(&self) -> bool {
        self.standing == Standing::Illustrative
    }

    pub fn shown(&self, words: impl FnOnce(&T) -> String) -> String {
        words(&self.value) + self.standing.suffix()
    }
}

impl<T: Serialize> Serialize for Figure<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            (self.is_illustrative(), &self.value).serialize(serializer)
        } else if self.is_illustrative() {
            serializer.collect_map([("illustrative", &self.value)])
        } else {
            self.value.serialize(serializer)
        }
    }
}

impl<'de, T: serde::de::DeserializeOwned> Deserialize<'de> for Figure<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[cfg(not(target_arch = "wasm32"))]
        if deserializer.is_human_readable() {
            let written = serde_json::Value::deserialize(deserializer)?;
            return from_file(&written).map_err(serde::de::Error::custom);
        }
        Ok(match Deserialize::deserialize(deserializer)? {
            (true, value) => Self::illustrative(value),
            (false, value) => Self::published(value),
        })
    }
}

/// An untagged enum would hide why the value is wrong.
#[cfg(not(target_arch = "wasm32"))]
fn from_file<T: serde::de::DeserializeOwned>(
    written: &serde_json::Value,
) -> serde_json::Result<Figure<T>> {
    let table = written.as_object().filter(|table| table.len() == 1);
    match table.and_then(|table| table.get("illustrative")) {
        Some(value) => T::deserialize(value).map(Figure::illustrative),
        None => T::deserialize(written).map(Figure::published),
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Figure<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Figure of {}", T::schema_name()).into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let value = generator.subschema_for::<T>();
        let marked = serde_json::json!({
            "type": "object",
            "properties": { "illustrative": value },
            "required": ["illustrative"],
            "additionalProperties": false
        });
        schemars::json_schema!({ "anyOf": [value, marked] })
    }
}
