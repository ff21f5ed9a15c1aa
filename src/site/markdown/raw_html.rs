//! The author's own HTML: its links are resolved, and its anchors and text are noted.

use super::document::{Document, Origin};
use super::token::{Piece, Token};
use super::{leftovers, links, open_tags};
use crate::engine::finding::Severity;
use crate::site::attributes::UNSEARCHED;
use crate::site::config::Extension;
use crate::site::html::Html;
use lol_html::html_content::{ContentType, Element, TextChunk, TextType};
use lol_html::{HandlerResult, RewriteStrSettings, doc_text, element, end_tag, rewrite_str};
use pulldown_cmark::Event;
use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

/// Each element that leads to a file, with the attribute that names it.
const LINKING: [(&str, &str); 4] = [
    ("a", "href"),
    ("img", "src"),
    ("source", "src"),
    ("video", "src"),
];
/// A word does not end at one of these.
const INLINE: &[&str] = &[
    "a", "abbr", "b", "code", "em", "i", "mark", "span", "strong",
];

pub(super) fn finish<'t>(document: &mut Document, mut tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    let unclosed = open_tags::swallowing(&tokens);
    // The element that keeps text out of the search, and that a later token closes.
    let mut unsearched: Option<String> = None;
    for token in &mut tokens {
        let Some(Event::Html(written) | Event::InlineHtml(written)) = token.event() else {
            continue;
        };
        let closed = unsearched.take_if(|name| written.contains(&format!("</{name}")));
        let is_bare_tag =
            matches!(token.event(), Some(Event::InlineHtml(it)) if !it.contains([' ', '\n']));
        if is_bare_tag && closed.is_none() {
            continue;
        }
        let (markup, mut reading) = read(document, written, token.origin, &unclosed);
        reading.pieces.extend(closed.map(|_| Piece::UnsearchedEnd));
        unsearched = unsearched.or(reading.unsearched);
        *token = Token::finished(markup, reading.pieces, token.origin);
    }
    tokens
}

/// What has been met so far. The handlers of closing tags share it.
#[derive(Default)]
struct Reading {
    pieces: Vec<Piece>,
    /// Of the current run of text, with its entities.
    text: String,
    code_depth: usize,
    /// The open element that keeps text out of the search.
    unsearched: Option<String>,
}

/// Finds the line of an offset. Offsets come in rising order.
struct Lines<'m> {
    markup: &'m str,
    offset: usize,
    origin: Origin,
}

impl Lines<'_> {
    fn origin_at(&mut self, offset: usize) -> Origin {
        let passed = self.markup.get(self.offset..offset).unwrap_or_default();
        self.origin.line += passed.matches('\n').count();
        self.offset += passed.len();
        self.origin
    }
}

struct Reader<'r, 'a> {
    document: &'r mut Document<'a>,
    lines: Lines<'r>,
    /// The elements that must be closed at once, if the page has them.
    unclosed: &'r [&'static str],
    reading: Rc<RefCell<Reading>>,
}

fn read(
    document: &mut Document,
    markup: &str,
    origin: Origin,
    unclosed: &[&'static str],
) -> (Html, Reading) {
    let reader = RefCell::new(Reader {
        document,
        lines: Lines {
            markup,
            offset: 0,
            origin,
        },
        unclosed,
        reading: Rc::default(),
    });
    let settings = RewriteStrSettings::new()
        .with_strict(false)
        .append_element_content_handler(element!("*", |it| reader.borrow_mut().element(it)))
        .append_document_content_handler(doc_text!(|it| {
            reader.borrow_mut().text(it);
            Ok(())
        }));
    let rewritten = rewrite_str(markup, settings).unwrap_or_else(|_| markup.into());
    (Html::trusted(rewritten), reader.into_inner().reading.take())
}

impl Reader<'_, '_> {
    fn element(&mut self, element: &mut Element) -> HandlerResult {
        let name = element.tag_name();
        let origin = self
            .lines
            .origin_at(element.source_location().bytes().start);
        if self.document.has(Extension::MarkdownInHtml) && element.has_attribute("markdown") {
            element.remove_attribute("markdown");
        }
        if self.unclosed.contains(&name.as_str()) {
            element.prepend(&format!("</{name}>"), ContentType::Html);
            let message = format!("`<{name}>` is never closed; end it with `</{name}>`");
            (self.document).report(Severity::Warning, "unclosed", origin, message);
        }
        let anchors = ["id", "name"].map(|attribute| element.get_attribute(attribute));
        let anchors = anchors.iter().flatten().map(|anchor| decoded(anchor));
        self.document.out.anchors.extend(anchors);
        if let Some((_, attribute)) = LINKING.iter().find(|(linking, _)| *linking == name)
            && let Some(written) = element.get_attribute(attribute)
            && let Some(url) = links::in_html(self.document, &decoded(&written), origin)
        {
            element.set_attribute(attribute, &url)?;
        }
        self.note_for_search(element, &name)
    }

    fn note_for_search(&mut self, element: &mut Element, name: &str) -> HandlerResult {
        let mut reading = self.reading.borrow_mut();
        if !INLINE.contains(&name) {
            reading.pieces.push(Piece::Text(" ".into()));
        }
        let on_end: fn(&mut Reading) = match name {
            _ if element.has_attribute(UNSEARCHED)
                && element.can_have_content()
                && reading.unsearched.is_none() =>
            {
                reading.unsearched = Some(name.into());
                reading.pieces.push(Piece::UnsearchedStart);
                |reading| {
                    reading.unsearched = None;
                    reading.pieces.push(Piece::UnsearchedEnd);
                }
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let anchor = element.get_attribute("id");
                let level = name[1..].parse().unwrap_or(1);
                reading.pieces.push(Piece::HeadingStart { level, anchor });
                |reading| reading.pieces.push(Piece::HeadingEnd)
            }
            "code" | "pre" => {
                reading.code_depth += 1;
                |reading| reading.code_depth -= 1
            }
            _ => return Ok(()),
        };
        let shared = Rc::clone(&self.reading);
        element.on_end_tag(end_tag!(move |_| {
            on_end(&mut shared.borrow_mut());
            Ok(())
        }))
    }

    fn text(&mut self, chunk: &TextChunk) {
        if chunk.text_type() != TextType::Data {
            return;
        }
        let mut reading = self.reading.borrow_mut();
        reading.text += chunk.as_str();
        if reading.code_depth == 0 && chunk.as_str().contains('{') {
            let mut offset = chunk.source_location().bytes().start;
            for line in chunk.as_str().split_inclusive('\n') {
                leftovers::check_template(self.document, line, self.lines.origin_at(offset));
                offset += line.len();
            }
        }
        if chunk.last_in_text_node() {
            let text = decoded(&mem::take(&mut reading.text));
            reading.pieces.push(Piece::Text(text));
        }
    }
}

fn decoded(markup: &str) -> String {
    html_escape::decode_html_entities(markup).into_owned()
}
