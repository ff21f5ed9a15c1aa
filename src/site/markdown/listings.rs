//! A page's blocks of code, for a check that builds no page.

use super::annotations::Annotations;
use super::code::options_of;
use super::document::{Document, Line, Origin, Purpose};
use super::tree::{self, Block, Code};
use super::variables;
use crate::diagnostic::Diagnostic;
use crate::engine::limits;
use crate::site::attributes::Attributes;
use crate::site::checks::marks;
use crate::site::context::Site;
use crate::site::literal;
use crate::site::pattern::pattern;
use crate::site::sources::Page;

// MyST's `{name} argument`.
pattern!(DIRECTIVE = r"^\{([a-z][a-z:-]*)\}\s*(.*)");

pattern!(COLON_FENCE = r"^\s*(:{3,})\{([a-z-]+)\}");

pattern!(YAML_OPTIONS = r"^---\n(?:.*\n)*?---\n");

const CODE_DIRECTIVES: &[&str] = &["code", "code-block", "sourcecode"];

/// The language of a listing that is itself reStructuredText.
pub const NESTED_RST: &str = "eval-rst";

pub struct Listing {
    pub options: Attributes,
    pub text: String,
    pub is_fenced: bool,
    /// Of the fence or the directive.
    pub line: usize,
    /// Of each line of the text.
    pub lines: Vec<usize>,
}

/// Also returns what is wrong with their fences and figures.
pub fn listings(site: &Site, page: &Page) -> (Vec<Listing>, Vec<Diagnostic>) {
    let mut document = Document::new(site, page, Purpose::FindingAnchors);
    let numbered = page.text.lines().zip(page.first_line()..);
    let lines = numbered.map(|(text, line)| Line::new(text, Origin::in_page(line)));
    let mut lines = variables::fill(&mut document, lines.collect());
    respell_colon_fences(&mut lines);
    let mut found = Vec::new();
    gather(&mut document, &lines, 0, &mut found);
    (found, document.out.diagnostics)
}

/// MyST also fences code with colons, which the parser does not know.
fn respell_colon_fences(lines: &mut [Line]) {
    let holds_code = |name: &str| CODE_DIRECTIVES.contains(&name) || name == NESTED_RST;
    let mut open: Option<String> = None;
    for line in lines {
        let colons = match &open {
            Some(colons) if line.text.trim() == colons => open.take(),
            Some(_) => None,
            None => {
                let fence = COLON_FENCE.captures(&line.text);
                open = fence.filter(|it| holds_code(&it[2])).map(|it| it[1].into());
                open.clone()
            }
        };
        if let Some(colons) = colons {
            let tildes = "~".repeat(colons.len());
            line.text = line.text.replacen(&colons, &tildes, 1).into();
        }
    }
}

fn gather(document: &mut Document, lines: &[Line], depth: usize, found: &mut Vec<Listing>) {
    let blocks = tree::parse(document, lines);
    let mut waiting = each_with_next(blocks.iter().collect());
    while let Some((block, next)) = waiting.pop() {
        waiting.extend(each_with_next(block.children()));
        let Block::Code(code) = block else {
            continue;
        };
        match DIRECTIVE.captures(code.info) {
            Some(directive) if CODE_DIRECTIVES.contains(&&directive[1]) => {
                found.push(of_directive(code, &directive[2]));
            }
            // Any other directive holds Markdown.
            Some(directive) if &directive[1] != NESTED_RST && depth < limits::INCLUDE_DEPTH => {
                let inner = code.text.lines().zip(&code.origins);
                let inner: Vec<Line> = inner.map(|(text, &at)| Line::new(text, at)).collect();
                gather(document, &inner, depth + 1, found);
            }
            _ => found.push(as_copied(document, code, next)),
        }
    }
}

fn each_with_next<'b, 't>(
    blocks: Vec<&'b Block<'t>>,
) -> Vec<(&'b Block<'t>, Option<&'b Block<'t>>)> {
    let pair = |(index, &block)| (block, blocks.get(index + 1).copied());
    blocks.iter().enumerate().map(pair).collect()
}

/// Without the markers of the annotations that the next block explains.
fn as_copied(document: &Document, code: &Code, next: Option<&Block>) -> Listing {
    let mut listing = listing(code, options_of(code), 0);
    if let Some(Block::List(notes)) = next
        && let Some(annotations) = Annotations::find(document, code, notes, 0)
    {
        listing.text = literal::restored(&annotations.code).into();
    }
    listing
}

/// Its options, such as `:caption: A job`, come before the code.
fn of_directive(code: &Code, argument: &str) -> Listing {
    let fields = marks_in_options(&code.text);
    let options = format!("{argument} {} {}", code.marks, fields.join(" "));
    let below = code.text.lines().skip(fields.len());
    let blank = below.take_while(|line| line.is_empty()).count();
    listing(code, Attributes::parse(&options), fields.len() + blank)
}

/// An entry for each line that the options take. MyST also writes them as YAML.
fn marks_in_options(text: &str) -> Vec<String> {
    let Some(yaml) = YAML_OPTIONS.find(text) else {
        return text.lines().map_while(marks::in_directive_option).collect();
    };
    let marks_of = |line| marks::in_directive_option(&format!(":{line}")).unwrap_or_default();
    yaml.as_str().lines().map(marks_of).collect()
}

fn listing(code: &Code, options: Attributes, skipped_lines: usize) -> Listing {
    let text: String = code
        .text
        .split_inclusive('\n')
        .skip(skipped_lines)
        .collect();
    Listing {
        options,
        text: literal::restored(&text).into(),
        is_fenced: code.is_fenced,
        line: code.origin.line,
        lines: code
            .origins
            .iter()
            .skip(skipped_lines)
            .map(|it| it.line)
            .collect(),
    }
}
