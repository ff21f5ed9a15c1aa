//! Heading anchors as Python-Markdown makes them, the outline, and an H1 for a page without one.

use super::{Document, Events, markup};
use crate::site::html::{Html, html};
use crate::site::titles;
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use std::collections::BTreeMap;
use unicode_normalization::UnicodeNormalization;

pub(super) fn plain_text(events: &[(Event, usize)]) -> String {
    events
        .iter()
        .map(|(event, _)| titles::plain_text(event))
        .collect()
}

pub(super) fn slug(text: &str, separator: &str) -> String {
    let kept: String = text
        .nfkd()
        .filter(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-') || c.is_ascii_whitespace())
        .collect();
    let mut slug = String::new();
    for c in kept.trim().chars() {
        if !c.is_whitespace() && !separator.contains(c) {
            slug.push(c.to_ascii_lowercase());
        } else if !slug.ends_with(separator) {
            slug += separator;
        }
    }
    slug
}

/// The slug that the site's `toc` options ask for. pymdownx's keeps other scripts' letters, and
/// every space.
fn configured_slug(document: &Document, text: &str) -> String {
    let options = document
        .site
        .config
        .extension("toc")
        .unwrap_or(&serde_json::Value::Null);
    let (separator, function) = (
        options["separator"].as_str().unwrap_or("-"),
        &options["slugify"],
    );
    if function.is_null() {
        return slug(text, separator);
    }
    let kept: String = text
        .trim()
        .nfc()
        .filter(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | ' '))
        .collect();
    if function.is_string() || function["kwds"]["case"].is_string() {
        kept.to_lowercase()
    } else {
        kept
    }
    .replace(' ', separator)
}

/// Each anchor in use, with the last suffix that was tried for it.
type Taken = BTreeMap<String, u64>;

/// `x`, `x_1`, `x_2`; and `x_2` for a second `x_1`.
fn unique(wanted: String, taken: &mut Taken) -> String {
    let (stem, number) = wanted
        .rsplit_once('_')
        .and_then(|(stem, number)| Some((stem, u64::from(number.parse::<u32>().ok()?))))
        .unwrap_or((&wanted, 0));
    let (mut anchor, mut number) = (
        wanted.clone(),
        number.max(taken.get(&wanted).copied().unwrap_or(0)),
    );
    while anchor.is_empty() || taken.contains_key(&anchor) {
        number += 1;
        anchor = format!("{stem}_{number}");
    }
    taken.extend([(anchor.clone(), 0), (wanted, number)]);
    anchor
}

fn permalink(anchor: &str) -> Html {
    html!(
        "<a class=\"headerlink\" href=\"#{}\" aria-label=\"Link to this section\"></a>",
        anchor
    )
}

pub(super) fn anchor<'t>(document: &mut Document, events: Events<'t>) -> Events<'t> {
    let explicit = events.iter().filter_map(|(event, _)| match event {
        Event::Start(Tag::Heading { id, .. }) => id.as_deref(),
        Event::InlineHtml(tag) if document.has("attr_list") => {
            tag.strip_prefix("<a id=\"")?.strip_suffix("\">")
        }
        _ => None,
    });
    let mut taken: Taken = explicit.map(|anchor| (anchor.to_owned(), 0)).collect();
    let has_title = events.iter().any(|(event, _)| {
        matches!(
            event,
            Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            })
        ) || matches!(event, Event::Html(tag) if tag.contains("<h1"))
    });
    let mut out: Events = (!has_title)
        .then(|| (markup(html!("<h1>{}</h1>", document.page.title)), 0))
        .into_iter()
        .collect();
    let mut start = 0;
    for (event, at) in events {
        match event {
            Event::Start(Tag::Heading { .. }) => start = out.len(),
            Event::End(TagEnd::Heading(level)) => {
                let text = plain_text(&out[start..]);
                if let Event::Start(Tag::Heading { id, .. }) = &mut out[start].0 {
                    let anchor = id
                        .get_or_insert_with(|| {
                            unique(configured_slug(document, &text), &mut taken).into()
                        })
                        .to_string();
                    if level != HeadingLevel::H1 {
                        out.push((markup(permalink(&anchor)), at));
                        if !text.trim().is_empty() {
                            document.out.headings.push((level as usize, anchor, text));
                        }
                    }
                }
            }
            _ => {}
        }
        out.push((event, at));
    }
    out
}
