//! The leaves of the tree, written so that CommonMark reads them as Python-Markdown would. Also the
//! lines that only define a link or an abbreviation.

use super::fences;
use super::parser::{Parser, Scope};
use super::rows::Row;
use crate::site::config::Extension;
use crate::site::markdown::document::{LinkTarget, Origin};
use crate::site::pattern::pattern;
use regex::Captures;
use std::borrow::Cow;

pattern!(SPACED_TARGET = r#"\]\( *([^()<>"' ][^()<>"']* [^()<>"' ]+) *\)"#);
pattern!(CODE_SPAN = r"`[^`]+`");
// Code, tags and escapes, in which a dollar is no maths; maths; and last a dollar that is left.
pattern!(
    MATHS = concat!(
        r"``(?s:.+?)``|`[^`]+`|</?[A-Za-z][^<>$]*\$[^<>]*>|\\\((?<bracketed>(?:[^\\\n]|\\[^()\n])+)\\\)|\\.",
        r"|\$\$[^$`]+\$\$|\$[^\s$`](?:[^$`]*[^\s$`])?\$|(?<lone>\$)",
    )
);

/// A space as an entity. Nothing after it can start a block.
const INLINE: &str = "&#32;";
const DEEPEST_HEADING: usize = 6;

pub struct Prose {
    text: String,
    lines: Vec<LineStart>,
    is_paragraph: bool,
}

struct LineStart {
    offset: usize,
    origin: Origin,
}

impl Prose {
    fn new() -> Self {
        Self {
            text: String::new(),
            lines: Vec::new(),
            is_paragraph: true,
        }
    }

    /// Text that is no heading, list or other block, whatever it starts with.
    pub(super) fn line(text: &str, origin: Origin) -> Self {
        let mut prose = Self::new();
        prose.push(&format!("{INLINE}{text}"), origin);
        prose
    }

    fn push(&mut self, line: &str, origin: Origin) {
        let offset = self.text.len();
        self.lines.push(LineStart { offset, origin });
        self.text.extend([line, "\n"]);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn origin_at(&self, offset: usize) -> Origin {
        let above = self.lines.partition_point(|line| line.offset <= offset);
        let line = self.lines.get(above.saturating_sub(1));
        line.map(|line| line.origin).unwrap_or_default()
    }

    pub(super) fn is_paragraph(&self) -> bool {
        self.is_paragraph
    }

    pub(super) fn into_lines(self) -> Vec<Self> {
        let lines = self.text.lines().zip(&self.lines);
        let own = |(text, start): (&str, &LineStart)| Self::line(text, start.origin);
        lines.map(own).collect()
    }

    /// pulldown-cmark knows only dollars, and would pair them across a code span.
    fn with_dollar_maths(self) -> Self {
        if !self.text.contains('$') && !self.text.contains("\\(") {
            return self;
        }
        let rewritten = MATHS.replace_all(&self.text, |found: &Captures| {
            match (found.name("bracketed"), found.name("lone")) {
                (Some(maths), _) => format!("${}$", maths.as_str().trim()),
                (_, Some(_)) => "\\$".into(),
                _ => found[0].into(),
            }
        });
        let mut prose = Self {
            is_paragraph: self.is_paragraph,
            ..Self::new()
        };
        for (text, start) in rewritten.lines().zip(&self.lines) {
            prose.push(text, start.origin);
        }
        prose
    }
}

pub(super) fn is_rule(text: &str) -> bool {
    let mut marks = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    let Some(first @ (b'-' | b'*' | b'_')) = marks.next() else {
        return false;
    };
    marks.clone().all(|mark| mark == first) && marks.count() >= 2
}

fn is_underline(text: &str) -> bool {
    let text = text.trim_end();
    text.bytes().all(|byte| byte == b'=') || text.bytes().all(|byte| byte == b'-')
}

fn is_table_ruler(text: &str) -> bool {
    text.bytes().all(|byte| b"|-: \t".contains(&byte)) && text.contains('|') && text.contains('-')
}

/// Python-Markdown needs no space after the hashes, nor before those that close the heading.
fn heading(text: &str) -> Option<String> {
    let words = text.trim_start_matches('#');
    let hashes = &text[..text.len() - words.len()];
    let is_heading = (1..=DEEPEST_HEADING).contains(&hashes.len());
    is_heading.then(|| format!("{hashes} {}", words.trim_end().trim_end_matches('#')))
}

/// Python-Markdown lets a link's target hold spaces.
fn with_bracketed_targets(text: &str) -> Cow<'_, str> {
    if text.contains("](") && !text.contains('`') {
        SPACED_TARGET.replace_all(text, "](<$1>)")
    } else {
        text.into()
    }
}

/// In Python-Markdown, a pipe in a code span does not end the cell.
fn with_escaped_pipes(text: &str) -> String {
    if !text.contains('`') {
        return text.into();
    }
    let escaped = |span: &Captures| span[0].replace("\\|", "|").replace('|', "\\|");
    CODE_SPAN.replace_all(text, escaped).into_owned()
}

/// Python-Markdown lets a cell of the ruler be blank.
fn with_dashes_in_each_cell(ruler: &str) -> String {
    let inside = ruler.trim().trim_start_matches('|').trim_end_matches('|');
    let dashed = |cell: &str| match cell.contains('-') {
        true => format!("{cell}|"),
        false => "-|".into(),
    };
    format!("|{}", inside.split('|').map(dashed).collect::<String>())
}

/// What the last line of a leaf was.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Start,
    Paragraph,
    TableHeader,
    TableBody,
    /// A heading, its underline or a rule.
    End,
}

