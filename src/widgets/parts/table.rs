//! A table that scrolls sideways on a phone.

use super::{Link, Prose};
use leptos::prelude::*;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    pub href: Option<String>,
}

impl<Text: Into<String>> From<Text> for Cell {
    fn from(text: Text) -> Self {
        Self {
            text: text.into(),
            href: None,
        }
    }
}

fn header(scope: &'static str, content: AnyView) -> AnyView {
    view! { <th scope=scope>{content}</th> }.into_any()
}

fn row(cells: Vec<AnyView>) -> AnyView {
    view! { <tr>{cells}</tr> }.into_any()
}

fn cell((column, Cell { text, href }): (usize, Cell)) -> AnyView {
    let content = match href {
        Some(href) => view! { <Link href text /> }.into_any(),
        None => view! { <Prose text /> }.into_any(),
    };
    if column == 0 {
        return header("row", content);
    }
    view! { <td>{content}</td> }.into_any()
}

/// Each row's first cell is its header.
#[component]
pub fn Table<'a>(name: &'static str, titles: &'a [&'a str], rows: Vec<Vec<Cell>>) -> AnyView {
    let titles = titles
        .iter()
        .map(|&title| header("col", title.to_owned().into_any()));
    let head = row(titles.collect());
    let cells = |cells: Vec<Cell>| row(cells.into_iter().enumerate().map(cell).collect());
    let body: Vec<AnyView> = rows.into_iter().map(cells).collect();
    view! {
        <div class="scroll" tabindex="0" role="group" aria-label=name>
            <table><thead>{head}</thead><tbody>{body}</tbody></table>
        </div>
    }
    .into_any()
}
