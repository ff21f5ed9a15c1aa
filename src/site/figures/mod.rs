//! The figures that a page can take from a policy: `{{ policy.partitions.NAME.max_time }}`.

mod partition_table;
mod types;

use super::literal::shielded;
use crate::admin::moved_figure;
use crate::engine::policy::Policy;
use crate::engine::text::closest;
use crate::engine::units::{Duration, Memory};
use serde_json::Value;
use std::fmt;
use types::Type;

/// Follows a figure that the site has not published.
const ILLUSTRATIVE: &str = " (illustrative)";

#[derive(Clone, Copy)]
pub enum Form {
    /// For prose: `30 minutes`.
    Words,
    /// As an option's value: `00:30:00`.
    Flag,
}

pub enum FigureError {
    NoPolicy,
    Unserialisable(serde_json::Error),
    UnknownKey {
        policy: String,
        key: String,
        meant: Option<String>,
    },
    NotGiven {
        policy: String,
        path: String,
    },
    NotOneFigure {
        path: String,
    },
}

impl fmt::Display for FigureError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoPolicy => f.write_str("the site has no policy for this cluster"),
            Self::Unserialisable(why) => why.fmt(f),
            Self::UnknownKey { policy, key, meant } => {
                write!(f, "the policy `{policy}` has no `{key}` here")?;
                match meant {
                    Some(meant) => write!(f, "; did you mean `{meant}`?"),
                    None => Ok(()),
                }
            }
            Self::NotGiven { policy, path } => {
                write!(f, "the policy `{policy}` gives no figure for `{path}`")
            }
            Self::NotOneFigure { path } => {
                write!(f, "`{path}` is a table or list; name one figure in it")
            }
        }
    }
}

/// The figure as Markdown.
pub fn lookup(policy: &Policy, path: &str, form: Form) -> Result<String, FigureError> {
    if path == "partition_table" {
        return Ok(partition_table::markdown(policy));
    }
    let whole = serde_json::to_value(policy).map_err(FigureError::Unserialisable)?;
    let mut places = moved_figure(path).into_iter();
    let moved = places.find_map(|place| {
        let found = follow(&whole, &place, &policy.id).ok();
        found.filter(|found| !found.part.value.is_null())
    });
    let found = moved.map_or_else(|| follow(&whole, path, &policy.id), Ok)?;
    let text = match (found.part.value, form) {
        (Value::String(text), Form::Words) => in_words(text, found.part.kind),
        (Value::String(text), Form::Flag) => text.clone(),
        (Value::Null, _) => {
            return Err(FigureError::NotGiven {
                policy: policy.id.clone(),
                path: path.into(),
            });
        }
        (Value::Object(_) | Value::Array(_), _) => {
            return Err(FigureError::NotOneFigure { path: path.into() });
        }
        (other, _) => other.to_string(),
    };
    Ok(match form {
        Form::Words if found.illustrative => shielded(&text) + ILLUSTRATIVE,
        _ => shielded(&text),
    })
}

/// A table, list or figure of the policy.
#[derive(Clone, Copy)]
struct Part<'v> {
    value: &'v Value,
    kind: Type,
}

/// What a path leads to.
struct Found<'v> {
    part: Part<'v>,
    illustrative: bool,
}

fn follow<'v>(whole: &'v Value, path: &str, policy: &str) -> Result<Found<'v>, FigureError> {
    let mut part = Part {
        value: whole,
        kind: Type::of_policy(),
    };
    let mut illustrative = false;
    let mut rest = path;
    while !rest.is_empty() {
        let parent = part.value;
        let (key, child) = first_step(part, rest, policy)?;
        // On a partition or QOS, `illustrative` is about its name alone.
        let is_about_name = !parent["name"].is_null() && parent["then"].is_null();
        if parent["illustrative"] == true && (!is_about_name || key == "name") {
            illustrative = true;
        }
        rest = rest[key.len()..].trim_start_matches('.');
        part = child;
    }
    // One figure is marked as `{ illustrative = "45" }`.
    if let Value::Object(table) = part.value
        && table.len() == 1
        && let Some(figure) = table.get("illustrative")
    {
        part.value = figure;
        illustrative = true;
    }
    Ok(Found { part, illustrative })
}

/// The child that the path starts with. A name can hold dots, so the longest that fits is meant.
fn first_step<'v>(
    parent: Part<'v>,
    path: &str,
    policy: &str,
) -> Result<(String, Part<'v>), FigureError> {
    let children = children(parent);
    let fits = |name: &str| {
        path.strip_prefix(name)
            .is_some_and(|after| after.is_empty() || after.starts_with('.'))
    };
    let fitting = children.iter().filter(|(name, _)| fits(name));
    if let Some(child) = fitting.max_by_key(|(name, _)| name.len()) {
        return Ok(child.clone());
    }
    let key = path.split('.').next().unwrap_or_default();
    let names = children.iter().map(|(name, _)| name.as_str());
    Err(FigureError::UnknownKey {
        policy: policy.into(),
        key: key.into(),
        meant: closest(key, names).map(Into::into),
    })
}

/// Each with its name in a path. An item of a list goes by its name or its position.
fn children(parent: Part) -> Vec<(String, Part)> {
    let mut children = Vec::new();
    match parent.value {
        Value::Object(table) => {
            for (key, value) in table {
                let kind = parent.kind.of_key(key);
                children.push((key.clone(), Part { value, kind }));
            }
        }
        Value::Array(items) => {
            for (position, value) in items.iter().enumerate() {
                let name = value["name"].as_str();
                let name = name.map_or_else(|| position.to_string(), String::from);
                let kind = parent.kind.of_item(position);
                children.push((name, Part { value, kind }));
            }
        }
        _ => {}
    }
    children
}

fn in_words(text: &str, kind: Type) -> String {
    let words = if kind.is::<Duration>() {
        Duration::from_slurm(text).map(Duration::in_words)
    } else if kind.is::<Memory>() {
        Memory::parse(text).map(Memory::in_words)
    } else {
        None
    };
    words.unwrap_or_else(|| text.into())
}
