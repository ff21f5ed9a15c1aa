//! Pages and files that have no source: the tools, the findings' reference, redirects, 404 and the sitemap.

use super::nav::{CONTENTS, Viewpoint};
use super::output::Sink;
use super::sources::{Page, Sources};
use super::theme::Theme;
use super::urls;
use super::yaml::text_of;
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::{Severity, Verdict};
use crate::engine::registry;
use crate::widgets::html::{Html, html};
use crate::widgets::{self, wording};
use std::collections::BTreeSet;

/// Links to these pages end in a slash, whatever the site's other URLs do.
fn add(sources: &mut Sources, folder: &str, text: &str, searchable: bool) -> usize {
    let page = Page {
        generated: true,
        searchable,
        ..Page::new(
            &format!("{folder}/index.md"),
            format!("{folder}/"),
            text,
            true,
        )
    };
    sources
        .at_url(&page.url)
        .unwrap_or_else(|| sources.add(page))
}

pub fn add_pages(sources: &mut Sources) {
    for widget in widgets::all() {
        // If the site has its own page there, the tool goes below that page's text.
        let index = add(
            sources,
            widget.name,
            &format!("# {}\n\n{}\n", widget.title, widget.summary),
            true,
        );
        sources.pages[index].tool = Some(widget);
    }
    let mut index = String::from(
        "# Findings\n\nEvery message of the checker has a code that stays the same between releases.\n",
    );
    for registry::Group {
        title: heading,
        rules,
    } in registry::groups()
    {
        index += &format!("\n## {heading}\n\n| Code | Meaning |\n|---|---|\n");
        for rule in rules {
            index += &format!("| [`{0}`]({0}/index.md) | {1} |\n", rule.code, rule.summary);
            let effect = if rule.verdict == Verdict::Runs {
                "It does not change the verdict by itself.".into()
            } else {
                format!(
                    "The verdict is usually “{}”.",
                    wording::verdict(rule.verdict)
                )
            };
            let manual = rule.manual.replace("\n ", "\n");
            let text = format!(
                "# {}\n\n**{}**\n\n{}\nSeverity: {}. {effect}\n\n[All findings](../index.md) · [Check a job](../../check/)\n",
                rule.code,
                rule.summary,
                manual.trim_start(),
                rule.severity.label()
            );
            add(sources, &format!("findings/{}", rule.code), &text, false);
        }
    }
    add(sources, "findings", &index, true);
}

/// Returns the names of the files written.
pub fn write_extras(
    theme: &Theme,
    sink: &dyn Sink,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<BTreeSet<String>, Failure> {
    let (config, sources) = (theme.site.config, &theme.site.sources);
    let base = config.base_path();
    let mut files = vec![(
        "404.html".to_owned(),
        theme.plain(
            "Page not found",
            &base,
            html!(
                "<p>There is no page at this address. Try the search, or go to the <a href=\"{}\">start page</a>.</p>",
                base
            ),
        ),
    )];
    let site_url = config
        .text("site_url")
        .unwrap_or_default()
        .trim_end_matches('/');
    let entries: Html = sources
        .pages
        .iter()
        .filter(|_| !site_url.is_empty())
        .map(|page| {
            html!(
                "<url><loc>{}/{}</loc></url>\n",
                site_url,
                urls::encoded(&page.url)
            )
        })
        .collect();
    files.push(("sitemap.xml".into(), html!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{}</urlset>\n", entries).into_string()));
    // GitHub Pages would otherwise drop the folder whose name starts with an underscore.
    files.push((".nojekyll".into(), String::new()));
    if theme.nav.is_cut {
        files.push((
            urls::file_of(CONTENTS),
            theme.plain(
                "All pages",
                "../",
                theme.nav.html(&Viewpoint {
                    sources,
                    root: "../",
                    page: None,
                    everything: true,
                }),
            ),
        ));
    }
    for (old, new) in config
        .plugin("redirects")
        .and_then(|options| options["redirect_maps"].as_object())
        .into_iter()
        .flatten()
    {
        let new = text_of(new);
        let (path, anchor) = new.split_at(new.find('#').unwrap_or(new.len()));
        let from = urls::join("", old).map(|old| urls::of_page(&old, config.directory_urls()));
        let to = from.as_ref().and_then(|from| {
            if new.starts_with("http") {
                Some(new.clone())
            } else {
                Some(urls::relative(from, &sources.pages[sources.with_source(path)?].url) + anchor)
            }
        });
        match from.zip(to) {
            Some((from, to)) => files.push((urls::file_of(&from), redirect(&to))),
            None => diagnostics.push(config.complaint(
                Severity::Warning,
                old,
                format!("the redirect from `{old}` to `{new}` does not lead from a path in the site to a page"),
            )),
        }
    }
    files.retain(|(name, _)| !sources.files.contains_key(name) && sources.at_url(name).is_none());
    files
        .into_iter()
        .map(|(name, text)| sink.write(&name, text.as_bytes()).map(|()| name))
        .collect()
}

fn redirect(to: &str) -> String {
    html!(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>Moved</title><link rel=\"canonical\" href=\"{}\"><script>const to=document.querySelector('link').href;location.replace(to.includes('#')?to:to+location.hash)</script><meta http-equiv=\"refresh\" content=\"0; url={}\"><a href=\"{}\">This page has moved.</a></html>\n",
        to, to, to
    )
    .into_string()
}
