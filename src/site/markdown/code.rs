//! Code blocks: their options, colours and line numbers.

use super::annotations::Annotations;
use super::document::{Document, Purpose};
use super::token::Token;
use super::tree::Code;
use super::{diagram, example, highlight, widget};
use crate::engine::text::starts_with_any;
use crate::site::attributes::Attributes;
use crate::site::html::{Html, html};
use crate::site::literal;
use std::ops::RangeInclusive;

const MOST_MARKED_RANGES: usize = 256;

pub(super) fn options_of(source: &Code) -> Attributes {
    let info = source.info.replace(['{', '}'], " ");
    Attributes::parse(&format!("{info} {}", source.marks))
}

pub(super) fn render(
    document: &mut Document,
    source: &Code,
    annotations: Option<&Annotations>,
) -> Token<'static> {
    let origin = source.origin;
    let options = options_of(source);
    document.out.anchors.extend(options.id.clone());
    if document.purpose == Purpose::FindingAnchors {
        return Token::markup(Html::default(), origin);
    }
    if let Some(name) = options.get("cluster") {
        example::check_cluster_name(document, name, origin);
    }
    let code = literal::restored(annotations.map_or(&source.text, |it| &it.code));
    let language = options.language();
    if let Some(name) = language.strip_prefix(widget::FENCE_PREFIX) {
        let markup = widget::embedded(document, name, &options, &code, origin);
        return Token::markup(markup, origin);
    }
    if language == diagram::LANGUAGE {
        return Token::markup(diagram::render(document, &code, origin), origin);
    }
    let markup = match document.site.config.extensions.custom_fences.get(&language) {
        Some(class) => html!("<pre class=\"{}\"><code>{}</code></pre>\n", class, &*code),
        None => {
            let link = may_hold_a_job(&language, &code)
                .then(|| example::check(document, source, &code, &options));
            let coloured = highlight::colour(&language, &code);
            let lines = with_line_marks(coloured, &options, annotations);
            framed(lines, &language, &options, link.flatten())
        }
    };
    let title = options.get("title").unwrap_or_default();
    Token::showing(markup, format!(" {title} {code} "), origin)
}

pub fn may_hold_a_job(language: &str, code: &str) -> bool {
    // sbatch takes a script in any language.
    let starts_as_script = starts_with_any(code.trim_start_matches('\n'), &["#!", "#SBATCH"]);
    let is_tool = language.starts_with(widget::FENCE_PREFIX);
    highlight::is_shell(language)
        || matches!(language, "csh" | "tcsh" | "fish")
        || matches!(
            language,
            "" | "text" | "txt" | "plain" | "plaintext" | "none"
        )
        || (starts_as_script && code.contains("#SBATCH") && !is_tool)
}

fn framed(lines: Html, language: &str, options: &Attributes, link: Option<Html>) -> Html {
    let title = options.get("title");
    html!(
        "<div class=\"highlight\"{}>{}<pre tabindex=\"0\"><code{}>{}</code></pre>{}</div>\n",
        options.id.as_ref().map(|id| html!(" id=\"{}\"", id)),
        title.map(|title| html!("<span class=\"filename\">{}</span>", title)),
        (!language.is_empty()).then(|| html!(" class=\"language-{}\"", language)),
        lines,
        link
    )
}

/// Numbers, highlights and annotations. No span of the colours crosses a line's end.
fn with_line_marks(coloured: Html, options: &Attributes, notes: Option<&Annotations>) -> Html {
    let first_number = options
        .get("linenums")
        .and_then(|value| value.split(' ').next()?.parse::<usize>().ok());
    let marked = marked_lines(options.get("hl_lines").unwrap_or_default());
    if first_number.is_none() && marked.is_empty() && notes.is_none() {
        return coloured;
    }
    let mut lines = Html::default();
    for (number, line) in (1..).zip(coloured.into_string().lines()) {
        let is_marked = marked.iter().any(|range| range.contains(&number));
        let shown = first_number.map(|first| first.saturating_add(number - 1));
        lines.push(html!(
            "<span class=\"line{}\"{}>{}{}\n</span>",
            is_marked.then_some(" hll"),
            shown.map(|shown| html!(" data-line=\"{}\"", shown)),
            Html::trusted(line.into()),
            notes.and_then(|notes| notes.link_on(number))
        ));
    }
    lines
}

/// From `2 4-6`.
fn marked_lines(written: &str) -> Vec<RangeInclusive<usize>> {
    let bounds = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    let ranges = written.split([' ', ',']).filter_map(bounds);
    ranges.take(MOST_MARKED_RANGES).collect()
}
