//! The planner's page. The form and the map are on the left, and the choices are on the right.

mod fields;
mod offers;

use super::answer::{Answer, Asks};
use super::form::Form;
use crate::engine::link::State;
use crate::engine::plan::{Brief, Quantity};
use crate::widgets::map::{Explorer, Point};
use crate::widgets::needs::Needs;
use crate::widgets::parts::{
    Block, CarryingLink, ClusterPicker, CopyLink, Frame, Heading, Prose, Small, live,
};
use crate::widgets::session::Session;
use crate::widgets::{Host, Widget};
use fields::{Fields, Questions};
use leptos::prelude::*;
use offers::{Offers, Verdict, WhyNot};

#[derive(Clone, Copy)]
struct Board {
    session: Session,
    form: RwSignal<Form>,
    /// `None` while the form cannot be read.
    brief: Memo<Option<Brief>>,
    answer: Memo<Answer>,
    /// Those of the answer, which most edits leave as they are.
    asks: Memo<Asks>,
}

impl Board {
    fn open(host: Host, first: State) -> Self {
        let (session, form) = Session::open::<Form>(host, first);
        let brief = Memo::new(move |_| form.read().needs.brief());
        let chosen = Memo::new(move |_| form.read().choice.clone());
        let answer = move |earlier: Option<&Answer>| {
            session.with_policy(|policy| {
                Answer::to(policy, brief.read().as_ref(), &chosen.read(), earlier)
            })
        };
        let answer = Memo::new_with_compare(answer, |_, _| true);
        let board = Self {
            session,
            form,
            brief,
            answer,
            asks: Memo::new(move |_| answer.read().asks.clone()),
        };
        session.share_with(Box::new(move || board.shared()));
        board
    }

    fn shared(self) -> Option<State> {
        let state = self
            .session
            .with_policy(|policy| self.form.read().needs.shared(policy))?;
        Some(state.with("choice", self.answer.read().chosen_key()))
    }

    fn edit(self, change: impl FnOnce(&mut Needs)) {
        self.session.edit(self.form, |form| change(&mut form.needs));
    }
}

#[component]
pub fn Planner(host: Host, first: State) -> AnyView {
    let board = Board::open(host, first);
    let session = board.session;
    let more = match session.is_embedded() {
        true => open_in_planner(board),
        false => map_and_link(board),
    };
    view! {
        <Frame session announcement=move |()| board.answer.read().sentence.clone()>
            <Block class="board">
                <Block class="needs">
                    {live(move || brief(board))}
                    <ClusterPicker session />
                    <Fields board />
                    <Questions board />
                </Block>
                <Block class="result">
                    <Verdict board />
                    <Offers board />
                    {(!session.is_embedded()).then(|| view! { <WhyNot board /> }.into_any())}
                </Block>
                <Block class="more">{more}</Block>
            </Block>
        </Frame>
    }
    .into_any()
}

/// The one line that stays in view where the card does not.
fn brief(board: Board) -> AnyView {
    let answer = board.answer.read();
    let class = format!("brief {}", answer.tone.class());
    let text = answer.brief.clone();
    view! { <Block class><Prose text /></Block> }.into_any()
}

fn map_and_link(board: Board) -> AnyView {
    let Board { session, brief, .. } = board;
    let axis = Memo::new(move |_| board.form.read().needs.axis);
    let on_axis = move |axis| board.edit(|needs| needs.axis = axis);
    let on_move = move |point: Point| {
        board.edit(|needs| {
            needs.set_amount(Quantity::Time, point.minutes);
            needs.set_amount(needs.axis, point.size);
        });
    };
    view! {
        <Block class="row"><CopyLink session /></Block>
        <Small text="The link holds the amounts, the account and your answers. It never holds your command." />
        <Heading session text="The map" />
        <Explorer session brief axis on_axis on_move />
    }
    .into_any()
}

fn open_in_planner(board: Board) -> AnyView {
    let session = board.session;
    live(move || {
        let link = board.shared().unwrap_or_default();
        let link = session.with_policy(|policy| link.stamped(policy));
        let href = session.url_of(Widget::Planner, &link);
        let text = "Compare all places in the planner".into();
        view! { <Block class="row"><CarryingLink href text whole=move |()| session.kept() /></Block> }
            .into_any()
    })
}
