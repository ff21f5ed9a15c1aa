//! The settings at the top of a page.

use super::pattern::pattern;
use super::yaml;
use crate::engine::text::lines_at;
use serde_json::Value;

// Without a key at its start, the block is prose between two rules.
pattern!(STARTS_WITH_A_KEY = r"\A\s*(#.*\n\s*)*[A-Za-z_][\w-]*:");

pub struct Split<'t> {
    pub meta: Value,
    /// What is below the front matter. If that is faulty, the whole page, as in MkDocs.
    pub text: &'t str,
    pub fault: Option<Fault>,
}

pub struct Fault {
    pub line: usize,
    pub cause: String,
}

pub fn split(page: &str) -> Split<'_> {
    let whole = |fault| Split {
        meta: Value::Null,
        text: page,
        fault,
    };
    let Some(rest) = page.strip_prefix("---") else {
        let below_blanks = page.trim_start().strip_prefix("---");
        let is_misplaced =
            below_blanks.is_some_and(|it| STARTS_WITH_A_KEY.is_match(it) && settings(it).is_ok());
        return whole(is_misplaced.then(|| Fault {
            line: 1,
            cause: "its `---` must be the very first thing in the file".into(),
        }));
    };
    match settings(rest) {
        Ok((meta, text)) => Split {
            meta,
            text,
            fault: None,
        },
        Err(fault) => whole(STARTS_WITH_A_KEY.is_match(rest).then_some(fault)),
    }
}

/// The settings up to the closing line, and the text below that.
fn settings(rest: &str) -> Result<(Value, &str), Fault> {
    let at_top = |cause: &str| Fault {
        line: 1,
        cause: cause.into(),
    };
    let (end, closing_line) = lines_at(rest)
        .skip(1)
        .find(|(_, line)| matches!(line.trim_end(), "---" | "..."))
        .ok_or_else(|| at_top("no line of `---` ends it"))?;
    let meta = yaml::parse(&rest[..end]).map_err(|error| Fault {
        line: error.line,
        cause: format!("{error}. The usual cause is a value with `: ` in it and no quotes"),
    })?;
    if !meta.is_object() && !meta.is_null() {
        return Err(at_top(
            "each line needs the form `key: value`, with the space",
        ));
    }
    Ok((meta, &rest[end + closing_line.len()..]))
}
