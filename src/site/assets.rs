//! The theme's and the widgets' files, under names that change with their content.

use super::Site;
use super::output::Sink;
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::Severity;
use crate::engine::policy::Policy;
use crate::engine::text::fingerprint;
use crate::widgets::{self, Program};

pub const STYLE: &str = include_str!("../../style/theme.css");

const WIDGET_STYLE: &str = include_str!("../../style/widgets.css");
pub const FRAME: &str = include_str!("../../public/page.html");

/// How the names of our own files start, and that of the packed policies among them.
pub const FOLDER: &str = "_clusterdocs/";
pub const POLICIES: &str = "_clusterdocs/policies-";

/// What the theme puts into the markup of any site.
pub fn theme_text() -> String {
    [FRAME, STYLE, WIDGET_STYLE].join("\n")
}

/// A program that build.rs has compiled: its JavaScript glue and its WebAssembly.
macro_rules! program {
    ($name:literal) => {{
        #[cfg(feature = "embed")]
        let program: (&str, &[u8]) = (
            include_str!(concat!(env!("OUT_DIR"), "/", $name, ".js")),
            include_bytes!(concat!(env!("OUT_DIR"), "/", $name, "_bg.wasm")),
        );
        #[cfg(not(feature = "embed"))]
        let program: (&str, &[u8]) = ("", &[]);
        program
    }};
}

/// URLs from the site's root.
#[derive(Default)]
pub struct Assets {
    pub style: String,
    pub script: String,
    pub icon: String,
    pub search: String,
    pub widget_style: String,
    /// Each program of widgets, with its script.
    pub programs: Vec<(&'static Program, String)>,
}

/// Drops indentation and comments that fill a line, which is most of what a minifier would save.
fn compact(source: &str) -> String {
    let mut in_comment = false;
    let lines = source.lines().map(str::trim).filter(|line| {
        let comment = in_comment || line.starts_with("/*");
        in_comment = comment && !line.contains("*/");
        let code_follows = comment && !in_comment && !line.ends_with("*/");
        !line.is_empty() && !line.starts_with("//") && (!comment || code_follows)
    });
    lines.collect::<Vec<_>>().join("\n")
}

impl Assets {
    pub fn write(
        site: &Site,
        sink: &dyn Sink,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Failure> {
        let write = |stem: &str, ending: &str, bytes: &[u8]| {
            let name = format!("{FOLDER}{stem}-{}.{ending}", fingerprint(bytes));
            sink.write(&name, bytes).map(|()| name)
        };
        let beside = |name: String| name.replace(FOLDER, "");
        let (glue, wasm) = program!("search");
        if wasm.is_empty() {
            diagnostics.push(Diagnostic::new(
                Severity::Note,
                "no-widgets",
                "clusterdocs",
                "this binary was built without the `embed` feature, so search and widgets will not work",
            ));
        }
        let search = format!("{glue}\n{}", include_str!("../../public/search.js"))
            .replace("SEARCH_WASM", &beside(write("search", "wasm", wasm)?));
        let mut assets = Self {
            style: write("theme", "css", compact(STYLE).as_bytes())?,
            script: write(
                "theme",
                "js",
                compact(include_str!("../../public/theme.js")).as_bytes(),
            )?,
            icon: write("icon", "svg", include_bytes!("../../public/icon.svg"))?,
            search: write("search", "js", compact(&search).as_bytes())?,
            ..Self::default()
        };
        if !site.policies.is_empty() {
            let policies = beside(write("policies", "bin", &Policy::pack(&site.policies))?);
            let compiled: [_; widgets::PROGRAMS.len()] = [
                program!("checker"),
                program!("calculator"),
                program!("aftermath"),
            ];
            for (program, (glue, wasm)) in widgets::PROGRAMS.into_iter().zip(compiled) {
                let script = format!("{glue}\n{}", include_str!("../../public/widgets.js"))
                    .replace("WIDGETS_WASM", &beside(write(program.name, "wasm", wasm)?))
                    .replace("POLICIES", &policies);
                assets.programs.push((
                    program,
                    write(program.name, "js", compact(&script).as_bytes())?,
                ));
            }
            assets.widget_style = write("widgets", "css", compact(WIDGET_STYLE).as_bytes())?;
        }
        Ok(assets)
    }
}
