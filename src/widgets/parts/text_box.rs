//! A box for pasted text.

use crate::engine::limits;
use crate::web::files;
use crate::widgets::session::Session;
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{DragEvent, InputEvent};

pub struct Edit {
    pub text: String,
    pub kind: EditKind,
}

/// What the reader did to the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditKind {
    Typing,
    /// Pasted into it.
    Paste,
    /// Took out several lines.
    Removal,
    /// The browser's own undo or redo.
    History,
    /// Put another text in its place.
    Replacement,
}

/// `selected` counts UTF-16 units, as the browser does.
fn kind_of(input_type: &str, text: &str, selected: std::ops::Range<usize>) -> EditKind {
    let mut position = 0;
    let mut keeps_some = false;
    let mut lines_replaced = 0;
    for c in text.chars() {
        if !selected.contains(&position) {
            keeps_some |= !c.is_whitespace();
        } else if c == '\n' {
            lines_replaced += 1;
        }
        position += c.len_utf16();
    }
    let is_paste = input_type.starts_with("insertFrom");
    if input_type.starts_with("history") {
        EditKind::History
    } else if !keeps_some || (is_paste && lines_replaced > 1) {
        EditKind::Replacement
    } else if is_paste {
        EditKind::Paste
    } else if lines_replaced > 1 {
        EditKind::Removal
    } else {
        EditKind::Typing
    }
}

/// Leptos writes a text area's content as it is. The line feed is dropped by the HTML parser, which would otherwise
/// drop the text's own.
fn as_content(text: &str) -> String {
    format!("\n{}", text.replace('&', "&amp;").replace('<', "&lt;"))
}

/// `children` lie under the box, and show through it.
#[component]
pub fn TextBox(
    session: Session,
    name: &'static str,
    #[prop(into)] label: String,
    /// Shows while it is empty.
    hint: &'static str,
    #[prop(into)] text: Callback<(), String>,
    #[prop(into)] on_edit: Callback<Edit>,
    #[prop(optional)] node: NodeRef<Textarea>,
    #[prop(optional)] children: Option<Children>,
) -> AnyView {
    // An edit that nothing announced, as from a script or before the program arrived, could be anything.
    let coming = StoredValue::new(EditKind::Replacement);
    let foresee = move |event: InputEvent| {
        let Some(area) = node.get_untracked() else {
            return;
        };
        let offset = |end: Result<Option<u32>, _>| end.ok().flatten().unwrap_or(0) as usize;
        let selected = offset(area.selection_start())..offset(area.selection_end());
        coming.set_value(kind_of(&event.input_type(), &area.value(), selected));
    };
    let edited = move |event| {
        let text = event_target_value(&event);
        let kind = coming.get_value();
        coming.set_value(EditKind::Replacement);
        on_edit.run(Edit { text, kind });
    };
    let drop_file = move |event: DragEvent| {
        if let Some(file) = files::dropped(&event) {
            event.prevent_default();
            spawn_local(read_file(session, file, on_edit));
        }
    };
    let allow_files = |event: DragEvent| {
        if files::are_dragged(&event) {
            event.prevent_default();
        }
    };
    Effect::new(move || {
        // A text area keeps no carriage return. Setting the same text would move the caret.
        let wanted = text.run(()).replace("\r\n", "\n").replace('\r', "\n");
        if let Some(area) = node.get().filter(|area| area.value() != wanted) {
            area.set_value(&wanted);
        }
    });
    let id = session.id(name);
    let content = as_content(&untrack(|| text.run(())));
    let underlay = children.map(|children| children());
    view! {
        <label class="box-label" for=id.clone()>{label}</label>
        <div class="box">
            {underlay}
            <textarea
                node_ref=node
                id=id
                placeholder=hint
                rows="5"
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                on:beforeinput=foresee
                on:input=edited
                on:dragover=allow_files
                on:drop=drop_file
            >
                {content}
            </textarea>
        </div>
    }
    .into_any()
}

async fn read_file(session: Session, file: web_sys::File, on_edit: Callback<Edit>) {
    if file.size() > limits::OUTPUT_BYTES as f64 {
        let notice = limits::too_large("The file", limits::OUTPUT_BYTES) + ".";
        return session.notices.set(vec![notice]);
    }
    match files::text_of(&file).await {
        // The box may be gone by now.
        Some(text) => {
            _ = on_edit.try_run(Edit {
                text,
                kind: EditKind::Replacement,
            })
        }
        None => session
            .notices
            .set(vec!["The file could not be read. Paste its text.".into()]),
    }
}
