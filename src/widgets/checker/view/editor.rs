//! The box for the job, with its lines numbered and marked.

use crate::widgets::checker::desk::Desk;
use crate::widgets::parts::{Examples, TextBox, live};
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// A longer text is checked, but its lines are not numbered.
const MOST_LINES: usize = 2000;
const MOST_BYTES: usize = 200_000;
/// Pixels left above a line that is scrolled to.
const HEADROOM: i32 = 40;

#[component]
pub fn Editor(desk: Desk) -> AnyView {
    let session = desk.session;
    let lines = NodeRef::<Div>::new();
    let align = move || {
        if let Some((lines, text_box)) = lines.get_untracked().zip(desk.text_box.get_untracked()) {
            lines.set_scroll_top(text_box.scroll_top());
        }
    };
    let text = move |()| desk.job.read().text().to_owned();
    let examples = live(move || {
        let all = session.with_policy(|policy| policy.examples.clone());
        let titles = all.iter().map(|job| job.title.clone()).collect();
        let on_choose = move |index: usize| {
            if let Some(example) = all.get(index) {
                desk.step(|job| job.show_example(example.paste.clone()));
            }
        };
        view! { <Examples titles on_choose /> }.into_any()
    });
    view! {
        <div class="editor" on:scroll:capture=move |_| align()>
            <TextBox
                session
                name="paste"
                label="Your job: options, a command or a whole script"
                hint="sbatch --time=01:00:00 --mem=8G job.sh"
                text
                on_edit=move |edit| desk.type_in(edit)
                node=desk.text_box
            >
                <div class="lines" aria-hidden="true" node_ref=lines>{live(move || marked_lines(desk))}</div>
            </TextBox>
        </div>
        {(!session.is_embedded()).then_some(examples)}
    }
    .into_any()
}

/// A copy of the text that lies under the box, and shows through it.
fn marked_lines(desk: Desk) -> AnyView {
    let job = desk.job.read();
    let lines = job.text().split('\n').take(MOST_LINES + 1);
    let mut marked: Vec<(&str, &str)> = lines.map(|line| (line, "")).collect();
    if marked.len() > MOST_LINES || job.text().len() > MOST_BYTES {
        return view! { <div class="unnumbered"></div> }.into_any();
    }
    for (number, class) in desk.answer.read().marks() {
        if let Some((_, mark)) = marked.get_mut(number.saturating_sub(1)) {
            *mark = class;
        }
    }
    let line = |(text, class): (&str, &'static str)| {
        let text = format!("{}\n", text.trim_end_matches('\r'));
        view! { <div class=class>{text}</div> }
    };
    Vec::from_iter(marked.into_iter().map(line)).into_any()
}

/// Selects a line of the box, counted from 1, and scrolls to it.
pub fn select_line(desk: Desk, number: usize) -> Option<()> {
    let text_box = desk.text_box.get_untracked()?;
    let text = text_box.value();
    let length = |line: &str| line.encode_utf16().count() as u32;
    let above = text.split('\n').take(number.saturating_sub(1));
    let start: u32 = above.map(|line| length(line) + 1).sum();
    let end = start + length(text.split('\n').nth(number.saturating_sub(1))?);
    text_box.set_selection_range(start, end).ok()?;
    text_box.focus().ok()?;
    let selector = format!(":nth-child({number})");
    let line = text_box
        .previous_element_sibling()?
        .query_selector(&selector)
        .ok()??;
    text_box.set_scroll_top(line.unchecked_into::<HtmlElement>().offset_top() - HEADROOM);
    Some(())
}
