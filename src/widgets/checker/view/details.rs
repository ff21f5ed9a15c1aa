//! The folds below the answer.

use crate::engine::routing::Reason;
use crate::widgets::Widget;
use crate::widgets::checker::desk::Desk;
use crate::widgets::parts::{Block, Fold, Link, List, Prose, ReadMore, Small, Table};
use leptos::prelude::*;

#[component]
pub fn DetailFolds(desk: Desk) -> AnyView {
    let session = desk.session;
    view! {
        <Block class="of-job">
            <Fold session title="What Slurm read">{readings(desk)}</Fold>
            <Fold session title="Why">{reasons(desk)}</Fold>
            <Fold session title="The other partitions">{others(desk)}</Fold>
        </Block>
    }
    .into_any()
}

fn readings(desk: Desk) -> AnyView {
    let tables = desk.answer.read().details.readings.clone();
    if tables.is_empty() {
        return view! { <Small text="No job was read." /> }.into_any();
    }
    let table = |rows| {
        view! { <Table name="What Slurm read" titles=&["What", "Value", "From"] rows /> }.into_any()
    };
    Vec::from_iter(tables.into_iter().map(table)).into_any()
}

fn reasons(desk: Desk) -> AnyView {
    let session = desk.session;
    let answer = desk.answer.read();
    let reason =
        |Reason { text, docs }| view! { <Prose text /><ReadMore session docs /> }.into_any();
    let mut items: Vec<AnyView> = answer.details.reasons.iter().cloned().map(reason).collect();
    if let Some(shares) = answer
        .shares
        .as_ref()
        .filter(|_| answer.details.can_be_stopped)
        && let Some(href) = session.url_of(Widget::Interruption, &shares.link)
    {
        items.push(
            view! { <Link href text="See what an interruption would cost this job" /> }.into_any(),
        );
    }
    view! { <List items /> }.into_any()
}

fn others(desk: Desk) -> AnyView {
    let rows = desk.answer.read().details.others.clone();
    if rows.is_empty() {
        return view! { <Small text="There are none to compare." /> }.into_any();
    }
    view! { <Table name="The other partitions" titles=&["Partition, best first", "For this job", "Cost"] rows /> }
        .into_any()
}
