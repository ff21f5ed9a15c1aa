//! Extensions that work inside plain text. Each is a pattern and what replaces its matches.

use super::document::{Document, Origin};
use super::highlight;
use super::token::Token;
use crate::engine::finding::Severity;
use crate::site::attributes::Attributes;
use crate::site::config::Extension;
use crate::site::html::{Html, html};
use crate::site::icons;
use crate::site::pattern::pattern;
use crate::site::titles::capitalised;
use pulldown_cmark::{Event, Tag, TagEnd};
use regex::{Captures, Regex};
use std::cmp::Reverse;
use std::sync::LazyLock;

pattern!(EMOJI = r":([a-z0-9_+-]+):(\{[^}\n]*\})?");
pattern!(KEYS = r#"\+\+((?:[A-Za-z0-9_-]+|"[^"]+")(?:\+(?:[A-Za-z0-9_-]+|"[^"]+"))*)\+\+"#);
pattern!(MARK = r"==([^ =](?:[^=]*[^ =])?)==");
pattern!(CARET = r"\^\^([^ ^](?:[^^]*[^ ^])?)\^\^|\^([^ ^\]]+)\^");
pattern!(TILDE = r"~([A-Za-z0-9+-]+)~");
pattern!(
    URL = r#"https?://[^ <>"]*[^ <>".,;:!?)']|[A-Za-z0-9._+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"#
);
pattern!(PUNCTUATION = r#"---|--|\.\.\.|([A-Za-z])'"#);
pattern!(SYMBOL = r"\((?:tm|c|r)\)|\+/-|=/=|<?-+>|<-+");

const SYMBOLS: &[(&str, &str)] = &[
    ("(tm)", "™"),
    ("(c)", "©"),
    ("(r)", "®"),
    ("+/-", "±"),
    ("=/=", "≠"),
    ("-->", "→"),
    ("<--", "←"),
    ("<-->", "↔"),
];
const ICON_SETS: &[&str] = &["material-", "fontawesome-", "octicons-", "simple-"];

/// None leaves the match as it is.
type Replace = fn(&mut Document, &Captures, Origin) -> Option<Vec<Token<'static>>>;

struct Rule {
    extension: Extension,
    /// Text without one of these cannot match, and so never has the pattern compiled.
    triggers: &'static [char],
    pattern: &'static LazyLock<Regex>,
    replace: Replace,
}

const fn rule(
    extension: Extension,
    triggers: &'static [char],
    pattern: &'static LazyLock<Regex>,
    replace: Replace,
) -> Rule {
    Rule {
        extension,
        triggers,
        pattern,
        replace,
    }
}

static RULES: [Rule; 7] = [
    rule(Extension::Emoji, &[':'], &EMOJI, emoji),
    rule(Extension::Keys, &['+'], &KEYS, keys),
    rule(Extension::Mark, &['='], &MARK, mark),
    rule(Extension::Caret, &['^'], &CARET, caret),
    rule(Extension::Tilde, &['~'], &TILDE, subscript),
    rule(Extension::SmartSymbols, &['(', '/', '-'], &SYMBOL, symbol),
    rule(
        Extension::SmartPunctuation,
        &['-', '.', '\''],
        &PUNCTUATION,
        punctuation,
    ),
];

/// `magiclink`. It runs while links can still be told from the markup around them.
pub(super) fn link_bare_urls<'t>(
    document: &mut Document,
    tokens: Vec<Token<'t>>,
) -> Vec<Token<'t>> {
    if !document.has(Extension::MagicLinks) {
        return tokens;
    }
    let mut out = Vec::with_capacity(tokens.len());
    let mut depth = 0_usize;
    for token in tokens {
        match token.event() {
            Some(Event::Start(Tag::Link { .. } | Tag::Image { .. })) => depth += 1,
            Some(Event::InlineHtml(tag)) if tag.starts_with("<a ") => depth += 1,
            Some(Event::End(TagEnd::Link | TagEnd::Image)) => depth = depth.saturating_sub(1),
            Some(Event::InlineHtml(tag)) if tag.starts_with("</a>") => {
                depth = depth.saturating_sub(1);
            }
            Some(Event::End(TagEnd::Paragraph)) => depth = 0,
            _ => {}
        }
        match token.as_text() {
            Some(text) if depth == 0 && text.contains([':', '@']) => {
                replace_matches(document, token, &URL, link, &mut out);
            }
            _ => out.push(token),
        }
    }
    out
}

