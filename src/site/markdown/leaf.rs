//! Hands one leaf of the tree to pulldown-cmark.

use super::document::Document;
use super::token::Token;
use super::tree::{Prose, Spacing};
use super::{bold, leftovers, links, open_tags};
use crate::site::config::Extension;
use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

const OPTIONS: [(Extension, Options); 3] = [
    // The old kind takes a reference whose definition is in another leaf.
    (Extension::Footnotes, Options::ENABLE_OLD_FOOTNOTES),
    (Extension::Tilde, Options::ENABLE_STRIKETHROUGH),
    (Extension::Maths, Options::ENABLE_MATH),
];

/// In tight spacing, a paragraph loses its tags.
pub(super) fn tokens<'t>(
    document: &mut Document,
    prose: &'t Prose,
    spacing: Spacing,
) -> Vec<Token<'t>> {
    let mut options = Options::ENABLE_TABLES;
    for (extension, option) in OPTIONS {
        if document.has(extension) {
            options |= option;
        }
    }
    let defined_elsewhere = |link: BrokenLink| links::defined(document, &link);
    let parser =
        Parser::new_with_broken_link_callback(prose.text(), options, Some(defined_elsewhere));
    let mut tokens: Vec<Token> = TextMergeWithOffset::new(parser.into_offset_iter())
        .map(|(event, range)| Token::parsed(event, prose.origin_at(range.start)))
        .collect();
    drop_leading_space(&mut tokens);
    open_tags::show_unclosed(document, &mut tokens);
    leftovers::check_prose(document, prose, &tokens);
    let mut tokens = bold::pair_leftovers(prose.text(), tokens);
    if spacing == Spacing::Tight {
        let is_paragraph_tag = |token: &Token| {
            token.is(&Event::Start(Tag::Paragraph)) || token.is(&Event::End(TagEnd::Paragraph))
        };
        tokens.retain(|token| !is_paragraph_tag(token));
    }
    tokens
}

/// The tree puts one in front of text that must not start a block.
fn drop_leading_space(tokens: &mut Vec<Token>) {
    let Some(first) = tokens.get(1) else {
        return;
    };
    match first.as_text().and_then(|text| text.strip_prefix(' ')) {
        Some("") => _ = tokens.remove(1),
        Some(rest) => tokens[1] = Token::text(rest, first.origin),
        None => {}
    }
}
