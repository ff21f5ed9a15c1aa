//! The page around an article.

use super::assets::{self, Assets};
use super::markdown::Rendered;
use super::nav::{Nav, Viewpoint};
use super::sources::Page;
use super::yaml::text_of;
use super::{Site, urls};
use crate::widgets;
use crate::widgets::html::{Html, html};

/// Material's colour names, in shades that a white logo shows on.
const COLOURS: [(&str, &str); 19] = [
    ("red", "#c62828"),
    ("pink", "#ad1457"),
    ("purple", "#6a1b9a"),
    ("deep purple", "#4527a0"),
    ("indigo", "#303f9f"),
    ("blue", "#1565c0"),
    ("light blue", "#0277bd"),
    ("cyan", "#00838f"),
    ("teal", "#00695c"),
    ("green", "#2e7d32"),
    ("light green", "#558b2f"),
    ("lime", "#827717"),
    ("yellow", "#f9a825"),
    ("amber", "#ff8f00"),
    ("orange", "#ef6c00"),
    ("deep orange", "#d84315"),
    ("brown", "#4e342e"),
    ("blue grey", "#37474f"),
    ("white", "#ffffff"),
];

pub struct Theme<'a> {
    pub site: &'a Site<'a>,
    pub nav: &'a Nav,
    pub assets: &'a Assets,
}

struct Frame<'a> {
    title: &'a str,
    root: &'a str,
    page: Option<usize>,
    head: Html,
    main: Html,
    aside: Html,
}

fn located(root: &str, path: &str) -> String {
    if urls::is_external(path) || path.starts_with('/') {
        path.into()
    } else {
        format!("{root}{path}")
    }
}

