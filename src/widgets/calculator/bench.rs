//! The calculator's signals: the form, and what follows from it.

use super::calendar::Dates;
use super::form::{Form, Key, Source};
use super::inputs::Inputs;
use super::link;
use super::outlook::Outlook;
use super::reading::Fault;
use crate::engine::fairshare::{Tree, sshare};
use crate::engine::link::State;
use crate::engine::policy::{Algorithm, Policy};
use crate::engine::table::{Output, recognise};
use crate::widgets::Host;
use crate::widgets::session::Session;
use leptos::prelude::*;
use std::sync::Arc;

/// Why there is no forecast.
#[derive(Clone)]
pub enum Obstacle {
    NoFairShare {
        cluster: String,
    },
    NoPaste,
    OtherOutput(Output),
    Unreadable(String),
    /// A field is at fault, and there is no earlier answer.
    Field,
}

pub struct Answer {
    /// While a field is at fault, the one from before.
    pub outlook: Result<Arc<Outlook>, Obstacle>,
    pub faults: Vec<Fault>,
    cluster: String,
    source: Source,
}

type Pasted = Result<Arc<Tree>, Obstacle>;

#[derive(Clone, Copy)]
pub struct Bench {
    pub session: Session,
    pub form: RwSignal<Form>,
    pub answer: Memo<Answer>,
}

impl Bench {
    pub fn open(host: Host, first: State) -> Self {
        let (session, form) = Session::open::<Form>(host, first);
        // A large paste is read once, and not for each move of a slider.
        let paste = Memo::new(move |_| form.read().paste.clone());
        let algorithm =
            Memo::new(move |_| session.with_policy(|policy| policy.fairshare.as_ref()?.algorithm));
        let read = move |_: Option<&Pasted>| {
            read_paste(&paste.read(), algorithm.get().unwrap_or_default())
        };
        let pasted = Memo::new_with_compare(read, |_, _| true);
        let follow = move |before: Option<&Answer>| {
            let form = form.read();
            let pasted = (form.source == Source::Paste).then(|| pasted.get());
            session
                .with_policy(|policy| Answer::new(&form, pasted, policy, session.today(), before))
        };
        let answer = Memo::new_with_compare(follow, |_, _| true);
        let bench = Self {
            session,
            form,
            answer,
        };
        session.share_with(Box::new(move || Some(bench.shared())));
        bench
    }

    pub fn edit(self, change: impl FnOnce(&mut Form)) {
        self.session.edit(self.form, change);
    }

    pub fn outlook(self) -> Option<Arc<Outlook>> {
        self.answer.read().outlook.clone().ok()
    }

    pub fn fault(self, key: Key) -> Option<String> {
        let answer = self.answer.read();
        let fault = answer.faults.iter().find(|fault| fault.key == key)?;
        Some(fault.message.clone())
    }

    fn shared(self) -> State {
        let Some(outlook) = self.outlook() else {
            return State::default();
        };
        let today = self.session.today();
        self.session
            .with_policy(|policy| link::shared(&outlook.inputs, policy, today))
    }
}

fn read_paste(text: &str, assumed: Algorithm) -> Pasted {
    if text.trim().is_empty() {
        return Err(Obstacle::NoPaste);
    }
    sshare::parse_assuming(text, assumed)
        .map(Arc::new)
        .map_err(|error| match recognise(text) {
            Some(Output::Shares | Output::Associations) | None => {
                Obstacle::Unreadable(error.to_string())
            }
            Some(output) => Obstacle::OtherOutput(output),
        })
}

impl Answer {
    /// Whether the what-ifs can change anything, or one of them needs mending.
    pub fn takes_what_ifs(&self) -> bool {
        !self.faults.is_empty() || self.outlook.as_ref().is_ok_and(|its| its.has_forecast())
    }

    fn new(
        form: &Form,
        pasted: Option<Pasted>,
        policy: &Policy,
        today: Option<i64>,
        before: Option<&Self>,
    ) -> Self {
        let answer = |outlook, faults| Self {
            outlook,
            faults,
            cluster: policy.id.clone(),
            source: form.source,
        };
        let tree = match pasted {
            Some(Ok(tree)) => Some(tree),
            Some(Err(obstacle)) => return answer(Err(obstacle), Vec::new()),
            None if policy.fairshare.is_none() => {
                let cluster = policy.cluster.name.clone();
                return answer(Err(Obstacle::NoFairShare { cluster }), Vec::new());
            }
            None => None,
        };
        match Inputs::read(form, tree, policy) {
            Ok(inputs) => {
                let dates = Dates::new(form.as_of, today);
                answer(Ok(Arc::new(Outlook::new(inputs, dates))), Vec::new())
            }
            Err(faults) => {
                let alike =
                    before.filter(|its| its.cluster == policy.id && its.source == form.source);
                let standing = alike.and_then(|before| before.outlook.clone().ok());
                answer(standing.ok_or(Obstacle::Field), faults)
            }
        }
    }
}
