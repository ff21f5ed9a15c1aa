//! The last touches: `[TOC]`, tables that scroll, maths, and a tool's own widget.

use super::document::{Document, Origin};
use super::token::Token;
use super::{headings, widget};
use crate::engine::link::State;
use crate::site::config::Extension;
use crate::site::html::{Html, html};
use crate::widgets::Setting;
use pulldown_cmark::{Event, Tag, TagEnd};

const OUTLINE_MARKER: &str = "[TOC]";
const PHRASE_WORDS: usize = 3;
const SENTENCE_WORDS: usize = 8;

pub(super) fn finish<'t>(document: &mut Document, tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    let mut out: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut table_start = 0;
    for token in tokens {
        let origin = token.origin;
        let markup = |markup| Token::markup(markup, origin);
        match token.event() {
            Some(Event::End(TagEnd::Paragraph)) if ends_in_marker(&out) => {
                out.truncate(out.len() - 2);
                out.push(markup(outline(document, origin)));
            }
            Some(Event::Start(Tag::Table(_))) => {
                out.extend([
                    markup(html!("<div class=\"scroll\" tabindex=\"0\">")),
                    token,
                ]);
                table_start = out.len();
            }
            Some(Event::End(TagEnd::Table)) => {
                out.insert(table_start, markup(columns(&out[table_start..])));
                out.extend([token, markup(html!("</div>"))]);
            }
            Some(Event::InlineMath(maths)) => {
                let span = html!("<span class=\"arithmatex\">\\({}\\)</span>", &**maths);
                out.push(markup(span));
            }
            Some(Event::DisplayMath(maths)) => {
                let span = html!("<span class=\"arithmatex\">\\[{}\\]</span>", &**maths);
                out.push(markup(span));
            }
            Some(Event::SoftBreak) if document.has(Extension::LineBreaks) => {
                out.push(Token::parsed(Event::HardBreak, origin));
            }
            _ => out.push(token),
        }
    }
    if let Some(tool) = document.page.tool {
        let markup = widget::render(document, tool, State::default(), Setting::OwnPage);
        out.push(Token::markup(markup, Origin::TOP));
    }
    out
}

/// Tells the style sheet which columns hold prose, so that they are not squeezed to a word a line.
fn columns(table: &[Token]) -> Html {
    let mut most_words: Vec<usize> = Vec::new();
    let ends_row =
        |it: &Token| it.is(&Event::End(TagEnd::TableRow)) || it.is(&Event::End(TagEnd::TableHead));
    for row in table.split(ends_row) {
        let cells = row.split(|token| token.is(&Event::Start(Tag::TableCell)));
        for (column, cell) in cells.skip(1).enumerate() {
            let texts = cell.iter().filter_map(Token::as_text);
            let words = texts
                .flat_map(str::split_ascii_whitespace)
                .take(SENTENCE_WORDS)
                .count();
            match most_words.get_mut(column) {
                Some(most) => *most = words.max(*most),
                None => most_words.push(words),
            }
        }
    }
    let column = |words: &usize| match *words {
        ..PHRASE_WORDS => html!("<col>"),
        PHRASE_WORDS..SENTENCE_WORDS => html!("<col class=\"phrases\">"),
        // Two columns fit on a phone.
        _ if most_words.len() <= 2 => html!("<col class=\"phrases\">"),
        _ => html!("<col class=\"sentences\">"),
    };
    html!(
        "<colgroup>{}</colgroup>",
        most_words.iter().map(column).collect::<Html>()
    )
}

fn ends_in_marker(tokens: &[Token]) -> bool {
    matches!(tokens, [.., start, text]
        if start.is(&Event::Start(Tag::Paragraph)) && text.as_text() == Some(OUTLINE_MARKER))
}

fn outline(document: &mut Document, origin: Origin) -> Html {
    if document.is_overgrown() {
        return Html::default();
    }
    let list = headings::outline(&document.out.headings);
    if !document.may_grow(list.as_str().len(), origin) {
        return Html::default();
    }
    html!("<div class=\"toc\">{}</div>", list)
}
