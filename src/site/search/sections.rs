//! Divides an article at its headings, and drops the markup.

use crate::site::markdown::WIDGET_END;
use crate::site::sources::Page;
use crate::site::urls;
use std::mem;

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
    fn start(page: &Page, anchor: Option<&str>) -> Self {
        let mut url = urls::encoded(&page.url);
        if let Some(anchor) = anchor {
            url += &format!("#{anchor}");
        }
        Self {
            url,
            page_title: page.title[..page.title.floor_char_boundary(TITLE_BYTES)].into(),
            heading: String::new(),
            text: String::new(),
        }
    }

    pub fn is_top_of_page(&self) -> bool {
        !self.url.contains('#')
    }
}

pub fn sections(page: &Page, article: &str) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut current = Section::start(page, None);
    let mut in_heading = false;
    let mut rest = article;
    while let Some((text, after)) = rest.split_once('<') {
        if in_heading {
            current.heading += text;
        } else {
            current.text += text;
        }
        let (tag, after) = after.split_once('>').unwrap_or_default();
        let name = tag.split([' ', '\n']).next().unwrap_or_default();
        rest = skip_unsearched(name, tag, after);
        match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let anchor = if name == "h1" { None } else { id_in(tag) };
                sections.push(mem::replace(&mut current, Section::start(page, anchor)));
                in_heading = true;
            }
            "/h1" | "/h2" | "/h3" | "/h4" | "/h5" | "/h6" => in_heading = false,
            // No space follows these in the markup, yet a word ends there.
            "/td" | "/th" | "/label" | "/pre" => current.text.push(' '),
            _ => {}
        }
    }
    sections.push(current);
    for section in &mut sections {
        section.heading = as_read(&section.heading);
        section.text = as_read(&section.text);
    }
    sections.retain(|section| !section.heading.is_empty() || !section.text.is_empty());
    sections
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
