//! Brings a widget on a page to life.

use super::session::Session;
use super::{Host, Root, Setting, Venue, Widget};
use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::web::early;
use leptos::mount::{hydrate_from, mount_to};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// A fraction of the default allocator's size.
#[global_allocator]
static ALLOCATOR: rlsf::GlobalTlsf = rlsf::GlobalTlsf::new();

/// An element that is meant for a widget, and what its attributes say.
pub struct Place {
    pub widget: Widget,
    pub host: Host,
    pub first: State,
    /// On a foreign page: the fragment of the link that has led to it.
    link: Option<String>,
    /// The one whose children are the widget.
    element: HtmlElement,
}

impl Place {
    pub fn of(element: HtmlElement, policies: Option<Vec<Policy>>) -> Option<Self> {
        let attribute = |name| element.get_attribute(name).unwrap_or_default();
        let setting = if element.has_attribute("data-embedded") {
            Setting::Embedded
        } else {
            Setting::OwnPage
        };
        Some(Self {
            widget: Widget::named(&attribute("data-widget"))?,
            host: Host {
                policies: policies?.into(),
                venue: match element.get_attribute("data-page") {
                    Some(page) => Venue::Foreign {
                        page,
                        element: attribute("data-element"),
                    },
                    None => Venue::Own {
                        root: attribute("data-root"),
                    },
                },
                without_page: attribute("data-off")
                    .split(' ')
                    .filter_map(Widget::named)
                    .collect(),
                id: element.id(),
                setting,
            },
            first: State::from_fragment(&attribute("data-state")).unwrap_or_default(),
            link: element.get_attribute("data-link"),
            element: match element.query_selector(".parts").ok()? {
                Some(parts) => parts.unchecked_into(),
                None => element,
            },
        })
    }

    /// Hydrates the generator's markup, or fills an empty element.
    pub fn start(self, root: Root) {
        let touched = early::touched(&self.element);
        let session = StoredValue::new(None);
        let view = move || {
            let view = root(self.host, self.first);
            session.set_value(use_context::<Session>());
            view
        };
        if self.element.has_child_nodes() {
            hydrate_from(self.element, view).forget();
        } else {
            mount_to(self.element, view).forget();
        }
        match session.get_value() {
            Some(session) if session.is_guest() => session.go_live_as_guest(self.link.as_deref()),
            Some(session) => session.go_live(),
            None => {}
        }
        for control in touched {
            control.replay();
        }
    }
}
