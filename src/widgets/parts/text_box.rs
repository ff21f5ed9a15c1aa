//! A box for pasted text.

use crate::engine::limits;
use crate::web::files;
use crate::widgets::session::Session;
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use web_sys::{DragEvent, HtmlTextAreaElement, InputEvent};

pub struct Edit {
    pub text: String,
    pub kind: EditKind,
}

/// What the reader did to the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditKind {
    Typing(Kept),
    /// Pasted into it.
    Paste(Kept),
    /// The browser's own undo or redo.
    History,
    /// Put another text in its place.
    Replacement,
}

/// How many UTF-16 units an edit left as they were, at each end of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kept {
    pub start: usize,
    pub end: usize,
}

/// What the browser says of an edit before it makes it.
#[derive(Clone)]
struct Intent {
    input_type: String,
    selection_start: usize,
    selects_all: bool,
}

impl Intent {
    fn of(event: &InputEvent, area: &HtmlTextAreaElement) -> Self {
        let selected = offset(area.selection_start())..offset(area.selection_end());
        let text = area.value();
        let mut units = text.encode_utf16().enumerate();
        let is_blank = |unit| unit <= u16::from(b' ');
        Self {
            input_type: event.input_type(),
            selection_start: selected.start,
            selects_all: units.all(|(index, unit)| selected.contains(&index) || is_blank(unit)),
        }
    }

    /// Once the edit is made. The caret then stands at its end.
    fn kind(&self, area: &HtmlTextAreaElement) -> EditKind {
        let caret = offset(area.selection_end());
        let kept = Kept {
            start: self.selection_start.min(caret),
            end: area.value().encode_utf16().count().saturating_sub(caret),
        };
        if self.input_type.starts_with("history") {
            EditKind::History
        } else if self.selects_all {
            EditKind::Replacement
        } else if self.input_type.starts_with("insertFrom") {
            EditKind::Paste(kept)
        } else {
            EditKind::Typing(kept)
        }
    }
}

fn offset(end: Result<Option<u32>, JsValue>) -> usize {
    end.ok().flatten().unwrap_or(0) as usize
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
    let intent = StoredValue::new(None);
    let foresee = move |event: InputEvent| {
        intent.set_value(Some(Intent::of(&event, &event_target(&event))));
    };
    let edited = move |event| {
        let area: HtmlTextAreaElement = event_target(&event);
        // An edit that nothing announced, as from before the program arrived, could be anything.
        let kind = intent
            .get_value()
            .map_or(EditKind::Replacement, |intent| intent.kind(&area));
        intent.set_value(None);
        on_edit.run(Edit {
            text: area.value(),
            kind,
        });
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
