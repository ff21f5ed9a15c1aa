//! Values that a policy file may write in a short form or a long one.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

/// Written as a list, or as its only item.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OneOrMore<T>(pub Vec<T>);

impl<T> Default for OneOrMore<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> From<T> for OneOrMore<T> {
    fn from(only: T) -> Self {
        Self(vec![only])
    }
}

impl<T> std::ops::Deref for OneOrMore<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for OneOrMore<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[cfg(not(target_arch = "wasm32"))]
        if deserializer.is_human_readable() {
            let written = serde_json::Value::deserialize(deserializer)?;
            return file::list(written).map_err(serde::de::Error::custom);
        }
        Vec::deserialize(deserializer).map(Self)
    }
}

/// Bounds on an amount. One value in place of this table means exactly that much.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Bounds<T> {
    /// At least this much.
    pub min: Option<T>,
    /// At most this much.
    pub max: Option<T>,
    /// More than this.
    pub above: Option<T>,
    /// Less than this.
    pub below: Option<T>,
    /// A whole multiple of this.
    pub multiple_of: Option<T>,
}

/// Written as its bounds, or as the one value in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Range<T>(pub Bounds<T>);

impl<T: Copy + Default> Range<T> {
    pub fn exactly(value: T) -> Self {
        Self(Bounds {
            min: Some(value),
            max: Some(value),
            ..Bounds::default()
        })
    }

    pub fn at_least(value: T) -> Self {
        Self(Bounds {
            min: Some(value),
            ..Bounds::default()
        })
    }

    pub fn at_most(value: T) -> Self {
        Self(Bounds {
            max: Some(value),
            ..Bounds::default()
        })
    }

    pub fn above(value: T) -> Self {
        Self(Bounds {
            above: Some(value),
            ..Bounds::default()
        })
    }

    pub(super) fn in_base_unit(self, count: fn(T) -> u64) -> Bounds<u64> {
        Bounds {
            min: self.0.min.map(count),
            max: self.0.max.map(count),
            above: self.0.above.map(count),
            below: self.0.below.map(count),
            multiple_of: self.0.multiple_of.map(count),
        }
    }
}

impl Bounds<u64> {
    /// An amount can be a fraction, as 3 CPUs for 2 GPUs are, or infinite.
    pub fn holds(self, amount: f64) -> bool {
        // An unlimited time is the only bound that a float cannot hold.
        let bound = |bound: Option<u64>| match bound? {
            u64::MAX => Some(f64::INFINITY),
            bound => Some(bound as f64),
        };
        bound(self.min).is_none_or(|min| amount >= min)
            && bound(self.max).is_none_or(|max| amount <= max)
            && bound(self.above).is_none_or(|above| amount > above)
            && bound(self.below).is_none_or(|below| amount < below)
            && bound(self.multiple_of).is_none_or(|step| amount % step == 0.0)
    }
}

impl<'de, T: Copy + Default + DeserializeOwned> Deserialize<'de> for Range<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[cfg(not(target_arch = "wasm32"))]
        if deserializer.is_human_readable() {
            let written = serde_json::Value::deserialize(deserializer)?;
            return file::range(&written).map_err(serde::de::Error::custom);
        }
        Bounds::deserialize(deserializer).map(Self)
    }
}

/// An untagged enum would hide why a value is wrong.
#[cfg(not(target_arch = "wasm32"))]
mod file {
    use super::{Bounds, OneOrMore, Range};
    use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
    use serde::Deserialize;
    use serde::de::{DeserializeOwned, Error};
    use serde_json::{Result, Value};
    use std::borrow::Cow;

    pub fn list<T: DeserializeOwned>(written: Value) -> Result<OneOrMore<T>> {
        match written {
            // It would read as a key that is left out, which holds for every job.
            Value::Array(items) if items.is_empty() => Err(Error::custom(
                "this list is empty; fill it, or leave the key out",
            )),
            Value::Array(_) => Vec::deserialize(written).map(OneOrMore),
            only => T::deserialize(only).map(OneOrMore::from),
        }
    }

    pub fn range<T: Copy + Default + DeserializeOwned>(written: &Value) -> Result<Range<T>> {
        match written {
            Value::Object(_) => Bounds::deserialize(written).map(Range),
            Value::Array(_) => Err(Error::custom(
                "write a range as `{ min = ..., max = ... }`, or as one value",
            )),
            only => T::deserialize(only).map(Range::exactly),
        }
    }

    impl<T: JsonSchema> JsonSchema for OneOrMore<T> {
        fn schema_name() -> Cow<'static, str> {
            format!("One or more of {}", T::schema_name()).into()
        }

        fn inline_schema() -> bool {
            true
        }

        fn json_schema(generator: &mut SchemaGenerator) -> Schema {
            let item = generator.subschema_for::<T>();
            json_schema!({ "anyOf": [item, { "type": "array", "items": item }] })
        }
    }

    impl<T: JsonSchema> JsonSchema for Range<T> {
        fn schema_name() -> Cow<'static, str> {
            format!("Range of {}", T::schema_name()).into()
        }

        fn inline_schema() -> bool {
            true
        }

        fn json_schema(generator: &mut SchemaGenerator) -> Schema {
            let value = generator.subschema_for::<T>();
            json_schema!({ "anyOf": [value, Bounds::<T>::json_schema(generator)] })
        }
    }
}
