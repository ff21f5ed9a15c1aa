//! What the tree is flattened into, and the later stages rewrite.

use super::document::Origin;
use crate::site::html::Html;
use crate::site::titles;
use pulldown_cmark::Event;

pub struct Token<'t> {
    pub content: Content<'t>,
    pub origin: Origin,
}

pub enum Content<'t> {
    /// Any HTML in it is the author's.
    Parsed(Event<'t>),
    /// No later stage looks into it.
    Finished { markup: Html, pieces: Vec<Piece> },
}

/// What finished markup means to a search.
pub enum Piece {
    Text(String),
    HeadingStart {
        level: usize,
        anchor: Option<String>,
    },
    HeadingEnd,
    /// A tab or fold that stays shut unless a link names this anchor.
    HiddenStart {
        anchor: String,
    },
    /// The text since `HiddenStart` was the tab's or fold's title.
    TitleEnd,
    HiddenEnd,
    UnsearchedStart,
    UnsearchedEnd,
    /// All up to the next heading is kept out of the search.
    UnsearchedPassage,
}

impl<'t> Token<'t> {
    pub fn parsed(event: Event<'t>, origin: Origin) -> Self {
        Self {
            content: Content::Parsed(event),
            origin,
        }
    }

    pub fn text(text: impl Into<String>, origin: Origin) -> Self {
        Self::parsed(Event::Text(text.into().into()), origin)
    }

    /// Markup that holds nothing to search for.
    pub fn markup(markup: Html, origin: Origin) -> Self {
        Self::finished(markup, Vec::new(), origin)
    }

    pub fn piece(piece: Piece, origin: Origin) -> Self {
        Self::finished(Html::default(), vec![piece], origin)
    }

    pub fn finished(markup: Html, pieces: Vec<Piece>, origin: Origin) -> Self {
        Self {
            content: Content::Finished { markup, pieces },
            origin,
        }
    }

    /// Markup in which a reader sees this text.
    pub fn showing(markup: Html, text: impl Into<String>, origin: Origin) -> Self {
        Self::finished(markup, vec![Piece::Text(text.into())], origin)
    }

    pub fn event(&self) -> Option<&Event<'t>> {
        match &self.content {
            Content::Parsed(event) => Some(event),
            Content::Finished { .. } => None,
        }
    }

    pub fn is(&self, event: &Event) -> bool {
        self.event() == Some(event)
    }

    pub fn as_text(&self) -> Option<&str> {
        match self.event()? {
            Event::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn into_event(self) -> Event<'t> {
        match self.content {
            Content::Parsed(event) => event,
            Content::Finished { markup, .. } => Event::InlineHtml(markup.into_string().into()),
        }
    }
}

/// What a run of tokens shows, without any markup.
pub fn plain_text(tokens: &[Token]) -> String {
    let mut plain = String::new();
    for token in tokens {
        match &token.content {
            Content::Parsed(event) => plain += titles::plain_text(event),
            Content::Finished { pieces, .. } => {
                for piece in pieces {
                    if let Piece::Text(text) = piece {
                        plain += text;
                    }
                }
            }
        }
    }
    plain
}
