//! The Jinja of the `macros` plugin. A template's source is never published: it can hold what an
//! `if` hides.

use super::variables::replace_in;
use super::{Document, Line, Origin};
use crate::diagnostic::read_text;
use crate::engine::finding::Severity;
use crate::engine::limits;
use crate::engine::text::code;
use crate::site::pattern::pattern;
use crate::site::yaml;
use minijinja::value::Serde;
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};
use regex::Captures;
use std::io;

pattern!(EXPRESSION = r"\{\{.+?\}\}");
// A comment, or else the `{#` of a heading's `{#id}` or the shell's `${#list}`.
pattern!(COMMENT = r"\{#(?:[\s-](?s:.*?#\})?|[^{}]*#\})?");

const LEFT_OUT: &str = "This page could not be built.";

pub(super) fn expand<'t>(document: &mut Document, lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
    let has = |mark| lines.iter().any(|line| line.text.contains(mark));
    if document.site.config.variables.is_null() || document.page.meta["render_macros"] == false {
        return lines;
    }
    if has("{%") || has("{# ") || (has("{#") && has("#}")) {
        whole_page(document, &lines)
    } else if has("{{") {
        each_expression(document, lines)
    } else {
        lines
    }
}

fn whole_page<'t>(document: &mut Document, lines: &[Line<'t>]) -> Vec<Line<'t>> {
    let text: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
    let template = COMMENT.replace_all(&text, |found: &Captures| match &found[0] {
        "{#" => "{{ '{#' }}".to_owned(),
        comment => comment.to_owned(),
    });
    let origin = |line: usize| {
        lines
            .get(line)
            .or(lines.last())
            .map(|line| line.origin)
            .unwrap_or_default()
    };
    let warn = |document: &mut Document, outcome: &str, error: &Error| {
        let line = error.line().unwrap_or(1).saturating_sub(1);
        let message = format!("{outcome}: {}", cause(error, &template));
        document.report(Severity::Warning, "macro", origin(line), message);
    };
    let mut jinja = Jinja::new(document, UndefinedBehavior::SemiStrict);
    let mut rendered = jinja.render(document, &template, origin(0));
    if let Some(error) = rendered
        .as_ref()
        .err()
        .filter(|error| error.kind() == ErrorKind::UndefinedError)
    {
        warn(document, "an unknown variable is left empty", error);
        jinja
            .environment
            .set_undefined_behavior(UndefinedBehavior::Chainable);
        rendered = jinja.render(document, &template, origin(0));
    }
    let rendered = rendered.unwrap_or_else(|error| {
        warn(
            document,
            "the page's text is left out, because its template fails",
            &error,
        );
        LEFT_OUT.into()
    });
    rendered
        .lines()
        .enumerate()
        .map(|(line, text)| Line {
            text: text.to_owned().into(),
            origin: origin(line),
        })
        .collect()
}

/// Without blocks a page hides nothing, and each line can keep its place.
fn each_expression<'t>(document: &mut Document, lines: Vec<Line<'t>>) -> Vec<Line<'t>> {
    let jinja = Jinja::new(document, UndefinedBehavior::Strict);
    let mut value = |expression: &str, origin| {
        jinja
            .render(document, expression, origin)
            .unwrap_or_else(|error| {
                // MkDocs keeps an expression too, but one with a choice in it can hide something.
                let (severity, fate, text) = if expression.contains(" if ") {
                    (Severity::Warning, "left out", "")
                } else {
                    (Severity::Note, "left as text", expression)
                };
                document.report(
                    severity,
                    "macro",
                    origin,
                    format!("`{expression}` is {fate}: {}", error.kind()),
                );
                text.into()
            })
    };
    replace_in(lines, |text, origin| {
        EXPRESSION
            .replace_all(text, |found: &Captures| value(&found[0], origin))
            .into_owned()
    })
}

fn cause(error: &Error, template: &str) -> String {
    let line = error
        .line()
        .filter(|_| error.name() == Some("<string>"))
        .and_then(|line| template.lines().nth(line.checked_sub(1)?));
    let place = line
        .map(|line| format!(" in {}", code(line.trim())))
        .unwrap_or_default();
    format!(
        "{}{place}",
        error
            .detail()
            .map_or_else(|| error.kind().to_string(), String::from)
    )
}

struct Jinja {
    environment: Environment<'static>,
    variables: Value,
}

/// Stops a template whose output passes the page's limit.
struct Output<'d, 'a> {
    document: &'d mut Document<'a>,
    origin: Origin,
    bytes: Vec<u8>,
}

impl io::Write for Output<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.document.may_grow(bytes.len(), self.origin) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Jinja {
    fn new(document: &Document, undefined: UndefinedBehavior) -> Self {
        let (config, page) = (document.site.config, document.page);
        let mut variables = config.variables.clone();
        yaml::merge_map(&mut variables, &page.meta);
        variables["page"] =
            serde_json::json!({ "title": page.title, "url": page.url, "meta": page.meta });
        let folder = config
            .plugin("macros")
            .and_then(|options| options["include_dir"].as_str())
            .map_or(config.docs_dir.clone(), |folder| config.folder.join(folder));
        let root = config.folder.canonicalize().ok();
        let mut environment = Environment::new();
        environment.set_undefined_behavior(undefined);
        environment.set_fuel(Some(1_000_000));
        environment.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
        environment.set_loader(move |name| {
            let path = folder.join(name).canonicalize().ok();
            let path = path.filter(|path| root.as_ref().is_some_and(|root| path.starts_with(root)));
            Ok(path.and_then(|path| read_text(&path, limits::PAGE_BYTES).ok()))
        });
        Self {
            environment,
            variables: Value::from(Serde(&variables)),
        }
    }

    /// Empty once the page is past its limit, which has been reported.
    fn render(
        &self,
        document: &mut Document,
        template: &str,
        origin: Origin,
    ) -> Result<String, Error> {
        if document.is_overgrown() {
            return Ok(String::new());
        }
        let mut output = Output {
            document,
            origin,
            bytes: Vec::new(),
        };
        let written = self
            .environment
            .template_from_str(template)?
            .render_captured_to(self.variables.clone(), &mut output);
        match written {
            Ok(_) => Ok(String::from_utf8_lossy(&output.bytes).into_owned()),
            Err(_) if output.document.is_overgrown() => Ok(String::new()),
            Err(error) => Err(error),
        }
    }
}
