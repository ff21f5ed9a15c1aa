//! The checker's signals: the job, and the answer that follows it in two steps.
//!
//! Each keystroke gets the verdict. The script's body and the proof of fixes take far longer, and follow at the first
//! pause.

use super::analyser::{Analyser, Analysis};
use super::answer::{Answer, Effort, OwnRows, Shares};
use super::job::Job;
use super::questions::Questions;
use crate::engine::check;
use crate::engine::link::State;
use crate::web::timer::Timer;
use crate::widgets::Host;
use crate::widgets::parts::Edit;
use crate::widgets::session::Session;
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(200);
const NOT_LOADED: &str = "Part of the checker did not load, so a script's body and your accounts are not checked. Look at your connection, then edit the job or reload the page.";

#[derive(Clone, Copy)]
pub struct Desk {
    pub session: Session,
    pub job: RwSignal<Job>,
    pub answer: Memo<Answer>,
    /// Those of the answer, which most keystrokes leave as they are.
    pub questions: Memo<Questions>,
    /// As they count for the job's cluster.
    pub associations: Memo<OwnRows>,
    pub text_box: NodeRef<Textarea>,
    is_typing: RwSignal<bool>,
    pause: Timer,
}

impl Desk {
    pub fn open(host: Host, first: State, analyser: Analyser) -> Self {
        let (session, job) = Session::open::<Job>(host, first);
        let analysis = RwSignal::new(match analyser {
            Analyser::Ready(analysis) => Some(analysis),
            Analyser::ToLoad(_) => None,
        });
        let is_typing = RwSignal::new(false);
        let effort = move || match is_typing.get() {
            true => Effort::Typing,
            false => Effort::Paused(analysis.get().map(|its| its.analyse)),
        };
        // A job can name another of the site's clusters.
        let cluster = Memo::new(move |_| {
            let policies = session.host().policies;
            session.with_policy(|chosen| {
                let named = check::policy_for(&policies, chosen, &job.read().draft.input);
                policies
                    .iter()
                    .position(|policy| std::ptr::eq(policy, named))
            })
        });
        let pasted_rows = Memo::new(move |_| job.read().associations_in_use().map(String::from));
        let associations = Memo::new(move |_| {
            let text = pasted_rows.get()?;
            let read = analysis.get()?.read_associations;
            Some(read(&text, session.host().policies.get(cluster.get()?)?))
        });
        let answer = move |earlier: Option<&Answer>| {
            let host = session.host();
            let Some(policy) = cluster
                .get()
                .and_then(|position| host.policies.get(position))
            else {
                return Answer::default();
            };
            Answer::to(&job.read(), policy, associations.get(), effort(), earlier)
        };
        let answer = Memo::new_with_compare(answer, |_, _| true);
        let desk = Self {
            session,
            job,
            answer,
            questions: Memo::new(move |_| answer.read().questions.clone()),
            associations,
            text_box: NodeRef::new(),
            is_typing,
            pause: Timer::default(),
        };
        session.share_with(Box::new(move || Some(desk.settled_shares()?.link)));
        desk.load_when_needed(analyser, analysis);
        desk
    }

    fn load_when_needed(self, analyser: Analyser, analysis: RwSignal<Option<Analysis>>) {
        let Analyser::ToLoad(load) = analyser else {
            return;
        };
        Effect::new(move || {
            if analysis.get_untracked().is_some() || !self.answer.read().is_partial {
                return;
            }
            spawn_local(async move {
                match load().await {
                    Some(_) if analysis.get_untracked().is_some() => {}
                    Some(loaded) => {
                        analysis.set(Some(loaded));
                        self.session.save();
                    }
                    None => self.session.notices.set(vec![NOT_LOADED.into()]),
                }
            });
        });
    }

    pub fn type_in(self, edit: Edit) {
        self.is_typing.set(true);
        self.pause.start(PAUSE, Box::new(move || self.settle()));
        self.session.edit(self.job, |job| job.edit(edit));
    }

    pub fn choose(self, change: impl FnOnce(&mut Job)) {
        self.session.edit(self.job, |job| job.choose(change));
    }

    /// A change that Back undoes.
    pub fn step(self, change: impl FnOnce(&mut Job)) {
        self.session.step(self.job, change);
    }

    /// Brings the answer up to date with the text at once.
    pub fn settle(self) {
        if self.is_typing.get_untracked() {
            self.pause.cancel();
            self.is_typing.set(false);
        }
    }

    pub fn settled_shares(self) -> Option<Shares> {
        self.settle();
        self.answer.read_untracked().shares.clone()
    }
}
