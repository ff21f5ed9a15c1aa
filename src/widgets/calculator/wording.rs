//! The forecast in sentences.

use super::calendar::Dates;
use super::inputs::{DAY, Inputs};
use crate::engine::fairshare::{Forecast, Recovery, Tree, sshare};
use crate::engine::policy::Algorithm;
use crate::engine::text::{code, decimal};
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
        figure if figure == "1" => "1 core".into(),
        figure => format!("{figure} cores"),
    }
}

pub fn outcome(forecast: &Forecast, row: usize, dates: Dates) -> String {
    match forecast.recovery(row) {
        Recovery::In(Duration(0)) => "within the share now".into(),
        Recovery::In(time) => format!("back at the share {}", dates.when(time)),
        Recovery::Never => "never back at the share".into(),
        Recovery::Unknown => "not known from this paste".into(),
    }
}

fn who(inputs: &Inputs, index: usize) -> String {
    match inputs.tree.rows.get(index) {
        Some(row) if inputs.history.is_none() => code(row.name()),
        _ if inputs.site.by_user => "Your usage".into(),
        _ => "Your group".into(),
    }
}

pub fn headline(inputs: &Inputs, stop: &Forecast, dates: Dates) -> Headline {
    let times = decimal(stop.standing(inputs.subject, 0.0), 2);
    let stands = format!(
        "{} is at {times} times its share",
        who(inputs, inputs.subject)
    );
    let over = |sentence, outcome: &str| Headline {
        tone: Tone::Open,
        label: "Over the share",
        sentence,
        brief: format!("{times}× the share, {outcome}"),
    };
    match stop.recovery(inputs.subject) {
        Recovery::In(Duration(0)) => Headline {
            tone: Tone::Yes,
            label: "Within the share",
            sentence: format!("{stands}, so there is nothing to recover."),
            brief: format!("Within the share, at {times}×"),
        },
        Recovery::In(time) => over(
            format!(
                "{stands}. If it stops now, it is back at its share {}.",
                dates.when(time)
            ),
            &format!("back on {}", dates.day(time.seconds() / DAY)),
        ),
        Recovery::Never if inputs.settings.decay.is_off() => over(
            format!("{stands}. Usage does not fade here, so it recovers only as others catch up."),
            "and usage does not fade",
        ),
        Recovery::Never => over(
            format!(
                "{stands}, and waiting never changes that: a share comes back only while others run."
            ),
            "until others run",
        ),
        Recovery::Unknown => Headline {
            tone: Tone::Open,
            label: "Not known",
            sentence: format!(
                "This paste does not show the share. Run `{}`.",
                sshare::COMMAND
            ),
            brief: "The paste does not show the share".into(),
        },
    }
}

fn is_over(forecast: &Forecast, row: usize) -> bool {
    forecast.standing(row, 0.0) > 1.0 + 1e-9
}

pub fn remarks(inputs: &Inputs, stop: &Forecast, dates: Dates) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(within_group(inputs, stop));
    lines.extend(accounts_above(inputs, stop, dates));
    if let Some(history) = inputs.history {
        lines.push(format!(
            "Of {} core-hours used, {} still count.",
            decimal(history.cores * history.seconds / 3600.0, 0),
            decimal(inputs.tree.usage(inputs.subject) / 3600.0, 0)
        ));
    }
    if let Some(rate) = stop.sustainable_rate().filter(|&rate| rate > 0.0) {
        lines.push(format!(
            "The share is worth about {} running day and night. Memory and GPUs can count as extra cores.",
            cores(rate)
        ));
    }
    if inputs.is_half_life_assumed {
        lines.push(assumed_half_life(inputs, dates));
    }
    if inputs.history.is_none() && !inputs.tree.complete {
        lines.push(format!(
            "This is only part of the tree, which is not enough for a Fair Tree rank. `{}` gives the rest.",
            sshare::COMMAND
        ));
    }
    if let Some(period) = &inputs.site.reset_period {
        lines.push(format!(
            "The site also resets all usage ({}), which this forecast leaves out.",
            code(period)
        ));
    }
    lines
}

fn within_group(inputs: &Inputs, stop: &Forecast) -> Option<String> {
    let Inputs {
        tree, row, subject, ..
    } = inputs;
    if row == subject || tree.holder(*row) != *row {
        return None;
    }
    let times = tree.standing(*row, Algorithm::FairTree, &|index| tree.usage(index));
    let cause = match (is_over(stop, *subject), is_over(stop, *row)) {
        (true, true) => " So both you and your group weigh on your priority.",
        (true, false) => " So it is your group's usage, not your own, that holds you back.",
        (false, _) => "",
    };
    Some(format!(
        "Within the group, {} is at {} times their part.{cause}",
        who(inputs, *row),
        decimal(times, 2)
    ))
}

fn accounts_above(inputs: &Inputs, stop: &Forecast, dates: Dates) -> Vec<String> {
    let tree = &inputs.tree;
    let weighs = |&index: &usize| {
        index != Tree::ROOT && is_over(stop, index) && stop.recovery(index) != Recovery::Unknown
    };
    let line = |index| {
        format!(
            "The account above it, {}, is at {} times its share, which weighs on everyone below. It is {}.",
            who(inputs, index),
            decimal(stop.standing(index, 0.0), 2),
            outcome(stop, index, dates)
        )
    };
    let above = tree.lineage(tree.holder(inputs.subject)).skip(1);
    above.filter(weighs).map(line).collect()
}

fn assumed_half_life(inputs: &Inputs, dates: Dates) -> String {
    let with = |days| {
        let mut settings = inputs.settings;
        settings.decay.half_life = Duration::days(days);
        let rebuilt = inputs.history.map(|history| history.tree(settings.decay));
        let tree = rebuilt.as_ref().unwrap_or(&inputs.tree);
        let forecast = Forecast::new(tree, settings, inputs.subject, &inputs.stopping());
        outcome(&forecast, inputs.subject, dates)
    };
    format!(
        "The half-life is not published, so this assumes that usage halves in {}. \
         With 3 days it is {}; with 14 days, {}. \
         Look it up with `scontrol show config | grep HalfLife`.",
        inputs.settings.decay.half_life.in_words(),
        with(3),
        with(14)
    )
}

pub fn method(inputs: &Inputs) -> String {
    let algorithm = match inputs.settings.algorithm {
        Algorithm::Classic => "the classic formula",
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
