//! Every widget in one piece of WebAssembly, for Trunk.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start(element: web_sys::HtmlElement, policies: &[u8]) {
    use clusterdocs::engine::policy::Policy;
    use clusterdocs::widgets::{Place, roots};

    if let Some(place) = Place::of(element, Policy::unpack(policies)) {
        let root = roots::of(place.widget);
        place.start(root);
    }
}

fn main() {}
