//! The Markdown extensions that a site turns on, and their options.

use crate::site::yaml;
use serde_json::Value;
use std::collections::BTreeMap;

/// One that has no option of weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Abbreviations,
    Admonitions,
    Attributes,
    Caret,
    Definitions,
    Details,
    Emoji,
    Footnotes,
    InlineColours,
    Keys,
    LineBreaks,
    MagicLinks,
    Mark,
    MarkdownInHtml,
    Maths,
    SlashedAdmonitions,
    SlashedCaptions,
    SlashedDetails,
    SlashedTabs,
    SmartPunctuation,
    SmartSymbols,
    Tabs,
    TaskLists,
    Tilde,
}

const NAMES: &[(&str, Extension)] = &[
    ("abbr", Extension::Abbreviations),
    ("admonition", Extension::Admonitions),
    ("arithmatex", Extension::Maths),
    ("attr_list", Extension::Attributes),
    ("blocks.admonition", Extension::SlashedAdmonitions),
    ("blocks.caption", Extension::SlashedCaptions),
    ("blocks.details", Extension::SlashedDetails),
    ("blocks.tab", Extension::SlashedTabs),
    ("caret", Extension::Caret),
    ("def_list", Extension::Definitions),
    ("details", Extension::Details),
    ("emoji", Extension::Emoji),
    ("extra", Extension::Abbreviations),
    ("extra", Extension::Attributes),
    ("extra", Extension::Definitions),
    ("extra", Extension::Footnotes),
    ("extra", Extension::MarkdownInHtml),
    ("footnotes", Extension::Footnotes),
    ("inlinehilite", Extension::InlineColours),
    ("keys", Extension::Keys),
    ("magiclink", Extension::MagicLinks),
    ("mark", Extension::Mark),
    ("md_in_html", Extension::MarkdownInHtml),
    ("nl2br", Extension::LineBreaks),
    ("smartsymbols", Extension::SmartSymbols),
    ("smarty", Extension::SmartPunctuation),
    ("tabbed", Extension::Tabs),
    ("tasklist", Extension::TaskLists),
    ("tilde", Extension::Tilde),
];

/// What these do is always on.
const BUILT_IN: &[&str] = &[
    "betterem",
    "codehilite",
    "fenced_code",
    "highlight",
    "mdx_truly_sane_lists",
    "meta",
    "sane_lists",
    "tables",
];
const FENCES: &str = "superfences";
const INCLUDES: &str = "markdown_include.include";
const SNIPPETS: &str = "snippets";
const TOC: &str = "toc";

#[derive(Default)]
pub struct Extensions {
    on: Vec<Extension>,
    pub slugs: Slugs,
    pub snippets: Option<Snippets>,
    /// Where `{!file!}` looks, from the site's folder.
    pub include_folder: Option<String>,
    /// The class of each language that is not to be coloured.
    pub custom_fences: BTreeMap<String, String>,
}

/// How a heading's anchor is made.
#[derive(Default)]
pub struct Slugs {
    pub separator: String,
    pub letters: SlugLetters,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum SlugLetters {
    #[default]
    Ascii,
    AnyInLowerCase,
    Any,
}

pub struct Snippets {
    /// From the site's folder.
    pub folders: Vec<String>,
    /// The files that end every page.
    pub appended: Vec<String>,
}

impl Extensions {
    pub(super) fn read(named: &BTreeMap<String, Value>) -> Self {
        let options = |name| named.get(name).unwrap_or(&Value::Null);
        let turned_on = NAMES.iter().filter(|(name, _)| named.contains_key(*name));
        Self {
            on: turned_on.map(|&(_, extension)| extension).collect(),
            slugs: Slugs::read(options(TOC)),
            snippets: named.get(SNIPPETS).map(Snippets::read),
            include_folder: named
                .get(INCLUDES)
                .map(|options| yaml::text_of(&options["base_path"])),
            custom_fences: custom_fences(options(FENCES)),
        }
    }

    /// For docs of which it is not known what builds them.
    pub fn of_any_site() -> Self {
        Self {
            on: NAMES.iter().map(|&(_, extension)| extension).collect(),
            ..Self::default()
        }
    }

    pub(super) fn is_supported(name: &str) -> bool {
        NAMES.iter().any(|(known, _)| *known == name)
            || BUILT_IN.contains(&name)
            || [FENCES, INCLUDES, SNIPPETS, TOC].contains(&name)
    }

    pub fn has(&self, extension: Extension) -> bool {
        self.on.contains(&extension)
    }
}

impl Slugs {
    fn read(options: &Value) -> Self {
        let letters = match &options["slugify"] {
            Value::Null => SlugLetters::Ascii,
            Value::String(_) => SlugLetters::AnyInLowerCase,
            call if call["kwds"]["case"].is_string() => SlugLetters::AnyInLowerCase,
            _ => SlugLetters::Any,
        };
        Self {
            separator: options["separator"].as_str().unwrap_or("-").into(),
            letters,
        }
    }
}

impl Snippets {
    fn read(options: &Value) -> Self {
        let mut folders = yaml::texts(&options["base_path"]);
        if folders.is_empty() {
            folders.push(String::new());
        }
        Self {
            folders,
            appended: yaml::texts(&options["auto_append"]),
        }
    }
}

fn custom_fences(options: &Value) -> BTreeMap<String, String> {
    let named_class = |fence: &Value| {
        let name = yaml::text(&fence["name"])?;
        Some((name, yaml::text(&fence["class"])?))
    };
    let fences = yaml::items(&options["custom_fences"]);
    fences.iter().filter_map(named_class).collect()
}
