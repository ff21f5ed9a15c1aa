//! The tree of accounts and users.

use crate::engine::policy::Algorithm;

/// An association: an account, or one user in one account.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub account: String,
    pub user: Option<String>,
    /// Where a user has an association for each partition, and the paste names it.
    pub partition: Option<String>,
    /// By which a link names it.
    pub number: usize,
    pub parent: Option<usize>,
    /// `None` for `parent` shares.
    pub shares: Option<f64>,
    /// In billing-seconds, with everything below it.
    pub usage: f64,
    /// By how much printing may have changed `usage`.
    pub rounding: f64,
    /// The part of `usage` that no row below it accounts for.
    pub own_usage: f64,
    /// Its fraction of its siblings' shares.
    pub share: f64,
    /// The account among whose children it is ranked. One with `parent` shares is see-through.
    pub level_parent: Option<usize>,
    /// Stands for what a partial paste leaves out.
    pub implied: bool,
    /// It is taken to be right below the root, but the paste does not show that.
    pub is_unplaced: bool,
    /// The paste does not show whether it has `parent` shares.
    pub may_lack_shares: bool,
    pub sight: Sight,
    /// Its usage as a multiple of its share, as Slurm printed it.
    pub printed_standing: Option<f64>,
    /// Its FairShare, as Slurm printed it.
    pub printed_factor: Option<f64>,
    /// The rows that have it as their `level_parent`.
    pub(super) level: Vec<usize>,
}

/// How much a paste tells of a row's standing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sight {
    /// Enough for a forecast.
    #[default]
    Whole,
    /// This figure, but not what it is made of.
    Present(f64),
    Nothing,
}

impl Row {
    pub fn name(&self) -> &str {
        self.user.as_deref().unwrap_or(&self.account)
    }

    pub fn is_user(&self) -> bool {
        self.user.is_some()
    }
}

/// Parents come before their children, and the root is first.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub rows: Vec<Row>,
    /// As far as the paste shows.
    pub algorithm: Option<Algorithm>,
    /// `FairShareDampeningFactor`, as far as the paste shows.
    pub dampening: Option<f64>,
    /// Usage is known only in proportion, and not in billing-seconds.
    pub is_relative: bool,
    /// The paste has no NormShares, and hides rows that hold shares too.
    pub has_rough_shares: bool,
    /// Without a User column, a user's row that stands alone looks like an account's.
    pub may_hide_user: bool,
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
            complete: true,
            ..Self::default()
        }
    }

    /// Equal groups: the reader's in row 1, all others in row 2.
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
            group("others", groups - 1.0, others_usage),
        ];
        Self {
            complete: false,
            ..Self::new(rows)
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

    /// That of the row which holds its share. The root has none.
    pub fn sight(&self, index: usize) -> Sight {
        match self.holder(index) {
            Self::ROOT => Sight::Nothing,
            holder => self
                .rows
                .get(holder)
                .map_or(Sight::Nothing, |row| row.sight),
        }
    }

    /// Whether an account stands above the row, or may stand there, of which the paste shows nothing.
    pub fn hides_above(&self, index: usize) -> bool {
        let above = self.lineage(index).filter(|&index| index != Self::ROOT);
        above
            .filter_map(|index| self.rows.get(index))
            .any(|row| row.implied || row.is_unplaced)
    }
}

fn derive_level_parents(rows: &mut [Row]) {
    for index in 0..rows.len() {
        let level_parent = level_parent(rows, index);
        if let Some(row) = rows.get_mut(index) {
            row.level_parent = level_parent;
        }
        if let Some(above) = level_parent.and_then(|above| rows.get_mut(above)) {
            above.level.push(index);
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
    let rounding = sum_by(rows, |row| row.parent, |row| row.rounding);
    for ((row, usage_below), rounding) in rows.iter_mut().zip(usage_below).zip(rounding) {
        let gap = row.usage - usage_below;
        row.own_usage = if gap > rounding { gap } else { 0.0 };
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
