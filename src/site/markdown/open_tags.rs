//! Tags that an author has left open, and that would hide text.

use super::document::Document;
use super::token::Token;
use crate::engine::finding::Severity;
use crate::site::html::html;
use crate::site::pattern::pattern;
use html5gum::{Token as HtmlToken, Tokenizer};
use pulldown_cmark::Event;
use regex::Captures;
use std::collections::BTreeSet;

pattern!(BARE_TAG = r"^<[A-Za-z][A-Za-z0-9_. -]*>$");
// Or text in which one does not count.
pattern!(
    DIVISION = r"(?is)<!--.*?(?:-->|\z)|<script.*?(?:</script|\z)|(?<opening><div[\s>])|(?<closing></div\s*>)"
);

/// Markdown inside one of these would be garbled, so it must end in the leaf where it starts.
const VERBATIM: &[&str] = &["pre", "script", "style", "textarea"];
/// Left open, one of these takes the rest of the page for its content.
const SWALLOWING: &[&str] = &[
    "iframe", "noscript", "select", "template", "title", "video", "xmp",
];
/// Elements that have no closing tag, or that authors leave open.
const OPEN_ENDED: &[&str] = &[
    "a", "b", "big", "br", "center", "code", "dd", "div", "dt", "em", "hr", "i", "li", "ol", "p",
    "small", "span", "strong", "sub", "sup", "td", "th", "tr", "u", "ul", "wbr",
];

/// For one leaf.
pub(super) fn show_unclosed(document: &mut Document, tokens: &mut [Token]) {
    let mut closed_below = BTreeSet::new();
    for token in tokens.iter_mut().rev() {
        let Some(Event::InlineHtml(tag)) = token.event() else {
            continue;
        };
        let name = name_of(tag);
        if tag.starts_with("</") {
            closed_below.insert(name);
        } else if VERBATIM.contains(&name.as_str()) && !closed_below.remove(&name) {
            let message = format!(
                "`<{name}>` is never closed, so it is shown as text; \
                 put it in backticks, or close it with `</{name}>`"
            );
            document.report(Severity::Warning, "unclosed", token.origin, message);
            *token = Token::text(tag.to_string(), token.origin);
        }
    }
}

/// A browser would hide `<prefix>`, which the author means as a gap to fill.
pub(super) fn show_placeholders<'t>(
    _: &mut Document,
    mut tokens: Vec<Token<'t>>,
) -> Vec<Token<'t>> {
    let closed = closed_in(&tokens);
    for token in &mut tokens {
        if let Some(Event::InlineHtml(tag)) = token.event()
            && !OPEN_ENDED.contains(&name_of(tag).as_str())
            && !closed.contains(&name_of(tag))
            && BARE_TAG.is_match(tag)
        {
            // As markup, so that a heading's anchor stays the one that MkDocs gives it.
            *token = Token::markup(html!("{}", &**tag), token.origin);
        }
    }
    tokens
}

/// A tag whose quote never ends would take in what follows, and a spare `</div>` would close a part
/// of the theme.
pub(super) fn contain<'t>(document: &mut Document, mut tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    let mut open_divisions = 0_usize;
    for token in &mut tokens {
        let Some(Event::Html(markup) | Event::InlineHtml(markup)) = token.event() else {
            continue;
        };
        if ends_inside_quotes(markup) {
            let message = "a quote in this tag is never closed, so the tag is shown as text";
            document.report(Severity::Warning, "unclosed", token.origin, message);
            *token = Token::markup(html!("<p>{}</p>", &**markup), token.origin);
        } else if markup.contains("div") {
            let kept = DIVISION.replace_all(markup, |found: &Captures| {
                open_divisions += usize::from(found.name("opening").is_some());
                match found.name("closing") {
                    Some(_) if open_divisions == 0 => return String::new(),
                    Some(_) => open_divisions -= 1,
                    None => {}
                }
                found[0].into()
            });
            *token = Token::parsed(Event::Html(kept.into_owned().into()), token.origin);
        }
    }
    tokens
}

fn ends_inside_quotes(markup: &str) -> bool {
    let is_cut_off =
        |token| matches!(token, Ok(HtmlToken::Error(why)) if *why == html5gum::Error::EofInTag);
    let has_spare_quote = !markup.matches('"').count().is_multiple_of(2);
    has_spare_quote && !markup.contains("<script") && Tokenizer::new(markup).any(is_cut_off)
}

/// Those of the elements that swallow a page which none of the author's tags closes.
pub(super) fn swallowing(tokens: &[Token]) -> Vec<&'static str> {
    let closed = closed_in(tokens);
    let names = SWALLOWING.iter().copied();
    names.filter(|name| !closed.contains(*name)).collect()
}

fn closed_in(tokens: &[Token]) -> BTreeSet<String> {
    let mut closed = BTreeSet::new();
    for token in tokens {
        if let Some(Event::Html(markup) | Event::InlineHtml(markup)) = token.event() {
            closed.extend(markup.split("</").skip(1).map(name_of));
        }
    }
    closed
}

fn name_of(tag: &str) -> String {
    let mut words = (tag.trim_start_matches(['<', '/'])).split([' ', '\t', '\n', '/', '>']);
    words.next().unwrap_or_default().to_ascii_lowercase()
}
