//! The checker's page. The job and its questions are on the left, and the answer stays in view on the right.

mod associations;
mod details;
mod editor;
mod findings;
mod questions;
mod sharing;
mod verdict;

use super::analyser::Analyser;
use super::answer::Content;
use super::desk::Desk;
use super::job::Job;
use crate::engine::link::State;
use crate::widgets::Host;
use crate::widgets::parts::{Block, ClusterPicker, Frame};
use associations::AssociationsFold;
use details::DetailFolds;
use editor::Editor;
use findings::{FindingLists, FixButtons};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use questions::{FactQuestions, RestartFold};
use sharing::{CopyBar, SharingOptions};
use verdict::{Brief, Verdict};
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;

#[component]
pub fn Checker(host: Host, first: State, analyser: Analyser) -> AnyView {
    let desk = Desk::open(host, first, analyser);
    let session = desk.session;
    let announcement = move |()| match desk.answer.read().content {
        Content::Nothing => String::new(),
        Content::Job => desk.answer.read().summary.announcement.clone(),
        Content::Needs => "This says what a job needs. Follow the link to the planner.".into(),
        Content::Output(_) => {
            "This is output from Slurm. Follow the link to the tool that reads it.".into()
        }
    };
    let undo = move |event: KeyboardEvent| {
        let is_undo = (event.ctrl_key() || event.meta_key()) && event.key() == "z";
        let area = event
            .target()
            .and_then(|target| target.dyn_into::<HtmlTextAreaElement>().ok());
        let is_in_other_box = area.is_some() && area != desk.text_box.get_untracked();
        if is_undo
            && !event.shift_key()
            && !is_in_other_box
            && desk.job.read_untracked().to_undo().is_some()
        {
            event.prevent_default();
            desk.step(Job::undo);
        }
    };
    let content = Memo::new(move |_| desk.answer.read().content);
    let class = move || match content.get() {
        Content::Job => "desk",
        Content::Nothing | Content::Needs | Content::Output(_) => "desk jobless",
    };
    let bar =
        move || view! { <Block class="toolbar"><Brief desk /><CopyBar desk /></Block> }.into_any();
    let on_own_page = !session.is_embedded();
    view! {
        <Frame session announcement>
            <div class=class on:keydown=undo>
                <ClusterPicker session />
                {on_own_page.then(bar)}
                <Block class="job"><Editor desk /></Block>
                <div class="result" id=session.id("result") tabindex="-1">
                    <Verdict desk />
                    <FixButtons desk />
                    <FindingLists desk />
                </div>
                <Block class="questions">
                    {(!on_own_page).then(|| view! { <Brief desk /> }.into_any())}
                    <FactQuestions desk />
                    <RestartFold desk />
                </Block>
                <Block class="details">
                    <DetailFolds desk />
                    {on_own_page.then(|| view! { <AssociationsFold desk /><SharingOptions desk /> }.into_any())}
                </Block>
                {(!on_own_page).then(bar)}
            </div>
        </Frame>
    }
    .into_any()
}
