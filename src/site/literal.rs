//! Carries a policy's text through the Markdown stages as text.
//!
//! An escape would do in prose, but show in a code block. So each character that could be markup travels as a
//! private-use twin, which is turned back once all parsing is over.

use crate::widgets::html::html;
use std::borrow::Cow;

/// The twin of NUL; those of the other ASCII characters follow it.
const FIRST_TWIN: u32 = 0x10_ff00;

pub fn shielded(text: &str) -> String {
    let is_inside_word = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    let one = |(at, c): (usize, char)| {
        let is_harmless = match c {
            // Backticks mark code here, as in the policy's messages.
            '`' => !text.contains("``"),
            '/' | ',' | '(' | ')' | '@' | '%' | ';' => true,
            '_' => is_inside_word(at),
            // Extensions make a dash, an ellipsis or an icon of these.
            '.' | '-' => at > 0 && !text[at + 1..].starts_with(c),
            ':' => text[at + 1..].starts_with("//"),
            '#' | '?' | ' ' => at > 0,
            _ => c.is_ascii_alphanumeric() || !c.is_ascii(),
        };
        if is_harmless {
            c
        } else {
            char::from_u32(FIRST_TWIN + u32::from(c)).unwrap_or(c)
        }
    };
    text.char_indices().map(one).collect()
}

fn original(twin: char) -> Option<char> {
    u32::from(twin)
        .checked_sub(FIRST_TWIN)
        .and_then(char::from_u32)
        .filter(char::is_ascii)
}

fn restored_by(text: &str, write: fn(char) -> String) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(|c| original(c).is_some()) {
        return text.into();
    }
    text.chars()
        .map(|c| original(c).map_or_else(|| c.to_string(), write))
        .collect()
}

pub fn restored(text: &str) -> Cow<'_, str> {
    restored_by(text, String::from)
}

pub fn restored_in_html(html: &str) -> Cow<'_, str> {
    restored_by(html, |c| {
        if c == '\'' {
            "&#39;".into()
        } else {
            html!("{}", c.to_string()).into_string()
        }
    })
}
