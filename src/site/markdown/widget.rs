//! A tool in a page, with its first answer.

use super::document::{Document, Origin};
use crate::engine::finding::Severity;
use crate::engine::link::State;
use crate::site::attributes::Attributes;
use crate::site::html::{Html, html};
use crate::site::urls;
use crate::widgets::{self, Host, Setting, Venue, Widget};

/// A fence's language is this, and a tool's name.
pub const FENCE_PREFIX: &str = "clusterdocs-";

pub(super) fn embedded(
    document: &mut Document,
    name: &str,
    options: &Attributes,
    text: &str,
    origin: Origin,
) -> Html {
    let Some(widget) = Widget::named(name).filter(|_| !document.site.policies.is_empty()) else {
        let names = Widget::ALL.map(Widget::name).join(", ");
        let message = format!(
            "`{FENCE_PREFIX}{name}` needs a policy, and one of these after `{FENCE_PREFIX}`: {names}"
        );
        document.report(Severity::Warning, "widget", origin, message);
        return html!("<pre><code>{}</code></pre>", text);
    };
    let mut state = State::default();
    for (key, value) in &options.pairs {
        state = state.with(key, value);
    }
    if !text.trim().is_empty() {
        state.put("paste", text.trim_end());
    }
    render(document, widget, state, Setting::Embedded)
}

pub(super) fn render(
    document: &mut Document,
    widget: Widget,
    mut state: State,
    setting: Setting,
) -> Html {
    document.out.widgets.push(widget.name());
    let root = urls::root_from(&document.page.url);
    let host = Host {
        policies: document.site.policies.clone(),
        venue: Venue::Own { root: root.clone() },
        without_page: document.site.config.tools.off.clone(),
        id: match setting {
            Setting::OwnPage => "widget".into(),
            Setting::Embedded => format!("widget{}", document.out.widgets.len()),
        },
        setting,
    };
    if let Some(policy) = document.policy(state.get("cluster")) {
        state.put("cluster", &policy.id);
    }
    // The browser starts from the attribute, so the first answer must be made from the very same.
    let fragment = state.to_fragment();
    let state = State::from_fragment(&fragment).unwrap_or_default();
    let off: Vec<&str> = host.without_page.iter().map(|tool| tool.name()).collect();
    html!(
        "<div class=\"widget\" id=\"{}\" data-widget=\"{}\" data-root=\"{}\" data-state=\"{}\"{}{}>\
         <p class=\"notice inert\">This tool needs JavaScript and WebAssembly, \
         and one of them is off or did not load. What it shows here is fixed.</p>\
         <div class=\"parts\">{}</div></div>\n",
        host.id,
        widget.name(),
        root,
        fragment,
        (setting == Setting::Embedded).then_some(" data-embedded"),
        (!off.is_empty()).then(|| html!(" data-off=\"{}\"", off.join(" "))),
        Html::trusted(widgets::render(widget, &host, &state))
    )
}
