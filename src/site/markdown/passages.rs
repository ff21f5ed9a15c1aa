//! Divides a page's text into the passages that a search can lead to.

use super::token::{Content, Piece, Token};
use crate::site::{literal, titles};
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

#[derive(Default)]
pub struct Passage {
    /// None at the top of the page.
    pub anchor: Option<String>,
    pub heading: String,
    /// Whether it is a tab or a fold below that heading.
    pub is_hidden_part: bool,
    pub text: String,
}

#[derive(Default)]
struct Passages {
    all: Vec<Passage>,
    current: usize,
    /// The passages to go back to, as tabs and folds end.
    outer: Vec<usize>,
    is_in_heading: bool,
}

pub(super) fn of(tokens: &[Token]) -> Vec<Passage> {
    let mut passages = Passages::default();
    passages.start(Passage::default());
    for token in tokens {
        match &token.content {
            Content::Parsed(event) => passages.event(event),
            Content::Finished { pieces, .. } => pieces.iter().for_each(|it| passages.piece(it)),
        }
    }
    let mut all = passages.all;
    for passage in &mut all {
        passage.heading = as_read(&passage.heading);
        passage.text = as_read(&passage.text);
    }
    all.retain(|passage| !passage.heading.is_empty() || !passage.text.is_empty());
    all
}

impl Passages {
    fn start(&mut self, passage: Passage) {
        self.current = self.all.len();
        self.all.push(passage);
    }

    fn event(&mut self, event: &Event) {
        match event {
            Event::Start(Tag::Heading { level, id, .. }) => {
                let anchor = id.as_deref().filter(|_| *level != HeadingLevel::H1);
                self.start_heading(anchor.map(Into::into));
            }
            Event::End(TagEnd::Heading(_)) => self.is_in_heading = false,
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. }) => {}
            Event::InlineHtml(tag) if !tag.starts_with("<br") => {}
            Event::Text(_) | Event::Code(_) | Event::InlineMath(_) => {
                self.write(titles::plain_text(event));
            }
            _ => self.write(" "),
        }
    }

    fn piece(&mut self, piece: &Piece) {
        match piece {
            Piece::Text(text) => self.write(text),
            Piece::HeadingStart { anchor } => self.start_heading(anchor.clone()),
            Piece::HeadingEnd => self.is_in_heading = false,
            Piece::HiddenStart { anchor } => {
                let heading = &self.all[self.current].heading;
                let passage = Passage {
                    anchor: Some(anchor.clone()),
                    heading: heading[..heading.floor_char_boundary(titles::LONGEST)].into(),
                    is_hidden_part: true,
                    text: String::new(),
                };
                self.outer.push(self.current);
                self.start(passage);
            }
            Piece::HiddenEnd => self.current = self.outer.pop().unwrap_or(self.current),
        }
    }

    fn start_heading(&mut self, anchor: Option<String>) {
        self.is_in_heading = true;
        self.start(Passage {
            anchor,
            ..Passage::default()
        });
    }

    fn write(&mut self, text: &str) {
        let passage = &mut self.all[self.current];
        match self.is_in_heading {
            true => passage.heading += text,
            false => passage.text += text,
        }
    }
}

/// With one space between words.
fn as_read(written: &str) -> String {
    let mut text = String::with_capacity(written.len());
    for word in literal::restored(written).split_ascii_whitespace() {
        text += word;
        text.push(' ');
    }
    text.pop();
    text
}
