//! Reads `sshare` in each of its forms.

mod anonymous;
mod entries;
mod error;
mod partial;

pub use anonymous::anonymous;
pub use error::SshareError;

use super::factors::classic_factor;
use super::{Row, Tree};
use crate::engine::policy::Algorithm;
use crate::engine::table::{Column, Header, Table};
use entries::{Entry, Printed};

pub const COMMAND: &str = "sshare -a -l -P";

/// The name of the topmost account, and of the administrator.
const ROOT: &str = "root";
/// What RawShares says of a row that has no shares of its own.
const PARENT_SHARES: &str = "parent";
/// A usage that was printed as 0 is less than 1.
const LARGEST_UNPRINTED_USAGE: f64 = 0.999;
/// How far a factor from printed figures may be from the printed factor.
const PRINTING_ERROR: f64 = 1e-4;

pub fn parse(text: &str) -> Result<Tree, SshareError> {
    let table = usage_table(text)?;
    let mut entries = entries::read(&table)?;
    let root = root_of(&entries)?;
    let has_root = root.is_some();
    let algorithm = algorithm(&table.header, root, &entries);
    if !has_root {
        entries = partial::with_implied_rows(&entries);
    }
    restore_small_usages(&mut entries);

    let (rows, printed): (Vec<Row>, Vec<Printed>) = entries
        .into_iter()
        .map(|entry| (entry.row, entry.printed))
        .unzip();
    let mut tree = Tree::new(rows);
    tree.algorithm = algorithm;
    tree.complete = has_root && partial::shows_all_users(&tree.rows);
    if !tree.complete {
        partial::take_printed_shares(&mut tree, &printed);
    }
    Ok(tree)
}

/// The table, with only the rows that have a usage.
fn usage_table(text: &str) -> Result<Table<'_>, SshareError> {
    let mut table = Table::find(text, Column::SSHARE)
        .map_err(SshareError::Table)?
        .ok_or(SshareError::NoHeader)?;
    let rows = &mut table.rows;
    rows.retain(|row| !row.cell(Column::RawUsage).is_empty());
    Ok(table)
}

/// `None` for output that starts below the root, as that of `sshare -U` and `sshare -A` does.
fn root_of(entries: &[Entry]) -> Result<Option<&Entry>, SshareError> {
    let (first, rest) = entries.split_first().ok_or(SshareError::NoRows)?;
    if first.row.account != ROOT || first.row.is_user() {
        return Ok(None);
    }
    if rest.iter().any(|entry| entry.row.parent.is_none()) {
        return Err(SshareError::RowOutsideTree);
    }
    Ok(Some(first))
}

/// The algorithm that printed the table, by the surest sign that it has.
fn algorithm(header: &Header, root: Option<&Entry>, entries: &[Entry]) -> Option<Algorithm> {
    // The root's NormShares is 1 in classic and 0 in Fair Tree.
    match root.and_then(|root| root.printed.share) {
        Some(share) if share > 0.5 => return Some(Algorithm::Classic),
        Some(_) => return Some(Algorithm::FairTree),
        None => {}
    }
    if header.has(Column::LevelFs) {
        return Some(Algorithm::FairTree);
    }
    // Fair Tree gives a factor only to users.
    let mut accounts = entries.iter().filter(|entry| !entry.row.is_user());
    if accounts.any(|account| account.printed.fair_share.is_some()) {
        return Some(Algorithm::Classic);
    }
    entries
        .iter()
        .find_map(|entry| algorithm_by_formula(entry.printed))
}

/// Classic, if its formula gives the printed factor.
fn algorithm_by_formula(printed: Printed) -> Option<Algorithm> {
    // Either algorithm can give a factor of 1.
    let factor = printed.fair_share.filter(|&factor| factor < 1.0)?;
    let expected = classic_factor(printed.effective_usage? / printed.share?);
    if (expected - factor).abs() < PRINTING_ERROR {
        Some(Algorithm::Classic)
    } else {
        Some(Algorithm::FairTree)
    }
}

/// RawUsage is rounded down to a whole number, but NormUsage still shows what lies below 1.
fn restore_small_usages(entries: &mut [Entry]) {
    let total = entries.first().map_or(0.0, |root| root.row.usage);
    for Entry { row, printed } in entries {
        if row.usage == 0.0 {
            row.usage = (printed.norm_usage.unwrap_or(0.0) * total).min(LARGEST_UNPRINTED_USAGE);
        }
    }
}
