//! The fair-share calculator.

mod calendar;
mod chart;
mod inputs;
mod outlook;

use super::controls::{answer, notice};
use super::html::{Html, html};
use super::{Context, View, Widget};
use crate::engine::check::check_request;
use crate::engine::fairshare::sshare;
use crate::engine::link::{State, anonymous_job, job_input};
use crate::engine::text::number;
use crate::engine::units::Duration;
use inputs::Inputs;

pub const NAME: &str = "fair-share";
pub const TITLE: &str = "Fair-share calculator";

pub static WIDGET: Widget = Widget {
    name: NAME,
    title: TITLE,
    summary: "See when your group is back at its share, from a few numbers or from the output of \
              sshare.",
    view,
    share,
    act: |_, _, _| None,
};

fn view(context: &Context, state: &State) -> View {
    let mut view = View::default();
    let pasted = !state.text("paste").trim().is_empty();
    view.add_typed("plain", inputs::plain_fields(context, state));
    if !context.host.embedded || state.get("paste").is_some() {
        let label = format!("Or paste the output of {}", sshare::COMMAND);
        view.add_typed(
            "paste",
            html!(
                "<label for=\"{}\">{}</label>{}",
                context.id("paste"),
                label,
                context.paste_box(&label, state, "Account|User|RawShares|…")
            ),
        );
    }
    if context.policy.fairshare.is_none() && !pasted {
        view.announcement = format!(
            "The policy of {} describes no fair-share, so there is nothing to recover.",
            context.policy.cluster.name
        );
        view.add(
            "answer",
            answer("idle", "No fair-share", &view.announcement, Html::default()),
        );
        return view;
    }
    match Inputs::read(context, state) {
        Ok(inputs) => {
            view.add("subject", inputs.subject_picker(context));
            outlook::show(context, &inputs, &mut view);
        }
        Err(why) => {
            view.add("answer", notice(&why));
            view.announcement = why;
        }
    }
    view.add_typed("assumptions", inputs::assumption_fields(context, state));
    view.add(
        "share",
        context.sharing(
            "The link holds numbers only. Every account and user name is replaced.",
            Html::default(),
        ),
    );
    view
}

fn share(context: &Context, state: &State) -> State {
    let mut shared = State::default();
    let Ok(inputs) = Inputs::read(context, state) else {
        return shared;
    };
    for key in inputs::NUMBER_KEYS {
        let text = state.text(key).trim();
        // With a paste, the plain fields are not read, and may hold anything.
        if number(text.trim_start_matches(['-', '+'])).is_some() || Duration::parse(text).is_some()
        {
            shared.put(key, text);
        }
    }
    if let Some(table) = sshare::anonymous(state.text("paste")) {
        shared = shared
            .with("row", &inputs.row.to_string())
            .with("paste", &table);
    }
    if inputs.job.is_some() {
        let (job, _) = job_input(
            context.policy,
            &State::default().with("paste", state.text("job")),
        );
        shared.put(
            "job",
            &anonymous_job(context.policy, &check_request(context.policy, &job)),
        );
    }
    shared.with("asof", &inputs.start.map(calendar::iso).unwrap_or_default())
}