/// What the text is, and the line that tells CommonMark so.
fn outside_of_table(text: &str, above: Part) -> (Part, String) {
    let is_first = above == Part::Start;
    if let Some(heading) = heading(text).filter(|_| is_first) {
        return (Part::End, heading);
    }
    if is_rule(text) || (!is_first && is_underline(text)) {
        return (Part::End, text.into());
    }
    let needs_guard = text.starts_with('#') || (is_first && would_start_block(text));
    let guard = if needs_guard { INLINE } else { "" };
    // After a space, a backslash continues a command, and is no line break.
    let escape = if text.ends_with(" \\") { "\\" } else { "" };
    (Part::Paragraph, [guard, text, escape].concat())
}

impl<'t> Parser<'_, '_, 't> {
    /// The current row, and those that continue it.
    pub fn prose(&mut self, scope: Scope) -> Prose {
        let mut prose = Prose::new();
        let mut part = Part::Start;
        while let Some(row) = self.rows.current() {
            let is_over = match part {
                Part::Start | Part::TableHeader => false,
                Part::Paragraph | Part::TableBody => !self.continues_paragraph(&row, scope),
                Part::End => true,
            };
            if is_over {
                break;
            }
            let below = self.rows.below().first();
            let is_header =
                row.text.contains('|') && below.is_some_and(|it| is_table_ruler(it.text));
            let text = with_bracketed_targets(self.take_text(&row, scope));
            let line;
            (part, line) = match part {
                Part::TableHeader => (Part::TableBody, with_dashes_in_each_cell(&text)),
                Part::TableBody => (Part::TableBody, with_escaped_pipes(&text)),
                _ if is_header => (Part::TableHeader, with_escaped_pipes(&text)),
                _ => outside_of_table(&text, part),
            };
            prose.push(&line, row.origin);
        }
        prose.is_paragraph = part == Part::Paragraph;
        match self.has(Extension::Maths) {
            true => prose.with_dollar_maths(),
            false => prose,
        }
    }

    /// The row's text, up to a tag that closes the HTML around it.
    fn take_text(&mut self, row: &Row<'t>, scope: Scope) -> &'t str {
        let length = self.tags.closed_at(row.text).unwrap_or(row.text.len());
        self.rows.keep(row.rest(length, scope.margin));
        &row.text[..length]
    }

    pub fn continues_paragraph(&self, row: &Row, scope: Scope) -> bool {
        if row.is_blank() || self.interrupts(row, scope) {
            return false;
        }
        if heading(row.text).is_some() {
            // Indented this far, it is a comment in code that lacks a blank line above.
            return row.indent >= scope.code_margin();
        }
        let is_lazy = row.indent >= scope.firm_margin
            && !row.text.starts_with('|')
            && !is_rule(row.text)
            && !is_underline(row.text);
        scope.holds(row) || is_lazy
    }

    pub fn is_definition(&self, row: &Row) -> bool {
        self.abbreviation(row).is_some() || self.link_definition(row.text, row.origin).is_some()
    }

    /// Returns whether the row was one.
    pub fn take_definition(&mut self, row: &Row) -> bool {
        if let Some((term, meaning)) = self.abbreviation(row) {
            (self.document.abbreviations).insert(term.into(), meaning.into());
            self.rows.skip(1);
            return true;
        }
        let (text, rows) = match self.rows.below().first() {
            // The target may stand on the next line.
            Some(below) if row.text.trim_end().ends_with("]:") => {
                (format!("{} {}", row.text, below.text).into(), 2)
            }
            _ => (Cow::from(row.text), 1),
        };
        let Some((label, target)) = self.link_definition(&text, row.origin) else {
            return false;
        };
        self.document.define_link(&label, target);
        self.rows.skip(rows);
        true
    }

    /// `*[term]: meaning`.
    fn abbreviation<'r>(&self, row: &Row<'r>) -> Option<(&'r str, &'r str)> {
        let (term, after) = row.text.strip_prefix("*[")?.split_once(']')?;
        let meaning = after.trim_start().strip_prefix(':')?;
        let counts = !term.is_empty() && self.has(Extension::Abbreviations);
        counts.then_some((term, meaning.trim()))
    }

    /// `[label]: target "title"`.
    fn link_definition(&self, text: &str, origin: Origin) -> Option<(String, LinkTarget)> {
        let is_footnote = text.starts_with("[^") && self.has(Extension::Footnotes);
        if !text.starts_with('[') || !text.contains("]:") || is_footnote {
            return None;
        }
        let parser = pulldown_cmark::Parser::new(text);
        let (label, definition) = parser.reference_definitions().iter().next()?;
        let target = LinkTarget {
            url: definition.dest.to_string(),
            title: definition.title.as_deref().unwrap_or_default().into(),
            origin,
        };
        Some((label.into(), target))
    }
}

/// Whether CommonMark could take the text for HTML or code, which here it is not.
fn would_start_block(text: &str) -> bool {
    text.starts_with('<') || fences::opens(text)
}
