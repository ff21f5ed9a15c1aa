//! Every widget in one WebAssembly program, for Trunk.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start(policies: &[u8]) {
    for program in clusterdocs::widgets::PROGRAMS {
        clusterdocs::web::start(program, policies);
    }
}

fn main() {}
