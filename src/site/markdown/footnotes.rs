//! Footnotes with Python-Markdown's ids, numbered as they are defined and listed at the end.

use super::document::{Document, Origin};
use super::token::Token;
use crate::site::html::html;
use pulldown_cmark::{Event, Tag, TagEnd};
use std::collections::BTreeMap;

struct Footnote {
    /// As its definition spells it.
    name: String,
    number: usize,
    uses: usize,
}

/// By name, in lower case.
type Known = BTreeMap<String, Footnote>;

pub(super) fn gather<'t>(document: &mut Document, tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    let mut known = defined_in(&tokens);
    let mut body = Vec::with_capacity(tokens.len());
    let mut notes = Vec::new();
    // The definitions that are being read, each with its name and its tokens.
    let mut open: Vec<(String, Vec<Token>)> = Vec::new();
    for mut token in tokens {
        match token.event() {
            Some(Event::Start(Tag::FootnoteDefinition(name))) => {
                open.push((name.to_string(), Vec::new()));
                continue;
            }
            Some(Event::End(TagEnd::FootnoteDefinition)) => {
                notes.extend(open.pop());
                continue;
            }
            Some(Event::FootnoteReference(name)) => {
                token = reference(document, name, &mut known, token.origin);
            }
            _ => {}
        }
        match open.last_mut() {
            Some((_, content)) => content.push(token),
            None => body.push(token),
        }
    }
    if !notes.is_empty() {
        let opening = html!("<div class=\"footnote\"><hr><ol>");
        body.push(Token::markup(opening, Origin::TOP));
        for (name, content) in notes {
            // A second definition of a name has no uses.
            let uses = known.remove(&name.to_lowercase()).map_or(0, |it| it.uses);
            body.extend(note(document, &name, uses, content));
        }
        body.push(Token::markup(html!("</ol></div>"), Origin::TOP));
    }
    body
}

fn defined_in(tokens: &[Token]) -> Known {
    let mut known = Known::new();
    for token in tokens {
        if let Some(Event::Start(Tag::FootnoteDefinition(name))) = token.event() {
            let footnote = Footnote {
                name: name.to_string(),
                number: known.len() + 1,
                uses: 0,
            };
            known.entry(name.to_lowercase()).or_insert(footnote);
        }
    }
    known
}

fn reference(
    document: &mut Document,
    name: &str,
    known: &mut Known,
    origin: Origin,
) -> Token<'static> {
    let Some(footnote) = known.get_mut(&name.to_lowercase()) else {
        return Token::text(format!("[^{name}]"), origin);
    };
    footnote.uses += 1;
    let anchor = anchor_of_use(&footnote.name, footnote.uses);
    let markup = html!(
        "<sup id=\"{}\"><a href=\"#fn:{}\">{}</a></sup>",
        anchor,
        footnote.name,
        footnote.number
    );
    document.out.anchors.insert(anchor);
    Token::markup(markup, origin)
}

/// Uses count from 1.
fn anchor_of_use(name: &str, number: usize) -> String {
    match number {
        1 => format!("fnref:{name}"),
        _ => format!("fnref{number}:{name}"),
    }
}

fn note<'t>(
    document: &mut Document,
    name: &str,
    uses: usize,
    mut content: Vec<Token<'t>>,
) -> Vec<Token<'t>> {
    let anchor = format!("fn:{name}");
    let opening = html!("<li id=\"{}\">", anchor);
    document.out.anchors.insert(anchor);
    let way_back = |number| {
        let anchor = anchor_of_use(name, number);
        html!(
            " <a href=\"#{}\" aria-label=\"Back to the text\">↩</a>",
            anchor
        )
    };
    let paragraph_end = content.pop_if(|last| last.is(&Event::End(TagEnd::Paragraph)));
    content.insert(0, Token::markup(opening, Origin::TOP));
    content.push(Token::markup(
        (1..=uses).map(way_back).collect(),
        Origin::TOP,
    ));
    content.extend(paragraph_end);
    content.push(Token::markup(html!("</li>"), Origin::TOP));
    content
}
