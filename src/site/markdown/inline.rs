//! Extensions that work inside plain text. Each is a pattern and what replaces its matches.

use super::{Document, Events, Origin, icons, markup};
use crate::engine::finding::Severity;
use crate::site::attributes::Attributes;
use crate::site::html::{Html, html};
use crate::site::pattern::pattern;
use crate::site::titles::capitalised;
use pulldown_cmark::{Event, Tag, TagEnd};
use regex::{Captures, Regex};

pattern!(EMOJI = r":([a-z0-9_+-]+):(\{[^}\n]*\})?");
pattern!(KEYS = r#"\+\+((?:[A-Za-z0-9_-]+|"[^"]+")(?:\+(?:[A-Za-z0-9_-]+|"[^"]+"))*)\+\+"#);
pattern!(MARK = r"==([^ =](?:[^=]*[^ =])?)==");
pattern!(CARET = r"\^\^([^ ^](?:[^^]*[^ ^])?)\^\^|\^([^ ^\]]+)\^");
pattern!(TILDE = r"~([A-Za-z0-9+-]+)~");
pattern!(
    URL = r#"https?://[^ <>"]*[^ <>".,;:!?)']|[A-Za-z0-9._+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"#
);
pattern!(PUNCTUATION = r#"---|--|\.\.\.|([A-Za-z])'"#);

type Replace<'r> = &'r dyn Fn(&mut Document, &Captures, Origin) -> Option<Vec<Event<'static>>>;

fn wrapped(opening: Html, text: &str, closing: Html) -> Option<Vec<Event<'static>>> {
    Some(vec![
        markup(opening),
        Event::Text(text.to_owned().into()),
        markup(closing),
    ])
}

pub(super) fn decorate<'t>(document: &mut Document, mut events: Events<'t>) -> Events<'t> {
    // The extension, characters without which it cannot match, its pattern, and the replacement.
    let extensions: [(&str, &[char], &std::sync::LazyLock<Regex>, Replace); 7] = [
        ("magiclink", &[':', '@'], &URL, &|_, found, _| {
            Some(vec![markup(html!(
                "<a href=\"{}{}\">{}</a>",
                (!found[0].contains("://")).then_some("mailto:"),
                &found[0],
                &found[0]
            ))])
        }),
        ("emoji", &[':'], &EMOJI, &emoji),
        ("keys", &['+'], &KEYS, &|_, found, _| keys(&found[1])),
        ("mark", &['='], &MARK, &|_, found, _| {
            wrapped(html!("<mark>"), &found[1], html!("</mark>"))
        }),
        ("caret", &['^'], &CARET, &|_, found, _| {
            found.get(1).map_or_else(
                || wrapped(html!("<sup>"), &found[2], html!("</sup>")),
                |text| wrapped(html!("<ins>"), text.as_str(), html!("</ins>")),
            )
        }),
        ("tilde", &['~'], &TILDE, &|_, found, _| {
            wrapped(html!("<sub>"), &found[1], html!("</sub>"))
        }),
        ("smarty", &['-', '.', '\''], &PUNCTUATION, &|_, found, _| {
            Some(vec![Event::Text(
                found[0]
                    .replace("---", "—")
                    .replace("--", "–")
                    .replace("...", "…")
                    .replace('\'', "’")
                    .into(),
            )])
        }),
    ];
    for (name, triggers, pattern, replace) in extensions {
        if document.has(name) {
            events = each_match(
                document,
                events,
                &|text| text.contains(triggers).then(|| &**pattern),
                replace,
                name == "magiclink",
            );
        }
    }
    let mut terms = std::mem::take(&mut document.abbreviations);
    terms.sort_by_key(|(term, _)| std::cmp::Reverse(term.len()));
    let alternatives = terms
        .iter()
        .map(|(term, _)| regex::escape(term))
        .collect::<Vec<_>>()
        .join("|");
    if terms.is_empty() {
        return events;
    }
    let Ok(pattern) = Regex::new(&format!(r"(?-u:\b)(?:{alternatives})(?-u:\b)")) else {
        document.report(
            Severity::Warning,
            "limit",
            Origin(0, 1),
            "the page has too many abbreviations to mark them",
        );
        return events;
    };
    // Of two definitions, the first counts.
    let meanings: std::collections::BTreeMap<String, String> = terms.into_iter().rev().collect();
    let explain = |document: &mut Document, found: &Captures, origin| {
        let meaning = meanings
            .get(&found[0])
            .filter(|meaning| document.may_grow(meaning.len(), origin))?;
        wrapped(
            html!("<abbr title=\"{}\">", meaning),
            &found[0],
            html!("</abbr>"),
        )
    };
    each_match(document, events, &|_| Some(&pattern), &explain, false)
}

