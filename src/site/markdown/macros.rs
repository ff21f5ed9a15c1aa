//! Runs a page as a template, for the `macros` plugin. A template's source is never published: it
//! can hold what an `if` hides.

use super::document::{Document, Line, Origin};
use super::variables::replace_in;
use crate::engine::finding::Severity;
use crate::engine::text::code;
use crate::site::jinja::{self, Macros, Unknown};
use crate::site::pattern::pattern;
use minijinja::{Error, ErrorKind, Value};
use regex::Captures;
use std::io;

pattern!(EXPRESSION = r"\{\{.+?\}\}");
// Raw text, a comment, or else the `{#` of a heading's `{#id}` or the shell's `${#list}`.
pattern!(
    COMMENT = concat!(
        r"\{%[-+]?\s*raw\s*[-+]?%\}(?s:.*?)(?:\{%[-+]?\s*endraw|\z)",
        r"|\{#(?:[\s-](?s:.*?)(?:#\}|\z)|[^{}]*#\})?",
    )
);

const LEFT_OUT: &str = "This page could not be built.";

pub(super) fn expand<'t>(document: &mut Document, lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
    let Some(macros) = &document.site.macros else {
        return lines;
    };
    let has = |mark| lines.iter().any(|line| line.text.contains(mark));
    let can_hide = has("{%") || has("{# ") || (has("{#") && has("#}"));
    if document.page.meta["render_macros"] == false {
        // The author has asked for the marks to stay.
        document.is_expanded = true;
        return lines;
    }
    if !can_hide && !has("{{") {
        return lines;
    }
    let text: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
    let template = COMMENT.replace_all(&text, |found: &Captures| match &found[0] {
        "{#" => "{{ '{#' }}".to_owned(),
        comment => comment.to_owned(),
    });
    let mut run = Run {
        variables: macros.variables(document.page),
        macros,
        document,
    };
    let is_whole = |line: &Line| line.text.matches("{{").count() <= line.text.matches("}}").count();
    let rendered = if can_hide {
        run.whole_page(&template, &lines)
    } else if !lines.iter().all(is_whole)
        && let Ok(rendered) = run.render(&template, Unknown::Fails, Origin::TOP)
    {
        rendered
    } else {
        return run.each_expression(lines);
    };
    document.is_expanded = true;
    with_origins(&rendered, &lines)
}

/// A line that came through unchanged keeps its origin, and so places those around it.
fn with_origins(rendered: &str, source: &[Line]) -> Vec<Line<'static>> {
    const LOOK_AHEAD: usize = 50;
    let mut next = 0;
    let mut out = Vec::new();
    for text in rendered.lines() {
        let mut ahead = source.iter().skip(next).take(LOOK_AHEAD);
        let skipped = ahead.position(|line| line.text == text);
        let skipped = skipped.filter(|&skipped| skipped == 0 || text.trim().len() > "```".len());
        let origin = origin_at(source, next + skipped.unwrap_or(0));
        out.push(Line::new(text.to_owned(), origin));
        next += skipped.map_or(0, |skipped| skipped + 1);
    }
    out
}

fn origin_at(lines: &[Line], index: usize) -> Origin {
    let line = lines.get(index).or(lines.last());
    line.map_or(Origin::TOP, |line| line.origin)
}

struct Run<'r, 'a> {
    document: &'r mut Document<'a>,
    macros: &'a Macros,
    variables: Value,
}

impl Run<'_, '_> {
    fn whole_page(&mut self, template: &str, lines: &[Line]) -> String {
        let top = origin_at(lines, 0);
        let mut rendered = self.render(template, Unknown::MayBeTested, top);
        if let Err(error) = &rendered
            && is_of_unknown_name(error)
        {
            self.variables = self.macros.with_stand_ins(&self.variables, template);
            let lenient = self.render(template, Unknown::IsEmpty, top);
            if lenient.is_ok() {
                self.warn("an unknown name is left empty", error, template, lines);
            }
            rendered = lenient;
        }
        rendered.unwrap_or_else(|error| {
            let outcome = "the page's text is left out, because its template fails";
            self.warn(outcome, &error, template, lines);
            LEFT_OUT.into()
        })
    }

    fn warn(&mut self, outcome: &str, error: &Error, template: &str, lines: &[Line]) {
        let index = error.line().unwrap_or(1).saturating_sub(1);
        let place = match error.name() {
            Some(jinja::UNNAMED) | None => template.lines().nth(index).unwrap_or_default(),
            Some(included) => included,
        };
        let message = format!(
            "{outcome}: {} in {}",
            jinja::cause(error),
            code(place.trim())
        );
        let origin = origin_at(lines, index);
        (self.document).report(Severity::Warning, "macro", origin, message);
    }

    /// Without blocks a page hides nothing, and each line can keep its place.
    fn each_expression<'t>(&mut self, lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
        replace_in(lines, |text, origin| {
            let value = |found: &Captures| self.expression(&found[0], origin);
            EXPRESSION.replace_all(text, value).into_owned()
        })
    }

    fn expression(&mut self, written: &str, origin: Origin) -> String {
        let error = match self.render(written, Unknown::Fails, origin) {
            Ok(value) => return value,
            Err(error) => error,
        };
        // MkDocs keeps an expression too, but one with a choice in it can hide something.
        let (fate, text) = match written.contains(" if ") {
            true => ("left out", ""),
            false => ("left as text", written),
        };
        let message = format!(
            "{} is {fate}: {}; if it is meant as text, \
             put `{{% raw %}}` before it and `{{% endraw %}}` after it",
            code(written),
            jinja::cause(&error)
        );
        (self.document).report(Severity::Warning, "macro", origin, message);
        text.into()
    }

    /// Empty once the page is past its limit, which has been reported.
    fn render(
        &mut self,
        template: &str,
        unknown: Unknown,
        origin: Origin,
    ) -> Result<String, Error> {
        if self.document.is_overgrown() {
            return Ok(String::new());
        }
        let mut output = Output {
            document: self.document,
            origin,
            bytes: Vec::new(),
        };
        let template = self
            .macros
            .environment(unknown)
            .template_from_str(jinja::checked(template)?)?;
        match template.render_captured_to(self.variables.clone(), &mut output) {
            Ok(_) => Ok(String::from_utf8_lossy(&output.bytes).into_owned()),
            Err(_) if output.document.is_overgrown() => Ok(String::new()),
            Err(error) => Err(error),
        }
    }
}

/// An included template's error comes wrapped in another.
fn is_of_unknown_name(error: &Error) -> bool {
    matches!(
        jinja::innermost(error).kind(),
        ErrorKind::UndefinedError | ErrorKind::UnknownFunction | ErrorKind::UnknownMethod
    )
}

/// Stops a template whose output passes the page's limit.
struct Output<'d, 'a> {
    document: &'d mut Document<'a>,
    origin: Origin,
    bytes: Vec<u8>,
}

impl io::Write for Output<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.document.may_grow(bytes.len(), self.origin) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
