//! The last touches: titles without paragraphs, tables that scroll, maths, and a tool's own widget.

use super::{Document, Events, code, markup};
use crate::engine::link::State;
use crate::site::html::{Html, html};
use pulldown_cmark::{Event, Tag, TagEnd};

/// Starts a paragraph whose tags are to be dropped, so that a title can hold Markdown.
pub(super) const BARE: char = '\u{e000}';

pub(super) fn finish<'t>(document: &mut Document, events: Events<'t>) -> Events<'t> {
    let (mut out, mut bare): (Events, bool) = (Vec::with_capacity(events.len()), false);
    let mut outline = None;
    for (event, at) in events {
        let event = match event {
            Event::Text(text) if text.starts_with(BARE) => {
                bare = out
                    .pop_if(|(last, _)| *last == Event::Start(Tag::Paragraph))
                    .is_some();
                Event::Text(text.trim_start_matches([BARE, ' ']).to_owned().into())
            }
            Event::End(TagEnd::Paragraph) if std::mem::take(&mut bare) => continue,
            Event::Text(text)
                if &*text == "[TOC]"
                    && out
                        .pop_if(|(last, _)| *last == Event::Start(Tag::Paragraph))
                        .is_some() =>
            {
                bare = true;
                let outline = outline.get_or_insert_with(|| document.out.outline().into_string());
                if !document.may_grow(outline.len(), document.origin(at, 0)) {
                    continue;
                }
                markup(html!(
                    "<div class=\"toc\">{}</div>",
                    Html::trusted(outline.clone())
                ))
            }
            Event::Start(Tag::Table(_)) => {
                out.push((markup(html!("<div class=\"scroll\" tabindex=\"0\">")), at));
                event
            }
            Event::End(TagEnd::Table) => {
                out.push((event, at));
                markup(html!("</div>"))
            }
            Event::TaskListMarker(done) => markup(html!(
                "<input type=\"checkbox\" aria-label=\"Done\"{}> ",
                if done { " checked" } else { "" }
            )),
            Event::InlineMath(math) => {
                markup(html!("<span class=\"arithmatex\">\\({}\\)</span>", &*math))
            }
            Event::DisplayMath(math) => {
                markup(html!("<span class=\"arithmatex\">\\[{}\\]</span>", &*math))
            }
            Event::SoftBreak if document.has("nl2br") => Event::HardBreak,
            other => other,
        };
        out.push((event, at));
    }
    out.extend(document.page.tool.map(|widget| {
        (
            markup(code::widget(document, widget, &State::default(), None)),
            0,
        )
    }));
    out
}
