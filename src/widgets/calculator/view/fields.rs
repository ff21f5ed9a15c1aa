//! The fields for single values, some with a slider.

use crate::engine::fairshare::Decay;
use crate::engine::policy::{FairShare, Figure};
use crate::engine::text::decimal;
use crate::widgets::calculator::bench::Bench;
use crate::widgets::calculator::form::Key;
use crate::widgets::calculator::inputs::{DAY, Inputs};
use crate::widgets::calculator::planned;
use crate::widgets::calculator::reading::{cores, members, preset};
use crate::widgets::parts::{Block, Field, Fold, Heading, Small, live};
use leptos::prelude::*;
use std::ops::RangeInclusive;

fn label(key: Key, site: &FairShare) -> String {
    let who = if site.by_user { "Users" } else { "Groups" };
    match key {
        Key::Groups => format!(
            "{who} sharing the cluster{}",
            members(site).standing.suffix()
        ),
        Key::Cores => format!("Cores in the cluster{}", cores(site).standing.suffix()),
        Key::Busy => "Per cent of them in use".into(),
        Key::Ran => "Cores that you used".into(),
        Key::Days => "For how many days".into(),
        Key::Ago => "Ending how many days ago".into(),
        Key::HalfLife => "Half-life, in days".into(),
        Key::Period => "Recalculated every".into(),
        Key::Dampening => "Dampening factor".into(),
        Key::Rate => "We go on with this many cores".into(),
        Key::Added => format!("{who} that join or leave"),
        Key::Job => "We run this job".into(),
    }
}

fn explanation(key: Key) -> Option<&'static str> {
    match key {
        Key::Added => Some("Type 3 if three join, or -2 if two leave."),
        Key::HalfLife => Some("The time after which past usage counts only half."),
        Key::Dampening => Some(
            "Above 1, usage lowers FairShare less. It moves no date, and Fair Tree, Slurm's usual method, ignores it.",
        ),
        _ => None,
    }
}

fn hint(key: Key, site: &FairShare) -> String {
    match key {
        Key::HalfLife => {
            let usual = Figure::slurm_default(Decay::USUAL.half_life);
            site.half_life.unwrap_or(usual).value.in_words()
        }
        Key::Period => site.calc_period.unwrap_or(Decay::USUAL.period).in_words(),
        Key::Dampening => decimal(site.dampening.unwrap_or(1.0), 2),
        Key::Rate => "as before".into(),
        Key::Job => format!("{}, or -c 64 -t 2-0", planned::EXAMPLE),
        _ => decimal(preset(key, site), 0),
    }
}

/// A field's slider.
struct Lever {
    name: &'static str,
    /// It must not follow `value`, or it would move under the hand.
    range: RangeInclusive<f64>,
    value: f64,
}

impl Lever {
    fn of(key: Key, inputs: &Inputs) -> Option<Self> {
        let all_cores = inputs.cluster_cores().ceil().max(1.0);
        let (name, range, value) = match key {
            Key::Ran => (
                "Cores used",
                0.0..=inputs.history?.busy.floor(),
                inputs.history?.cores,
            ),
            Key::Days => ("Days of use", 0.0..=90.0, inputs.history?.seconds / DAY),
            Key::Ago => ("Days since", 0.0..=90.0, inputs.history?.ago / DAY),
            Key::Rate if inputs.knows_cores() => {
                ("Cores from now on", 0.0..=all_cores, inputs.going_on())
            }
            Key::Added => (
                "Newcomers",
                -inputs.others().min(10.0)..=10.0,
                inputs.added.into(),
            ),
            Key::HalfLife => (
                "Days to halve",
                1.0..=60.0,
                inputs.settings.decay.half_life.seconds() / DAY,
            ),
            _ => return None,
        };
        Some(Self { name, range, value })
    }

    fn view(self, bench: Bench, key: Key) -> AnyView {
        let value = decimal(self.value, 0);
        view! {
            <input
                type="range"
                id=bench.session.id(&format!("{}-slider", key.name()))
                aria-label=self.name
                autocomplete="off"
                min=decimal(*self.range.start(), 0)
                max=decimal(*self.range.end(), 0)
                value=value.clone()
                prop:value=value
                on:input=move |event| bench.edit(|form| form.set(key, event_target_value(&event)))
            />
        }
        .into_any()
    }
}

fn field(bench: Bench, key: Key) -> AnyView {
    live(move || {
        let site = bench
            .session
            .with_policy(|policy| policy.fairshare.clone().unwrap_or_default());
        let outlook = bench.outlook();
        let inputs = outlook.as_ref().map(|outlook| &outlook.inputs);
        let value = match (
            bench.form.read().typed(key),
            inputs.and_then(|its| its.history),
        ) {
            (Some(text), _) => text.to_owned(),
            // Its starting value gives way to a small cluster.
            (None, Some(history)) if key == Key::Ran => decimal(history.cores, 2),
            (None, _) if key.is_plain() => hint(key, &site),
            (None, _) => String::new(),
        };
        let lever = inputs.and_then(|inputs| Lever::of(key, inputs));
        let lever = lever.map(|lever| lever.view(bench, key));
        let (label, hint, fault) = (label(key, &site), hint(key, &site), bench.fault(key));
        let on_edit = move |text| bench.edit(|form| form.set(key, text));
        view! {
            <Block class=format!("entry {}", key.name())>
                <Field id=bench.session.id(key.name()) label value hint fault on_edit />
                {lever}
                {explanation(key).map(|text| view! { <Small text /> }.into_any())}
            </Block>
        }
        .into_any()
    })
}

pub fn fields(bench: Bench, keys: &[Key]) -> Vec<AnyView> {
    keys.iter().map(|&key| field(bench, key)).collect()
}

#[component]
pub fn WhatIfs(bench: Bench) -> AnyView {
    const WHAT_IFS: &[Key] = &[Key::Rate, Key::Added, Key::HalfLife, Key::Job];
    const RARE: &[Key] = &[Key::Period, Key::Dampening];
    let session = bench.session;
    let fold = move |title, keys: Vec<Key>| {
        let watched = keys.clone();
        // A fault must not hide in a shut fold, nor the fold shut while the reader mends it.
        let opens_if = Memo::new(move |was: Option<&bool>| {
            let has_fault = watched.iter().any(|&key| bench.fault(key).is_some());
            has_fault || was == Some(&true)
        });
        view! { <Fold session title opens_if>{untrack(|| fields(bench, &keys))}</Fold> }.into_any()
    };
    if session.is_embedded() {
        return fold("What-ifs and assumptions", [WHAT_IFS, RARE].concat());
    }
    view! {
        <Heading session text="What if" />
        {fields(bench, WHAT_IFS)}
        {fold("Slurm's other settings", RARE.into())}
    }
    .into_any()
}
