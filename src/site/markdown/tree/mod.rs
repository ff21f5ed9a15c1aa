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
    pub text: String,
    /// Of the fence, or else of the first line.
    pub origin: Origin,
    /// Of each line of the text.
    pub origins: Vec<Origin>,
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
