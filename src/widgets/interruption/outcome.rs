//! The loss and the timeline, in words.

use super::scenario::Scenario;
use crate::engine::aftermath::interruption::{Moment, loss, timeline};
use crate::engine::check::check_request;
use crate::engine::policy::{Interruption, Policy};
use crate::engine::routing::Decision;
use crate::engine::units::Duration;
use crate::widgets::parts::Cell;
use crate::widgets::{cost, wording};

const USUAL_INTERVAL: Duration = Duration::minutes(20);
/// For a job without a limit.
const USUAL_RUN: Duration = Duration::minutes(90);

#[derive(Clone, Default)]
pub struct Outcome {
    pub sentence: String,
    /// Empty if the sentence says why there are none.
    pub losses: Vec<Vec<Cell>>,
    pub events: Vec<Vec<Cell>>,
}

impl Outcome {
    pub fn of(policy: &Policy, scenario: &Scenario) -> Self {
        let report = check_request(policy, &scenario.input(policy));
        let placed = report.decisions.first();
        let placed = placed.filter(|its| !report.verdict.is_no() && its.trial().is_some());
        let Some(decision) = placed else {
            return Self::saying(wording::headline(&report));
        };
        match decision.interruption {
            Interruption::None => {
                Self::saying("This job is never preempted. Only a node failure would interrupt it.")
            }
            Interruption::Suspend => Self::saying(
                "This job can be paused, but then goes on from where it was. No work is lost.",
            ),
            Interruption::Unknown => {
                Self::saying("The policy does not show whether this job can be preempted.")
            }
            Interruption::Requeue | Interruption::Cancel => {
                Self::of_stop(policy, decision, scenario)
            }
        }
    }

    fn saying(sentence: impl Into<String>) -> Self {
        Self {
            sentence: sentence.into(),
            ..Self::default()
        }
    }

    fn of_stop(policy: &Policy, decision: &Decision, scenario: &Scenario) -> Self {
        if scenario.ran.fault().or(scenario.interval.fault()).is_some() {
            return Self::saying("Correct the number above to see what is lost.");
        }
        let minutes = |count: f64| Duration((count * 60.0).round() as u64);
        let limit = decision.time().map(|time| time.value);
        let limit = limit.filter(|&limit| limit != Duration::UNLIMITED);
        let interval = scenario.interval.value().map(minutes);
        let interval = interval.unwrap_or(USUAL_INTERVAL);
        if interval.0 == 0 {
            return Self::saying("The time between checkpoints must be above 0.");
        }
        let ran = match scenario.ran.value() {
            Some(hours) => minutes(hours * 60.0),
            None => typical_stop(limit, interval),
        };
        if let Some(limit) = limit.filter(|&limit| ran > limit) {
            let limit = limit.in_words();
            return Self::saying(format!(
                "The job cannot have run that long: its limit is {limit}."
            ));
        }
        let saved = loss(ran, Some(interval));
        let row = |name: String, lost: Duration| {
            let charged = cost::of_time(decision, lost);
            vec![name.into(), lost.in_words().into(), charged.into()]
        };
        Self {
            sentence: format!(
                "Stopped after {}, it loses all of that. With checkpoints it loses {}, and never more than {}.",
                ran.in_words(),
                saved.in_words(),
                interval.min(limit.unwrap_or(interval)).in_words()
            ),
            losses: vec![
                row("Without checkpoints".into(), loss(ran, None)),
                row(format!("With one every {}", interval.in_words()), saved),
            ],
            events: timeline(policy, decision).into_iter().map(event).collect(),
        }
    }
}

/// Three quarters of the way, but never on a checkpoint, which would flatter them.
fn typical_stop(limit: Option<Duration>, interval: Duration) -> Duration {
    let ran = limit.map_or(USUAL_RUN, |limit| Duration(limit.0 / 4 * 3));
    if loss(ran, Some(interval)).0 > 0 {
        return ran;
    }
    Duration(ran.0.saturating_sub(interval.0 / 2))
}

fn event(moment: Moment) -> Vec<Cell> {
    let when = if moment.latest <= moment.earliest + 1 {
        format!("{} s", moment.earliest)
    } else {
        format!("{}–{} s", moment.earliest, moment.latest)
    };
    vec![when.into(), moment.text.into()]
}
