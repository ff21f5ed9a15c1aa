//! Usage and standing over time, with every row running at a steady rate.

use super::{Decay, Factors, Tree};
use crate::engine::policy::{Algorithm, Policy};
use crate::engine::units::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub algorithm: Algorithm,
    pub decay: Decay,
    pub dampening: f64,
}

impl Settings {
    /// What the paste shows, else what the policy says, else Slurm's defaults.
    pub fn new(tree: &Tree, policy: Option<&Policy>) -> Self {
        let site = policy
            .and_then(|policy| policy.fairshare.clone())
            .unwrap_or_default();
        let decay = Decay {
            half_life: site
                .half_life
                .map_or(Decay::USUAL.half_life, |figure| figure.value),
            period: site.calc_period.unwrap_or(Decay::USUAL.period),
        };
        Self {
            algorithm: tree.algorithm.or(site.algorithm).unwrap_or_default(),
            decay,
            dampening: site.dampening.unwrap_or(1.0),
        }
    }
}

/// What the subject does from now on.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Rows and their billing rates. Other rows below the subject stop; the rest keep the cluster as busy as it was.
    pub rates: Vec<(usize, f64)>,
    /// One more job of the subject's: its rate and how long it runs.
    pub job: Option<(f64, Duration)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recovery {
    /// Zero if it is within its share now.
    In(Duration),
    Never,
    /// The paste does not show this row's share.
    Unknown,
}

pub struct Forecast<'a> {
    pub tree: &'a Tree,
    pub settings: Settings,
    pub subject: usize,
    rates: Vec<f64>,
    job: Option<(f64, Duration)>,
}

impl<'a> Forecast<'a> {
    pub fn new(tree: &'a Tree, settings: Settings, subject: usize, plan: &Plan) -> Self {
        let mut rates = vec![0.0; tree.rows.len()];
        let mut settled = vec![false; tree.rows.len()];
        for &(index, rate) in &plan.rates {
            rates
                .get_mut(index)
                .into_iter()
                .for_each(|slot| *slot = rate);
            settled
                .get_mut(index)
                .into_iter()
                .for_each(|slot| *slot = true);
        }
        for (index, row) in tree.rows.iter().enumerate() {
            let inherited = index == subject
                || row.parent.and_then(|parent| settled.get(parent)) == Some(&true);
            settled
                .get_mut(index)
                .into_iter()
                .for_each(|slot| *slot |= inherited);
        }
        let free = || {
            tree.rows
                .iter()
                .zip(&settled)
                .map(|(row, &settled)| if settled { 0.0 } else { row.own_usage })
        };
        let busy = tree.rows.first().map_or(0.0, |root| root.usage) / settings.decay.plateau();
        let (spare, weight) = (
            (busy - rates.iter().sum::<f64>()).max(0.0),
            free().sum::<f64>(),
        );
        for (rate, usage) in rates
            .iter_mut()
            .zip(free())
            .filter(|(_, usage)| *usage > 0.0)
        {
            *rate = spare * usage / weight;
        }
        for (index, row) in tree.rows.iter().enumerate().rev() {
            let rate = rates.get(index).copied().unwrap_or(0.0);
            row.parent
                .and_then(|parent| rates.get_mut(parent))
                .into_iter()
                .for_each(|above| *above += rate);
        }
        Self {
            tree,
            settings,
            subject,
            rates,
            job: plan.job,
        }
    }

    /// Each row's usage after `seconds`.
    fn usage(&self, seconds: f64) -> impl Fn(usize) -> f64 {
        let decay = self.settings.decay;
        let (kept, built) = (decay.kept(seconds), decay.built(seconds));
        let job = self.job.map(|(rate, length)| {
            rate * decay.built(seconds.min(length.seconds()))
                * decay.kept((seconds - length.seconds()).max(0.0))
        });
        move |index| {
            let steady = self
                .tree
                .rows
                .get(index)
                .zip(self.rates.get(index))
                .map_or(0.0, |(row, rate)| row.usage * kept + rate * built);
            steady
                + job
                    .filter(|_| self.tree.lineage(self.subject).any(|above| above == index))
                    .unwrap_or(0.0)
        }
    }

    pub fn usages(&self, seconds: f64) -> Vec<f64> {
        (0..self.tree.rows.len()).map(self.usage(seconds)).collect()
    }

    /// As `sshare` would print them. Classic's figures are one period older than the usage beside them.
    pub fn factors(&self, seconds: f64) -> Vec<Factors> {
        let Settings {
            algorithm,
            decay,
            dampening,
        } = self.settings;
        let lag = if algorithm == Algorithm::Classic {
            decay.period.seconds()
        } else {
            0.0
        };
        self.tree
            .factors(algorithm, dampening, &self.usages((seconds - lag).max(0.0)))
    }

    /// A row's usage as a multiple of its share.
    pub fn standing(&self, index: usize, seconds: f64) -> f64 {
        self.tree
            .standing(index, self.settings.algorithm, &self.usage(seconds))
    }

    /// The first second from `start` at which `reached` holds, given that it holds from then on.
    fn first(&self, start: f64, reached: impl Fn(f64) -> bool) -> Option<Duration> {
        let decay = self.settings.decay;
        // After 40 half-lives a trillionth is left, and rounding would decide.
        let (mut early, mut late) = (
            start,
            start
                + if decay.is_off() {
                    1e10
                } else {
                    40.0 * decay.half_life.seconds()
                },
        );
        if reached(early) || !reached(late) {
            return reached(early).then_some(Duration(early as u64));
        }
        for _ in 0..64 {
            let middle = f64::midpoint(early, late);
            (early, late) = if reached(middle) {
                (early, middle)
            } else {
                (middle, late)
            };
        }
        Some(Duration(late.ceil() as u64))
    }

    pub fn recovery(&self, index: usize) -> Recovery {
        if self
            .tree
            .rows
            .get(self.tree.holder(index))
            .is_none_or(|row| row.implied)
        {
            return Recovery::Unknown;
        }
        let within = |seconds| self.standing(index, seconds) <= 1.0 + 1e-9;
        let start = self
            .job
            .map(|(_, length)| length.seconds())
            .filter(|&end| !within(end))
            .unwrap_or(0.0);
        self.first(start, within)
            .map_or(Recovery::Never, Recovery::In)
    }

    /// When the subject gets ahead of a sibling; zero if it is ahead now.
    pub fn overtakes(&self, sibling: usize) -> Option<Duration> {
        self.first(0.0, |seconds| {
            self.standing(self.subject, seconds) < self.standing(sibling, seconds)
        })
    }

    /// The rate that keeps a row's usage where it is.
    pub fn level_rate(&self, index: usize) -> f64 {
        self.tree
            .rows
            .get(index)
            .map_or(0.0, |row| row.usage / self.settings.decay.plateau())
    }

    /// The rate at which the subject stays exactly at its share.
    pub fn sustainable_rate(&self) -> Option<f64> {
        let row = self.tree.rows.get(self.tree.holder(self.subject))?;
        Some(row.share * self.level_rate(row.level_parent?))
    }
}
