//! Keeps what the reader works on where it is.

use leptos::prelude::{request_animation_frame, window};
use web_sys::Element;

/// Call it before a change that may move the element. The page is scrolled back before it is drawn again.
pub fn hold_in_place(element: Element) {
    let top = move || element.get_bounding_client_rect().top();
    let before = top();
    request_animation_frame(move || window().scroll_by_with_x_and_y(0.0, top() - before));
}
