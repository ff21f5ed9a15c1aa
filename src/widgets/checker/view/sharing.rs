//! Copying the script, the link and the explanation.

use crate::engine::link::State;
use crate::web::tab;
use crate::widgets::Widget;
use crate::widgets::checker::desk::Desk;
use crate::widgets::parts::{Block, CarryingLink, Checkbox, Code, CopyButton, Small, live};
use leptos::prelude::*;

const WITHOUT_TEXT: &str = "The link holds the account and resource options, your answers and the kinds of finding. It holds no path, job name or command.";
const WITH_TEXT: &str = "The link holds all of this text. Check it for tokens, paths and names:";

#[component]
pub fn CopyBar(desk: Desk) -> AnyView {
    let session = desk.session;
    let script = move |()| Some(desk.job.read_untracked().text().to_owned());
    let link = move |()| {
        let shares = desk.settled_shares()?;
        // The address bar then shows the same job.
        session.save();
        let state = match desk.job.read_untracked().draft.shares_text {
            true => shares.link_with_text,
            false => shares.link,
        };
        Some(tab::absolute(&session.url_of(Widget::Checker, &state)?))
    };
    let more = session
        .is_embedded()
        .then(|| view! { <CopyExplanation desk /><OpenInChecker desk /> }.into_any());
    let copy_link = session
        .has_page_of(Widget::Checker)
        .then(|| view! { <CopyButton label="Copy link" text=link /> }.into_any());
    view! {
        <CopyButton label="Copy script" text=script />
        {copy_link}
        {more}
    }
    .into_any()
}

#[component]
fn CopyExplanation(desk: Desk) -> AnyView {
    let text = move |()| Some(desk.settled_shares()?.ticket);
    view! { <CopyButton label="Copy explanation" text /> }.into_any()
}

#[component]
fn OpenInChecker(desk: Desk) -> AnyView {
    let session = desk.session;
    live(move || {
        // Between two keystrokes there is no link yet, and the text that is carried over is all that counts.
        let answer = desk.answer.read();
        let link = answer.shares.as_ref().map(|shares| shares.link.clone());
        let bare = || session.with_policy(|policy| State::default().stamped(policy));
        let href = session.url_of(Widget::Checker, &link.unwrap_or_else(bare));
        let whole = move |()| session.kept();
        view! { <CarryingLink href text="Open in the checker".into() whole /> }.into_any()
    })
}

#[component]
pub fn SharingOptions(desk: Desk) -> AnyView {
    let name = desk.session.id("whole");
    let shares_text = Memo::new(move |_| desk.job.read().draft.shares_text);
    let choice = live(move || {
        let is_checked = shares_text.get();
        let on_tick = move |is_ticked| desk.choose(|job| job.draft.shares_text = is_ticked);
        let preview = is_checked.then(|| view! { <Code text=desk.job.read().text() /> }.into_any());
        view! {
            <Checkbox name=name.clone() label="Put my whole text in the link" is_checked on_tick />
            <Small text=if is_checked { WITH_TEXT } else { WITHOUT_TEXT } />
            {preview}
        }
        .into_any()
    });
    view! {
        <Block class="sharing of-job">
            <Block class="row"><CopyExplanation desk /></Block>
            {choice}
        </Block>
    }
    .into_any()
}
