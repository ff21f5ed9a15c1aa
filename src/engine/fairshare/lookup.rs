//! Finds rows in a tree.

use super::{Row, Sight, Tree, sshare};
use crate::engine::policy::FairShare;
use crate::engine::text::code;
use std::fmt;

/// Of an account, or of a user in it.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub account: &'a str,
    pub user: Option<&'a str>,
    pub partition: Option<&'a str>,
}

impl Name<'_> {
    fn fits(self, row: &Row, is_named: fn(&str, &str) -> bool) -> bool {
        let same_user = match (&row.user, self.user) {
            (Some(printed), Some(user)) => is_named(printed, user),
            (None, None) => true,
            _ => false,
        };
        same_user && is_named(&row.account, self.account)
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [Some(self.account), self.user, self.partition];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join("/"))
    }
}

/// `sshare` cuts long names and ends them with `+`.
pub(super) fn is_named(printed: &str, name: &str) -> bool {
    let is_start = |start: &str| {
        name.get(..start.len())
            .is_some_and(|its| its.eq_ignore_ascii_case(start))
    };
    printed.eq_ignore_ascii_case(name) || printed.strip_suffix('+').is_some_and(is_start)
}

impl Tree {
    /// Of a user's rows for several partitions, the one with the most usage, unless `name` has a partition.
    pub fn find(&self, name: Name) -> Result<usize, FindError> {
        let fitting = |is_named| -> Vec<(usize, &Row)> {
            let rows = self.rows.iter().enumerate();
            rows.filter(|(_, row)| name.fits(row, is_named)).collect()
        };
        let mut found = fitting(str::eq_ignore_ascii_case);
        if found.is_empty() {
            found = fitting(is_named);
        }
        let Some(&(first, _)) = found.first() else {
            return Err(FindError::Missing {
                name: name.to_string(),
            });
        };
        if found.len() > self.twins(first).len() {
            return Err(FindError::Ambiguous {
                name: name.to_string(),
            });
        }
        if let Some(partition) = name.partition {
            found = for_partition(found, partition).ok_or(FindError::NoPartitions)?;
        }
        let heaviest = found
            .iter()
            .rev()
            .max_by_key(|(_, row)| row.usage.to_bits());
        let missing = || FindError::Missing {
            name: name.to_string(),
        };
        heaviest.map(|&(index, _)| index).ok_or_else(missing)
    }

    /// The row, and those of the same user and account for other partitions.
    pub fn twins(&self, index: usize) -> Vec<usize> {
        let Some(row) = self.rows.get(index) else {
            return Vec::new();
        };
        // Names that are cut short or missing can be those of different people.
        let is_sure =
            |user: &String| !user.is_empty() && (row.partition.is_some() || !user.ends_with('+'));
        if !row.user.as_ref().is_some_and(is_sure) {
            return vec![index];
        }
        let rows = self.rows.iter().enumerate();
        let twins = rows.filter(|(_, other)| other.parent == row.parent && other.user == row.user);
        twins.map(|(index, _)| index).collect()
    }

    /// The row whose share is asked about: a user's account, unless it has no share, only the user has a rival, or
    /// shares go by user.
    pub fn subject(&self, index: usize, site: Option<&FairShare>) -> usize {
        let by_user = site.is_some_and(|site| site.by_user);
        let user = self.rows.get(index).filter(|row| row.is_user() && !by_user);
        let competes = self.holder(index) == index && self.has_rival(index);
        let counts = |&account: &usize| {
            let holder = self.holder(account);
            holder != Self::ROOT && (self.has_rival(holder) || !competes)
        };
        user.and_then(|user| user.parent)
            .filter(counts)
            .unwrap_or(index)
    }

    /// Whether others at the row's level hold shares, or may. The idle administrator, whom every tree has, is none.
    pub(super) fn has_rival(&self, index: usize) -> bool {
        const ALL_SHARES: f64 = 1.0 - 1e-5;
        let Some(row) = self.rows.get(index) else {
            return false;
        };
        let above = row.level_parent.and_then(|above| self.rows.get(above));
        let level = above.into_iter().flat_map(|above| &above.level);
        let unclaimed: f64 = level
            .filter_map(|&other| self.rows.get(other))
            .filter(|other| other.user.as_deref() == Some(sshare::ROOT) && other.usage == 0.0)
            .map(|other| other.share)
            .sum();
        let is_unseen = row.implied || row.is_unplaced || row.sight != Sight::Whole;
        is_unseen || row.share + unclaimed < ALL_SHARES
    }
}

/// As Slurm chooses: the partition's own row, or else the one for no partition. `None` if the paste does not tell.
fn for_partition<'a>(
    mut rows: Vec<(usize, &'a Row)>,
    partition: &str,
) -> Option<Vec<(usize, &'a Row)>> {
    if rows.len() > 1 && rows.iter().all(|(_, row)| row.partition.is_none()) {
        return None;
    }
    let is_its = |row: &Row| {
        row.partition
            .as_ref()
            .is_some_and(|its| is_named(its, partition))
    };
    let has_own = rows.iter().any(|(_, row)| is_its(row));
    rows.retain(|(_, row)| {
        if has_own {
            is_its(row)
        } else {
            row.partition.is_none()
        }
    });
    Some(rows)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FindError {
    Missing {
        name: String,
    },
    /// Several names were cut to the same start.
    Ambiguous {
        name: String,
    },
    NoPartitions,
}

impl fmt::Display for FindError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing { name } => write!(f, "the sshare output has no row for {}", code(name)),
            Self::Ambiguous { name } => write!(
                f,
                "several rows could be {}; `sshare -a -P` prints whole names",
                code(name)
            ),
            Self::NoPartitions => {
                f.write_str("the sshare output names no partitions; `sshare -m` prints them")
            }
        }
    }
}

impl std::error::Error for FindError {}
