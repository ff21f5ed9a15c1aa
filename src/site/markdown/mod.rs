//! Python-Markdown's dialect, in four steps.
//!
//! 1. Line stages pull in other files and run templates. Each line remembers where it came from.
//! 2. `tree` finds the containers, and `flatten` hands their leaves to pulldown-cmark.
//! 3. Token stages rewrite the result.
//! 4. The tokens are written as HTML, once, and as passages for the search.

mod annotations;
mod attributes;
mod bold;
mod code;
mod diagram;
mod document;
mod example;
mod flatten;
mod footnotes;
mod headings;
mod highlight;
mod includes;
mod inline;
mod leaf;
mod leftovers;
mod links;
mod listings;
mod macros;
mod open_tags;
mod passages;
mod raw_html;
mod snippets;
mod structure;
mod tags;
mod token;
mod tree;
mod variables;
mod widget;

pub use code::may_hold_a_job;
pub use headings::{Heading, outline};
pub use listings::{Listing, NESTED_RST, listings};
pub use passages::Passage;
pub use widget::FENCE_PREFIX;

use super::checks::links::Link;
use super::context::Site;
use super::html::Html;
use super::sources::Page;
use super::{literal, yaml};
use crate::diagnostic::Diagnostic;
use document::{Document, Line, Origin, Purpose};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;
use token::Token;

type LineStage = for<'t> fn(&mut Document, Vec<Line<'t>>) -> Vec<Line<'t>>;
type TokenStage = for<'t> fn(&mut Document, Vec<Token<'t>>) -> Vec<Token<'t>>;

const LINE_STAGES: [LineStage; 5] = [
    includes::expand,
    snippets::expand,
    variables::fill,
    macros::expand,
    tags::list,
];
const TOKEN_STAGES: [TokenStage; 10] = [
    open_tags::show_placeholders,
    links::resolve,
    inline::link_bare_urls,
    attributes::apply,
    inline::decorate,
    footnotes::gather,
    headings::anchor,
    open_tags::contain,
    raw_html::finish,
    structure::finish,
];

#[derive(Default)]
pub struct Rendered {
    pub html: Html,
    /// Whether it has no `h1`, which the theme then adds.
    pub lacks_title: bool,
    pub headings: Vec<Heading>,
    pub anchors: BTreeSet<String>,
    pub passages: Vec<Passage>,
    pub links: Vec<Link>,
    pub diagnostics: Vec<Diagnostic>,
    /// The names of the widgets that it shows.
    pub widgets: Vec<&'static str>,
    /// The files that it includes, or would if they were there.
    pub included: BTreeSet<PathBuf>,
}

pub fn render(site: &Site, page: &Page) -> Rendered {
    run(Document::new(site, page, Purpose::Publishing))
}

/// Those that a link on any page may name.
pub fn anchors(site: &Site, page: &Page) -> BTreeSet<String> {
    if page.generated {
        return BTreeSet::new();
    }
    run(Document::new(site, page, Purpose::FindingAnchors)).anchors
}

fn run(mut document: Document) -> Rendered {
    let page = document.page;
    if !page.meta["cluster"].is_null() {
        let origin = Origin::in_page(page.line_of_setting("cluster"));
        example::check_cluster_name(&mut document, &yaml::text_of(&page.meta["cluster"]), origin);
    }
    if let Some(title) = page.meta["title"].as_str() {
        leftovers::check_title(&mut document, title);
    }
    let numbered = page.text.lines().zip(page.first_line()..);
    let mut lines: Vec<Line> = numbered
        .map(|(text, line)| Line::new(text, Origin::in_page(line)))
        .collect();
    for stage in LINE_STAGES {
        lines = stage(&mut document, lines);
    }
    let blocks = tree::parse(&mut document, &lines);
    let mut tokens = flatten::tokens(&mut document, &blocks);
    for stage in TOKEN_STAGES {
        tokens = stage(&mut document, tokens);
    }
    let mut rendered = document.out;
    if document.purpose == Purpose::Publishing {
        rendered.passages = passages::of(&tokens);
        rendered.html = serialised(tokens, 2 * page.text.len());
        leftovers::drop_repeats(&mut rendered.diagnostics);
    }
    rendered
}

fn serialised(tokens: Vec<Token>, capacity: usize) -> Html {
    let mut html = String::with_capacity(capacity);
    pulldown_cmark::html::push_html(&mut html, tokens.into_iter().map(Token::into_event));
    if let Cow::Owned(restored) = literal::restored_in_html(&html) {
        html = restored;
    }
    Html::trusted(html)
}
