//! The explainer's page. The paste is on the left, and the answer stays in view on the right.

use super::answer::{Answer, Explained, JobSummary, NextTime, Statement};
use super::examples::EXAMPLES;
use super::{PASTE, Paste, link};
use crate::engine::aftermath::sacct;
use crate::engine::link::State;
use crate::widgets::parts::{
    Block, Card, ClusterPicker, Code, CopyLink, Edit, Examples, FindingItem, Findings, Frame,
    HandOver, Link, List, Notice, Paragraph, Small, TextBox, Tone, live,
};
use crate::widgets::session::Session;
use crate::widgets::{Host, Widget};
use leptos::prelude::*;

const LABEL: &str = "Output of squeue or sacct, a pending reason, or an error";
const INVITATION: &str =
    "For waiting jobs, paste the output of `squeue --me`. For finished ones, that of:";
const PRIVACY: &str =
    "The link holds Slurm's reasons or figures. It holds no job, user or account name.";

#[component]
pub fn Explainer(host: Host, first: State) -> AnyView {
    let (session, paste) = Session::open::<Paste>(host, first);
    let work_out =
        move |_: Option<&Answer>| session.with_policy(|policy| Answer::to(&paste.read().0, policy));
    let answer = Memo::new_with_compare(work_out, |_, _| true);
    session.share_with(Box::new(move || {
        Some(session.with_policy(|policy| link::shared(&paste.read().0, policy)))
    }));
    view! {
        <Frame session announcement=move |()| answer.read().announcement()>
            <Block class="explainer">
                <Block class="pasted"><ClusterPicker session /><PasteBox session paste /></Block>
                <Block class="explained">{live(move || shown(session, answer.get()))}</Block>
                <Block class="sharing">
                    <Block class="row"><CopyLink session /></Block>
                    <Small text=PRIVACY />
                </Block>
            </Block>
        </Frame>
    }
    .into_any()
}

#[component]
fn PasteBox(session: Session, paste: RwSignal<Paste>) -> AnyView {
    let text = move |()| paste.read().0.clone();
    let on_edit = move |edit: Edit| session.edit(paste, |paste| paste.0 = edit.text);
    let offered = if session.is_embedded() { &[] } else { EXAMPLES };
    let titles = offered.iter().map(|its| its.title.into()).collect();
    let on_choose = move |index: usize| {
        if let Some(example) = EXAMPLES.get(index) {
            session.step(paste, |paste| paste.0 = example.paste.into());
        }
    };
    view! {
        <TextBox session name=PASTE label=LABEL hint="(QOSMaxCpuPerUserLimit)" text on_edit />
        <Examples titles on_choose />
    }
    .into_any()
}

fn shown(session: Session, answer: Answer) -> AnyView {
    match answer {
        Answer::Nothing => view! {
            <Card tone=Tone::Idle label="Waiting for output" sentence=INVITATION>
                <Code text=sacct::COMMAND />
            </Card>
        }
        .into_any(),
        Answer::Unreadable(text) => notice(text),
        Answer::Elsewhere(output) => view! { <HandOver session output /> }.into_any(),
        Answer::Explained(explained) => explanation(session, explained),
    }
}

fn explanation(session: Session, explained: Explained) -> AnyView {
    let job = |summary| job(session, summary);
    let finding = |finding| view! { <FindingItem session finding /> }.into_any();
    let remark = |text: String| view! { <Small text /> }.into_any();
    let jobs = explained.jobs.into_iter().map(job).collect();
    let findings = explained.findings.into_iter().map(finding).collect();
    let mut views: Vec<AnyView> = explained.statements.into_iter().map(card).collect();
    views.extend(explained.notices.into_iter().map(notice));
    views.push(view! { <List class="jobs" items=jobs /> }.into_any());
    views.push(view! { <Findings items=findings /> }.into_any());
    views.extend(explained.remarks.into_iter().map(remark));
    views.into_any()
}

fn notice(text: String) -> AnyView {
    view! { <Notice text /> }.into_any()
}

fn paragraph(class: &'static str, text: String) -> AnyView {
    view! { <Paragraph class text /> }.into_any()
}

fn card(statement: Statement) -> AnyView {
    let paragraphs = statement.paragraphs.into_iter();
    let mut more: Vec<AnyView> = paragraphs.map(|text| paragraph("detail", text)).collect();
    let remedy = |remedy| paragraph("remedy", format!("What to do: {remedy}"));
    more.extend(statement.remedy.map(remedy));
    view! {
        <Card tone=statement.tone label=statement.label sentence=statement.sentence>{more}</Card>
    }
    .into_any()
}

/// Not a table's row, whose last cell a phone would put off the screen.
fn job(session: Session, summary: JobSummary) -> AnyView {
    let mut lines = vec![
        paragraph("title", summary.title),
        paragraph("usage", summary.usage),
    ];
    lines.extend(summary.next_time.map(|flags| next_time(session, flags)));
    lines.into_any()
}

fn next_time(session: Session, NextTime { flags, request }: NextTime) -> AnyView {
    let state = State::default().with(PASTE, &request);
    let state = session.with_policy(|policy| state.stamped(policy));
    let href = session.url_of(Widget::Checker, &state);
    let text = format!("`{}`", flags.replace(' ', "` `"));
    view! { <Paragraph class="next" text="Next time: "><Link href text /></Paragraph> }.into_any()
}
