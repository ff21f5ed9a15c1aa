//! Keeps the comments of a policy whose values are replaced or removed.

use std::collections::BTreeMap;
use toml_edit::{Decor, DocumentMut, Table};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

fn comments_in(toml: &str) -> Vec<String> {
    let comments = Source::new(toml)
        .lex()
        .filter(|token| token.kind() == TokenKind::Comment);
    comments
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

fn prefix(decor: &Decor) -> &str {
    decor
        .prefix()
        .and_then(|prefix| prefix.as_str())
        .unwrap_or_default()
}

/// Changes a table. A comment that loses its place goes above its key or the next one, or else below the last.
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
        if let Some((mut key, _)) = table
            .get_key_value_mut(&key)
            .filter(|(_, item)| item.is_value() && !homeless.is_empty())
        {
            let above = format!(
                "{}{}",
                prefix(key.leaf_decor()),
                std::mem::take(&mut homeless)
            );
            key.leaf_decor_mut().set_prefix(above);
        }
    }
    let last = table
        .iter_mut()
        .filter_map(|(_, item)| item.as_value_mut())
        .last();
    if let Some(last) = last.filter(|_| !homeless.is_empty()) {
        let beside = last
            .decor()
            .suffix()
            .and_then(|suffix| suffix.as_str())
            .unwrap_or_default();
        let below = format!("{beside}\n{}", homeless.trim_end());
        last.decor_mut().set_suffix(below);
    }
}

/// The new text, with any comment of the old that found no place in it at its end.
pub fn with_all_comments(old: &str, new: String) -> String {
    match lost(comments_in(old), comments_in(&new)) {
        lines if lines.is_empty() => new,
        lines => format!("{new}\n{lines}"),
    }
}
