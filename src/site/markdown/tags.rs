//! The list of all tags with their pages, where a page asks for it.

use super::document::{Document, Line, Origin};
use crate::site::tags::{self, Tags};
use crate::site::{literal, urls};

/// It is written as Markdown, so that its headings join the outline and its links are resolved.
pub(super) fn list<'t>(document: &mut Document, mut lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
    let site = document.site;
    let listing_page = site.tags.listing_page.map(|page| &site.sources.pages[page]);
    let marker = lines.iter().position(|line| tags::is_marker(&line.text));
    let is_listing_page = listing_page.is_some_and(|page| page.source == document.page.source);
    let place = match marker {
        Some(position) if listing_page.is_some() => position..position + 1,
        _ if is_listing_page => lines.len()..lines.len(),
        _ => return lines,
    };
    let origin = marker.map_or(Origin::TOP, |position| lines[position].origin);
    let listing = markdown(document, &site.tags);
    lines.splice(
        place,
        listing.lines().map(|it| Line::new(it.to_owned(), origin)),
    );
    lines
}

fn markdown(document: &mut Document, tags: &Tags) -> String {
    let mut text = String::new();
    for (tag, pages) in &tags.pages {
        let anchor = tags::anchor(tag);
        text += &format!(
            "\n<a id=\"{anchor}\"></a>\n\n## {}\n\n",
            literal::shielded(tag)
        );
        for &page in pages {
            let page = &document.site.sources.pages[page];
            let link = urls::relative(&document.page.source, &page.source);
            text += &format!("- [{}](<{link}>)\n", literal::shielded(&page.title));
        }
    }
    text + "\n"
}
