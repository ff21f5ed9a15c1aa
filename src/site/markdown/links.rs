//! Turns links to source files into URLs, and notes every link for checking.

use super::document::{Document, LinksFrom, Origin};
use super::headings::ascii_slug;
use super::token::{Content, Token};
use crate::site::checks::links::Link;
use crate::site::config::identity;
use crate::site::{literal, urls};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Tag};
use std::path::Path;

/// A link's target and title.
type Definition<'t> = (CowStr<'t>, CowStr<'t>);

/// What a link may name by its source.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// MkDocs leaves raw HTML alone, so its authors count a file's path from the page's URL.
    Pages,
    PagesAndFiles,
}

/// Whether a label is a link. Its target is filled in later, by `resolve`.
pub(super) fn defined<'t>(document: &Document, link: &BrokenLink) -> Option<Definition<'t>> {
    let is_explicit = matches!(link.link_type, LinkType::Reference | LinkType::Collapsed);
    let is_link = document.link_target(&link.reference).is_some()
        || (is_explicit && document.site.config.plugins.autorefs);
    is_link.then(|| ("".into(), "".into()))
}

pub(super) fn resolve<'t>(document: &mut Document, mut tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
    for token in &mut tokens {
        let Content::Parsed(Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            },
        )) = &mut token.content
        else {
            continue;
        };
        match link_type {
            LinkType::Email => {}
            LinkType::ReferenceUnknown | LinkType::CollapsedUnknown | LinkType::ShortcutUnknown => {
                (*dest_url, *title) = by_label(document, id, token.origin);
            }
            _ => {
                if let Some(url) = rewritten(document, dest_url, token.origin, Reach::PagesAndFiles)
                {
                    *dest_url = url.into();
                }
            }
        }
    }
    tokens
}

/// The link as it must be written, if that differs.
pub(super) fn in_html(document: &mut Document, written: &str, origin: Origin) -> Option<String> {
    let reach = match document.files[origin.file].links {
        LinksFrom::Page => Reach::Pages,
        LinksFrom::File => Reach::PagesAndFiles,
    };
    rewritten(document, written, origin, reach)
}

fn by_label<'t>(document: &mut Document, label: &str, used_at: Origin) -> Definition<'t> {
    let Some(target) = document.link_target(label) else {
        let url = by_anchor(document, label.trim_matches('`'), used_at);
        return (url.into(), "".into());
    };
    let (written, title, origin) = (target.url.clone(), target.title.clone(), target.origin);
    if !document.may_grow(written.len() + title.len(), used_at) {
        return ("".into(), "".into());
    }
    let url = rewritten(document, &written, origin, Reach::PagesAndFiles);
    (url.unwrap_or(written).into(), title.into())
}

/// `autorefs` finds an anchor on any page.
fn by_anchor(document: &mut Document, name: &str, origin: Origin) -> String {
    let site = document.site;
    for anchor in [name.to_owned(), ascii_slug(name, "-")] {
        if let Some(&page) = site.anchors.get(&anchor) {
            let url = urls::relative(&document.page.url, &site.sources.pages[page].url);
            return format!("{url}#{anchor}");
        }
    }
    note(document, name, None, origin);
    format!("#{name}")
}

fn rewritten(
    document: &mut Document,
    written: &str,
    origin: Origin,
    reach: Reach,
) -> Option<String> {
    if urls::is_external(&literal::restored(written)) || written.is_empty() {
        return None;
    }
    let (site, page) = (document.site, document.page);
    let (path, suffix) = written.split_at(written.find(['#', '?']).unwrap_or(written.len()));
    let path = percent_decode_str(path).decode_utf8_lossy();
    let target = source_of(document, &path, origin).and_then(|source| {
        match site.sources.with_source(&source) {
            Some(index) => Some(site.sources.pages[index].url.clone()),
            None if reach == Reach::Pages => None,
            None => site.sources.files.contains_key(&source).then_some(source),
        }
    });
    let url = target.clone().or_else(|| as_browser_reads(document, &path));
    note(document, written, url, origin);
    target.map(|url| urls::relative(&page.url, &url) + suffix)
}

/// The file below `docs_dir` that a path names.
fn source_of(document: &Document, path: &str, origin: Origin) -> Option<String> {
    if path.is_empty() {
        return None;
    }
    if path.starts_with('/') {
        // No site has such a URL, so the author has counted from the folder of pages.
        return urls::markdown_stem(path).and_then(|_| urls::join("", path));
    }
    let file = &document.files[origin.file];
    if file.links == LinksFrom::Page {
        return urls::join(urls::folder_of(&document.page.source), path);
    }
    let target = identity(&Path::new(&file.name).with_file_name("").join(path));
    let source = target.strip_prefix(identity(&document.site.config.docs_dir));
    Some(source.ok()?.to_string_lossy().into())
}

fn as_browser_reads(document: &Document, path: &str) -> Option<String> {
    let own_url = &document.page.url;
    match path.strip_prefix('/') {
        _ if path.is_empty() => Some(own_url.clone()),
        Some(rest) => {
            let base = document.site.config.about.base_path();
            urls::join("", path.strip_prefix(&base).unwrap_or(rest))
        }
        None => urls::join(urls::folder_of(own_url), path),
    }
}

fn note(document: &mut Document, written: &str, url: Option<String>, origin: Origin) {
    let anchor = written.split_once('#').map_or("", |(_, anchor)| anchor);
    // What follows this mark is text for the browser to find.
    let anchor = anchor.split(":~:").next().unwrap_or(anchor);
    document.out.links.push(Link {
        file: document.files[origin.file].name.clone(),
        line: origin.line,
        written: written.into(),
        url,
        anchor: percent_decode_str(anchor).decode_utf8_lossy().into(),
    });
}
