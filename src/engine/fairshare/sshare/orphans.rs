//! Gives each row whose parent is not shown the parent that its own figures imply.

use super::entries::{Entry, Listing};
use super::printed::{LAST_DIGIT, Printed};
use super::{ROOT, SshareError};
use crate::engine::fairshare::{Row, Sight, Tree};
use crate::engine::policy::Algorithm;
use std::collections::BTreeMap;

/// Two totals this close are the same one: RawUsage can be a little newer than the fractions.
const SAME_TOTAL: f64 = 0.005;
/// Stands for a usage that was printed as 0, beside a fraction that was not.
const UNPRINTED_USAGE: f64 = 0.5;
const NO_NAME: &str = "";

impl Entry {
    /// That of which its usage is this fraction.
    fn whole(&self, fraction: Option<f64>) -> Option<f64> {
        let fraction = fraction.filter(|&fraction| fraction > 0.0)?;
        Some(self.row.usage.max(UNPRINTED_USAGE) / fraction)
    }

    /// In Fair Tree, the usage of its parent.
    fn level_total(&self) -> Option<f64> {
        self.whole(self.printed.effective_usage)
    }

    /// Whether it is compared with the whole cluster. `None` if the figures do not tell.
    fn is_topmost(&self, total: Total) -> Option<bool> {
        if let (Some(of_cluster), Some(of_level)) =
            (self.printed.norm_usage, self.printed.effective_usage)
        {
            let is_same = (of_level - of_cluster).abs() <= 2.0 * LAST_DIGIT + of_level * SAME_TOTAL;
            return (of_level > 0.0).then_some(is_same);
        }
        let rounding = SAME_TOTAL + 1.0 / self.row.usage.max(1.0);
        let is_less = self.level_total()? < total.usage * (1.0 - rounding);
        (is_less || total.is_known).then_some(!is_less)
    }
}

/// The usage of the whole cluster, or else the least that it can be.
#[derive(Clone, Copy)]
struct Total {
    usage: f64,
    is_known: bool,
}

impl Total {
    fn of(listing: &Listing) -> Self {
        let root = listing.entries.first().filter(|_| listing.has_root);
        let heaviest = listing
            .entries
            .iter()
            .max_by_key(|entry| entry.row.usage.to_bits());
        let from_fraction = || heaviest.and_then(|entry| entry.whole(entry.printed.norm_usage));
        let known = root.map(|root| root.row.usage).or_else(from_fraction);
        let least = || {
            listing
                .orphans()
                .filter_map(Entry::level_total)
                .fold(0.0, f64::max)
        };
        Self {
            usage: known.unwrap_or_else(least),
            is_known: known.is_some(),
        }
    }
}

/// Whether the table may be that of `sshare -U`, if it has no User column.
pub fn could_be_a_user(listing: &Listing) -> bool {
    let total = Total::of(listing);
    let is_flat = listing.pairs().next().is_none();
    is_flat
        && listing
            .orphans()
            .any(|entry| entry.is_topmost(total) != Some(true))
}

/// One tree below a root, and the places in it of the rows that were orphans.
pub fn adopt(
    listing: Listing,
    algorithm: Algorithm,
) -> Result<(Vec<Entry>, Vec<usize>), SshareError> {
    let is_comparable = |Entry { row, printed }: &Entry| {
        let has_fraction = printed
            .effective_usage
            .or(printed.norm_usage)
            .or(printed.level_fs)
            .is_some();
        let is_idle = printed.level_fs == Some(f64::INFINITY);
        row.shares.is_none() || is_idle || (printed.share.is_some() && has_fraction)
    };
    if !listing.orphans().all(is_comparable) {
        return Err(SshareError::NoWhole);
    }
    let mut family = Family {
        entries: Vec::new(),
        accounts: BTreeMap::new(),
        total: Total::of(&listing),
        algorithm,
    };
    if !listing.has_root {
        family.imply(ROOT, None, family.total.usage);
    }
    let mut places: Vec<usize> = Vec::new();
    let mut orphans = Vec::new();
    let mut number = usize::from(!listing.has_root);
    for mut entry in listing.entries {
        let is_root = family.entries.is_empty();
        match entry.row.parent {
            Some(parent) => entry.row.parent = places.get(parent).copied(),
            None if is_root => {}
            None => {
                // Links count an account in front of each such user.
                number += usize::from(entry.row.is_user());
                entry.row.parent = Some(family.parent_for(&mut entry));
                orphans.push(family.entries.len());
            }
        }
        entry.row.number = number;
        number += 1;
        places.push(family.entries.len());
        family.entries.push(entry);
    }
    Ok((family.entries, orphans))
}

struct Family {
    entries: Vec<Entry>,
    /// The implied accounts of users, by name.
    accounts: BTreeMap<String, usize>,
    total: Total,
    algorithm: Algorithm,
}

impl Family {
    fn parent_for(&mut self, entry: &mut Entry) -> usize {
        let level_total = entry.level_total();
        if level_total.is_some() && self.algorithm == Algorithm::FairTree {
            entry.row.usage = entry.row.usage.max(UNPRINTED_USAGE);
        }
        let usage = level_total.unwrap_or(entry.row.usage);
        if entry.row.is_user() && entry.row.account != ROOT {
            return self.account_of_user(&entry.row.account, usage);
        }
        let is_topmost = if entry.row.is_user() {
            Some(true)
        } else {
            entry.is_topmost(self.total)
        };
        let is_nested = is_topmost == Some(false) && self.algorithm == Algorithm::FairTree;
        if is_nested || (entry.row.shares.is_none() && !entry.row.is_user()) {
            return self.imply(NO_NAME, Some(Tree::ROOT), usage);
        }
        entry.row.is_unplaced = is_topmost != Some(true);
        Tree::ROOT
    }

    fn account_of_user(&mut self, name: &str, usage: f64) -> usize {
        // Names that are cut short can be those of different accounts.
        let known = self
            .accounts
            .get(name)
            .copied()
            .filter(|_| !name.ends_with('+'));
        let index = known.unwrap_or_else(|| self.imply(name, Some(Tree::ROOT), usage));
        self.accounts.insert(name.into(), index);
        if let Some(account) = self.entries.get_mut(index) {
            account.row.usage = account.row.usage.max(usage);
        }
        index
    }

    fn imply(&mut self, name: &str, parent: Option<usize>, usage: f64) -> usize {
        let row = Row {
            account: name.into(),
            parent,
            shares: parent.map(|_| 1.0),
            usage,
            implied: true,
            sight: Sight::Nothing,
            ..Row::default()
        };
        let printed = Printed::default();
        self.entries.push(Entry { row, printed });
        self.entries.len() - 1
    }
}
