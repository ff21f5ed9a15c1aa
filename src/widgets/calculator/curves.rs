//! The what-ifs, as usage over share against time.

use super::calendar::Dates;
use super::inputs::{DAY, Inputs};
use super::wording;
use crate::engine::fairshare::{Forecast, Recovery, Tree};
use crate::engine::text::{counted, decimal};
use crate::engine::units::Duration;

/// Every span of `days_shown` gives a whole number of these to each stop of the pointer.
pub const STEPS: usize = 120;
const MOST_STOPS: usize = 60;

/// It keeps its line's style when others come and go.
#[derive(Clone, Copy)]
pub enum WhatIf {
    Stop,
    GoOn,
    Job,
    Regroup,
}

pub struct Curve {
    pub what_if: WhatIf,
    pub name: String,
    pub outcome: String,
    /// One for each step, and one for the end.
    pub values: Vec<f64>,
}

impl Curve {
    pub fn reading(&self, step: usize) -> String {
        decimal(self.values.get(step).copied().unwrap_or(0.0), 2)
    }
}

pub struct Curves {
    pub days: usize,
    pub all: Vec<Curve>,
    /// When the subject is back at its share if it stops, in days.
    pub recovery: Option<f64>,
    /// When it passes its share if it goes on, in days.
    pub passing: Option<f64>,
}

impl Curves {
    pub fn new(inputs: &Inputs, dates: Dates) -> Self {
        let stop = inputs.forecast(&inputs.stopping());
        let recovery = match stop.recovery(inputs.subject) {
            Recovery::In(time) if time.0 > 0 => Some(time),
            _ => None,
        };
        let going_on = inputs.forecast(&inputs.plan(inputs.going_on(), None));
        let passing = going_on.passing(inputs.subject);
        let days = days_shown(recovery);
        let curve = |what_if, name, forecast: &Forecast| {
            let value =
                |step| forecast.standing(inputs.subject, (step * days) as f64 * DAY / STEPS as f64);
            Curve {
                what_if,
                name,
                outcome: wording::outcome(inputs, forecast, dates),
                values: (0..=STEPS).map(value).collect(),
            }
        };

        let mut all = vec![
            curve(WhatIf::Stop, "We stop".into(), &stop),
            curve(
                WhatIf::GoOn,
                format!("We go on {}", wording::pace(inputs)),
                &going_on,
            ),
        ];
        if let Some(planned) = inputs.planned {
            let forecast = inputs.forecast(&inputs.plan(0.0, Some(planned.job)));
            all.push(curve(
                WhatIf::Job,
                "We run the job, then stop".into(),
                &forecast,
            ));
        }
        if let Some(tree) = regrouped(inputs) {
            let forecast =
                Forecast::new(&tree, inputs.settings, inputs.subject, &inputs.stopping());
            all.push(curve(WhatIf::Regroup, regrouping(inputs), &forecast));
        }
        let in_sight =
            |time: Option<Duration>| Some(time?.seconds() / DAY).filter(|&day| day <= days as f64);
        Self {
            days,
            all,
            recovery: in_sight(recovery),
            passing: in_sight(passing),
        }
    }

    /// The places where the pointer can rest, after the first. Each is a whole day.
    pub fn stops(&self) -> usize {
        self.days.clamp(1, MOST_STOPS)
    }

    pub fn day_at(&self, step: usize) -> f64 {
        (step * self.days) as f64 / STEPS as f64
    }
}

fn days_shown(recovery: Option<Duration>) -> usize {
    match recovery {
        Some(time) if time < Duration::days(8) => 12,
        Some(time) if time < Duration::days(18) => 24,
        Some(time) => (time.seconds() / DAY / 55.0).ceil().clamp(1.0, 12.0) as usize * 60,
        None => 60,
    }
}

/// The tree with the subject's share changed by groups that join or leave.
fn regrouped(inputs: &Inputs) -> Option<Tree> {
    let mut tree = (inputs.added != 0).then(|| Tree::clone(&inputs.tree))?;
    let row = tree.rows.get_mut(inputs.tree.holder(inputs.subject))?;
    row.share = 1.0 / (1.0 / row.share + f64::from(inputs.added)).max(1.0);
    Some(tree)
}

fn regrouping(inputs: &Inputs) -> String {
    let noun = if inputs.site.by_user { "user" } else { "group" };
    let verb = match inputs.added {
        1 => "joins",
        -1 => "leaves",
        2.. => "join",
        _ => "leave",
    };
    let who = counted(inputs.added.unsigned_abs().into(), noun);
    format!("We stop, and {who} {verb}")
}
