//! Finds the reader's own row in a paste.

use super::form::Form;
use crate::engine::fairshare::{Row, Tree};

pub fn label(row: &Row) -> String {
    match &row.user {
        Some(user) => format!("{} / {user}", row.account),
        None => row.account.clone(),
    }
}

/// The rows that could be the reader's.
pub fn candidates(tree: &Tree) -> impl Iterator<Item = (usize, &Row)> {
    let rows = tree.rows.iter().enumerate();
    rows.filter(|(index, row)| *index != Tree::ROOT && !row.implied)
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
    let picked = form.row.filter(|row| (1..tree.rows.len()).contains(row));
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
