//! The files that a site gets beside its pages: 404, the sitemap, the list of all pages, redirects.

use super::context::Site;
use super::nav::{CONTENTS, Extent, Viewpoint};
use super::output::Sink;
use super::theme::Theme;
use super::{urls, yaml};
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::Severity;
use crate::site::html::{Html, html};
use std::collections::BTreeSet;

struct Extra {
    name: String,
    text: String,
}

/// Returns the names of the files written. A file of the site's own goes before any of these.
pub fn write(
    theme: &Theme,
    sink: &dyn Sink,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<BTreeSet<String>, Failure> {
    let mut extras = vec![not_found(theme), sitemap(theme.site), no_jekyll()];
    if theme.nav.is_cut {
        extras.push(all_pages(theme));
    }
    extras.extend(redirects(theme.site, diagnostics));

    let sources = &theme.site.sources;
    let mut written = BTreeSet::new();
    for Extra { name, text } in extras {
        if !sources.files.contains_key(&name) && sources.at_url(&name).is_none() {
            sink.write(&name, text.as_bytes())?;
            written.insert(name);
        }
    }
    Ok(written)
}

fn not_found(theme: &Theme) -> Extra {
    let root = theme.site.config.base_path();
    let body = html!(
        "<p>There is no page at this address. \
         Try the search, or go to the <a href=\"{}\">start page</a>.</p>",
        root
    );
    Extra {
        name: "404.html".into(),
        text: theme.plain("Page not found", &root, body),
    }
}

fn sitemap(site: &Site) -> Extra {
    let site_url = site.config.text("site_url").unwrap_or_default();
    let site_url = site_url.trim_end_matches('/');
    let mut entries = Html::default();
    if !site_url.is_empty() {
        for page in &site.sources.pages {
            let path = urls::encoded(&page.url);
            entries.push(html!("<url><loc>{}/{}</loc></url>\n", site_url, path));
        }
    }
    let sitemap = html!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{}</urlset>\n",
        entries
    );
    Extra {
        name: "sitemap.xml".into(),
        text: sitemap.into_string(),
    }
}

/// GitHub Pages would otherwise drop the folder whose name starts with an underscore.
fn no_jekyll() -> Extra {
    Extra {
        name: ".nojekyll".into(),
        text: String::new(),
    }
}

fn all_pages(theme: &Theme) -> Extra {
    let root = urls::root_from(CONTENTS);
    let list = theme.nav.html(&Viewpoint {
        sources: &theme.site.sources,
        root: &root,
        page: None,
        extent: Extent::Everything,
        tool_fragment: "",
    });
    Extra {
        name: urls::file_of(CONTENTS),
        text: theme.plain("All pages", &root, list),
    }
}

fn redirects(site: &Site, diagnostics: &mut Vec<Diagnostic>) -> Vec<Extra> {
    let Some(options) = site.config.plugin("redirects") else {
        return Vec::new();
    };
    let mut extras = Vec::new();
    for (old, new) in yaml::entries(&options["redirect_maps"]) {
        let new = yaml::text_of(new);
        if let Some(extra) = redirect(site, old, &new) {
            extras.push(extra);
            continue;
        }
        let message = format!(
            "the redirect from `{old}` to `{new}` does not lead from a path in the site to a page"
        );
        diagnostics.push(site.config.complaint(Severity::Warning, old, message));
    }
    extras
}

fn redirect(site: &Site, old: &str, new: &str) -> Option<Extra> {
    let from = urls::of_page(&urls::join("", old)?, site.config.url_style());
    let to = if new.starts_with("http") {
        new.to_owned()
    } else {
        let (source, anchor) = new.split_at(new.find('#').unwrap_or(new.len()));
        let page = &site.sources.pages[site.sources.with_source(source)?];
        urls::relative(&from, &page.url) + anchor
    };
    let page = html!(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>Moved</title>\
         <link rel=\"canonical\" href=\"{}\">\
         <script>const to=document.querySelector('link').href;\
         location.replace(to.includes('#')?to:to+location.hash)</script>\
         <meta http-equiv=\"refresh\" content=\"0; url={}\">\
         <a href=\"{}\">This page has moved.</a></html>\n",
        to,
        to,
        to
    );
    Some(Extra {
        name: urls::file_of(&from),
        text: page.into_string(),
    })
}