impl Theme<'_> {
    pub fn page(&self, index: usize, page: &Page, article: &str, rendered: &Rendered) -> String {
        let (config, root) = (self.site.config, urls::root_from(&page.url));
        let description = page.meta["description"]
            .as_str()
            .or(config.text("site_description"))
            .map(|text| html!("<meta name=\"description\" content=\"{}\">", text));
        let canonical = config.text("site_url").map(|site| {
            html!(
                "<link rel=\"canonical\" href=\"{}/{}\">",
                site.trim_end_matches('/'),
                urls::encoded(&page.url)
            )
        });
        let has_widgets = !rendered.widgets.is_empty();
        let widgets = has_widgets.then(|| {
let scripts: Html = self.assets.programs.iter().filter(|(program, _)| rendered.widgets.iter().any(|name| program.widget(name).is_some())).map(|(_, script)| html!("<script type=\"module\" src=\"{}{}\"></script>", root, script)).collect();
            // Whatever else runs on the page, the browser lets it send nothing to another origin.
            html!(
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' data:; form-action 'none'\"><link rel=\"stylesheet\" href=\"{}{}\">{}",
                root, self.assets.widget_style, scripts
            )
        });
        let neighbour = |(neighbour, relation): (Option<usize>, &str)| {
            let other = &self.site.sources.pages[neighbour?];
            Some(html!(
                "<a rel=\"{}\" href=\"{}\"><small>{}</small>{}</a>",
                relation,
                urls::relative(&page.url, &other.url),
                if relation == "prev" {
                    "Previous"
                } else {
                    "Next"
                },
                other.title
            ))
        };
        let pager: Html = self
            .nav
            .neighbours(index)
            .into_iter()
            .zip(["prev", "next"])
            .filter_map(neighbour)
            .collect();
        let hidden = |part: &str| {
            page.meta["hide"]
                .as_array()
                .is_some_and(|parts| parts.iter().any(|hidden| hidden == part))
        };
        let main = html!(
            "<article class=\"md-typeset\">{}</article>{}{}",
            Html::trusted(article.into()),
            self.edit_url(page).map(|url| html!(
                "<p class=\"edit\"><a href=\"{}\">Edit this page</a></p>",
                url
            )),
            (!pager.is_empty()).then(|| html!(
                "<nav class=\"pager\" aria-label=\"Previous and next\">{}</nav>",
                pager
            ))
        );
        let aside = (rendered.headings.len() > 1 && !hidden("toc")).then(|| {
            html!(
                "<nav class=\"outline\" aria-label=\"On this page\"><p>On this page</p>{}</nav>",
                rendered.outline()
            )
        });
        let head = html!(
            "{}{}{}{}",
            widgets,
            description,
            canonical,
            self.extras(&root, has_widgets, page.tool.is_some())
        );
        self.frame(Frame {
            title: &page.title,
            root: &root,
            page: Some(index),
            head,
            main,
            aside: aside.unwrap_or_default(),
        })
    }

    /// A page that has no source.
    pub fn plain(&self, title: &str, root: &str, body: Html) -> String {
        // A host shows its 404 page at any depth and under any path, so that page cannot count on links.
        let head = if root.starts_with('/') {
            html!("<style>{}</style>", Html::trusted(assets::STYLE.into()))
        } else {
            Html::default()
        };
        self.frame(Frame {
            title,
            root,
            page: None,
            head,
            main: html!(
                "<article class=\"md-typeset\"><h1>{}</h1>{}</article>",
                title,
                body
            ),
            aside: Html::default(),
        })
    }

    fn edit_url(&self, page: &Page) -> Option<String> {
        let config = self.site.config;
        let repository = config
            .text("repo_url")
            .unwrap_or_default()
            .trim_end_matches('/');
        let usual = (config.value["edit_uri"].is_null()
            && (repository.contains("github") || repository.contains("gitlab")))
        .then_some("edit/master/docs/");
        let folder = config
            .text("edit_uri")
            .or(usual)
            .filter(|_| !page.generated)?
            .trim_matches('/');
        let start = if urls::is_external(folder) {
            folder.into()
        } else {
            format!(
                "{}/{folder}",
                Some(repository).filter(|url| !url.is_empty())?
            )
        };
        Some(format!("{start}/{}", urls::encoded(&page.source)))
    }

    /// The site's own styles and scripts. Nothing from another origin runs where a reader types.
    fn extras(&self, root: &str, has_widgets: bool, is_tool: bool) -> Html {
        let listed = |key: &str| {
            self.site.config.value[key]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|entry| Some((entry.as_str().or(entry["path"].as_str())?, entry)))
                .filter(move |(path, _)| !(has_widgets && urls::is_external(path)))
        };
        let styles = listed("extra_css")
            .map(|(path, _)| html!("<link rel=\"stylesheet\" href=\"{}\">", located(root, path)));
        let scripts = listed("extra_javascript")
            .filter(|_| !is_tool)
            .map(|(path, entry)| {
                html!(
                    "<script {} src=\"{}\"></script>",
                    if path.ends_with(".mjs") || entry["type"] == "module" {
                        "type=module"
                    } else {
                        "defer"
                    },
                    located(root, path)
                )
            });
        styles.chain(scripts).collect()
    }

    fn colour(&self) -> Option<String> {
        let theme = &self.site.config.value["theme"];
        let palettes = theme["palette"]
            .as_array()
            .map_or(std::slice::from_ref(&theme["palette"]), Vec::as_slice);
        let name = palettes
            .iter()
            .chain([theme])
            .find_map(|palette| palette["primary"].as_str())?
            .to_lowercase()
            .replace('-', " ");
        let is_hex = name
            .strip_prefix('#')
            .is_some_and(|digits| digits.chars().all(|c| c.is_ascii_hexdigit()));
        COLOURS
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, hex)| (*hex).into())
            .or(is_hex.then_some(name))
    }

    fn frame(
        &self,
        Frame {
            title,
            root,
            page,
            head,
            main,
            aside,
        }: Frame,
    ) -> String {
        let (config, assets) = (self.site.config, self.assets);
        let (name, theme) = (text_of(&config.value["site_name"]), &config.value["theme"]);
        let own_file = |key: &str| {
            theme[key]
                .as_str()
                .filter(|path| {
                    urls::is_external(path) || self.site.sources.files.contains_key(*path)
                })
                .map(|path| located(root, path))
        };
        let icon = format!("{root}{}", assets.icon);
        let logo = own_file("logo").map_or_else(
            || html!("<img src=\"{}\" alt=\"\" width=\"28\" height=\"28\">", icon),
            |url| html!("<img class=\"logo\" src=\"{}\" alt=\"\">", url),
        );
        let checker = (!self.site.policies.is_empty()).then(|| {
            html!(
                "<a class=\"action\" href=\"{}{}/\">{}</a>",
                root,
                widgets::CHECKER_NAME,
                widgets::CHECKER_TITLE
            )
        });
        let repository = config.text("repo_url").map(|url| {
            html!(
                "<a href=\"{}\">{}</a>",
                url,
                config.text("repo_name").unwrap_or("Source")
            )
        });
        let nav = self.nav.html(&Viewpoint {
            sources: &self.site.sources,
            root,
            page,
            everything: false,
        });
        Html::fill(
            assets::FRAME,
            &[
                &theme["language"].as_str().unwrap_or("en"),
                &self
                    .colour()
                    .map(|colour| html!(" style=\"--brand:{}\"", colour)),
                &if title == name {
                    name.clone()
                } else {
                    format!("{title} · {name}")
                },
                &own_file("favicon").unwrap_or(icon),
                &format!("{root}{}", assets.style),
                &format!("{root}{}", assets.script),
                &root,
                &format!("{root}{}", assets.search),
                &head,
                &root,
                &logo,
                &name,
                &checker,
                &nav,
                &main,
                &config
                    .text("copyright")
                    .map(|text| html!("<span>{}</span>", Html::trusted(text.into()))),
                &repository,
                &aside,
            ],
        )
        .into_string()
    }
}
