//! The fair-share calculator's WebAssembly program.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start(policies: &[u8]) {
    clusterdocs::web::start(&clusterdocs::widgets::CALCULATOR, policies);
}

fn main() {}
