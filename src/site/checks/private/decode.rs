//! The text that a reader, or a program, can get out of a published file.

use crate::engine::link::State;
use html5gum::{DefaultEmitter, Token, Tokenizer};
use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use serde_json::Value;
use std::sync::LazyLock;

static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|[nrt])").expect("a valid pattern"));
static OUR_FILE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"_clusterdocs/[a-z]+-[0-9a-f]{8}\.").expect("a valid pattern"));

/// Keeps two values from being read as one phrase.
const APART: &str = " | ";

/// The text as it stands, and with the escapes of URLs, JSON and HTML undone. Its lines stay where they are.
pub fn readings(text: &str) -> Vec<String> {
    let unescaped = ESCAPE.replace_all(text, |found: &Captures| {
        let code = found.get(1).or(found.get(2)).and_then(|digits| u32::from_str_radix(digits.as_str(), 16).ok());
        code.and_then(char::from_u32).filter(|c| !c.is_control()).unwrap_or(' ').to_string()
    });
    let unescaped = html_escape::decode_html_entities(&unescaped);
    let decoded = percent_decode_str(&unescaped.replace("%0A", " ")).decode_utf8_lossy().into_owned();
    if decoded == text { vec![decoded] } else { vec![text.into(), decoded] }
}

#[derive(Default)]
pub struct Page {
    /// What is shown, with nothing for a tag: emphasis can stand inside a word.
    pub joined: String,
    /// The same with a space for each tag, as between the cells of a table.
    pub spaced: String,
    /// Attributes, comments, scripts and styles.
    pub unseen: String,
}

pub fn page(html: &str) -> Page {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut page, mut in_code) = (Page::default(), false);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::String(text) if !in_code => {
                page.joined += &String::from_utf8_lossy(&text);
                page.spaced += &String::from_utf8_lossy(&text);
            }
            Token::String(text) | Token::Comment(text) => {
                page.unseen += &String::from_utf8_lossy(&text);
                page.unseen += APART;
            }
            Token::StartTag(tag) => {
                in_code = matches!(tag.name.as_slice(), b"script" | b"style");
                page.spaced.push(' ');
                // An icon's outline is a row of numbers, some of which look like addresses.
                for (_, value) in tag.attributes.iter().filter(|(name, _)| name.as_slice() != b"d") {
                    page.unseen += &attribute(&String::from_utf8_lossy(value));
                    page.unseen += APART;
                }
            }
            Token::EndTag(_) => {
                in_code = false;
                page.spaced.push(' ');
            }
            _ => {}
        }
    }
    page
}

/// A tool's state is read as the tool reads it, which unpacks it. The hash in our files' names means nothing.
fn attribute(value: &str) -> String {
    let (address, fragment) = value.split_once('#').unwrap_or(("", value));
    let is_state = fragment.split('&').any(|pair| pair.starts_with("cluster="));
    match is_state.then(|| State::from_fragment(fragment)) {
        Some(Ok(state)) => {
            let entries = state.entries().filter(|(key, _)| *key != "policy").flat_map(|(key, value)| [key, value]);
            [address].into_iter().chain(entries).collect::<Vec<_>>().join(APART)
        }
        _ if value.contains('?') => format!("{value}{APART}{}", value.replace('+', " ")),
        _ => OUR_FILE.replace_all(value, "").into_owned(),
    }
}

/// Every string in the value.
pub fn strings(value: &Value) -> String {
    let joined = |items: Vec<String>| items.join(APART);
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter().map(strings).collect()),
        Value::Object(table) => joined(table.values().map(strings).collect()),
        _ => String::new(),
    }
}
