//! Keeps the comments of a policy whose values are replaced or removed.

use std::collections::BTreeMap;
use std::mem;
use toml_edit::{DocumentMut, RawString, Table};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// Changes a table. A comment that loses its place goes above its key or the next one, or else
/// below the last.
pub fn keeping_comments(table: &mut Table, change: impl FnOnce(&mut Table)) {
    let before: Vec<(String, Vec<String>)> = table
        .iter()
        .map(|(key, _)| (key.into(), comments_of(table, key)))
        .collect();
    change(table);
    let mut homeless = String::new();
    for (key, comments) in before {
        if !comments.is_empty() {
            homeless += &lost(comments, comments_of(table, &key));
        }
        if !homeless.is_empty() && table.contains_value(&key) {
            put_above(table, &key, &mem::take(&mut homeless));
        }
    }
    if !homeless.is_empty() {
        put_below_last(table, &homeless);
    }
}

/// The new text, with any comment of the old that found no place in it at its end.
pub fn with_all_comments(old: &str, new: String) -> String {
    let homeless = lost(comments_in(old), comments_in(&new));
    if homeless.is_empty() {
        new
    } else {
        format!("{new}\n{homeless}")
    }
}

pub fn comments_in(toml: &str) -> Vec<String> {
    Source::new(toml)
        .lex()
        .filter(|token| token.kind() == TokenKind::Comment)
        .map(|token| toml[token.span().start()..token.span().end()].to_owned())
        .collect()
}

/// Those above a key, beside it and inside its value.
fn comments_of(table: &Table, key: &str) -> Vec<String> {
    let Some((key, item)) = table.get_key_value(key) else {
        return Vec::new();
    };
    let mut alone = Table::new();
    alone.insert_formatted(key, item.clone());
    comments_in(&DocumentMut::from(alone).to_string())
}

/// The comments of `before` that `after` lacks, a line each.
fn lost(before: Vec<String>, after: Vec<String>) -> String {
    let mut kept: BTreeMap<String, usize> = BTreeMap::new();
    for comment in after {
        *kept.entry(comment).or_default() += 1;
    }
    let mut lines = String::new();
    for comment in before {
        match kept.get_mut(&comment) {
            Some(count) if *count > 0 => *count -= 1,
            _ => lines += &format!("{comment}\n"),
        }
    }
    lines
}

fn put_above(table: &mut Table, key: &str, lines: &str) {
    if let Some(mut key) = table.key_mut(key) {
        let decor = key.leaf_decor_mut();
        decor.set_prefix(format!("{}{lines}", text_of(decor.prefix())));
    }
}

fn put_below_last(table: &mut Table, lines: &str) {
    let values = table.iter_mut().filter_map(|(_, item)| item.as_value_mut());
    if let Some(last) = values.last() {
        let decor = last.decor_mut();
        let beside = text_of(decor.suffix());
        decor.set_suffix(format!("{beside}\n{}", lines.trim_end()));
    }
}

fn text_of(decoration: Option<&RawString>) -> &str {
    decoration.and_then(RawString::as_str).unwrap_or_default()
}
