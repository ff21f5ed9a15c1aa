//! One kind of message for configs, pages, policies and jobs, and reading the files that they point into.

use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::engine::text::Span;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::io::Read;
use std::path::Path;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub file: String,
    pub line: Option<usize>,
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    pub help: Vec<String>,
    /// The line's text, and the part of it that is meant.
    excerpt: Option<(String, usize, usize)>,
}

impl Diagnostic {
    pub fn new(
        severity: Severity,
        code: &'static str,
        file: impl ToString,
        message: impl ToString,
    ) -> Self {
        Self {
            severity,
            code,
            message: message.to_string(),
            file: file.to_string(),
            line: None,
            excerpt: None,
            help: Vec::new(),
        }
    }

    pub fn error(code: &'static str, file: impl ToString, message: impl ToString) -> Self {
        Self::new(Severity::Error, code, file, message)
    }

    pub fn on_line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    pub fn at(self, text: &str, span: Span) -> Self {
        let above = &text[..text.floor_char_boundary(span.start)];
        let start = above
            .rfind('\n')
            .map_or(0, |at| at + 1)
            .max(text.floor_char_boundary(above.len().saturating_sub(200)));
        let line = text[start..text.floor_char_boundary(above.len() + 300)]
            .split('\n')
            .next()
            .unwrap_or_default();
        let within = |offset: usize| line.floor_char_boundary(offset.saturating_sub(start));
        Self {
            excerpt: Some((
                line.into(),
                within(above.len()),
                within(span.end.max(above.len())),
            )),
            ..self.on_line(above.matches('\n').count() + 1)
        }
    }

    /// With colours, which the output stream drops where they are not wanted.
    pub fn render(&self) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let (message, file) = (
            printable(&self.message),
            printable(&self.file).replace('\n', "\\n"),
        );
        // The renderer shows the other control characters by itself. This stand-in is as long as these are.
        let excerpt = self.excerpt.as_ref().map(|(text, start, end)| {
            (
                text.replace(|c: char| c.is_control() && !c.is_ascii(), "·"),
                *start..*end,
            )
        });
        let group = Group::with_title(level.primary_title(message).id(self.code));
        let group = match (excerpt, self.line) {
            (Some((text, marked)), Some(line)) => group.element(
                Snippet::source(text)
                    .line_start(line)
                    .path(file)
                    .annotation(AnnotationKind::Primary.span(marked)),
            ),
            (_, Some(line)) => group.element(Origin::path(file).line(line)),
            _ => group.element(Origin::path(file)),
        };
        Renderer::styled().render(&[group.elements(
            self.help
                .iter()
                .map(|help| Level::HELP.message(printable(help))),
        )])
    }
}

/// Text that cannot steer a terminal. The escapes are those of JSON and TOML, whose strings therefore keep their value.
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

/// Stops reading at the limit, so that a huge file or an endless stream is refused quickly. `-` is standard input.
pub fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    let (mut bytes, most) = (Vec::new(), limit as u64 + 1);
    let read = if path == Path::new("-") {
        std::io::stdin().take(most).read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes))
    };
    let fail = |why: String| {
        Diagnostic::error(
            "unreadable",
            path.display(),
            format!("cannot read {}: {why}", path.display()),
        )
    };
    if read.map_err(|why| fail(why.to_string()))? > limit {
        Err(fail(limits::too_large("it", limit)).into())
    } else {
        Ok(bytes)
    }
}

/// UTF-8, or whatever a byte order mark announces.
pub fn read_text(path: &Path, limit: usize) -> Result<String, Failure> {
    let bytes = read_bytes(path, limit)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    match text.find('\u{fffd}').filter(|_| malformed) {
        Some(at) => Err(Diagnostic::error(
            "unreadable",
            path.display(),
            "this is not UTF-8 text; save the file as UTF-8",
        )
        .at(&text, Span::new(at, at + 3))
        .into()),
        None => Ok(text.into_owned()),
    }
}

/// The messages that stopped a command.
#[derive(Debug)]
pub struct Failure(pub Vec<Diagnostic>);

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0
            .iter()
            .try_for_each(|diagnostic| writeln!(f, "{}\n", diagnostic.render()))
    }
}

impl std::error::Error for Failure {}
