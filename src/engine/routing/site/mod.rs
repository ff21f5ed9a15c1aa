//! The site's own rules, applied in order to a job that has just been submitted.
//!
//! `admin/export/plugin` has the same steps in Lua, and `./x prove` holds the two against each other.

pub mod advice;
pub mod change;
mod doubts;
mod measure;
mod narrowing;
mod options;
mod reading;
mod record;
pub mod refusal;
pub mod spare;
mod truth;
pub mod words;

pub(super) use record::Record;
pub use record::RestartDemand;
pub(super) use spare::Requeueing;

use super::{Case, Facts};
use crate::engine::finding::{Finding, worst};
use crate::engine::policy::Policy;
use crate::engine::policy::rule::JobOpt;
use crate::engine::request::shape::Shape;
use crate::engine::request::{Request, Value};
use reading::Reading;
use record::Amendment;

/// What the script's body shows, for advice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    pub several_steps: bool,
    pub writes_home: bool,
}

/// What the rules make of a job.
pub(super) struct Ruling<'a> {
    pub request: Request,
    pub shape: Shape,
    /// What is wrong with the sums of the job, as written or as changed.
    pub faults: Vec<Finding>,
    pub record: Record<'a>,
}

impl<'a> Ruling<'a> {
    pub fn of(policy: &'a Policy, request: Request, facts: &Facts, habits: Habits) -> Self {
        let mut faults = Vec::new();
        let mut ruling = Self {
            shape: Shape::of(&request, policy.version(), &mut faults),
            request,
            faults,
            record: Record::default(),
        };
        for rule in &policy.rules {
            let case = Case::alone(policy, &ruling.request, &ruling.shape, facts);
            let amendment = ruling.record.apply(rule, &Reading::all(case, habits));
            ruling.amend(policy, amendment);
        }
        ruling.record.raise_doubts(policy, &ruling.request);
        ruling
    }

    fn amend(&mut self, policy: &Policy, Amendment { certain, open }: Amendment) {
        if certain.is_empty() && open.is_empty() {
            return;
        }
        for change in certain {
            if change.option == JobOpt::Nodes {
                change::keep_tasks(policy, &mut self.request, &self.shape);
            }
            let option = options::usual(change.option);
            self.request.impose(option, &change.text);
        }
        // A flag has no value to leave open.
        for change in open.iter().filter(|change| !change.text.is_empty()) {
            let option = options::usual(change.option);
            self.request.impose_value(option, "", Value::Open);
        }
        let mut faults = Vec::new();
        self.shape = Shape::of(&self.request, policy.version(), &mut faults);
        // sbatch refuses what does not add up before any rule sees it.
        if !worst(&self.faults).is_no() {
            self.faults = faults;
        }
    }
}
