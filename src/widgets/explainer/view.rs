//! The explainer's page. The paste is on the left, and the answer stays in view on the right.

use super::answer::{Answer, Explained, JobSummary, NOTHING_KNOWN, NextTime, Statement};
use super::examples::EXAMPLES;
use super::{PASTE, Paste};
use crate::engine::aftermath::{self, sacct};
use crate::engine::finding::Finding;
use crate::engine::link::State;
use crate::engine::policy::Policy;
use crate::widgets::parts::{
    Block, Card, ClusterPicker, Code, CopyButton, CopyLink, Edit, Examples, FindingItem, Findings,
    Frame, HandOver, Link, List, Notice, Paragraph, Prose, ReadMore, Small, TextBox, Tone, live,
};
use crate::widgets::session::Session;
use crate::widgets::{Host, Widget};
use leptos::prelude::*;

const LABEL: &str = "A log, an error, squeue, sacct or seff";
const INVITATION: &str = "For a job that died, paste its log or drop it on the box. For waiting jobs, paste the \
    output of `squeue --me`. To size your next job, that of:";
const NEXT_STEP: &str = "It has no message that is known here. The job may have ended well, or a restart may have \
    overwritten its log. To see how it ended, paste the output of:";
const PRIVACY: &str = "The link holds the kinds of message, Slurm's reasons, and the jobs' numbers and figures. It \
    holds no line of a log, and no job, user or account name.";

#[component]
pub fn Explainer(host: Host, first: State) -> AnyView {
    let (session, paste) = Session::open::<Paste>(host, first);
    let work_out =
        move |_: Option<&Answer>| session.with_policy(|policy| Answer::to(&paste.read().0, policy));
    let answer = Memo::new_with_compare(work_out, |_, _| true);
    session.share_with(Box::new(move || {
        Some(session.with_policy(|policy| shared(&paste.read().0, policy)))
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

fn shared(paste: &str, policy: &Policy) -> State {
    let anonymous = aftermath::explain(paste, policy).map(|answer| answer.anonymous(paste, policy));
    State::default().with(PASTE, &anonymous.unwrap_or_default())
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
                {command()}
            </Card>
        }
        .into_any(),
        Answer::NothingKnown => view! {
            <Card tone=Tone::Open label="No cause found" sentence=NOTHING_KNOWN>
                <Paragraph class="detail" text=NEXT_STEP />
                {command()}
            </Card>
        }
        .into_any(),
        Answer::Unreadable(mut text) => {
            let command = take_command(&mut text);
            view! { <Notice text />{command} }.into_any()
        }
        Answer::Elsewhere(output) => view! { <HandOver session output /> }.into_any(),
        Answer::Explained(explained) => explanation(session, explained),
    }
}

fn explanation(session: Session, explained: Explained) -> AnyView {
    let job = |summary| job(session, summary);
    let finding = |mut finding: Finding| {
        let command = take_command(&mut finding.message);
        view! { <FindingItem session finding>{command}</FindingItem> }.into_any()
    };
    let remark = |text: String| view! { <Small text /> }.into_any();
    let jobs = explained.jobs.into_iter().map(job).collect();
    let findings = explained.findings.into_iter().map(finding).collect();
    let mut views: Vec<AnyView> = explained
        .statements
        .into_iter()
        .map(|its| card(session, its))
        .collect();
    views.push(view! { <List class="jobs" items=jobs /> }.into_any());
    views.push(view! { <Findings items=findings /> }.into_any());
    views.extend(explained.remarks.into_iter().map(remark));
    views.into_any()
}

fn command() -> AnyView {
    view! {
        <Block class="command">
            <Code text=sacct::COMMAND />
            <CopyButton label="Copy command" text=|()| Some(sacct::COMMAND.into()) />
        </Block>
    }
    .into_any()
}

/// The command is too long to stand in a sentence.
fn take_command(text: &mut String) -> Option<AnyView> {
    let (before, after) = text.split_once(&format!("`{}`", sacct::COMMAND))?;
    *text = format!("{before}the command below{after}");
    Some(command())
}

fn paragraph(class: &'static str, text: String) -> AnyView {
    view! { <Paragraph class text /> }.into_any()
}

fn card(session: Session, statement: Statement) -> AnyView {
    let mut more = Vec::from_iter(
        statement
            .quote
            .map(|text| view! { <Code text /> }.into_any()),
    );
    more.extend(
        statement
            .paragraphs
            .into_iter()
            .map(|text| paragraph("detail", text)),
    );
    more.extend(statement.next_time.map(|flags| next_time(session, flags)));
    if let Some(remedy) = statement.remedy {
        let (text, docs) = (format!("What to do: {remedy}"), statement.docs);
        more.push(
            view! { <Paragraph class="remedy" text><ReadMore session docs /></Paragraph> }
                .into_any(),
        );
    }
    view! {
        <Card tone=statement.tone label=statement.label sentence=statement.sentence>{more}</Card>
    }
    .into_any()
}

/// Not a table's row, whose last cell a phone would put off the screen.
fn job(session: Session, summary: JobSummary) -> AnyView {
    let mut lines = vec![paragraph("title", summary.title)];
    lines.extend(summary.next_time.map(|flags| next_time(session, flags)));
    lines.push(paragraph("usage", summary.usage));
    lines.push(paragraph("small", summary.caveats));
    lines.into_any()
}

fn next_time(
    session: Session,
    NextTime {
        lead,
        flags,
        request,
    }: NextTime,
) -> AnyView {
    let state = State::default().with(PASTE, &request);
    let state = session.with_policy(|policy| state.stamped(policy));
    let href = session.url_of(Widget::Checker, &state);
    let text = format!("`{}`", flags.replace(' ', "` `"));
    let shown = match href {
        Some(href) => view! { <Link href text /> }.into_any(),
        None => view! { <Prose text /> }.into_any(),
    };
    view! {
        <Block class="next">
            <Paragraph text=lead>{shown}</Paragraph>
            <CopyButton label="Copy flags" text=move |()| Some(flags.clone()) />
        </Block>
    }
    .into_any()
}
