//! The widgets' WebAssembly program.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start(policies: &[u8]) {
    clusterdocs::web::start(clusterdocs::engine::policy::Policy::unpack(policies).unwrap_or_default());
}

fn main() {}
