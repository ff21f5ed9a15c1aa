//! The tree of accounts and users.

use crate::engine::policy::Algorithm;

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

/// `sshare` cuts long names and ends them with `+`.
fn is_named(printed: &str, name: &str) -> bool {
    printed.eq_ignore_ascii_case(name)
        || printed
            .strip_suffix('+')
            .is_some_and(|start| name.starts_with(start))
}

impl Tree {
    /// Derives `own_usage`, `level_parent` and `share`.
    pub fn new(mut rows: Vec<Row>) -> Self {
        let (mut below, mut sums) = (vec![(0.0, 0.0); rows.len()], vec![0.0; rows.len()]);
        for index in 0..rows.len() {
            let Some(row) = rows.get(index) else { continue };
            let level_parent = row.parent.and_then(|parent| {
                rows.get(parent).map(|above| {
                    if above.shares.is_none() {
                        above.level_parent.unwrap_or(parent)
                    } else {
                        parent
                    }
                })
            });
            if let (Some(children), Some(sum)) = (
                row.parent.and_then(|parent| below.get_mut(parent)),
                level_parent.and_then(|parent| sums.get_mut(parent)),
            ) {
                *children = (children.0 + row.usage, children.1 + 1.0);
                *sum += row.shares.unwrap_or(0.0);
            }
            rows.get_mut(index)
                .into_iter()
                .for_each(|row| row.level_parent = level_parent);
        }
        for (row, (usage, children)) in rows.iter_mut().zip(below) {
            // Each child's figure was rounded down, so a gap below their number is no usage.
            row.own_usage = Some(row.usage - usage)
                .filter(|&gap| children == 0.0 || gap > children)
                .unwrap_or(0.0);
            let sum = row
                .level_parent
                .and_then(|parent| sums.get(parent))
                .filter(|&&sum| sum > 0.0);
            row.share = row
                .shares
                .zip(sum)
                .map_or(0.0, |(shares, sum)| shares / sum);
        }
        Self {
            rows,
            algorithm: None,
            complete: true,
        }
    }

    /// Equal groups beside `root`'s own share: the reader's in row 1, all others in row 2.
    pub fn of_equal_groups(groups: f64, own_usage: f64, others_usage: f64) -> Self {
        let row = |account: &str, parent, shares, usage| Row {
            account: account.into(),
            parent,
            shares,
            usage,
            ..Row::default()
        };
        let rows = vec![
            row("root", None, None, own_usage + others_usage),
            row("yours", Some(0), Some(1.0), own_usage),
            row("others", Some(0), Some(groups), others_usage),
        ];
        Self {
            complete: false,
            ..Self::new(rows)
        }
    }

    /// The row of an account, or of a user in it. An error if cut names make it ambiguous.
    pub fn find(&self, account: &str, user: Option<&str>) -> Result<usize, String> {
        let fits = |row: &Row| {
            is_named(&row.account, account)
                && row
                    .user
                    .as_deref()
                    .zip(user)
                    .map_or(row.user.is_none() && user.is_none(), |(printed, user)| {
                        is_named(printed, user)
                    })
        };
        let found: Vec<usize> = self
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| fits(row))
            .map(|(index, _)| index)
            .collect();
        let name = user.map_or(account.into(), |user| format!("{account}/{user}"));
        match found.as_slice() {
            [index] => Ok(*index),
            [] => Err(format!("the sshare output has no row for `{name}`")),
            _ => Err(format!(
                "several rows could be `{name}`; `sshare -a -P` prints whole names"
            )),
        }
    }

    /// The row, and the accounts above it.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.rows.get(index)?.parent)
    }

    /// The nearest row, from this one up, that has shares of its own.
    pub fn holder(&self, index: usize) -> usize {
        self.lineage(index)
            .find(|&index| self.rows.get(index).is_some_and(|row| row.shares.is_some()))
            .unwrap_or(0)
    }
}
