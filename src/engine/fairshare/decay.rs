//! How usage builds up and fades.

use crate::engine::units::Duration;

/// Slurm decays by this, not by ln 2 itself.
const SLURMS_LN_2: f64 = 0.693;

#[derive(Clone, Copy, Debug)]
pub struct Decay {
    pub half_life: Duration,
    pub period: Duration,
}

impl Decay {
    /// Slurm's defaults.
    pub const USUAL: Self = Self {
        half_life: Duration::days(7),
        period: Duration::minutes(5),
    };

    /// A half-life of zero turns decay off.
    pub fn is_off(self) -> bool {
        self.half_life.0 == 0 || self.half_life == Duration::UNLIMITED
    }

    /// The part of today's usage that still counts after `seconds`.
    pub fn kept(self, seconds: f64) -> f64 {
        if self.is_off() {
            1.0
        } else {
            ((1.0 - SLURMS_LN_2 / self.half_life.seconds()).ln() * seconds).exp()
        }
    }

    /// The usage at which a rate of 1 levels off. Slurm adds and decays it once a period.
    pub fn plateau(self) -> f64 {
        let period = self.period.seconds().max(1.0);
        period * self.kept(period) / (1.0 - self.kept(period))
    }

    /// The usage that a rate of 1 has built up after `seconds`.
    pub fn built(self, seconds: f64) -> f64 {
        if self.is_off() {
            seconds
        } else {
            self.plateau() * (1.0 - self.kept(seconds))
        }
    }
}