fn each_match<'t, 'p>(
    document: &mut Document,
    events: Events<'t>,
    pattern: &dyn Fn(&str) -> Option<&'p Regex>,
    replace: Replace,
    makes_links: bool,
) -> Events<'t> {
    let (mut out, mut shielded) = (Vec::with_capacity(events.len()), 0_usize);
    for (event, at) in events {
        match &event {
            Event::Start(Tag::Image { .. }) => shielded += 1,
            Event::End(TagEnd::Image) => shielded = shielded.saturating_sub(1),
            Event::Start(Tag::Link { .. }) if makes_links => shielded += 1,
            Event::End(TagEnd::Link) if makes_links => shielded = shielded.saturating_sub(1),
            Event::InlineHtml(tag)
                if makes_links && tag.starts_with("<a ") && !tag.ends_with("</a>") =>
            {
                shielded += 1
            }
            Event::InlineHtml(tag) if makes_links && tag.starts_with("</a>") => {
                shielded = shielded.saturating_sub(1)
            }
            Event::Text(text) if shielded == 0 => {
                let mut done = 0;
                for found in pattern(text)
                    .into_iter()
                    .flat_map(|pattern| pattern.captures_iter(text))
                {
                    let Some(replacement) = replace(document, &found, document.origin(at, 0))
                    else {
                        continue;
                    };
                    out.extend(
                        [Event::Text(
                            text[done..found.get_match().start()].to_owned().into(),
                        )]
                        .into_iter()
                        .chain(replacement)
                        .map(|event| (event, at)),
                    );
                    done = found.get_match().end();
                }
                if done > 0 {
                    out.push((Event::Text(text[done..].to_owned().into()), at));
                    continue;
                }
            }
            _ => {}
        }
        out.push((event, at));
    }
    out
}

fn emoji(document: &mut Document, found: &Captures, origin: Origin) -> Option<Vec<Event<'static>>> {
    let (name, braces) = (&found[1], found.get(2).map_or("", |braces| braces.as_str()));
    let (mut attributes, rest) =
        Attributes::leading(braces).unwrap_or((Attributes::default(), braces));
    let picture = match (icons::svg(name), emojis::get_by_shortcode(name)) {
        (Some(svg), _) => svg,
        (None, Some(emoji)) => html!("{}", emoji.as_str()),
        (None, None) => {
            ["material-", "fontawesome-", "octicons-", "simple-"]
                .iter()
                .find(|set| name.starts_with(**set))?;
            document.report(
                Severity::Note,
                "icon",
                origin,
                format!("the icon `{name}` is not built in, and is shown as a dot"),
            );
            html!("•")
        }
    };
    attributes.classes.insert(0, "twemoji".into());
    Some(vec![
        markup(html!("<span{}>{}</span>", attributes.html(), picture)),
        Event::Text(rest.to_owned().into()),
    ])
}

fn keys(combination: &str) -> Option<Vec<Event<'static>>> {
    let label = |key: &str| match key.to_lowercase().as_str() {
        _ if key.starts_with('"') => key.trim_matches('"').into(),
        "control" => "Ctrl".into(),
        "command" => "Cmd".into(),
        "escape" => "Esc".into(),
        "return" => "Enter".into(),
        "delete" => "Del".into(),
        other => other
            .trim_start_matches("arrow-")
            .split('-')
            .map(capitalised)
            .collect::<Vec<_>>()
            .join(" "),
    };
    let key = |(index, key): (usize, &str)| {
        wrapped(
            html!("{}<kbd>", (index > 0).then_some("+")),
            &label(key),
            html!("</kbd>"),
        )
    };
    Some(
        combination
            .split('+')
            .enumerate()
            .filter_map(key)
            .flatten()
            .collect(),
    )
}
