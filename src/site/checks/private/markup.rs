//! The text in an HTML or XML file, both what is shown and what is not.

use super::decode::APART;
use crate::engine::link::State;
use crate::site::pattern::pattern;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use std::collections::BTreeSet;
use unicode_normalization::UnicodeNormalization;

pattern!(OUR_FILE = r"_clusterdocs/[a-z]+-[0-9a-f]{8}\.");

/// Beside headings, the elements at whose edges a word ends.
const BLOCKS: &[&str] = &[
    "article",
    "blockquote",
    "br",
    "dd",
    "details",
    "div",
    "dt",
    "figcaption",
    "footer",
    "label",
    "li",
    "nav",
    "p",
    "pre",
    "summary",
    "td",
    "th",
    "title",
];

#[derive(Default)]
pub struct Texts {
    /// What is shown, with nothing for a tag that can stand inside a word, such as emphasis.
    pub joined: String,
    /// The same with a space for each tag, as between the cells of a table.
    pub spaced: String,
    /// Attributes, comments, scripts and styles.
    pub unseen: String,
}

/// Whether a file of this name is markup.
pub fn is_markup(name: &str) -> bool {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    kind.subtype() == "html"
        || kind.subtype() == "xml"
        || kind.suffix().is_some_and(|suffix| suffix == "xml")
}

pub fn texts(html: &str) -> Texts {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reader = Reader::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::String(text) if !reader.in_code => {
                reader.texts.add_shown(&String::from_utf8_lossy(&text));
            }
            Token::String(text) | Token::Comment(text) => {
                reader.texts.add_unseen(&String::from_utf8_lossy(&text));
            }
            Token::StartTag(tag) => reader.start(&tag),
            Token::EndTag(tag) => reader.end(&tag.name),
            _ => {}
        }
    }
    reader.finish()
}

impl Texts {
    fn add_shown(&mut self, text: &str) {
        self.joined += text;
        self.spaced += text;
    }

    fn add_tag(&mut self, name: &[u8]) {
        self.spaced.push(' ');
        if is_heading(name) || BLOCKS.iter().any(|block| block.as_bytes() == name) {
            self.joined.push(' ');
        }
    }

    fn add_unseen(&mut self, text: &str) {
        self.unseen += text;
        self.unseen += APART;
    }
}

#[derive(Default)]
struct Reader {
    texts: Texts,
    in_code: bool,
    attribute_values: Vec<String>,
    heading: Option<OpenHeading>,
    /// Anchors made from a heading, such as `compute-nodes`. They say no more than it does.
    made_anchors: BTreeSet<String>,
}

struct OpenHeading {
    anchor: String,
    /// Where its text starts in `Texts::joined`.
    start: usize,
}

impl Reader {
    fn start(&mut self, tag: &StartTag<()>) {
        self.in_code = matches!(tag.name.as_slice(), b"script" | b"style");
        self.texts.add_tag(&tag.name);
        for (name, value) in &tag.attributes {
            let value = String::from_utf8_lossy(value).into_owned();
            if is_heading(&tag.name) && name.as_slice() == b"id" {
                self.heading = Some(OpenHeading {
                    anchor: value.clone(),
                    start: self.texts.joined.len(),
                });
            }
            // An icon's outline is a row of numbers, some of which look like addresses.
            if name.as_slice() != b"d" {
                self.attribute_values.push(value);
            }
        }
    }

    fn end(&mut self, name: &[u8]) {
        self.in_code = false;
        self.texts.add_tag(name);
        if is_heading(name)
            && let Some(OpenHeading { anchor, start }) = self.heading.take()
            && is_made_from(&anchor, &self.texts.joined[start..])
        {
            self.made_anchors.insert(anchor);
        }
    }

    /// Attributes come last, since a link to a heading can stand above it.
    fn finish(mut self) -> Texts {
        for value in &self.attribute_values {
            if !self.made_anchors.contains(value.trim_start_matches('#')) {
                self.texts.add_unseen(&text_of_attribute(value));
            }
        }
        self.texts
    }
}

fn is_heading(name: &[u8]) -> bool {
    matches!(name, [b'h', b'1'..=b'6'])
}

/// The anchor of a repeated heading ends in a number, as in `nodes_1`.
fn is_made_from(anchor: &str, heading: &str) -> bool {
    let heading = letters(heading);
    let is_repeat = anchor
        .rsplit_once('_')
        .is_some_and(|(stem, number)| number.parse::<u32>().is_ok() && letters(stem) == heading);
    is_repeat || letters(anchor) == heading
}

fn letters(text: &str) -> String {
    text.nfkd()
        .filter(char::is_ascii_alphanumeric)
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

fn text_of_attribute(value: &str) -> String {
    if let Some(text) = text_of_state(value) {
        text
    } else if value.contains('?') {
        // A query writes a space as `+`.
        format!("{value}{APART}{}", value.replace('+', " "))
    } else {
        // The hash in our files' names means nothing.
        OUR_FILE.replace_all(value, "").into_owned()
    }
}

/// A tool's state is read as the tool reads it, which unpacks it.
fn text_of_state(value: &str) -> Option<String> {
    let (address, fragment) = value.split_once('#').unwrap_or(("", value));
    if !fragment.split('&').any(|pair| pair.starts_with("cluster=")) {
        return None;
    }
    let state = State::from_fragment(fragment).ok()?;
    let mut parts = vec![address];
    for (key, value) in state.entries() {
        // That one is a hash too.
        if key != "policy" {
            parts.extend([key, value]);
        }
    }
    Some(parts.join(APART))
}
