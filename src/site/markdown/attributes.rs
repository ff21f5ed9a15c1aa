//! `attr_list`: `{ .class #id key="value" }` after a link, image, code, heading, paragraph, item or
//! cell.

use super::headings::plain_text;
use super::{Document, Events, markup};
use crate::site::attributes::Attributes;
use crate::site::html::html;
use pulldown_cmark::{Event, Tag, TagEnd};

pub(super) fn apply<'t>(document: &mut Document, events: Events<'t>) -> Events<'t> {
    if !document.has("attr_list") {
        return events;
    }
    // Where each open element starts, and the one that has just ended.
    let (mut out, mut open, mut ended): (Events, Vec<usize>, Option<usize>) = Default::default();
    for (mut event, at) in events {
        let just_ended = ended.take();
        match &event {
            Event::Start(_) => open.push(out.len()),
            Event::Code(_) => ended = Some(out.len()),
            Event::End(end) => {
                ended = open.pop();
                if let Some(start) = ended.filter(|_| {
                    matches!(
                        end,
                        TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::TableCell | TagEnd::Item
                    )
                }) {
                    on_block(&mut out, start);
                }
            }
            Event::Text(text) => {
                if let Some((start, (attributes, rest))) = just_ended.zip(Attributes::leading(text))
                    && on_inline(&mut out, start, &attributes)
                {
                    event = Event::Text(rest.to_owned().into());
                }
            }
            _ => {}
        }
        out.push((event, at));
    }
    out
}

fn on_inline(out: &mut Events, start: usize, attributes: &Attributes) -> bool {
    let titled = |title: &str| (!title.is_empty()).then(|| html!(" title=\"{}\"", title));
    let (more, last) = (attributes.html(), out.len() - 1);
    let (opening, closing) = match &out[start].0 {
        Event::Start(Tag::Link { dest_url, .. }) if dest_url.is_empty() => {
            (html!("<a{}>", more), Some(html!("</a>")))
        }
        Event::Start(Tag::Link {
            dest_url, title, ..
        }) => (
            html!("<a href=\"{}\"{}{}>", &**dest_url, titled(title), more),
            Some(html!("</a>")),
        ),
        Event::Start(Tag::Emphasis) => (html!("<em{}>", more), Some(html!("</em>"))),
        Event::Start(Tag::Strong) => (html!("<strong{}>", more), Some(html!("</strong>"))),
        Event::Code(code) => (html!("<code{}>{}</code>", more, &**code), None),
        Event::Start(Tag::Image {
            dest_url, title, ..
        }) => {
            let image = html!(
                "<img src=\"{}\" alt=\"{}\"{}{}>",
                &**dest_url,
                plain_text(&out[start..]),
                titled(title),
                more
            );
            out.truncate(start + 1);
            (image, None)
        }
        _ => return false,
    };
    out[start].0 = markup(opening);
    if let Some(closing) = closing {
        out[last].0 = markup(closing);
    }
    true
}

fn on_block(out: &mut Events, start: usize) {
    let last = out.len() - 1;
    let (Event::Text(text), at) = out[last].clone() else {
        return;
    };
    let Some((before, attributes)) = Attributes::trailing(&text) else {
        return;
    };
    let own_line = before.is_empty() && out[last - 1].0 == Event::SoftBreak;
    match &mut out[start].0 {
        Event::Start(Tag::Heading {
            id, classes, attrs, ..
        }) => {
            (*id, *classes) = (
                attributes.id.map(Into::into),
                attributes.classes.into_iter().map(Into::into).collect(),
            );
            *attrs = attributes
                .pairs
                .into_iter()
                .map(|(key, value)| (key.into(), Some(value.into())))
                .collect();
        }
        paragraph @ Event::Start(Tag::Paragraph) if own_line => {
            *paragraph = markup(html!("<p{}>", attributes.html()))
        }
        item @ Event::Start(Tag::Item) if own_line => {
            *item = markup(html!("<li{}>", attributes.html()))
        }
        Event::Start(Tag::TableCell) => {
            out.insert(
                start + 1,
                (markup(html!("<span{}>", attributes.html())), at),
            );
            out[last + 1].0 = Event::Text(before.to_owned().into());
            return out.push((markup(html!("</span>")), at));
        }
        _ => return,
    }
    out[last].0 = Event::Text(before.to_owned().into());
}
