//! Slurm's two ways from usage to a fair-share factor.

use super::Tree;
use crate::engine::policy::Algorithm;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Factors {
    /// Fair Tree only. Infinite without usage.
    pub level_fs: Option<f64>,
    pub fair_share: Option<f64>,
}

fn fraction(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

impl Tree {
    /// A row's usage as a multiple of its share: 1 / LevelFS, or classic's EffectvUsage / NormShares.
    pub fn standing(
        &self,
        index: usize,
        algorithm: Algorithm,
        usage: &dyn Fn(usize) -> f64,
    ) -> f64 {
        let index = self.holder(index);
        let Some(row) = self.rows.get(index) else {
            return 0.0;
        };
        let Some(parent) = row.level_parent else {
            return 1.0;
        };
        let (used, share) = match algorithm {
            Algorithm::Classic if !self.rows.get(parent).is_some_and(|parent| parent.implied) => {
                self.effective(index, usage)
            }
            _ => (fraction(usage(index), usage(parent)), row.share),
        };
        if share > 0.0 {
            used / share
        } else {
            f64::INFINITY
        }
    }

    /// Classic's EffectvUsage and NormShares.
    fn effective(&self, index: usize, usage: &dyn Fn(usize) -> f64) -> (f64, f64) {
        let own = fraction(usage(index), usage(0));
        match self
            .rows
            .get(index)
            .map(|row| (row.level_parent, row.share))
        {
            Some((Some(parent @ 1..), share)) => {
                let (above, share_above) = self.effective(parent, usage);
                (own + (above - own) * share, share * share_above)
            }
            other => (own, other.map_or(0.0, |(_, share)| share)),
        }
    }

    pub fn factors(&self, algorithm: Algorithm, dampening: f64, usage: &[f64]) -> Vec<Factors> {
        let usage = |index: usize| usage.get(index).copied().unwrap_or(0.0);
        let of_row = |(index, row): (usize, &super::Row)| {
            let standing = self.standing(index, algorithm, &usage);
            match algorithm {
                Algorithm::Classic => Factors {
                    level_fs: None,
                    fair_share: Some((-standing / dampening * std::f64::consts::LN_2).exp()),
                },
                Algorithm::FairTree => Factors {
                    level_fs: row.shares.map(|_| 1.0 / standing),
                    fair_share: None,
                },
            }
        };
        let mut factors: Vec<Factors> = self.rows.iter().enumerate().map(of_row).collect();
        if algorithm == Algorithm::FairTree && self.complete {
            self.rank(&mut factors);
        }
        factors
    }

    /// Fair Tree: walks the tree, best level first, and numbers the users as they are met.
    fn rank(&self, factors: &mut [Factors]) {
        // Levels are never negative, so their bits sort as they do.
        let key = |(index, row): (usize, &super::Row)| {
            let level = factors
                .get(index)?
                .level_fs
                .or(row.user.as_ref().map(|_| f64::INFINITY))?;
            Some((
                row.level_parent?,
                u64::MAX - level.to_bits(),
                row.user.is_none(),
                index,
            ))
        };
        let mut order: Vec<_> = self.rows.iter().enumerate().filter_map(key).collect();
        order.sort_unstable();
        let children = |parent: usize| {
            order
                .get(
                    order.partition_point(|entry| entry.0 < parent)
                        ..order.partition_point(|entry| entry.0 <= parent),
                )
                .unwrap_or_default()
        };
        let users = self.rows.iter().filter(|row| row.user.is_some()).count() as f64;
        let (mut next, mut rank) = (users, users);
        // Each entry: the siblings still to visit, the level of the one before, and whether a tie is handed down.
        let mut stack = vec![(children(0), None, false)];
        while let Some((siblings, before, handed_down)) = stack.pop() {
            let Some((&(_, level, is_account, index), rest)) = siblings.split_first() else {
                continue;
            };
            let tied = handed_down || before == Some(level);
            stack.push((rest, Some(level), false));
            if is_account {
                stack.push((children(index), None, tied));
            } else {
                rank = if tied { rank } else { next };
                next -= 1.0;
                factors
                    .get_mut(index)
                    .into_iter()
                    .for_each(|factors| factors.fair_share = Some(rank / users));
            }
        }
    }
}
