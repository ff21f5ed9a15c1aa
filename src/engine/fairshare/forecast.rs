//! Usage and standing over time, with every row running at a steady rate.

use super::{Decay, Factors, Plan, PlannedJob, Tree};
use crate::engine::policy::{Algorithm, Policy};
use crate::engine::units::Duration;

/// How far ahead a forecast looks. By then a trillionth is left, and rounding would decide.
const HALF_LIVES_AHEAD: f64 = 40.0;
const SECONDS_AHEAD_WITHOUT_DECAY: f64 = 1e10;
/// Enough to narrow any span down to less than a second.
const BISECTIONS: usize = 64;
/// A standing this little above 1 is within the share.
const ROUNDING: f64 = 1e-9;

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
        let half_life = site.half_life.map(|figure| figure.value);
        Self {
            algorithm: tree.algorithm.or(site.algorithm).unwrap_or_default(),
            decay: Decay {
                half_life: half_life.unwrap_or(Decay::USUAL.half_life),
                period: site.calc_period.unwrap_or(Decay::USUAL.period),
            },
            dampening: site.dampening.unwrap_or(1.0),
        }
    }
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
    /// The row whose plan it follows.
    pub subject: usize,
    rates: Vec<f64>,
    job: Option<PlannedJob>,
}

impl<'a> Forecast<'a> {
    pub fn new(tree: &'a Tree, settings: Settings, subject: usize, plan: &Plan) -> Self {
        Self {
            tree,
            settings,
            subject,
            rates: plan.steady_rates(tree, settings.decay, subject),
            job: plan.job,
        }
    }

    /// Each row's usage after `seconds`.
    fn usage(&self, seconds: f64) -> impl Fn(usize) -> f64 {
        let decay = self.settings.decay;
        let kept = decay.kept(seconds);
        let built = decay.built(seconds);
        let job_usage = self.job.map(|job| job.usage(decay, seconds));
        move |index| {
            let rate = self.rates.get(index).copied().unwrap_or(0.0);
            let steady = self.tree.usage(index) * kept + rate * built;
            match job_usage {
                Some(job_usage) if self.includes_subject(index) => steady + job_usage,
                _ => steady,
            }
        }
    }

    fn includes_subject(&self, index: usize) -> bool {
        self.tree.lineage(self.subject).any(|above| above == index)
    }

    pub fn usages(&self, seconds: f64) -> Vec<f64> {
        (0..self.tree.rows.len()).map(self.usage(seconds)).collect()
    }

    /// As `sshare` would print them.
    pub fn factors(&self, seconds: f64) -> Vec<Factors> {
        let Settings {
            algorithm,
            decay,
            dampening,
        } = self.settings;
        // Classic's figures are one period older than the usage beside them.
        let lag = match algorithm {
            Algorithm::Classic => decay.period.seconds(),
            Algorithm::FairTree => 0.0,
        };
        let usages = self.usages((seconds - lag).max(0.0));
        self.tree.factors(algorithm, dampening, &usages)
    }

    /// A row's usage as a multiple of its share.
    pub fn standing(&self, index: usize, seconds: f64) -> f64 {
        let usage = self.usage(seconds);
        self.tree.standing(index, self.settings.algorithm, &usage)
    }

    pub fn recovery(&self, index: usize) -> Recovery {
        let holder = self.tree.rows.get(self.tree.holder(index));
        if holder.is_none_or(|row| row.implied) {
            return Recovery::Unknown;
        }
        let is_within_share = |seconds| self.standing(index, seconds) <= 1.0 + ROUNDING;
        // A row that is within its share now may be over it when the planned job ends.
        let job_end = self.job.map(|job| job.length.seconds());
        let start = job_end.filter(|&end| !is_within_share(end)).unwrap_or(0.0);
        match self.first_second(start, is_within_share) {
            Some(time) => Recovery::In(time),
            None => Recovery::Never,
        }
    }

    /// When the subject gets ahead of a sibling; zero if it is ahead now.
    pub fn overtakes(&self, sibling: usize) -> Option<Duration> {
        self.first_second(0.0, |seconds| {
            self.standing(self.subject, seconds) < self.standing(sibling, seconds)
        })
    }

    /// The first second from `start` at which `reached` holds, given that it holds from then on.
    fn first_second(&self, start: f64, reached: impl Fn(f64) -> bool) -> Option<Duration> {
        if reached(start) {
            return Some(Duration(start as u64));
        }
        let mut early = start;
        let mut late = start + self.horizon();
        if !reached(late) {
            return None;
        }
        for _ in 0..BISECTIONS {
            let middle = f64::midpoint(early, late);
            if reached(middle) {
                late = middle;
            } else {
                early = middle;
            }
        }
        Some(Duration(late.ceil() as u64))
    }

    /// In seconds.
    fn horizon(&self) -> f64 {
        let decay = self.settings.decay;
        if decay.is_off() {
            SECONDS_AHEAD_WITHOUT_DECAY
        } else {
            HALF_LIVES_AHEAD * decay.half_life.seconds()
        }
    }

    /// The rate that keeps a row's usage where it is.
    pub fn level_rate(&self, index: usize) -> f64 {
        self.tree.usage(index) / self.settings.decay.plateau()
    }

    /// The rate at which the subject stays exactly at its share.
    pub fn sustainable_rate(&self) -> Option<f64> {
        let row = self.tree.rows.get(self.tree.holder(self.subject))?;
        Some(row.share * self.level_rate(row.level_parent?))
    }
}
