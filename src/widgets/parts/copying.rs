//! Buttons that copy.

use super::{Code, Notice, live};
use crate::web::timer::Timer;
use crate::web::{clipboard, tab};
use crate::widgets::session::Session;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::time::Duration;

/// As long as the fading in widgets.css.
const SHOWN_FOR: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq)]
enum Outcome {
    Idle,
    Copied,
    NotReady,
    /// With the text, for the reader to select.
    Refused(String),
}

/// It says "Copied." in place of its label, so that this covers nothing.
#[component]
pub fn CopyButton(
    label: &'static str,
    /// `None` if there is nothing to copy yet.
    #[prop(into)]
    text: Callback<(), Option<String>>,
) -> AnyView {
    let outcome = RwSignal::new(Outcome::Idle);
    let fading = Timer::default();
    let show_briefly = move |result| {
        outcome.set(result);
        fading.start(SHOWN_FOR, Box::new(move || outcome.set(Outcome::Idle)));
    };
    let copy = move |_| {
        let Some(text) = text.run(()) else {
            return show_briefly(Outcome::NotReady);
        };
        spawn_local(async move {
            if clipboard::copy(&text).await {
                show_briefly(Outcome::Copied);
            } else {
                fading.cancel();
                outcome.set(Outcome::Refused(text));
            }
        });
    };
    let said = live(move || match outcome.get() {
        Outcome::Copied => "Copied.".into_any(),
        Outcome::NotReady => "Not ready.".into_any(),
        Outcome::Idle | Outcome::Refused(_) => ().into_any(),
    });
    let refusal = live(move || match outcome.get() {
        Outcome::Refused(text) => view! {
            <super::Block class="refusal">
                <Notice text="The browser would not copy. Select it here:" />
                <Code text />
                <super::Button label="Close" on_press=move |_| outcome.set(Outcome::Idle) />
            </super::Block>
        }
        .into_any(),
        _ => ().into_any(),
    });
    view! {
        <button type="button" class="copier" aria-label=label on:click=copy>
            <span>{label}</span>
            <span class="said" aria-live="polite">{said}</span>
        </button>
        {refusal}
    }
    .into_any()
}

#[component]
pub fn CopyLink(session: Session) -> AnyView {
    if !session.has_page_of(session.widget()) {
        return ().into_any();
    }
    let link = move |()| {
        // The address bar then shows the same link.
        session.save();
        Some(tab::absolute(
            &session.url_of(session.widget(), &session.shared()?)?,
        ))
    };
    view! { <CopyButton label="Copy link" text=link /> }.into_any()
}
