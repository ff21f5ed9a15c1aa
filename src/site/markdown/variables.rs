//! `{{ policy... }}`: figures from the policy.

use super::document::{Document, Line, Origin};
use crate::engine::finding::Severity;
use crate::engine::text::code;
use crate::site::figures::{self, FigureError, Form};
use crate::site::pattern::pattern;
use regex::Captures;

pattern!(FIGURE = r"\{\{ *(?:policy|policies\.([A-Za-z0-9_-]+))\.([^ |{}]+) *(\| *flag *)?\}\}");
// What is left of a figure whose braces, path or filter are wrong.
pattern!(HALF_WRITTEN = r"\{\{ *polic(?:y|ies)(?:[ .}][^{}]*\}*|$)|\{ *polic(?:y|ies)\.[^{}]*\}\}");

pub(super) fn fill<'t>(document: &mut Document, lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
    if document.site.policies.is_empty() {
        return lines;
    }
    let lines = replace_in(lines, |text, origin| {
        let filled = FIGURE.replace_all(text, |found: &Captures| figure(document, found, origin));
        filled.into_owned()
    });
    for line in &lines {
        if line.text.contains("polic")
            && line.text.contains('{')
            && let Some(found) = HALF_WRITTEN.find(&line.text)
        {
            let message = format!(
                "{} is not a whole figure, so readers will see it as it is written; \
                 the form is `{{{{ policy.partitions.NAME.max_time }}}}`, with `| flag` as the only filter",
                code(found.as_str().trim_end())
            );
            document.report(Severity::Warning, "figure", line.origin, message);
        }
    }
    lines
}

/// A value of several lines keeps the indentation of the line that it stands in.
pub(super) fn replace_in<'t>(
    lines: Vec<Line<'t>>,
    mut replace: impl FnMut(&str, Origin) -> String,
) -> Vec<Line<'t>> {
    let mut out = Vec::with_capacity(lines.len());
    for line in lines {
        if !line.text.contains("{{") {
            out.push(line);
            continue;
        }
        let margin = line.margin();
        for text in replace(&line.text[margin.len()..], line.origin).split('\n') {
            out.push(Line::new(format!("{margin}{text}"), line.origin));
        }
    }
    out
}

fn figure(document: &mut Document, found: &Captures, origin: Origin) -> String {
    if document.is_overgrown() {
        return String::new();
    }
    let policy = document
        .policy(found.get(1).map(|name| name.as_str()))
        .ok_or(FigureError::NoPolicy);
    let form = match found.get(3) {
        Some(_) => Form::Flag,
        None => Form::Words,
    };
    match policy.and_then(|policy| figures::lookup(policy, &found[2], form)) {
        Ok(text) if document.may_grow(text.len(), origin) => text,
        Ok(_) => String::new(),
        Err(why) => {
            document.report(
                Severity::Error,
                "figure",
                origin,
                format!("{}: {why}", &found[0]),
            );
            String::new()
        }
    }
}
