//! `{{ ... }}`: figures from the policy, and the variables of the `macros` plugin.

use super::{Document, Line, Origin, pattern};
use crate::diagnostic::read_text;
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::site::{figures, yaml};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use regex::Captures;

pattern!(FIGURE = r"\{\{ *(?:policy|policies\.([A-Za-z0-9_-]+))\.([^ |]+) *(\| *flag *)?\}\}");
pattern!(EXPRESSION = r"\{\{.+?\}\}");

pub(super) fn fill<'t>(document: &mut Document, lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
    let lines = if document.site.policies.is_empty() {
        lines
    } else {
        replace_in(lines, |text, origin| {
            FIGURE.replace_all(text, |found: &Captures| figure(document, found, origin)).into_owned()
        })
    };
    let has_syntax = |mark| lines.iter().any(|line| line.text.contains(mark));
    if document.site.config.variables.is_null()
        || document.page.meta["render_macros"] == false
        || !(has_syntax("{{") || has_syntax("{%"))
    {
        return lines;
    }
    let mut variables = document.site.config.variables.clone();
    yaml::merge(&mut variables, document.page.meta.as_object().cloned().unwrap_or_default().into());
    variables["page"] =
        serde_json::json!({ "title": document.page.title, "url": document.page.url, "meta": document.page.meta });
    let (mut environment, variables) = (environment(document), minijinja::Value::from(Serde(&variables)));
    if has_syntax("{%") {
        let text: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
        let origin = |line: usize| lines.get(line).or(lines.last()).map(|line| line.origin).unwrap_or_default();
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        // `{#id}` is a heading's attribute here, not a comment.
        match environment.render_str(&text.replace("{#", "{{ '{#' }}"), variables.clone()) {
            Ok(text) if text.len() <= limits::PAGE_BYTES => {
                return text
                    .lines()
                    .enumerate()
                    .map(|(line, text)| Line { text: text.to_owned().into(), origin: origin(line) })
                    .collect();
            }
            Ok(_) => document.report(
                Severity::Error,
                "limit",
                origin(0),
                limits::too_large("with its macros, the page", limits::PAGE_BYTES),
            ),
            Err(why) => document.report(
                Severity::Note,
                "macro",
                origin(why.line().unwrap_or(1).saturating_sub(1)),
                format!("the page's `{{% %}}` blocks are left as text: {why}"),
            ),
        }
    }
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let mut expression = |found: &Captures, origin| {
        environment.render_str(&found[0], variables.clone()).unwrap_or_else(|why| {
            document.report(
                Severity::Note,
                "macro",
                origin,
                format!("`{}` is left as text: {}", &found[0], why.kind()),
            );
            found[0].into()
        })
    };
    replace_in(lines, |text, origin| {
        EXPRESSION.replace_all(text, |found: &Captures| expression(found, origin)).into_owned()
    })
}

fn environment(document: &Document) -> Environment<'static> {
    let config = document.site.config;
    let folder = config
        .plugin("macros")
        .and_then(|options| options["include_dir"].as_str())
        .map_or(config.docs_dir.clone(), |folder| config.folder.join(folder));
    let root = config.folder.canonicalize().ok();
    let mut environment = Environment::new();
    environment.set_fuel(Some(1_000_000));
    environment.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
    environment.set_loader(move |name| {
        let path = folder
            .join(name)
            .canonicalize()
            .ok()
            .filter(|path| root.as_ref().is_some_and(|root| path.starts_with(root)));
        Ok(path.and_then(|path| read_text(&path, limits::PAGE_BYTES).ok()))
    });
    environment
}

/// A value of several lines keeps the indentation of the line that it stands in.
fn replace_in<'t>(lines: Vec<Line<'t>>, mut replace: impl FnMut(&str, Origin) -> String) -> Vec<Line<'t>> {
    let mut out = Vec::with_capacity(lines.len());
    for line in lines {
        if !line.text.contains("{{") {
            out.push(line);
            continue;
        }
        let (indent, text) = line.text.split_at(line.text.len() - line.text.trim_start().len());
        out.extend(
            replace(text, line.origin)
                .split('\n')
                .map(|text| Line { text: format!("{indent}{text}").into(), origin: line.origin }),
        );
    }
    out
}

fn figure(document: &mut Document, found: &Captures, origin: Origin) -> String {
    let policy = document
        .policy(found.get(1).map(|name| name.as_str()))
        .ok_or("the site has no policy for this cluster".to_owned());
    policy.and_then(|policy| figures::lookup(policy, &found[2], found.get(3).is_some())).unwrap_or_else(|why| {
        document.report(Severity::Error, "figure", origin, format!("{}: {why}", &found[0]));
        found[0].into()
    })
}
