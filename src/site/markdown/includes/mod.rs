//! The plugin `include-markdown` and the extension `markdown_include`: a part of another file in
//! place of a directive.

mod directive;
mod part;
mod splice;

use super::document::{Document, File, Line, LinksFrom, Origin};
use crate::engine::finding::Severity;
use crate::site::urls;
use directive::{Directive, Form};
use globset::GlobBuilder;
use part::Part;
use splice::Splice;
use std::path::{Path, PathBuf};

/// A directive is looked for in this much text.
const LONGEST_DIRECTIVE: usize = 4096;

pub(super) fn expand<'t>(document: &mut Document, lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
    let config = document.site.config;
    if !config.plugins.include_markdown && config.extensions.include_folder.is_none() {
        return lines;
    }
    with_included(document, lines, 0)
}

/// `depth` counts the files that led to these lines.
fn with_included<'t>(document: &mut Document, lines: Vec<Line<'t>>, depth: usize) -> Vec<Line<'t>> {
    if !lines
        .iter()
        .any(|it| it.text.contains("{%") || it.text.contains("{!"))
    {
        return lines;
    }
    let text: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
    let mut splice = Splice::new(&text, &lines);
    for (start, _) in text.match_indices('{') {
        let window = &text[start..text.floor_char_boundary(start + LONGEST_DIRECTIVE)];
        let Some(directive) = Directive::leading(window).filter(|it| is_on(document, it)) else {
            continue;
        };
        if start < splice.done {
            continue;
        }
        splice.copy_up_to(start);
        let origin = splice.origin();
        let included = included(document, &directive, origin, depth);
        let margin = match directive.keeps_margin {
            true => splice.margin(),
            false => String::new(),
        };
        if document.may_grow(margin.len() * included.len(), origin) {
            splice.insert(included, &margin);
        }
        splice.skip(directive.bytes);
    }
    splice.copy_up_to(text.len().saturating_sub(1));
    splice.out
}

fn is_on(document: &Document, directive: &Directive) -> bool {
    let config = document.site.config;
    match directive.form {
        Form::Banged => config.extensions.include_folder.is_some(),
        Form::Text if config.plugins.macros.is_some() && !directive.has_options => false,
        Form::Text | Form::Markdown => config.plugins.include_markdown,
    }
}

fn included(
    document: &mut Document,
    directive: &Directive,
    origin: Origin,
    depth: usize,
) -> Vec<Line<'static>> {
    let name = &directive.file;
    let mut lines = Vec::new();
    if let Some(option) = directive.unknown_options.first() {
        // It may be there to keep something out.
        let message = format!("`{name}` is left out: the option `{option}` is not supported");
        warn(document, origin, message);
        return lines;
    }
    if urls::is_external(name) {
        let message = format!("`{name}` is left out: it is a URL, and nothing is fetched");
        warn(document, origin, message);
        return lines;
    }
    for path in paths(document, directive, origin) {
        lines.extend(from_file(document, directive, &path, origin, depth));
    }
    lines
}

/// Of the one file that is named, or of the site's that match a pattern.
fn paths(document: &Document, directive: &Directive, origin: Origin) -> Vec<PathBuf> {
    let config = document.site.config;
    let name = &directive.file;
    let folder = match &config.extensions.include_folder {
        Some(folder) if directive.form == Form::Banged => config.folder.join(folder),
        _ if name.starts_with("./") || name.starts_with("../") => {
            Path::new(&document.files[origin.file].name).with_file_name("")
        }
        _ => config.docs_dir.clone(),
    };
    let matching = name
        .contains('*')
        .then(|| matching(document, &folder, name));
    let found = matching.flatten().filter(|paths| !paths.is_empty());
    found.unwrap_or_else(|| vec![folder.join(name)])
}

fn matching(document: &Document, folder: &Path, pattern: &str) -> Option<Vec<PathBuf>> {
    let site = document.site;
    let below_docs = folder.strip_prefix(&site.config.docs_dir).ok()?;
    let pattern = urls::join(&below_docs.to_string_lossy(), pattern)?;
    let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
    let matcher = glob.ok()?.compile_matcher();
    let pages = site.sources.pages.iter().filter(|page| !page.generated);
    let mut names: Vec<&String> = (pages.map(|page| &page.source))
        .chain(site.sources.files.keys())
        .filter(|name| matcher.is_match(name) && **name != document.page.source)
        .collect();
    names.sort();
    Some(
        names
            .iter()
            .map(|it| site.config.docs_dir.join(it))
            .collect(),
    )
}

fn from_file(
    document: &mut Document,
    directive: &Directive,
    path: &Path,
    origin: Origin,
    depth: usize,
) -> Vec<Line<'static>> {
    if document.is_overgrown() {
        return Vec::new();
    }
    let name = &directive.file;
    document.depend_on(path);
    let text = match document.site.config.folder.read(path) {
        Ok(text) => text.replace("\r\n", "\n"),
        Err(why) => {
            warn(document, origin, format!("`{name}` is left out: {why}"));
            return Vec::new();
        }
    };
    let file = File {
        name: path.display().to_string(),
        links: match directive.rewrites_links {
            true => LinksFrom::File,
            false => LinksFrom::Page,
        },
    };
    let Some(file) = document.add_file(file, text.len(), depth, origin) else {
        return Vec::new();
    };
    let part = Part::of(&text, file, directive);
    if let Some(mark) = part.missing_mark {
        let message = format!(
            "a part of `{name}` is left out: the mark `{}` is missing",
            mark.trim()
        );
        warn(document, origin, message);
    }
    match directive.is_recursive {
        true => with_included(document, part.lines, depth + 1),
        false => part.lines,
    }
}

fn warn(document: &mut Document, origin: Origin, message: String) {
    document.report(Severity::Warning, "include", origin, message);
}
