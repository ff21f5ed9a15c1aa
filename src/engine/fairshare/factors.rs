//! Slurm's three ways from usage to a fair-share factor.

use super::{Row, Tree, ranking};
use crate::engine::policy::Algorithm;
use std::f64::consts::LN_2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Factors {
    /// Fair Tree only. Infinite without usage.
    pub level_fs: Option<f64>,
    pub fair_share: Option<f64>,
}

/// What a row has used and what it is entitled to, as fractions of the same whole.
#[derive(Clone, Copy)]
pub(super) struct Portion {
    pub used: f64,
    pub share: f64,
}

impl Portion {
    pub fn standing(self) -> f64 {
        if self.share > 0.0 {
            self.used / self.share
        } else {
            f64::INFINITY
        }
    }
}

/// Classic's factor, which halves with each multiple of the share that is used.
pub(super) fn classic_factor(standing: f64) -> f64 {
    (-standing * LN_2).exp()
}

/// Classic's EffectvUsage: a row takes on its part of what the account `above` has used beyond it.
pub(super) fn classic_usage(own: Portion, above: f64) -> f64 {
    own.used + (above - own.used) * own.share
}

/// The depth-oblivious standing, from that of the account `above` and the row's among its siblings.
pub(super) fn oblivious_standing(above: f64, among_siblings: f64) -> f64 {
    above * among_siblings.powf(oblivious_weight(above, among_siblings))
}

/// The further an account is from its share, the less a row can pull the other way.
pub(super) fn oblivious_weight(above: f64, among_siblings: f64) -> f64 {
    const STEEPNESS: f64 = 5.0;
    if above.ln() * among_siblings.ln() < 0.0 {
        1.0 / (1.0 + (STEEPNESS * above.ln()).powi(2))
    } else {
        1.0
    }
}

pub(super) fn fraction(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// A tree at one moment.
struct Moment<'a> {
    tree: &'a Tree,
    algorithm: Algorithm,
    usage: &'a dyn Fn(usize) -> f64,
    /// As `Tree::contending_usage`.
    contending: &'a dyn Fn(usize) -> f64,
}

impl Moment<'_> {
    fn standing(&self, index: usize) -> f64 {
        let index = self.tree.holder(index);
        let Some(row) = self.tree.rows.get(index) else {
            return 0.0;
        };
        let Some(parent) = row.level_parent else {
            return 1.0;
        };
        let portion = match self.algorithm {
            Algorithm::FairTree => Portion {
                used: fraction((self.usage)(index), (self.usage)(parent)),
                share: row.share,
            },
            Algorithm::Classic | Algorithm::DepthOblivious => self.effective(index),
        };
        portion.standing()
    }

    /// EffectvUsage and NormShares, where they are fractions of the whole cluster.
    fn effective(&self, index: usize) -> Portion {
        let row = self.tree.rows.get(index);
        let usage = (self.usage)(index);
        let own = Portion {
            used: fraction(usage, (self.usage)(Tree::ROOT)),
            share: row.map_or(0.0, |row| row.share),
        };
        let parent = row.and_then(|row| row.level_parent);
        let Some(parent) = parent.filter(|&parent| parent != Tree::ROOT) else {
            return own;
        };
        let above = self.effective(parent);
        let share = own.share * above.share;
        let used = if self.algorithm == Algorithm::Classic {
            classic_usage(own, above.used)
        } else if share > 0.0 && above.used > 0.0 && usage > 0.0 {
            let among_siblings = fraction(usage, (self.contending)(parent)) / own.share;
            oblivious_standing(above.standing(), among_siblings) * share
        } else {
            own.used
        };
        Portion { used, share }
    }
}

impl Tree {
    /// A row's usage as a multiple of its share: 1 / LevelFS, or else EffectvUsage / NormShares. `usage` gives the
    /// usage of each row.
    pub fn standing(
        &self,
        index: usize,
        algorithm: Algorithm,
        usage: &dyn Fn(usize) -> f64,
    ) -> f64 {
        let moment = Moment {
            tree: self,
            algorithm,
            usage,
            contending: &|account| self.contending_usage(account, usage),
        };
        moment.standing(index)
    }

    /// The standing of each row, in linear time.
    pub(super) fn standings(&self, algorithm: Algorithm, usage: &dyn Fn(usize) -> f64) -> Vec<f64> {
        let indices = 0..self.rows.len();
        let contending: Vec<f64> = indices
            .clone()
            .map(|index| self.contending_usage(index, usage))
            .collect();
        let moment = Moment {
            tree: self,
            algorithm,
            usage,
            contending: &|account| contending.get(account).copied().unwrap_or(0.0),
        };
        indices.map(|index| moment.standing(index)).collect()
    }

    /// The usage of those in an account who have shares of their own.
    fn contending_usage(&self, account: usize, usage: &dyn Fn(usize) -> f64) -> f64 {
        let level = self.rows.get(account).map_or(&[][..], |row| &row.level);
        let sum = |counts: fn(&Row) -> bool| -> f64 {
            let counted = level
                .iter()
                .filter(|&&index| self.rows.get(index).is_some_and(counts));
            counted.map(|&index| usage(index)).sum()
        };
        if self.complete {
            sum(|row| row.shares.is_some())
        } else {
            usage(account) - sum(|row| row.shares.is_none() && row.is_user())
        }
    }

    /// One for each row, given the usage of each.
    pub fn factors(&self, algorithm: Algorithm, dampening: f64, usages: &[f64]) -> Vec<Factors> {
        let usage = |index: usize| usages.get(index).copied().unwrap_or(0.0);
        let mut factors = Vec::new();
        for (row, standing) in self.rows.iter().zip(self.standings(algorithm, &usage)) {
            factors.push(match algorithm {
                Algorithm::Classic | Algorithm::DepthOblivious => Factors {
                    level_fs: None,
                    fair_share: Some(classic_factor(standing / dampening)),
                },
                Algorithm::FairTree => Factors {
                    level_fs: row.shares.map(|_| 1.0 / standing),
                    fair_share: None,
                },
            });
        }
        if algorithm == Algorithm::FairTree && self.complete {
            ranking::rank_users(self, &mut factors);
        }
        factors
    }
}
