//! `--8<--`: other files' lines in place of a marker.

use super::{Document, Line, Origin};
use crate::diagnostic::read_text;
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::site::pattern::pattern;
use crate::site::yaml;
use serde_json::Value;

pattern!(MARKER = r#"^([ \t>]*)(;*)-+8<-+(?:[ \t]+["'](.+)["'])?[ \t]*$"#);
pattern!(SECTION = r"(;*)-+8<-+[ \t]+\[[ \t]*(start|end)[ \t]*:[ \t]*([a-zA-Z0-9_-]+)[ \t]*\]");

/// Each file counts as at least this much, which also bounds their number.
const COST_OF_A_FILE: usize = 1024;

struct Expansion<'d, 'a, 't> {
    document: &'d mut Document<'a>,
    options: &'a Value,
    out: Vec<Line<'t>>,
    bytes: usize,
}

fn list(value: &Value) -> Vec<String> {
    yaml::one_or_many(value).iter().map(yaml::text_of).collect()
}

pub(super) fn expand<'t>(document: &mut Document, lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
    let Some(options) = document.site.config.extension("snippets") else {
        return lines;
    };
    let mut expansion = Expansion {
        bytes: document.page.text.len(),
        document,
        options,
        out: Vec::with_capacity(lines.len()),
    };
    expansion.take(lines, 0);
    for name in list(&options["auto_append"])
        .iter()
        .filter(|name| !name.is_empty())
    {
        expansion.out.push(Line {
            text: "".into(),
            origin: Origin(0, 1),
        });
        expansion.include(name, "", Origin(0, 1), 0);
    }
    expansion.out
}

impl<'t> Expansion<'_, '_, 't> {
    fn take(&mut self, lines: Vec<Line<'t>>, depth: usize) {
        let mut in_block = false;
        for line in lines {
            let marked = line.text.contains("8<-");
            let marker = marked.then(|| MARKER.captures(&line.text)).flatten();
            let section = marked.then(|| SECTION.captures(&line.text)).flatten();
            let indent = &line.text[..line.text.len() - line.text.trim_start().len()];
            if marker.as_ref().is_some_and(|marker| !marker[2].is_empty())
                || section
                    .as_ref()
                    .is_some_and(|section| !section[1].is_empty())
            {
                self.out.push(Line {
                    text: line.text.replacen(";-", "-", 1).into(),
                    ..line
                });
            } else if let Some(marker) = marker {
                match marker.get(3) {
                    Some(name) => self.include(name.as_str(), &marker[1], line.origin, depth),
                    None => in_block = !in_block,
                }
            } else if in_block && !line.text.trim().is_empty() {
                self.include(line.text.trim(), indent, line.origin, depth);
            } else if section.is_none() {
                self.out.push(line);
            }
        }
    }

    fn include(&mut self, written: &str, indent: &str, origin: Origin, depth: usize) {
        if written.starts_with(';') || self.bytes > limits::PAGE_BYTES {
            return;
        }
        let (path, part) = written.split_once(':').unwrap_or((written, ""));
        let config = self.document.site.config;
        let found = list(&self.options["base_path"])
            .iter()
            .map(|base| config.folder.join(base).join(path))
            .find(|path| path.is_file());
        let read = found
            .ok_or("there is no such file".to_owned())
            .and_then(|path| {
                config.confined(&path).map_err(|why| why.to_string())?;
                Ok((
                    read_text(&path, limits::PAGE_BYTES).map_err(|failure| {
                        failure
                            .0
                            .into_iter()
                            .map(|why| why.message)
                            .collect::<String>()
                    })?,
                    path,
                ))
            });
        let (text, file) = match read {
            _ if part.starts_with("//") => {
                return self.document.report(
                    Severity::Note,
                    "snippet",
                    origin,
                    format!("the snippet `{written}` is a URL, and nothing is fetched"),
                );
            }
            Ok(read) => read,
            Err(why) => {
                return self.document.report(
                    Severity::Warning,
                    "snippet",
                    origin,
                    format!("the snippet `{written}` is left out: {why}"),
                );
            }
        };
        self.bytes += (text.len() + indent.len() * text.lines().count()).max(COST_OF_A_FILE);
        if depth >= limits::INCLUDE_DEPTH || self.bytes > limits::PAGE_BYTES {
            self.bytes = usize::MAX;
            return self.document.report(
                Severity::Error,
                "limit",
                origin,
                format!(
                    "snippets nest deeper than the limit of {}, or {}",
                    limits::INCLUDE_DEPTH,
                    limits::too_large("the page", limits::PAGE_BYTES)
                ),
            );
        }
        let index = self.document.files.len();
        self.document.files.push(file.display().to_string());
        let chosen = select(&text, part);
        if chosen.is_empty() && !part.is_empty() {
            self.document.report(
                Severity::Warning,
                "snippet",
                origin,
                format!("`{path}` has no part `{part}`"),
            );
        }
        self.take(
            chosen
                .into_iter()
                .map(|(line, text)| Line {
                    text: format!("{indent}{text}").into(),
                    origin: Origin(index, line),
                })
                .collect(),
            depth + 1,
        );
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
    let ranges: Vec<_> = part.split(',').take(64).map(bounds).collect();
    lines
        .filter(|(number, _)| ranges.iter().any(|range| range.contains(number)))
        .collect()
}