pub(super) fn decorate<'t>(document: &mut Document, mut tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    if document.has(Extension::InlineColours) {
        tokens.iter_mut().for_each(colour_code);
    }
    for rule in &RULES {
        if document.has(rule.extension) {
            let pattern = |text: &str| text.contains(rule.triggers).then(|| &**rule.pattern);
            tokens = each_match(document, tokens, pattern, rule.replace);
        }
    }
    explain_abbreviations(document, tokens)
}

/// `#!bash code`.
fn colour_code(token: &mut Token) {
    if let Some(Event::Code(text)) = token.event()
        && let Some((language, code)) = text.strip_prefix("#!").and_then(|it| it.split_once(' '))
        && language.chars().all(char::is_alphanumeric)
    {
        let markup = html!("<code>{}</code>", highlight::colour(language, code));
        *token = Token::showing(markup, code, token.origin);
    }
}

fn explain_abbreviations<'t>(document: &mut Document, tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    let terms = document.abbreviations.keys();
    let mut terms: Vec<String> = terms.map(|term| regex::escape(term)).collect();
    if terms.is_empty() {
        return tokens;
    }
    terms.sort_by_key(|term| Reverse(term.len()));
    let Ok(pattern) = Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", terms.join("|"))) else {
        let message = "the page has too many abbreviations to mark them";
        document.report(Severity::Warning, "limit", Origin::TOP, message);
        return tokens;
    };
    each_match(document, tokens, |_| Some(&pattern), abbreviation)
}

fn each_match<'t, 'p>(
    document: &mut Document,
    tokens: Vec<Token<'t>>,
    pattern_for: impl Fn(&str) -> Option<&'p Regex>,
    replace: Replace,
) -> Vec<Token<'t>> {
    let mut out = Vec::with_capacity(tokens.len());
    let mut image_depth = 0_usize;
    for token in tokens {
        match token.event() {
            Some(Event::Start(Tag::Image { .. })) => image_depth += 1,
            Some(Event::End(TagEnd::Image)) => image_depth = image_depth.saturating_sub(1),
            _ => {}
        }
        let text = token.as_text().filter(|_| image_depth == 0);
        match text.and_then(&pattern_for) {
            Some(pattern) => replace_matches(document, token, pattern, replace, &mut out),
            None => out.push(token),
        }
    }
    out
}

fn replace_matches<'t>(
    document: &mut Document,
    token: Token<'t>,
    pattern: &Regex,
    replace: Replace,
    out: &mut Vec<Token<'t>>,
) {
    let text = token.as_text().unwrap_or_default();
    let mut done = 0;
    for found in pattern.captures_iter(text) {
        if let Some(replacement) = replace(document, &found, token.origin) {
            let whole = found.get_match();
            out.push(Token::text(&text[done..whole.start()], token.origin));
            out.extend(replacement);
            done = whole.end();
        }
    }
    match done {
        0 => out.push(token),
        _ => out.push(Token::text(&text[done..], token.origin)),
    }
}

fn link(_: &mut Document, found: &Captures, origin: Origin) -> Option<Vec<Token<'static>>> {
    let address = &found[0];
    let scheme = (!address.contains("://")).then_some("mailto:");
    let markup = html!("<a href=\"{}{}\">{}</a>", scheme, address, address);
    Some(vec![Token::showing(markup, address, origin)])
}

fn wrapped(name: &str, text: &str, origin: Origin) -> Vec<Token<'static>> {
    vec![
        Token::markup(html!("<{}>", name), origin),
        Token::text(text, origin),
        Token::markup(html!("</{}>", name), origin),
    ]
}

