//! The answer in a sentence.

use super::{Block, Paragraph, Prose};
use crate::engine::link::State;
use crate::engine::table::Output;
use crate::web::tab;
use crate::widgets::Widget;
use crate::widgets::session::Session;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Idle,
    Yes,
    Open,
    No,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Yes => "yes",
            Self::Open => "open",
            Self::No => "no",
        }
    }
}

/// The label says the same as the tone, without colour.
#[component]
pub fn Card(
    tone: Tone,
    #[prop(into)] label: String,
    #[prop(into)] sentence: String,
    #[prop(optional)] children: Option<Children>,
) -> AnyView {
    let more = children.map(|children| children());
    view! {
        <Block class=format!("answer {}", tone.class())>
            <Paragraph class="label" text=label />
            <Paragraph class="sentence" text=sentence />
            {more}
        </Block>
    }
    .into_any()
}

/// Values with their names. Nothing if there are none.
#[component]
pub fn Figures(figures: Vec<(&'static str, String)>) -> AnyView {
    let figure = |(name, text): (&'static str, String)| {
        view! { <div><dt>{name}</dt><dd><Prose text /></dd></div> }.into_any()
    };
    let figures: Vec<AnyView> = figures.into_iter().map(figure).collect();
    let list = (!figures.is_empty()).then(|| view! { <dl>{figures}</dl> }.into_any());
    list.into_any()
}

/// A link to a tool's page. In this tab, the tool also gets what `whole` gives, which the address does not hold.
/// Nothing shows for a tool that has no page.
#[component]
pub fn CarryingLink(
    href: Option<String>,
    text: String,
    #[prop(into)] whole: Callback<(), State>,
) -> AnyView {
    let Some(href) = href else {
        return ().into_any();
    };
    let address = href.clone();
    let carry = move |event: MouseEvent| {
        let opens_elsewhere =
            event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key();
        if !opens_elsewhere {
            tab::hand_over(&address, &whole.run(()));
        }
    };
    view! { <a href=href on:click=carry><Prose text /></a> }.into_any()
}

/// Sends a paste on to the tool that reads it: the checker, if it is no `output`.
#[component]
pub fn HandOver(session: Session, output: Option<Output>) -> AnyView {
    let (widget, sentence) = match output {
        Some(Output::Shares) => (Widget::Calculator, "This is `sshare` output."),
        Some(Output::Accounting) => (Widget::Explainer, "This is `sacct` output."),
        Some(Output::Waiting) => (Widget::Explainer, "This is a log, or a message from Slurm."),
        Some(Output::Associations) => {
            let sentence =
                "These are your associations. Paste them under “Your accounts and limits”.";
            return view! { <Card tone=Tone::Open label="Another box reads this" sentence /> }
                .into_any();
        }
        None => (Widget::Checker, "This looks like a job."),
    };
    let stamp = session.with_policy(|policy| State::default().stamped(policy));
    let href = session.url_of(widget, &stamp);
    if href.is_none() {
        return view! { <Card tone=Tone::Open label="This tool does not read this" sentence /> }
            .into_any();
    }
    let whole = move |()| stamp.clone().with("paste", session.kept().text("paste"));
    let text = format!("Open it in “{}”", widget.title());
    view! {
        <Card tone=Tone::Open label="Another tool reads this" sentence>
            <Paragraph text=""><CarryingLink href text whole /></Paragraph>
        </Card>
    }
    .into_any()
}
