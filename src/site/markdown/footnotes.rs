//! Footnotes with Python-Markdown's ids, numbered as they are defined and listed at the end.

use super::{Document, Events, markup};
use crate::site::html::html;
use pulldown_cmark::{Event, Tag, TagEnd};
use std::collections::BTreeMap;

pub(super) fn gather<'t>(_: &mut Document, events: Events<'t>) -> Events<'t> {
    // For each name: its number, and how often it has been referred to.
    let mut known: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for (event, _) in &events {
        if let Event::Start(Tag::FootnoteDefinition(name)) = event {
            let number = known.len() + 1;
            known.entry(name.to_lowercase()).or_insert((number, 0));
        }
    }
    if known.is_empty() {
        return events;
    }
    let (mut body, mut notes, mut inside) = (
        Vec::new(),
        vec![(markup(html!("<div class=\"footnote\"><hr><ol>")), 0)],
        None,
    );
    for (event, at) in events {
        let event = match event {
            Event::Start(Tag::FootnoteDefinition(name)) => {
                markup(html!("<li id=\"fn:{}\">", &**inside.insert(name)))
            }
            Event::End(TagEnd::FootnoteDefinition) => {
                let closing = notes.pop_if(|(last, _)| *last == Event::End(TagEnd::Paragraph));
                notes.push((
                    markup(html!(
                        " <a href=\"#fnref:{}\" aria-label=\"Back to the text\">↩</a>",
                        inside.take().as_deref()
                    )),
                    at,
                ));
                notes.extend(closing.into_iter().chain([(markup(html!("</li>")), at)]));
                continue;
            }
            Event::FootnoteReference(name) => {
                let (number, uses) = known.entry(name.to_lowercase()).or_default();
                *uses += 1;
                markup(html!(
                    "<sup id=\"fnref{}:{}\"><a href=\"#fn:{}\">{}</a></sup>",
                    Some(*uses).filter(|&uses| uses > 1),
                    &*name,
                    &*name,
                    *number
                ))
            }
            other => other,
        };
        if inside.is_some() {
            &mut notes
        } else {
            &mut body
        }
        .push((event, at));
    }
    body.into_iter()
        .chain(notes)
        .chain([(markup(html!("</ol></div>")), 0)])
        .collect()
}
