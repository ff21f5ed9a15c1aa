//! Usage and standing over time, with every row running at a steady rate.

use super::factors::classic_factor;
use super::{Decay, Factors, Plan, PlannedJob, Sight, Tree};
use crate::engine::policy::{Algorithm, Policy};
use crate::engine::units::Duration;
use std::ops::Range;

/// How far ahead a forecast looks. By then a trillionth is left, and rounding would decide.
const HALF_LIVES_AHEAD: f64 = 40.0;
const SECONDS_AHEAD_WITHOUT_DECAY: f64 = 1e10;
/// Enough to narrow any span down to less than a second.
const BISECTIONS: usize = 64;
/// A standing this little above 1 is within the share.
const ROUNDING: f64 = 1e-9;
/// A standing that ends this close to 1 only tends to the share, and rounding would pick the day.
const LEVEL_WITH_SHARE: f64 = 1e-6;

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
            dampening: tree.dampening.or(site.dampening).unwrap_or(1.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recovery {
    /// Zero if it is within its share now.
    In(Duration),
    Never,
    /// The paste does not show enough.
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
            let steady = self.tree.usage(index) * kept + self.rate(index) * built;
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
            Algorithm::Classic | Algorithm::DepthOblivious => decay.period.seconds(),
            Algorithm::FairTree => 0.0,
        };
        let usages = self.usages((seconds - lag).max(0.0));
        let mut all = self.tree.factors(algorithm, dampening, &usages);
        for (index, (row, factors)) in self.tree.rows.iter().zip(&mut all).enumerate() {
            let is_ranked = algorithm == Algorithm::FairTree && self.tree.complete;
            let mut present = row.printed_factor;
            match self.tree.sight(index) {
                Sight::Whole => {}
                _ if index == Tree::ROOT || is_ranked => {}
                Sight::Nothing => *factors = Factors::default(),
                Sight::Present(standing) => {
                    *factors = Factors::default();
                    present = present.or(Some(classic_factor(standing / dampening)));
                }
            }
            if seconds == 0.0 && index != Tree::ROOT {
                factors.fair_share = factors.fair_share.or(present);
            }
        }
        all
    }

    /// A row's usage as a multiple of its share now, if the paste tells.
    pub fn present(&self, index: usize) -> Option<f64> {
        match self.tree.sight(index) {
            Sight::Whole => Some(self.standing(index, 0.0)),
            Sight::Present(standing) => Some(standing),
            Sight::Nothing => None,
        }
    }

    pub fn is_over(&self, index: usize) -> bool {
        self.present(index)
            .is_some_and(|standing| !is_within(standing))
    }

    /// A row's usage as a multiple of its share. It means nothing unless its sight is whole.
    pub fn standing(&self, index: usize, seconds: f64) -> f64 {
        let usage = self.usage(seconds);
        self.tree.standing(index, self.settings.algorithm, &usage)
    }

    pub fn recovery(&self, index: usize) -> Recovery {
        match self.tree.sight(index) {
            Sight::Whole => {}
            Sight::Present(standing) if is_within(standing) => return Recovery::In(Duration(0)),
            Sight::Present(_) | Sight::Nothing => return Recovery::Unknown,
        }
        let is_within_share = |seconds| is_within(self.standing(index, seconds));
        // A row that is within its share now may be over it when the planned job ends.
        let job_end = self.job.map(|job| job.length.seconds());
        let start = job_end.filter(|&end| !is_within_share(end)).unwrap_or(0.0);
        if !is_within_share(start) && self.tends_to_share(index) {
            return Recovery::Never;
        }
        match first_second(start..start + self.horizon(), is_within_share) {
            Some(time) => Recovery::In(time),
            None => Recovery::Never,
        }
    }

    /// When a row that is within its share now goes over it.
    pub fn passing(&self, index: usize) -> Option<Duration> {
        if self.tree.sight(index) != Sight::Whole || self.is_over(index) {
            return None;
        }
        let is_over = |seconds| !is_within(self.standing(index, seconds));
        let job_end = self.job.map(|job| job.length.seconds());
        let peak = job_end.filter(|&end| is_over(end));
        first_second(0.0..peak.unwrap_or(self.horizon()), is_over)
    }

    /// The standing at which a row levels off.
    pub fn in_the_end(&self, index: usize) -> f64 {
        self.standing(index, self.horizon())
    }

    pub(super) fn tends_to_share(&self, index: usize) -> bool {
        (self.in_the_end(index) - 1.0).abs() < LEVEL_WITH_SHARE
    }

    /// The steady billing of a row, with everything below it.
    pub fn rate(&self, index: usize) -> f64 {
        self.rates.get(index).copied().unwrap_or(0.0)
    }

    /// When the subject gets ahead of a sibling; zero if it is ahead now.
    pub fn overtakes(&self, sibling: usize) -> Option<Duration> {
        first_second(0.0..self.horizon(), |seconds| {
            self.standing(self.subject, seconds) < self.standing(sibling, seconds)
        })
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

    /// The rate at which the subject stays exactly at its share, where that is a share of the whole cluster.
    pub fn sustainable_rate(&self) -> Option<f64> {
        let tree = self.tree;
        let row = tree.rows.get(tree.holder(self.subject))?;
        let is_known = row.level_parent == Some(Tree::ROOT)
            && row.sight == Sight::Whole
            && !row.is_unplaced
            && !tree.is_relative;
        is_known.then(|| row.share * tree.usage(Tree::ROOT) / self.settings.decay.plateau())
    }
}

pub(super) fn is_within(standing: f64) -> bool {
    standing <= 1.0 + ROUNDING
}

/// The first second at which `reached` holds, given that it holds from then on.
fn first_second(span: Range<f64>, reached: impl Fn(f64) -> bool) -> Option<Duration> {
    let (mut early, mut late) = (span.start, span.end);
    if reached(early) {
        return Some(Duration(early as u64));
    }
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
