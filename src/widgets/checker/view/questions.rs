//! The questions, each with yes, no and not sure.

use crate::engine::restart::Question;
use crate::widgets::checker::desk::Desk;
use crate::widgets::checker::questions::{Evidence, FactQuestion, Reply, RestartQuestion};
use crate::widgets::parts::{Block, Fold, List, Paragraph, Small, YesOrNo, live};
use leptos::prelude::*;

#[component]
pub fn FactQuestions(desk: Desk) -> AnyView {
    let ask = move |(index, fact): (usize, FactQuestion)| {
        let name = desk.session.id(&format!("fact{index}"));
        let help = fact.help.map(|text| view! { <Small text /> }.into_any());
        let on_answer =
            move |answer| desk.choose(|job| job.draft.input.facts.set(&fact.name, answer));
        view! { <YesOrNo name legend=fact.text answer=fact.answer on_answer>{help}</YesOrNo> }
            .into_any()
    };
    live(move || {
        let facts = desk.questions.read().facts.clone();
        Vec::from_iter(facts.into_iter().enumerate().map(ask)).into_any()
    })
}

#[component]
pub fn RestartFold(desk: Desk) -> AnyView {
    let session = desk.session;
    let matters = Memo::new(move |_| {
        let questions = desk.questions.read();
        questions
            .restart
            .as_ref()
            .is_some_and(|restart| restart.matters)
    });
    let is_asked = Memo::new(move |_| desk.questions.read().restart.is_some());
    let questions = move || {
        let Some(restart) = desk.questions.read().restart.clone() else {
            return ().into_any();
        };
        let each = restart.questions.into_iter();
        let all: Vec<AnyView> = each
            .map(|its| restart_question(desk, its, restart.is_explained))
            .collect();
        view! { {all}<Paragraph class="conclusion" text=restart.conclusion /> }.into_any()
    };
    view! {
        <div hidden=move || !is_asked.get()>
            <Fold session title="Is it safe to restart?" opens_if=matters>{questions()}</Fold>
        </div>
    }
    .into_any()
}

fn restart_question(desk: Desk, asked: RestartQuestion, is_explained: bool) -> AnyView {
    let question = asked.question;
    let legend = format!("{}. {}", question.number(), question.text());
    let answer = match asked.reply {
        Reply::OfReader(answer) => answer,
        Reply::OfOptions(text) => {
            return view! {
                <Block class="question">
                    <Paragraph class="legend" text=legend />
                    <Small text />
                </Block>
            }
            .into_any();
        }
    };
    let name = desk.session.id(&format!("question{}", question.number()));
    let on_answer = move |answer| {
        desk.choose(|job| job.draft.input.answers = job.draft.input.answers.with(question, answer));
    };
    let remark = match answer {
        Some(false) => meaning_of_no(question, is_explained),
        _ => view! { <Small text=question.help() /> }.into_any(),
    };
    let items = asked.evidence.into_iter().map(evidence).collect();
    view! { <YesOrNo name legend answer on_answer>{remark}<List class="evidence" items /></YesOrNo> }.into_any()
}

/// Where a finding says the same and stands in view, widgets.css hides this echo.
fn meaning_of_no(question: Question, is_explained: bool) -> AnyView {
    let class = if is_explained {
        "meaning echo"
    } else {
        "meaning"
    };
    let text = format!("{} {}", question.stake(), question.remedy());
    view! { <Paragraph class text /> }.into_any()
}

fn evidence(
    Evidence {
        is_in_favour,
        line,
        text,
    }: Evidence,
) -> AnyView {
    let (class, side) = if is_in_favour {
        ("for", "For")
    } else {
        ("against", "Against")
    };
    let place = line
        .map(|line| format!(", line {line}"))
        .unwrap_or_default();
    view! { <Paragraph class text=format!("{side} a yes{place}: {text}") /> }.into_any()
}
