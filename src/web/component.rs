//! One widget: its state as a signal, and the events that change it.

use super::page::{self, Bookmark};
use super::sections::Sections;
use super::{Mounted, address};
use crate::engine::limits;
use crate::engine::link::State;
use crate::widgets::{self, Effect as Action};
use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::rc::Rc;
use std::time::Duration;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Element, Event, HtmlElement, HtmlInputElement};

/// Typing settles for this long before the address follows it.
const SETTLE: Duration = Duration::from_millis(250);

struct Controller {
    mounted: Mounted,
    frame: HtmlElement,
    first: State,
    state: RwSignal<State>,
    /// Counts the changes that did not come from typing. Each redraws the fields too.
    edition: RwSignal<u32>,
    /// A bad link, or the result of copying.
    message: RwSignal<String>,
    pending: std::cell::Cell<Option<TimeoutHandle>>,
}

#[component]
pub fn LiveWidget(
    mounted: Mounted,
    /// The state that the page's author gave it.
    first: State,
    /// The element that it lives in.
    frame: HtmlElement,
) -> impl IntoView {
    let (state, edition, message) = (
        RwSignal::new(first.clone()),
        RwSignal::new(0),
        RwSignal::new(String::new()),
    );
    let controller = Rc::new(Controller {
        mounted: mounted.clone(),
        frame: frame.clone(),
        first,
        state,
        edition,
        message,
        pending: None.into(),
    });
    controller.listen();
    let announcement = RwSignal::new(String::new());
    let mut sections = Sections::default();
    Effect::new(move || {
        let view = state.with(|state| mounted.widget.view(mounted.host(), state));
        if let Ok(Some(parts)) = frame.query_selector(".parts") {
            sections.draw(&parts, view.sections, edition.get());
        }
        announcement.set(view.announcement);
    });
    view! {
        <fieldset class="parts"></fieldset>
        <p class="message" role="alert">{text_of(message)}</p>
        <p class="unseen" role="status">{text_of(announcement)}</p>
    }
}

fn text_of(signal: RwSignal<String>) -> impl IntoView {
    move || signal.get()
}

impl Controller {
    fn listen(self: &Rc<Self>) {
        type Handler = fn(&Rc<Controller>, &Event) -> Option<()>;
        let handlers: [(&'static str, Handler); 5] = [
            ("input", Self::input),
            ("click", Self::click),
            ("drop", Self::dropped),
            ("dragover", |_, event| {
                event
                    .dyn_ref::<DragEvent>()?
                    .data_transfer()?
                    .types()
                    .includes(&"Files".into(), 0)
                    .then(|| event.prevent_default())
            }),
            ("scroll", |this, _| {
                Some(&this.frame).map(|frame| page::align_marks(frame))
            }),
        ];
        for (kind, handle) in handlers {
            let (this, options) = (
                self.clone(),
                EventListenerOptions {
                    phase: gloo::events::EventListenerPhase::Capture,
                    passive: false,
                },
            );
            EventListener::new_with_options(&self.frame, kind, options, move |event| {
                _ = handle(&this, event)
            })
            .forget();
        }
        if !self.mounted.embedded {
            self.follow_address();
            let this = self.clone();
            EventListener::new(&gloo::utils::window(), "popstate", move |_| {
                this.follow_address()
            })
            .forget();
        }
    }

    /// Calls off the update of the address that is still to come.
    fn replace_pending(&self, next: Option<TimeoutHandle>) {
        if let Some(pending) = self.pending.replace(next) {
            pending.clear();
        }
    }

    fn follow_address(self: &Rc<Self>) {
        self.replace_pending(None);
        match address::read() {
            Ok(None)
                if gloo::utils::window()
                    .location()
                    .hash()
                    .is_ok_and(|anchor| !anchor.is_empty()) => {}
            Ok(state) => self.show(state.unwrap_or_else(|| self.first.clone()), true),
            Err(why) => {
                self.show(State::default(), true);
                self.message.set(why.to_string().replace('`', ""));
            }
        }
    }

    fn show(&self, state: State, redraw_fields: bool) {
        let (bookmark, frame) = (Bookmark::take(&self.frame), self.frame.clone());
        self.state.set(state);
        self.message.set(String::new());
        if redraw_fields {
            self.edition.update(|edition| *edition += 1);
        }
        spawn_local(async move {
            leptos::task::tick().await;
            bookmark.restore(&frame);
        });
    }

    /// A change that Back undoes.
    fn step(&self, state: State) {
        if !self.mounted.embedded {
            self.replace_pending(None);
            self.state
                .with_untracked(|current| address::write(&self.mounted, current, false));
            address::write(&self.mounted, &state, true);
        }
        self.show(state, true);
    }

    fn input(self: &Rc<Self>, event: &Event) -> Option<()> {
        // Selects and text areas have `value` and `type` too.
        let control: HtmlInputElement = event.target()?.unchecked_into();
        let key = control.get_attribute("data-key")?;
        let value = if control.type_() == "checkbox" && !control.checked() {
            String::new()
        } else {
            control.value()
        };
        let next = self
            .state
            .with_untracked(|state| widgets::updated(state, &key, &value));
        if key == "cluster" {
            self.step(next);
        } else {
            self.show(next, false);
            let this = self.clone();
            let later = (!self.mounted.embedded).then(|| {
                set_timeout_with_handle(
                    move || {
                        this.state
                            .with_untracked(|state| address::write(&this.mounted, state, false))
                    },
                    SETTLE,
                )
                .ok()
            });
            self.replace_pending(later.flatten());
        }
        Some(())
    }

    fn click(self: &Rc<Self>, event: &Event) -> Option<()> {
        let (target, state): (Element, _) =
            (event.target()?.dyn_into().ok()?, self.state.get_untracked());
        if target.closest("[data-carry] a").ok()?.is_some() {
            address::carry(state.text("paste"));
        }
        let action = target
            .closest("[data-act]")
            .ok()??
            .get_attribute("data-act")?;
        match self
            .mounted
            .widget
            .act(self.mounted.host(), &state, &action)?
        {
            Action::Become(next) => self.step(next),
            Action::Select(line) => page::select_line(&self.frame, line),
            Action::Copy(text) => self.copy(text),
            Action::CopyLink(fragment) => self.copy(address::link(&self.mounted, &fragment)),
        }
        Some(())
    }

    fn copy(&self, text: String) {
        let message = self.message;
        spawn_local(async move {
            message.set(if page::copy(&text).await {
                "Copied.".into()
            } else {
                format!("The browser would not copy. Select it here:\n{text}")
            })
        });
    }

    fn dropped(self: &Rc<Self>, event: &Event) -> Option<()> {
        let file = event
            .dyn_ref::<DragEvent>()?
            .data_transfer()?
            .files()?
            .item(0)?;
        event.prevent_default();
        if file.size() > limits::OUTPUT_BYTES as f64 {
            self.message
                .set(limits::too_large("The file", limits::OUTPUT_BYTES));
            return None;
        }
        let this = self.clone();
        spawn_local(async move {
            // `File.text()` would drop a byte order mark, which sbatch refuses.
            let Ok(buffer) = wasm_bindgen_futures::JsFuture::from(file.array_buffer()).await else {
                return;
            };
            let text =
                String::from_utf8_lossy(&js_sys::Uint8Array::new(&buffer).to_vec()).into_owned();
            this.step(
                this.state
                    .with_untracked(|state| widgets::updated(state, "paste", &text)),
            );
        });
        Some(())
    }
}
