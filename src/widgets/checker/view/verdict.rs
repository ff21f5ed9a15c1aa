//! The answer in a sentence, with partition, QOS, interruption and cost.

use crate::engine::link::State;
use crate::engine::plan::typed;
use crate::widgets::Widget;
use crate::widgets::checker::answer::Content;
use crate::widgets::checker::desk::Desk;
use crate::widgets::checker::summary::{Part, Summary};
use crate::widgets::parts::{Block, Card, Figures, HandOver, Link, Paragraph, Prose, Tone, live};
use leptos::prelude::*;

#[component]
pub fn Verdict(desk: Desk) -> AnyView {
    live(move || {
        let answer = desk.answer.read();
        match answer.content {
            Content::Nothing => view! {
                <Card
                    tone=Tone::Idle
                    label="Waiting for a job"
                    sentence="Type or paste into the box, or drop a script on it. The answer follows as you type."
                >
                    {to_planner(desk, "No script yet? Plan a job")}
                </Card>
            }
            .into_any(),
            Content::Needs => view! {
                <Card tone=Tone::Open label="Another tool reads this" sentence="This says what a job needs. The planner turns that into a script.">
                    {to_planner(desk, "Open it in “Plan a job”")}
                </Card>
            }
            .into_any(),
            Content::Output(output) => view! { <HandOver session=desk.session output=Some(output) /> }.into_any(),
            Content::Job => card(answer.summary.clone()),
        }
    })
}

/// The link holds the amounts that were read, and none of the text.
fn to_planner(desk: Desk, text: &'static str) -> AnyView {
    let session = desk.session;
    let mut state = State::default();
    for (quantity, amount) in typed::in_sentence(desk.job.read_untracked().text()) {
        state.put(quantity.name(), &quantity.written(amount));
    }
    let state = session.with_policy(|policy| state.stamped(policy));
    let href = session.url_of(Widget::Planner, &state);
    href.map(|href| view! { <Paragraph text=""><Link href text /></Paragraph> }.into_any())
        .into_any()
}

fn card(summary: Summary) -> AnyView {
    let parts: Vec<AnyView> = summary.parts.into_iter().map(part).collect();
    let unchecked = summary.unchecked.map(|text| {
        view! { <p class="unchecked"><b>"Not checked: "</b><Prose text /></p> }.into_any()
    });
    let programs =
        (summary.programs).map(|text| view! { <Paragraph class="unchecked" text /> }.into_any());
    view! {
        <Card tone=summary.tone label=summary.label sentence=summary.sentence>
            {parts}
            {unchecked}
            {programs}
        </Card>
    }
    .into_any()
}

fn part(Part { title, figures }: Part) -> AnyView {
    let title = title.map(|text| view! { <Paragraph class="part" text /> }.into_any());
    (title, view! { <Figures figures /> }).into_any()
}

/// The one line that stays in view where the card does not.
#[component]
pub fn Brief(desk: Desk) -> AnyView {
    live(move || {
        let answer = desk.answer.read();
        let (tone, text) = match answer.content {
            Content::Nothing => (Tone::Idle, "No job yet".into()),
            Content::Needs | Content::Output(_) => (Tone::Open, "Not a job".into()),
            Content::Job => (answer.summary.tone, answer.summary.brief.clone()),
        };
        let class = format!("brief {}", tone.class());
        view! { <Block class><Prose text /></Block> }.into_any()
    })
}
