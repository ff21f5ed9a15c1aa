//! Heading anchors as Python-Markdown makes them, the outline, and an H1 for a page without one.

use super::document::{Document, Origin};
use super::token::{Content, Piece, Token, plain_text};
use crate::site::config::{SlugLetters, Slugs};
use crate::site::html::{Html, html};
use crate::site::literal;
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use std::collections::BTreeMap;
use unicode_normalization::UnicodeNormalization;

/// One from the second level down.
pub struct Heading {
    pub level: usize,
    pub anchor: String,
    pub text: String,
}

/// A list of the two highest levels.
pub fn outline(headings: &[Heading]) -> Html {
    let top = headings.iter().map(|it| it.level).min().unwrap_or(0);
    let mut items = Html::default();
    for heading in headings.iter().filter(|heading| heading.level <= top + 1) {
        items.push(html!(
            "<li{}><a href=\"#{}\">{}</a></li>",
            (heading.level > top).then(|| html!(" class=\"sub\"")),
            heading.anchor,
            heading.text
        ));
    }
    html!("<ul>{}</ul>", items)
}

pub(super) fn ascii_slug(text: &str, separator: &str) -> String {
    let is_kept =
        |c: &char| c.is_ascii_alphanumeric() || "_-".contains(*c) || c.is_ascii_whitespace();
    let kept: String = text.nfkd().filter(is_kept).collect();
    let mut slug = String::new();
    for c in kept.trim().chars() {
        if !c.is_whitespace() && !separator.contains(c) {
            slug.push(c.to_ascii_lowercase());
        } else if !slug.ends_with(separator) {
            slug += separator;
        }
    }
    slug
}

/// pymdownx's slugs keep other scripts' letters, and every space.
fn slug(text: &str, Slugs { separator, letters }: &Slugs) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || "_- ".contains(*c);
    let kept = || text.trim().nfc().filter(is_kept).collect::<String>();
    match letters {
        SlugLetters::Ascii => ascii_slug(text, separator),
        SlugLetters::AnyInLowerCase => kept().to_lowercase().replace(' ', separator),
        SlugLetters::Any => kept().replace(' ', separator),
    }
}

/// Each anchor in use, with the last suffix that was tried for it.
type Taken = BTreeMap<String, u64>;

/// `x`, `x_1`, `x_2`; and `x_2` for a second `x_1`.
fn unique(wanted: String, taken: &mut Taken) -> String {
    let (stem, own_number) = wanted
        .rsplit_once('_')
        .and_then(|(stem, number)| Some((stem, u64::from(number.parse::<u32>().ok()?))))
        .unwrap_or((&wanted, 0));
    let mut number = own_number.max(taken.get(&wanted).copied().unwrap_or(0));
    let mut anchor = wanted.clone();
    while anchor.is_empty() || taken.contains_key(&anchor) {
        number += 1;
        anchor = format!("{stem}_{number}");
    }
    taken.extend([(anchor.clone(), 0), (wanted, number)]);
    anchor
}

pub(super) fn anchor<'t>(document: &mut Document, tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    let explicit = document.out.anchors.iter();
    let mut taken: Taken = explicit.map(|anchor| (anchor.clone(), 0)).collect();
    let mut out = Vec::with_capacity(tokens.len());
    // A page's own template decides where its title goes.
    if !tokens.iter().any(is_title) {
        document.out.lacks_title = true;
        let pieces = vec![
            Piece::HeadingStart {
                level: 1,
                anchor: None,
            },
            Piece::Text(document.page.title.clone()),
            Piece::HeadingEnd,
        ];
        out.push(Token::finished(Html::default(), pieces, Origin::TOP));
    }
    let mut start = 0;
    for token in tokens {
        match token.event() {
            Some(Event::Start(Tag::Heading { .. })) => start = out.len(),
            Some(Event::End(TagEnd::Heading(_))) => {
                let link = finish(document, &mut out[start..], &mut taken);
                out.extend(link.map(|link| Token::markup(link, token.origin)));
            }
            _ => {}
        }
        out.push(token);
    }
    out
}

fn is_title(token: &Token) -> bool {
    match token.event() {
        Some(Event::Start(Tag::Heading { level, .. })) => *level == HeadingLevel::H1,
        Some(Event::Html(markup) | Event::InlineHtml(markup)) => markup.contains("<h1"),
        _ => false,
    }
}

/// Gives a heading its anchor. Returns the link to it, which a title does not get.
fn finish(document: &mut Document, heading: &mut [Token], taken: &mut Taken) -> Option<Html> {
    let text = literal::restored(&plain_text(heading)).into_owned();
    let Content::Parsed(Event::Start(Tag::Heading { id, level, .. })) =
        &mut heading.first_mut()?.content
    else {
        return None;
    };
    let slugs = &document.site.config.extensions.slugs;
    let anchor = id.get_or_insert_with(|| unique(slug(&text, slugs), taken).into());
    document.out.anchors.insert(anchor.to_string());
    if *level == HeadingLevel::H1 {
        return None;
    }
    if !text.trim().is_empty() {
        document.out.headings.push(Heading {
            level: *level as usize,
            anchor: anchor.to_string(),
            text,
        });
    }
    Some(html!(
        "<a class=\"headerlink\" href=\"#{}\" aria-label=\"Link to this section\"></a>",
        &**anchor
    ))
}
