//! The theme's and the widgets' files, under names that change with their content.

use super::output::Sink;
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::Severity;
use crate::engine::policy::Policy;
use crate::engine::text::fingerprint;

macro_rules! templates {
    ($($name:literal,)*) => {
        &[$((
            concat!($name, ".html"),
            include_str!(concat!("../../public/templates/", $name, ".jinja")),
        ),)*]
    };
}

/// The theme's templates, under the names that Material gives to its own.
pub const TEMPLATES: &[(&str, &str)] = templates![
    "404",
    "base",
    "main",
    "partials/actions",
    "partials/comments",
    "partials/content",
    "partials/copyright",
    "partials/feedback",
    "partials/footer",
    "partials/header",
    "partials/language",
    "partials/logo",
    "partials/nav",
    "partials/social",
    "partials/source-file",
    "partials/tabs",
    "partials/tags",
    "partials/toc",
];
const STYLE: &str = concat!(
    include_str!("../../style/base.css"),
    include_str!("../../style/theme.css"),
    include_str!("../../style/article.css"),
    include_str!("../../style/search.css"),
    include_str!("../../style/material.css"),
    include_str!("../../style/screens.css"),
);
const WIDGET_STYLE: &str = concat!(
    include_str!("../../style/widgets.css"),
    include_str!("../../style/checker.css"),
    include_str!("../../style/explainer.css"),
    include_str!("../../style/charts.css"),
    include_str!("../../style/calculator.css"),
    include_str!("../../style/planner.css"),
    include_str!("../../style/map.css"),
);
/// What a tool needs beside its own style, inside a shadow root.
const ELEMENT_STYLE: &str = concat!(
    include_str!("../../style/element.css"),
    include_str!("../../style/base.css"),
    include_str!("../../style/article.css"),
);
const SCRIPT: &str = concat!(
    include_str!("../../public/theme.js"),
    include_str!("../../public/article.js"),
    include_str!("../../public/menu.js"),
);
const LOST_SCRIPT: &str = include_str!("../../public/lost.js");
const SEARCH_SCRIPT: &str = include_str!("../../public/search.js");
const PROGRAM_SCRIPT: &str = include_str!("../../public/program.js");
const WIDGET_SCRIPT: &str = include_str!("../../public/widgets.js");
const ICON: &[u8] = include_bytes!("../../public/icon.svg");

/// How the names of our own files start.
pub const FOLDER: &str = "_clusterdocs/";
/// How the name of the packed policies starts.
pub const POLICIES: &str = "_clusterdocs/policies-";

/// The search box's program, which the package's build script has compiled, and the JavaScript that loads it.
#[cfg(feature = "embed")]
static SEARCH_WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/search_bg.wasm"));
#[cfg(feature = "embed")]
static SEARCH_GLUE: &str = include_str!(concat!(env!("OUT_DIR"), "/search.js"));
#[cfg(not(feature = "embed"))]
static SEARCH_WASM: &[u8] = &[];
#[cfg(not(feature = "embed"))]
static SEARCH_GLUE: &str = "";

/// The files of the widgets' program, by name.
#[cfg(feature = "embed")]
static WIDGET_PROGRAM: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/widgets.rs"));
#[cfg(not(feature = "embed"))]
static WIDGET_PROGRAM: &[(&str, &[u8])] = &[];

/// URLs from the site's root.
#[derive(Default)]
pub struct Assets {
    pub style: String,
    pub script: String,
    pub icon: String,
    pub search: String,
    pub widget_style: String,
    pub widget_script: String,
}

pub fn style() -> String {
    compact(STYLE)
}

pub fn element_style() -> String {
    compact(&[ELEMENT_STYLE, WIDGET_STYLE].concat())
}

/// What the 404 page runs to find the site that it belongs to.
pub fn lost_script() -> String {
    compact(LOST_SCRIPT)
}

