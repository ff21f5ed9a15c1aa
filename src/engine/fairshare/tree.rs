//! The tree of accounts and users.

use crate::engine::policy::Algorithm;
use std::fmt;

/// An association: an account, or one user in one account.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub account: String,
    pub user: Option<String>,
    pub parent: Option<usize>,
    /// `None` for `parent` shares.
    pub shares: Option<f64>,
    /// In billing-seconds, with everything below it.
    pub usage: f64,
    /// The part of `usage` that no row below it accounts for.
    pub own_usage: f64,
    /// Its fraction of its siblings' shares.
    pub share: f64,
    /// The account among whose children it is ranked. One with `parent` shares is see-through.
    pub level_parent: Option<usize>,
    /// Stands for what a partial paste leaves out.
    pub implied: bool,
}

impl Row {
    pub fn name(&self) -> &str {
        self.user.as_deref().unwrap_or(&self.account)
    }

    pub fn is_user(&self) -> bool {
        self.user.is_some()
    }

    fn answers_to(&self, account: &str, user: Option<&str>) -> bool {
        let same_user = match (&self.user, user) {
            (Some(printed), Some(user)) => is_named(printed, user),
            (None, None) => true,
            _ => false,
        };
        same_user && is_named(&self.account, account)
    }
}

/// `sshare` cuts long names and ends them with `+`.
fn is_named(printed: &str, name: &str) -> bool {
    printed.eq_ignore_ascii_case(name)
        || printed
            .strip_suffix('+')
            .is_some_and(|start| name.starts_with(start))
}

/// Parents come before their children, and the root is first.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub rows: Vec<Row>,
    /// As far as the paste shows.
    pub algorithm: Option<Algorithm>,
    /// Every user is in it, so ranks can be computed.
    pub complete: bool,
}

impl Tree {
    pub const ROOT: usize = 0;

    /// Derives `own_usage`, `level_parent` and `share`.
    pub fn new(mut rows: Vec<Row>) -> Self {
        derive_level_parents(&mut rows);
        derive_own_usage(&mut rows);
        derive_shares(&mut rows);
        Self {
            rows,
            algorithm: None,
            complete: true,
        }
    }

    /// Equal groups beside `root`'s own share: the reader's in row 1, all others in row 2.
    pub fn of_equal_groups(groups: f64, own_usage: f64, others_usage: f64) -> Self {
        let root = Row {
            account: "root".into(),
            usage: own_usage + others_usage,
            ..Row::default()
        };
        let group = |account: &str, shares, usage| Row {
            account: account.into(),
            parent: Some(Self::ROOT),
            shares: Some(shares),
            usage,
            ..Row::default()
        };
        let rows = vec![
            root,
            group("yours", 1.0, own_usage),
            group("others", groups, others_usage),
        ];
        Self {
            complete: false,
            ..Self::new(rows)
        }
    }

    /// The row of an account, or of a user in it.
    pub fn find(&self, account: &str, user: Option<&str>) -> Result<usize, FindError> {
        let rows = self.rows.iter().enumerate();
        let mut found = rows.filter(|(_, row)| row.answers_to(account, user));
        let name = match user {
            Some(user) => format!("{account}/{user}"),
            None => account.into(),
        };
        match (found.next(), found.next()) {
            (Some((index, _)), None) => Ok(index),
            (Some(_), Some(_)) => Err(FindError::Ambiguous { name }),
            (None, _) => Err(FindError::Missing { name }),
        }
    }

    /// A row's usage now.
    pub fn usage(&self, index: usize) -> f64 {
        self.rows.get(index).map_or(0.0, |row| row.usage)
    }

    /// The row, and the accounts above it.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.rows.get(index)?.parent)
    }

    /// The nearest row, from this one up, that has shares of its own.
    pub fn holder(&self, index: usize) -> usize {
        self.lineage(index)
            .find(|&index| self.rows.get(index).is_some_and(|row| row.shares.is_some()))
            .unwrap_or(Self::ROOT)
    }
}

fn derive_level_parents(rows: &mut [Row]) {
    for index in 0..rows.len() {
        let level_parent = level_parent(rows, index);
        if let Some(row) = rows.get_mut(index) {
            row.level_parent = level_parent;
        }
    }
}

/// Needs the `level_parent` of the rows above.
fn level_parent(rows: &[Row], index: usize) -> Option<usize> {
    let parent = rows.get(index)?.parent?;
    let above = rows.get(parent)?;
    match above.shares {
        Some(_) => Some(parent),
        None => above.level_parent.or(Some(parent)),
    }
}

fn derive_own_usage(rows: &mut [Row]) {
    let usage_below = sum_by(rows, |row| row.parent, |row| row.usage);
    let children = sum_by(rows, |row| row.parent, |_| 1.0);
    for ((row, usage_below), children) in rows.iter_mut().zip(usage_below).zip(children) {
        let gap = row.usage - usage_below;
        // Each child's figure was rounded down, so a gap below their number is no usage.
        let is_usage = children == 0.0 || gap > children;
        row.own_usage = if is_usage { gap } else { 0.0 };
    }
}

fn derive_shares(rows: &mut [Row]) {
    let totals = sum_by(
        rows,
        |row| row.level_parent,
        |row| row.shares.unwrap_or(0.0),
    );
    for row in rows {
        let total = row.level_parent.and_then(|parent| totals.get(parent));
        row.share = match (row.shares, total) {
            (Some(shares), Some(&total)) if total > 0.0 => shares / total,
            _ => 0.0,
        };
    }
}

/// For each row, the sum of a figure over the rows that have it as their `parent`.
fn sum_by(rows: &[Row], parent: fn(&Row) -> Option<usize>, figure: fn(&Row) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; rows.len()];
    for row in rows {
        if let Some(sum) = parent(row).and_then(|parent| sums.get_mut(parent)) {
            *sum += figure(row);
        }
    }
    sums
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
}

impl fmt::Display for FindError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing { name } => write!(f, "the sshare output has no row for `{name}`"),
            Self::Ambiguous { name } => write!(
                f,
                "several rows could be `{name}`; `sshare -a -P` prints whole names"
            ),
        }
    }
}

impl std::error::Error for FindError {}
