//! Brings the widgets to life in the browser. It shows their markup and holds no rule.

mod address;
mod component;
mod page;
mod sections;

use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::widgets::{Host, Program, Widget};
use component::LiveWidget;
use leptos::prelude::*;
use std::sync::Arc;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// A fraction of the default allocator's size.
#[global_allocator]
static ALLOCATOR: rlsf::GlobalTlsf = rlsf::GlobalTlsf::new();

/// A widget at its place on a page.
#[derive(Clone)]
pub struct Mounted {
    widget: &'static Widget,
    policies: Arc<Vec<Policy>>,
    root: String,
    id: String,
    embedded: bool,
}

impl Mounted {
    fn host(&self) -> Host<'_> {
        let now = js_sys::Date::new_0();
        let today =
            ((now.get_time() - now.get_timezone_offset() * 60_000.0) / 86_400_000.0).floor() as i64;
        Host {
            policies: &self.policies,
            root: &self.root,
            id: &self.id,
            embedded: self.embedded,
            today: Some(today),
        }
    }
}

/// Replaces the first answer of each of the program's widgets with a live one. `policies` is from
/// `Policy::pack`.
pub fn start(program: &Program, policies: &[u8]) {
    let policies = Arc::new(Policy::unpack(policies).unwrap_or_default());
    for element in page::all(&gloo::utils::body(), "[data-widget]:not(.live)") {
        let attribute = |name| element.get_attribute(name).unwrap_or_default();
        let Some(widget) = program.widget(&attribute("data-widget")) else {
            continue;
        };
        let mounted = Mounted {
            widget,
            policies: policies.clone(),
            root: attribute("data-root"),
            id: element.id(),
            embedded: element.has_attribute("data-embedded"),
        };
        let first = State::from_fragment(&attribute("data-state")).unwrap_or_default();
        let container: HtmlElement = element.unchecked_into();
        container.set_inner_html("");
        container.set_class_name("widget live");
        let frame = container.clone();
        leptos::mount::mount_to(
            container,
            move || view! { <LiveWidget mounted first frame /> },
        )
        .forget();
    }
}
