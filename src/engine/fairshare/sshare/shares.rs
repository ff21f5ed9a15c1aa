//! Each row's share, and whether a table shows all who hold one.

use super::ROOT;
use super::entries::{Entry, Listing};
use super::printed::{LAST_DIGIT, Printed};
use crate::engine::fairshare::{Row, Sight, Tree};
use crate::engine::policy::Algorithm;
use crate::engine::table::Column;

/// How far the rounded shares of many siblings may be from adding up.
const SUM_ROUNDING: f64 = 0.005;

/// A row's fraction of its siblings' shares, from its own NormShares and its account's.
pub fn among_siblings(own: Printed, above: Option<Printed>, algorithm: Algorithm) -> Option<f64> {
    let above = above.and_then(|above| above.share);
    match above.filter(|&above| above > 0.0 && algorithm != Algorithm::FairTree) {
        Some(above) => Some(own.share? / above),
        None => own.share,
    }
}

/// Puts NormShares in the place of RawShares. Only ratios count, but `parent` must be told by other signs.
pub fn restore(listing: &mut Listing, algorithm: Algorithm) {
    let printed: Vec<Printed> = listing.entries.iter().map(|entry| entry.printed).collect();
    let above = |row: &Row| row.parent.and_then(|parent| printed.get(parent)).copied();
    let mut sums = vec![0.0; printed.len()];
    for (_, entry) in listing.pairs() {
        if let Some(sum) = entry.row.parent.and_then(|parent| sums.get_mut(parent)) {
            *sum += among_siblings(entry.printed, above(&entry.row), algorithm).unwrap_or(0.0);
        }
    }
    let has_levels = listing.header.has(Column::LevelFs) && algorithm == Algorithm::FairTree;
    let shows_all = shows_others_users(listing.entries.iter().map(|entry| &entry.row));
    for Entry { row, printed } in listing.entries.iter_mut().skip(listing.has_root.into()) {
        // Such a row repeats its account's NormShares, and then the siblings' do not add up.
        let repeats = above(row).is_some_and(|above| above.share == printed.share);
        let sum = row
            .parent
            .and_then(|parent| sums.get(parent))
            .copied()
            .unwrap_or(1.0);
        let is_short = sum < 1.0 - SUM_ROUNDING;
        let is_parents = if has_levels {
            // Stored links have a blank for `inf` too.
            printed.level_fs.is_none() && (repeats || above(row).is_none())
        } else {
            repeats && (sum > 1.0 + SUM_ROUNDING || (is_short && shows_all))
        };
        row.may_lack_shares =
            repeats && !is_parents && !has_levels && algorithm == Algorithm::FairTree;
        let is_idle = printed.level_fs == Some(f64::INFINITY);
        let is_blank = printed.share.is_none() && !is_idle;
        if is_blank || (row.may_lack_shares && is_short) {
            row.sight = Sight::Nothing;
        }
        row.shares = (!is_parents).then(|| printed.share.unwrap_or(LAST_DIGIT));
    }
}

/// As `sshare` does only when asked to.
fn shows_others_users<'a>(rows: impl Iterator<Item = &'a Row>) -> bool {
    let mut users = rows.filter(|row| row.is_user()).peekable();
    let first = users.peek().map(|row| row.name());
    users.any(|row| row.account == ROOT || Some(row.name()) != first)
}

/// Without `-a`, `sshare` shows every account but only the users that were asked for.
pub fn are_all_shown(tree: &Tree, printed: &[Printed], algorithm: Algorithm) -> bool {
    let rows = &tree.rows;
    let mut users = rows.iter().filter_map(|row| row.user.as_ref());
    let first = users.next();
    let has_several_users = users.any(|user| Some(user) != first);
    let shows_roots_users = rows.iter().any(|row| row.account == ROOT && row.is_user());
    has_several_users
        && (shows_roots_users || !hides_users(rows))
        && agree(tree, printed, algorithm)
        && (algorithm != Algorithm::FairTree || are_ranks_of_these_users(rows, printed))
}

/// Whether an account has usage, but no row below it.
fn hides_users(rows: &[Row]) -> bool {
    rows.iter().enumerate().any(|(index, row)| {
        let next = rows.get(index + 1);
        let has_children = next.is_some_and(|next| next.parent == Some(index));
        !row.is_user() && row.usage > 0.0 && !has_children
    })
}

/// Whether the siblings in sight leave each row the share that Slurm printed.
fn agree(tree: &Tree, printed: &[Printed], algorithm: Algorithm) -> bool {
    tree.rows.iter().zip(printed).all(|(row, own)| {
        let Some(share) = own.share.filter(|_| row.shares.is_some()) else {
            return true;
        };
        let above = row.parent.and_then(|parent| printed.get(parent)?.share);
        let whole = above
            .filter(|_| algorithm != Algorithm::FairTree)
            .unwrap_or(1.0);
        (row.share * whole - share).abs() <= 2.0 * LAST_DIGIT + share * SUM_ROUNDING
    })
}

/// Fair Tree's factor is a rank over the number of users, which gives away those who hold no shares.
fn are_ranks_of_these_users(rows: &[Row], printed: &[Printed]) -> bool {
    let users = rows.iter().filter(|row| row.is_user()).count() as f64;
    let factors = || printed.iter().filter_map(|printed| printed.fair_share);
    let is_rank =
        |factor: f64| (factor * users - (factor * users).round()).abs() <= users * LAST_DIGIT;
    // A user who was just added has no rank yet, and the others' are out of date.
    factors().any(|factor| factor == 0.0) || factors().all(is_rank)
}

/// With siblings out of sight, only Slurm's own NormShares can give a row's share.
pub fn take_printed(tree: &mut Tree, printed: &[Printed], algorithm: Algorithm) {
    for (row, &own) in tree.rows.iter_mut().zip(printed) {
        let Some(shares) = row.shares.filter(|_| !row.implied) else {
            continue;
        };
        let above = row.parent.and_then(|above| printed.get(above)).copied();
        match among_siblings(own, above, algorithm) {
            // Too small to print.
            Some(0.0) if shares > 0.0 => row.share = row.share.min(LAST_DIGIT / 2.0),
            Some(share) => row.share = share,
            None => tree.has_rough_shares |= row.usage > 0.0,
        }
    }
}
