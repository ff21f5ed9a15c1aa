//! A job, when it is stopped, and how often it saves its state.

use crate::engine::check::{Input, check_request};
use crate::engine::link::{State, job_fields, job_input, job_state};
use crate::engine::policy::{Partition, Policy};
use crate::engine::routing::Facts;
use crate::engine::text::{code, number};
use crate::engine::units::Duration;
use crate::widgets::session::{Move, Tool};
use crate::widgets::{Widget, wording};

const HOURS: &str = "hours";
const EVERY: &str = "every";
const EXAMPLE_TIME: Duration = Duration::minutes(120);

#[derive(Clone)]
pub struct Scenario {
    /// `None` while the cluster's example stands in.
    job: Option<Input>,
    /// In hours.
    pub ran: Amount,
    /// In minutes.
    pub interval: Amount,
}

/// A number as it is typed.
#[derive(Clone, Default)]
pub struct Amount(pub String);

impl Amount {
    /// `None` if the field is empty.
    pub fn value(&self) -> Option<f64> {
        number(&self.0.trim().replace(',', "."))
    }

    pub fn fault(&self) -> Option<String> {
        let text = self.0.trim();
        let is_read = text.is_empty() || self.value().is_some();
        (!is_read).then(|| format!("{} is not a number such as 2 or 1.5.", code(text)))
    }
}

impl Tool for Scenario {
    const WIDGET: Widget = Widget::Interruption;

    fn read(fields: &State, policy: &Policy, notices: &mut Vec<String>) -> Self {
        let job = fields.get("paste").map(|_| job_input(policy, fields).0);
        if job.as_ref().is_some_and(|job| job.carried.by_associations) {
            notices.push(wording::BY_ASSOCIATIONS.into());
        }
        Self {
            job,
            ran: Amount(fields.text(HOURS).into()),
            interval: Amount(fields.text(EVERY).into()),
        }
    }

    fn kept(&self) -> State {
        let job = self.job.as_ref().map(job_fields).unwrap_or_default();
        job.with(HOURS, &self.ran.0).with(EVERY, &self.interval.0)
    }

    fn change_cluster(&mut self, _change: Move) {
        if let Some(job) = &mut self.job {
            job.facts = Facts::default();
        }
    }
}

impl Scenario {
    pub fn set_job(&mut self, paste: String) {
        let facts = self.job.take().unwrap_or_default().facts;
        self.job = Some(Input {
            paste,
            facts,
            ..Input::default()
        });
    }

    pub fn input(&self, policy: &Policy) -> Input {
        self.job.clone().unwrap_or_else(|| example(policy))
    }

    pub fn shared(&self, policy: &Policy) -> State {
        let mut shared = match &self.job {
            Some(job) => job_state(policy, job, &check_request(policy, job)),
            None => State::default(),
        };
        for (key, amount) in [(HOURS, &self.ran), (EVERY, &self.interval)] {
            if amount.fault().is_none() {
                shared.put(key, amount.0.trim());
            }
        }
        shared
    }
}

/// The first job that this cluster can stop, or else one in its default partition.
fn example(policy: &Policy) -> Input {
    let with = |options: String, time: Duration| Input {
        paste: format!("sbatch {options}--cpus-per-task=8 --time={time} --requeue job.sh"),
        ..Input::default()
    };
    let in_partition = |partition: &Partition| {
        let limit = policy.time_limit(partition).map(|limit| limit.value);
        let time = limit.unwrap_or(EXAMPLE_TIME).min(EXAMPLE_TIME);
        let place = format!("--partition={} ", partition.name);
        [with(place.clone(), time), with(place + "--gpus=1 ", time)]
    };
    let with_qos = |name| with(format!("--qos={name} "), EXAMPLE_TIME);
    let partitions = policy.partitions.iter();
    let preempting = partitions.filter(|partition| partition.preemption.is_some());
    let all_qos = policy.qos.iter();
    let yielding = all_qos.filter(|qos| qos.preemption.is_some() && !qos.withheld);
    let can_be_stopped = |input: &Input| {
        let report = check_request(policy, input);
        let mut decisions = report.decisions.iter();
        !report.verdict.is_no() && decisions.any(|decision| decision.interruption.stops())
    };
    preempting
        .flat_map(in_partition)
        .chain(yielding.map(|qos| with_qos(&qos.name)))
        .find(can_be_stopped)
        .unwrap_or_else(|| with(String::new(), EXAMPLE_TIME))
}
