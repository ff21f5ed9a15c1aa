//! The box for the reader's own accounts, QOS and limits.

use crate::engine::association::COMMAND;
use crate::widgets::checker::desk::Desk;
use crate::widgets::parts::{
    Block, Button, Code, CopyButton, Edit, Fold, Notice, Small, TextBox, live,
};
use leptos::prelude::*;

const PURPOSE: &str = "The policy does not know your accounts, QOS or limits. To have them checked, run this on the cluster, and paste what it prints. It stays in this tab, and never enters a link.";
const LACKS_LIMITS: &str = "Some columns are missing, so you may have limits that this does not show. Paste what the command above prints.";

#[component]
pub fn AssociationsFold(desk: Desk) -> AnyView {
    let session = desk.session;
    let is_given = Memo::new(move |_| !desk.job.read().associations.trim().is_empty());
    // Emptying the box must not shut the fold under the reader's hands.
    let was_given = Memo::new(move |before: Option<&bool>| before == Some(&true) || is_given.get());
    let text = move |()| desk.job.read().associations.clone();
    let on_edit = move |edit: Edit| {
        desk.choose(|job| {
            job.associations = edit.text;
            job.set_aside_for = None;
        });
    };
    let on_press = move |_| desk.choose(|job| job.set_aside_for = None);
    let outcome = move || match &*desk.associations.read() {
        None if desk.job.read().set_aside_for.is_some() => view! {
            <Notice text="You gave these for another cluster, so they are not used." />
            <Button label="Use them here" on_press />
        }
        .into_any(),
        None => ().into_any(),
        Some(Ok(own)) if !own.shows_limits => view! { <Notice text=LACKS_LIMITS /> }.into_any(),
        Some(Ok(_)) => view! { <Small text="The answer now follows your accounts." /> }.into_any(),
        Some(Err(why)) => view! { <Notice text=format!("This is not used: {why}.") /> }.into_any(),
    };
    view! {
        <Fold session title="Your accounts and limits" opens_if=was_given>
            <Small text=PURPOSE />
            <Code text=COMMAND />
            <Block class="row">
                <CopyButton label="Copy command" text=|()| Some(COMMAND.into()) />
            </Block>
            <TextBox
                session
                name="associations"
                label="Your associations"
                hint="User|Def Acct|Cluster|Account|…"
                text
                on_edit
            />
            <div aria-live="polite">{live(outcome)}</div>
        </Fold>
    }
    .into_any()
}
