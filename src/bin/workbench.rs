//! Every widget in one WebAssembly program, for Trunk.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start(policies: &[u8]) {
    clusterdocs::widgets::PROGRAMS
        .into_iter()
        .for_each(|program| clusterdocs::web::start(program, policies));
}

fn main() {}
