//! A session's place in the tab's history, and its address.

use super::Session;
use crate::engine::link::State;
use crate::web::tab::{self, Entry};
use leptos::ev;
use leptos::prelude::*;
use std::time::Duration;

/// The history follows typing after a pause this long. Browsers limit how often it may be written.
const PAUSE: Duration = Duration::from_millis(250);

impl Session {
    pub(super) fn save_soon(self) {
        self.saving.start(PAUSE, Box::new(move || self.save()));
    }

    pub fn save(self) {
        self.write(Entry::Same);
    }

    pub(super) fn write(self, entry: Entry) {
        self.saving.cancel();
        if self.is_guest() {
            return self.save_as_guest();
        }
        let address = (!self.is_embedded()).then(|| {
            // An earlier job's address must not stand for this one.
            let nothing = || untrack(|| self.with_policy(|its| State::default().stamped(its)));
            self.shared().unwrap_or_else(nothing).to_fragment()
        });
        tab::keep(&self.host().id, &self.kept(), address.as_deref(), entry);
    }

    /// Takes up what the tab or the address holds, and follows both from now on.
    pub fn go_live(self) {
        self.is_live.set(true);
        if let Some(state) = tab::left_behind(&self.host().id) {
            tab::keep(&self.host().id, &state, None, Entry::Same);
        }
        let handed_over = (!self.is_embedded()).then(tab::handed_over).flatten();
        match handed_over {
            Some(state) => self.load_and_save(&state),
            None => self.follow_tab(),
        }
        window_event_listener(ev::popstate, move |_| {
            // On a page of prose, Back moves between anchors and must leave the widget as it is.
            if self.is_embedded() {
                self.save();
            } else {
                self.follow_tab();
            }
        });
        window_event_listener(ev::beforeunload, move |_| {
            self.save_state_if_due();
            self.saving.cancel();
        });
        window_event_listener(ev::pagehide, move |_| {
            tab::leave_behind(&self.host().id, &self.kept());
        });
        window_event_listener(ev::pageshow, move |_| {
            // The page has come back whole, so what it left would only grow stale.
            tab::left_behind(&self.host().id);
            // The address may lag behind.
            self.save_soon();
        });
    }

    /// For when the reader may be about to leave. The address waits: working it out could move what is being clicked.
    pub fn save_state_if_due(self) {
        if self.saving.is_running() && self.is_guest() {
            self.save_as_guest();
        } else if self.saving.is_running() {
            tab::keep(&self.host().id, &self.kept(), None, Entry::Same);
        }
    }

    fn follow_tab(self) {
        self.saving.cancel();
        let id = self.host().id;
        if let Some(kept) = tab::kept(&id) {
            self.load(&kept);
            // The address may lag behind.
            return self.save_soon();
        }
        let fragment = tab::fragment();
        if fragment.is_empty() && !self.is_embedded() {
            return self.load(&self.fixed.with_value(|fixed| fixed.first.clone()));
        }
        // An anchor, such as that of the skip link, opens an entry without a state.
        if self.is_embedded() || !fragment.contains('=') {
            tab::keep(&id, &self.kept(), None, Entry::Same);
            return;
        }
        match State::from_fragment(&fragment) {
            // Saving takes a whole script out of the address bar.
            Ok(state) => self.load_and_save(&state),
            Err(why) => {
                self.load(&State::default());
                self.notices.set(vec![why.to_string()]);
            }
        }
    }

    pub(super) fn load_and_save(self, fields: &State) {
        self.load(fields);
        self.save();
    }
}
