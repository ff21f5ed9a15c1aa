//! What the reader typed or chose before the program arrived.

use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement};

/// A control that no longer holds what the page gave it.
pub struct Touched {
    /// Selects and text areas have `value` too.
    control: HtmlInputElement,
    value: String,
    is_checked: Option<bool>,
}

pub fn touched(within: &Element) -> Vec<Touched> {
    let Ok(controls) = within.query_selector_all("input, select, textarea") else {
        return Vec::new();
    };
    let each = (0..controls.length()).filter_map(|index| controls.item(index));
    each.filter_map(|node| Touched::of(node.unchecked_into()))
        .collect()
}

impl Touched {
    fn of(control: HtmlInputElement) -> Option<Self> {
        let kind = control.type_();
        let is_touched = match kind.as_str() {
            "radio" => control.checked() && !control.default_checked(),
            "checkbox" => control.checked() != control.default_checked(),
            "select-one" => {
                let select: &HtmlSelectElement = control.unchecked_ref();
                let chosen = select.query_selector("option:checked").ok()??;
                !chosen.has_attribute("selected")
            }
            "textarea" => {
                let area: &HtmlTextAreaElement = control.unchecked_ref();
                area.default_value().ok()? != area.value()
            }
            _ => control.default_value() != control.value(),
        };
        let is_a_choice = kind == "radio" || kind == "checkbox";
        is_touched.then(|| Self {
            value: control.value(),
            is_checked: is_a_choice.then(|| control.checked()),
            control,
        })
    }

    /// Tells the live widget, as if it had just happened.
    pub fn replay(&self) {
        match self.is_checked {
            Some(is_checked) => self.control.set_checked(is_checked),
            // Setting the same text would move the caret.
            None if self.control.value() == self.value => {}
            None => self.control.set_value(&self.value),
        }
        if let Ok(event) = Event::new("input") {
            _ = self.control.dispatch_event(&event);
        }
    }
}
