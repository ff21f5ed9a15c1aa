//! `**Note:**text`, which Python-Markdown makes bold. CommonMark wants a space after punctuation.

use super::token::Token;
use crate::site::html::html;
use pulldown_cmark::Event;

const MARK: &str = "**";

/// Pairs the marks that pulldown-cmark has left as text in one leaf.
pub(super) fn pair_leftovers<'t>(source: &str, tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    let has_mark = |token: &Token| token.as_text().is_some_and(|text| text.contains(MARK));
    if !tokens.iter().any(has_mark) || source.contains("\\*") {
        return tokens;
    }
    let mut out: Vec<Token> = Vec::with_capacity(tokens.len());
    // For each open element: where a mark waits for its partner.
    let mut waiting: Vec<Option<usize>> = vec![None];
    for token in tokens {
        match token.event() {
            Some(Event::Start(_)) => waiting.push(None),
            Some(Event::End(_)) => _ = waiting.pop(),
            _ => {}
        }
        let (Some(text), Some(opening)) = (token.as_text(), waiting.last_mut()) else {
            out.push(token);
            continue;
        };
        let mut pieces = text.split(MARK);
        let mut before = pieces.next().unwrap_or_default();
        out.push(Token::text(before, token.origin));
        for after in pieces {
            let can_close = !before.ends_with([' ', '*', '/']);
            match opening
                .take_if(|start| can_close && (!before.is_empty() || *start + 2 < out.len()))
            {
                Some(start) => {
                    out[start] = Token::markup(html!("<strong>"), token.origin);
                    out.push(Token::markup(html!("</strong>"), token.origin));
                }
                None => {
                    *opening = (!after.starts_with([' ', '*', '/'])).then_some(out.len());
                    out.push(Token::text(MARK, token.origin));
                }
            }
            out.push(Token::text(after, token.origin));
            before = after;
        }
    }
    out
}
