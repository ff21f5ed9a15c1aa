//! What the built-in templates need beyond MkDocs's variables. They find it under `theme`.

use super::head::Head;
use super::values::{date, markup};
use super::{Shown, Theme, palette};
use crate::engine::link::State;
use crate::site::config::{Feature, SocialLink};
use crate::site::context::Site;
use crate::site::html::{Html, html};
use crate::site::markdown::{self, Rendered};
use crate::site::nav::{Extent, Viewpoint};
use crate::site::sources::Page;
use crate::site::{icons, tags, urls, yaml};
use crate::widgets::Widget;
use minijinja::value::merge_maps;
use minijinja::{Value, context};

/// Those that are the same on every page. Paths count from the site's root.
pub fn of_site(site: &Site, own_icon: &str) -> Value {
    let config = site.config;
    let (about, appearance) = (&config.about, &config.appearance);
    let existing = |path: &Option<String>| {
        let exists =
            |path: &String| urls::is_external(path) || site.sources.files.contains_key(path);
        path.clone().filter(exists)
    };
    let social_link = |link: &SocialLink| {
        let host = link.url.split('/').nth(2).unwrap_or(&link.url);
        context! {
            url => markup(&link.url),
            name => markup(link.name.as_deref().unwrap_or(host)),
            icon => markup(icons::by_path(config, &link.icon)),
        }
    };
    let logo_icon = appearance.logo_icon.as_ref();
    context! {
        language => markup(&appearance.language),
        colour => markup(appearance.primary_colour.as_deref().and_then(palette::colour)),
        colour_name => markup(appearance.primary_colour.as_ref().map(|it| it.replace(' ', "-"))),
        light_scheme => markup(&appearance.light_scheme),
        has_dark_scheme => appearance.has_dark_scheme,
        name => markup(&about.name),
        author => markup(&about.author),
        favicon => markup(existing(&appearance.favicon).as_deref().unwrap_or(own_icon)),
        logo => markup(existing(&appearance.logo)),
        logo_icon => markup(logo_icon.and_then(|path| icons::by_path(config, path))),
        own_icon => markup(own_icon),
        copyright => markup(about.copyright.clone().map(Html::trusted)),
        repository_url => markup(&about.repository_url),
        repository_name => markup(about.repository_name.as_deref().unwrap_or("Source")),
        social_links => about.social_links.iter().map(social_link).collect::<Value>(),
    }
}

impl Theme<'_> {
    pub(super) fn parts(&self, shown: &Shown, head: &Head) -> Value {
        let config = self.site.config;
        let page = shown.page.map(|(index, _)| &self.site.sources.pages[index]);
        let tool_fragment = &page
            .and_then(|it| self.tool_fragment(it))
            .unwrap_or_default();
        let viewpoint = Viewpoint {
            sources: &self.site.sources,
            root: shown.root,
            page: shown.page.map(|(index, _)| index),
            extent: Extent::Nearby,
            tool_fragment,
        };
        let has_tabs = config.appearance.has(Feature::Tabs);
        let own_description = page.and_then(|page| yaml::text(&page.meta["description"]));
        let of_frame = context! {
            description => markup(own_description.as_ref().or(config.about.description.as_ref())),
            content_policy => markup(head.content_policy()),
            style => markup(head.theme_style()),
            own_scripts => markup(head.own_scripts()),
            extra_styles => markup(head.extra_styles()),
            extra_scripts => markup(head.extra_scripts()),
            checker_link => markup(self.checker_link(shown.root, tool_fragment)),
            nav => markup(self.nav.html(&viewpoint)),
            tabs => markup(has_tabs.then(|| self.nav.tabs(&viewpoint))),
        };
        let of_article = match shown.page {
            Some((index, rendered)) => self.article_parts(index, rendered),
            None => context! { lacks_title => true },
        };
        merge_maps([self.shared.parts.clone(), of_frame, of_article])
    }

    fn article_parts(&self, index: usize, rendered: &Rendered) -> Value {
        let (config, page) = (self.site.config, &self.site.sources.pages[index]);
        let has_outline = rendered.headings.len() > 1 && !page.hides("toc");
        let dates = self.site.history.get(&index);
        context! {
            lacks_title => rendered.lacks_title,
            outline => markup(has_outline.then(|| markdown::outline(&rendered.headings))),
            hides_nav => page.hides("navigation"),
            hides_pager => page.hides("footer"),
            tags => self.tags(page),
            changed => markup(dates.map(|dates| date(config, dates.changed))),
            created => markup(dates.and_then(|dates| Some(date(config, dates.created?)))),
        }
    }

    fn tags(&self, page: &Page) -> Value {
        let site = self.site;
        let listing = site.tags.listing_page.map(|it| &site.sources.pages[it].url);
        let tag = |name: &String| {
            let link =
                |to: &String| format!("{}#{}", urls::relative(&page.url, to), tags::anchor(name));
            context! { name => markup(name), url => markup(listing.map(link)) }
        };
        let names = tags::of_page(site.config, page);
        names
            .iter()
            .filter(|_| !page.hides("tags"))
            .map(tag)
            .collect()
    }

    /// Names the page's cluster, unless that is the site's default.
    fn tool_fragment(&self, page: &Page) -> Option<String> {
        let cluster = page.cluster()?;
        let mut others = self.site.policies.iter().skip(1);
        let policy = others.find(|policy| policy.id == cluster)?;
        let state = State::default().with("cluster", &policy.id);
        Some(format!("#{}", state.to_fragment()))
    }

    fn checker_link(&self, root: &str, fragment: &str) -> Option<Html> {
        let checker = Widget::Checker;
        if self.site.policies.is_empty() || self.site.config.tools.is_off(checker) {
            return None;
        }
        let url = format!("{root}{}/{fragment}", checker.name());
        Some(html!(
            "<a class=\"action\" href=\"{}\">{}</a>",
            url,
            checker.title()
        ))
    }
}
