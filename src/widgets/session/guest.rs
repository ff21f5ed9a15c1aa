//! A session on another generator's page. That page's router owns the address and the history, so
//! the state waits in the tab's storage, and `public/element.js` hands each link to its element.

use super::Session;
use crate::engine::link::State;
use crate::web::tab;
use crate::widgets::Venue;
use leptos::prelude::*;

/// The key of a link that names its element.
pub const ADDRESSEE: &str = "element";

impl Session {
    pub fn is_guest(self) -> bool {
        self.place().is_some()
    }

    /// The page, and the element on it.
    fn place(self) -> Option<(String, String)> {
        self.fixed.with_value(|fixed| match &fixed.host.venue {
            Venue::Own { .. } => None,
            Venue::Foreign { page, element } => Some((page.clone(), element.clone())),
        })
    }

    /// The slot in the tab's storage, and what it was filled for. An author's new example
    /// replaces what the reader made of the old one.
    fn slot(self) -> Option<(String, String)> {
        let (page, element) = self.place()?;
        let first = self.fixed.with_value(|fixed| fixed.first.to_fragment());
        Some((format!("{page}#{element}"), first))
    }

    pub(super) fn save_as_guest(self) {
        if let Some((slot, purpose)) = self.slot() {
            tab::store_for_tab(&slot, &purpose, &self.kept());
        }
    }

    /// Takes up the link, or else what the reader had typed here before.
    pub fn go_live_as_guest(self, link: Option<&str>) {
        self.is_live.set(true);
        let earlier = self
            .slot()
            .and_then(|(slot, purpose)| tab::take_for_tab(&slot, &purpose));
        let handed_over = || tab::handed_over_at(&format!("{}#{}", self.place()?.0, link?));
        match (link.map(State::from_fragment), earlier) {
            (Some(Ok(mut state)), _) => {
                state.remove(ADDRESSEE);
                self.load_and_save(&handed_over().unwrap_or(state));
            }
            (Some(Err(why)), _) => {
                self.load(&State::default());
                self.notices.set(vec![why.to_string()]);
            }
            (None, Some(state)) => self.load_and_save(&state),
            (None, None) => {}
        }
    }
}
