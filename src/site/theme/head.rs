//! What a page adds to the `<head>` that all share.

use crate::site::assets::Assets;
use crate::site::config::Config;
use crate::site::html::{Html, html};
use crate::site::sources::Page;
use crate::site::{urls, yaml};
use serde_json::Value;

/// Whatever else runs on a page with a widget, the browser lets it send nothing to another origin.
const CONTENT_POLICY: &str =
    "default-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' data:; form-action 'none'";

pub struct Head<'a> {
    pub config: &'a Config,
    pub assets: &'a Assets,
    pub page: &'a Page,
    pub root: &'a str,
    /// The names of those that the page shows.
    pub widgets: &'a [&'static str],
}

impl Head<'_> {
    pub fn html(&self) -> Html {
        let parts = [
            self.widget_files(),
            self.description(),
            self.canonical_link(),
            Some(self.extra_styles()),
            self.extra_scripts(),
        ];
        parts.into_iter().flatten().collect()
    }

    fn widget_files(&self) -> Option<Html> {
        if self.widgets.is_empty() {
            return None;
        }
        let mut tags = html!(
            "<meta http-equiv=\"Content-Security-Policy\" content=\"{}\">",
            CONTENT_POLICY
        );
        tags.push(self.stylesheet(&self.assets.widget_style));
        let url = urls::located(self.root, &self.assets.widget_script);
        tags.push(html!("<script type=\"module\" src=\"{}\"></script>", url));
        Some(tags)
    }

    fn description(&self) -> Option<Html> {
        let own = self.page.meta["description"].as_str();
        let text = own.or(self.config.text("site_description"))?;
        Some(html!("<meta name=\"description\" content=\"{}\">", text))
    }

    fn canonical_link(&self) -> Option<Html> {
        let site = self.config.text("site_url")?.trim_end_matches('/');
        let url = format!("{site}/{}", urls::encoded(&self.page.url));
        Some(html!("<link rel=\"canonical\" href=\"{}\">", url))
    }

    fn extra_styles(&self) -> Html {
        yaml::items(&self.config.value["extra_css"])
            .iter()
            .filter_map(|entry| self.allowed_path(entry))
            .map(|path| self.stylesheet(path))
            .collect()
    }

    /// A tool's own page runs none of the site's scripts.
    fn extra_scripts(&self) -> Option<Html> {
        if self.page.tool.is_some() {
            return None;
        }
        let mut tags = Html::default();
        for entry in yaml::items(&self.config.value["extra_javascript"]) {
            let Some(path) = self.allowed_path(entry) else {
                continue;
            };
            let is_module = path.ends_with(".mjs") || entry["type"] == "module";
            let loading = if is_module { "type=module" } else { "defer" };
            let url = urls::located(self.root, path);
            tags.push(html!("<script {} src=\"{}\"></script>", loading, url));
        }
        Some(tags)
    }

    /// Of one of the site's styles or scripts. Nothing from another origin runs where a reader
    /// types.
    fn allowed_path<'v>(&self, entry: &'v Value) -> Option<&'v str> {
        let path = entry.as_str().or(entry["path"].as_str())?;
        (self.widgets.is_empty() || !urls::is_external(path)).then_some(path)
    }

    fn stylesheet(&self, path: &str) -> Html {
        let url = urls::located(self.root, path);
        html!("<link rel=\"stylesheet\" href=\"{}\">", url)
    }
}
