//! `--8<--`: other files' lines in place of a marker.

use super::document::{Document, File, Line, LinksFrom, Origin};
use crate::engine::finding::Severity;
use crate::site::config::Snippets;
use crate::site::pattern::pattern;
use std::path::PathBuf;

pattern!(MARKER = r#"^([ \t>]*)(;*)-+8<-+(?:[ \t]+["'](.+)["'])?[ \t]*$"#);
pattern!(SECTION = r"(;*)-+8<-+[ \t]+\[[ \t]*(start|end)[ \t]*:[ \t]*([a-zA-Z0-9_-]+)[ \t]*\]");

const MOST_RANGES: usize = 64;

struct Expansion<'d, 'a, 't> {
    document: &'d mut Document<'a>,
    options: &'a Snippets,
    out: Vec<Line<'t>>,
}

pub(super) fn expand<'t>(document: &mut Document, lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
    let Some(options) = &document.site.config.extensions.snippets else {
        return lines;
    };
    let mut expansion = Expansion {
        document,
        options,
        out: Vec::with_capacity(lines.len()),
    };
    expansion.take(lines, 0);
    for name in &options.appended {
        expansion.out.push(Line::new("", Origin::TOP));
        expansion.include(name, "", Origin::TOP, 0);
    }
    expansion.out
}

impl<'t> Expansion<'_, '_, 't> {
    fn take(&mut self, lines: Vec<Line<'t>>, depth: usize) {
        let mut in_block = false;
        for line in lines {
            let is_marked = line.text.contains("8<-");
            let marker = is_marked.then(|| MARKER.captures(&line.text)).flatten();
            let section = is_marked.then(|| SECTION.captures(&line.text)).flatten();
            let is_escaped = marker.as_ref().is_some_and(|found| !found[2].is_empty())
                || section.as_ref().is_some_and(|found| !found[1].is_empty());
            if is_escaped {
                (self.out).push(Line::new(line.text.replacen(";-", "-", 1), line.origin));
            } else if let Some(marker) = marker {
                match marker.get(3) {
                    Some(name) => self.include(name.as_str(), &marker[1], line.origin, depth),
                    None => in_block = !in_block,
                }
            } else if in_block && !line.text.trim().is_empty() {
                self.include(line.text.trim(), line.margin(), line.origin, depth);
            } else if section.is_none() {
                self.out.push(line);
            }
        }
    }

    fn include(&mut self, written: &str, margin: &str, origin: Origin, depth: usize) {
        if written.starts_with(';') || self.document.is_overgrown() {
            return;
        }
        let (name, part) = written.split_once(':').unwrap_or((written, ""));
        if part.starts_with("//") {
            let message = format!("the snippet `{written}` is a URL, and nothing is fetched");
            return self.report(Severity::Note, origin, message);
        }
        let path = self.find(name);
        let text = match self.document.site.config.folder.read(&path) {
            Ok(text) => text,
            Err(why) => {
                let message = format!("the snippet `{written}` is left out: {why}");
                return self.report(Severity::Warning, origin, message);
            }
        };
        let file = File {
            name: path.display().to_string(),
            links: LinksFrom::Page,
        };
        let bytes = text.len() + margin.len() * text.lines().count();
        let Some(file) = self.document.add_file(file, bytes, depth, origin) else {
            return;
        };
        let chosen = select(&text, part);
        if chosen.is_empty() && !part.is_empty() {
            let message = format!("`{name}` has no part `{part}`");
            self.report(Severity::Warning, origin, message);
        }
        let indented = |(line, text)| Line::new(format!("{margin}{text}"), Origin { file, line });
        self.take(chosen.into_iter().map(indented).collect(), depth + 1);
    }

    /// In the first folder that has it, or else in the last.
    fn find(&mut self, name: &str) -> PathBuf {
        let mut path = PathBuf::new();
        for base in &self.options.folders {
            path = self.document.site.config.folder.join(base).join(name);
            self.document.depend_on(&path);
            if path.is_file() {
                break;
            }
        }
        path
    }

    fn report(&mut self, severity: Severity, origin: Origin, message: String) {
        self.document.report(severity, "snippet", origin, message);
    }
}

/// The numbered lines of a named section, or of ranges such as `4:6,9:`.
fn select<'a>(text: &'a str, part: &str) -> Vec<(usize, &'a str)> {
    let lines = (1..).zip(text.lines());
    if part.starts_with(char::is_alphabetic) {
        let is = |line: &str, edge: &str| {
            SECTION
                .captures(line)
                .is_some_and(|found| &found[2] == edge && &found[3] == part)
        };
        return lines
            .skip_while(|(_, line)| !is(line, "start"))
            .take_while(|(_, line)| !is(line, "end"))
            .collect();
    }
    let bounds = |range: &str| {
        let (first, last) = range.split_once(':').unwrap_or((range, ""));
        first.parse().unwrap_or(1)..=last.parse().unwrap_or(usize::MAX)
    };
    let ranges: Vec<_> = part.split(',').take(MOST_RANGES).map(bounds).collect();
    lines
        .filter(|(number, _)| ranges.iter().any(|range| range.contains(number)))
        .collect()
}
