//! The styles and scripts that a page loads, and what it may not load where a reader types.

use crate::site::assets::Assets;
use crate::site::config::Config;
use crate::site::html::{Html, html};
use crate::site::urls;
use lol_html::{RewriteStrSettings, element, rewrite_str};

/// Whatever else runs on a page with a widget, the browser lets it send nothing to another origin.
const CONTENT_POLICY: &str =
    "default-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' data:; form-action 'none'";

/// What a reader can type into on a page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Nothing,
    EmbeddedWidgets,
    /// The page is a tool's own, and runs none of the site's scripts.
    Tool,
}

pub struct Head<'a> {
    pub config: &'a Config,
    pub assets: &'a Assets,
    pub root: &'a str,
    pub typing: Typing,
}

impl Head<'_> {
    /// It must come before anything that loads.
    pub fn content_policy(&self) -> Option<Html> {
        (self.typing != Typing::Nothing).then(|| {
            html!(
                "<meta http-equiv=\"Content-Security-Policy\" content=\"{}\">",
                CONTENT_POLICY
            )
        })
    }

    pub fn theme_style(&self) -> Html {
        self.stylesheet(&self.assets.style)
    }

    pub fn own_scripts(&self) -> Html {
        let mut tags = html!(
            "<script src=\"{}\" data-root=\"{}\" data-search=\"{}\"></script>",
            self.located(&self.assets.script),
            self.root,
            self.located(&self.assets.search)
        );
        if self.typing != Typing::Nothing {
            tags.push(self.stylesheet(&self.assets.widget_style));
            let url = self.located(&self.assets.widget_script);
            tags.push(html!("<script type=\"module\" src=\"{}\"></script>", url));
        }
        tags
    }

    pub fn extra_styles(&self) -> Html {
        let paths = self.config.appearance.styles.iter();
        let allowed = paths.filter(|path| self.allows(path));
        allowed.map(|path| self.stylesheet(path)).collect()
    }

    pub fn extra_scripts(&self) -> Html {
        let mut tags = Html::default();
        for script in &self.config.appearance.scripts {
            if self.typing != Typing::Tool && self.allows(&script.path) {
                let loading = if script.is_module {
                    "type=module"
                } else {
                    "defer"
                };
                let url = self.located(&script.path);
                tags.push(html!("<script {} src=\"{}\"></script>", loading, url));
            }
        }
        tags
    }

    /// Takes out of a page what the site's own templates may not load there.
    pub fn confine(&self, page: String) -> String {
        if self.typing == Typing::Nothing {
            return page;
        }
        let own = [&self.assets.script, &self.assets.widget_script].map(|it| self.located(it));
        let is_allowed = |source: Option<String>| match self.typing {
            Typing::Tool => source.is_some_and(|url| own.contains(&url)),
            _ => source.is_none_or(|url| self.allows(&url)),
        };
        let settings = RewriteStrSettings::new()
            .with_strict(false)
            .append_element_content_handler(element!("script", |script| {
                if !is_allowed(script.get_attribute("src")) {
                    script.remove();
                }
                Ok(())
            }))
            .append_element_content_handler(element!("link[href]:not([rel=canonical])", |link| {
                if !link
                    .get_attribute("href")
                    .is_some_and(|url| self.allows(&url))
                {
                    link.remove();
                }
                Ok(())
            }));
        rewrite_str(&page, settings).unwrap_or(page)
    }

    /// Nothing from another origin runs where a reader types.
    fn allows(&self, path: &str) -> bool {
        self.typing == Typing::Nothing || !urls::is_external(path)
    }

    fn located(&self, path: &str) -> String {
        urls::located(self.root, path)
    }

    fn stylesheet(&self, path: &str) -> Html {
        html!("<link rel=\"stylesheet\" href=\"{}\">", self.located(path))
    }
}
