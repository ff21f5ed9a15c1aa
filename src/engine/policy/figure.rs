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

    pub fn is_illustrative(&self) -> bool {
        self.standing == Standing::Illustrative
    }

    pub fn shown(&self, words: impl FnOnce(&T) -> String) -> String {
        words(&self.value) + self.standing.suffix()
    }
}

impl<T: Serialize> Serialize for Figure<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (serializer.is_human_readable(), self.is_illustrative()) {
            (true, true) => serializer.collect_map([("illustrative", &self.value)]),
            (true, false) => self.value.serialize(serializer),
            (false, illustrative) => (illustrative, &self.value).serialize(serializer),
        }
    }
}

impl<'de, T: serde::de::DeserializeOwned> Deserialize<'de> for Figure<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let figure = |(illustrative, value)| Self {
            value,
            standing: if illustrative {
                Standing::Illustrative
            } else {
                Standing::Published
            },
        };
        #[cfg(not(target_arch = "wasm32"))]
        if deserializer.is_human_readable() {
            // An untagged enum would hide why the value is wrong.
            let written = serde_json::Value::deserialize(deserializer)?;
            let inner = written
                .as_object()
                .filter(|table| table.len() == 1)
                .and_then(|table| table.get("illustrative"));
            let value =
                T::deserialize(inner.unwrap_or(&written)).map_err(serde::de::Error::custom)?;
            return Ok(figure((inner.is_some(), value)));
        }
        Deserialize::deserialize(deserializer).map(figure)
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
            "type": "object", "properties": { "illustrative": value }, "required": ["illustrative"], "additionalProperties": false
        });
        schemars::json_schema!({ "anyOf": [value, marked] })
    }
}
