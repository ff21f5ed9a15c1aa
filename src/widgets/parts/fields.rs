//! Controls for one value. Put them inside `live` to make them follow the state.

use leptos::prelude::*;
use std::ops::RangeInclusive;

#[component]
fn Labelled(id: String, label: String, children: Children) -> AnyView {
    view! { <div class="field"><label for=id>{label}</label>{children()}</div> }.into_any()
}

/// One line of text.
#[component]
pub fn Field(
    id: String,
    #[prop(into)] label: String,
    #[prop(into)] value: String,
    /// Shows while it is empty.
    #[prop(into)]
    hint: String,
    /// What is wrong with the value.
    #[prop(default = None)]
    fault: Option<String>,
    #[prop(into)] on_edit: Callback<String>,
) -> AnyView {
    let fault_id = fault.is_some().then(|| format!("{id}-fault"));
    let control = view! {
        <input
            id=id.clone()
            value=value.clone()
            prop:value=value
            placeholder=hint
            autocomplete="off"
            spellcheck="false"
            aria-invalid=fault.is_some().then_some("true")
            aria-describedby=fault_id.clone()
            on:input=move |event| on_edit.run(event_target_value(&event))
        />
        <p class="fault" id=fault_id>{fault.map(|text| view! { <super::Prose text /> }.into_any())}</p>
    };
    view! { <Labelled id label>{control}</Labelled> }.into_any()
}

#[component]
pub fn Slider(
    id: String,
    #[prop(into)] label: String,
    range: RangeInclusive<u32>,
    step: u32,
    value: u32,
    #[prop(into)] on_slide: Callback<u32>,
) -> AnyView {
    let slide = move |event| {
        if let Ok(value) = event_target_value(&event).parse() {
            on_slide.run(value);
        }
    };
    let control = view! {
        <input
            type="range"
            id=id.clone()
            autocomplete="off"
            min=range.start().to_string()
            max=range.end().to_string()
            step=step.to_string()
            value=value.to_string()
            prop:value=value.to_string()
            on:input=slide
        />
    };
    view! { <Labelled id label>{control}</Labelled> }.into_any()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub value: String,
    pub text: String,
}

#[component]
pub fn Select(
    id: String,
    #[prop(into)] label: String,
    choices: Vec<Choice>,
    #[prop(into)] chosen: String,
    /// Gets the value.
    #[prop(into)]
    on_choose: Callback<String>,
) -> AnyView {
    let option = |Choice { value, text }| {
        let is_chosen = value == chosen;
        view! { <option value=value selected=is_chosen prop:selected=is_chosen>{text}</option> }
            .into_any()
    };
    let options: Vec<AnyView> = choices.into_iter().map(option).collect();
    let choose = move |event| on_choose.run(event_target_value(&event));
    let control =
        view! { <select id=id.clone() autocomplete="off" on:input=choose>{options}</select> };
    view! { <Labelled id label>{control}</Labelled> }.into_any()
}
