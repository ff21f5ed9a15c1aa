//! The text that a reader, or a program, can get out of a published file.

use crate::engine::link::State;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use serde_json::Value;
use std::collections::BTreeSet;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(/)|[nrt])").expect("a valid pattern")
});
static COLOUR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e))\[[0-9;]*[A-Za-z]").expect("a valid pattern")
});
static OUR_FILE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"_clusterdocs/[a-z]+-[0-9a-f]{8}\.").expect("a valid pattern"));

/// Keeps two values from being read as one phrase.
const APART: &str = " | ";

/// The text as it stands, and without a terminal's colours and the escapes of URLs, JSON and HTML. Its lines stay
/// where they are.
pub fn readings(text: &str) -> Vec<String> {
    let colourless = COLOUR.replace_all(text, "");
    let unescaped = ESCAPE.replace_all(&colourless, |found: &Captures| {
        if let Some(slash) = found.get(3) {
            return slash.as_str().into();
        }
        let code = found
            .get(1)
            .or(found.get(2))
            .and_then(|digits| u32::from_str_radix(digits.as_str(), 16).ok());
        code.and_then(char::from_u32)
            .filter(|c| !c.is_control())
            .unwrap_or(' ')
            .to_string()
    });
    let unescaped = html_escape::decode_html_entities(&unescaped);
    let decoded = percent_decode_str(&unescaped.replace("%0A", " "))
        .decode_utf8_lossy()
        .into_owned();
    if decoded == text {
        vec![decoded]
    } else {
        vec![text.into(), decoded]
    }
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

#[derive(Default)]
struct Reader {
    page: Page,
    in_code: bool,
    values: Vec<String>,
    /// The anchor of the open heading, and where its text starts.
    heading: Option<(String, usize)>,
    /// Anchors made from a heading, such as `compute-nodes`. They say no more than the heading does.
    made_anchors: BTreeSet<String>,
}

fn is_heading(name: &[u8]) -> bool {
    matches!(name, [b'h', b'1'..=b'6'])
}

impl Reader {
    fn start(&mut self, tag: &StartTag<()>) {
        self.in_code = matches!(tag.name.as_slice(), b"script" | b"style");
        self.page.spaced.push(' ');
        for (name, value) in &tag.attributes {
            let value = String::from_utf8_lossy(value).into_owned();
            if is_heading(&tag.name) && name.as_slice() == b"id" {
                self.heading = Some((value.clone(), self.page.joined.len()));
            }
            // An icon's outline is a row of numbers, some of which look like addresses.
            if name.as_slice() != b"d" {
                self.values.push(value);
            }
        }
    }

    fn end(&mut self, name: &[u8]) {
        self.in_code = false;
        self.page.spaced.push(' ');
        let letters = |text: &str| {
            text.nfkd()
                .filter(char::is_ascii_alphanumeric)
                .collect::<String>()
                .to_lowercase()
        };
        if let Some((anchor, start)) = self.heading.take_if(|_| is_heading(name)) {
            let unnumbered = anchor
                .rsplit_once('_')
                .filter(|(_, number)| number.parse::<u32>().is_ok());
            let text = letters(&self.page.joined[start..]);
            if text == letters(&anchor) || unnumbered.is_some_and(|(stem, _)| text == letters(stem))
            {
                self.made_anchors.insert(anchor);
            }
        }
    }
}

pub fn page(html: &str) -> Page {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reader = Reader::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::String(text) if !reader.in_code => {
                reader.page.joined += &String::from_utf8_lossy(&text);
                reader.page.spaced += &String::from_utf8_lossy(&text);
            }
            Token::String(text) | Token::Comment(text) => {
                reader.page.unseen += &String::from_utf8_lossy(&text);
                reader.page.unseen += APART;
            }
            Token::StartTag(tag) => reader.start(&tag),
            Token::EndTag(tag) => reader.end(&tag.name),
            _ => {}
        }
    }
    for value in reader
        .values
        .iter()
        .filter(|value| !reader.made_anchors.contains(value.trim_start_matches('#')))
    {
        reader.page.unseen += &attribute(value);
        reader.page.unseen += APART;
    }
    reader.page
}

/// A tool's state is read as the tool reads it, which unpacks it. The hash in our files' names means nothing.
fn attribute(value: &str) -> String {
    let (address, fragment) = value.split_once('#').unwrap_or(("", value));
    let is_state = fragment.split('&').any(|pair| pair.starts_with("cluster="));
    match is_state.then(|| State::from_fragment(fragment)) {
        Some(Ok(state)) => {
            let entries = state
                .entries()
                .filter(|(key, _)| *key != "policy")
                .flat_map(|(key, value)| [key, value]);
            [address]
                .into_iter()
                .chain(entries)
                .collect::<Vec<_>>()
                .join(APART)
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
