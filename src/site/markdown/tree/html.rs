//! Where raw HTML ends, and where Markdown starts again inside it.
//!
//! Python-Markdown follows the tags that are open, and CommonMark only looks for blank lines. Both
//! end a block here, since authors expect Markdown in either place.

use super::parser::{Parser, STEP, Scope};
use super::rows::Row;
use super::{Block, Prose, fences};
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::site::config::Extension;
use crate::site::markdown::document::Line;
use crate::site::pattern::pattern;

pattern!(TAG_START = r"<!--|<(/?)([A-Za-z][A-Za-z0-9]*)(?:[ \t/>]|$)");
pattern!(MARKDOWN = r#"(?:^|[ \t])markdown(?:=["']?([a-z0-9]*)|[ \t]|$)"#);

/// Elements that hold blocks.
const CONTAINERS: &[&str] = &[
    "article",
    "aside",
    "audio",
    "blockquote",
    "body",
    "center",
    "details",
    "dialog",
    "div",
    "dl",
    "fieldset",
    "figure",
    "footer",
    "form",
    "head",
    "header",
    "html",
    "iframe",
    "main",
    "menu",
    "nav",
    "noscript",
    "ol",
    "section",
    "table",
    "tbody",
    "tfoot",
    "thead",
    "tr",
    "ul",
    "video",
];
/// Elements that hold a line of text. Authors often leave them open.
const TEXT_BLOCKS: &[&str] = &[
    "address",
    "caption",
    "dd",
    "dt",
    "figcaption",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "legend",
    "li",
    "p",
    "summary",
    "td",
    "th",
];
const RULE: &str = "hr";
const COMMENT: Verbatim = Verbatim::new("<!--", "-->");
const VERBATIM_ELEMENTS: [Verbatim; 4] = [
    Verbatim::new("<pre", "</pre>"),
    Verbatim::new("<script", "</script>"),
    Verbatim::new("<style", "</style>"),
    Verbatim::new("<textarea", "</textarea>"),
];

/// Text that is taken as it is, blank lines and all.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Verbatim {
    start: &'static str,
    end: &'static str,
}

impl Verbatim {
    const fn new(start: &'static str, end: &'static str) -> Self {
        Self { start, end }
    }

    fn of_element(name: &str) -> Option<Self> {
        let mut all = VERBATIM_ELEMENTS.into_iter();
        all.find(|verbatim| verbatim.start[1..].eq_ignore_ascii_case(name))
    }

    /// The offset just after its end.
    fn end_in(&self, text: &str) -> Option<usize> {
        let end = self.end.as_bytes();
        let mut windows = text.as_bytes().windows(end.len());
        Some(windows.position(|window| window.eq_ignore_ascii_case(end))? + end.len())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Raw,
    /// Emphasis, links and code, but no paragraphs.
    Spans,
    Blocks,
}

struct OpenTag {
    name: &'static str,
    content: Content,
}

#[derive(Default)]
pub(super) struct OpenTags {
    stack: Vec<OpenTag>,
    /// Those whose end is nowhere below, so that it is not searched for again.
    endless: Vec<Verbatim>,
}

impl OpenTags {
    fn holds_blocks(&self) -> bool {
        let innermost = self.stack.last();
        innermost.is_none_or(|tag| tag.content == Content::Blocks)
    }

    /// Authors indent what is inside their tags, and do not mean code by it.
    pub fn excuses_indent(&self, text: &str) -> bool {
        let looks_inside = text.starts_with('<') || text.starts_with("![");
        !self.stack.is_empty() && (looks_inside || !self.holds_blocks())
    }

    /// Where in a line of Markdown, past its start, the innermost tag is closed.
    pub fn closed_at(&self, text: &str) -> Option<usize> {
        let name = self.stack.last()?.name;
        let at = text.find(&format!("</{name}>")).filter(|&at| at > 0)?;
        let before = &text[..at];
        let is_in_code = !before.matches('`').count().is_multiple_of(2);
        (!is_in_code && !before.contains(&format!("<{name}"))).then_some(at)
    }

    fn close(&mut self, name: &str) {
        if let Some(position) = self.stack.iter().rposition(|tag| tag.name == name) {
            self.stack.truncate(position);
        }
    }

    fn forget_text_blocks(&mut self) {
        let is_left_open =
            |tag: &mut OpenTag| TEXT_BLOCKS.contains(&tag.name) && tag.content != Content::Blocks;
        while self.stack.pop_if(is_left_open).is_some() {}
    }
}

fn block_name(written: &str) -> Option<&'static str> {
    let mut names = CONTAINERS.iter().chain(TEXT_BLOCKS).chain([&RULE]);
    names
        .find(|name| name.eq_ignore_ascii_case(written))
        .copied()
}

