//! One kind of message for configs, pages, policies and jobs.

mod one_line;
mod read;

pub use read::{read_bytes, read_lossy, read_text};

use crate::engine::finding::Severity;
use crate::engine::text::Span;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::fmt;

/// Of a long line, an excerpt shows this much before the place that is meant.
const BYTES_BEFORE: usize = 200;
/// And this much from that place on.
const BYTES_AFTER: usize = 300;

/// The order of the fields is the order in which messages are listed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub file: String,
    pub line: Option<usize>,
    /// In characters, from 1.
    pub column: Option<usize>,
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    pub help: Vec<String>,
    excerpt: Option<Excerpt>,
}

/// A line's text, and the part of it that is meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Excerpt {
    text: String,
    start: usize,
    end: usize,
}

/// Both count from 1, and the column in characters.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub fn of(offset: usize, text: &str) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let in_line = before.rsplit('\n').next().unwrap_or_default();
        Self {
            line: before.matches('\n').count() + 1,
            column: in_line.chars().count() + 1,
        }
    }
}

impl Diagnostic {
    pub fn new(
        severity: Severity,
        code: &'static str,
        file: impl ToString,
        message: impl ToString,
    ) -> Self {
        Self {
            file: file.to_string(),
            line: None,
            column: None,
            severity,
            code,
            message: message.to_string(),
            help: Vec::new(),
            excerpt: None,
        }
    }

    pub fn error(code: &'static str, file: impl ToString, message: impl ToString) -> Self {
        Self::new(Severity::Error, code, file, message)
    }

    pub fn on_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    /// Points at a part of the file's text.
    pub fn at(mut self, text: &str, span: Span) -> Self {
        let start = text.floor_char_boundary(span.start);
        self.excerpt = Some(Excerpt::around(text, start, span.end.max(start)));
        let position = Position::of(start, text);
        self.column = Some(position.column);
        self.on_line(position.line)
    }

    pub fn with_help(mut self, help: &str) -> Self {
        self.help.push(help.into());
        self
    }

    /// With colours, which the output stream drops where they are not wanted.
    pub fn render(&self) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = level.primary_title(printable(&self.message)).id(self.code);
        let file = printable(&self.file).replace('\n', "\\n");
        let mut group = Group::with_title(title);
        group = match (self.line, &self.excerpt) {
            (Some(line), Some(excerpt)) => {
                let mark = AnnotationKind::Primary.span(excerpt.start..excerpt.end);
                let snippet = Snippet::source(excerpt.shown()).line_start(line);
                group.element(snippet.path(file).annotation(mark))
            }
            (Some(line), None) => group.element(Origin::path(file).line(line)),
            (None, _) => group.element(Origin::path(file)),
        };
        for help in &self.help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        Renderer::styled().render(&[group])
    }
}

impl Excerpt {
    fn around(text: &str, start: usize, end: usize) -> Self {
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let earliest = text.floor_char_boundary(start.saturating_sub(BYTES_BEFORE));
        let from = line_start.max(earliest);
        let to = text.floor_char_boundary(start + BYTES_AFTER);
        let line = text[from..to].split('\n').next().unwrap_or_default();
        Self {
            text: line.into(),
            start: line.floor_char_boundary(start - from),
            end: line.floor_char_boundary(end - from),
        }
    }

    /// The renderer shows ASCII's control characters by itself. The others get a stand-in of the
    /// same length in bytes, so that the mark stays in place.
    fn shown(&self) -> String {
        let is_passed_through = |c: char| c.is_control() && !c.is_ascii();
        self.text.replace(is_passed_through, "·")
    }
}

/// Text that cannot steer a terminal. The escapes are those of JSON and TOML, whose strings
/// therefore keep their value.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && !matches!(c, '\n' | '\t') {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The messages that stopped a command.
#[derive(Debug)]
pub struct Failure(pub Vec<Diagnostic>);

impl Failure {
    /// Adds the help to each message.
    pub fn with_help(self, help: &str) -> Self {
        let messages = self.0.into_iter();
        Self(messages.map(|message| message.with_help(help)).collect())
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for diagnostic in &self.0 {
            writeln!(f, "{}\n", diagnostic.render())?;
        }
        Ok(())
    }
}

impl std::error::Error for Failure {}
