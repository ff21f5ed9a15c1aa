//! The variables that MkDocs gives to a template: `config`, `nav` and `page`.
//!
//! Templates escape nothing, so all text is made markup here. Only `config` and `page.meta` stay as
//! the site wrote them, and the built-in templates print neither.

use crate::site::config::{Config, DateStyle};
use crate::site::context::Site;
use crate::site::html::{Html, Markup, html};
use crate::site::markdown::Rendered;
use crate::site::nav::{Entry, Nav, Target};
use crate::site::sources::{Page, Sources};
use crate::site::{urls, yaml};
use jiff::civil::Date;
use minijinja::value::{Enumerator, Object, ObjectRepr, Serde};
use minijinja::{Value, context};
use serde_json::json;
use std::sync::Arc;

/// Text is escaped, and markup stays as it is.
pub fn markup(content: impl Markup) -> Value {
    Value::from_safe_string(html!("{}", content).into_string())
}

/// Those that are the same on every page.
pub fn of_site(site: &Site, nav: &Nav) -> Value {
    let config = site.config;
    let mut settings = json!({ "theme": { "icon": {}, "features": [] }, "extra": {} });
    yaml::merge_map(&mut settings, &config.written);
    settings["plugins"] = json!(config.plugins.names);
    settings["site_url"] = json!(
        config
            .about
            .url
            .as_ref()
            .map_or(String::new(), |it| format!("{it}/"))
    );
    context! {
        features => Serde(&settings["theme"]["features"]),
        config => Serde(&settings),
        nav => Value::from_object(Navigation(items(&nav.entries, &site.sources))),
    }
}

/// A list of items that also has a `homepage`.
#[derive(Debug)]
struct Navigation(Vec<Value>);

impl Object for Navigation {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        match key.as_str() {
            Some("homepage") => Some(context! { url => "" }),
            _ => self.0.get(key.as_usize()?).cloned(),
        }
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.0.len())
    }
}

fn items(entries: &[Entry], sources: &Sources) -> Vec<Value> {
    let url_of = |page: usize| markup(urls::encoded(&sources.pages[page].url));
    let item = |entry: &Entry| {
        let title = markup(&entry.title);
        match &entry.target {
            &Target::Page(page) => context! { title, url => url_of(page), is_page => true },
            Target::Link(url) => context! { title, url => markup(url), is_link => true },
            Target::Section { page, children } => context! {
                title,
                url => page.map(url_of),
                children => items(children, sources),
                is_section => true,
            },
        }
    };
    entries.iter().map(item).collect()
}

pub fn of_page(site: &Site, nav: &Nav, index: usize, rendered: &Rendered) -> Value {
    let (config, page) = (site.config, &site.sources.pages[index]);
    let neighbour = |other: usize| {
        let other = &site.sources.pages[other];
        context! { title => markup(&other.title), url => markup(urls::encoded(&other.url)) }
    };
    context! {
        title => markup(&page.title),
        content => markup(&rendered.html),
        url => markup(urls::encoded(&page.url)),
        canonical_url => markup(canonical_url(config, page)),
        abs_url => markup(config.about.base_path() + &urls::encoded(&page.url)),
        edit_url => markup(edit_url(config, page)),
        is_homepage => urls::file_of(&page.url) == "index.html",
        previous_page => nav.previous(index).map(neighbour),
        next_page => nav.next(index).map(neighbour),
        file => context! { src_uri => markup(&page.source), src_path => markup(&page.source) },
        meta => meta(site, index),
    }
}

/// For a page that has no source.
pub fn of_plain_page(title: &str, content: &Html) -> Value {
    context! { title => markup(title), content => markup(content), meta => context! {} }
}

/// The front matter, with the dates that the git plugin adds to it.
fn meta(site: &Site, index: usize) -> Value {
    let mut meta = json!({});
    yaml::merge_map(&mut meta, &site.sources.pages[index].meta);
    if let Some(dates) = site.history.get(&index) {
        meta["git_revision_date_localized"] = json!(date(site.config, dates.changed).as_str());
        if let Some(created) = dates.created {
            meta["git_creation_date_localized"] = json!(date(site.config, created).as_str());
        }
    }
    Serde(&meta).into()
}

pub fn date(config: &Config, date: Date) -> Html {
    let shown = match config.plugins.git_dates.map(|options| options.style) {
        Some(DateStyle::Words) => date.strftime("%B %-d, %Y").to_string(),
        _ => date.to_string(),
    };
    html!("<time datetime=\"{}\">{}</time>", date.to_string(), shown)
}

fn canonical_url(config: &Config, page: &Page) -> Option<String> {
    let site = config.about.url.as_ref()?;
    Some(format!("{site}/{}", urls::encoded(&page.url)))
}

fn edit_url(config: &Config, page: &Page) -> Option<String> {
    let folder = config.about.edit_folder.as_ref()?;
    (!page.generated).then(|| format!("{folder}/{}", urls::encoded(&page.source)))
}
