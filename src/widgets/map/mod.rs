//! The map of a policy: alone in a page, or below the planner.

mod drawing;
mod explorer;
mod picture;
mod scale;
mod wording;

pub use explorer::{Explorer, Point};

use super::needs::Needs;
use super::parts::{Block, Frame, Link, live};
use super::session::{Session, Tool};
use super::{Host, Widget};
use crate::engine::link::State;
use crate::engine::plan::Quantity;
use crate::engine::policy::Policy;
use leptos::prelude::*;

struct Example(Needs);

impl Tool for Example {
    const WIDGET: Widget = Widget::Map;

    fn read(fields: &State, policy: &Policy, notices: &mut Vec<String>) -> Self {
        let needs = Needs::read(fields, policy, notices);
        if needs.brief().is_none() {
            notices
                .push("One of the map's amounts cannot be read, so it shows the usual job.".into());
            return Self(Needs::read(&State::default(), policy, notices));
        }
        Self(needs)
    }

    fn kept(&self) -> State {
        self.0.kept()
    }
}

#[component]
pub fn PolicyMap(host: Host, first: State) -> AnyView {
    let (session, example) = Session::open::<Example>(host, first);
    let shared = move || session.with_policy(|policy| example.read().0.shared(policy));
    session.share_with(Box::new(shared));
    let brief = Memo::new(move |_| example.read().0.brief());
    let axis = Memo::new(move |_| example.read().0.axis);
    let on_axis = move |axis| session.edit(example, |Example(needs)| needs.axis = axis);
    let on_move = move |point: Point| {
        session.edit(example, |Example(needs)| {
            needs.set_amount(Quantity::Time, point.minutes);
            needs.set_amount(needs.axis, point.size);
        });
    };
    let link = live(move || {
        let state = session.with_policy(|policy| shared().unwrap_or_default().stamped(policy));
        let href = session.url_of(Widget::Planner, &state);
        href.map(|href| view! { <Link href text="Plan this job" /> }.into_any())
            .into_any()
    });
    // The point says its own place to a screen reader.
    view! {
        <Frame session announcement=|()| String::new()>
            <Explorer session brief axis on_axis on_move />
            <Block class="row">{link}</Block>
        </Frame>
    }
    .into_any()
}