/// What the theme puts into the markup of any site.
pub fn theme_text() -> String {
    let mut texts = vec![style(), compact(WIDGET_STYLE), lost_script()];
    texts.extend(TEMPLATES.iter().map(|(_, text)| (*text).into()));
    texts.join("\n")
}

impl Assets {
    pub fn write(
        policies: &[Policy],
        sink: &dyn Sink,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Failure> {
        if SEARCH_WASM.is_empty() {
            let message = "this binary was built without the `embed` feature, \
                so search and widgets will not work";
            let note = Diagnostic::new(Severity::Note, "no-widgets", "clusterdocs", message);
            diagnostics.push(note);
        }
        let search_wasm = write_file(sink, "search", "wasm", SEARCH_WASM)?;
        let search_script = format!("{SEARCH_GLUE}\n{SEARCH_SCRIPT}")
            .replace("SEARCH_WASM", as_neighbour(&search_wasm));
        let mut assets = Self {
            style: write_compacted(sink, "theme", "css", STYLE)?,
            script: write_compacted(sink, "theme", "js", SCRIPT)?,
            icon: write_file(sink, "icon", "svg", ICON)?,
            search: write_compacted(sink, "search", "js", &search_script)?,
            ..Self::default()
        };
        if !policies.is_empty() {
            let script = write_widget_program(policies, sink)? + WIDGET_SCRIPT;
            assets.widget_script = write_compacted(sink, "widgets", "js", &script)?;
            assets.widget_style = write_compacted(sink, "widgets", "css", WIDGET_STYLE)?;
        }
        Ok(assets)
    }
}

/// Returns the code that loads it, for a script beside it. Its files name each other, so their folder's name changes
/// instead.
pub fn write_widget_program(policies: &[Policy], sink: &dyn Sink) -> Result<String, Failure> {
    let packed = write_file(sink, "policies", "bin", &Policy::pack(policies))?;
    let prints: String = WIDGET_PROGRAM
        .iter()
        .map(|(_, bytes)| fingerprint(bytes))
        .collect();
    let folder = format!("{FOLDER}program-{}", fingerprint(prints.as_bytes()));
    for &(name, bytes) in WIDGET_PROGRAM {
        let url = format!("{folder}/{name}");
        match str::from_utf8(bytes) {
            Ok(script) if name.ends_with(".js") => sink.write(&url, compact(script).as_bytes())?,
            _ => sink.write(&url, bytes)?,
        }
    }
    Ok(PROGRAM_SCRIPT
        .replace("PROGRAM_FOLDER", as_neighbour(&folder))
        .replace("POLICIES_FILE", as_neighbour(&packed)))
}

/// Returns the file's URL.
pub fn write_file(
    sink: &dyn Sink,
    stem: &str,
    ending: &str,
    bytes: &[u8],
) -> Result<String, Failure> {
    let url = format!("{FOLDER}{stem}-{}.{ending}", fingerprint(bytes));
    sink.write(&url, bytes)?;
    Ok(url)
}

fn write_compacted(
    sink: &dyn Sink,
    stem: &str,
    ending: &str,
    source: &str,
) -> Result<String, Failure> {
    write_file(sink, stem, ending, compact(source).as_bytes())
}

/// How one of our files refers to another.
pub fn as_neighbour(url: &str) -> &str {
    url.strip_prefix(FOLDER).unwrap_or(url)
}

/// Drops indentation and comments that fill a line, which is most of what a minifier would save.
pub fn compact(source: &str) -> String {
    let mut kept = Vec::new();
    let mut in_comment = false;
    for line in source.lines().map(str::trim) {
        let starts_as_comment = in_comment || line.starts_with("/*");
        in_comment = starts_as_comment && !line.contains("*/");
        let is_all_comment = starts_as_comment && (in_comment || line.ends_with("*/"));
        if !line.is_empty() && !line.starts_with("//") && !is_all_comment {
            kept.push(line);
        }
    }
    kept.join("\n")
}
