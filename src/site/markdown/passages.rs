//! Divides a page's text into the passages that a search can lead to.

use super::token::{Content, Piece, Token};
use crate::site::{literal, titles};
use pulldown_cmark::{Event, Tag, TagEnd};
use std::mem;

#[derive(Default)]
pub struct Passage {
    /// None at the top of the page.
    pub anchor: Option<String>,
    /// Empty for a tab or a fold.
    pub heading: String,
    /// What a result calls it: the headings that lead to it, and the title of its tab or fold.
    pub trail: String,
    pub text: String,
}

#[derive(Default)]
struct Passages {
    all: Vec<Passage>,
    current: usize,
    /// The passages to go back to, as tabs and folds end.
    outer: Vec<usize>,
    /// Of the heading that is being read.
    level: Option<usize>,
    /// The last heading of the second level.
    chapter: String,
    awaits_title: bool,
    /// How many open elements keep their text out of the search.
    unsearched_depth: usize,
    is_unsearched_passage: bool,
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
        passage.trail = as_read(&passage.trail);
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
                self.start_heading(*level as usize, id.as_deref());
            }
            Event::End(TagEnd::Heading(_)) => self.end_heading(),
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
            Piece::HeadingStart { level, anchor } => self.start_heading(*level, anchor.as_deref()),
            Piece::HeadingEnd => self.end_heading(),
            Piece::HiddenStart { anchor } => {
                let trail = shortened(&self.all[self.current].trail).into();
                self.outer.push(self.current);
                self.awaits_title = true;
                self.start(Passage {
                    anchor: Some(anchor.clone()),
                    trail,
                    ..Passage::default()
                });
            }
            Piece::TitleEnd if mem::take(&mut self.awaits_title) => {
                let passage = &mut self.all[self.current];
                passage.trail = joined(&passage.trail, &passage.text);
            }
            Piece::TitleEnd => {}
            Piece::UnsearchedStart => self.unsearched_depth += 1,
            Piece::UnsearchedEnd => self.unsearched_depth = self.unsearched_depth.saturating_sub(1),
            Piece::UnsearchedPassage => {
                self.is_unsearched_passage = true;
                self.all[self.current].heading.clear();
            }
            Piece::HiddenEnd => self.current = self.outer.pop().unwrap_or(self.current),
        }
    }

    /// The title stands for the top of the page, and so needs no anchor.
    fn start_heading(&mut self, level: usize, anchor: Option<&str>) {
        self.level = Some(level);
        self.is_unsearched_passage = false;
        self.start(Passage {
            anchor: anchor.filter(|_| level > 1).map(Into::into),
            ..Passage::default()
        });
    }

    fn end_heading(&mut self) {
        let passage = &mut self.all[self.current];
        match self.level.take() {
            Some(1) | None => self.chapter.clear(),
            Some(2) => {
                self.chapter = shortened(&passage.heading).into();
                passage.trail.clone_from(&self.chapter);
            }
            Some(_) => passage.trail = joined(&self.chapter, &passage.heading),
        }
    }

    fn write(&mut self, text: &str) {
        if self.unsearched_depth > 0 || self.is_unsearched_passage {
            return;
        }
        let passage = &mut self.all[self.current];
        match self.level {
            Some(_) => passage.heading += text,
            None => passage.text += text,
        }
    }
}

fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(titles::LONGEST)]
}

fn joined(outer: &str, inner: &str) -> String {
    match outer.is_empty() {
        true => shortened(inner).into(),
        false => format!("{outer} › {}", shortened(inner)),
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
