//! Who starts first.

use super::controls::answer;
use super::html::{Html, html};
use super::{Context, View, Widget};
use crate::engine::aftermath::queue::{self, Example, NODES, Run, YOURS};
use crate::engine::link::State;
use crate::engine::text::counted;

pub const NAME: &str = "queue";

pub static WIDGET: Widget = Widget {
    name: NAME,
    title: "Who starts first",
    summary: "Watch a small example queue, and see what your time limit and your group's usage \
              change.",
    view,
    share,
    act: |_, _, _| None,
};

fn chosen(state: &State) -> (Example, usize, usize) {
    let example = Example::named(state.text("example")).unwrap_or_default();
    (
        example,
        state.text("hours").parse().unwrap_or(3).clamp(1, 8),
        state.text("usage").parse().unwrap_or(75).min(400),
    )
}

fn picture(runs: &[Run]) -> Html {
    let hours = runs
        .iter()
        .map(|run| run.hours.end as usize)
        .max()
        .unwrap_or(1)
        .max(12);
    let x = |hour: u32| 8 + hour as usize * 600 / hours;
    let mut marks: Html = (0..=hours as u32)
        .step_by(2)
        .map(|hour| {
            html!(
                "<path class=\"grid\" d=\"M{} 0V{}\"/><text x=\"{}\" y=\"{}\" \
                 text-anchor=\"middle\">{}</text>",
                x(hour),
                NODES * 44 + 4,
                x(hour),
                NODES * 44 + 24,
                hour as usize
            )
        })
        .collect();
    for (index, run) in runs.iter().enumerate() {
        for node in &run.nodes {
            let (left, width) = (x(run.hours.start), x(run.hours.end) - x(run.hours.start));
            marks.push(html!(
                "<g class=\"run {}\"><rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"38\" rx=\"5\"/>\
                 <text x=\"{}\" y=\"{}\" text-anchor=\"middle\">{}{}{}</text></g>",
                if run.job == YOURS { "yours" } else { "" },
                left + 1,
                node * 44 + 3,
                width.saturating_sub(2),
                left + width / 2,
                node * 44 + 28,
                index + 1,
                (run.job == YOURS && width > 70).then_some(" you"),
                run.preempted.then_some(" ✕")
            ));
        }
    }
    html!(
        "<svg class=\"chart\" viewBox=\"0 0 624 208\" role=\"img\" aria-label=\"Four nodes by \
         hours. The list below gives the same starts.\">{}</svg>",
        marks
    )
}

fn view(context: &Context, state: &State) -> View {
    let ((example, hours, usage), mut view) = (chosen(state), View::default());
    let runs = queue::play(&example.jobs(hours as u32, usage as u32));
    let choices = context.choices(
        "example",
        "example",
        &Example::ALL.map(|choice| (choice.title(), choice.name(), choice == example)),
    );
    view.add(
        "example",
        if context.host.embedded {
            Html::default()
        } else {
            html!(
                "<fieldset class=\"question\"><legend>Example queue</legend>{}</fieldset>",
                choices
            )
        },
    );
    view.add_typed(
        "sliders",
        html!(
            "<div class=\"fields\">{}{}</div>",
            context.slider("hours", "Your time limit", [1, 8, 1, hours]),
            context.slider("usage", "Your group's usage", [0, 400, 25, usage])
        ),
    );
    let starts: Vec<String> = runs
        .iter()
        .filter(|run| run.job == YOURS)
        .map(|run| format!("at hour {}", run.hours.start))
        .collect();
    view.announcement = format!(
        "With a limit of {} and {usage}% of the share used, your job starts {}.",
        counted(hours as u64, "hour"),
        starts.join(", is stopped, and starts again ")
    );
    let item = |run: &Run| {
        html!(
            "<li><b>{}</b>, hour {}, {}. {}</li>",
            run.job,
            run.hours.start as usize,
            counted(run.nodes.len() as u64, "node"),
            run.reason
        )
    };
    let caveat = "Each row is a node, and the axis is in hours. \
        This is a teaching picture with illustrative jobs; it predicts no real start time.";
    view.add(
        "answer",
        html!(
            "{}{}<p class=\"small\">{}</p><ol>{}</ol>",
            answer(
                "idle",
                "In this example",
                &view.announcement,
                Html::default()
            ),
            picture(&runs),
            caveat,
            runs.iter().map(item).collect::<Html>()
        ),
    );
    view.add(
        "share",
        context.sharing(
            "The link holds the example and the two sliders.",
            Html::default(),
        ),
    );
    view
}

fn share(_: &Context, state: &State) -> State {
    let (example, hours, usage) = chosen(state);
    State::default()
        .with("example", example.name())
        .with("hours", &hours.to_string())
        .with("usage", &usage.to_string())
}
