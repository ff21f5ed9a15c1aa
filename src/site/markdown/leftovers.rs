//! Syntax that nothing has read, and that a reader would therefore see as text.

use super::document::{Document, Origin};
use super::token::Token;
use super::tree::Prose;
use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use crate::engine::text::code;
use crate::site::pattern::pattern;
use pulldown_cmark::{Event, Tag};
use std::collections::BTreeSet;

pattern!(TEMPLATE = r#"\{\{(?:-?\s*[A-Za-z_"'(]|\s*$)|\{%(?:[-+\sA-Za-z]|$)|\{#\s[^{}]*#\}"#);
pattern!(INCLUDE = r"\{!\s*[^\s!{}][^!{}]*!\}");

/// What starts a line, and the extension that would read it.
const BLOCK_MARKS: &[(&str, &str)] = &[
    ("!!! ", "admonition"),
    ("??? ", "pymdownx.details"),
    ("???+ ", "pymdownx.details"),
    ("=== \"", "pymdownx.tabbed"),
    ("/// ", "pymdownx.blocks.*"),
    ("--8<-- ", "pymdownx.snippets"),
];
const LONGEST_QUOTE: usize = 40;

pub(super) fn check_prose(document: &mut Document, prose: &Prose, tokens: &[Token]) {
    if document.page.generated {
        return;
    }
    let source = prose.text();
    let mut code_depth = 0_usize;
    let mut starts_line = true;
    for token in tokens {
        match token.event() {
            Some(Event::InlineHtml(tag)) if tag.starts_with("<code") => code_depth += 1,
            Some(Event::InlineHtml(tag)) if tag.starts_with("</code") => {
                code_depth = code_depth.saturating_sub(1);
            }
            Some(Event::Start(Tag::Link { dest_url, .. })) => {
                check_template(document, dest_url, token.origin);
            }
            Some(Event::Text(text)) if code_depth == 0 => {
                check_text(document, text, source, token.origin);
                if starts_line {
                    check_block_mark(document, text, source, token.origin);
                }
            }
            _ => {}
        }
        starts_line = token.is(&Event::SoftBreak) || token.is(&Event::Start(Tag::Paragraph));
    }
}

/// A mark that the author has escaped is meant to show.
fn check_text(document: &mut Document, text: &str, source: &str, origin: Origin) {
    let is_escaped = |escapes: [&str; 2]| escapes.iter().any(|escape| source.contains(escape));
    if text.contains('{') && !is_escaped(["\\{", "&#123;"]) {
        check_template(document, text, origin);
    }
    if text.contains("<!--") && !is_escaped(["\\<!--", "&lt;!--"]) {
        let message = "this comment is never closed, so it is shown as text; end it with `-->`";
        document.report(Severity::Warning, "unclosed", origin, message);
    }
}

/// For text that a reader sees outside of code.
pub(super) fn check_template(document: &mut Document, text: &str, origin: Origin) {
    if !text.contains('{') {
        return;
    }
    let (found, reader) = match INCLUDE.find(text) {
        Some(found) => (found, "the extension `markdown_include.include`"),
        None if document.is_expanded => return,
        None => match TEMPLATE.find(text) {
            Some(found) => (found, "the plugin `macros` or `include-markdown`"),
            None => return,
        },
    };
    let rest = text[found.start()..].lines().next().unwrap_or_default();
    let message = format!(
        "readers will see {} as it is written; it needs {reader}, or backticks if it is meant as text",
        code(&rest[..rest.floor_char_boundary(LONGEST_QUOTE)])
    );
    document.report(Severity::Warning, "leftover", origin, message);
}

/// The menu needs it before any template has run.
pub(super) fn check_title(document: &mut Document, title: &str) {
    if title.contains('{') && TEMPLATE.is_match(title) {
        let origin = Origin::in_page(document.page.line_of_setting("title"));
        let message = "a title is no template, so readers will see its braces; write the text out";
        document.report(Severity::Warning, "leftover", origin, message);
    }
}

fn check_block_mark(document: &mut Document, text: &str, source: &str, origin: Origin) {
    let Some((mark, extension)) = BLOCK_MARKS.iter().find(|(mark, _)| text.starts_with(mark))
    else {
        return;
    };
    if source.contains(&format!("\\{}", &mark[..1])) {
        return;
    }
    let message = format!(
        "readers will see {} as it is written; it needs `{extension}` under \
         `markdown_extensions`, and a line of its own with any title in double quotes",
        code(&text[..text.floor_char_boundary(LONGEST_QUOTE)])
    );
    document.report(Severity::Warning, "leftover", origin, message);
}

/// The stage that should have read a line knows better why it did not.
pub(super) fn drop_repeats(diagnostics: &mut Vec<Diagnostic>) {
    let place = |diagnostic: &Diagnostic| (diagnostic.file.clone(), diagnostic.line);
    let of_stages = diagnostics
        .iter()
        .filter(|it| ["figure", "macro"].contains(&it.code));
    let explained: BTreeSet<_> = of_stages.map(place).collect();
    diagnostics.retain(|it| it.code != "leftover" || !explained.contains(&place(it)));
}
