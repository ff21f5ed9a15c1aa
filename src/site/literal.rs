//! Carries a policy's text through the Markdown stages as text.
//!
//! An escape would do in prose, but show in a code block. So each character that could be markup
//! travels as a private-use twin, which is turned back once all parsing is over.

use crate::site::html::html;
use std::borrow::Cow;

/// The twin of NUL; those of the other ASCII characters follow it.
const FIRST_TWIN: u32 = 0x10_ff00;

pub fn shielded(text: &str) -> String {
    let shield = |(at, c)| if is_harmless(text, at, c) { c } else { twin(c) };
    text.char_indices().map(shield).collect()
}

pub fn restored(text: &str) -> Cow<'_, str> {
    restored_by(text, String::from)
}

pub fn restored_in_html(html: &str) -> Cow<'_, str> {
    restored_by(html, |c| match c {
        '\'' => "&#39;".into(),
        _ => html!("{}", c.to_string()).into_string(),
    })
}

/// Whether no stage takes `c`, which stands at `at`, for markup.
fn is_harmless(text: &str, at: usize, c: char) -> bool {
    let before = &text[..at];
    let after = &text[at + c.len_utf8()..];
    match c {
        // Backticks mark code here, as in the policy's messages.
        '`' => !text.contains("``"),
        '/' | ',' | '(' | ')' | '@' | '%' | ';' => true,
        '_' => before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric),
        // Extensions make a dash, an ellipsis or an icon of these.
        '.' | '-' => !before.is_empty() && !after.starts_with(c),
        ':' => after.starts_with("//"),
        '#' | '?' | ' ' => !before.is_empty(),
        _ => c.is_ascii_alphanumeric() || !c.is_ascii(),
    }
}

fn twin(original: char) -> char {
    char::from_u32(FIRST_TWIN + u32::from(original)).unwrap_or(original)
}

fn original(twin: char) -> Option<char> {
    let code = u32::from(twin).checked_sub(FIRST_TWIN)?;
    char::from_u32(code).filter(char::is_ascii)
}

fn restored_by(text: &str, write: fn(char) -> String) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(|c| original(c).is_some()) {
        return text.into();
    }
    let mut restored = String::with_capacity(text.len());
    for c in text.chars() {
        match original(c) {
            Some(original) => restored += &write(original),
            None => restored.push(c),
        }
    }
    restored.into()
}
