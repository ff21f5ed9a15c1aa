//! The address bar and the history of a widget's own page.
//!
//! The address holds only what a link may. The reader's full text rides in the history entry, which
//! stays in the browser.

use super::Mounted;
use crate::engine::link::{LinkError, State};
use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

const CARRIED: &str = "clusterdocs-paste";

pub fn read() -> Result<Option<State>, LinkError> {
    let kept = history().state().ok().and_then(|state| state.as_string());
    let fragment = kept.unwrap_or_else(|| window().location().hash().unwrap_or_default());
    // A plain anchor, such as that of the skip link, is no state.
    let mut state = fragment
        .contains('=')
        .then(|| State::from_fragment(&fragment))
        .transpose()?;
    if let Some((storage, Ok(Some(paste)))) = window()
        .session_storage()
        .ok()
        .flatten()
        .map(|storage| (storage.clone(), storage.get_item(CARRIED)))
    {
        _ = storage.remove_item(CARRIED);
        state = state.map(|state| state.with("paste", &paste).with("found", ""));
    }
    Ok(state)
}

pub fn write(mounted: &Mounted, state: &State, new_entry: bool) {
    let (kept, address) = (
        JsValue::from_str(&state.to_fragment()),
        format!("#{}", mounted.widget.address(mounted.host(), state)),
    );
    _ = if new_entry {
        history().push_state_with_url(&kept, "", Some(&address))
    } else {
        history().replace_state_with_url(&kept, "", Some(&address))
    };
}

/// Hands the paste to the next page that this tab opens.
pub fn carry(paste: &str) {
    if let Ok(Some(storage)) = window().session_storage() {
        _ = storage.set_item(CARRIED, paste);
    }
}

pub fn link(mounted: &Mounted, fragment: &str) -> String {
    let path = format!("{}{}/#{fragment}", mounted.root, mounted.widget.name);
    web_sys::Url::new_with_base(&path, &window().location().href().unwrap_or_default())
        .map_or(path, |url| url.href())
}
