//! The page around an article.

mod frame;
mod head;
mod palette;

use super::assets::{self, Assets};
use super::context::Site;
use super::markdown::Rendered;
use super::nav::{Extent, Nav, Viewpoint};
use super::sources::Page;
use super::{urls, yaml};
use crate::engine::link::State;
use crate::site::html::{Html, html};
use crate::widgets::Widget;
use frame::Frame;
use head::Head;

/// The `edit_uri` that MkDocs takes for a repository on GitHub or GitLab.
const USUAL_EDIT_URI: &str = "edit/master/docs/";

pub struct Theme<'a> {
    pub site: &'a Site<'a>,
    pub nav: &'a Nav,
    pub assets: &'a Assets,
}

/// What differs from page to page.
struct Content<'a> {
    title: &'a str,
    /// The way to the site's root.
    root: &'a str,
    /// Its index, if it is one of the site's pages.
    page: Option<usize>,
    head: Html,
    main: Html,
    aside: Option<Html>,
}

impl Theme<'_> {
    pub fn page(&self, index: usize, page: &Page, rendered: &Rendered) -> String {
        let root = &urls::root_from(&page.url);
        let head = Head {
            config: self.site.config,
            assets: self.assets,
            page,
            root,
            widgets: &rendered.widgets,
        };
        let main = html!(
            "<article class=\"md-typeset\">{}</article>{}{}",
            Html::trusted(rendered.html.clone()),
            self.edit_link(page),
            self.pager(index, page)
        );
        self.framed(Content {
            title: &page.title,
            root,
            page: Some(index),
            head: head.html(),
            main,
            aside: outline(page, rendered),
        })
    }

    /// A page that has no source.
    pub fn plain(&self, title: &str, root: &str, body: Html) -> String {
        // A host shows its 404 page at any depth and under any path, so that page cannot count on
        // links.
        let head = if root.starts_with('/') {
            html!("<style>{}</style>", Html::trusted(assets::style()))
        } else {
            Html::default()
        };
        let main = html!(
            "<article class=\"md-typeset\"><h1>{}</h1>{}</article>",
            title,
            body
        );
        self.framed(Content {
            title,
            root,
            page: None,
            head,
            main,
            aside: None,
        })
    }

    fn framed(&self, content: Content) -> String {
        let root = content.root;
        let settings = &self.site.config.value;
        let site_name = &yaml::text_of(&settings["site_name"]);
        let window_title = if content.title == site_name {
            site_name.clone()
        } else {
            format!("{} · {site_name}", content.title)
        };
        let colour = palette::primary_colour(&settings["theme"]);
        let favicon = self.own_image("favicon").unwrap_or(&self.assets.icon);
        let tool_fragment = &self.tool_fragment(content.page).unwrap_or_default();
        let viewpoint = Viewpoint {
            sources: &self.site.sources,
            root,
            page: content.page,
            extent: Extent::Nearby,
            tool_fragment,
        };
        let frame = Frame {
            language: settings["theme"]["language"].as_str().unwrap_or("en"),
            colour: colour.map(|colour| html!(" style=\"--brand:{}\"", colour)),
            window_title,
            favicon_url: urls::located(root, favicon),
            style_url: urls::located(root, &self.assets.style),
            script_url: urls::located(root, &self.assets.script),
            search_url: urls::located(root, &self.assets.search),
            root,
            head: content.head,
            logo: self.logo(root),
            site_name,
            checker_link: self.checker_link(root, tool_fragment),
            nav: self.nav.html(&viewpoint),
            main: content.main,
            copyright: self.copyright(),
            repository_link: self.repository_link(),
            aside: content.aside,
        };
        frame.fill().into_string()
    }

    /// The image that a theme setting names, if there is such a one.
    fn own_image(&self, key: &str) -> Option<&str> {
        let path = self.site.config.value["theme"][key].as_str()?;
        let exists = urls::is_external(path) || self.site.sources.files.contains_key(path);
        exists.then_some(path)
    }

    fn logo(&self, root: &str) -> Html {
        match self.own_image("logo") {
            Some(path) => html!(
                "<img class=\"logo\" src=\"{}\" alt=\"\">",
                urls::located(root, path)
            ),
            None => html!(
                "<img src=\"{}\" alt=\"\" width=\"28\" height=\"28\">",
                urls::located(root, &self.assets.icon)
            ),
        }
    }

    /// Names the page's cluster, unless that is the site's default.
    fn tool_fragment(&self, page: Option<usize>) -> Option<String> {
        let cluster = self.site.sources.pages[page?].cluster()?;
        let mut others = self.site.policies.iter().skip(1);
        let policy = others.find(|policy| policy.id == cluster)?;
        let state = State::default().with("cluster", &policy.id);
        Some(format!("#{}", state.to_fragment()))
    }

    fn checker_link(&self, root: &str, fragment: &str) -> Option<Html> {
        if self.site.policies.is_empty() {
            return None;
        }
        let url = format!("{root}{}/{fragment}", Widget::Checker.name());
        Some(html!(
            "<a class=\"action\" href=\"{}\">{}</a>",
            url,
            Widget::Checker.title()
        ))
    }

    fn copyright(&self) -> Option<Html> {
        let markup = self.site.config.text("copyright")?;
        Some(html!("<span>{}</span>", Html::trusted(markup.into())))
    }

    fn repository_link(&self) -> Option<Html> {
        let url = self.site.config.text("repo_url")?;
        let name = self.site.config.text("repo_name").unwrap_or("Source");
        Some(html!("<a href=\"{}\">{}</a>", url, name))
    }

    fn edit_link(&self, page: &Page) -> Option<Html> {
        if page.generated {
            return None;
        }
        Some(html!(
            "<p class=\"edit\"><a href=\"{}/{}\">Edit this page</a></p>",
            self.edit_folder()?,
            urls::encoded(&page.source)
        ))
    }

    /// The URL at which the folder of pages is edited.
    fn edit_folder(&self) -> Option<String> {
        let config = self.site.config;
        let repository = config.text("repo_url").unwrap_or_default();
        let repository = repository.trim_end_matches('/');
        let is_known_host = repository.contains("github") || repository.contains("gitlab");
        let uri = if config.value["edit_uri"].is_null() && is_known_host {
            USUAL_EDIT_URI
        } else {
            config.text("edit_uri")?
        };
        let uri = uri.trim_matches('/');
        if urls::is_external(uri) {
            Some(uri.into())
        } else if repository.is_empty() {
            None
        } else {
            Some(format!("{repository}/{uri}"))
        }
    }

    fn pager(&self, index: usize, page: &Page) -> Option<Html> {
        let link = |other: usize, relation: &str, label: &str| {
            let other = &self.site.sources.pages[other];
            html!(
                "<a rel=\"{}\" href=\"{}\"><small>{}</small>{}</a>",
                relation,
                urls::relative(&page.url, &other.url),
                label,
                other.title
            )
        };
        let mut links = Html::default();
        if let Some(previous) = self.nav.previous(index) {
            links.push(link(previous, "prev", "Previous"));
        }
        if let Some(next) = self.nav.next(index) {
            links.push(link(next, "next", "Next"));
        }
        if links.is_empty() {
            return None;
        }
        Some(html!(
            "<nav class=\"pager\" aria-label=\"Previous and next\">{}</nav>",
            links
        ))
    }
}

fn outline(page: &Page, rendered: &Rendered) -> Option<Html> {
    let hidden_parts = yaml::items(&page.meta["hide"]);
    if rendered.headings.len() <= 1 || hidden_parts.iter().any(|part| part == "toc") {
        return None;
    }
    Some(html!(
        "<nav class=\"outline\" aria-label=\"On this page\"><p>On this page</p>{}</nav>",
        rendered.outline()
    ))
}
