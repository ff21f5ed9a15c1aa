//! The WebAssembly program of the widgets about what follows submission.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start(policies: &[u8]) {
    clusterdocs::web::start(&clusterdocs::widgets::AFTERMATH, policies);
}

fn main() {}
