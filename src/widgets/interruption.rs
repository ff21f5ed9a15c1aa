//! What an interruption costs.

use super::controls::{answer, cells, table};
use super::html::{Html, html};
use super::{Context, View, Widget, wording};
use crate::engine::aftermath::interruption::{Loss, Moment, loss, timeline};
use crate::engine::check::check_request;
use crate::engine::link::{State, job_input, job_state};
use crate::engine::policy::Interruption;
use crate::engine::text::{code, decimal, number};
use crate::engine::units::Duration;

pub const NAME: &str = "interruption";

pub static WIDGET: Widget = Widget {
    name: NAME,
    title: "What an interruption costs",
    summary: "See what happens to your job, second by second, when its nodes are reclaimed, and \
              how much work is lost.",
    view,
    share,
    act: |_, _, _| None,
};

/// The reader's job, or else one in a partition that preempts.
fn with_job(context: &Context, state: &State) -> State {
    let preempting = context
        .policy
        .partitions
        .iter()
        .find(|partition| partition.preemption.is_some());
    let example = format!(
        "sbatch {}--cpus-per-task=8 --time=02:00:00 --requeue job.sh",
        preempting
            .map(|partition| format!("--partition={} ", partition.name))
            .unwrap_or_default()
    );
    state
        .clone()
        .with("paste", state.get("paste").unwrap_or(&example))
}

fn view(context: &Context, state: &State) -> View {
    let (state, mut view) = (with_job(context, state), View::default());
    let fields = html!(
        "{}{}",
        context.field(
            "hours",
            "Hours run when it is stopped",
            state.text("hours"),
            "75% of the limit"
        ),
        context.field(
            "every",
            "Minutes between checkpoints",
            state.text("every"),
            "20"
        )
    );
    view.add_typed(
        "paste",
        html!(
            "<label for=\"{}\">Your job</label>{}<div class=\"fields\">{}</div>",
            context.id("paste"),
            context.paste_box("Your job", &state, ""),
            fields
        ),
    );
    let (sentence, details) = cost(context, &state).unwrap_or_else(|why| (why, Html::default()));
    view.announcement = sentence.replace('`', "");
    view.add(
        "answer",
        html!(
            "{}{}",
            answer(
                if details.is_empty() { "idle" } else { "open" },
                "If it is interrupted",
                &sentence,
                Html::default()
            ),
            details
        ),
    );
    view.add(
        "share",
        context.sharing(
            "The link holds the resource options and these two numbers.",
            Html::default(),
        ),
    );
    view
}

fn cost(context: &Context, state: &State) -> Result<(String, Html), String> {
    let report = check_request(context.policy, &job_input(context.policy, state).0);
    let decision = report
        .decisions
        .first()
        .filter(|decision| !report.verdict.is_no() && decision.trial().is_some())
        .ok_or_else(|| wording::headline(&report))?;
    let without_cost = match decision.interruption {
        Interruption::None => {
            Some("This job is never preempted. Only a node failure would interrupt it.")
        }
        Interruption::Suspend => {
            Some("This job can be paused, but then goes on from where it was. No work is lost.")
        }
        Interruption::Unknown => {
            Some("The policy does not show whether this job can be preempted.")
        }
        Interruption::Requeue | Interruption::Cancel => None,
    };
    if let Some(why) = without_cost {
        return Err(why.into());
    }
    let time = |key, unit: f64| {
        let given = Some(state.text(key).trim()).filter(|text| !text.is_empty());
        given
            .map(|text| {
                number(text)
                    .map(|count| Duration((count * unit).round() as u64))
                    .ok_or_else(|| format!("{} is not a number such as 2 or 1.5.", code(text)))
            })
            .transpose()
    };
    let limit = decision
        .time()
        .map(|time| time.value)
        .filter(|&limit| limit != Duration::UNLIMITED);
    let ran = time("hours", 3600.0)?
        .unwrap_or(limit.map_or(Duration::minutes(90), |limit| Duration(limit.0 / 4 * 3)));
    if let Some(limit) = limit.filter(|&limit| ran > limit) {
        return Err(format!(
            "The job cannot have run that long: its limit is {}.",
            limit.in_words()
        ));
    }
    let interval = time("every", 60.0)?
        .filter(|interval| interval.0 > 0)
        .unwrap_or(Duration::minutes(20));
    let (plain, checkpointed) = (
        loss(decision, ran, None),
        loss(decision, ran, Some(interval)),
    );
    let mark = if decision
        .trial()
        .and_then(|trial| trial.cost)
        .is_some_and(|cost| cost.illustrative)
    {
        " (illustrative)"
    } else {
        ""
    };
    let row = |name: &str, loss: Loss| {
        cells(&[
            name,
            &loss.time.in_words(),
            &loss.charged.map_or("Not known".into(), |hours| {
                format!("{} billing-hours{mark}", decimal(hours, 1))
            }),
        ])
    };
    let losses = table(
        "The loss",
        "Case|Work lost|Charged for nothing",
        vec![
            row("Without checkpoints", plain),
            row(
                &format!("With one every {}", interval.in_words()),
                checkpointed,
            ),
        ],
    );
    let moment = |moment: &Moment| {
        cells(&[
            &if moment.latest <= moment.earliest + 1 {
                format!("{} s", moment.earliest)
            } else {
                format!("{}–{} s", moment.earliest, moment.latest)
            },
            &moment.text,
        ])
    };
    let events = table(
        "What happens",
        "When|What happens",
        timeline(context.policy, decision)
            .iter()
            .map(moment)
            .collect(),
    );
    let sentence = format!(
        "Stopped after {}, it loses all of that. With checkpoints it loses {}, and never more \
         than {}.",
        ran.in_words(),
        checkpointed.time.in_words(),
        interval.in_words()
    );
    Ok((sentence, html!("{}{}", losses, events)))
}

fn share(context: &Context, state: &State) -> State {
    let (input, _) = job_input(context.policy, &with_job(context, state));
    let numbers = ["hours", "every"]
        .into_iter()
        .filter(|key| number(state.text(key)).is_some());
    numbers.fold(
        job_state(
            context.policy,
            &input,
            &check_request(context.policy, &input),
        ),
        |shared, key| shared.with(key, state.text(key)),
    )
}
