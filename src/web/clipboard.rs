//! Copying.

use leptos::prelude::window;
use wasm_bindgen_futures::JsFuture;

/// False where the browser refuses, as on a site without HTTPS.
pub async fn copy(text: &str) -> bool {
    let window = window();
    if !window.is_secure_context() {
        return false;
    }
    let writing = window.navigator().clipboard().write_text(text);
    JsFuture::from(writing).await.is_ok()
}
