//! The files that a site gets beside its pages: 404, the sitemap, the list of all pages, redirects.

use super::context::Site;
use super::nav::{CONTENTS, Extent, Viewpoint};
use super::output::{Extra, Sink};
use super::theme::Theme;
use super::{redirects, urls};
use crate::diagnostic::{Diagnostic, Failure};
use crate::site::html::{Html, html};
use std::collections::BTreeSet;

/// Returns the names of the files written. A file of the site's own goes before any of these.
pub fn write(
    theme: &Theme,
    sink: &dyn Sink,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<BTreeSet<String>, Failure> {
    let mut extras = vec![
        not_found(theme, diagnostics),
        sitemap(theme.site),
        no_jekyll(),
    ];
    if theme.nav.is_cut {
        extras.push(all_pages(theme, diagnostics));
    }
    extras.extend(redirects::pages(theme.site, diagnostics)?);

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

fn not_found(theme: &Theme, diagnostics: &mut Vec<Diagnostic>) -> Extra {
    Extra {
        name: "404.html".into(),
        text: theme.not_found(diagnostics),
    }
}

fn sitemap(site: &Site) -> Extra {
    let mut entries = Html::default();
    if let Some(site_url) = &site.config.about.url {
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

fn all_pages(theme: &Theme, diagnostics: &mut Vec<Diagnostic>) -> Extra {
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
        text: theme.plain("All pages", &root, list, diagnostics),
    }
}
