//! Output that shows only part of the tree: how to tell it, and what stands in for the rest.

use super::ROOT;
use super::entries::{Entry, Printed};
use crate::engine::fairshare::{Row, Tree};
use crate::engine::policy::Algorithm;

/// Without `-a`, `sshare` shows every account but only one user.
pub fn shows_all_users(rows: &[Row]) -> bool {
    let mut users = rows.iter().filter_map(|row| row.user.as_ref());
    let first = users.next();
    let has_several_users = users.any(|user| Some(user) != first);
    let shows_roots_users = rows.iter().any(|row| row.account == ROOT && row.is_user());
    has_several_users && (shows_roots_users || !hides_users(rows))
}

/// Whether an account has usage, but no row below it.
fn hides_users(rows: &[Row]) -> bool {
    rows.iter().enumerate().any(|(index, row)| {
        let next = rows.get(index + 1);
        let has_children = next.is_some_and(|next| next.parent == Some(index));
        !row.is_user() && row.usage > 0.0 && !has_children
    })
}

/// Gives rows without a root the parents that their own figures imply.
pub fn with_implied_rows(given: &[Entry]) -> Vec<Entry> {
    let mut entries = vec![implied(Row {
        account: ROOT.into(),
        usage: total_usage(given).unwrap_or(0.0),
        ..Row::default()
    })];
    // Where each of the given rows is among `entries`.
    let mut new_indices: Vec<usize> = Vec::new();
    for Entry { row, printed } in given {
        let parent = match row.parent {
            Some(parent) => new_indices.get(parent).copied(),
            None if row.is_user() => {
                entries.push(implied_account(row, printed));
                Some(entries.len() - 1)
            }
            None => Some(Tree::ROOT),
        };
        new_indices.push(entries.len());
        entries.push(Entry {
            row: Row {
                parent,
                ..row.clone()
            },
            printed: *printed,
        });
    }
    entries
}

fn total_usage(given: &[Entry]) -> Option<f64> {
    let mut topmost = given.iter().filter(|entry| entry.row.parent.is_none());
    topmost.find_map(|Entry { row, printed }| {
        whole(row.usage, printed.norm_usage.or(printed.effective_usage))
    })
}

fn implied_account(user: &Row, printed: &Printed) -> Entry {
    implied(Row {
        account: user.account.clone(),
        parent: Some(Tree::ROOT),
        shares: Some(1.0),
        usage: whole(user.usage, printed.effective_usage).unwrap_or(user.usage),
        ..Row::default()
    })
}

fn implied(mut row: Row) -> Entry {
    row.implied = true;
    Entry {
        row,
        printed: Printed::default(),
    }
}

/// That of which `part` is this fraction.
fn whole(part: f64, fraction: Option<f64>) -> Option<f64> {
    let fraction = fraction.filter(|&fraction| fraction > 0.0)?;
    Some(part / fraction)
}

/// With siblings out of sight, only Slurm's own NormShares can give a row's share.
pub fn take_printed_shares(tree: &mut Tree, printed: &[Printed]) {
    let is_classic = tree.algorithm == Some(Algorithm::Classic);
    for (row, own) in tree.rows.iter_mut().zip(printed) {
        let (Some(_), Some(share)) = (row.shares, own.share) else {
            continue;
        };
        let above = row.level_parent.and_then(|above| printed.get(above)?.share);
        row.share = match above {
            // Classic prints a share of the whole cluster, and Fair Tree one among siblings.
            Some(above) if is_classic && above > 0.0 => share / above,
            _ => share,
        };
    }
}
