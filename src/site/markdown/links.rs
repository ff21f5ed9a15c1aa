//! Turns links to source files into URLs, and notes every link for checking.

use super::{Document, Events};
use crate::site::checks::links::Link;
use crate::site::context::Site;
use crate::site::pattern::pattern;
use crate::site::urls;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Tag};
use regex::Captures;

pattern!(ATTRIBUTE = r#"(<(?:a|img|source|video)[ \t\n][^>]*?(?:href|src)=["'])([^"']*)"#);

/// Stands in front of an anchor that `autorefs` is to find on any page.
const ANYWHERE: &str = "autoref:";

pub(super) fn by_anchor<'t>(site: &Site, link: &BrokenLink) -> Option<(CowStr<'t>, CowStr<'t>)> {
    let explicit = matches!(link.link_type, LinkType::Reference | LinkType::Collapsed)
        && site.config.plugin("autorefs").is_some();
    explicit.then(|| {
        (
            format!("{ANYWHERE}{}", link.reference.trim_matches('`')).into(),
            "".into(),
        )
    })
}

pub(super) fn resolve<'t>(document: &mut Document, mut events: Events<'t>) -> Events<'t> {
    for (event, at) in &mut events {
        match event {
            Event::Start(Tag::Link {
                link_type: LinkType::Email,
                ..
            }) => {}
            Event::Start(Tag::Link { dest_url, id, .. } | Tag::Image { dest_url, id, .. }) => {
                let written_at = document
                    .definitions
                    .get(&id.to_lowercase())
                    .copied()
                    .unwrap_or(*at);
                if let Some(url) = rewritten(document, dest_url, written_at, false) {
                    *dest_url = url.into();
                }
            }
            // Our own markup starts with a `div`, and its links are URLs already.
            Event::Html(text) | Event::InlineHtml(text)
                if (text.contains("href=") || text.contains("src="))
                    && !text.starts_with("<div class=\"highlight")
                    && !text.starts_with("<div class=\"widget") =>
            {
                let replaced = ATTRIBUTE.replace_all(text, |found: &Captures| {
                    format!(
                        "{}{}",
                        &found[1],
                        rewritten(document, &found[2], *at, true)
                            .as_deref()
                            .unwrap_or(&found[2])
                    )
                });
                *text = replaced.into_owned().into();
            }
            _ => {}
        }
    }
    events
}

/// The link as it must be written, if that differs.
fn rewritten(document: &mut Document, written: &str, at: usize, in_html: bool) -> Option<String> {
    let (site, page, origin) = (document.site, document.page, document.origin(at, 0));
    let mut note = |written: &str, url: Option<String>, anchor: &str| {
        document.out.links.push(Link {
            file: document.files[origin.0].clone(),
            line: origin.1,
            written: written.into(),
            url,
            anchor: percent_decode_str(anchor).decode_utf8_lossy().into(),
        });
    };
    if let Some(name) = written.strip_prefix(ANYWHERE) {
        let found = [name.to_owned(), super::headings::slug(name, "-")]
            .into_iter()
            .find_map(|anchor| Some((&site.sources.pages[*site.anchors.get(&anchor)?], anchor)));
        if found.is_none() {
            note(name, None, "");
        }
        return Some(found.map_or(format!("#{name}"), |(target, anchor)| {
            format!("{}#{anchor}", urls::relative(&page.url, &target.url))
        }));
    }
    if urls::is_external(written) || written.is_empty() {
        return None;
    }
    let (path, suffix) = written.split_at(written.find(['#', '?']).unwrap_or(written.len()));
    let (path, anchor) = (
        percent_decode_str(path).decode_utf8_lossy(),
        suffix.split_once('#').map_or("", |(_, anchor)| anchor),
    );
    let source = urls::join(urls::folder_of(&page.source), &path)
        .filter(|_| !path.is_empty() && !path.starts_with('/'));
    let target = source.and_then(|source| match site.sources.with_source(&source) {
        Some(index) => Some(site.sources.pages[index].url.clone()),
        None => (!in_html && site.sources.files.contains_key(&source)).then_some(source),
    });
    let as_is = match path.strip_prefix('/') {
        _ if path.is_empty() => Some(page.url.clone()),
        Some(rest) => urls::join(
            "",
            path.strip_prefix(&site.config.base_path()).unwrap_or(rest),
        ),
        None => urls::join(urls::folder_of(&page.url), &path),
    };
    note(written, target.clone().or(as_is), anchor);
    target.map(|url| urls::relative(&page.url, &url) + suffix)
}
