//! Python-Markdown's dialect, as small stages around pulldown-cmark.
//!
//! Line stages turn a page into CommonMark, and each line remembers where it came from. Event
//! stages then rewrite the parser's events.

mod attributes;
mod blocks;
mod code;
mod example;
mod fences;
mod footnotes;
mod headings;
mod highlight;
mod icons;
mod inline;
mod links;
mod macros;
mod raw_html;
mod snippets;
mod structure;
mod variables;

pub use code::WIDGET_END;

use super::checks::links::{Link, anchors_in};
use super::context::Site;
use super::literal;
use super::sources::Page;
use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::engine::policy::Policy;
use crate::engine::text::LineIndex;
use crate::site::html::{Html, html};
use pulldown_cmark::{BrokenLink, Event, Options, Parser, TextMergeWithOffset};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

type LineStage = for<'t> fn(&mut Document, Vec<Line<'t>>) -> Vec<Line<'t>>;

const LINE_STAGES: [LineStage; 4] = [
    snippets::expand,
    variables::fill,
    macros::expand,
    blocks::normalise,
];
const EVENT_STAGES: [for<'t> fn(&mut Document, Events<'t>) -> Events<'t>; 7] = [
    code::render,
    links::resolve,
    attributes::apply,
    inline::decorate,
    footnotes::gather,
    headings::anchor,
    structure::finish,
];

/// An index into `Document::files`, and a line there.
#[derive(Clone, Copy, Debug, Default)]
struct Origin(usize, usize);

#[derive(Clone, Debug)]
struct Line<'t> {
    text: Cow<'t, str>,
    origin: Origin,
}

/// Each with its offset in the parsed text.
type Events<'t> = Vec<(Event<'t>, usize)>;

#[derive(Default)]
pub struct Rendered {
    pub html: String,
    /// Level, anchor and text, from the second level down.
    pub headings: Vec<(usize, String, String)>,
    pub links: Vec<Link>,
    pub diagnostics: Vec<Diagnostic>,
    /// The names of the widgets that it shows.
    pub widgets: Vec<&'static str>,
    /// The files that it includes.
    pub snippets: Vec<String>,
}

impl Rendered {
    pub fn outline(&self) -> Html {
        let top = self
            .headings
            .iter()
            .map(|heading| heading.0)
            .min()
            .unwrap_or(2);
        let item = |(level, anchor, text): &(usize, String, String)| {
            html!(
                "<li{}><a href=\"#{}\">{}</a></li>",
                (*level > top).then(|| html!(" class=\"sub\"")),
                anchor,
                text
            )
        };
        html!(
            "<ul>{}</ul>",
            self.headings
                .iter()
                .filter(|heading| heading.0 <= top + 1)
                .map(item)
                .collect::<Html>()
        )
    }
}

struct Document<'a> {
    site: &'a Site<'a>,
    page: &'a Page,
    /// The page, then its snippets.
    files: Vec<String>,
    origins: Vec<Origin>,
    lines: LineIndex,
    abbreviations: Vec<(String, String)>,
    /// Where each link label is defined.
    definitions: BTreeMap<String, usize>,
    /// Only the anchors are wanted, so code is neither coloured nor checked.
    skimming: bool,
    /// The bytes that variables, abbreviations and outlines have added.
    growth: usize,
    out: Rendered,
}

impl<'a> Document<'a> {
    fn has(&self, extension: &str) -> bool {
        self.site.config.has(extension)
    }

