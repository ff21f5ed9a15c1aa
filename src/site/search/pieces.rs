//! Splits an article's HTML into the pieces that matter to a search.

use crate::site::markdown::WIDGET_END;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece<'h> {
    /// Its entities are not yet decoded.
    Text(&'h str),
    /// The title, `h1`, has no anchor: it stands for the top of the page.
    HeadingStart {
        anchor: Option<&'h str>,
    },
    HeadingEnd,
    /// No space follows this tag in the markup, yet a word ends there.
    WordEnd,
}

pub fn pieces(article: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut rest = article;
    while let Some((text, after)) = rest.split_once('<') {
        let (tag, after) = after.split_once('>').unwrap_or_default();
        let name = tag.split([' ', '\n']).next().unwrap_or_default();
        pieces.push(Piece::Text(text));
        pieces.extend(meaning(name, tag));
        rest = skip_unsearched(name, tag, after);
    }
    pieces
}

fn meaning<'h>(name: &str, tag: &'h str) -> Option<Piece<'h>> {
    match name {
        "h1" => Some(Piece::HeadingStart { anchor: None }),
        "h2" | "h3" | "h4" | "h5" | "h6" => Some(Piece::HeadingStart { anchor: id_in(tag) }),
        "/h1" | "/h2" | "/h3" | "/h4" | "/h5" | "/h6" => Some(Piece::HeadingEnd),
        "/td" | "/th" | "/label" | "/pre" => Some(Piece::WordEnd),
        _ => None,
    }
}

/// What follows a tag, without the element's content if that is no text of the page.
fn skip_unsearched<'h>(name: &str, tag: &str, after: &'h str) -> &'h str {
    let end = match name {
        "script" => "</script>",
        "style" => "</style>",
        "svg" => "</svg>",
        "div" if tag.contains("data-widget") => WIDGET_END,
        _ => return after,
    };
    after.split_once(end).map_or(after, |(_, rest)| rest)
}

fn id_in(tag: &str) -> Option<&str> {
    tag.split("id=\"").nth(1)?.split('"').next()
}
