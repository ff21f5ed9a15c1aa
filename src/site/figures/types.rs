//! The type of each part of a policy. JSON has lost it, so it is read from the policy's schema.

use crate::engine::policy::Policy;
use schemars::JsonSchema;
use serde_json::Value;
use std::sync::LazyLock;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Policy).to_value());

/// A place in the schema.
#[derive(Clone, Copy)]
pub struct Type(&'static Value);

impl Type {
    pub fn of_policy() -> Self {
        Self(&SCHEMA)
    }

    /// Of a struct's field, or of a map's value.
    pub fn of_key(self, key: &str) -> Self {
        self.child(|form| {
            let field = form["properties"].get(key);
            field.or(form.get("additionalProperties"))
        })
    }

    /// Of a tuple's member, or of a list's item.
    pub fn of_item(self, position: usize) -> Self {
        self.child(|form| form["prefixItems"].get(position).or(form.get("items")))
    }

    /// Whether it is a `T`, be that inside an `Option` or a `Figure`.
    pub fn is<T: JsonSchema>(self) -> bool {
        let reference = format!("#/$defs/{}", T::schema_name());
        self.forms().iter().any(|form| form["$ref"] == reference)
    }

    fn child(self, pick: impl Fn(&'static Value) -> Option<&'static Value>) -> Self {
        let mut children = self.forms().into_iter().filter_map(pick);
        // `false` stands for a key that is not allowed.
        let child = children.find(|child| child.is_object());
        Self(child.unwrap_or(&Value::Null))
    }

    /// This place, the definition that it refers to, and each of its alternatives.
    fn forms(self) -> Vec<&'static Value> {
        let reference = self.0["$ref"].as_str();
        let definition = reference.and_then(|path| SCHEMA.pointer(path.strip_prefix('#')?));
        let alternatives = self.0["anyOf"].as_array().or(self.0["oneOf"].as_array());
        let alternatives = alternatives.into_iter().flatten();
        let mut forms = vec![self.0];
        for inner in alternatives.chain(definition) {
            forms.extend(Self(inner).forms());
        }
        forms
    }
}
