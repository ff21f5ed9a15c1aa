//! The answer in words, and its link.

use crate::engine::fairshare::sshare;
use crate::engine::text::code;
use crate::widgets::calculator::bench::{Answer, Bench, Obstacle};
use crate::widgets::calculator::calendar;
use crate::widgets::calculator::inputs::Inputs;
use crate::widgets::calculator::outlook::Outlook;
use crate::widgets::calculator::rows::{self, Basis};
use crate::widgets::parts::{
    Block, Button, Card, CarryingLink, CopyLink, HandOver, Heading, List, Paragraph, Prose, Small,
    Tone, live,
};
use leptos::prelude::*;

const EARLIER: &str = "This is the answer from before. Correct the marked field to go on.";

fn label(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::NoFairShare { .. } => "No fair-share",
        Obstacle::NoPaste => "Waiting for a paste",
        Obstacle::OtherOutput(_) => "Another tool reads this",
        Obstacle::Unreadable(_) => "This paste cannot be read",
        Obstacle::Field => "Correct the marked field",
    }
}

fn sentence(obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::NoFairShare { cluster } => {
            format!(
                "The policy of {cluster} describes no fair-share, so there is nothing to recover."
            )
        }
        Obstacle::NoPaste => format!(
            "Run `{}` on the cluster, and paste all that it prints. It stays in your browser.",
            sshare::COMMAND
        ),
        Obstacle::OtherOutput(_) => {
            "This is other output of Slurm's. Follow the link to the tool that reads it.".into()
        }
        Obstacle::Unreadable(why) => why.clone(),
        Obstacle::Field => "The answer follows once every field can be read.".into(),
    }
}

pub fn announcement(answer: &Answer) -> String {
    match (answer.faults.first(), &answer.outlook) {
        (Some(fault), _) => fault.message.clone(),
        (None, Ok(outlook)) => outlook.headline.sentence.clone(),
        (None, Err(obstacle)) => sentence(obstacle),
    }
}

/// The one line that stays in view where the card does not.
#[component]
pub fn Brief(bench: Bench) -> AnyView {
    live(move || {
        let (tone, text) = match &bench.answer.read().outlook {
            Ok(outlook) => (outlook.headline.tone, outlook.headline.brief.clone()),
            Err(obstacle) => (Tone::Idle, label(obstacle).into()),
        };
        view! { <Block class=format!("brief {}", tone.class())><Prose text /></Block> }.into_any()
    })
}

#[component]
pub fn Verdict(bench: Bench) -> AnyView {
    live(move || {
        let answer = bench.answer.read();
        match &answer.outlook {
            Ok(outlook) => {
                let headline = &outlook.headline;
                let earlier = (!answer.faults.is_empty())
                    .then(|| view! { <Small text=EARLIER /> }.into_any());
                let guessed =
                    guess(&outlook.inputs).map(|text| view! { <Small text /> }.into_any());
                let dated = other_start(bench, outlook);
                let (label, sentence) = (headline.label, headline.sentence.clone());
                view! { <Card tone=headline.tone label sentence>{guessed}{earlier}{dated}</Card> }
                    .into_any()
            }
            Err(Obstacle::OtherOutput(output)) => {
                view! { <HandOver session=bench.session output=Some(*output) /> }.into_any()
            }
            Err(obstacle) => {
                let tone = match obstacle {
                    Obstacle::Unreadable(_) | Obstacle::Field => Tone::No,
                    _ => Tone::Idle,
                };
                view! { <Card tone label=label(obstacle) sentence=sentence(obstacle) /> }.into_any()
            }
        }
    })
}

fn guess(inputs: &Inputs) -> Option<String> {
    let why = match inputs.basis {
        Basis::Chosen => return None,
        Basis::Prompt => "from the name in your prompt",
        Basis::Guess => "as it has the most usage",
    };
    let row = code(&rows::label(inputs.tree.rows.get(inputs.row)?));
    Some(format!(
        "That you are {row} is a guess, {why}. Choose your row under “Which one is you?”."
    ))
}

fn other_start(bench: Bench, outlook: &Outlook) -> Option<AnyView> {
    let start = calendar::long(outlook.dates.other_start()?);
    let text = format!("These figures are from {start}, so “now” means that day. ");
    let on_press = move |_| bench.edit(|form| form.as_of = None);
    let view = view! {
        <Paragraph class="small" text><Button label="Treat these figures as today's" on_press /></Paragraph>
    };
    Some(view.into_any())
}

#[component]
pub fn Remarks(bench: Bench) -> AnyView {
    live(move || {
        let Some(outlook) = bench
            .outlook()
            .filter(|outlook| !outlook.remarks.is_empty())
        else {
            return ().into_any();
        };
        let item = |text: &String| view! { <Prose text=text.clone() /> }.into_any();
        let items = outlook.remarks.iter().map(item).collect();
        view! { <Heading session=bench.session text="Good to know" /><List class="remarks" items /> }.into_any()
    })
}

#[component]
pub fn Sharing(bench: Bench) -> AnyView {
    let session = bench.session;
    let to_own_page = move || {
        bench.answer.track();
        let href = session.url_of(session.widget(), &session.shared().unwrap_or_default());
        let text = "Open in the calculator".to_owned();
        view! { <CarryingLink href text whole=move |()| session.kept() /> }.into_any()
    };
    view! {
        <Block class="row sharing">
            <CopyLink session />
            {session.is_embedded().then(|| live(to_own_page))}
            <Small text="The link holds numbers only. Every account and user name is replaced." />
        </Block>
    }
    .into_any()
}
