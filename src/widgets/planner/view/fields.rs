//! The form: what the job needs, and the questions that bear on its plan.

use super::Board;
use crate::engine::plan::{Quantity, Work, typed};
use crate::engine::policy::{Partition, Policy};
use crate::engine::restart::Question;
use crate::engine::routing;
use crate::widgets::needs::Needs;
use crate::widgets::parts::{
    Block, Choices, Edit, Field, Fold, Paragraph, Small, TextBox, YesOrNo, live,
};
use leptos::prelude::*;

#[component]
pub fn Fields(board: Board) -> AnyView {
    let session = board.session;
    let work = Memo::new(move |_| board.form.read().needs.work);
    let text = move |()| board.form.read().needs.command.clone();
    let on_edit = move |edit: Edit| board.edit(|needs| needs.edit_command(edit));
    let fault = live(move || {
        let text = typed::command(&board.form.read().needs.command).err();
        view! { <Paragraph class="fault" text=text.unwrap_or_default() /> }.into_any()
    });
    view! {
        {live(move || kinds(board, work.get()))}
        <Block class="fields">{live(move || amounts(board, &board.form.read().needs))}</Block>
        <div hidden=move || work.get() == Work::Shell>
            <TextBox session name="command" label="Your command" hint="python fit.py data.csv" text on_edit />
            {fault}
        </div>
        {live(move || account(board))}
    }
    .into_any()
}

fn kinds(board: Board, work: Work) -> AnyView {
    let name = board.session.id("work");
    let labels = Work::ALL.map(Work::title).to_vec();
    let chosen = Work::ALL.iter().position(|&its| its == work);
    let on_choose = move |index: usize| {
        let work = Work::ALL.get(index).copied().unwrap_or_default();
        board.edit(|needs| needs.set_work(work));
    };
    let text = match work {
        Work::Threads => "It runs on one node, as most R, Python and bioinformatics programs do.",
        Work::Mpi => {
            "One process for each core, on as many nodes as it takes. The amounts are for all together."
        }
        Work::Array => "The same program for many inputs. The amounts are for one task.",
        Work::Training => "The amounts are for all nodes together. Most training needs only one.",
        Work::Shell => "A prompt on a compute node, for trying things out.",
    };
    view! { <Choices name legend="What do you want to run?" labels chosen on_choose><Small text /></Choices> }
        .into_any()
}

fn amounts(board: Board, needs: &Needs) -> AnyView {
    let field = |quantity: Quantity| {
        let (label, hint) = match quantity {
            Quantity::Cpus => ("Cores", "8"),
            Quantity::Memory => ("Memory (GB)", "64"),
            Quantity::Gpus => ("GPUs", "0"),
            Quantity::Time => ("Time (hours)", "10, or 90 min"),
            Quantity::Tasks => ("Tasks", "100"),
            Quantity::Nodes => ("Nodes", "1"),
        };
        view! {
            <Field
                id=board.session.id(quantity.name())
                label
                hint
                value=needs.text(quantity)
                fault=needs.fault(quantity).map(String::from)
                on_edit=move |text| board.edit(|needs| needs.set_text(quantity, text))
            />
        }
        .into_any()
    };
    let asked = Quantity::ALL.into_iter().filter(|&it| needs.work.has(it));
    Vec::from_iter(asked.map(field)).into_any()
}

/// Once it is asked for or filled in, it stays, so that it does not vanish while the reader types.
fn account(board: Board) -> AnyView {
    let value = board.form.read().needs.account.clone();
    if value.is_empty() && !board.asks.read().account {
        return ().into_any();
    }
    let has_owners = |policy: &Policy| policy.partitions.iter().any(Partition::is_pattern);
    let text = match board.session.with_policy(has_owners) {
        true => "Leave it empty, unless your group has nodes of its own or a choice asks for it.",
        false => "The project that the job is booked to.",
    };
    view! {
        <Field
            id=board.session.id("account")
            label="Your account"
            hint="As sshare -U shows it"
            fault=typed::account(&value).err().map(String::from)
            value
            on_edit=move |text| board.edit(|needs| needs.account = text)
        />
        <Small text />
    }
    .into_any()
}

#[component]
pub fn Questions(board: Board) -> AnyView {
    let session = board.session;
    let facts = live(move || {
        let facts = board.asks.read().facts.clone();
        Vec::from_iter(
            (0..)
                .zip(facts)
                .map(|(index, name)| fact(board, index, name)),
        )
        .into_any()
    });
    let restart = move || {
        let each = Question::FOR_THE_READER.map(|question| restart_question(board, question));
        Vec::from(each).into_any()
    };
    let is_answered = Memo::new(move |_| !board.form.read().needs.answers.letters().is_empty());
    let is_at_stake = Memo::new(move |_| {
        let answer = board.answer.read();
        is_answered.get() || answer.script.as_ref().is_some_and(|it| it.can_be_restarted)
    });
    view! {
        {facts}
        <div hidden=move || !board.asks.read().restart>
            <Fold session title="Is it safe to restart?" opens_if=is_at_stake>{restart()}</Fold>
        </div>
    }
    .into_any()
}

fn fact(board: Board, index: usize, fact: String) -> AnyView {
    let (legend, help) = board.session.with_policy(|policy| {
        let help = policy.fact(&fact).and_then(|fact| fact.help.clone());
        (routing::question(policy, &fact).to_owned(), help)
    });
    let name = board.session.id(&format!("fact{index}"));
    let answer = board.form.read().needs.facts.answer(&fact);
    let on_answer = move |answer| board.edit(|needs| needs.facts.set(&fact, answer));
    let help = help.map(|text| view! { <Small text /> }.into_any());
    view! { <YesOrNo name legend answer on_answer>{help}</YesOrNo> }.into_any()
}

fn restart_question(board: Board, question: Question) -> AnyView {
    let name = board.session.id(&format!("question{}", question.number()));
    let legend = format!("{}. {}", question.number(), question.text());
    let answer = board.form.read().needs.answers.to(question);
    let on_answer =
        move |answer| board.edit(|needs| needs.answers = needs.answers.with(question, answer));
    let text = match answer {
        Some(false) => format!("{} {}", question.stake(), question.remedy()),
        _ => question.help().into(),
    };
    view! { <YesOrNo name legend answer on_answer><Small text /></YesOrNo> }.into_any()
}
