//! What unfolds below the answer.

use crate::engine::fairshare::Decay;
use crate::engine::text::decimal;
use crate::engine::units::Duration;
use crate::widgets::calculator::bench::Bench;
use crate::widgets::calculator::curves::STEPS;
use crate::widgets::calculator::inputs::DAY;
use crate::widgets::calculator::outlook::Outlook;
use crate::widgets::calculator::{accounts, wording};
use crate::widgets::parts::{Cell, Fold, Paragraph, ReadMore, Small, Table, live};
use leptos::prelude::*;

const TABLE_ROWS: usize = 12;

#[component]
pub fn Details(bench: Bench) -> AnyView {
    let session = bench.session;
    let of_outlook =
        move |show: fn(&Outlook) -> AnyView| bench.outlook().map(|its| show(&its)).into_any();
    let fold = move |title, applies: fn(&Outlook) -> bool, show| {
        let is_shown = Memo::new(move |_| bench.outlook().is_some_and(|its| applies(&its)));
        live(move || {
            let fold =
                || untrack(|| view! { <Fold session title>{of_outlook(show)}</Fold> }.into_any());
            is_shown.get().then(fold).into_any()
        })
    };
    let method = live(move || {
        let paragraph = |outlook: &Outlook| {
            let docs = outlook.inputs.site.docs.clone();
            let text = wording::method(&outlook.inputs);
            view! { <Paragraph class="small" text><ReadMore session docs /></Paragraph> }.into_any()
        };
        bench.outlook().as_deref().map(paragraph).into_any()
    });
    vec![
        method,
        fold("The chart's figures", |_| true, figures),
        fold(
            "The account tree: who overtakes whom",
            |its| its.inputs.history.is_none(),
            tree,
        ),
        fold(
            "What the site's recovery time can mean",
            |its| its.inputs.site.stated_recovery.is_some(),
            stated_recovery,
        ),
    ]
    .into_any()
}

fn figures(outlook: &Outlook) -> AnyView {
    let Outlook { inputs, curves, .. } = outlook;
    let stop = inputs.forecast(&inputs.stopping());
    let factor = |step| {
        let factors = stop.factors(curves.day_at(step) * DAY);
        let factor = factors.get(inputs.row)?.fair_share?;
        inputs.history.is_none().then(|| decimal(factor, 3))
    };
    let mut titles = vec!["Date"];
    titles.extend(curves.all.iter().map(|curve| curve.name.as_str()));
    titles.extend(factor(0).map(|_| "FairShare if we stop"));
    let row = |step| {
        let mut cells = vec![Cell::from(outlook.dates.day(curves.day_at(step)))];
        cells.extend(curves.all.iter().map(|curve| curve.reading(step).into()));
        cells.extend(factor(step).map(Cell::from));
        cells
    };
    let rows = (0..=STEPS).step_by(STEPS / TABLE_ROWS).map(row).collect();
    view! { <Table name="Usage as a multiple of the share" titles=&titles rows /> }.into_any()
}

fn tree(outlook: &Outlook) -> AnyView {
    let accounts::Accounts { rows, left_out } = accounts::around(outlook);
    let more =
        (left_out > 0).then(|| view! { <Small text=format!("And {left_out} more.") /> }.into_any());
    view! { <Table name="The account tree" titles=accounts::TITLES rows />{more} }.into_any()
}

fn stated_recovery(outlook: &Outlook) -> AnyView {
    const TITLES: &[&str] = &["Half-life", "Usage left by then", "Back at its share, from"];
    let Some(stated) = outlook.inputs.site.stated_recovery else {
        return ().into_any();
    };
    let row = |days| {
        let decay = Decay {
            half_life: Duration::days(days),
            ..Decay::USUAL
        };
        let kept = decay.kept(stated.seconds());
        let cells = [
            format!("{days} days"),
            format!("{}%", decimal(kept * 100.0, 1)),
            format!("{} times its share", decimal(1.0 / kept, 1)),
        ];
        Vec::from(cells.map(Cell::from))
    };
    let rows = [2, 3, 5, 7, 14].map(row).into();
    let text = format!(
        "The site says that a share recovers in about {}. \
         That cannot mean that the usage is gone, since it only fades, and it does not give the half-life. \
         It can mean any row of this table, on a cluster that stays busy.",
        stated.in_words()
    );
    view! { <Paragraph text /><Table name="What the stated time can mean" titles=TITLES rows /> }
        .into_any()
}