fn mark(_: &mut Document, found: &Captures, origin: Origin) -> Option<Vec<Token<'static>>> {
    Some(wrapped("mark", &found[1], origin))
}

fn caret(_: &mut Document, found: &Captures, origin: Origin) -> Option<Vec<Token<'static>>> {
    Some(match found.get(1) {
        Some(inserted) => wrapped("ins", inserted.as_str(), origin),
        None => wrapped("sup", &found[2], origin),
    })
}

fn subscript(_: &mut Document, found: &Captures, origin: Origin) -> Option<Vec<Token<'static>>> {
    Some(wrapped("sub", &found[1], origin))
}

fn symbol(_: &mut Document, found: &Captures, origin: Origin) -> Option<Vec<Token<'static>>> {
    let (_, symbol) = SYMBOLS.iter().find(|(written, _)| *written == &found[0])?;
    Some(vec![Token::text(*symbol, origin)])
}

fn punctuation(_: &mut Document, found: &Captures, origin: Origin) -> Option<Vec<Token<'static>>> {
    let text = match &found[0] {
        "---" => "—".into(),
        "--" => "–".into(),
        "..." => "…".into(),
        _ => format!("{}’", &found[1]),
    };
    Some(vec![Token::text(text, origin)])
}

fn abbreviation(
    document: &mut Document,
    found: &Captures,
    origin: Origin,
) -> Option<Vec<Token<'static>>> {
    let opening = html!(
        "<abbr title=\"{}\">",
        document.abbreviations.get(&found[0])?
    );
    document.may_grow(opening.as_str().len(), origin).then(|| {
        vec![
            Token::markup(opening, origin),
            Token::text(&found[0], origin),
            Token::markup(html!("</abbr>"), origin),
        ]
    })
}

fn emoji(document: &mut Document, found: &Captures, origin: Origin) -> Option<Vec<Token<'static>>> {
    let name = &found[1];
    let braces = found.get(2).map_or("", |braces| braces.as_str());
    let (mut attributes, rest) =
        Attributes::leading(braces).unwrap_or((Attributes::default(), braces));
    let icon = icons::by_short_code(document.site.config, name);
    let picture = match (icon, emojis::get_by_shortcode(name)) {
        (Some(svg), _) => svg,
        (None, Some(emoji)) => html!("{}", emoji.as_str()),
        (None, None) => stand_in(document, name, origin)?,
    };
    attributes.classes.insert(0, "twemoji".into());
    let span = html!("<span{}>{}</span>", attributes.html(), picture);
    Some(vec![Token::markup(span, origin), Token::text(rest, origin)])
}

/// For a name that is meant as an icon.
fn stand_in(document: &mut Document, name: &str, origin: Origin) -> Option<Html> {
    ICON_SETS.iter().find(|set| name.starts_with(**set))?;
    let message = format!("the icon `{name}` is not built in, and is shown as a dot");
    document.report(Severity::Note, "icon", origin, message);
    Some(html!("•"))
}

fn keys(_: &mut Document, found: &Captures, origin: Origin) -> Option<Vec<Token<'static>>> {
    let mut tokens = Vec::new();
    for key in found[1].split('+') {
        if !tokens.is_empty() {
            tokens.push(Token::markup(html!("+"), origin));
        }
        tokens.extend(wrapped("kbd", &key_label(key), origin));
    }
    Some(tokens)
}

fn key_label(key: &str) -> String {
    match key.to_lowercase().as_str() {
        _ if key.starts_with('"') => key.trim_matches('"').into(),
        "control" => "Ctrl".into(),
        "command" => "Cmd".into(),
        "escape" => "Esc".into(),
        "return" => "Enter".into(),
        "delete" => "Del".into(),
        other => {
            let words = other.trim_start_matches("arrow-").split('-');
            words.map(capitalised).collect::<Vec<_>>().join(" ")
        }
    }
}
