//! The plan: its sentence, each choice, the chosen script, and why not the others.

use super::Board;
use crate::web::files;
use crate::widgets::Widget;
use crate::widgets::parts::{
    Block, Button, Card, CarryingLink, Code, CopyButton, Figures, FindingItem, Findings, Fold,
    List, Paragraph, Prose, Radio, ReadMore, Small, Table, live,
};
use crate::widgets::planner::answer::{Offer, Script, Suggestion};
use crate::widgets::planner::wording::UNLISTED;
use leptos::prelude::*;

const SHOWN_AT_FIRST: usize = 5;

#[component]
pub fn Verdict(board: Board) -> AnyView {
    live(move || {
        let answer = board.answer.read();
        let changes = answer.changes.iter().cloned();
        let items: Vec<AnyView> = changes.map(|its| change(board, its)).collect();
        let lead = (!items.is_empty())
            .then(|| view! { <Paragraph class="part" text="The nearest changes" /> }.into_any());
        view! {
            <Card tone=answer.tone label=answer.label sentence=answer.sentence.clone()>
                {lead}
                <List class="changes" items />
            </Card>
        }
        .into_any()
    })
}

fn change(board: Board, Suggestion { text, wish }: Suggestion) -> AnyView {
    let button = wish.map(|wish| {
        let on_press = move |_| {
            board
                .session
                .step(board.form, |form| form.needs.set_wish(&wish))
        };
        view! { <Button label="Plan that" on_press /> }.into_any()
    });
    view! { <Paragraph text />{button} }.into_any()
}

/// In a page of prose, only the chosen one.
#[component]
pub fn Offers(board: Board) -> AnyView {
    let shows_all = RwSignal::new(false);
    live(move || {
        let answer = board.answer.read();
        let most = match (board.session.is_embedded(), shows_all.get()) {
            (true, _) => 0,
            (false, false) => SHOWN_AT_FIRST,
            (false, true) => usize::MAX,
        };
        let mut items = Vec::new();
        for (position, its) in answer.offers.iter().enumerate() {
            let shown = answer.script.as_ref().filter(|it| it.position == position);
            if shown.is_some() || position < most {
                items.push(offer(board, position, its.clone(), shown.cloned()));
            }
        }
        let all = answer.offers.len();
        let more = (most > 0 && all > SHOWN_AT_FIRST).then(|| {
            let label = match shows_all.get() {
                true => "Show fewer".into(),
                false => format!("Show all {all} choices"),
            };
            let on_press = move |_| shows_all.update(|shows_all| *shows_all = !*shows_all);
            view! { <Block class="row"><Button label on_press /></Block> }.into_any()
        });
        view! { <List class="offers" items />{more} }.into_any()
    })
}

fn offer(board: Board, position: usize, offer: Offer, shown: Option<Script>) -> AnyView {
    let session = board.session;
    let Offer { key, docs, .. } = offer;
    let on_tick = move |_| session.edit(board.form, |form| form.choice.clone_from(&key));
    let title = match session.is_embedded() {
        true => view! { <Paragraph class="heading" text=offer.title /> }.into_any(),
        false => {
            let label = format!("{}. {}", position + 1, offer.title);
            view! { <Radio name=session.id("choice") label is_checked=shown.is_some() on_tick /> }
                .into_any()
        }
    };
    let text = match offer.summary {
        Some(summary) => format!("{summary} {}", offer.reason),
        None => offer.reason,
    };
    let price = |text| view! { <Prose text /> }.into_any();
    let items = offer.in_return.into_iter().map(price).collect();
    let shown = shown.map(|shown| script(board, shown));
    view! {
        {title}
        <Paragraph text><ReadMore session docs /></Paragraph>
        <List class="in-return" items />
        <Figures figures=offer.figures />
        {shown}
    }
    .into_any()
}

fn script(board: Board, script: Script) -> AnyView {
    let session = board.session;
    let text = move |()| Some(board.answer.read_untracked().script.as_ref()?.text.clone());
    let (copy, usage) = match script.is_file {
        true => (
            "Copy script",
            "Save it as `job.sh` on the cluster, and run `sbatch job.sh`.",
        ),
        false => (
            "Copy command",
            "Run it on the login node. `exit` ends the session.",
        ),
    };
    let download = script.is_file.then(|| {
        let on_press = move |_| _ = text(()).and_then(|text| files::save("job.sh", &text));
        view! { <Button label="Download job.sh" on_press /> }.into_any()
    });
    let href = session.url_of(Widget::Checker, &script.link);
    let whole = move |()| {
        let answer = board.answer.read_untracked();
        answer
            .script
            .as_ref()
            .map(|it| it.whole.clone())
            .unwrap_or_default()
    };
    let remark = |text| view! { <Paragraph class="meaning" text /> }.into_any();
    let remarks: Vec<AnyView> = script.remarks.into_iter().map(remark).collect();
    let finding = |finding| view! { <FindingItem session finding /> }.into_any();
    let items = script.findings.into_iter().map(finding).collect();
    view! {
        <Code text=script.text />
        <Block class="row">
            <CopyButton label=copy text />
            {download}
            <CarryingLink href text="Open in the checker".into() whole />
        </Block>
        <Small text=usage />
        {remarks}
        <Findings items />
    }
    .into_any()
}

#[component]
pub fn WhyNot(board: Board) -> AnyView {
    let session = board.session;
    let has_none = Memo::new(move |_| {
        let answer = board.answer.read();
        answer.offers.is_empty() && !answer.rejections.is_empty()
    });
    let reasons = move || {
        let rows = board.answer.read().rejections.clone();
        let table = match rows.is_empty() {
            true => view! { <Small text="No place in the policy is left out." /> }.into_any(),
            false => {
                view! { <Table name="Why not the others" titles=&["Place", "Why not"] rows /> }
                    .into_any()
            }
        };
        let is_partial = session.with_policy(|policy| policy.cluster.unlisted_partitions);
        (
            table,
            is_partial.then(|| view! { <Small text=UNLISTED /> }.into_any()),
        )
            .into_any()
    };
    view! { <Fold session title="Why not the others" opens_if=has_none>{reasons()}</Fold> }
        .into_any()
}
