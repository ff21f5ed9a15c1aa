//! The tools as custom elements, for a page of any generator.

use super::assets::{self, FOLDER, as_neighbour};
use super::checks::private::Screen;
use super::output::Sink;
use super::pattern::pattern;
use super::sources::Sources;
use crate::admin::file::Loaded;
use crate::diagnostic::{Diagnostic, Failure};
use crate::engine::finding::{Rule, Severity};
use crate::engine::policy::{Policy, is_url};
use crate::engine::registry;
use crate::widgets::Widget;
use pulldown_cmark::Parser;
use regex::Captures;
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::path::Path;

pattern!(REM = r"(-?[0-9.]+)rem\b");

const SCRIPT: &str = include_str!("../../public/element.js");
/// What a `rem` is unless a page changes it.
const USUAL_PIXELS: f64 = 16.0;

/// Returns the notes. Whoever made the sink swaps the result into place.
pub fn embed(loaded: &[Loaded], sink: &dyn Sink) -> Result<Vec<Diagnostic>, Failure> {
    let mut notes = Vec::new();
    let policies: Vec<Policy> = loaded
        .iter()
        .map(|it| with_urls_only(it, &mut notes))
        .collect();
    let (flat, sources) = (WithoutFolder(sink), Sources::default());
    let screen = Screen::new(&flat, &sources, loaded)?;
    let style = assets::write_file(&screen, "element", "css", style().as_bytes())?;
    let findings = assets::write_file(&screen, "findings", "json", explanations().as_bytes())?;
    let script = (assets::write_widget_program(&policies, &screen)? + SCRIPT)
        .replace("STYLE_FILE", as_neighbour(&style))
        .replace("FINDINGS_FILE", as_neighbour(&findings))
        .replace("TOOL_NAMES", &Widget::ALL.map(Widget::name).join(" "));
    screen.write(
        &format!("{FOLDER}clusterdocs.js"),
        assets::compact(&script).as_bytes(),
    )?;
    match screen.finish(&BTreeSet::new())? {
        leaks if leaks.is_empty() => Ok(notes),
        leaks => Err(Failure(leaks)),
    }
}

/// Only the other generator knows at which address a source ends up.
fn with_urls_only(loaded: &Loaded, notes: &mut Vec<Diagnostic>) -> Policy {
    let mut policy = loaded.policy.clone();
    let mut paths = BTreeSet::new();
    for docs in policy.docs_mut() {
        paths.extend(docs.take_if(|written| !is_url(written)));
    }
    if !paths.is_empty() {
        let message = format!(
            "answers will not link to these pages until `docs` gives their URLs: {}",
            Vec::from_iter(paths).join(", ")
        );
        notes.push(Diagnostic::new(
            Severity::Note,
            "policy-docs",
            &loaded.name,
            message,
        ));
    }
    policy
}

/// A `rem` follows the page's root even inside a shadow root, and themes set that as they like.
fn style() -> String {
    let without_rems = |line: &str| {
        let replaced = REM.replace_all(line, |found: &Captures| match line.starts_with('@') {
            // A query cannot use a variable.
            true => format!(
                "{}px",
                USUAL_PIXELS * found[1].parse::<f64>().unwrap_or(0.0)
            ),
            false => format!("calc({} * var(--unit))", &found[1]),
        });
        format!("{replaced}\n")
    };
    assets::element_style().lines().map(without_rems).collect()
}

/// Each finding's, as HTML, by its code.
fn explanations() -> String {
    let explained = |rule: &Rule| {
        let manual = rule.manual.replace("\n ", "\n");
        let text = format!("**{}**\n\n{}", rule.summary, manual.trim_start());
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, Parser::new(&text));
        (rule.code.to_owned(), json!(html))
    };
    Value::Object(registry::all().map(explained).collect::<Map<_, _>>()).to_string()
}

/// Hosts that run Jekyll drop a folder whose name starts with an underscore.
struct WithoutFolder<'a>(&'a dyn Sink);

impl Sink for WithoutFolder<'_> {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        self.0.write(as_neighbour(name), bytes)
    }

    fn copy(&self, name: &str, from: &Path) -> Result<(), Failure> {
        self.0.copy(as_neighbour(name), from)
    }
}
