//! The `redirects` plugin: a page at each old address that leads to the new one.

use super::config::on_line_with;
use super::context::Site;
use super::output::Extra;
use super::{urls, yaml};
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::Severity;
use crate::site::html::html;

pub fn pages(site: &Site, diagnostics: &mut Vec<Diagnostic>) -> Result<Vec<Extra>, Failure> {
    let config = site.config;
    let options = &config.plugins.redirects;
    let mut pages = Vec::new();
    for (old, new) in yaml::entries(&options.listed) {
        match redirect(site, old, &yaml::text_of(new)) {
            Ok(page) => pages.push(page),
            Err(why) => diagnostics.push(config.complaint(Severity::Warning, old, why)),
        }
    }
    let Some(file) = &options.file else {
        return Ok(pages);
    };
    let path = config.folder.join(file);
    let text = match config.folder.read_shared(&path) {
        Ok(text) => text,
        Err(why) => {
            let message = format!("the redirects in `{file}` are left out: {why}");
            diagnostics.push(config.complaint(Severity::Warning, file, message));
            return Ok(pages);
        }
    };
    let warning = |message| Diagnostic::new(Severity::Warning, "config", path.display(), message);
    let listed = config.folder.read_yaml(&path)?;
    if !listed.is_object() && !listed.is_null() {
        diagnostics.push(warning(
            "each redirect needs the form `old.md: new.md`".into(),
        ));
    }
    for (old, new) in yaml::entries(&listed) {
        match redirect(site, old, &yaml::text_of(new)) {
            Ok(page) => pages.push(page),
            Err(why) => diagnostics.push(on_line_with(warning(why), &text, old)),
        }
    }
    Ok(pages)
}

/// Fails with a message.
fn redirect(site: &Site, old: &str, new: &str) -> Result<Extra, String> {
    if urls::join("", old).is_some_and(|it| site.sources.with_source(&it).is_some()) {
        return Err(format!(
            "`{old}` is still a page, so it is not redirected; delete the page or the redirect"
        ));
    }
    page(site, old, new).ok_or_else(|| {
        format!(
            "the redirect from `{old}` to `{new}` does not lead from a path in the site to a page"
        )
    })
}

fn page(site: &Site, old: &str, new: &str) -> Option<Extra> {
    let from = urls::of_page(&urls::join("", old)?, site.config.url_style);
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
