//! Code blocks: colours, options and embedded widgets.

use super::example::{self, Fence};
use super::{Document, Events, highlight, markup};
use crate::engine::finding::Severity;
use crate::engine::link::State;
use crate::site::attributes::Attributes;
use crate::site::html::{Html, html};
use crate::site::{literal, urls};
use crate::widgets::{self, Host, Setting, Widget};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

pub const WIDGET_END: &str = "<!--/widget-->";

pub(super) fn render<'t>(document: &mut Document, events: Events<'t>) -> Events<'t> {
    let (mut out, mut events) = (Vec::with_capacity(events.len()), events.into_iter());
    while let Some((event, at)) = events.next() {
        let event = match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let texts = events
                    .by_ref()
                    .take_while(|(event, _)| *event != Event::End(TagEnd::CodeBlock));
                let code: String = texts
                    .filter_map(|(event, _)| {
                        if let Event::Text(text) = event {
                            Some(text.into_string())
                        } else {
                            None
                        }
                    })
                    .collect();
                markup(if document.skimming {
                    Html::default()
                } else {
                    block(document, &kind, &literal::restored(&code), at)
                })
            }
            Event::Code(text) if text.starts_with("#!") && document.has("inlinehilite") => {
                match text[2..]
                    .split_once(' ')
                    .filter(|(language, _)| language.chars().all(char::is_alphanumeric))
                {
                    Some((language, code)) => {
                        markup(html!("<code>{}</code>", highlight::colour(language, code)))
                    }
                    None => Event::Code(text),
                }
            }
            other => other,
        };
        out.push((event, at));
    }
    out
}

fn block(document: &mut Document, kind: &CodeBlockKind, code: &str, at: usize) -> Html {
    let info = if let CodeBlockKind::Fenced(info) = kind {
        info
    } else {
        ""
    };
    let options = Attributes::parse(&info.replace(['{', '}'], " "));
    if let Some(name) = options.get("cluster") {
        example::check_cluster_name(document, name, document.origin(at, 0));
    }
    let language = options
        .words
        .first()
        .or(options.classes.first())
        .map_or(String::new(), |name| name.to_lowercase());
    if let Some(name) = language.strip_prefix("clusterdocs-") {
        let Some(found) = Widget::named(name).filter(|_| !document.site.policies.is_empty()) else {
            let names = Widget::ALL.map(Widget::name).join(", ");
            document.report(
                Severity::Warning,
                "widget",
                document.origin(at, 0),
                format!(
                    "`{language}` needs a policy, and one of these after `clusterdocs-`: {names}"
                ),
            );
            return html!("<pre><code>{}</code></pre>", code);
        };
        let mut state = options
            .pairs
            .iter()
            .fold(State::default(), |state, (key, value)| {
                state.with(key, value)
            });
        if !code.trim().is_empty() {
            state.put("paste", code.trim_end());
        }
        return widget(document, found, &state, Some(at));
    }
    let custom = document
        .site
        .config
        .extension("superfences")
        .and_then(|options| {
            options["custom_fences"]
                .as_array()?
                .iter()
                .find(|fence| fence["name"] == language)
        });
    if let Some(class) = custom
        .and_then(|fence| fence["class"].as_str())
        .or((language == "mermaid").then_some("mermaid"))
    {
        return html!("<pre class=\"{}\"><code>{}</code></pre>", class, code);
    }
    let fence = Fence {
        options: &options,
        code,
        at,
        lines_above: usize::from(matches!(kind, CodeBlockKind::Fenced(_))),
    };
    let link = (language.is_empty()
        || highlight::is_shell(&language)
        || matches!(language.as_str(), "text" | "txt"))
    .then(|| example::check(document, &fence))
    .flatten();
    let title = options
        .get("title")
        .map(|title| html!("<span class=\"filename\">{}</span>", title));
    let first_number = options
        .get("linenums")
        .and_then(|value| value.split(' ').next()?.parse::<usize>().ok());
    let mut coloured = highlight::colour(&language, code);
    if first_number.is_some() || options.get("hl_lines").is_some() {
        let bounds = |range: &str| {
            range
                .split_once('-')
                .or(Some((range, range)))
                .and_then(|(first, last)| Some(first.parse::<usize>().ok()?..=last.parse().ok()?))
        };
        let marked: Vec<_> = options
            .get("hl_lines")
            .unwrap_or_default()
            .split([' ', ','])
            .filter_map(bounds)
            .take(256)
            .collect();
        let line = |(text, number): (&str, usize)| {
            let shown = first_number
                .map(|first| html!(" data-line=\"{}\"", first.saturating_add(number - 1)));
            html!(
                "<span class=\"line{}\"{}>{}</span>",
                marked
                    .iter()
                    .any(|range| range.contains(&number))
                    .then_some(" hll"),
                shown,
                Html::trusted(text.into())
            )
        };
        coloured = coloured
            .into_string()
            .split_inclusive('\n')
            .zip(1..)
            .map(line)
            .collect();
    }
    let id = options.id.as_ref().map(|id| html!(" id=\"{}\"", id));
    html!(
        "<div class=\"highlight\"{}>{}<pre tabindex=\"0\"><code{}>{}</code></pre>{}</div>\n",
        id,
        title,
        (!language.is_empty()).then(|| html!(" class=\"language-{}\"", language)),
        coloured,
        link
    )
}

/// A widget with its first answer. `embedded_at` is its fence's offset.
pub(super) fn widget(
    document: &mut Document,
    widget: Widget,
    state: &State,
    embedded_at: Option<usize>,
) -> Html {
    let host = Host {
        policies: document.site.policies.clone(),
        root: urls::root_from(&document.page.url),
        id: embedded_at.map_or("widget".into(), |at| format!("widget{at}")),
        setting: embedded_at.map_or(Setting::OwnPage, |_| Setting::Embedded),
    };
    let mut state = state.clone();
    if let Some(policy) = document.policy(state.get("cluster")) {
        state.put("cluster", &policy.id);
    }
    // The browser starts from the attribute, so the first answer must be made from the very same.
    let fragment = state.to_fragment();
    let state = State::from_fragment(&fragment).unwrap_or_default();
    document.out.widgets.push(widget.name());
    html!(
        "<div class=\"widget\" id=\"{}\" data-widget=\"{}\" data-root=\"{}\" data-state=\"{}\"{}>\
         <p class=\"notice inert\">This tool needs JavaScript and WebAssembly, \
         and one of them is off or did not load. What it shows here is fixed.</p>\
         <div class=\"parts\">{}</div></div>{}\n",
        host.id,
        widget.name(),
        host.root,
        fragment,
        embedded_at.map(|_| " data-embedded"),
        Html::trusted(widgets::render(widget, &host, &state)),
        Html::trusted(WIDGET_END.into())
    )
}