    /// The policy of this name, else the page's own, else the site's default.
    fn policy(&self, name: Option<&str>) -> Option<&'a Policy> {
        let policies = &self.site.policies;
        name.or(self.page.cluster())
            .map_or(policies.first(), |name| {
                policies.iter().find(|policy| policy.id == name)
            })
    }

    fn origin(&self, offset: usize, lines_below: usize) -> Origin {
        self.origins
            .get(self.lines.line(offset) - 1 + lines_below)
            .copied()
            .unwrap_or_default()
    }

    /// Whether the page may grow by this much. The first refusal is reported.
    fn may_grow(&mut self, bytes: usize, origin: Origin) -> bool {
        if self.growth <= limits::PAGE_BYTES && self.growth + bytes > limits::PAGE_BYTES {
            let what = "what variables, abbreviations and `[TOC]` add to the page";
            self.report(
                Severity::Error,
                "limit",
                origin,
                limits::too_large(what, limits::PAGE_BYTES),
            );
        }
        self.growth += bytes;
        !self.is_overgrown()
    }

    fn is_overgrown(&self) -> bool {
        self.growth > limits::PAGE_BYTES
    }

    fn report(
        &mut self,
        severity: Severity,
        code: &'static str,
        Origin(file, line): Origin,
        message: impl ToString,
    ) {
        self.out
            .diagnostics
            .push(Diagnostic::new(severity, code, &self.files[file], message).on_line(line));
    }
}

fn markup(html: Html) -> Event<'static> {
    Event::InlineHtml(html.into_string().into())
}

fn run(site: &Site, page: &Page, skimming: bool) -> Rendered {
    let (origins, abbreviations, definitions, out) = Default::default();
    let mut document = Document {
        site,
        page,
        files: vec![page.file.clone()],
        lines: LineIndex::new(""),
        origins,
        abbreviations,
        definitions,
        skimming,
        growth: 0,
        out,
    };
    if let Some(name) = page.cluster() {
        example::check_cluster_name(&mut document, name, Origin(0, 1));
    }
    let lines = page
        .text
        .lines()
        .zip(page.first_line..)
        .map(|(text, line)| Line {
            text: text.into(),
            origin: Origin(0, line),
        })
        .collect();
    let lines = LINE_STAGES
        .iter()
        .fold(lines, |lines, stage| stage(&mut document, lines));
    let text: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
    (document.origins, document.lines) = (
        lines.iter().map(|line| line.origin).collect(),
        LineIndex::new(&text),
    );
    let extras = [
        ("footnotes", Options::ENABLE_FOOTNOTES),
        ("tilde", Options::ENABLE_STRIKETHROUGH),
        ("tasklist", Options::ENABLE_TASKLISTS),
        ("def_list", Options::ENABLE_DEFINITION_LIST),
        ("arithmatex", Options::ENABLE_MATH),
    ];
    let options = extras
        .into_iter()
        .filter(|(name, _)| document.has(name))
        .fold(Options::ENABLE_TABLES, |all, (_, option)| all | option);
    let parser = Parser::new_with_broken_link_callback(
        &text,
        options,
        Some(|link: BrokenLink| links::by_anchor(site, &link)),
    );
    document.definitions = parser
        .reference_definitions()
        .iter()
        .map(|(label, definition)| (label.to_lowercase(), definition.span.start))
        .collect();
    let events = TextMergeWithOffset::new(parser.into_offset_iter())
        .map(|(event, range)| (event, range.start))
        .collect();
    let events = EVENT_STAGES
        .iter()
        .fold(events, |events, stage| stage(&mut document, events));
    let mut html = String::with_capacity(2 * text.len());
    pulldown_cmark::html::push_html(&mut html, events.into_iter().map(|(event, _)| event));
    if let Cow::Owned(restored) = literal::restored_in_html(&html) {
        html = restored;
    }
    for (_, _, text) in &mut document.out.headings {
        *text = literal::restored(text).into_owned();
    }
    Rendered {
        html,
        snippets: document.files.split_off(1),
        ..document.out
    }
}

pub fn render(site: &Site, page: &Page) -> Rendered {
    run(site, page, false)
}

pub fn anchors(site: &Site, page: &Page) -> BTreeSet<String> {
    if page.generated {
        Default::default()
    } else {
        anchors_in(&run(site, page, true).html)
    }
}
