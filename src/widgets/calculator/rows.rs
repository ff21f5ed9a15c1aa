//! Finds the reader's own row in a paste.

use super::form::Form;
use crate::engine::fairshare::{Row, Tree};
use crate::engine::text::decimal;

pub fn label(row: &Row) -> String {
    let parts = [
        Some(&row.account),
        row.user.as_ref(),
        row.partition.as_ref(),
    ];
    let parts: Vec<&str> = parts.into_iter().flatten().map(String::as_str).collect();
    parts.join(" / ")
}

/// With its FairShare where it has the same name as the row beside it, as without `sshare -m`.
pub fn distinct_label(tree: &Tree, index: usize) -> Option<String> {
    let row = tree.rows.get(index)?;
    let name = label(row);
    let mut neighbours = [index.saturating_sub(1), index + 1].into_iter();
    let is_repeated = neighbours.any(|other| {
        other != index
            && tree
                .rows
                .get(other)
                .is_some_and(|other| label(other) == name)
    });
    Some(match row.printed_factor {
        _ if !is_repeated => name,
        Some(factor) => format!("{name} (FairShare {})", decimal(factor, 3)),
        None => format!("{name} (row {})", row.number),
    })
}

/// The rows that could be the reader's.
pub fn candidates(tree: &Tree) -> impl Iterator<Item = (usize, &Row)> {
    let rows = tree.rows.iter().enumerate();
    rows.filter(|(index, row)| *index != Tree::ROOT && !row.implied && !row.name().is_empty())
}

/// Those that hold every word of `search`, with whole names first.
pub fn matching(tree: &Tree, search: &str) -> Vec<usize> {
    let search = search.to_ascii_lowercase().replace('/', " ");
    let words: Vec<&str> = search.split_whitespace().collect();
    let mut whole = Vec::new();
    let mut partial = Vec::new();
    for (index, row) in candidates(tree) {
        let label = label(row).to_ascii_lowercase();
        if !words.iter().all(|word| label.contains(word)) {
            continue;
        }
        if words
            .iter()
            .any(|word| row.name().eq_ignore_ascii_case(word))
        {
            whole.push(index);
        } else {
            partial.push(index);
        }
    }
    whole.append(&mut partial);
    whole
}

/// As picked, or else the best match of the search, or else the heaviest user.
pub fn chosen(tree: &Tree, form: &Form) -> usize {
    let numbered = |number| candidates(tree).find(|(_, row)| row.number == number);
    let picked = form.row.and_then(numbered).map(|(index, _)| index);
    let found = || match form.search.trim() {
        "" => None,
        search => matching(tree, search).first().copied(),
    };
    let heaviest = || {
        let row = candidates(tree).max_by_key(|(_, row)| (row.is_user(), row.usage.to_bits()));
        row.map_or(Tree::ROOT, |(index, _)| index)
    };
    picked.or_else(found).unwrap_or_else(heaviest)
}
