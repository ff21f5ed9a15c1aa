//! Small things done to the page itself.

use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlTextAreaElement};

pub fn all(within: &Element, selector: &str) -> Vec<Element> {
    let Ok(found) = within.query_selector_all(selector) else {
        return Vec::new();
    };
    (0..found.length())
        .filter_map(|index| found.item(index)?.dyn_into().ok())
        .collect()
}

pub fn text_box(within: &Element) -> Option<HtmlTextAreaElement> {
    within.query_selector("textarea").ok()??.dyn_into().ok()
}

/// What a redraw would lose: the focus, and which folds are open.
#[derive(Clone, Default)]
pub struct Bookmark {
    focused: Option<String>,
    open: Vec<String>,
}

impl Bookmark {
    pub fn take(frame: &Element) -> Self {
        let focused = document()
            .active_element()
            .filter(|element| frame.contains(Some(element)))
            .map(|element| element.id());
        Self {
            focused,
            open: all(frame, "details[open]")
                .iter()
                .map(Element::id)
                .collect(),
        }
    }

    pub fn restore(&self, frame: &Element) {
        for fold in self
            .open
            .iter()
            .filter_map(|id| document().get_element_by_id(id))
        {
            _ = fold.set_attribute("open", "");
        }
        if let Some(id) = self.focused.as_ref().filter(|_| {
            !document()
                .active_element()
                .is_some_and(|element| frame.contains(Some(&element)))
        }) {
            // The button of an applied fix is gone; the box shows what it did.
            let target = document()
                .get_element_by_id(id)
                .or_else(|| text_box(frame).map(Into::into));
            if let Some(element) = target {
                _ = element.unchecked_into::<HtmlElement>().focus();
            }
        }
        align_marks(frame);
    }
}

pub fn align_marks(frame: &Element) {
    if let Some((text_box, marks)) = text_box(frame).zip(all(frame, ".lines").first()) {
        marks.set_scroll_top(text_box.scroll_top());
    }
}

pub fn select_line(frame: &Element, line: usize) {
    let Some(text_box) = text_box(frame) else {
        return;
    };
    let lengths: Vec<u32> = text_box
        .value()
        .split('\n')
        .take(line)
        .map(|line| line.encode_utf16().count() as u32 + 1)
        .collect();
    let end: u32 = lengths.iter().sum();
    _ = text_box.set_selection_range(end - lengths.last().unwrap_or(&0), end.saturating_sub(1));
    _ = text_box.focus();
    if let Some(mark) = all(frame, ".lines > div")
        .into_iter()
        .nth(line.saturating_sub(1))
    {
        text_box.set_scroll_top(mark.unchecked_into::<HtmlElement>().offset_top() - 40);
    }
}

/// False where the browser refuses, as on a site without HTTPS.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context()
        && wasm_bindgen_futures::JsFuture::from(window().navigator().clipboard().write_text(text))
            .await
            .is_ok()
}
