//! Admonitions, folds, tabs, captions and footnotes: a line that opens them, and a body below it.

use super::parser::{Parser, STEP, Scope};
use super::rows::Row;
use super::{Admonition, Block, Fold, Prose, Tab};
use crate::site::config::Extension;
use crate::site::markdown::document::Origin;
use crate::site::pattern::pattern;
use crate::site::titles::capitalised;
use crate::site::yaml;
use serde_json::Value;

pattern!(
    ADMONITION = r#"^(!!!|\?\?\?\+?) ?([A-Za-z0-9_-]+(?: +[A-Za-z0-9_-]+)*)?(?: *"(.*)")? *$"#
);
pattern!(TAB = r#"^===([!+]*) +"(.*)" *$"#);
pattern!(SLASHES = r"^(/{3,}) *([a-z-]+) *(?:\| *(.*))?$");
pattern!(OPTION = r"^[a-z_]+:(?: |$)");

/// What a container's first line says.
struct Opening<'t> {
    kind: Kind<'t>,
    title: Option<&'t str>,
    /// The line that ends the body. Without one, the body is what is indented.
    slashes: Option<&'t str>,
}

#[derive(Clone, Copy)]
enum Kind<'t> {
    Admonition { classes: &'t str, fold: Fold },
    Tab { starts_set: bool, is_selected: bool },
    Caption,
}

impl<'t> Parser<'_, '_, 't> {
    pub fn opens_container(&self, row: &Row) -> bool {
        self.opening(row).is_some() || self.footnote_name(row).is_some()
    }

    pub fn container(&mut self, row: Row<'t>, scope: Scope<'t>) -> Option<Block<'t>> {
        if let Some(name) = self.footnote_name(&row) {
            return Some(self.footnote(name, row, scope));
        }
        let opening = self.opening(&row)?;
        Some(match opening.kind {
            Kind::Admonition { classes, fold } => {
                let (options, body) = self.content(&opening, &row, scope);
                let kind = options["type"].as_str().unwrap_or(classes).to_lowercase();
                Block::Admonition(Admonition {
                    title: title(&kind, opening.title, row.origin),
                    fold: match fold {
                        Fold::Closed if options["open"] == true => Fold::Open,
                        written => written,
                    },
                    kind,
                    body,
                })
            }
            Kind::Tab { .. } => Block::Tabs(self.tabs(scope)),
            Kind::Caption => Block::Caption(self.content(&opening, &row, scope).1),
        })
    }

    /// Tabs that follow each other are one set.
    fn tabs(&mut self, scope: Scope<'t>) -> Vec<Tab<'t>> {
        let mut tabs = Vec::new();
        while let Some(row) = self.next_within(scope)
            && let Some(opening) = self.opening(&row)
            && let Kind::Tab {
                starts_set,
                is_selected,
            } = opening.kind
            && (tabs.is_empty() || !starts_set)
        {
            let (options, body) = self.content(&opening, &row, scope);
            tabs.push(Tab {
                title: Prose::line(opening.title.unwrap_or_default(), row.origin),
                is_selected: is_selected || options["select"] == true,
                body,
            });
        }
        tabs
    }

    /// The options and the body below the opening row.
    fn content(
        &mut self,
        opening: &Opening<'t>,
        row: &Row,
        scope: Scope<'t>,
    ) -> (Value, Vec<Block<'t>>) {
        self.rows.skip(1);
        let Some(slashes) = opening.slashes else {
            return (
                Value::Null,
                self.body(scope.inner(row.indent + STEP)).blocks,
            );
        };
        let options = self.options(row);
        let body = self.body(Scope {
            slashes: Some(slashes),
            ..scope.inner(row.indent)
        });
        if (self.rows.current()).is_some_and(|row| row.text.trim_end() == slashes) {
            self.rows.skip(1);
        }
        (options, body.blocks)
    }

    /// The lines of YAML that are indented right below a line of slashes.
    fn options(&mut self, opening: &Row) -> Value {
        let is_option =
            |row: &&Row| row.indent >= opening.indent + STEP && OPTION.is_match(row.text);
        let rows = self.rows.unread().iter().take_while(is_option);
        let lines: Vec<&str> = rows.map(|row| row.text).collect();
        self.rows.skip(lines.len());
        yaml::parse(&lines.join("\n")).unwrap_or_default()
    }

    fn opening<'r>(&self, row: &Row<'r>) -> Option<Opening<'r>> {
        let text = row.text.trim_end();
        match text.get(..3)? {
            "!!!" if self.has(Extension::Admonitions) => admonition(text),
            "???" if self.has(Extension::Details) => admonition(text),
            "===" if self.has(Extension::Tabs) => tab(text),
            "///" => self.slashed(text),
            _ => None,
        }
    }

    fn slashed<'r>(&self, text: &'r str) -> Option<Opening<'r>> {
        let found = SLASHES.captures(text)?;
        let kind = match found.get(2)?.as_str() {
            "tab" if self.has(Extension::SlashedTabs) => Kind::Tab {
                starts_set: false,
                is_selected: false,
            },
            "details" if self.has(Extension::SlashedDetails) => Kind::Admonition {
                classes: "",
                fold: Fold::Closed,
            },
            name if name.ends_with("caption") && self.has(Extension::SlashedCaptions) => {
                Kind::Caption
            }
            classes if self.has(Extension::SlashedAdmonitions) => Kind::Admonition {
                classes,
                fold: Fold::Never,
            },
            _ => return None,
        };
        Some(Opening {
            kind,
            title: found.get(3).map(|title| title.as_str()),
            slashes: Some(found.get(1)?.as_str()),
        })
    }

    fn footnote_name<'r>(&self, row: &Row<'r>) -> Option<&'r str> {
        let (name, after) = row.text.strip_prefix("[^")?.split_once(']')?;
        (after.starts_with(':') && self.has(Extension::Footnotes)).then_some(name)
    }

    fn footnote(&mut self, name: &'t str, row: Row<'t>, scope: Scope<'t>) -> Block<'t> {
        let margin = row.indent + STEP;
        self.rows.keep(row.rest("[^]:".len() + name.len(), margin));
        let body = self.body(Scope {
            firm_margin: scope.firm_margin,
            ..scope.inner(margin)
        });
        Block::Footnote {
            name,
            body: body.blocks,
        }
    }
}

fn admonition(text: &str) -> Option<Opening<'_>> {
    let found = ADMONITION.captures(text)?;
    let classes = found.get(2).map_or("", |classes| classes.as_str());
    let fold = match &found[1] {
        "!!!" if classes.is_empty() => return None,
        "!!!" => Fold::Never,
        "???" => Fold::Closed,
        _ => Fold::Open,
    };
    Some(Opening {
        kind: Kind::Admonition { classes, fold },
        title: found.get(3).map(|title| title.as_str()),
        slashes: None,
    })
}

fn tab(text: &str) -> Option<Opening<'_>> {
    let found = TAB.captures(text)?;
    Some(Opening {
        kind: Kind::Tab {
            starts_set: found[1].contains('!'),
            is_selected: found[1].contains('+'),
        },
        title: found.get(2).map(|title| title.as_str()),
        slashes: None,
    })
}

/// An admonition is named after its kind, unless it has a title or `""` for none.
fn title(kind: &str, written: Option<&str>, origin: Origin) -> Option<Prose> {
    let usual = capitalised(kind.split(' ').next().unwrap_or_default());
    let title = written.unwrap_or(&usual);
    (!title.is_empty()).then(|| Prose::line(title, origin))
}
