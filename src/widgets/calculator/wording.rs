//! The forecast in sentences.

use super::calendar::Dates;
use super::form::Key;
use super::inputs::{DAY, Inputs};
use super::planned::Planned;
use crate::engine::fairshare::{Forecast, Position, Recovery, Row, Sight, Teller, reset_note};
use crate::engine::policy::Algorithm;
use crate::engine::text::{Unit, code, decimal};
use crate::engine::units::Duration;
use crate::widgets::parts::Tone;

pub struct Headline {
    pub tone: Tone,
    pub label: &'static str,
    pub sentence: String,
    /// For the line that stays in view on a phone.
    pub brief: String,
}

pub fn cores(count: f64) -> String {
    match decimal(count, if count < 10.0 { 1 } else { 0 }) {
        figure if figure == "0" && count > 0.0 => "less than 0.1 cores".into(),
        figure if figure == "1" => "1 core".into(),
        figure => format!("{figure} cores"),
    }
}

/// How the subject goes on.
pub fn pace(inputs: &Inputs) -> String {
    if inputs.rate.is_some() || inputs.knows_cores() {
        format!("with {}", cores(inputs.going_on()))
    } else {
        "as before".into()
    }
}

fn tell<R>(
    inputs: &Inputs,
    forecast: &Forecast,
    dates: Dates,
    work: impl FnOnce(&Teller) -> R,
) -> R {
    let name = |row: &Row| match inputs.history {
        None => code(row.name()),
        Some(_) if inputs.site.by_user => "Your user account".into(),
        Some(_) => "Your group".into(),
    };
    work(&Teller {
        forecast,
        row: inputs.row,
        name: &name,
        when: &|time| dates.when(time),
    })
}

pub fn outcome(inputs: &Inputs, forecast: &Forecast, dates: Dates) -> String {
    tell(inputs, forecast, dates, |teller| teller.outcome())
}

pub fn headline(inputs: &Inputs, stop: &Forecast, dates: Dates) -> Headline {
    let (position, holding_back, mut sentence) = tell(inputs, stop, dates, |teller| {
        (
            teller.position(),
            teller.holding_back(),
            teller.headline(". If it stops now, it is"),
        )
    });
    let standing = stop.present(inputs.subject).unwrap_or(0.0);
    let times = decimal(standing, 2);
    let day = |time: Duration| dates.day(time.seconds() / DAY);
    let going_on = inputs.forecast(&inputs.plan(inputs.going_on(), None));
    let passing = going_on.passing(inputs.subject);
    if let Some(time) = passing {
        sentence += &format!(
            " Going on {} passes the share {}.",
            pace(inputs),
            dates.when(time)
        );
    }
    let (tone, label) = match position {
        Position::Within => (Tone::Yes, "Within the share"),
        Position::HeldBack(_) => (Tone::Open, "Held back from above"),
        Position::WithinAsShown => (Tone::Open, "Only part of the answer"),
        Position::Spared => (Tone::Yes, "Not held back now"),
        Position::Over(_) if standing.is_infinite() => (Tone::Open, "No share"),
        Position::Over(_) => (Tone::Open, "Over the share"),
        Position::Unknown => (Tone::Open, "The paste cannot tell"),
    };
    let brief = match (position, passing) {
        _ if standing.is_infinite() => label.into(),
        (Position::Within, Some(time)) => format!("At {times}× now, over from {}", day(time)),
        (Position::Within, None) => format!("{label}, at {times}×"),
        (Position::Over(Recovery::In(time)), _) => {
            format!("{times}× the share, back on {}", day(time))
        }
        (Position::Over(_), _) => format!("{label}, at {times}×"),
        _ => label.into(),
    };
    let brief = match holding_back.map(|account| stop.recovery(account)) {
        Some(Recovery::In(time)) => format!("Held back from above until {}", day(time)),
        Some(Recovery::Never | Recovery::Unknown) => "Held back from above".into(),
        None => brief,
    };
    Headline {
        tone,
        label,
        sentence,
        brief,
    }
}

