//! What an interruption costs.

mod outcome;
mod scenario;

use super::Host;
use super::parts::{
    Block, Card, ClusterPicker, CopyLink, Edit, Field, Frame, Small, Table, TextBox, Tone, live,
};
use super::session::Session;
use crate::engine::link::State;
use leptos::prelude::*;
use outcome::Outcome;
use scenario::Scenario;

#[component]
pub fn InterruptionCost(host: Host, first: State) -> AnyView {
    let (session, scenario) = Session::open::<Scenario>(host, first);
    session.share_with(Box::new(move || {
        Some(session.with_policy(|policy| scenario.read().shared(policy)))
    }));
    let outcome = Memo::new_with_compare(
        move |_| session.with_policy(|policy| Outcome::of(policy, &scenario.read())),
        |_, _| true,
    );
    let text = move |()| session.with_policy(|policy| scenario.read().input(policy).paste);
    let on_edit = move |edit: Edit| session.edit(scenario, |its| its.set_job(edit.text));
    view! {
        <Frame session announcement=move |()| outcome.read().sentence.clone()>
            <ClusterPicker session />
            <TextBox session name="paste" label="Your job" hint="sbatch --time=02:00:00 --requeue job.sh" text on_edit />
            <Block class="fields">{live(move || times(session, scenario))}</Block>
            {live(move || answer(outcome.get()))}
            <Block class="row"><CopyLink session /></Block>
            <Small text="The link holds the account and resource options, and these two numbers." />
        </Frame>
    }
    .into_any()
}

fn times(session: Session, scenario: RwSignal<Scenario>) -> AnyView {
    let Scenario { ran, interval, .. } = scenario.get();
    view! {
        <Field
            id=session.id("hours")
            label="Hours run when it is stopped"
            hint="Most of its limit"
            fault=ran.fault()
            value=ran.0
            on_edit=move |text| session.edit(scenario, |its| its.ran.0 = text)
        />
        <Field
            id=session.id("every")
            label="Minutes between checkpoints"
            hint="20"
            fault=interval.fault()
            value=interval.0
            on_edit=move |text| session.edit(scenario, |its| its.interval.0 = text)
        />
    }
    .into_any()
}

fn answer(
    Outcome {
        sentence,
        losses,
        events,
    }: Outcome,
) -> AnyView {
    let label = "If it is interrupted";
    if losses.is_empty() {
        return view! { <Card tone=Tone::Idle label sentence /> }.into_any();
    }
    view! {
        <Card tone=Tone::Open label sentence />
        <Table name="The loss" titles=&["Case", "Work lost", "Charged for that work"] rows=losses />
        <Table name="What happens" titles=&["When", "What happens"] rows=events />
    }
    .into_any()
}
