//! The cost of a whole job, over all the partitions that may start it.

use super::{Charge, Unpriced, joined};
use crate::engine::policy::{Figure, Standing};
use crate::engine::request::Opt;
use crate::engine::routing::Decision;
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Estimate<'a> {
    pub charge: Charge<'a>,
    pub length: Length,
    /// In the job's unit, and in money. `None` unless `length` is `Limited`.
    pub at_most: Option<f64>,
    pub price_at_most: Option<f64>,
}

/// How long the job can go on paying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Limited {
        is_illustrative: bool,
    },
    Unlimited,
    /// The job names no time limit, and the policy does not show the one that it gets.
    Unknown,
    OpenValue(Opt),
}

impl Estimate<'_> {
    /// Of the hourly figure and the total together.
    pub fn standing(&self) -> Standing {
        match self.length {
            Length::Limited { is_illustrative } if is_illustrative => Standing::Illustrative,
            _ => self.charge.standing,
        }
    }
}

impl<'a> Decision<'a> {
    pub fn estimate(&self) -> Result<Estimate<'a>, Unpriced> {
        if self.verdict.is_no() {
            return Err(Unpriced::DoesNotRun);
        }
        if self.request.is_open(Opt::Partition) {
            return Err(Unpriced::OpenValue(Opt::Partition));
        }
        if self.unchecked.contains(&Unchecked::Partition) {
            return Err(Unpriced::Partition);
        }
        let charges = self.trials.iter().map(|trial| trial.charge.clone());
        let charge = charges.reduce(joined).ok_or(Unpriced::Partition)??;
        let length = self.length();
        let is_limited = matches!(length, Length::Limited { .. });
        let most_price = |charge: &Charge| Some(charge.price?.hourly.most);
        Ok(Estimate {
            charge,
            length,
            at_most: self
                .total(|charge| Some(charge.hourly.most))
                .filter(|_| is_limited),
            price_at_most: self.total(most_price).filter(|_| is_limited),
        })
    }

    fn length(&self) -> Length {
        let mut options = [Opt::Time, Opt::Array].into_iter();
        if let Some(option) = options.find(|&option| self.request.is_open(option)) {
            return Length::OpenValue(option);
        }
        let mut is_illustrative = false;
        for trial in &self.trials {
            match self.time_limit(trial.time) {
                None => return Length::Unknown,
                Some(time) if time.value == Duration::UNLIMITED => return Length::Unlimited,
                Some(time) => is_illustrative |= time.is_illustrative(),
            }
        }
        Length::Limited { is_illustrative }
    }

    fn time_limit(&self, of_trial: Option<Figure<Duration>>) -> Option<Figure<Duration>> {
        of_trial.or(self.request.time(Opt::Time).map(Figure::published))
    }

    /// In the dearest partition, if every task of an array runs to its time limit.
    fn total(&self, hourly: fn(&Charge) -> Option<f64>) -> Option<f64> {
        let mut most = 0.0;
        for trial in &self.trials {
            let hours = self.time_limit(trial.time)?.value.hours();
            most = f64::max(most, hourly(trial.charge.as_ref().ok()?)? * hours);
        }
        Some(most * self.request.array_tasks().unwrap_or(1) as f64)
    }
}
