//! The page around an article.

mod head;
mod palette;
mod parts;
mod templates;
mod values;

pub use templates::unused as unused_overrides;

use super::assets::{self, Assets};
use super::context::Site;
use super::markdown::Rendered;
use super::nav::Nav;
use super::sources::Page;
use super::{urls, yaml};
use crate::diagnostic::Diagnostic;
use crate::engine::finding::Severity;
use crate::site::html::{Html, html};
use head::{Head, Typing};
use minijinja::value::merge_maps;
use minijinja::{Environment, Error, ErrorKind, Value, context};
use templates::{MAIN, NOT_FOUND, Templates};

/// What is made once, for all pages.
pub struct Shared {
    assets: Assets,
    templates: Templates,
    values: Value,
    parts: Value,
}

impl Shared {
    pub fn new(site: &Site, nav: &Nav, assets: Assets) -> Self {
        Self {
            templates: Templates::new(site.config),
            values: match site.config.custom_dir {
                Some(_) => values::of_site(site, nav),
                None => context! {},
            },
            parts: parts::of_site(site, &assets.icon),
            assets,
        }
    }
}

pub struct Theme<'a> {
    pub site: &'a Site<'a>,
    pub nav: &'a Nav,
    pub shared: &'a Shared,
}

/// What differs from page to page.
struct Shown<'a> {
    /// The way to the site's root.
    root: &'a str,
    /// Its index and its article, if it is one of the site's pages.
    page: Option<(usize, &'a Rendered)>,
    typing: Typing,
    /// Those of this page alone.
    values: Value,
}

impl Theme<'_> {
    pub fn page(
        &self,
        index: usize,
        rendered: &Rendered,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> String {
        let page = &self.site.sources.pages[index];
        let shown = Shown {
            root: &urls::root_from(&page.url),
            page: Some((index, rendered)),
            typing: match page.tool {
                Some(_) => Typing::Tool,
                None if rendered.widgets.is_empty() => Typing::Nothing,
                None => Typing::EmbeddedWidgets,
            },
            values: context! { page => values::of_page(self.site, self.nav, index, rendered) },
        };
        let template = self.template_of(page, diagnostics);
        self.render(&template, MAIN, &shown, diagnostics)
    }

    /// A page that has no source.
    pub fn plain(
        &self,
        title: &str,
        root: &str,
        body: Html,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> String {
        let shown = Shown {
            root,
            page: None,
            typing: Typing::Nothing,
            values: context! { page => values::of_plain_page(title, &body) },
        };
        self.render(MAIN, MAIN, &shown, diagnostics)
    }

    /// A host shows it at any depth and under any path, so it cannot count on its links.
    pub fn not_found(&self, diagnostics: &mut Vec<Diagnostic>) -> String {
        let shown = Shown {
            root: &self.site.config.about.base_path(),
            page: None,
            typing: Typing::Nothing,
            values: context! {
                page => values::of_plain_page("Page not found", &Html::default()),
                when_lost => values::markup(html!(
                    "<style>{}</style><script>{}</script>",
                    Html::trusted(assets::style()),
                    Html::trusted(assets::lost_script())
                )),
            },
        };
        self.render(NOT_FOUND, NOT_FOUND, &shown, diagnostics)
    }

    fn template_of(&self, page: &Page, diagnostics: &mut Vec<Diagnostic>) -> String {
        let Some(name) = yaml::text(&page.meta["template"]) else {
            return MAIN.into();
        };
        let templates = &self.shared.templates;
        let environment = templates.overridden.as_ref().unwrap_or(&templates.built_in);
        let is_missing = |error: Error| error.kind() == ErrorKind::TemplateNotFound;
        if !environment.get_template(&name).is_err_and(is_missing) {
            return name;
        }
        let message =
            format!("the theme's `custom_dir` has no template `{name}`, so the usual one is used");
        let warning = Diagnostic::new(Severity::Warning, "template", &page.file, message);
        diagnostics.push(warning.on_line(page.line_of_setting("template")));
        MAIN.into()
    }

    /// With the site's own template, or else with the built-in `usual` one.
    fn render(
        &self,
        name: &str,
        usual: &str,
        shown: &Shown,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> String {
        let config = self.site.config;
        let head = Head {
            config,
            assets: &self.shared.assets,
            root: shown.root,
            typing: shown.typing,
        };
        let of_theme = context! {
            base_url => values::markup(shown.root.trim_end_matches('/')),
            theme => self.parts(shown, &head),
        };
        let values = merge_maps([self.shared.values.clone(), shown.values.clone(), of_theme]);
        let fill = |environment: &Environment, name| {
            environment.get_template(name)?.render(values.clone())
        };
        let templates = &self.shared.templates;
        if let (Some(overridden), Some(folder)) = (&templates.overridden, &config.custom_dir) {
            match fill(overridden, name) {
                Err(error) => diagnostics.push(templates::complaint(&error, folder)),
                Ok(page)
                    if head
                        .content_policy()
                        .is_none_or(|it| page.contains(it.as_str())) =>
                {
                    return head.confine(page);
                }
                Ok(_) => {
                    let message = "a page with a tool gets the built-in theme instead of this \
                        template, which must extend `base.html` for the tool to run";
                    let file = folder.join(name);
                    diagnostics.push(Diagnostic::new(
                        Severity::Warning,
                        "template",
                        file.display(),
                        message,
                    ));
                }
            }
        }
        fill(&templates.built_in, usual).unwrap_or_else(|error| {
            diagnostics.push(Diagnostic::error("template", usual, error));
            String::new()
        })
    }
}
