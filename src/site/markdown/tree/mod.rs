//! A page as a tree of Python-Markdown's blocks.
//!
//! The two dialects count indentation differently, so the containers are found here. What is left
//! in the leaves is for pulldown-cmark.

mod containers;
mod fences;
mod html;
mod lists;
mod parser;
mod prose;
mod rows;

pub(super) use parser::parse;
pub(super) use prose::Prose;

use super::document::{Line, Origin};
use crate::diagnostic::Position;

pub(super) enum Block<'t> {
    /// A paragraph, a heading, a rule or a table.
    Prose(Prose),
    /// Markdown that gets no paragraph around it.
    Spans(Prose),
    Code(Code<'t>),
    Html(Vec<Line<'t>>),
    Formula(String),
    Quote(Vec<Block<'t>>),
    List(List<'t>),
    Definitions(Vec<Definition<'t>>),
    Admonition(Admonition<'t>),
    Tabs(Vec<Tab<'t>>),
    Caption(Vec<Block<'t>>),
    Footnote {
        name: &'t str,
        body: Vec<Block<'t>>,
    },
}

pub(super) struct Code<'t> {
    /// The language and options after the fence.
    pub info: &'t str,
    /// Further options, from a comment above it.
    pub marks: &'t str,
    pub is_fenced: bool,
    pub text: String,
    /// Of the fence, or else of the first line.
    pub origin: Origin,
    /// Of each line of the text.
    pub origins: Vec<Origin>,
}

impl Code<'_> {
    /// Of an offset in its text, or else of its fence.
    pub fn origin_at(&self, text: &str, offset: Option<usize>) -> Origin {
        let line = offset.map(|offset| Position::of(offset, text).line);
        let origin = line.and_then(|line| self.origins.get(line - 1));
        origin.copied().unwrap_or(self.origin)
    }
}

impl<'t> Block<'t> {
    /// The blocks right inside it.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Quote(body) | Self::Caption(body) | Self::Footnote { body, .. } => {
                body.iter().collect()
            }
            Self::Admonition(admonition) => admonition.body.iter().collect(),
            Self::List(list) => list.items.iter().flat_map(|it| &it.body).collect(),
            Self::Definitions(all) => all.iter().flat_map(|it| &it.body).collect(),
            Self::Tabs(tabs) => tabs.iter().flat_map(|it| &it.body).collect(),
            Self::Prose(_) | Self::Spans(_) | Self::Code(_) | Self::Html(_) | Self::Formula(_) => {
                Vec::new()
            }
        }
    }
}

/// Whether the text of items stands in paragraphs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    Tight,
    Loose,
}

pub(super) struct List<'t> {
    /// Of the first item, if they are numbered.
    pub number: Option<u64>,
    pub spacing: Spacing,
    pub items: Vec<Item<'t>>,
}

pub(super) struct Item<'t> {
    pub task: Option<Task>,
    pub body: Vec<Block<'t>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    Open,
    Done,
}

pub(super) struct Definition<'t> {
    /// None for a further meaning of the terms above.
    pub terms: Vec<Prose>,
    pub spacing: Spacing,
    pub body: Vec<Block<'t>>,
}

pub(super) struct Admonition<'t> {
    /// Its classes, such as `warning inline`.
    pub kind: String,
    pub title: Option<Prose>,
    pub fold: Fold,
    pub body: Vec<Block<'t>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fold {
    Never,
    Open,
    Closed,
}

pub(super) struct Tab<'t> {
    pub title: Prose,
    pub is_selected: bool,
    pub body: Vec<Block<'t>>,
}
