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

/// Why a row is taken for the reader's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// By the reader, or because there is no other.
    Chosen,
    Prompt,
    Guess,
}

/// As picked, or else the best match of the search, or else the user of a pasted prompt, or else the heaviest user.
pub fn chosen(tree: &Tree, form: &Form) -> (usize, Basis) {
    let numbered = |number| candidates(tree).find(|(_, row)| row.number == number);
    let picked = form.row.and_then(numbered).map(|(index, _)| index);
    let found = || match form.search.trim() {
        "" => None,
        search => matching(tree, search).first().copied(),
    };
    if let Some(index) = picked.or_else(found) {
        return (index, Basis::Chosen);
    }
    let login = prompts_user(&form.paste);
    let is_login = |row: &Row| login.is_some() && row.user.as_deref() == login;
    let likeliest =
        candidates(tree).max_by_key(|(_, row)| (is_login(row), row.is_user(), row.usage.to_bits()));
    let Some((index, row)) = likeliest else {
        return (Tree::ROOT, Basis::Chosen);
    };
    let alike = candidates(tree).filter(|(_, other)| other.is_user() == row.is_user());
    match alike.count() {
        1 => (index, Basis::Chosen),
        _ if is_login(row) => (index, Basis::Prompt),
        _ => (index, Basis::Guess),
    }
}

/// The `alice` of `[alice@login1 ~]$ sshare -a`.
fn prompts_user(paste: &str) -> Option<&str> {
    let (before, _) = paste.split_once("sshare")?;
    let (start, _) = before.lines().last()?.split_once('@')?;
    start.rsplit([' ', '[', '(']).next()
}
