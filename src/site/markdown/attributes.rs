//! `attr_list`: `{ .class #id key="value" }` after a link, image, code, heading, paragraph, item or
//! cell.

use super::document::Document;
use super::token::{Content, Piece, Token, plain_text};
use crate::site::attributes::Attributes;
use crate::site::config::Extension;
use crate::site::html::{Html, html};
use pulldown_cmark::{Event, Tag, TagEnd};

pub(super) fn apply<'t>(document: &mut Document, tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    if !document.has(Extension::Attributes) {
        return tokens;
    }
    let mut out: Vec<Token> = Vec::with_capacity(tokens.len());
    // Where each open element starts, and the one that has just ended.
    let mut open = Vec::new();
    let mut ended = None;
    for mut token in tokens {
        let just_ended = ended.take();
        match token.event() {
            Some(Event::Start(_)) => open.push(out.len()),
            Some(Event::Code(_)) => ended = Some(out.len()),
            Some(Event::End(end)) => {
                ended = open.pop();
                if let Some(start) = ended.filter(|_| takes_trailing(*end)) {
                    document.out.anchors.extend(on_block(&mut out, start));
                }
            }
            Some(Event::Text(text)) => {
                if let Some(start) = just_ended
                    && let Some((attributes, rest)) = Attributes::leading(text)
                    && on_inline(&mut out, start, &attributes)
                {
                    document.out.anchors.extend(attributes.id);
                    token = Token::text(rest, token.origin);
                }
            }
            _ => {}
        }
        out.push(token);
    }
    out
}

fn takes_trailing(end: TagEnd) -> bool {
    matches!(
        end,
        TagEnd::Paragraph
            | TagEnd::Heading(_)
            | TagEnd::TableCell
            | TagEnd::Item
            | TagEnd::DefinitionListTitle
            | TagEnd::DefinitionListDefinition
    )
}

/// Rewrites the element that starts at this token and ends the list. Returns whether it could.
fn on_inline(out: &mut Vec<Token>, start: usize, attributes: &Attributes) -> bool {
    let titled = |title: &str| (!title.is_empty()).then(|| html!(" title=\"{}\"", title));
    let more = attributes.html();
    let origin = out[start].origin;
    let (opening, closing) = match out[start].event() {
        Some(Event::Start(Tag::Link {
            dest_url, title, ..
        })) => {
            let href = (!dest_url.is_empty()).then(|| html!(" href=\"{}\"", &**dest_url));
            (html!("<a{}{}{}>", href, titled(title), more), html!("</a>"))
        }
        Some(Event::Start(Tag::Emphasis)) => (html!("<em{}>", more), html!("</em>")),
        Some(Event::Start(Tag::Strong)) => (html!("<strong{}>", more), html!("</strong>")),
        Some(Event::Code(code)) => {
            let markup = html!("<code{}>{}</code>", more, &**code);
            out[start] = Token::showing(markup, code.to_string(), origin);
            return true;
        }
        Some(Event::Start(Tag::Image {
            dest_url, title, ..
        })) => {
            let image = html!(
                "<img src=\"{}\" alt=\"{}\"{}{}>",
                &**dest_url,
                plain_text(&out[start..]),
                titled(title),
                more
            );
            out.truncate(start);
            out.push(Token::markup(image, origin));
            return true;
        }
        _ => return false,
    };
    out[start] = Token::markup(opening, origin);
    out.pop();
    out.push(Token::markup(closing, origin));
    true
}

/// Moves the attributes that end the list to the block that starts at this token. Returns their id.
fn on_block(out: &mut Vec<Token>, start: usize) -> Option<String> {
    let [.., above, last] = &out[start..] else {
        return None;
    };
    let (before, attributes) = Attributes::trailing(last.as_text()?)?;
    let has_own_line = before.is_empty() && above.is(&Event::SoftBreak);
    let origin = last.origin;
    let rest = Token::text(before, origin);
    let tag = |name| Token::showing(html!("<{}{}>", name, attributes.html()), " ", origin);
    let mut closing = Html::default();
    let is_heading = matches!(out[start].event(), Some(Event::Start(Tag::Heading { .. })));
    match &mut out[start].content {
        Content::Parsed(Event::Start(Tag::Heading {
            id, classes, attrs, ..
        })) => {
            *id = attributes.id.clone().map(Into::into);
            classes.extend(attributes.classes.iter().cloned().map(Into::into));
            let pairs = attributes.pairs.iter().cloned();
            attrs.extend(pairs.map(|(key, value)| (key.into(), Some(value.into()))));
        }
        Content::Parsed(Event::Start(Tag::TableCell)) => {
            out.insert(start + 1, tag("span"));
            closing = html!("</span>");
        }
        Content::Parsed(Event::Start(Tag::DefinitionListTitle)) => out[start] = tag("dt"),
        _ if !has_own_line => return None,
        Content::Parsed(Event::Start(Tag::Paragraph)) => out[start] = tag("p"),
        Content::Parsed(Event::Start(Tag::Item)) => out[start] = tag("li"),
        _ => out[start] = tag("dd"),
    }
    out.pop();
    out.extend([rest, Token::markup(closing, origin)]);
    if attributes.is_unsearched() && is_heading {
        out.push(Token::piece(Piece::UnsearchedPassage, origin));
    } else if attributes.is_unsearched() {
        out.insert(start + 1, Token::piece(Piece::UnsearchedStart, origin));
        out.push(Token::piece(Piece::UnsearchedEnd, origin));
    }
    attributes.id
}
