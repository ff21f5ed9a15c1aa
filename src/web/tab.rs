//! The address bar, and what stays in this tab.
//!
//! The address holds only what a link may. The reader's own text rides in the history entry, which never leaves the
//! browser.

use crate::engine::link::State;
use js_sys::{Array, JSON, Object, Reflect};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};

const HANDED_OVER: &str = "clusterdocs-hand-over";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Same,
    /// Back returns to the one before.
    New,
}

/// Without its `#`.
pub fn fragment() -> String {
    let hash = window().location().hash().unwrap_or_default();
    hash.trim_start_matches('#').into()
}

pub fn absolute(path: &str) -> String {
    let here = window().location().href().unwrap_or_default();
    web_sys::Url::new_with_base(path, &here).map_or(path.into(), |url| url.href())
}

fn key_of(widget: &str) -> String {
    format!("clusterdocs-{widget}")
}

/// What this history entry holds for the widget with this id.
pub fn kept(widget: &str) -> Option<State> {
    let entry = window().history().ok()?.state().ok()?;
    from_pairs(Reflect::get(&entry, &key_of(widget).into()).ok()?)
}

/// Beside what the page or its other widgets keep there. Without a `fragment`, the address stays.
pub fn keep(widget: &str, state: &State, fragment: Option<&str>, entry: Entry) -> Option<()> {
    let history = window().history().ok()?;
    let all = Object::new();
    if let Ok(earlier) = history.state().ok()?.dyn_into::<Object>() {
        Object::assign(&all, &earlier);
    }
    Reflect::set(&all, &key_of(widget).into(), &pairs(state)).ok()?;
    let address = fragment.map(|fragment| format!("#{fragment}"));
    let write = |kept: &JsValue| match entry {
        Entry::Same => history.replace_state_with_url(kept, "", address.as_deref()),
        Entry::New => history.push_state_with_url(kept, "", address.as_deref()),
    };
    // A browser refuses a very large text. The address must follow even so.
    write(&all).or_else(|_| write(&JsValue::NULL)).ok()
}

/// Leaves a state for the page at this address, which the tab is about to open.
pub fn hand_over(address: &str, state: &State) -> Option<()> {
    store(HANDED_OVER, &absolute(address), state)
}

/// Once, and only at the address that it was left for.
pub fn handed_over() -> Option<State> {
    take(HANDED_OVER, &window().location().href().ok()?)
}

/// The same, where the address bar no longer shows the link.
pub fn handed_over_at(address: &str) -> Option<State> {
    take(HANDED_OVER, &absolute(address))
}

/// Keeps a state until the tab is closed.
pub fn store_for_tab(name: &str, purpose: &str, state: &State) -> Option<()> {
    store(&key_of(name), purpose, state)
}

/// Once, and only for the purpose for which it was kept.
pub fn take_for_tab(name: &str, purpose: &str) -> Option<State> {
    take(&key_of(name), purpose)
}

/// For a page that is closing. A reload reads the history entry as it begins, and misses what is written after that.
pub fn leave_behind(widget: &str, state: &State) -> Option<()> {
    store(&key_of(widget), &entry_key()?, state)
}

/// Once, and only in the history entry where it was left.
pub fn left_behind(widget: &str) -> Option<State> {
    take(&key_of(widget), &entry_key()?)
}

/// It outlasts a reload and a change of address.
fn entry_key() -> Option<String> {
    let navigation = Reflect::get(&window(), &"navigation".into()).ok()?;
    let entry = Reflect::get(&navigation, &"currentEntry".into()).ok()?;
    Reflect::get(&entry, &"key".into()).ok()?.as_string()
}

fn store(slot: &str, addressee: &str, state: &State) -> Option<()> {
    let parcel = Array::of2(&addressee.into(), &pairs(state));
    let text = String::from(JSON::stringify(&parcel).ok()?);
    let storage = window().session_storage().ok()??;
    storage.set_item(slot, &text).ok()
}

/// Empties the slot, whoever its state was meant for.
fn take(slot: &str, addressee: &str) -> Option<State> {
    let storage = window().session_storage().ok()??;
    let text = storage.get_item(slot).ok()??;
    storage.remove_item(slot).ok()?;
    let parcel: Array = JSON::parse(&text).ok()?.dyn_into().ok()?;
    let is_for_here = parcel.get(0).as_string()? == addressee;
    from_pairs(parcel.get(1)).filter(|_| is_for_here)
}

fn pairs(state: &State) -> Array {
    let all = Array::new();
    for (key, value) in state.entries() {
        all.push(&Array::of2(&key.into(), &value.into()));
    }
    all
}

fn from_pairs(pairs: JsValue) -> Option<State> {
    let mut state = State::default();
    for pair in pairs.dyn_into::<Array>().ok()? {
        let pair: Array = pair.dyn_into().ok()?;
        state.put(&pair.get(0).as_string()?, &pair.get(1).as_string()?);
    }
    Some(state)
}
