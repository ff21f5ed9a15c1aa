//! A policy as its file would hold it: the form in which two policies are compared.

use super::format::PolicyFile;
use crate::engine::policy::{Fact, FairShare, Node, Partition, Preemption, Qos, Quota, Weights};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub type Keys = Map<String, Value>;

/// The defaults of the tables that import writes in a list, or that can be left out.
static BLANKS: LazyLock<Value> = LazyLock::new(|| {
    json!({
        "billing": Weights::default(),
        "fact": Fact::default(),
        "fairshare": FairShare::default(),
        "nodes": Node::default(),
        "partition": Partition::default(),
        "preemption": Preemption::default(),
        "qos": Qos::default(),
        "quota": Quota::default(),
    })
});

/// Its tables, in which no key has the value that leaving it out gives.
pub fn written(file: &PolicyFile) -> Keys {
    let blank = json!(PolicyFile::default());
    let Value::Object(mut tables) = json!(file) else {
        return Keys::new();
    };
    for (key, table) in &mut tables {
        trim(table, blank_of(key, &blank));
    }
    tables
}

fn blank_of<'a>(key: &str, outer: &'a Value) -> &'a Value {
    match &outer[key] {
        table @ Value::Object(_) => table,
        _ => &BLANKS[key],
    }
}

fn trim(value: &mut Value, blank: &Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| trim(item, blank)),
        Value::Object(table) => {
            table.retain(|key, inner| *inner != blank[key]);
            for (key, inner) in table {
                trim(inner, blank_of(key, blank));
            }
        }
        _ => {}
    }
}

/// Equal for equal values. It stands in for those that hold a float, and so cannot be sorted.
pub fn identity(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_default()
}

/// For each table of the new list, its place in the old. A table without a name is known by all that it holds.
pub fn pair(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let mark = |table: &Value| table.get("name").unwrap_or(table).to_string();
    let mut places: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (place, table) in old.iter().enumerate().rev() {
        places.entry(mark(table)).or_default().push(place);
    }
    new.iter()
        .map(|table| places.get_mut(&mark(table))?.pop())
        .collect()
}
