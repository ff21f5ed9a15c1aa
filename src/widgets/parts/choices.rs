//! Radio buttons and tick boxes.

use super::Prose;
use leptos::prelude::*;

const REPLIES: [Option<bool>; 3] = [Some(true), Some(false), None];
const LABELS: [&str; 3] = ["Yes", "No", "Not sure"];

#[component]
fn Tick(
    kind: &'static str,
    name: String,
    #[prop(into)] label: String,
    is_checked: bool,
    on_tick: Callback<bool>,
) -> AnyView {
    view! {
        <label class="tick">
            <input
                type=kind
                name=name
                autocomplete="off"
                checked=is_checked
                prop:checked=is_checked
                on:input=move |event| on_tick.run(event_target_checked(&event))
            />
            <span><Prose text=label /></span>
        </label>
    }
    .into_any()
}

#[component]
pub fn Checkbox(
    name: String,
    label: &'static str,
    is_checked: bool,
    #[prop(into)] on_tick: Callback<bool>,
) -> AnyView {
    view! { <Tick kind="checkbox" name label is_checked on_tick /> }.into_any()
}

#[component]
pub fn Radio(
    name: String,
    label: String,
    is_checked: bool,
    #[prop(into)] on_tick: Callback<bool>,
) -> AnyView {
    view! { <Tick kind="radio" name label is_checked on_tick /> }.into_any()
}

/// A question. `children` stand below its radio buttons, and `on_choose` gets the position of one.
#[component]
pub fn Choices(
    /// Unique on the page.
    name: String,
    #[prop(into)] legend: String,
    labels: Vec<&'static str>,
    chosen: Option<usize>,
    #[prop(into)] on_choose: Callback<usize>,
    #[prop(optional)] children: Option<Children>,
) -> AnyView {
    let radio = |(index, label): (usize, &str)| {
        let on_tick = Callback::new(move |_| on_choose.run(index));
        let is_checked = chosen == Some(index);
        view! { <Tick kind="radio" name=name.clone() label=label.to_owned() is_checked on_tick /> }
            .into_any()
    };
    let radios: Vec<AnyView> = labels.into_iter().enumerate().map(radio).collect();
    let more = children.map(|children| children());
    view! {
        <fieldset class="question">
            <legend><Prose text=legend /></legend>
            <div class="choices">{radios}</div>
            {more}
        </fieldset>
    }
    .into_any()
}

#[component]
pub fn YesOrNo(
    name: String,
    legend: String,
    answer: Option<bool>,
    #[prop(into)] on_answer: Callback<Option<bool>>,
    children: Children,
) -> AnyView {
    let chosen = REPLIES.iter().position(|&reply| reply == answer);
    let on_choose = move |index: usize| on_answer.run(REPLIES.get(index).copied().flatten());
    view! { <Choices name legend labels=LABELS.to_vec() chosen on_choose>{children()}</Choices> }
        .into_any()
}
