//! The theme's and the widgets' files, under names that change with their content.

use super::output::Sink;
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::Severity;
use crate::engine::policy::Policy;
use crate::engine::text::fingerprint;
use crate::widgets::{self, Program};

pub const FRAME: &str = include_str!("../../public/page.html");
const STYLE: &str = include_str!("../../style/theme.css");
const WIDGET_STYLE: &str = include_str!("../../style/widgets.css");
const SCRIPT: &str = include_str!("../../public/theme.js");
const SEARCH_SCRIPT: &str = include_str!("../../public/search.js");
const WIDGET_SCRIPT: &str = include_str!("../../public/widgets.js");
const ICON: &[u8] = include_bytes!("../../public/icon.svg");

/// How the names of our own files start.
pub const FOLDER: &str = "_clusterdocs/";
/// How the name of the packed policies starts.
pub const POLICIES: &str = "_clusterdocs/policies-";

/// A program that the package's build script has compiled. Without the `embed` feature it is empty.
struct Compiled {
    /// The JavaScript that loads it.
    glue: &'static str,
    wasm: &'static [u8],
}

#[cfg(feature = "embed")]
macro_rules! compiled {
    ($name:literal) => {
        Compiled {
            glue: include_str!(concat!(env!("OUT_DIR"), "/", $name, ".js")),
            wasm: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, "_bg.wasm")),
        }
    };
}

#[cfg(not(feature = "embed"))]
macro_rules! compiled {
    ($name:literal) => {
        Compiled {
            glue: "",
            wasm: &[],
        }
    };
}

static SEARCH: Compiled = compiled!("search");
/// In the order of `widgets::PROGRAMS`.
static WIDGET_PROGRAMS: [Compiled; widgets::PROGRAMS.len()] = [
    compiled!("checker"),
    compiled!("calculator"),
    compiled!("aftermath"),
];

/// URLs from the site's root.
#[derive(Default)]
pub struct Assets {
    pub style: String,
    pub script: String,
    pub icon: String,
    pub search: String,
    pub widget_style: String,
    pub widget_scripts: Vec<WidgetScript>,
}

pub struct WidgetScript {
    /// The program that it starts.
    pub program: &'static Program,
    pub url: String,
}

pub fn style() -> String {
    compact(STYLE)
}

/// What the theme puts into the markup of any site.
pub fn theme_text() -> String {
    [FRAME, &style(), &compact(WIDGET_STYLE)].join("\n")
}

impl Assets {
    pub fn write(
        policies: &[Policy],
        sink: &dyn Sink,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Failure> {
        if SEARCH.wasm.is_empty() {
            let message = "this binary was built without the `embed` feature, \
                so search and widgets will not work";
            let note = Diagnostic::new(Severity::Note, "no-widgets", "clusterdocs", message);
            diagnostics.push(note);
        }
        let search_wasm = write_file(sink, "search", "wasm", SEARCH.wasm)?;
        let search_script = format!("{}\n{SEARCH_SCRIPT}", SEARCH.glue)
            .replace("SEARCH_WASM", as_neighbour(&search_wasm));
        let mut assets = Self {
            style: write_compacted(sink, "theme", "css", STYLE)?,
            script: write_compacted(sink, "theme", "js", SCRIPT)?,
            icon: write_file(sink, "icon", "svg", ICON)?,
            search: write_compacted(sink, "search", "js", &search_script)?,
            ..Self::default()
        };
        if !policies.is_empty() {
            assets.widget_scripts = write_widget_programs(policies, sink)?;
            assets.widget_style = write_compacted(sink, "widgets", "css", WIDGET_STYLE)?;
        }
        Ok(assets)
    }
}

fn write_widget_programs(
    policies: &[Policy],
    sink: &dyn Sink,
) -> Result<Vec<WidgetScript>, Failure> {
    let packed = write_file(sink, "policies", "bin", &Policy::pack(policies))?;
    let mut scripts = Vec::new();
    for (program, compiled) in widgets::PROGRAMS.into_iter().zip(&WIDGET_PROGRAMS) {
        let wasm = write_file(sink, program.name, "wasm", compiled.wasm)?;
        let script = format!("{}\n{WIDGET_SCRIPT}", compiled.glue)
            .replace("WIDGETS_WASM", as_neighbour(&wasm))
            .replace("POLICIES", as_neighbour(&packed));
        let url = write_compacted(sink, program.name, "js", &script)?;
        scripts.push(WidgetScript { program, url });
    }
    Ok(scripts)
}

/// Returns the file's URL.
fn write_file(sink: &dyn Sink, stem: &str, ending: &str, bytes: &[u8]) -> Result<String, Failure> {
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
fn as_neighbour(url: &str) -> &str {
    url.strip_prefix(FOLDER).unwrap_or(url)
}

/// Drops indentation and comments that fill a line, which is most of what a minifier would save.
fn compact(source: &str) -> String {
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
