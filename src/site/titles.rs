//! A page's title, which the navigation needs before any page is rendered.

use super::attributes::Attributes;
use super::pattern::pattern;
use super::{urls, yaml};
use pulldown_cmark::{Event, Parser};
use serde_json::Value;

pattern!(ICON = r":(?:material|fontawesome|octicons|simple)-[a-z0-9-]+:");

/// In bytes: how much of a title is repeated where it heads a search result.
pub const LONGEST: usize = 200;

/// From the front matter, else from the heading that opens the page, else from its file's name.
pub fn of_page(source: &str, meta: &Value, text: &str) -> String {
    let given = yaml::text_of(&meta["title"]);
    if !given.is_empty() {
        return given;
    }
    // A template is not run for its title, and may hide a part of it.
    if let Some(heading) = opening_heading(text)
        && !heading.contains("{%")
        && !heading.contains("#}")
    {
        return heading;
    }
    let mut names = source.rsplit('/');
    if urls::is_index(source) {
        names.next();
    }
    let name = names.next().unwrap_or("Home");
    from_name(urls::markdown_stem(name).unwrap_or(name))
}

/// The title of a file or folder that has no other.
pub fn from_name(name: &str) -> String {
    capitalised(&name.replace(['-', '_'], " "))
}

/// Text that has a capital somewhere is left as it is.
pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    match chars.next() {
        Some(first) if !text.contains(char::is_uppercase) => {
            first.to_uppercase().chain(chars).collect()
        }
        _ => text.into(),
    }
}

/// What an event shows, without any markup.
pub fn plain_text<'e>(event: &'e Event) -> &'e str {
    match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => text,
        _ => "",
    }
}

/// The text of an H1 that opens the page.
fn opening_heading(text: &str) -> Option<String> {
    let is_bare_anchor = |line: &str| line.starts_with("[](){");
    let mut lines = text
        .lines()
        .filter(|line| !line.trim().is_empty() && !is_bare_anchor(line));
    let first = lines.next()?;
    let mut written = match first.strip_prefix('#') {
        Some(rest) if !rest.starts_with('#') => rest,
        _ if lines.next()?.starts_with("==") => first,
        _ => return None,
    };
    if let Some((before, _)) = Attributes::trailing(written) {
        written = before;
    }
    let mut heading = format!("# {written}");
    // Most sites never need the pattern, which takes time to compile.
    if heading.contains(':') {
        heading = ICON.replace_all(&heading, "").into_owned();
    }
    let mut shown = String::new();
    for event in Parser::new(&heading) {
        shown += plain_text(&event);
    }
    let shown = shown.trim();
    (!shown.is_empty()).then(|| shown.to_owned())
}
