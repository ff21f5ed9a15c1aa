//! The commonest refusals, which have findings of their own and tell what a partition is for.

use super::{Action, Amount, Bounds, JobKind, JobOpt, Label, SiteRule, Test};
use crate::engine::policy::{Figure, Partition, Policy};
use crate::engine::units::Duration;

/// The one thing that a refusal asks of the jobs that it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Batch,
    Option(JobOpt),
    Gpu,
    NoGpu,
    TimeAtMost(Duration),
}

impl Test<'_> {
    /// It says whom a rule is for, and not what is wrong with their job.
    pub fn is_scope(self) -> bool {
        matches!(
            self,
            Self::Named(Label::Partition | Label::Qos | Label::Account, _) | Self::Fact(..)
        )
    }

    /// What a job must do so that this does not hold.
    fn against(self) -> Option<Demand> {
        Some(match self {
            Self::Absent(&[option]) => Demand::Option(option),
            Self::Within(Amount::Gpus, bounds) if is_none(bounds) => Demand::Gpu,
            Self::Within(Amount::Gpus, bounds) if is_any(bounds) => Demand::NoGpu,
            Self::Within(Amount::Time, bounds) if bounds.most().is_none() => {
                Demand::TimeAtMost(Duration(bounds.above?))
            }
            _ => return None,
        })
    }

    /// What a job must do so that it holds.
    fn towards(self) -> Option<Demand> {
        Some(match self {
            Self::Kind(JobKind::Batch) => Demand::Batch,
            Self::Given(&[option]) => Demand::Option(option),
            Self::Within(Amount::Gpus, bounds) if is_any(bounds) => Demand::Gpu,
            Self::Within(Amount::Gpus, bounds) if is_none(bounds) => Demand::NoGpu,
            Self::Within(Amount::Time, bounds) if bounds.holds(1.0) => {
                Demand::TimeAtMost(Duration(bounds.max?))
            }
            _ => return None,
        })
    }
}

impl Bounds<u64> {
    /// Of a whole amount.
    pub fn most(self) -> Option<u64> {
        let under = self.below.map(|below| below.saturating_sub(1));
        [self.max, under].into_iter().flatten().min()
    }
}

fn is_none(bounds: Bounds<u64>) -> bool {
    bounds.holds(0.0) && bounds.most() == Some(0)
}

fn is_any(bounds: Bounds<u64>) -> bool {
    !bounds.holds(0.0) && bounds.holds(1.0) && bounds.most().is_none()
}

impl SiteRule {
    /// `None` if it is no refusal, or asks for more than one thing.
    pub fn demand(&self) -> Option<Demand> {
        if self.then != Action::Refuse {
            return None;
        }
        let mut demands = Vec::new();
        for test in self.when.tests() {
            if !test.is_scope() && !matches!(test, Test::Kind(_)) {
                demands.push(test.against());
            }
        }
        for test in self.unless.iter().flat_map(|exception| exception.tests()) {
            if !test.is_scope() {
                demands.push(test.towards());
            }
        }
        match demands.as_slice() {
            [] if self.when.kind == Some(JobKind::Interactive) => Some(Demand::Batch),
            [only] => *only,
            _ => None,
        }
    }

    /// Whether it binds everyone in this partition, with no exception but its demand.
    fn binds_all_in(&self, partition: &Partition) -> bool {
        let is_for_all = |test: Test| match test {
            Test::Named(Label::Partition, names) => Label::Partition.fits(names, &partition.name),
            Test::Kind(_) => false,
            test => !test.is_scope(),
        };
        let mut exceptions = self.unless.iter().flat_map(|exception| exception.tests());
        !self.staged
            && self.when.tests().into_iter().all(is_for_all)
            && !exceptions.any(Test::is_scope)
    }
}

impl Policy {
    pub fn demands(&self, partition: &Partition, demand: Demand) -> bool {
        let mut rules = self.rules.iter();
        rules.any(|rule| rule.demand() == Some(demand) && rule.binds_all_in(partition))
    }

    /// The least that any rule allows every job in the partition. `sinfo` does not show it.
    pub fn time_cap(&self, partition: &Partition) -> Option<Figure<Duration>> {
        let cap = |rule: &SiteRule| match rule.demand()? {
            Demand::TimeAtMost(_) if !rule.binds_all_in(partition) => None,
            Demand::TimeAtMost(time) if rule.illustrative => Some(Figure::illustrative(time)),
            Demand::TimeAtMost(time) => Some(Figure::published(time)),
            _ => None,
        };
        let caps = self.rules.iter().filter_map(cap);
        caps.min_by_key(|cap| (cap.is_illustrative(), cap.value))
    }

    /// The limit to tell readers: the rules' or the partition's own, whichever is less.
    pub fn time_limit(&self, partition: &Partition) -> Option<Figure<Duration>> {
        let both = [self.time_cap(partition), partition.max_time];
        both.into_iter().flatten().min_by_key(|limit| limit.value)
    }
}
