//! What to change, and the buttons that change it.

use super::editor::select_line;
use crate::engine::finding::{Fix, Severity};
use crate::widgets::checker::answer::{Content, Placed};
use crate::widgets::checker::desk::Desk;
use crate::widgets::checker::job::{self, Job};
use crate::widgets::parts::{
    Block, Button, FindingItem, Findings, Fold, Heading, Paragraph, Small, live,
};
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{FocusOptions, HtmlElement};

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Changes,
    Notes,
}

#[component]
pub fn FindingLists(desk: Desk) -> AnyView {
    let session = desk.session;
    let titled = move |group, text| {
        live(move || {
            let items = items(desk, group);
            let is_empty = items.is_empty();
            (!is_empty)
                .then(|| view! { <Heading session text /><Findings items /> }.into_any())
                .into_any()
        })
    };
    let notes = if session.is_embedded() {
        let list = move || view! { <Findings items=items(desk, Group::Notes) /> }.into_any();
        view! { <Fold session title="Good to know">{list()}</Fold> }.into_any()
    } else {
        titled(Group::Notes, "Good to know")
    };
    let has_notes = Memo::new(move |_| {
        let answer = desk.answer.read();
        answer
            .findings
            .iter()
            .any(|placed| group_of(placed) == Group::Notes)
    });
    view! {
        {titled(Group::Changes, "What to change")}
        <div hidden=move || !has_notes.get()>{notes}</div>
        <FromLink desk />
    }
    .into_any()
}

fn group_of(placed: &Placed) -> Group {
    match placed.finding.severity {
        Severity::Note => Group::Notes,
        Severity::Warning | Severity::Error => Group::Changes,
    }
}

fn items(desk: Desk, group: Group) -> Vec<AnyView> {
    let answer = desk.answer.read();
    let shown = answer
        .findings
        .iter()
        .filter(|_| answer.content == Content::Job);
    let members = shown.filter(|placed| group_of(placed) == group);
    members.map(|placed| item(desk, placed.clone())).collect()
}

fn item(desk: Desk, Placed { finding, line }: Placed) -> AnyView {
    let place = match line {
        Some(number) => {
            let on_press = move |_| _ = select_line(desk, number);
            view! { <Button class="line" label=format!("line {number}") on_press /> }.into_any()
        }
        None if finding.is_carried => {
            view! { <Paragraph text="From the original script" /> }.into_any()
        }
        None => ().into_any(),
    };
    let button = |fix: &Fix| {
        let wanted = Wanted {
            code: finding.rule.code,
            line,
            label: fix.label.clone(),
        };
        let on_press = move |event| apply(desk, wanted.result(desk), &event);
        view! { <Button label=fix.label.clone() on_press /> }.into_any()
    };
    let buttons: Vec<AnyView> = finding.fixes.iter().map(button).collect();
    view! { <FindingItem session=desk.session finding place>{buttons}</FindingItem> }.into_any()
}

/// A fix by what the reader saw of it. Its edits may be for the text of a moment ago, so they are looked up anew.
struct Wanted {
    code: &'static str,
    line: Option<usize>,
    label: String,
}

impl Wanted {
    fn result(&self, desk: Desk) -> Option<String> {
        desk.settle();
        let answer = desk.answer.read_untracked();
        let is_it = |placed: &&Placed| {
            let is_lent = answer.is_partial && placed.finding.is_from_body;
            placed.finding.rule.code == self.code && placed.line == self.line && !is_lent
        };
        let findings = answer.findings.iter().filter(is_it);
        let mut fixes = findings.flat_map(|placed| &placed.finding.fixes);
        let fix = fixes.find(|fix| fix.label == self.label)?;
        Some(
            desk.job
                .read_untracked()
                .draft
                .input
                .with_fixes(&[fix])
                .paste,
        )
    }
}

fn apply(desk: Desk, text: Option<String>, event: &MouseEvent) {
    if let Some(text) = text {
        desk.step(|job| job.fix(text));
        move_focus(desk, event);
    }
}

/// The pressed button is about to go. The box shows what it did, but under a finger would bring up the keyboard.
fn move_focus(desk: Desk, event: &MouseEvent) -> Option<()> {
    let is_by_keyboard = event.detail() == 0;
    if is_by_keyboard {
        return desk.text_box.get_untracked()?.focus().ok();
    }
    let result: HtmlElement = event_target::<HtmlElement>(event)
        .closest(".result")
        .ok()??
        .unchecked_into();
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    result.focus_with_options(&options).ok()
}

#[component]
pub fn FixButtons(desk: Desk) -> AnyView {
    let fix_all = move |event| {
        desk.settle();
        let answer = desk.answer.read_untracked();
        let fixed = answer.fixed.clone().filter(|_| !answer.is_partial);
        drop(answer);
        apply(desk, fixed, &event);
    };
    let undo = move |event| {
        desk.step(Job::undo);
        move_focus(desk, &event);
    };
    live(move || {
        let all = desk.answer.read().fixed.is_some().then(|| {
            view! { <Button class="main" label="Apply all safe fixes" on_press=fix_all /> }
                .into_any()
        });
        let back = desk.job.read().to_undo().map(|button| {
            let label = match button {
                job::Button::Fix => "Undo the fix",
                job::Button::Example => "Back to the job before",
            };
            view! { <Button label on_press=undo /> }.into_any()
        });
        view! { <Block class="row">{all}{back}</Block> }.into_any()
    })
}

#[component]
fn FromLink(desk: Desk) -> AnyView {
    let has_findings = Memo::new(move |_| desk.job.read().draft.input.carried.has_findings());
    live(move || {
        if !has_findings.get() {
            return ().into_any();
        }
        let on_press = move |event| {
            desk.step(|job| job.draft.input.carried.clear());
            move_focus(desk, &event);
        };
        view! {
            <Small text="The link left the original script out, so what was found in it is in general words, and stays until you paste another job." />
            <Button label="Drop those findings" on_press />
        }
        .into_any()
    })
}
