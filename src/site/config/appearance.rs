//! What a site says about itself, and about how its pages look.

use crate::site::{urls, yaml};
use serde_json::Value;

/// The `edit_uri` that MkDocs takes for a repository on GitHub or GitLab.
const USUAL_EDIT_URI: &str = "edit/master/docs/";

const DARK_SCHEME: &str = "slate";

pub(super) const FEATURES: &[(&str, Feature)] = &[
    ("content.code.annotate", Feature::CodeAnnotations),
    ("navigation.indexes", Feature::SectionPages),
    ("navigation.tabs", Feature::Tabs),
];

/// Of Material's features, one that is off unless a site asks for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    CodeAnnotations,
    SectionPages,
    Tabs,
}

#[derive(Default)]
pub struct About {
    pub name: String,
    /// Without a slash at its end.
    pub url: Option<String>,
    pub description: Option<String>,
    pub author: Option<String>,
    /// Markup.
    pub copyright: Option<String>,
    pub repository_url: Option<String>,
    pub repository_name: Option<String>,
    /// The URL at which the folder of pages is edited.
    pub edit_folder: Option<String>,
    pub social_links: Vec<SocialLink>,
}

pub struct SocialLink {
    pub url: String,
    pub name: Option<String>,
    /// Such as `fontawesome/brands/github`.
    pub icon: String,
}

#[derive(Default)]
pub struct Appearance {
    pub language: String,
    pub logo: Option<String>,
    /// An icon that stands in for a logo.
    pub logo_icon: Option<String>,
    pub favicon: Option<String>,
    /// A name from Material's palette, or a hex code.
    pub primary_colour: Option<String>,
    /// The name of the palette's scheme that is not dark.
    pub light_scheme: String,
    /// Without one, the site's images were made for white paper.
    pub has_dark_scheme: bool,
    pub features: Vec<Feature>,
    pub styles: Vec<String>,
    pub scripts: Vec<Script>,
}

pub struct Script {
    pub path: String,
    pub is_module: bool,
}

impl About {
    pub(super) fn read(settings: &Value) -> Self {
        let text = |key| yaml::text(&settings[key]);
        let social_links = yaml::items(&settings["extra"]["social"]);
        Self {
            name: text("site_name").unwrap_or_default(),
            url: text("site_url").map(|url| url.trim_end_matches('/').into()),
            description: text("site_description"),
            author: text("site_author"),
            copyright: text("copyright"),
            repository_url: text("repo_url"),
            repository_name: text("repo_name"),
            edit_folder: edit_folder(settings),
            social_links: social_links.iter().filter_map(SocialLink::read).collect(),
        }
    }

    /// The path of the site's URL, with a slash at both ends.
    pub fn base_path(&self) -> String {
        let url = self.url.as_deref().unwrap_or_default();
        // In `https://host/path`, three slashes come before the path.
        let path = url.splitn(4, '/').nth(3).unwrap_or_default();
        match path.trim_matches('/') {
            "" => "/".into(),
            path => format!("/{path}/"),
        }
    }
}

fn edit_folder(settings: &Value) -> Option<String> {
    let repository = yaml::text_of(&settings["repo_url"]);
    let repository = repository.trim_end_matches('/');
    let is_known_host = repository.contains("github") || repository.contains("gitlab");
    let uri = match &settings["edit_uri"] {
        Value::Null if is_known_host => USUAL_EDIT_URI,
        given => given.as_str().filter(|uri| !uri.is_empty())?,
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

impl SocialLink {
    fn read(entry: &Value) -> Option<Self> {
        Some(Self {
            url: yaml::text(&entry["link"])?,
            name: yaml::text(&entry["name"]),
            icon: yaml::text_of(&entry["icon"]),
        })
    }
}

impl Appearance {
    pub(super) fn read(settings: &Value) -> Self {
        let theme = &settings["theme"];
        let asked_for = yaml::texts(&theme["features"]);
        let features = FEATURES
            .iter()
            .filter(|(name, _)| asked_for.iter().any(|asked| asked == name));
        let palettes = yaml::one_or_many(&theme["palette"]).iter().chain([theme]);
        let of_palettes = |key| palettes.clone().filter_map(move |it| yaml::text(&it[key]));
        let styles = yaml::items(&settings["extra_css"]);
        let scripts = yaml::items(&settings["extra_javascript"]);
        Self {
            language: yaml::text(&theme["language"]).unwrap_or("en".into()),
            logo: yaml::text(&theme["logo"]),
            logo_icon: yaml::text(&theme["icon"]["logo"]),
            favicon: yaml::text(&theme["favicon"]),
            primary_colour: of_palettes("primary").next(),
            light_scheme: of_palettes("scheme")
                .find(|it| it != DARK_SCHEME)
                .unwrap_or("default".into()),
            has_dark_scheme: of_palettes("scheme").any(|it| it == DARK_SCHEME),
            features: features.map(|&(_, feature)| feature).collect(),
            styles: styles.iter().filter_map(path_of).collect(),
            scripts: scripts.iter().filter_map(Script::read).collect(),
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }
}

impl Script {
    fn read(entry: &Value) -> Option<Self> {
        let path = path_of(entry)?;
        Some(Self {
            is_module: path.ends_with(".mjs") || entry["type"] == "module",
            path,
        })
    }
}

fn path_of(entry: &Value) -> Option<String> {
    yaml::text(entry).or_else(|| yaml::text(&entry["path"]))
}
