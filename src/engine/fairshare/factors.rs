//! Slurm's two ways from usage to a fair-share factor.

use super::{Tree, ranking};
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
struct Portion {
    used: f64,
    share: f64,
}

/// Classic's factor, which halves with each multiple of the share that is used.
pub(super) fn classic_factor(standing: f64) -> f64 {
    (-standing * LN_2).exp()
}

fn fraction(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

impl Tree {
    /// A row's usage as a multiple of its share: 1 / LevelFS, or classic's EffectvUsage /
    /// NormShares. `usage` gives the usage of each row.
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
        let parent_is_implied = self.rows.get(parent).is_some_and(|parent| parent.implied);
        let portion = if algorithm == Algorithm::Classic && !parent_is_implied {
            self.effective(index, usage)
        } else {
            Portion {
                used: fraction(usage(index), usage(parent)),
                share: row.share,
            }
        };
        if portion.share > 0.0 {
            portion.used / portion.share
        } else {
            f64::INFINITY
        }
    }

    /// Classic's EffectvUsage and NormShares.
    fn effective(&self, index: usize, usage: &dyn Fn(usize) -> f64) -> Portion {
        let row = self.rows.get(index);
        let own = Portion {
            used: fraction(usage(index), usage(Self::ROOT)),
            share: row.map_or(0.0, |row| row.share),
        };
        match row.and_then(|row| row.level_parent) {
            None | Some(Self::ROOT) => own,
            Some(parent) => {
                let above = self.effective(parent, usage);
                Portion {
                    used: own.used + (above.used - own.used) * own.share,
                    share: own.share * above.share,
                }
            }
        }
    }

    /// One for each row, given the usage of each.
    pub fn factors(&self, algorithm: Algorithm, dampening: f64, usages: &[f64]) -> Vec<Factors> {
        let usage = |index: usize| usages.get(index).copied().unwrap_or(0.0);
        let mut factors = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            let standing = self.standing(index, algorithm, &usage);
            factors.push(match algorithm {
                Algorithm::Classic => Factors {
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