pub fn remarks(inputs: &Inputs, stop: &Forecast, dates: Dates) -> Vec<String> {
    let mut lines = tell(inputs, stop, dates, |teller| teller.surroundings());
    if let Some(history) = inputs.history {
        if history.exceeds_cluster(inputs.settings.decay) {
            lines.push("By these numbers you used more than the whole cluster did, so all past usage counts as yours. Check the per cent in use.".into());
        }
        let hours = |seconds: f64| Unit::named("core-hours").figure((seconds / 3600.0).round());
        lines.push(format!(
            "Of {} core-hours used, {} still count.",
            hours(history.cores * history.seconds),
            hours(inputs.tree.usage(inputs.subject))
        ));
    }
    if let Some(rate) = stop
        .sustainable_rate()
        .filter(|&rate| rate > 0.0 && inputs.knows_cores())
    {
        lines.push(format!(
            "The share is worth {}{} running day and night. Memory and GPUs can count as extra cores.",
            if rate < 0.05 { "" } else { "about " },
            cores(rate)
        ));
    }
    lines.extend(inputs.planned.map(size_of_job));
    let has_date = inputs.tree.sight(inputs.subject) == Sight::Whole;
    if inputs.is_half_life_assumed && has_date {
        lines.push(assumed_half_life(inputs, dates));
    }
    if inputs.history.is_none() {
        lines.extend(tell(inputs, stop, dates, |teller| {
            teller.gaps(Some(&inputs.site))
        }));
    } else if inputs.settings.decay.is_off() {
        lines.push("Usage never fades here. These numbers count the others' only from your first day, while `sshare` shows all of it.".into());
    }
    let is_typed = |key| {
        inputs
            .form
            .typed(key)
            .is_some_and(|text| !text.trim().is_empty())
    };
    if inputs.tree.is_relative && (is_typed(Key::Rate) || is_typed(Key::Job)) {
        lines.push("The cores and the job under “What if” are left out, since the paste has no RawUsage to compare them with.".into());
    }
    lines.extend(reset_note(&inputs.site));
    lines
}

fn size_of_job(Planned { job, omits_gpus }: Planned) -> String {
    let size = format!("{} for {}", cores(job.billing), job.length.in_words());
    if omits_gpus {
        format!(
            "The job counts as {size}. That leaves out its GPUs, for which the policy gives no rate, so it may cost far more."
        )
    } else {
        format!("The job counts as {size}.")
    }
}

fn assumed_half_life(inputs: &Inputs, dates: Dates) -> String {
    let with = |days| {
        let mut settings = inputs.settings;
        settings.decay.half_life = Duration::days(days);
        let rebuilt = inputs.history.map(|history| history.tree(settings.decay));
        let tree = rebuilt.as_ref().unwrap_or(&inputs.tree);
        let forecast = Forecast::new(tree, settings, inputs.subject, &inputs.stopping());
        outcome(inputs, &forecast, dates)
    };
    let range = match (with(3), with(14)) {
        (short, long) if short == long => String::new(),
        (short, long) => format!(" With 3 days: {short}. With 14 days: {long}."),
    };
    format!(
        "The half-life is not published, so this assumes that usage halves in {}.{range} \
         Look it up with `scontrol show config | grep HalfLife`.",
        inputs.settings.decay.half_life.in_words()
    )
}

pub fn method(inputs: &Inputs) -> String {
    let algorithm = match inputs.settings.algorithm {
        Algorithm::Classic => "the classic formula",
        Algorithm::DepthOblivious => "the depth-oblivious formula",
        Algorithm::FairTree => "Fair Tree",
    };
    let basis = match (inputs.tree.algorithm, inputs.site.algorithm) {
        (Some(_), _) => "as the paste shows",
        (None, Some(_)) => "as the policy says",
        (None, None) => "Slurm's default",
    };
    format!(
        "This follows {algorithm}, {basis}. It assumes that the others keep the cluster as busy as it was. \
         Fair-share is one part of priority: it refuses no job, and gives no start time."
    )
}
