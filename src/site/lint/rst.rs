//! The blocks of code in reStructuredText: directives, and what follows `::`.

use crate::site::attributes::Attributes;
use crate::site::checks::marks;
use crate::site::markdown::Listing;
use crate::site::pattern::pattern;

pattern!(DIRECTIVE = r"^\.\.\s+([\w:+.-]+?)\s*::(?:\s+(.*))?$");
pattern!(LIST_MARKER = r"^(?:[-*+]|#\.|\(?\w{1,3}[.)])\s+");
pattern!(STRONG_OR_LITERAL = r"\*\*([^*\n]+)\*\*|``([^`\n]+)``");
pattern!(EMPHASIS_OR_SUBSTITUTION = r"\*[^*\s](?:[^*\n]*[^*\s])?\*|\|[\w-]+\|");
pattern!(ESCAPE = r"\\(?: |(.))");

const PARSED_LITERAL: &str = "parsed-literal";
const CODE_DIRECTIVES: &[&str] = &[
    "code",
    "code-block",
    "code-tab",
    PARSED_LITERAL,
    "prompt",
    "sourcecode",
];
const TAB_STOP: usize = 8;

#[derive(Clone, Copy)]
struct Row<'t> {
    number: usize,
    indent: usize,
    text: &'t str,
}

impl<'t> Row<'t> {
    fn new(number: usize, line: &'t str) -> Self {
        let text = line.trim_start_matches([' ', '\t']);
        let step = |column: usize, byte| match byte {
            b'\t' => (column + 1).next_multiple_of(TAB_STOP),
            _ => column + 1,
        };
        Self {
            number,
            indent: line[..line.len() - text.len()].bytes().fold(0, step),
            text,
        }
    }

    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// What an item holds counts its indentation from the item's text.
    fn without_marker(self) -> Self {
        let width = LIST_MARKER.find(self.text).map_or(0, |marker| marker.end());
        Self {
            indent: self.indent + width,
            text: self.text[width..].trim_end(),
            ..self
        }
    }
}

pub fn listings(text: &str) -> Vec<Listing> {
    let rows: Vec<Row> = (1..)
        .zip(text.lines())
        .map(|(it, line)| Row::new(it, line))
        .collect();
    let mut found = Vec::new();
    // What `.. highlight::` has set.
    let mut usual_language = "";
    let mut marks = "";
    let mut unread = rows.as_slice();
    while let Some((row, below)) = unread.split_first() {
        let mut row = row.without_marker();
        unread = below;
        let directive = DIRECTIVE.captures(row.text);
        let name = directive
            .as_ref()
            .and_then(|it| it.get(1))
            .map(|it| it.as_str());
        let argument = directive
            .as_ref()
            .and_then(|it| it.get(2))
            .map_or("", |it| it.as_str());
        let language = match name.map(str::to_lowercase).as_deref() {
            Some("highlight") => {
                usual_language = argument;
                continue;
            }
            Some(name) if CODE_DIRECTIVES.contains(&name) && !argument.is_empty() => argument,
            Some(name) if CODE_DIRECTIVES.contains(&name) => usual_language,
            _ if introduces_code(&row, below) => usual_language,
            // The directive's prose starts on its own line, and goes on at the margin of its body.
            Some(_) if argument.ends_with("::") => {
                row.indent = margin(indented_below(&row, below));
                usual_language
            }
            Some(_) => continue,
            None if is_comment(&row) => {
                marks = marks::in_comment(row.text).unwrap_or_default();
                // An empty comment takes in nothing below a blank line.
                if row.text != ".." || below.first().is_some_and(|it| !it.is_blank()) {
                    unread = &below[indented_below(&row, below).len()..];
                }
                continue;
            }
            None => {
                // The marks are for the block that the next paragraph introduces, and no later one.
                if !row.is_blank() && below.first().is_none_or(Row::is_blank) {
                    marks = "";
                }
                continue;
            }
        };
        let body = indented_below(&row, below);
        unread = &below[body.len()..];
        let language = language.split_whitespace().next().unwrap_or_default();
        let language = if language == "default" { "" } else { language };
        let mut listing = listing(&row, &format!("{language} {marks}"), body);
        if name == Some(PARSED_LITERAL) {
            listing.text = without_markup(&listing.text);
        }
        found.push(listing);
        marks = "";
    }
    found
}

/// A paragraph that ends in `::`. A directive's own `::` introduces prose.
fn introduces_code(row: &Row, below: &[Row]) -> bool {
    let is_directive = row.text.starts_with("..");
    row.text.ends_with("::") && !is_directive && below.first().is_some_and(Row::is_blank)
}

fn is_comment(row: &Row) -> bool {
    let is_other_markup = [".. [", ".. _", ".. |"]
        .iter()
        .any(|it| row.text.starts_with(it));
    row.text == ".." || (row.text.starts_with(".. ") && !is_other_markup)
}

fn indented_below<'r, 't>(row: &Row, below: &'r [Row<'t>]) -> &'r [Row<'t>] {
    let is_inside = |other: &&Row| other.is_blank() || other.indent > row.indent;
    &below[..below.iter().take_while(is_inside).count()]
}

fn margin(rows: &[Row]) -> usize {
    let written = rows.iter().filter(|it| !it.is_blank());
    written.map(|it| it.indent).min().unwrap_or(usize::MAX)
}

/// What is slanted or substituted becomes a gap for the reader to fill.
fn without_markup(text: &str) -> String {
    let text = STRONG_OR_LITERAL.replace_all(text, "$1$2");
    let text = EMPHASIS_OR_SUBSTITUTION.replace_all(&text, "<value>");
    ESCAPE.replace_all(&text, "$1").into()
}

fn listing(opening: &Row, options: &str, body: &[Row]) -> Listing {
    let fields: Vec<String> = (body.iter())
        .map_while(|row| marks::in_directive_option(row.text))
        .collect();
    let code: Vec<Row> = body[fields.len()..]
        .iter()
        .copied()
        .skip_while(Row::is_blank)
        .collect();
    let margin = margin(&code);
    let dedented = |row: &Row| {
        let indent = row.indent.saturating_sub(margin);
        format!("{}{}\n", " ".repeat(indent), row.text)
    };
    Listing {
        options: Attributes::parse(&format!("{options} {}", fields.join(" "))),
        text: code.iter().map(dedented).collect(),
        is_fenced: true,
        line: opening.number,
        lines: code.iter().map(|row| row.number).collect(),
    }
}
