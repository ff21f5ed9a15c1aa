//! From policy format 1, which had a key for each kind of site rule, to format 2, which has `[[rule]]`.
//!
//! Opening a stored file and rewriting it both take their rules from `Former::rules`.

mod former;
mod rewrite;

pub use former::{Former, Moved};
pub use rewrite::rewrite;

use toml_edit::{Item, Table, TableLike, Value};

pub const FORMER_FORMAT: i64 = 1;
const FORMER_TABLES: [&str; 2] = ["placement", "advice"];
const FORMER_PARTITION_KEYS: [&str; 3] = ["requires", "submit_max_time", "assigns_qos"];

/// Takes out the keys that format 2 lacks, and returns the place of the first, such as `partition.2.requires`.
pub fn remove_former_keys(root: &mut Table) -> Option<String> {
    let mut places = Vec::new();
    for (index, partition) in partitions(root).into_iter().enumerate() {
        for key in FORMER_PARTITION_KEYS {
            places.extend(
                partition
                    .remove(key)
                    .map(|_| format!("partition.{index}.{key}")),
            );
        }
    }
    for key in FORMER_TABLES {
        places.extend(root.remove(key).map(|_| format!("{key}.0")));
    }
    places.into_iter().next()
}

fn partitions(root: &mut Table) -> Vec<&mut dyn TableLike> {
    match root.get_mut("partition") {
        Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(items))) => {
            let tables = items.iter_mut().filter_map(Value::as_inline_table_mut);
            tables.map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

/// Where a figure may now be that a page quotes by its place in format 1, such as `placements.gpu.max_time`.
pub fn moved_figure(path: &str) -> Vec<String> {
    let moved = || {
        let (table, rest) = path.split_once('.')?;
        let (item, key) = rest.rsplit_once('.')?;
        let (rule, places): (String, &[&str]) = match (table, key) {
            ("partitions", "submit_max_time") => (former::cap_name(item), &["when.time.above"]),
            ("partitions", "assigns_qos") => (former::qos_name(item), &["then.set.qos"]),
            ("placements", "max_time") => (item.into(), &["when.time.max"]),
            ("placements", "label") => (item.into(), &["then.spare.label"]),
            ("placements", "summary") => (item.into(), &["then.spare.summary"]),
            ("placements", "interruption") => (item.into(), &["then.spare.interruption"]),
            ("placements", _) => (item.into(), &[key]),
            ("advice", "time") => (
                former::advice_name(item),
                &["when.time.above", "when.time.max"],
            ),
            ("advice", "count") => (
                former::advice_name(item),
                &["when.cpus.above", "when.array_tasks.min"],
            ),
            ("advice", _) => (former::advice_name(item), &[key]),
            _ => return None,
        };
        Some(
            places
                .iter()
                .map(|place| format!("rules.{rule}.{place}"))
                .collect(),
        )
    };
    moved().unwrap_or_default()
}
