//! `extra.clusterdocs.tools`: the tools that a site turns on or off by name.

use crate::site::yaml;
use crate::widgets::Widget;
use serde_json::Value;

#[derive(Default)]
pub struct Tools {
    on: Vec<Widget>,
    pub off: Vec<Widget>,
}

/// An entry that is neither.
pub(super) struct Unclear {
    pub name: String,
}

impl Tools {
    pub(super) fn read(choices: &Value) -> Result<Self, Unclear> {
        if !choices.is_object() && !choices.is_null() {
            return Err(Unclear {
                name: "tools".into(),
            });
        }
        let mut tools = Self::default();
        for (name, choice) in yaml::entries(choices) {
            let widget = Widget::named(name).filter(|widget| widget.has_page());
            match (widget, choice) {
                (Some(widget), Value::Bool(true)) => tools.on.push(widget),
                (Some(widget), Value::Bool(false)) => tools.off.push(widget),
                _ => return Err(Unclear { name: name.into() }),
            }
        }
        Ok(tools)
    }

    pub fn is_off(&self, widget: Widget) -> bool {
        self.off.contains(&widget)
    }

    pub fn is_asked_for(&self, widget: Widget) -> bool {
        self.on.contains(&widget)
    }
}

impl Unclear {
    pub fn message(&self) -> String {
        let tools = Widget::ALL.into_iter().filter(|widget| widget.has_page());
        let names: Vec<&str> = tools.map(Widget::name).collect();
        format!(
            "`{}` cannot be read; below `tools:`, write lines such as `queue: false`, for any of: {}",
            self.name,
            names.join(", ")
        )
    }
}
