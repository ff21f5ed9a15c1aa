//! Where a job goes.

use super::controller::NOT_CHECKED;
use super::{Allocation, Reason, Trial, amounts};
use crate::engine::finding::{Finding, Verdict};
use crate::engine::policy::rule::Spare;
use crate::engine::policy::{Figure, Interruption};
use crate::engine::request::shape::Shape;
use crate::engine::request::{Opt, Request};
use crate::engine::unchecked::Unchecked;
use crate::engine::units::Duration;

#[derive(Clone, Debug)]
pub struct Decision<'a> {
    /// With what the site's rules have given it.
    pub request: Request,
    pub shape: Shape,
    /// The partitions as named, or the default.
    pub named: Vec<String>,
    /// The named partitions that would take the job, the likeliest first, or else those that come closest.
    pub trials: Vec<Trial<'a>>,
    /// Every other partition.
    pub others: Vec<Trial<'a>>,
    pub may_requeue: bool,
    /// The hidden partitions on which a rule in force may place it.
    pub spare_capacity: Vec<&'a Spare>,
    /// The worst that preemption can do.
    pub interruption: Interruption,
    pub reasons: Vec<Reason>,
    /// The facts on which the site's rules turn.
    pub(super) asks_of_rules: Vec<String>,
    pub unchecked: Vec<Unchecked>,
    pub verdict: Verdict,
}

impl<'a> Decision<'a> {
    pub fn trial(&self) -> Option<&Trial<'a>> {
        self.trials.first()
    }

    /// The least that the job is given, or what it asks for where its partition is not known.
    pub fn allocation(&self) -> Allocation {
        self.trial().map_or_else(
            || amounts::unplaced(&self.shape),
            |trial| trial.allocation.clone(),
        )
    }

    /// The time limit, unless it turns on which of several partitions starts the job.
    pub fn time(&self) -> Option<Figure<Duration>> {
        if let Some(time) = self.request.time(Opt::Time) {
            return Some(Figure::published(time));
        }
        let time = self.trial()?.time?;
        let agrees = |trial: &Trial| trial.time.is_some_and(|its| its.value == time.value);
        self.trials.iter().all(agrees).then_some(time)
    }

    /// The facts that bear on the answer, each once.
    pub fn asks(&self) -> Vec<&str> {
        let mut asks = Vec::new();
        let of_trials = self.trials.iter().flat_map(|trial| &trial.asks);
        for name in self.asks_of_rules.iter().chain(of_trials) {
            if !asks.contains(&name.as_str()) {
                asks.push(name.as_str());
            }
        }
        asks
    }

    pub(super) fn list_open_options(&mut self, findings: &[Finding]) {
        for setting in &self.request.settings {
            let is_about_it =
                |finding: &Finding| finding.is(&NOT_CHECKED) && finding.span == Some(setting.span);
            if findings.iter().any(is_about_it) {
                let option = Unchecked::Option(setting.option.name());
                self.unchecked.push(option);
            }
        }
    }
}
