//! Files that are dropped on a box.

use wasm_bindgen_futures::JsFuture;
use web_sys::{DragEvent, File};

pub fn are_dragged(event: &DragEvent) -> bool {
    let kinds = event.data_transfer().map(|data| data.types());
    kinds.is_some_and(|kinds| kinds.includes(&"Files".into(), 0))
}

pub fn dropped(event: &DragEvent) -> Option<File> {
    event.data_transfer()?.files()?.item(0)
}

/// `File.text()` would drop a byte order mark, which sbatch refuses.
pub async fn text_of(file: &File) -> Option<String> {
    let buffer = JsFuture::from(file.array_buffer()).await.ok()?;
    let bytes = js_sys::Uint8Array::new(&buffer).to_vec();
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
