//! Divides an article at its headings, and drops the markup.

use super::pieces::{Piece, pieces};
use crate::site::sources::Page;
use crate::site::urls;

/// Each section repeats this much of its page's title.
const TITLE_BYTES: usize = 200;

/// What a search can find.
pub struct Section {
    pub url: String,
    pub page_title: String,
    pub heading: String,
    pub text: String,
}

impl Section {
    fn new(page: &Page, anchor: Option<&str>, heading: &[Piece], body: &[Piece]) -> Self {
        let mut url = urls::encoded(&page.url);
        if let Some(anchor) = anchor {
            url += &format!("#{anchor}");
        }
        Self {
            url,
            page_title: page.title[..page.title.floor_char_boundary(TITLE_BYTES)].into(),
            heading: heading_text(heading),
            text: body_text(body),
        }
    }

    pub fn is_top_of_page(&self) -> bool {
        !self.url.contains('#')
    }
}

pub fn sections(page: &Page, article: &str) -> Vec<Section> {
    pieces(article)
        .chunk_by(|_, next| !matches!(next, Piece::HeadingStart { .. }))
        .map(|pieces| section(page, pieces))
        .filter(|section| !section.heading.is_empty() || !section.text.is_empty())
        .collect()
}

/// `pieces` run from one heading, or from the top of the page, to the next.
fn section(page: &Page, pieces: &[Piece]) -> Section {
    let [Piece::HeadingStart { anchor }, rest @ ..] = pieces else {
        return Section::new(page, None, &[], pieces);
    };
    let end = rest.iter().position(|&piece| piece == Piece::HeadingEnd);
    let (heading, body) = rest.split_at(end.unwrap_or(rest.len()));
    Section::new(page, *anchor, heading, body)
}

fn heading_text(pieces: &[Piece]) -> String {
    let mut html = String::new();
    for piece in pieces {
        if let Piece::Text(text) = piece {
            html += text;
        }
    }
    as_read(&html)
}

fn body_text(pieces: &[Piece]) -> String {
    let mut html = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(text) => html += text,
            Piece::WordEnd => html.push(' '),
            Piece::HeadingStart { .. } | Piece::HeadingEnd => {}
        }
    }
    as_read(&html)
}

/// With characters for entities, and one space between words.
fn as_read(html: &str) -> String {
    let mut text = String::with_capacity(html.len());
    for word in html_escape::decode_html_entities(html).split_ascii_whitespace() {
        text += word;
        text.push(' ');
    }
    text.pop();
    text
}
