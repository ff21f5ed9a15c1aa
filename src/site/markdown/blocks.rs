//! Rewrites Python-Markdown's blocks as CommonMark, line by line.
//!
//! Admonitions, tabs and the like become HTML around Markdown. Since the two dialects count
//! indentation differently, every line is indented anew for the lists that it is in.

use super::fences::{End, Fence};
use super::raw_html::{OpenTags, verbatim_until};
use super::structure::BARE;
use super::{Document, Line, Origin};
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::site::html::html;
use crate::site::pattern::pattern;
use crate::site::titles::capitalised;
use regex::Captures;
use std::borrow::Cow;

pattern!(
    ADMONITION = r#"^(!!!|\?\?\?\+?) ?([A-Za-z0-9_-]+(?: +[A-Za-z0-9_-]+)*)?(?: *"(.*)")? *$"#
);
pattern!(TAB = r#"^===([!+]*) +"(.*)" *$"#);
pattern!(SLASHES = r"^(/{3,}) *([a-z-]+) *(?:\| *(.*))?$");
pattern!(ABBREVIATION = r"^\*\[([^\]]+)\] ?: *(.*)$");
pattern!(SPACED_TARGET = r#"\]\( *([^()<>"' ][^()<>"']* [^()<>"' ]+) *\)"#);
pattern!(INLINE_MATH = r"`[^`]*`|\\\((.+?)\\\)");
pattern!(CODE_SPAN = r"`[^`]+`");

enum Kind {
    Item,
    /// Ends where the indentation does.
    Indented(&'static str),
    /// Ends at this line of slashes.
    Fenced(String, &'static str),
    /// The set's number, and its tabs so far.
    Tabs(usize, usize),
}

struct Container {
    kind: Kind,
    /// Of its content: in the source, and in what is written.
    indent: usize,
    out: usize,
}

struct Rewriter<'d, 'a, 't> {
    document: &'d mut Document<'a>,
    out: Vec<Line<'t>>,
    open: Vec<Container>,
    tags: OpenTags,
    /// List markers that the next line must start with.
    markers: String,
    origin: Origin,
    in_paragraph: bool,
    tab_sets: usize,
    unclosed_fences: usize,
    quotes: usize,
}

pub(super) fn normalise<'t>(document: &mut Document, lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
    let (out, open, tags, markers, origin) = Default::default();
    let mut rewriter = Rewriter {
        document,
        out,
        open,
        tags,
        markers,
        origin,
        in_paragraph: false,
        tab_sets: 0,
        unclosed_fences: 0,
        quotes: 0,
    };
    rewriter.rewrite(&lines);
    rewriter.out
}

fn split_indent(line: &str) -> (usize, &str) {
    let text = line.trim_start_matches([' ', '\t']);
    (
        line[..line.len() - text.len()]
            .bytes()
            .fold(0, |column, byte| {
                if byte == b'\t' {
                    column / 4 * 4 + 4
                } else {
                    column + 1
                }
            }),
        text,
    )
}

fn without_indent(line: &str, columns: usize) -> Cow<'_, str> {
    match line.get(..columns) {
        Some(start) if start.bytes().all(|byte| byte == b' ') => line[columns..].into(),
        _ => format!(
            "{}{}",
            " ".repeat(split_indent(line).0.saturating_sub(columns)),
            split_indent(line).1
        )
        .into(),
    }
}

impl<'t> Rewriter<'_, '_, 't> {
    fn out_indent(&self) -> usize {
        self.open.last().map_or(0, |container| container.out)
    }

    fn emit(&mut self, text: &str) {
        if text.is_empty() && !self.markers.is_empty() {
            return;
        }
        let markers = std::mem::take(&mut self.markers);
        let text = if text.is_empty() {
            String::new()
        } else {
            [
                &" ".repeat(self.out_indent().saturating_sub(markers.len())),
                &markers,
                text,
            ]
            .concat()
        };
        self.in_paragraph = false;
        self.out.push(Line {
            text: text.into(),
            origin: self.origin,
        });
    }

    fn emit_blocks(&mut self, blocks: &[&str]) {
        self.emit("");
        for block in blocks.iter().filter(|block| !block.is_empty()) {
            self.emit(block);
            self.emit("");
        }
    }

    fn enter(&mut self, kind: Kind, indent: usize, width: usize) {
        self.open.push(Container {
            kind,
            indent,
            out: self.out_indent() + width,
        });
    }

    fn leave(&mut self) {
        if !self.markers.is_empty() {
            self.emit(" ");
        }
        match self.open.pop().map(|container| container.kind) {
            Some(Kind::Indented(closing) | Kind::Fenced(_, closing)) => {
                self.emit_blocks(&[closing])
            }
            Some(Kind::Tabs(..)) => self.emit_blocks(&["</div>"]),
            _ => {}
        }
    }

    fn rewrite(&mut self, mut lines: &[Line]) {
        while let Some((line, below)) = lines.split_first() {
            self.origin = line.origin;
            let (indent, text) = split_indent(&line.text);
            if self.open.len() + self.quotes > limits::NESTING {
                return self.document.report(
                    Severity::Error,
                    "limit",
                    line.origin,
                    format!(
                        "blocks nest deeper than the limit of {} levels",
                        limits::NESTING
                    ),
                );
            }
            let taken = if text.trim().is_empty() {
                self.emit("");
                0
            } else {
                let in_list = self.close_before(indent, text);
                self.line(indent, text, below, in_list)
            };
            lines = &below[taken..];
        }
        while !self.open.is_empty() {
            self.leave();
        }
    }

    /// The length of the list marker that starts this text.
    fn marker(&self, text: &str) -> Option<usize> {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let length = match text.as_bytes().get(digits)? {
            b'.' | b')' if (1..10).contains(&digits) => digits + 1,
            b'-' | b'*' | b'+'
                if digits == 0
                    && !(text.len() > 2 && text.bytes().all(|byte| b"-* ".contains(&byte))) =>
            {
                1
            }
            b':' if digits == 0 && self.document.has("def_list") => 1,
            _ => return None,
        };
        text[length..].starts_with([' ', '\t']).then_some(length)
    }

    /// Leaves the containers that this line is outside of. Returns whether one was a list item.
    fn close_before(&mut self, indent: usize, text: &str) -> bool {
        let is_tab = text.starts_with("/// tab")
            || (text.starts_with("===")
                && TAB.captures(text).is_some_and(|tab| !tab[1].contains('!')));
        let lazy = self.in_paragraph
            && self.marker(text).is_none()
            && !text.starts_with(['#', '`', '~', '<', '>', '!', '?', '=', '/', '|']);
        let mut left_item = false;
        while let Some(container) = self.open.last() {
            let stays = match container.kind {
                Kind::Tabs(..) => is_tab && container.indent <= indent,
                Kind::Item if lazy => self
                    .open
                    .iter()
                    .all(|outer| matches!(outer.kind, Kind::Item) || outer.indent <= indent),
                _ => container.indent <= indent,
            };
            if stays {
                break;
            }
            left_item |= matches!(container.kind, Kind::Item);
            self.leave();
        }
        left_item
    }

    /// Returns how many of the lines below it has taken too.
    fn line(&mut self, indent: usize, text: &str, below: &[Line], after_item: bool) -> usize {
        let in_item = self
            .open
            .last()
            .is_some_and(|container| matches!(container.kind, Kind::Item));
        let extra = indent.saturating_sub(self.open.last().map_or(0, |container| container.indent));
        if let Some(taken) =
            Fence::opening(text).and_then(|fence| self.fence(&fence, indent, below))
        {
            return taken;
        }
        let follows_html = self.tags.any()
            && (text.starts_with('<') || !self.tags.holds_markdown() || text.starts_with("!["));
        if extra >= if in_item { 6 } else { 4 } && !self.in_paragraph && !follows_html {
            self.emit(&format!(
                "{}{text}",
                " ".repeat(if in_item { extra - 2 } else { extra })
            ));
            return 0;
        }
        let interrupts = !self.in_paragraph
            || after_item
            || in_item
            || (extra < 4
                && (!text.starts_with(|c: char| c.is_ascii_digit()) || text.starts_with("1.")));
        if let Some(length) = self
            .marker(text)
            .filter(|_| interrupts && self.open.len() <= limits::NESTING)
        {
            let (gap, rest) = split_indent(&text[length..]);
            let content = indent + length + if gap > 4 { 1 } else { gap.min(4) };
            self.markers += &format!("{} ", &text[..length]);
            self.enter(Kind::Item, content, length + 1);
            self.in_paragraph = false;
            return self.line(content, rest, below, false);
        }
        match text.as_bytes().first() {
            Some(b'!' | b'?' | b'=' | b'/') if self.container(indent, text.trim_end()) => 0,
            Some(b'>') => self.quote(indent, text, below),
            Some(b'<') => self.html(text, indent, below),
            Some(b'$' | b'\\') if !self.in_paragraph && self.document.has("arithmatex") => {
                self.math(text, below)
            }
            Some(b'*') if self.abbreviation(text) => 0,
            Some(b'[')
                if text.starts_with("[^")
                    && text.contains("]:")
                    && self.document.has("footnotes") =>
            {
                self.emit_blocks(&[]);
                self.text(text);
                self.enter(Kind::Item, indent + 4, 4);
                0
            }
            _ => {
                self.text(text);
                0
            }
        }
    }

    fn text(&mut self, text: &str) {
        let hashes = text.bytes().take_while(|&byte| byte == b'#').count();
        let mut text: Cow<str> = if (1..=6).contains(&hashes) {
            format!(
                "{} {}",
                &text[..hashes],
                text[hashes..].trim_end().trim_end_matches('#')
            )
            .into()
        } else {
            text.into()
        };
        if text.contains("](") && !text.contains('`') {
            text = SPACED_TARGET
                .replace_all(&text, "](<$1>)")
                .into_owned()
                .into();
        }
        if text.contains('`') && text.contains('|') && self.in_table(&text) {
            text = CODE_SPAN
                .replace_all(&text, |span: &Captures| {
                    span[0].replace("\\|", "|").replace('|', "\\|")
                })
                .into_owned()
                .into();
        }
        if text.contains("\\(") && self.document.has("arithmatex") {
            text = INLINE_MATH
                .replace_all(&text, |found: &Captures| {
                    found.get(1).map_or(found[0].into(), |math| {
                        format!("${}$", math.as_str().trim())
                    })
                })
                .into_owned()
                .into();
        }
        if self.tags.any() && text.contains("</") {
            self.tags.follow(&text, false);
        }
        self.emit(if text.is_empty() { " " } else { &text });
        self.in_paragraph = hashes == 0 && !text.bytes().all(|byte| b"-=*_ ".contains(&byte));
    }

    fn in_table(&self, text: &str) -> bool {
        let is_ruler = |line: &Line| {
            line.text.contains('|') && line.text.bytes().all(|byte| b"|-: ".contains(&byte))
        };
        text.starts_with('|')
            || self
                .out
                .iter()
                .rev()
                .take(200)
                .take_while(|line| line.text.contains('|'))
                .any(is_ruler)
    }

    fn abbreviation(&mut self, text: &str) -> bool {
        let found = self
            .document
            .has("abbr")
            .then(|| ABBREVIATION.captures(text))
            .flatten();
        found
            .map(|found| {
                self.document
                    .abbreviations
                    .push((found[1].into(), found[2].into()))
            })
            .is_some()
    }

    fn fence(&mut self, fence: &Fence, indent: usize, below: &[Line]) -> Option<usize> {
        // Each search runs to the end of the page, so only a few may fail.
        let end = if self.unclosed_fences < 20 {
            fence.end(indent, below)
        } else {
            End::Missing
        };
        let (End::Proper(last) | End::Trailing(_, last)) = end else {
            self.unclosed_fences += 1;
            self.document.report(
                Severity::Warning,
                "fence",
                self.origin,
                "this code fence is never closed, so it is shown as text",
            );
            self.text(&format!(
                "{}{}",
                fence.marker.replace('`', "\\`").replace('~', "\\~"),
                fence.info
            ));
            return Some(0);
        };
        let trailing = if let End::Trailing(line, _) = end {
            Some(below[line].origin)
        } else {
            None
        };
        if let Some(origin) = fence.starts_with_code().then_some(self.origin).or(trailing) {
            self.document.report(
                Severity::Warning,
                "fence",
                origin,
                "a code fence shares a line with code; give it a line of its own",
            );
        }
        if self.tags.any()
            || self
                .out
                .last()
                .is_some_and(|line| line.text.trim_start().starts_with('<'))
        {
            self.emit("");
        }
        // No line of code can close so long a fence.
        let marker = "~".repeat(40);
        self.emit(&format!(
            "{marker} {}",
            if fence.starts_with_code() {
                ""
            } else {
                fence.info
            }
        ));
        if fence.starts_with_code() {
            self.emit(fence.info);
        }
        for (position, line) in below[..=last].iter().enumerate() {
            self.origin = line.origin;
            let text = without_indent(&line.text, indent);
            let code = if position == last {
                text.trim_end().trim_end_matches(&fence.marker[..1])
            } else {
                &text
            };
            if position < last || !code.trim().is_empty() {
                self.emit(&if code.trim_start().starts_with(&marker) {
                    format!("\u{200b}{code}").into()
                } else {
                    Cow::from(code)
                });
            }
        }
        self.emit(&marker);
        Some(last + 1)
    }

    fn quote(&mut self, indent: usize, text: &str, below: &[Line]) -> usize {
        let more = below.iter().map_while(|line| {
            Some((split_indent(&line.text), line.origin))
                .filter(|((own, text), _)| text.starts_with('>') && own.abs_diff(indent) < 4)
        });
        let quoted = [(text, self.origin)]
            .into_iter()
            .chain(more.map(|((_, text), origin)| (text, origin)));
        let lines: Vec<Line> = quoted
            .map(|(text, origin)| Line {
                text: text[1..].strip_prefix(' ').unwrap_or(&text[1..]).into(),
                origin,
            })
            .collect();
        let outer = (
            std::mem::take(&mut self.out),
            std::mem::take(&mut self.open),
            std::mem::take(&mut self.markers),
        );
        (self.quotes, self.in_paragraph) = (self.quotes + 1 + outer.1.len(), false);
        self.rewrite(&lines);
        let (inner, in_paragraph) = (std::mem::take(&mut self.out), self.in_paragraph);
        (self.out, self.open, self.markers) = outer;
        self.quotes -= 1 + self.open.len();
        for line in inner {
            self.origin = line.origin;
            self.emit(&format!("> {}", line.text));
        }
        self.in_paragraph = in_paragraph;
        lines.len() - 1
    }

    fn html(&mut self, text: &str, indent: usize, below: &[Line]) -> usize {
        if let Some(end) = verbatim_until(text) {
            let count = if text.contains(end) {
                0
            } else {
                below
                    .iter()
                    .position(|line| line.text.contains(end))
                    .map_or(below.len(), |last| last + 1)
            };
            match text
                .split_once(end)
                .filter(|(_, after)| !after.trim().is_empty())
            {
                Some((before, after)) => {
                    self.emit_blocks(&[&format!("{before}{end}"), after.trim_start()])
                }
                None => self.emit(text),
            }
            for line in &below[..count] {
                self.origin = line.origin;
                self.emit(&without_indent(&line.text, indent));
            }
            return count;
        }
        let (pieces, has_block) = self.tags.follow(text, self.document.has("md_in_html"));
        if !has_block && !text.contains("</summary>") && self.tags.holds_markdown() {
            // CommonMark would take a lone tag, and the Markdown below it, for an HTML block.
            let lone = text.trim_end().ends_with('>')
                && text.matches('<').count() == 1
                && !text.starts_with("</")
                && !self.in_paragraph;
            let next = below.first().map_or("", |next| next.text.trim());
            let markdown_follows = !next.is_empty() && !next.starts_with('<');
            let space = if lone && markdown_follows {
                "&#32;"
            } else {
                ""
            };
            self.text(&format!("{text}{space}"));
            if text.contains("</h") || text.starts_with("<hr") {
                self.emit("");
            }
            return 0;
        }
        for piece in &pieces {
            self.emit(piece);
        }
        if (self.tags.holds_markdown() && (!text.starts_with("<p") || text.contains("</p>")))
            || text.contains("</summary>")
        {
            self.emit("");
        }
        0
    }

    fn math(&mut self, text: &str, below: &[Line]) -> usize {
        let delimiters = [("$$", "$$"), ("\\[", "\\]"), ("\\begin{", "\\end{")]
            .into_iter()
            .find(|(opening, _)| text.starts_with(opening));
        let block: Vec<&str> = [text]
            .into_iter()
            .chain(below.iter().take(200).map(|line| &*line.text))
            .map(str::trim)
            .take_while(|line| !line.is_empty())
            .collect();
        let whole = block.join(" ");
        let formula = delimiters.and_then(|(opening, closing)| {
            if opening.ends_with('{') {
                whole.contains(closing).then_some(&*whole)
            } else {
                whole.strip_prefix(opening)?.strip_suffix(closing)
            }
        });
        let Some(formula) = formula else {
            self.text(text);
            return 0;
        };
        self.emit_blocks(&[
            &html!("<div class=\"arithmatex\">\\[{}\\]</div>", formula).into_string()
        ]);
        block.len() - 1
    }

    /// Opens or closes an admonition, a fold, a tab or a caption, if this line does.
    fn container(&mut self, indent: usize, text: &str) -> bool {
        let has = |name| self.document.has(name);
        if let Some(found) = ADMONITION.captures(text).filter(|found| {
            if &found[1] == "!!!" {
                has("admonition") && found.get(2).is_some()
            } else {
                has("details")
            }
        }) {
            let closing = self.admonition(
                &found[1],
                found.get(2).map_or("", |kind| kind.as_str()),
                found.get(3).map(|title| title.as_str()),
            );
            self.enter(Kind::Indented(closing), indent + 4, 0);
        } else if let Some(found) = TAB.captures(text).filter(|_| has("tabbed")) {
            self.tab(indent, &found[2], found[1].contains('+'));
            self.enter(Kind::Indented("</div>"), indent + 4, 0);
        } else if let Some(position) = self.open.iter().rposition(
            |container| matches!(&container.kind, Kind::Fenced(slashes, _) if slashes == text),
        ) {
            while self.open.len() > position {
                self.leave();
            }
        } else if let Some(found) = SLASHES.captures(text) {
            let (name, title) = (&found[2], found.get(3).map(|title| title.as_str()));
            let closing = match name {
                "tab" if has("blocks.tab") => self.tab(indent, title.unwrap_or_default(), false),
                "details" if has("blocks.details") => self.admonition("???", "", title),
                _ if name.ends_with("caption") && has("blocks.caption") => {
                    self.emit_blocks(&["<div class=\"caption\">"]);
                    "</div>"
                }
                _ if has("blocks.admonition") => self.admonition("!!!", name, title),
                _ => return false,
            };
            self.enter(Kind::Fenced(found[1].into(), closing), indent, 0);
        } else {
            return false;
        }
        true
    }

    /// Returns the closing tag.
    fn admonition(&mut self, mark: &str, kind: &str, title: Option<&str>) -> &'static str {
        let kind = kind.to_lowercase();
        let title = title.map_or_else(
            || capitalised(kind.split(' ').next().unwrap_or_default()),
            Into::into,
        );
        let (opening, title_end, closing) = match mark {
            "!!!" if title.is_empty() => {
                (html!("<div class=\"admonition {}\">", kind), "", "</div>")
            }
            "!!!" => (
                html!(
                    "<div class=\"admonition {}\"><p class=\"admonition-title\">",
                    kind
                ),
                "</p>",
                "</div>",
            ),
            _ => (
                html!(
                    "<details class=\"{}\"{}><summary>",
                    kind,
                    if mark.ends_with('+') { " open" } else { "" }
                ),
                "</summary>",
                "</details>",
            ),
        };
        self.emit_blocks(&[
            &opening.into_string(),
            &format!("{BARE} {title} {title_end}"),
        ]);
        closing
    }

    fn tab(&mut self, indent: usize, title: &str, selected: bool) -> &'static str {
        if !matches!(
            self.open.last(),
            Some(Container {
                kind: Kind::Tabs(..),
                ..
            })
        ) {
            self.tab_sets += 1;
            self.emit_blocks(&["<div class=\"tabbed-set\">"]);
            self.enter(Kind::Tabs(self.tab_sets, 0), indent, 0);
        }
        if let Some(Container {
            kind: Kind::Tabs(set, count),
            ..
        }) = self.open.last_mut()
        {
            *count += 1;
            let (id, checked) = (
                format!("__tabbed_{set}_{count}"),
                if selected || *count == 1 {
                    " checked"
                } else {
                    ""
                },
            );
            let label = format!(
                "{BARE} <input type=\"radio\" id=\"{id}\" name=\"__tabbed_{set}\"{checked}>\
                 <label for=\"{id}\"> {title} </label>"
            );
            self.emit_blocks(&[&label, "<div class=\"tabbed-content\">"]);
        }
        "</div>"
    }
}
