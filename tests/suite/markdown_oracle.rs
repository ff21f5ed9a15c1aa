//! Our own pages, against what Python-Markdown was recorded to make of them.

use crate::support::*;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// They carry no meaning: colours, wrappers for scrolling, and widths.
const DECORATION: &[&str] = &["span", "colgroup", "col"];
const DECORATIVE_CLASSES: &[&str] = &["highlight", "scroll", "headerlink"];
const COMPARED_ATTRIBUTES: &[&str] = &[
    "alt", "class", "href", "id", "src", "start", "title", "width",
];
/// Without a closing tag.
const EMPTY: &[&str] = &["br", "col", "hr", "img", "input"];

#[derive(Deserialize)]
struct Pages {
    extensions: Vec<String>,
    page: BTreeMap<String, Page>,
}

#[derive(Deserialize)]
struct Page {
    text: String,
    instead: Option<String>,
}

/// The tags, attributes and words of some HTML, one a line.
#[derive(Default)]
struct Outline {
    lines: Vec<String>,
    /// Each open element's name, if it is compared.
    open: Vec<Option<String>>,
    text: String,
}

impl Outline {
    fn of(html: &str) -> String {
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        let mut outline = Self::default();
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::StartTag(tag) => outline.start(&tag),
                Token::EndTag(_) => outline.end(),
                Token::String(text) => outline.text += &String::from_utf8_lossy(&text),
                _ => {}
            }
        }
        outline.add_text();
        outline.lines.join("\n")
    }

    fn is_in(&self, name: &str) -> bool {
        self.open.iter().flatten().any(|open| open == name)
    }

    fn add_text(&mut self) {
        let text = std::mem::take(&mut self.text);
        let text = match self.is_in("pre") {
            true => text.trim_matches('\n').into(),
            false => text.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        if !text.is_empty() {
            self.lines.push(text);
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |key: &str| {
            let value = tag.attributes.get(key.as_bytes())?;
            Some(String::from_utf8_lossy(value).into_owned())
        };
        let is_compared = !DECORATION.contains(&name.as_str())
            && !attribute("class").is_some_and(|it| DECORATIVE_CLASSES.contains(&it.as_str()))
            && !self.is_in("pre");
        let is_code = name == "pre";
        if is_compared || is_code {
            self.add_text();
            let pair = |key: &&str| {
                let value = attribute(key).filter(|value| !is_code && has_meaning(key, value))?;
                Some(format!(" {key}={value}"))
            };
            let pairs: String = COMPARED_ATTRIBUTES.iter().filter_map(pair).collect();
            self.lines.push(format!("<{name}{pairs}>"));
        }
        if !EMPTY.contains(&name.as_str()) {
            self.open.push((is_compared || is_code).then_some(name));
        }
    }

    fn end(&mut self) {
        if let Some(Some(name)) = self.open.last().cloned() {
            self.add_text();
            self.lines.push(format!("</{name}>"));
        }
        self.open.pop();
    }
}

/// The two mark footnotes and folds in ways of their own.
fn has_meaning(attribute: &str, value: &str) -> bool {
    let marks = ["footnote-", "Jump back", "__fold_"];
    !marks.iter().any(|mark| value.starts_with(mark)) && (attribute, value) != ("class", "")
}

#[test]
fn pages_render_as_in_python_markdown() {
    let pages: Pages = toml_edit::de::from_str(&data("markdown/pages.toml")).unwrap();
    let recorded: Value = serde_json::from_str(&data("markdown/recorded.json")).unwrap();
    let config = format!("site_name: T\nmarkdown_extensions: {:?}", pages.extensions);
    let folder = Folder::with(&[("mkdocs.yml", &config)]);
    for (name, page) in &pages.page {
        folder.write(&format!("docs/{name}.md"), &page.text);
        let as_windows_saves_it = format!("\u{feff}{}", page.text.replace('\n', "\r\n"));
        folder.write(&format!("docs/windows/{name}.md"), &as_windows_saves_it);
    }
    folder.ok("build --strict");
    let mut failures = Vec::new();
    for (name, page) in &pages.page {
        let of_python = Outline::of(text(&recorded["pages"][name]));
        let expected = page.instead.as_deref().map(Outline::of);
        if expected.as_ref() == Some(&of_python) {
            failures.push(format!("{name} does not differ"));
        }
        let expected = expected.unwrap_or(of_python);
        for path in [name.clone(), format!("windows/{name}")] {
            let built = folder.read(&format!("site/{path}/index.html"));
            let article = article_of(&built);
            // The theme adds a title without an anchor to a page that has none.
            let own = article
                .strip_prefix("<h1>")
                .and_then(|it| it.split_once("</h1>"));
            let ours = Outline::of(own.map_or(article, |(_, rest)| rest));
            if ours != expected {
                failures.push(format!("{path}: {ours:?}\nis not {expected:?}"));
            }
        }
    }
    none_of(&failures);
}
