//! What has been used so far: plain numbers, or a paste and the reader's row in it.

use super::fields::fields;
use crate::engine::fairshare::sshare;
use crate::widgets::calculator::bench::Bench;
use crate::widgets::calculator::form::{Key, Source};
use crate::widgets::calculator::inputs::Inputs;
use crate::widgets::calculator::rows;
use crate::widgets::parts::{
    Block, Choice, Choices, Edit, Field, Heading, Select, Small, TextBox, live,
};
use leptos::prelude::*;

/// From this many rows on there is a search.
const LARGE_TREE: usize = 12;
const MOST_LISTED: usize = 200;

#[component]
pub fn Usage(bench: Bench) -> AnyView {
    let session = bench.session;
    let source = Memo::new(move |_| bench.form.read().source);
    let choice = move || {
        let chosen = Source::ALL.iter().position(|&its| its == source.get());
        let on_choose = move |index: usize| {
            let source = Source::ALL.get(index).copied().unwrap_or(Source::Numbers);
            bench.edit(|form| form.source = source);
        };
        let labels = vec!["A few numbers", "A paste of sshare"];
        view! { <Choices name=session.id("source") legend="Start from" labels chosen on_choose /> }
            .into_any()
    };
    // Both stay on the page, so that what was typed before the program arrived finds its field.
    let class = move || match source.get() {
        Source::Numbers => "from-numbers",
        Source::Paste => "from-paste",
    };
    view! {
        {(!session.is_embedded()).then(|| live(choice))}
        <div class=class>
            <Block class="numbers">
                <Heading session text="What you ran" />
                {fields(bench, &[Key::Ran, Key::Days, Key::Ago])}
                <Heading session text="The cluster" />
                {fields(bench, &[Key::Groups, Key::Cores, Key::Busy])}
            </Block>
            <Block class="paste">{paste_box(bench)}{live(move || row_picker(bench))}</Block>
        </div>
    }
    .into_any()
}

fn paste_box(bench: Bench) -> AnyView {
    let label = format!("The output of {}", sshare::COMMAND);
    let text = move |()| bench.form.read().paste.to_string();
    let on_edit = move |edit: Edit| bench.edit(|form| form.set_paste(&edit.text));
    view! { <TextBox session=bench.session name="paste" label hint="Account|User|RawShares|…" text on_edit /> }
        .into_any()
}

fn row_picker(bench: Bench) -> AnyView {
    let Some(outlook) = bench.outlook().filter(|its| its.inputs.history.is_none()) else {
        return ().into_any();
    };
    let Inputs { tree, row, .. } = &outlook.inputs;
    let search = bench.form.read().search.clone();
    let mut listed = rows::matching(tree, &search);
    let found = listed.len();
    listed.truncate(MOST_LISTED);
    if !listed.contains(row) {
        listed.insert(0, *row);
    }
    let number = |index: usize| tree.rows.get(index).map_or(0, |row| row.number).to_string();
    let choice = |index: usize| {
        Some(Choice {
            value: number(index),
            text: rows::distinct_label(tree, index)?,
        })
    };
    let choices = listed.into_iter().filter_map(choice).collect();
    let on_choose = move |value: String| bench.edit(|form| form.row = value.parse().ok());
    let has_search = tree.rows.len() > LARGE_TREE || !search.is_empty();
    let search = has_search.then(|| search_field(bench, search, found));
    let more = (found > MOST_LISTED).then(|| {
        let text =
            format!("The list holds {MOST_LISTED} of {found} rows. Search to find the others.");
        view! { <Small text /> }.into_any()
    });
    view! {
        {search}
        <Select id=bench.session.id("row") label="Which one is you?" choices chosen=number(*row) on_choose />
        {more}
    }
    .into_any()
}

fn search_field(bench: Bench, value: String, found: usize) -> AnyView {
    let fault = (found == 0).then(|| "No row has this name.".to_owned());
    let on_edit = move |text: String| {
        let best = bench.outlook().and_then(|outlook| {
            let tree = &outlook.inputs.tree;
            Some(tree.rows.get(*rows::matching(tree, &text).first()?)?.number)
        });
        bench.edit(|form| form.set_search(text, best));
    };
    let id = bench.session.id("search");
    view! { <Field id label="Find your row" value hint="Your user name or account" fault on_edit /> }.into_any()
}
