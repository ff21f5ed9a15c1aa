//! Who starts first.

mod picture;

use super::parts::{Block, Card, Choices, CopyLink, Frame, List, Prose, Slider, Small, Tone, live};
use super::session::{Session, Tool};
use super::{Host, Widget};
use crate::engine::aftermath::queue::{self, Example, Run, YOURS};
use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::engine::text::counted;
use leptos::prelude::*;
use picture::Picture;
use std::ops::RangeInclusive;

const HOURS: RangeInclusive<u32> = 1..=8;
/// In per cent of the share.
const USAGE: RangeInclusive<u32> = 0..=400;
/// Any whole number, since a link can hold one.
const USAGE_STEP: u32 = 1;
const CAVEAT: &str = "Each row is a node, and the axis is in hours. This is a teaching picture with illustrative jobs; it predicts no real start time.";

#[derive(Clone, Copy)]
struct Scene {
    example: Example,
    hours: u32,
    usage: u32,
}

impl Tool for Scene {
    const WIDGET: Widget = Widget::Queue;

    fn read(fields: &State, _: &Policy, _: &mut Vec<String>) -> Self {
        let number = |key, usual: u32, range: RangeInclusive<u32>| {
            let number = fields.text(key).parse().unwrap_or(usual);
            number.clamp(*range.start(), *range.end())
        };
        Self {
            example: Example::named(fields.text("example")).unwrap_or_default(),
            hours: number("hours", 3, HOURS),
            usage: number("usage", 75, USAGE),
        }
    }

    fn kept(&self) -> State {
        State::default()
            .with("example", self.example.name())
            .with("hours", &self.hours.to_string())
            .with("usage", &self.usage.to_string())
    }
}

impl Scene {
    fn runs(self) -> Vec<Run> {
        queue::play(&self.example.jobs(self.hours, self.usage))
    }

    fn sentence(self) -> String {
        let yours = self.runs().into_iter().filter(|run| run.job == YOURS);
        let starts: Vec<String> = yours
            .map(|run| format!("at hour {}", run.hours.start))
            .collect();
        format!(
            "With a limit of {} and {}% of the share used, your job starts {}.",
            counted(self.hours.into(), "hour"),
            self.usage,
            starts.join(", is stopped, and starts again ")
        )
    }
}

#[component]
pub fn Queue(host: Host, first: State) -> AnyView {
    let (session, scene) = Session::open::<Scene>(host, first);
    session.share_with(Box::new(move || Some(scene.get().kept())));
    let examples = (!session.is_embedded()).then(|| live(move || examples(session, scene)));
    view! {
        <Frame session announcement=move |()| scene.get().sentence()>
            {examples}
            <Block class="fields">{live(move || sliders(session, scene))}</Block>
            {live(move || answer(scene.get()))}
            <Block class="row"><CopyLink session /></Block>
            <Small text="The link holds the example and the two sliders." />
        </Frame>
    }
    .into_any()
}

fn examples(session: Session, scene: RwSignal<Scene>) -> AnyView {
    let labels = Example::ALL.map(Example::title).to_vec();
    let chosen = Example::ALL
        .iter()
        .position(|&its| its == scene.get().example);
    let on_choose = move |index: usize| {
        let example = Example::ALL.get(index).copied().unwrap_or_default();
        session.edit(scene, |scene| scene.example = example);
    };
    view! { <Choices name=session.id("example") legend="Example queue" labels chosen on_choose /> }
        .into_any()
}

fn sliders(session: Session, scene: RwSignal<Scene>) -> AnyView {
    let Scene { hours, usage, .. } = scene.get();
    let set_hours = move |hours| session.edit(scene, |scene| scene.hours = hours);
    let set_usage = move |usage| session.edit(scene, |scene| scene.usage = usage);
    view! {
        <Slider id=session.id("hours") label=format!("Your time limit: {}", counted(hours.into(), "hour")) range=HOURS step=1 value=hours on_slide=set_hours />
        <Slider id=session.id("usage") label=format!("Your group's usage: {usage}% of its share") range=USAGE step=USAGE_STEP value=usage on_slide=set_usage />
    }
    .into_any()
}

fn answer(scene: Scene) -> AnyView {
    let runs = scene.runs();
    let start = |run: &Run| {
        let nodes = counted(run.nodes.len() as u64, "node");
        let mut text = format!("{}, hour {}, {nodes}.", run.job, run.hours.start);
        for cause in &run.causes {
            text += &format!(" {cause}");
        }
        view! { <Prose text /> }.into_any()
    };
    let caption = match scene.example {
        Example::OwnerReturns => format!("The lower two nodes are the owner's. {CAVEAT}"),
        Example::Backfill | Example::UsedUpShare => CAVEAT.into(),
    };
    let items = runs.iter().map(start).collect();
    view! {
        <Card tone=Tone::Idle label="In this example" sentence=scene.sentence() />
        <Picture runs />
        <Small text=caption />
        <List class="numbered" items />
    }
    .into_any()
}