pub(super) fn opens_block(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('<') else {
        return false;
    };
    let named = inside.strip_prefix('/').unwrap_or(inside);
    let name = named
        .split([' ', '\t', '/', '>'])
        .next()
        .unwrap_or_default();
    let is_verbatim = !inside.starts_with('/') && Verbatim::of_element(name).is_some();
    text.starts_with(COMMENT.start) || is_verbatim || block_name(name).is_some()
}

/// What the scan is in the middle of, since all of these can span rows.
#[derive(Clone, Copy)]
enum Inside {
    Text,
    Tag(BlockTag),
    Verbatim(Verbatim),
}

#[derive(Clone, Copy)]
struct BlockTag {
    name: &'static str,
    is_closing: bool,
    /// What its `markdown` attribute asks for.
    asked: Option<Content>,
}

/// One run of HTML, up to where Markdown starts again.
struct Run {
    inside: Inside,
    /// What is in a tag that has no `markdown` attribute.
    usual: Content,
    has_spans: bool,
    has_verbatim: bool,
}

/// Where a scan of a row has got to.
enum Step {
    GoOn(usize),
    /// The run ends at this offset.
    Stop(usize),
    NextRow,
}

impl<'t> Parser<'_, '_, 't> {
    pub fn html(&mut self, first: Row<'t>, scope: Scope<'t>) -> Option<Block<'t>> {
        if !opens_block(first.text) && self.tags.holds_blocks() && !self.is_lone_tag(&first) {
            return None;
        }
        // Python-Markdown sees no raw HTML in what is indented, and so reads the Markdown in it.
        let is_indented = scope.margin > 0 && first.indent >= STEP && self.tags.holds_blocks();
        let mut run = Run {
            inside: Inside::Text,
            usual: if is_indented {
                Content::Spans
            } else {
                Content::Raw
            },
            has_spans: false,
            has_verbatim: false,
        };
        let lines = self.lines_of(&mut run, first.indent, scope);
        if lines.is_empty() {
            return None;
        }
        if !run.has_spans || run.has_verbatim {
            return Some(Block::Html(lines));
        }
        let texts: Vec<&str> = lines.iter().map(|line| line.text.trim()).collect();
        Some(Block::Spans(Prose::line(&texts.join(" "), first.origin)))
    }

    /// One that no Markdown follows, and that therefore needs no paragraph.
    fn is_lone_tag(&self, row: &Row) -> bool {
        let is_one_tag = row.text.find('>') == Some(row.text.trim_end().len() - 1)
            && TAG_START.find(row.text).is_some_and(|tag| tag.start() == 0);
        let below = self.rows.below().first();
        is_one_tag && below.is_none_or(|below| below.is_blank() || below.text.starts_with('<'))
    }

    fn lines_of(&mut self, run: &mut Run, indent: usize, scope: Scope) -> Vec<Line<'t>> {
        let mut lines = Vec::new();
        while let Some(row) = self.rows.current() {
            let is_outside = !scope.holds(&row) && !row.text.starts_with('<');
            let is_markdown = row.is_blank() || is_outside || fences::opens(row.text);
            if is_markdown && !lines.is_empty() && !matches!(run.inside, Inside::Verbatim(_)) {
                self.tags.forget_text_blocks();
                break;
            }
            let Some(end) = self.scan(&row, run) else {
                lines.push(Line::new(row.dedented(indent), row.origin));
                self.rows.skip(1);
                continue;
            };
            if end > 0 {
                lines.push(Line::new(row.up_to(end).dedented(indent), row.origin));
                self.rows.keep(row.rest(end, scope.margin));
            }
            break;
        }
        lines
    }

    /// Follows a row's tags. Returns the offset at which the run ends, if it does in this row.
    fn scan(&mut self, row: &Row, run: &mut Run) -> Option<usize> {
        let mut at = 0;
        loop {
            let step = match run.inside {
                Inside::Text => self.scan_text(row, at, run),
                Inside::Tag(tag) => self.scan_tag(row.text, at, tag, run),
                Inside::Verbatim(verbatim) => self.scan_verbatim(row.text, at, verbatim, run),
            };
            match step {
                Step::GoOn(next) => at = next,
                Step::Stop(end) => return Some(end),
                Step::NextRow => return None,
            }
        }
    }

    fn scan_text(&mut self, row: &Row, at: usize, run: &mut Run) -> Step {
        let Some(found) = TAG_START.captures_at(row.text, at) else {
            return Step::NextRow;
        };
        let whole = found.get_match();
        let is_closing = found.get(1).is_some_and(|slash| !slash.is_empty());
        let verbatim = match found.get(2) {
            Some(name) => Verbatim::of_element(name.as_str()).filter(|_| !is_closing),
            None => Some(COMMENT),
        };
        if let Some(verbatim) = verbatim {
            if !self.is_closed(verbatim, row, whole.end()) {
                // It is read as Markdown, which shows it as text.
                return Step::Stop(whole.start());
            }
            run.inside = Inside::Verbatim(verbatim);
            run.has_verbatim |= verbatim != COMMENT;
            return Step::GoOn(whole.start() + "<!".len());
        }
        let Some(name) = found.get(2) else {
            return Step::NextRow;
        };
        if let Some(name) = block_name(name.as_str()) {
            run.inside = Inside::Tag(BlockTag {
                name,
                is_closing,
                asked: None,
            });
        }
        Step::GoOn(name.end())
    }

    fn scan_tag(&mut self, text: &str, at: usize, mut tag: BlockTag, run: &mut Run) -> Step {
        let length = text[at..].find('>');
        let attributes = &text[at..length.map_or(text.len(), |length| at + length)];
        if self.has(Extension::MarkdownInHtml) {
            tag.asked = tag.asked.or(asked_content(tag.name, attributes));
        }
        let Some(length) = length else {
            run.inside = Inside::Tag(tag);
            return Step::NextRow;
        };
        run.inside = Inside::Text;
        let is_empty = tag.name == RULE || attributes.ends_with('/');
        if tag.is_closing {
            self.tags.close(tag.name);
        } else if !is_empty && self.tags.stack.len() < limits::NESTING {
            let content = tag.asked.unwrap_or(run.usual);
            run.has_spans |= content == Content::Spans;
            let name = tag.name;
            self.tags.stack.push(OpenTag { name, content });
        }
        let ends_summary = tag.is_closing && tag.name == "summary";
        match self.tags.holds_blocks() || ends_summary {
            true => Step::Stop(at + length + 1),
            false => Step::GoOn(at + length + 1),
        }
    }

    fn scan_verbatim(&self, text: &str, at: usize, verbatim: Verbatim, run: &mut Run) -> Step {
        let Some(length) = verbatim.end_in(&text[at..]) else {
            return Step::NextRow;
        };
        run.inside = Inside::Text;
        match self.tags.holds_blocks() {
            true => Step::Stop(at + length),
            false => Step::GoOn(at + length),
        }
    }

    /// Whether its end comes, in this row after `at` or below, before a row starts another like it.
    fn is_closed(&mut self, verbatim: Verbatim, row: &Row, at: usize) -> bool {
        if self.tags.endless.contains(&verbatim) {
            return false;
        }
        if verbatim.end_in(&row.text[at..]).is_some() {
            return true;
        }
        let starts_another = |row: &Row| row.text.starts_with(verbatim.start);
        let is_decisive = |row: &&Row| starts_another(row) || verbatim.end_in(row.text).is_some();
        let Some(decisive) = self.rows.below().iter().find(is_decisive) else {
            self.tags.endless.push(verbatim);
            return false;
        };
        if !starts_another(decisive) {
            return true;
        }
        if verbatim != COMMENT {
            return false;
        }
        // The author may have meant to hide all of it, so it stays hidden.
        let is_ended = |row: &Row| COMMENT.end_in(row.text).is_some();
        if !self.rows.below().iter().any(is_ended) {
            self.tags.endless.push(COMMENT);
            return false;
        }
        let message = "this comment is not closed before the next one starts, \
            so all between them is hidden; end it with `-->`";
        self.document
            .report(Severity::Warning, "unclosed", row.origin, message);
        true
    }
}

fn asked_content(name: &str, attributes: &str) -> Option<Content> {
    if !attributes.contains("markdown") {
        return None;
    }
    let found = MARKDOWN.captures(attributes)?;
    let holds_text = TEXT_BLOCKS.contains(&name) && !["dd", "li", "td", "th"].contains(&name);
    Some(match found.get(1).map(|value| value.as_str()) {
        Some("0") => Content::Raw,
        Some("block") => Content::Blocks,
        Some("span") if name != "figure" => Content::Spans,
        _ if holds_text => Content::Spans,
        _ => Content::Blocks,
    })
}
